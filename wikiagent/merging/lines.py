"""A three-way merge of lines, in which two additions at one place are no clash."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

from wikiagent.merging.additions import joined


class MergedText(NamedTuple):
    text: str
    clean: bool
    """False if the text holds both sides of a clash, between git's markers."""


class _Hunk(NamedTuple):
    """`base[start:end]` became `lines`."""

    start: int
    end: int
    side: int
    lines: list[str]


def merge_lines(base: str, ours: str, theirs: str) -> MergedText:
    """Every text has `\\n` line ends."""
    if ours == theirs or base in (ours, theirs):
        return MergedText(theirs if base == ours else ours, True)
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
    return MergedText("".join(f"{line}\n" for line in out + old[at:]), clean)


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
        return ours[: len(base)] + joined(ours[len(base) :], theirs[len(base) :])
    return None
