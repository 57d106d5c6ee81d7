"""Writes a command as it must be typed in the user's shell."""

import os
import re
import shlex
from collections.abc import Iterable
from typing import Literal

Shell = Literal["posix", "powershell", "cmd"]


def user_shell() -> Shell:
    """Return the kind of shell that started this process, going by what each one exports."""
    windows = os.name == "nt"
    if "MSYSTEM" in os.environ:
        return "posix"
    if windows and "PROMPT" in os.environ:
        return "cmd"
    return "powershell" if windows or "PSModulePath" in os.environ else "posix"


def command_line(words: Iterable[object], shell: Shell | None = None) -> str:
    """Return the line that runs a program with exactly these arguments."""
    shell = shell or user_shell()
    line = " ".join(shell_word(str(word), shell) for word in words)
    # PowerShell takes a quoted program for text to print.
    return f"& {line}" if shell == "powershell" and line[0] in "'\"" else line


def in_folder(folder: str, line: str) -> str:
    """Return a line that goes to a folder, and then runs `line`."""
    form = {
        "posix": "cd {} && {}",
        "cmd": "cd /d {} && {}",
        # Windows PowerShell has no `&&`.
        "powershell": "cd -LiteralPath {}; if ($?) {{ {} }}",
    }
    return form[user_shell()].format(shell_word(folder), line)


def shell_word(word: str, shell: Shell | None = None) -> str:
    """Return one argument, quoted if the shell would otherwise change it."""
    shell = shell or user_shell()
    if shell == "posix":
        return shlex.quote(word)
    if re.fullmatch(r"(?:\w[\w./:+-]*|-[\w-]*|/[\w./-]*|\.)", word):
        return word
    # Each of Windows' shells reads this alike, so it runs even where the guess at one is wrong.
    if not re.search(r'[$`"%“”„]|\\$', word):
        return f'"{word}"'
    if shell == "powershell":
        return "'" + re.sub("['‘’‚‛]", r"\g<0>\g<0>", word) + "'"
    escaped = re.sub(r'(\\+)(?=["%]|$)', r"\1\1", word).replace('"', '""')
    # cmd expands a variable inside quotes too.
    return '"' + escaped.replace("%", '"^%"') + '"'
