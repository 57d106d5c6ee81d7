"""Joins what two sides added at one place, so that each line stays under what it was under."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from wikiagent.markdown.fences import fence_after
from wikiagent.markdown.tables import is_table_rule

Block = list[str]
"""A paragraph, a list item, a table's head or one of its rows, code, math or a comment."""

_HEADING = re.compile(r"(#{1,6}) ")
_ITEM = re.compile(r"(?:[-*+]|\d+[.)]) |\|")
_CODE = re.compile(r"`[^`]*`")


@dataclass
class _Section:
    level: int
    heading: str
    blocks: list[Block] = field(default_factory=list)
    parts: list["_Section"] = field(default_factory=list)


def join_additions(ours: list[str], theirs: list[str]) -> list[str]:
    """Return both sides' lines, joining sections of one name and keeping shared blocks once."""
    whole = _outline(ours)
    _merge_into(whole, _outline(theirs))
    if not (blocks := list(_blocks(whole))):
        return ours
    opener = ours if blocks[0][0] == next(filter(str.strip, ours), None) else theirs
    lines = [] if opener[0].strip() else [""]
    for above, block in zip([None, *blocks], blocks, strict=False):
        if above and not (_ITEM.match(above[0]) and _is_item(block)):
            lines.append("")
        lines += block
    if any(not side[-1].strip() for side in (ours, theirs) if side):
        lines.append("")
    return lines


def _merge_into(ours: _Section, theirs: _Section) -> None:
    ours.blocks = _union(ours.blocks, theirs.blocks)
    unmatched = list(ours.parts)
    for part in theirs.parts:
        if same := next((p for p in unmatched if p.heading == part.heading), None):
            unmatched = [p for p in unmatched if p is not same]
            _merge_into(same, part)
        else:
            ours.parts.append(part)
    # After a higher heading, a lower one would become a part of it.
    ours.parts.sort(key=lambda part: -part.level)


def _union(ours: list[Block], theirs: list[Block]) -> list[Block]:
    """Return our blocks, and those of theirs that we lack.

    An item belongs to the paragraph or table head above it, and counts as a repeat only there.
    """
    blocks = list(ours)
    start: int | None = 0  # where the items begin, if what leads them is ours too
    for block in theirs:
        if block in ours and "<!-- from:" in block[0]:
            continue
        if not _is_item(block):
            shared = block in ours and any(map(str.isalnum, "".join(block)))
            start = blocks.index(block) + 1 if shared else None
            blocks += [] if shared else [block]
        elif start is None:
            blocks.append(block)
        else:
            leads = (n for n in range(start, len(blocks)) if not _is_item(blocks[n]))
            end = next(leads, len(blocks))
            if block not in ours or block not in blocks[start:end]:
                blocks.insert(end, block)
    return blocks


def _is_item(block: Block) -> bool:
    return bool(_ITEM.match(block[0])) and not is_table_rule(block[-1])


def _blocks(section: _Section) -> Iterator[Block]:
    if section.heading:
        yield [section.heading]
    yield from section.blocks
    for part in section.parts:
        yield from _blocks(part)


def _outline(lines: list[str]) -> _Section:
    around = [_Section(0, "")]
    closing, apart = "", True
    for line in lines:
        blocks = around[-1].blocks
        if closing:
            blocks[-1].append(line)
            closed = not fence_after(line, closing) if closing[0] in "`~" else closing in line
            closing = "" if closed else closing
        elif not line.strip():
            apart = True
        elif heading := _HEADING.match(line):
            section, apart = _Section(len(heading[1]), line), True
            around = [outer for outer in around if outer.level < section.level]
            around[-1].parts.append(section)
            around.append(section)
        else:
            if apart and blocks and line[0].isspace():
                blocks[-1].append("")
            elif apart or (_ITEM.match(line) and not is_table_rule(line)):
                blocks.append([])
            blocks[-1].append(line)
            closing, apart = _closing_mark(line), False
    return around[0]


def _closing_mark(line: str) -> str:
    """Return what ends the code, math or comment that this line leaves open, or ""."""
    if fence := fence_after(line):
        return fence
    line = _CODE.sub("", line)
    if line.rfind("<!--") > line.rfind("-->"):
        return "-->"
    return next((sign for sign in ("%%", "$$") if line.count(sign) % 2), "")
