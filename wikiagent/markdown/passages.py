"""Cuts a text into passages and sentences. Every piece is an exact slice of the text."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from wikiagent.markdown.fences import fence_after
from wikiagent.markdown.header import yaml_end
from wikiagent.markdown.struck import struck_spans

PASSAGE_SIZE = 700

_HEADING = re.compile(r" {0,3}#{1,6}[ \t]+(\S.*)")
_UNDERLINE = re.compile(r"([=~^*+\"'-])\1{2,}")
_ITEM = r"[ \t>]*(?:[-*+|]|#{1,6}|\d{1,3}[.)])[ \t]"
# A full stop or its like, and the quotes, brackets and emphasis that close after it.
_STOP = r"[.!?…।؟][\"'”’»)\]*_~]{0,3}"
_WIDE_STOP = r"[。！？]+[”’」』）]?"  # No space follows these.
# Every search imports this module, so the two slow patterns are compiled at first use.
_BREAK = rf"{_STOP}(?=\s)|{_WIDE_STOP}|\n(?=[ \t\r]*\n|\f|{_ITEM})"
_FINAL_STOP = re.compile(rf"(?:{_STOP}|{_WIDE_STOP})\Z")
_ABBREVIATION = (
    r"(?<![^\s(\[.])(?:[^\W\d]|Mrs?|Ms|[Dd]r|[Pp]rof|St|vs|cf|al|Fig|Eq|No|approx|np|tzw|ul)\.\Z"
)
_ROW = re.compile(r"\S(?:.*\S)?")
_NEXT = re.compile(r"\s*(\S)")


class Passage(NamedTuple):
    """A few paragraphs, the line on which they start, and the heading that they are under."""

    line: int
    text: str
    heading: str


class Sentence(NamedTuple):
    """A sentence, list item or table row. `start` is its offset; it may hold line breaks."""

    line: int
    text: str
    start: int


def passages(text: str) -> list[Passage]:
    """Cut the body of a text into pieces of about `PASSAGE_SIZE` characters.

    Frontmatter is left out. A heading or a form feed starts a new passage, and a passage
    includes the heading line that it starts with.
    """
    found: list[Passage] = []
    start = end = counted = 0
    line = 1
    heading = ""
    has_body = False

    def close() -> None:
        nonlocal line, counted
        if end > start:
            line += text.count("\n", counted, start)
            counted = start
            found.append(Passage(line, text[start:end], heading))

    for first, last, title in _blocks(text):
        new_page = text.find("\f", end, first) >= 0
        full = title is not None or last - start > PASSAGE_SIZE
        # A heading stays with the text below it, unless it is one of a long run of headings.
        if new_page or not end or (full and (has_body or last - start > 2 * PASSAGE_SIZE)):
            close()
            start, has_body = first, False
        end = last
        if title is None:
            has_body = True
        else:
            heading = title
    close()
    return found


def sentences(text: str) -> list[Sentence]:
    """Cut a text into sentences. A blank line, a heading or a list item also ends one."""
    found = []
    line, counted = 1, 0
    for start, end in _sentence_spans(text, 0, len(text)):
        line += text.count("\n", counted, start)
        counted = start
        found.append(Sentence(line, text[start:end], start))
    return found


def ends_sentence(text: str) -> bool:
    """Return whether the text ends with the punctuation that ends a sentence."""
    return _FINAL_STOP.search(text.rstrip()[-4:]) is not None


def _blocks(text: str) -> Iterator[tuple[int, int, str | None]]:
    """Yield what `paragraphs` does, with a long one cut into sentences or rows."""
    # Search has no other way to the words of a TOML header, so that stays in.
    for start, end, title in paragraphs(text, yaml_end(text)):
        if end - start <= PASSAGE_SIZE:
            yield start, end, title
            continue
        rows = _ROW.finditer(text, start, end) if text[start] == "|" else ()
        for first, last in [row.span() for row in rows] or _sentence_spans(text, start, end):
            # Struck-out words stay between their marks, even if that makes a long passage.
            whole = last - first < 20 * PASSAGE_SIZE and struck_spans(text[first:last])
            while last - first > PASSAGE_SIZE and not whole:
                low, high = first + PASSAGE_SIZE // 2, first + PASSAGE_SIZE
                gaps = (text.rfind("\n", low, high), text.rfind(" ", low, high), high)
                cut = next(gap for gap in gaps if gap > 0)
                yield from ((a, b, None) for a, b in _trim(text, first, cut))
                first = cut
            yield from ((a, b, None) for a, b in _trim(text, first, last))


def paragraphs(text: str, at: int = 0) -> Iterator[tuple[int, int, str | None]]:
    """Yield each paragraph and heading from `at` on: its span, and a heading's text or None."""
    following, start, end = at, -1, -1
    fence = previous = ""
    for line in text[following:].split("\n"):
        offset, following = following, following + len(line) + 1
        bare = line.strip()
        if start >= 0 and (not bare or line[0] == "\f"):
            yield start, end, None
            start = -1
        if not bare:
            continue
        first = offset + line.index(bare[0])
        title = None
        if fence:
            fence = fence_after(bare, fence)
        elif bare[0] in "#`~=-^*+\"'":
            one_line = start >= 0 and end - start == len(previous) < 200
            underline = one_line and _UNDERLINE.fullmatch(bare)
            if underline and (bare[0] in "=-" or len(bare) >= len(previous)):
                title, first, start = previous, start, -1
            elif bare[0] == "#" and (match := _HEADING.match(line.lstrip("\f"))):
                title = match[1].rstrip().rstrip("#").rstrip()
                first = offset + line.index("#")
            elif bare[0] in "`~":
                fence = fence_after(bare)
        if title is not None and start >= 0:
            yield start, end, None
        end, previous = offset + len(line.rstrip()), bare
        if title is not None:
            yield first, end, title
            start = -1
        elif start < 0:
            start = first
    if start >= 0:
        yield start, end, None


def _sentence_spans(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    struck = [start + edge for span in struck_spans(text[start:end]) for edge in span]
    for match in re.compile(_BREAK).finditer(text, start, end):
        stop = match.end()
        # Cut between its marks, a struck-out sentence would read as live.
        if struck and bisect_right(struck, stop) % 2 and bisect_right(struck, stop - 1) % 2:
            continue
        if match[0] == ".":
            after = _NEXT.match(text, stop, end)
            if (after and after[1].islower()) or re.compile(_ABBREVIATION).search(
                text, max(start, stop - 8), stop
            ):
                continue
            if stop - start < 8 and text[start : stop - 1].strip().isdigit():
                continue
        yield from _trim(text, start, stop)
        start = stop
    yield from _trim(text, start, end)


def _trim(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """Yield the span without the white space at its ends, unless nothing is left."""
    piece = text[start:end]
    if bare := piece.strip():
        first = start + piece.index(bare[0])
        yield first, first + len(bare)
