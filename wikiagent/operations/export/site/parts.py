"""The small pieces of HTML that the site's pages share. Every text passes through `escape`."""

import json
from collections.abc import Iterable
from html import escape

from wikiagent.claims.state_types import PassageState, SlotState
from wikiagent.operations.export.linking import Linker, slug
from wikiagent.operations.export.publication import STATE_WORDS, PublishedPage


def link(url: str, words: str) -> str:
    return f'<a href="{escape(url)}">{escape(words)}</a>'


def root_from(folder: str) -> str:
    """Returns the way from a folder of the site to its top."""
    return "../" * (folder.count("/") + 1) if folder else ""


def badge(state: PassageState | SlotState) -> str:
    words = STATE_WORDS.get(state, state.capitalize())
    return f'<span class="badge {escape(state)}">{escape(words)}</span>'


def fault(words: str, subject: str) -> str:
    """Says, in its place, that something cannot be shown. Both parts are HTML already."""
    return f'<span class="fault">{words} {subject}</span>'


def head(title: str, lead: str = "") -> str:
    heading = f'<h1 id="{slug(title) or "site:title"}" dir="auto">{escape(title)}</h1>\n'
    return heading + (f'<p class="lead" dir="auto">{escape(lead)}</p>\n' if lead else "")


def facts(*parts: str) -> str:
    """Returns a line of small print. Its parts are HTML already."""
    return f'<p class="facts">{" · ".join(filter(None, parts))}</p>' if any(parts) else ""


def section(heading: str, content: str, more: str = "") -> str:
    """Returns a section with a heading, or "" if there is no content."""
    opening = f'<section class="part" id="{section_id(heading)}">'
    return content and f"{opening}<h2>{escape(heading)}{more}</h2>\n{content}</section>\n"


def section_id(heading: str) -> str:
    """Returns the id of one of the site's own sections. No heading in a page gets a colon."""
    return f"site:{slug(heading)}"


def listing(
    entries: Iterable[PublishedPage], linker: Linker, folder: str, style: str = "rows"
) -> str:
    items = "".join(
        f"<li>{link(linker.url(entry.path, folder), entry.title)}"
        + ("" if entry.state == "current" else f" {badge(entry.state)}")
        + (f"<p>{escape(entry.summary)}</p>" if entry.summary else "")
        + "</li>\n"
        for entry in entries
    )
    return items and f'<ul class="{style}">\n{items}</ul>\n'


def count(number: int, noun: str) -> str:
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"


def to_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")
