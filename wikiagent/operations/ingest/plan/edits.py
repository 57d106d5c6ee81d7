"""What a checked plan does to pages, and the pure edits that do it."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from wikiagent.markdown import sections
from wikiagent.markdown.citations import cited_lines, cut
from wikiagent.markdown.escape import unescape
from wikiagent.markdown.resolve import heading_key
from wikiagent.sources.text import SourceText


class Addition(NamedTuple):
    heading: str
    lines: list[tuple[str, str]]
    """Each finished line, after the page of the source that it rests on."""
    replaces: bool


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


def section_named(text: str, heading: str) -> sections.PageSection | None:
    key = heading_key(unescape(heading))
    found = [s for s in sections.sections(text) if heading_key(unescape(s.title)) == key]
    return min(found, key=lambda section: section.level == 1, default=None)


def own_text(text: str, section: sections.PageSection) -> str:
    """What is under a heading, before any subsection."""
    body = text[section.body_start : section.end]
    inner = sections.sections(body)
    return body[: inner[0].start] if inner else body


def with_additions(text: str, additions: Sequence[Addition], redone: Collection[str]) -> str:
    """The page with these lines, and without those that they replace. A person's text stays.

    `redone` holds the versions whose earlier lines all go.
    """
    new = [(a.heading, row, next(cited_lines(row))) for a in additions for _, row in a.lines]
    wanted = {line.words for _, _, line in new}
    spans = []
    for addition in additions:
        if addition.replaces and (section := section_named(text, addition.heading)):
            start = section.body_start
            spans.append(range(start, start + len(own_text(text, section))))
    old = list(cited_lines(text))
    going = {
        line.words
        for line in old
        if line.source in redone or any(line.start in span for span in spans)
    } - wanted
    # A line that a person reworded keeps its mark, and so does not come back as it was.
    there, reworded = {line.words for line in old}, {line.mark for line in old if line.edited}
    fresh: dict[str, list[str]] = {}
    for heading, row, line in new:
        if line.words not in there and line.mark not in reworded:
            there.add(line.words)
            fresh.setdefault(heading, []).append(row)
    # Adding comes first, so that a section whose lines are all replaced keeps its place.
    for heading, rows in fresh.items():
        text = sections.append(text, heading, "\n".join(rows))
    lines = cited_lines(text) if going else ()
    return cut(text, [line for line in lines if line.words in going and not line.edited])
