"""A three-way merge of lines, in which two additions at one place are no clash."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

_HEADING = re.compile(r"#{1,6} ")
_ITEM = re.compile(r"(?:[-*+]|\d+[.)]) |\|")
_FENCE = re.compile(r"\s*(`{3,}|~{3,})")


class Merged(NamedTuple):
    text: str
    clean: bool
    """False if the text holds both sides of a clash, between git's markers."""


class _Hunk(NamedTuple):
    """`base[start:end]` became `lines`."""

    start: int
    end: int
    side: int
    lines: list[str]


def merge_lines(base: str, ours: str, theirs: str) -> Merged:
    """Every text has `\\n` line ends."""
    if ours == theirs or base in (ours, theirs):
        return Merged(theirs if base == ours else ours, True)
    old = split(base)
    hunks = sorted([*_hunks(old, split(ours), 0), *_hunks(old, split(theirs), 1)])
    out: list[str] = []
    at, clean = 0, True
    for start, end, group in _overlapping(hunks):
        was = old[start:end]
        mine, other = (_applied(old, start, end, group, side) for side in (0, 1))
        out += old[at:start]
        if (lines := _agreed(was, mine, other)) is None:
            lines, clean = clash(was, mine, other), False
        out += lines
        at = end
    return Merged("".join(f"{line}\n" for line in out + old[at:]), clean)


def clash(base: list[str], ours: list[str], theirs: list[str]) -> list[str]:
    """The base is kept, as it tells a later reader that this is no mere addition."""
    return ["<<<<<<< ours", *ours, "||||||| base", *base, "=======", *theirs, ">>>>>>> theirs"]


def split(text: str) -> list[str]:
    return text.removesuffix("\n").split("\n") if text else []


def _hunks(old: list[str], new: list[str], side: int) -> Iterator[_Hunk]:
    # The common start goes first, so that an addition is seen as late as it can be.
    head = _shared(old, new)
    tail = _shared(old[head:][::-1], new[head:][::-1])
    was, now = old[head : len(old) - tail], new[head : len(new) - tail]
    for tag, a, b, c, d in SequenceMatcher(None, was, now).get_opcodes():
        if tag != "equal":
            yield _Hunk(head + a, head + b, side, now[c:d])


def _shared(first: list[str], second: list[str]) -> int:
    differences = (n for n, (a, b) in enumerate(zip(first, second, strict=False)) if a != b)
    return next(differences, min(len(first), len(second)))


def _overlapping(hunks: list[_Hunk]) -> list[tuple[int, int, list[_Hunk]]]:
    groups: list[tuple[int, int, list[_Hunk]]] = []
    for hunk in hunks:
        if groups and (hunk.start < groups[-1][1] or hunk[:2] == groups[-1][:2]):
            start, end, group = groups.pop()
            groups.append((start, max(end, hunk.end), [*group, hunk]))
        else:
            groups.append((hunk.start, hunk.end, [hunk]))
    return groups


def _applied(old: list[str], start: int, end: int, group: list[_Hunk], side: int) -> list[str]:
    lines = []
    for hunk in group:
        if hunk.side == side:
            lines += old[start : hunk.start] + hunk.lines
            start = hunk.end
    return lines + old[start:end]


def _agreed(base: list[str], ours: list[str], theirs: list[str]) -> list[str] | None:
    if ours == theirs or base in (ours, theirs):
        return theirs if base == ours else ours
    # Both made the same change, if any, and each went on to add something.
    if _shared(ours, theirs) >= len(base):
        return ours[: len(base)] + _both(ours[len(base) :], theirs[len(base) :])
    return None


def _both(ours: list[str], theirs: list[str]) -> list[str]:
    """Two additions as one: sections of the same name are joined, and a block is kept once."""
    first, second = _sections(ours), _sections(theirs)
    blocks: list[list[str]] = []
    for heading in dict.fromkeys([*first, *second]):
        mine = first.get(heading, [])
        blocks += [[heading]] if heading else []
        blocks += mine + [block for block in second.get(heading, []) if block not in mine]
    if not blocks:
        return ours
    opener = ours if blocks[0][0] == next(filter(str.strip, ours), None) else theirs
    lines = [""] * (opener[0].strip() == "")
    for above, block in zip([None, *blocks], blocks, strict=False):
        if above and not (_ITEM.match(above[0]) and _ITEM.match(block[0])):
            lines.append("")
        lines += block
    return lines + [""] * any(side[-1].strip() == "" for side in (ours, theirs) if side)


def _sections(lines: list[str]) -> dict[str, list[list[str]]]:
    """The paragraphs, list items, rows and code blocks under each heading, and under none."""
    sections: dict[str, list[list[str]]] = {"": []}
    blocks, fence, apart = sections[""], "", True
    for line in lines:
        mark = _FENCE.match(line)
        if fence:
            blocks[-1].append(line)
            fence = "" if mark and mark[1].startswith(fence) else fence
        elif not line.strip():
            apart = True
        elif _HEADING.match(line) and line not in sections:
            blocks = sections[line] = []
            apart = True
        else:
            if apart and blocks and line[0].isspace():
                blocks[-1].append("")
            elif apart or _ITEM.match(line):
                blocks.append([])
            blocks[-1].append(line)
            fence, apart = mark[1] if mark else "", False
    return sections
