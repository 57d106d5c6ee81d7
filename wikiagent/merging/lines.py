"""Merges lines three ways. Two additions at one place are no conflict."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

from wikiagent.merging.additions import join_additions


class MergedText(NamedTuple):
    text: str
    clean: bool
    """False if the text holds both sides of a clash, between git's markers."""


class _Hunk(NamedTuple):
    """One side's edit: `base[start:end]` became `lines`."""

    start: int
    end: int
    side: int
    lines: list[str]


def merge_lines(base: str, ours: str, theirs: str) -> MergedText:
    """Merge two texts that both come from `base`. All three have LF line ends."""
    if ours == theirs or base in (ours, theirs):
        return MergedText(theirs if base == ours else ours, True)
    old = split(base)
    hunks = sorted([*_hunks(old, split(ours), 0), *_hunks(old, split(theirs), 1)])
    out: list[str] = []
    at, clean = 0, True
    for start, end, group in _group_overlaps(hunks):
        was = old[start:end]
        mine, other = (_apply_side(old, start, end, group, side) for side in (0, 1))
        out += old[at:start]
        if (lines := _merge_region(was, mine, other)) is None:
            lines, clean = conflict_lines(was, mine, other), False
        out += lines
        at = end
    return MergedText("".join(f"{line}\n" for line in out + old[at:]), clean)


def conflict_lines(base: list[str], ours: list[str], theirs: list[str]) -> list[str]:
    """Return both sides between git's markers, with the base, which shows it is no addition."""
    return ["<<<<<<< ours", *ours, "||||||| base", *base, "=======", *theirs, ">>>>>>> theirs"]


def split(text: str) -> list[str]:
    return text.removesuffix("\n").split("\n") if text else []


def _hunks(old: list[str], new: list[str], side: int) -> Iterator[_Hunk]:
    # The common start goes first, so that an addition is seen as late as it can be.
    head = _common_prefix(old, new)
    tail = _common_prefix(old[head:][::-1], new[head:][::-1])
    was, now = old[head : len(old) - tail], new[head : len(new) - tail]
    for tag, a, b, c, d in SequenceMatcher(None, was, now).get_opcodes():
        if tag != "equal":
            yield _Hunk(head + a, head + b, side, now[c:d])


def _common_prefix(first: list[str], second: list[str]) -> int:
    differences = (n for n, (a, b) in enumerate(zip(first, second, strict=False)) if a != b)
    return next(differences, min(len(first), len(second)))


def _group_overlaps(hunks: list[_Hunk]) -> list[tuple[int, int, list[_Hunk]]]:
    groups: list[tuple[int, int, list[_Hunk]]] = []
    for hunk in hunks:
        if groups and (hunk.start < groups[-1][1] or hunk[:2] == groups[-1][:2]):
            start, end, group = groups.pop()
            groups.append((start, max(end, hunk.end), [*group, hunk]))
        else:
            groups.append((hunk.start, hunk.end, [hunk]))
    return groups


def _apply_side(old: list[str], start: int, end: int, group: list[_Hunk], side: int) -> list[str]:
    lines = []
    for hunk in group:
        if hunk.side == side:
            lines += old[start : hunk.start] + hunk.lines
            start = hunk.end
    return lines + old[start:end]


def _merge_region(base: list[str], ours: list[str], theirs: list[str]) -> list[str] | None:
    """Return the merged lines of a region that was edited, or None if the sides conflict."""
    if ours == theirs or base in (ours, theirs):
        return theirs if base == ours else ours
    # Both made the same change, if any, and each went on to add something.
    if _common_prefix(ours, theirs) >= len(base):
        return ours[: len(base)] + join_additions(ours[len(base) :], theirs[len(base) :])
    return None
