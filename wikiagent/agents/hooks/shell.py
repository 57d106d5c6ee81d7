"""Splits a shell's command line into simple commands, without running any of it."""

import re

_TOKEN = re.compile(
    r"""(?P<gap>(?:[^\S\n]|\\\n)+|\#[^\n]*)"""
    r"""|(?P<redirect><<<|<<-?|\d*<[&>]?|(?:\d*|&)>[&>|]?)"""
    r"""|(?P<end>&&|\|\||\|&?|[;&()\n])"""
    r"""|(?P<word>(?:'[^']*'|"(?:\\.|[^"\\])*+"|\\.|[^\s'"\\;&|()<>])++)""",
    re.DOTALL,
)
_PIECE = re.compile(r"""'([^']*)'|"((?:\\.|[^"\\])*+)"|\\(.)|([^'"\\]+)""", re.DOTALL)
# How agents pass long text. With its marker in quotes, nothing in it is expanded.
_QUOTED_TEXT = re.compile(r"\$\(cat <<-?\s*'(\w+)'\n(?:(?![ \t]*\1)[^\n]*\n)*+[ \t]*\1\n?\s*\)")
_RUNS = re.compile(r"\$\(|`")


class UnclearLine(Exception):
    """What the line does cannot be told without running it."""


class ShellWord:
    """One word, without its quotes."""

    def __init__(self, written: str) -> None:
        self.text = ""
        self.computed = False
        """Whether the shell makes it from a variable or from braces."""
        self.split = False
        """Whether that may give several words, of which one could be an option."""
        for piece in _PIECE.finditer(written):
            single, double, escaped, bare = (group or "" for group in piece.groups())
            live = bare + re.sub(r"(?s)\\.", "", double)
            if _RUNS.search(live) or (bare.endswith("$") and piece.end() < len(written)):
                raise UnclearLine
            self.split |= bool(re.search(r"\$[A-Za-z_{@*]|\{.*(?:,|\.\.)|\{$", bare))
            self.computed |= self.split or "$" in live
            unescaped = re.sub(r'\\([$`"\\])', r"\1", double.replace("\\\n", ""))
            self.text += single + unescaped + escaped.strip("\n") + bare


class Command:
    """One program's words, and where its standard input comes from."""

    def __init__(self, piped: bool) -> None:
        self.words: list[ShellWord] = []
        self.piped = piped
        self.before_bracket = False
        """Whether `(` follows it. In PowerShell, that begins an argument which is computed."""
        self.input_files: list[ShellWord] = []
        self.input_text = ""
        """What the line itself holds for it, as a here-document."""


def commands(line: str) -> list[Command]:
    """Return the line's simple commands, in order. Raise `UnclearLine` if one is computed."""
    line = _QUOTED_TEXT.sub("${text}", line)
    found, redirect, at = [Command(piped=False)], "", 0
    awaited: list[tuple[Command, str]] = []
    while at < len(line):
        if not (token := _TOKEN.match(line, at)):
            raise UnclearLine
        at, command = token.end(), found[-1]
        if token["redirect"]:
            redirect = token[0].lstrip("0123456789")
        elif token["word"]:
            word = ShellWord(token[0])
            if redirect in ("<<", "<<-"):
                awaited.append((command, token[0]))
            elif redirect == "<<<":
                command.input_text += word.text
            elif redirect.startswith("<"):
                command.input_files.append(word)
            elif not redirect:
                command.words.append(word)
            redirect = ""
        elif token["end"]:
            if redirect or (token[0] == "(" and line[at - 2 : at - 1] in ("$", "@", "=")):
                raise UnclearLine
            command.before_bracket = token[0] == "("
            while token[0] == "\n" and awaited:
                at = _read_document(line, at, *awaited.pop(0))
            found.append(Command(token[0] in ("|", "|&") or (command.piped and not command.words)))
    return [command for command in found if command.words or command.input_files]


def _read_document(line: str, at: int, command: Command, marker: str) -> int:
    """Give the command the here-document that starts at `at`, and return where it ends."""
    name = ShellWord(marker).text
    end = re.compile(rf"(?m)^\t*{re.escape(name)}$|\Z").search(line, at)
    assert end
    command.input_text += line[at : end.start()]
    if name == marker and _RUNS.search(command.input_text):
        raise UnclearLine
    return end.end()
