"""Finds a page's sections and generated blocks, and edits them without touching the rest."""

import re
from itertools import accumulate
from typing import NamedTuple

from wikiagent.markdown.escape import unescape
from wikiagent.markdown.fences import fence_after
from wikiagent.markdown.frontmatter import bounds, newline_of
from wikiagent.markdown.resolve import heading_key
from wikiagent.markdown.scan import code_spans, scan


class PageSection(NamedTuple):
    """A heading and all under it, subsections included: `text[start:end]`."""

    level: int
    title: str
    line: int
    start: int
    body_start: int
    end: int


_ATX = re.compile(r"[^#\w]*(?:\d+[.)]\s+)?#{1,6}\s")


def sections(text: str) -> list[PageSection]:
    """Return every section, in the order of the page."""
    headings = scan(text).headings
    if not headings:
        return []
    starts = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
    starts[-1] = len(text)
    found: list[PageSection] = []
    ends = [len(text)] * 7  # for each level, where the next heading as high or higher starts
    for level, title, line in reversed(headings):
        start = starts[line - 1]
        underlined = not _ATX.match(text, start, starts[line])
        body_start = starts[min(line + underlined, len(starts) - 1)]
        found.append(PageSection(level, title, line, start, body_start, ends[level]))
        ends[level:] = [start] * (7 - level)
    return found[::-1]


def named(text: str, heading: str) -> PageSection | None:
    """Return the section with this heading. A page's title may read like one of its sections."""
    key = heading_key(unescape(heading))
    found = [s for s in sections(text) if heading_key(unescape(s.title)) == key]
    return min(found, key=lambda section: section.level == 1, default=None)


def own_text(text: str, section: PageSection) -> str:
    """What is under a heading, before any subsection."""
    body = text[section.body_start : section.end]
    inner = sections(body)
    return body[: inner[0].start] if inner else body


def append(text: str, heading: str | None, addition: str) -> str:
    """Add to the end of a section, or of the page if `heading` is None.

    A missing section is made, at level two. The addition comes before any subsection. A list item
    continues the list that ends there.
    """
    newline, end = newline_of(text), len(text)
    addition = addition.replace("\r\n", "\n").strip("\n")
    if heading is not None:
        found = sections(text)
        key = heading_key(unescape(heading))
        matches = [each for each in found if heading_key(unescape(each.title)) == key]
        if matches:
            # A page's title may read like one of its sections.
            section = min(matches, key=lambda each: each.level == 1)
            end = next((each.start for each in found if each.start > section.start), end)
        else:
            addition = f"## {heading}\n\n{addition}"
    content = len(text[:end].rstrip())
    at = text.find("\n", content, end) + 1 or end
    before, after = text[:at], text[at:]
    last_line = text[text.rfind("\n", 0, content) + 1 : content]
    lead = "" if not before or before.endswith("\n") else "\n"
    if not after:
        lead += _unclosed_fence(text)
    if content and not (addition.startswith("- ") and last_line.lstrip().startswith("- ")):
        lead += "\n"
    trail = "\n\n" if after and after[0] not in "\r\n" else "\n"
    return before + (lead + addition + trail).replace("\n", newline) + after


def generated(text: str, name: str) -> str | None:
    """Return the text of the generated block of this name, trimmed and with `\\n` line ends."""
    span = generated_span(text, name)
    return text[span[0] : span[1]].replace("\r\n", "\n").strip("\n") if span else None


def with_generated(text: str, name: str, body: str) -> str:
    """Return the text with `body` as the generated block of this name, appended if absent."""
    body = (body.replace("\r\n", "\n") if "\r" in body else body).strip("\n")
    if span := generated_span(text, name):
        inside = f"\n{body}\n\n" if body else ""
        if generated(text, name) == body:
            return text
        return text[: span[0]] + inside.replace("\n", newline_of(text)) + text[span[1] :]
    inside = f"\n{body}\n\n" if body else ""
    return append(text, None, f"<!-- wiki:{name} -->\n{inside}<!-- /wiki:{name} -->")


def with_leading_block(text: str, name: str, body: str) -> str:
    """Like `with_generated`, but a new block goes under the page's title."""
    if generated_span(text, name):
        return with_generated(text, name, body)
    at, newline = _after_title(text, sections(text)), newline_of(text)
    block = with_generated("", name, body)
    # `without_generated` takes the blank line above away again, where another follows.
    above = "\n" if text[at : at + 1] in ("", "\r", "\n") and at else ""
    above = "\n\n" if at and text[at - 1] != "\n" else above
    return text[:at] + (above + block).replace("\n", newline) + text[at:]


def lead_span(text: str) -> tuple[int, int]:
    """Return the span between a page's title and its first section."""
    found = sections(text)
    start = _after_title(text, found)
    return start, next((each.start for each in found if each.start >= start), len(text))


def _after_title(text: str, found: list[PageSection]) -> int:
    body = head[2] if (head := bounds(text)) else 0
    is_title = found and found[0].level == 1 and not text[body : found[0].start].strip()
    return found[0].body_start if is_title else body


def blanked(text: str, name: str) -> str:
    """Return the text with a generated block's lines left empty, so that the rest keep theirs."""
    if f"<!-- wiki:{name} -->" not in text or not (span := generated_span(text, name)):
        return text
    return text[: span[0]] + "\n" * text.count("\n", *span) + text[span[1] :]


def without_generated(text: str, name: str) -> str:
    """Return the text without the generated block of this name, as before it was appended."""
    if not (span := generated_span(text, name)):
        return text
    before = text[: text.rindex("<!--", 0, span[0])]
    after = text[span[1] :].partition("\n")[2]
    # The blank line above it stays only to keep two paragraphs apart.
    return (before if after[:1].strip() else re.sub(r"(?<=\n)\r?\n\Z", "", before)) + after


def generated_span(text: str, name: str) -> tuple[int, int] | None:
    """Return the span of a generated block, without the lines of its two markers."""
    pattern = re.compile(rf"<!-- (/?)wiki:{re.escape(name)} -->[ \t]*(?:\r?\n|\Z)")
    markers = [
        marker
        for marker in pattern.finditer(text)
        if marker.start() == 0 or text[marker.start() - 1] == "\n"
    ]
    # A page may show the markers in a code sample. Parsing is slow, so first look for a fence.
    head = text[: markers[-1].start()] if markers else ""
    if "```" in head or "~~~" in head:
        code = code_spans(text)
        markers = [m for m in markers if not any(a <= m.start() < b for a, b in code)]
    opening = None
    for marker in markers:
        if not marker[1]:
            # The later of two openings, so that a lost closing marker costs no one their text.
            opening = marker
        elif opening:
            return opening.end(), marker.start()
    return None


def _unclosed_fence(text: str) -> str:
    """Return the line that closes a code block left open at the end of the text, or ""."""
    if "```" not in text and "~~~" not in text:
        return ""
    probe = f"{text}\n\nx"
    start, end = (code_spans(probe) or [(0, 0)])[-1]
    fence = fence_after(probe[start:].partition("\n")[0]) if end == len(probe) else ""
    return f"{fence}\n" if fence else ""
