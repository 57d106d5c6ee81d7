"""Reads the manual's `console` blocks, and runs them without a shell, so on Windows too.

Beside `wiki` and `git`, an example may use `cd`, `mkdir -p`, `rm -r`, `cat`, `echo` and `printf`,
with `&&`, `|`, `>`, `>>` and here-documents. A line of `...` in its output stands for any lines.
"""

import io
import os
import random
import re
import shlex
import shutil
import subprocess
import sys
from collections import Counter
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from difflib import SequenceMatcher
from itertools import groupby
from pathlib import Path
from unittest.mock import patch

import time_machine

from wikiagent import cli

BLOCK = re.compile(r"^```console\n(.*?)^```$", re.MULTILINE | re.DOTALL)
STEP = re.compile(
    r"^\$ (?:(?P<opening>.*)<< ?'(?P<end>\w+)'\n(?P<text>(?:.*\n)*?)(?P=end)"
    r"|(?P<line>(?:.*\\\n)*.*))\n(?P<shown>(?:(?!\$ ).*\n)*)",
    re.MULTILINE,
)
CUT = "...\n"
SHOWN_HOME = "/home/ola"
START = datetime(2026, 9, 1, 9, tzinfo=UTC)


@dataclass
class Example:
    command: str
    stdin: str
    shown: str
    span: tuple[int, int]
    """Where `shown` is in the page."""


def examples(text):
    return [
        Example(
            step["opening"] or step["line"], step["text"] or "", step["shown"], step.span("shown")
        )
        for block in BLOCK.finditer(text)
        for step in STEP.finditer(text, *block.span(1))
    ]


def shows(shown, printed):
    """Return whether `shown` is what was printed."""
    lines = shown.splitlines(keepends=True)
    pattern = "".join(r"(?:.*\n)+" if line == CUT else re.escape(line) for line in lines)
    return bool(re.fullmatch(pattern, printed))


def corrected(shown, printed):
    """Return what was printed, cut where `shown` is cut."""
    old, new = shown.splitlines(keepends=True), printed.splitlines(keepends=True)
    lines = []
    for _, *ends in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        was, now = old[ends[0] : ends[1]], new[ends[2] : ends[3]]
        if CUT in was and len(now) > len(was):
            now[was.index(CUT) : len(now) - was[::-1].index(CUT)] = [CUT]
        lines += now
    return "".join(lines)


class Shell:
    """Runs examples as on one morning in one home, with ids that are the same each time."""

    def __init__(self, home):
        self.home = Path(home).resolve()
        self.seen = Counter()

    def run(self, example):
        """Return what the example prints. A command that fails must show its error."""
        self.seen[example.command] += 1
        ids = random.Random(f"{example.command} {self.seen[example.command]}")
        lexer = shlex.shlex(example.command.replace("\\\n", ""), posix=True, punctuation_chars=True)
        lexer.whitespace_split = True
        words = [re.sub("^~", lambda _: str(self.home), word) for word in lexer]
        printed = ""
        with (
            time_machine.travel(START + timedelta(minutes=self.seen.total()), tick=False),
            patch("wikiagent.catalog.change.urandom", ids.randbytes),
        ):
            for pipeline in _split(words, "&&"):
                stream = example.stdin
                for command in _split(pipeline, "|"):
                    failed, stream = _redirected(command, stream)
                    assert not failed or "Error: " in example.shown, (example.command, stream)
                printed += stream
        return self._as_shown(printed)

    def _as_shown(self, printed):
        def moved(path):
            return SHOWN_HOME + path[1].replace("\\", "/")

        for home in (str(self.home), self.home.as_posix()):
            printed = re.sub(re.escape(home) + r"(\S*)", moved, printed)
        return "".join(line.rstrip() + "\n" for line in printed.rstrip().splitlines())


def _split(words, operator):
    return [list(part) for is_it, part in groupby(words, operator.__eq__) if not is_it]


def _redirected(words, stdin):
    """Run one command, and return whether it failed and what it printed."""
    match words:
        case [*command, ">" | ">>" as operator, file]:
            failed, output = _redirected(command, stdin)
            with open(file, "wb" if operator == ">" else "ab") as stream:
                stream.write(output.encode())
            return failed, ""
        case ["wiki", *arguments]:
            output = io.StringIO()
            given = io.TextIOWrapper(io.BytesIO(stdin.encode()), encoding="utf-8")
            with (
                redirect_stdout(output),
                redirect_stderr(output),
                patch.object(sys, "stdin", given),
            ):
                # Exit code 1 means that something needs attention, which some examples show.
                return cli.main(arguments) > 1, output.getvalue()
    return False, _utility(words, stdin) or ""


def _utility(words, stdin):
    match words:
        case ["git", *_]:
            options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "utf-8"}
            return subprocess.run(words, check=True, **options).stdout
        case ["cat", *files]:
            return "".join(Path(file).read_text(encoding="utf-8") for file in files) or stdin
        case ["echo", text]:
            return text + "\n"
        case ["printf", text] | ["printf", "--", text]:
            return text.replace("\\n", "\n")
        case ["cd", folder]:
            return os.chdir(folder)
        case ["mkdir", folder] | ["mkdir", "-p", folder]:
            return os.makedirs(folder, exist_ok=True)
        case ["rm", "-r", folder]:
            return shutil.rmtree(folder)
        case ["rm", file]:
            return os.remove(file)
    raise AssertionError(f"{__file__} cannot run {shlex.join(words)}")
