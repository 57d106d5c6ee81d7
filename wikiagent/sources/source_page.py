"""What a source's page says: the properties taken from the document, and its generated text."""

import re
from collections.abc import Iterable, Sequence
from typing import Any
from urllib.parse import quote

from wikiagent.catalog.change import Change
from wikiagent.catalog.sources import READER
from wikiagent.formats import REVISIONS, Document
from wikiagent.markdown.citations import SUMMARY_FROM, mark
from wikiagent.markdown.comments import without_comments
from wikiagent.markdown.escape import blockquote, inline, one_line, unescape
from wikiagent.markdown.links import parse_link
from wikiagent.markdown.tables import cells_of
from wikiagent.sources.incoming import TRANSCRIPT
from wikiagent.sources.statements import BODY_LINES, Statement, plain
from wikiagent.sources.summary import key_passages
from wikiagent.text.secrets import redact

BLOCK = "source"
_MOST_DETAILS = 12
_MOST_TAGS = 12
_COLUMNS = 8
_TABLE = re.compile(r"(?m)^\|.*\|\n\|[ :|-]+\|(?:\n\|.*\|$){1,5}")


def properties(document: Document, origin: str) -> dict[str, Any]:
    """Return the properties of a source's page.

    Only keys of our own: a document's other properties are shown as text.
    """
    declared = document.declared
    first, last = document.body.start, document.body.stop - 1
    whole = first == 1 and last >= document.text.count("\n")
    return {
        "url": _address(document.url or origin) or None,
        "author": as_text(one_line(document.author, 300)) or None,
        "published": document.published or None,
        "doi": as_text(document.doi) or None,
        "document": declared.name if declared else None,
        BODY_LINES: None if whole else f"{first}-{last}",
        READER: REVISIONS.get(document.format),
        "transcript": True if document.format == TRANSCRIPT else None,
    }


def summarised(sha256: str, summary: str) -> dict[str, Any]:
    """Return the properties of a summary that rests on a version, which a plan may replace."""
    summary = as_text(one_line(summary, 300))
    return {"summary": summary, SUMMARY_FROM: mark(sha256, summary)}


def body(
    change: Change, document: Document, statements: Sequence[Statement], raw: str, origin: str
) -> str:
    """Return the generated part of a source's page: byline, details and key passages."""
    parts = [_byline(change, document, raw, origin)]
    if document.format == TRANSCRIPT:
        parts.append("The text is a transcript that was supplied with the file, not read from it.")
    parts += [_reading_notes(document.warnings)] if document.warnings else []
    details = [
        f"- {inline(one_line(key, 40))}: "
        + inline(one_line(_readable(value if isinstance(value, str) else ", ".join(value)), 200))
        for key, value in list(document.properties.items())[:_MOST_DETAILS]
        # An address from a source may not be a link, and is of no use as text.
        if "://" not in str(value)
    ]
    parts += ["\n".join(details)] if details else []
    if passages := key_passages(document.title, statements):
        parts.append("## Key passages")
    for passage in passages:
        where = place(change, raw, passage.line, passage.page)
        parts.append(f"{blockquote(one_line(passage.text, 600))} ({where})")
    if len(passages) < 2 and (table := _first_rows(without_comments(document.text))):
        parts += ["## First rows", table]
    return "\n\n".join(parts)


def _reading_notes(warnings: Sequence[str]) -> str:
    lines = (f"> - {inline(one_line(redact(w[:1].upper() + w[1:]), 400))}" for w in warnings)
    return "\n".join(["> [!note] How it was read", *lines])


def _readable(value: str) -> str:
    return plain(re.sub(r" <[^<>@]+@[^<>]+>", "", redact(value)))


def _first_rows(text: str) -> str:
    """The start of a source's first table, for one that has little prose."""
    if not (found := _TABLE.search(text)):
        return ""
    head, _, *rest = (cells_of(row)[:_COLUMNS] for row in found[0].split("\n"))
    rows = [[inline(one_line(redact(unescape(cell)), 60)) for cell in row] for row in (head, *rest)]
    rows.insert(1, ["---"] * len(head))
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def place(change: Change, raw: str, line: int, page: int) -> str:
    """Say where a line is in a source. For a PDF, this is a link that opens at its page."""
    if raw.lower().endswith(".pdf") and page:
        return f"{change.link(raw, f'page {page}', f'page={page}')}, line {line}"
    return f"page {page}, line {line}" if page else f"line {line}"


def tags(values: Iterable[str]) -> list[str]:
    """Clean tags into the form that Obsidian allows."""
    cleaned = (re.sub(r"[^\w/-]+", "-", value).strip("-/")[:60] for value in values)
    return list(dict.fromkeys(tag for tag in cleaned if tag and not tag.isdigit()))[:_MOST_TAGS]


def as_text(value: str) -> str:
    """Escape a property's value if Obsidian would take it for a link."""
    return inline(value) if parse_link(value) else value


def _byline(change: Change, document: Document, raw: str, origin: str) -> str:
    address = _address(document.url or origin)
    facts = [
        inline(one_line(document.author, 300)),
        document.published,
        f"<{address}>" if address else "",
        f"DOI {inline(document.doi)}" if document.doi else "",
        f"Original: {change.link(raw)}",
    ]
    return " · ".join(filter(None, facts))


def _address(url: str) -> str:
    web = re.match(r"(?i)https?://", url) and len(url) < 2000
    return quote(url, safe="%/:?#@!&'()*+,;=~") if web else ""
