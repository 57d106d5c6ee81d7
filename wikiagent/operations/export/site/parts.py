"""The small pieces of HTML that the site's pages share. Every text passes through `escape`."""

from collections.abc import Iterable
from html import escape

from wikiagent.claims.state_types import PassageState
from wikiagent.operations.export.linking import Linker
from wikiagent.operations.export.publication import STATE_WORDS, PublishedPage


def link(url: str, words: str) -> str:
    return f'<a href="{escape(url)}">{escape(words)}</a>'


def badge(state: PassageState) -> str:
    words = STATE_WORDS.get(state, state.capitalize())
    return f'<span class="badge {escape(state)}">{escape(words)}</span>'


def section(heading: str, content: str, more: str = "") -> str:
    """Returns a section with a heading, or "" if there is no content."""
    return content and f"<section><h2>{escape(heading)}{more}</h2>\n{content}</section>\n"


def listing(
    entries: Iterable[PublishedPage], linker: Linker, folder: str, style: str = "rows"
) -> str:
    items = "".join(
        f"<li>{link(linker.url(entry.path, folder), entry.title)}"
        + ("" if entry.state == "current" else f" {badge(entry.state)}")
        + (f"<p>{escape(entry.summary)}</p>" if entry.summary and style != "plain" else "")
        + "</li>\n"
        for entry in entries
    )
    return items and f'<ul class="{style}">\n{items}</ul>\n'


def count(number: int, noun: str) -> str:
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"
