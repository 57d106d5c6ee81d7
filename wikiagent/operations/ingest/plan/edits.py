"""What a checked plan does to pages, and the pure edits that do it."""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from wikiagent.markdown import sections
from wikiagent.markdown.citations import MENTIONS, TIMELINE, CitedLine, cited_lines, cut
from wikiagent.markdown.frontmatter import newline_of
from wikiagent.sources.text import SourceText

_DATED_LINES = re.compile(r"(?m)(?:^- \d{4}(?:-\d\d){0,2}: .*<!-- from:.*\n)+")


class Addition(NamedTuple):
    heading: str
    """Empty for the page's lead."""
    lines: list[tuple[str, str]]
    """Each finished line, after the page of the source that it rests on."""
    replaces: bool
    table_head: str = ""


class PageEdit(NamedTuple):
    path: str
    summary: str
    aliases: list[str]
    additions: list[Addition]


class SourceEdit(NamedTuple):
    source: SourceText
    redo: bool
    continues: bool
    """It is for a later part of the source, so its overview follows the one that is there."""
    summary: str
    overview: str
    pages: list[PageEdit]
    related: list[str]


def with_additions(text: str, additions: Sequence[Addition], redone: Collection[str]) -> str:
    """The page with these lines, and without those that they replace. A person's text stays.

    `redone` holds the versions whose earlier lines all go.
    """
    new = [next(cited_lines(row)) for addition in additions for _, row in addition.lines]
    wanted = {line.words for line in new}
    # A line that a person reworded keeps its mark, and so does not come back as it was.
    reworded = {line.mark for line in cited_lines(text) if line.edited}
    for heading in dict.fromkeys(a.heading for a in additions if a.replaces):
        text = _emptied(text, heading)
    there = {line.words for line in cited_lines(text)}
    fresh: dict[tuple[str, str, bool], list[str]] = {}
    for addition in additions:
        for _, row in addition.lines:
            line = next(cited_lines(row))
            if line.words not in there and line.mark not in reworded:
                there.add(line.words)
                block = addition.heading, addition.table_head, row[0] == "-"
                fresh.setdefault(block, []).append(row)
    # Adding comes first, so that a section whose lines are all replaced keeps its place.
    for (heading, table_head, _), rows in fresh.items():
        text = _with_block(text, heading, table_head, "\n".join(rows))
    for heading in {a.heading for a in additions if a.replaces and a.heading}:
        if (section := sections.named(text, heading)) and not text[
            section.body_start : section.end
        ].strip():
            text = text[: section.start] + text[section.end :]
    covered = {_place(line) for line in new if not line.is_quotation}

    def goes(line: CitedLine) -> bool:
        is_old = line.source in redone and not line.edited
        is_covered = line.is_quotation and _place(line) in covered
        return (is_old or is_covered) and line.words not in wanted

    return cut(text, list(filter(goes, cited_lines(text)))) if redone or covered else text


def _place(line: CitedLine) -> tuple[str, int]:
    return line.source, parts.line if (parts := line.parts) else 0


def _span(text: str, heading: str) -> tuple[int, int] | None:
    """Return the span of a section's own text, or with no heading that of the lead."""
    if not heading:
        return sections.lead_span(text)
    if not (section := sections.named(text, heading)):
        return None
    return section.body_start, section.body_start + len(sections.own_text(text, section))


def _emptied(text: str, heading: str) -> str:
    """Return the page without the cited lines under a heading, which stays, as a person's do."""
    start, end = _span(text, heading) or (0, 0)
    own = text[start:end]
    going = [line for line in cited_lines(own) if not line.edited]
    if not going:
        return text
    rest, newline = cut(own, going).rstrip(), newline_of(text)
    return text[:start] + (rest and rest + newline) + newline * (end < len(text)) + text[end:]


def _with_block(text: str, heading: str, table_head: str, rows: str) -> str:
    """Add a list, a paragraph or a table at the end of a section, or of the lead."""
    if span := _span(text, heading):
        own = text[span[0] : span[1]].rstrip()
        last = own.replace("\r\n", "\n").rpartition("\n\n")[2].lstrip("\n")
        if table_head and last.startswith(table_head):
            at = span[0] + len(own)
            return text[:at] + f"\n{rows}".replace("\n", newline_of(text)) + text[at:]
        at = span[1]
    else:
        # What a planner writes goes above what is only quoted.
        closing = {TIMELINE: (), MENTIONS: (TIMELINE,)}.get(heading, (MENTIONS, TIMELINE))
        found = filter(None, (sections.named(text, each) for each in closing))
        at = min((section.start for section in found if section.level == 2), default=len(text))
        rows = f"## {heading}\n\n{table_head}{rows}"
        table_head = ""
    before = sections.append(text[:at], None, table_head + rows)
    if at < len(text) and not before.endswith(("\n\n", "\n\r\n")):
        before += newline_of(text)
    text = before + text[at:]
    if heading == TIMELINE and (span := _span(text, heading)):
        ordered = _DATED_LINES.sub(_by_date, text[span[0] : span[1]])
        text = text[: span[0]] + ordered + text[span[1] :]
    return text


def _by_date(run: re.Match[str]) -> str:
    lines = run[0].split("\n")[:-1]
    return "".join(f"{line}\n" for line in sorted(lines, key=lambda line: line.partition(":")[0]))
