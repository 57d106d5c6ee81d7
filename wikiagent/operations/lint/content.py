"""Reads what lint needs from a file's text.

Slow imports are inside the functions, since a warm run examines next to no file.
"""

import re
from typing import Any, NamedTuple

from wikiagent.text.secrets import find_secrets

_SIGN_OF_TABLE = re.compile(r"\|[ \t:]*+-")
_BARRED_LINK = re.compile(r"\[\[[^\[\]|\n]*+(?<!\\)\|")


class Content(NamedTuple):
    """What the rules need of one file's text."""

    marker_lines: list[int]
    """The first line of each merge conflict."""
    secrets: list[tuple[str, int]]
    """The kind and line of each credential."""
    may_split_links: bool
    """Whether it has both a table and a link with an unescaped bar."""
    statements: bytes
    """The packed entries for `possible-contradiction`, if that rule runs."""


def examine(text: str) -> tuple[Any, ...]:
    """Return the fields of a `Content` without statements. The cache takes only plain tuples."""
    secrets = [(each.kind, each.line) for each in find_secrets(text)]
    barred = "|" in text and _SIGN_OF_TABLE.search(text) and _BARRED_LINK.search(text)
    return _merge_markers(text), secrets, bool(barred), b""


def examine_all(text: str) -> tuple[Any, ...]:
    """Return the fields of a `Content`, statements included."""
    return *examine(text)[:-1], statements(text)


def statements(text: str) -> bytes:
    """Return the text's packed entries for `possible-contradiction`."""
    from wikiagent.markdown.comments import without_comments
    from wikiagent.operations.lint.contradictions.statements import entries

    return entries(without_comments(text))


def _merge_markers(text: str) -> list[int]:
    """Return the first line of each conflict, and of each end marker that has no start."""
    # One character is found many times as fast as several.
    if not (("<" in text and "<<<<<<<" in text) or (">" in text and ">>>>>>> " in text)):
        return []
    from bisect import bisect

    from wikiagent.markdown.scan import code_spans

    # A page about git shows markers in a code block. Only fences count: an indent never holds one.
    code = [span for span in code_spans(text) if text.startswith(("```", "~~~"), span[0])]
    lines, line, counted, inside = [], 1, 0, False
    for marker in re.finditer(r"^(?:<{7}(?= |\r?$)|>{7}(?= \w))", text, re.MULTILINE):
        before = bisect(code, (marker.start(), 0))
        if before and marker.start() < code[before - 1][1]:
            continue
        line += text.count("\n", counted, marker.start())
        counted = marker.start()
        if marker[0][0] == "<" or not inside:
            lines.append(line)
        inside = marker[0][0] == "<"
    return lines
