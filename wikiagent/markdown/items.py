"""Cuts a text into the items that an answer cites: list items, table rows, runs of sentences."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from wikiagent.markdown.fences import fence_after
from wikiagent.markdown.header import header_end
from wikiagent.markdown.passages import paragraphs, sentences

Kind = Literal["heading", "prose", "bullet", "row", "code"]

_BULLET = re.compile(r"([ \t>]*)(?:[-*+•]|\d{1,3}[.)])[ \t]+\S")
_WORDLESS_ROW = re.compile(r"[\s|:-]+")
# A chat or a log has one message to a line, each with its own date.
_MESSAGE = re.compile(
    r"\[?\d{4}-\d\d-\d\d\]?(?: \w+)?:|[^.]{0,40}?\d[-/.]\d\d?[-/.]\d{2,4},?[ T]\d\d?:\d\d"
)
_ADDRESS = re.compile(r"\]\([^()\s]*\)")
_LONGEST_WHOLE = 320
"""Longer prose is cut into sentences. The addresses of links do not count."""


class Item(NamedTuple):
    """An exact slice of a text, which starts at offset `start` on `line`."""

    line: int
    start: int
    text: str
    kind: Kind
    parent: int
    """The index of the item that gives its subject, or -1.

    That is the list item that it is nested in, the line that introduces its list, its table's
    header, or its heading.
    """
    block: int
    """The index of the first item that was cut from the same paragraph or list item."""

    @property
    def end(self) -> int:
        return self.start + len(self.text)


def items(text: str) -> list[Item]:
    """Cut the body of a text into items, in order."""
    found: list[Item] = []
    # What later items may be under, outermost first, each with its depth.
    above: list[tuple[int, int]] = []
    line, counted = 1, 0
    for start, end, kind, depth in _blocks(text):
        while above and above[-1][0] >= depth:
            above.pop()
        parent, block = above[-1][1] if above else -1, len(found)
        for first, last in _parts(text, start, end, kind):
            line += text.count("\n", counted, first)
            counted = first
            found.append(Item(line, first, text[first:last], kind, parent, block))
        introduces = text[start:end].rstrip("*_").endswith((":", "："))
        if kind in ("heading", "bullet") or (kind == "row" and depth == 0):
            above.append((depth, block))
        elif kind == "prose" and introduces:
            above.append((depth, len(found) - 1))
    return found


def ancestors(found: list[Item], item: Item) -> Iterator[int]:
    """Yield the index of each item that this one is under, nearest first."""
    while item.parent >= 0:
        yield item.parent
        item = found[item.parent]


def _parts(text: str, start: int, end: int, kind: Kind) -> list[tuple[int, int]]:
    whole = text[start:end]
    short = len(whole) <= _LONGEST_WHOLE or len(_ADDRESS.sub("", whole)) <= _LONGEST_WHOLE
    if short or kind not in ("prose", "bullet"):
        return [(start, end)]
    return [(start + s.start, start + s.start + len(s.text)) for s in sentences(whole)]


def _blocks(text: str) -> Iterator[tuple[int, int, Kind, int]]:
    """Yield each block's span, kind and depth. Headings are below 0, and what is nested above."""
    fence, opened = "", (0, 0)
    for start, end, title in paragraphs(text, header_end(text)):
        if title is not None:
            marks = text[start : start + 6]
            level = len(marks) - len(marks.lstrip("#")) or (1 if text[end - 1] == "=" else 2)
            yield start, end, "heading", level - 7
            continue
        margin = start - text.rfind("\n", 0, start) - 1
        block: tuple[int, int, Kind, int] | None = None
        following = start - margin
        for row in text[start - margin : end].split("\n"):
            bare = row.strip()
            indent = len(row) - len(row.lstrip())
            first, last = following + indent, following + len(row.rstrip())
            following += len(row) + 1
            if fence:
                if not (fence := fence_after(bare, fence)):
                    yield opened[0], last, "code", opened[1]
                continue
            new: tuple[int, int, Kind, int] | None = None
            if fence := fence_after(bare):
                opened = first, indent + 1
            elif bullet := _BULLET.match(row):
                new = first, last, "bullet", len(bullet[1].expandtabs(4)) + 1
            elif bare.startswith("|"):
                if _WORDLESS_ROW.fullmatch(bare):
                    continue
                new = first, last, "row", int(bool(block and block[2] == "row"))
            elif block and block[2] != "row" and not _MESSAGE.match(bare):
                block = block[0], last, block[2], block[3]
                continue
            else:
                new = first, last, "prose", indent
            if block:
                yield block
            block = new
        if block:
            yield block
    if fence:
        yield opened[0], len(text.rstrip()), "code", opened[1]
