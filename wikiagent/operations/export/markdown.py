"""Exports a copy in ordinary Markdown, for GitHub or any site generator."""

import posixpath
from collections.abc import Iterator
from typing import Any

import frontmatter

from wikiagent.markdown.escape import inline
from wikiagent.operations.export.linking import Linker
from wikiagent.operations.export.publication import Publication, PublishedPage
from wikiagent.vault.names import folded

_LISTS = ("tags", "aliases")
_TEXTS = ("created", "updated", "author", "published", "url", "key", "value", "scope")


def files(publication: Publication) -> Iterator[tuple[str, bytes]]:
    linker = linker_for(publication)
    yield from pages(publication, linker)
    taken = {folded(place) for place in linker.places.values()}
    name = "index.md"
    while name in taken:
        name = f"_{name}"
    yield (
        name,
        "\n\n".join([f"# {inline(publication.title)}", *listing(publication, linker)]).encode()
        + b"\n",
    )


def linker_for(publication: Publication) -> Linker:
    return Linker(publication, {path: f"{e.name}.md" for path, e in publication.entries.items()})


def pages(publication: Publication, linker: Linker) -> Iterator[tuple[str, bytes]]:
    for path, entry in publication.entries.items():
        place = linker.places[path]
        post = frontmatter.Post(page_text(publication, linker, entry, posixpath.dirname(place)))
        post.metadata = _properties(publication, entry)
        yield place, frontmatter.dumps(post, sort_keys=False, width=10**6).encode() + b"\n"
    yield from linker.files()


def page_text(publication: Publication, linker: Linker, entry: PublishedPage, folder: str) -> str:
    """Returns a page's Markdown, with a warning first if the page is not in force."""
    body = linker.body(entry.path, folder)
    if entry.state == "current":
        return body
    word, paths = publication.state_notice(entry.path)
    links = ", ".join(linker.link(path, folder) for path in paths)
    return f"> **{word}** {links}".rstrip() + f"\n\n{body}"


def listing(publication: Publication, linker: Linker) -> Iterator[str]:
    """Yields the sections that list what holds, what is disputed, and every page."""
    claims = [claim for history in publication.histories for claim in history]
    groups = {
        heading: [publication.entries[c.path] for c in claims if c.state in states]
        for heading, states in (("In force", ("current", "review")), ("Disputed", ("conflict",)))
    }
    for heading, entries in (*groups.items(), *publication.groups.items()):
        if entries:
            yield f"## {inline(heading)}\n\n" + "\n".join(_line(linker, e) for e in entries)


def _line(linker: Linker, entry: PublishedPage) -> str:
    notes = ["" if entry.state == "current" else f"({entry.state})", inline(entry.summary)]
    return f"- {linker.link(entry.path)}: {' '.join(filter(None, notes))}".removesuffix(": ")


def _properties(publication: Publication, entry: PublishedPage) -> dict[str, Any]:
    """Returns the properties to publish for a page.

    Only known ones are, as the others hold hashes, local paths and whatever a plugin keeps there.
    """
    properties = {
        "title": entry.title,
        "type": entry.type,
        "summary": entry.summary,
        "status": entry.state if entry.is_record or entry.state != "current" else "",
        **{name: " ".join(publication.words(entry.path, name)) for name in _TEXTS},
        **{name: publication.words(entry.path, name) for name in _LISTS},
    }
    return {name: value for name, value in properties.items() if value}
