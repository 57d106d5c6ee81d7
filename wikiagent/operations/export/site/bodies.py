"""Renders every page's text, or takes it from the cache, and fills in its links and embeds."""

import marshal
import re
import zlib
from collections.abc import Iterator, Mapping
from functools import lru_cache
from html import escape
from importlib.metadata import version
from typing import Any, NamedTuple

from wikiagent.catalog.parallel import spread
from wikiagent.markdown.links import Link
from wikiagent.operations.export.linking import Linker, url_escape
from wikiagent.operations.export.publication import Publication
from wikiagent.operations.export.site.attachments import Attachments
from wikiagent.operations.export.site.body.marks import MARK
from wikiagent.operations.export.site.body.places import Places
from wikiagent.operations.export.site.body.render import render, render_embedded
from wikiagent.operations.export.site.citations import Citations
from wikiagent.operations.export.site.parts import badge, fault, link, to_json
from wikiagent.vault.disk import digest

_LIBRARIES = ("latex2mathml", "markdown-it-py", "mdit-py-plugins", "nh3", "Pygments")
_DEEPEST = 8
_MOST_EMBEDS = 500
_LONGEST_EMBEDDED = 5_000_000


class PageBody(NamedTuple):
    html: str
    sections: str
    """As JSON, for the search."""
    opening: str


class _Host:
    """The page that is being filled in, and what it may still embed."""

    def __init__(self, folder: str, path: str) -> None:
        self.folder = folder
        self.open = [(path, "")]
        self.embeds, self.room = _MOST_EMBEDS, _LONGEST_EMBEDDED


class Bodies:
    """The HTML of the published pages.

    The cache is keyed by a page's published Markdown, and holds nothing of any other page. Links
    and embeds are filled in on every export, so one that has become private is gone at once.
    """

    def __init__(self, publication: Publication, linker: Linker, citations: Citations) -> None:
        self._publication, self._linker, self._citations = publication, linker, citations
        self._attachments = Attachments(publication, linker)
        self._libraries = [version(name) for name in _LIBRARIES]
        self._embedded = lru_cache(256)(self._render_embedded)
        alone = filter(citations.stands_alone, publication.entries)
        known = publication.per_page("digests", self._digest, alone)
        self._bases = {
            p: f"{known.get(p) or self._digest(p)}{self._libraries}" for p in publication.entries
        }
        self._stored = publication.view.derived.memo("site", self._bases, self._render)

    def body(self, path: str, folder: str) -> PageBody:
        """Return a page's body as it is shown in `folder` of the site."""
        html, links, sections, opening = marshal.loads(zlib.decompress(self._stored[path][2]))
        return PageBody(self._filled(html, links, path, _Host(folder, path)), sections, opening)

    def places(self, path: str) -> Places:
        return Places(*self._stored[path][:2])

    def url(self, path: str, anchor: str, folder: str) -> str:
        """Return the address of a place in a page, or of the page if it has no such place."""
        id = self.places(path).find(anchor) if anchor else None
        if any(passage.id == anchor for passage in self._citations.passages.get(path, ())):
            id = anchor
        return self._linker.url(path, folder) + (f"#{url_escape(id)}" if id else "")

    def _job(self, path: str) -> tuple[str, str, Mapping[str, str]]:
        title, quotes = self._publication.entries[path].title, self._citations.quotes.get(path, {})
        return self._citations.markdown(path), title, quotes

    def _digest(self, path: str) -> str:
        markdown, *rest = self._job(path)
        return digest(f"{rest}{markdown}".encode()) or ""

    def _render(self, paths: list[str]) -> Iterator[tuple[Any, ...]]:
        return spread(_render_packed, map(self._job, paths), len(paths))

    def _filled(self, html: str, links: list[tuple[Any, ...]], source: str, host: _Host) -> str:
        def fill(mark: re.Match[str]) -> str:
            written = Link(*links[int(mark[1] or mark[2])])
            dest = self._publication.follow(written.target, source)
            if written.embed:
                return self._embed(written, dest, host)
            url = self._address(written, dest, host.folder)
            attribute = f' href="{escape(url)}"' if url else ' class="unresolved"'
            if mark[1]:
                return attribute
            return f"<a{attribute}>{escape(written.label or self._linker.words(written, dest))}</a>"

        return MARK.sub(fill, html) if links else html

    def _address(self, written: Link, dest: str | None, folder: str) -> str | None:
        if not dest or dest not in self._linker.places:
            return None
        if dest in self._stored:
            return self.url(dest, written.anchor, folder)
        return self._attachments.url(dest, written.anchor, folder)

    def _embed(self, written: Link, dest: str | None, host: _Host) -> str:
        name = self._linker.words(written, dest)
        if not dest or dest not in self._linker.places:
            return fault("Not published:" if dest else "Missing:", escape(name))
        if dest not in self._stored:
            return self._attachments.embed(dest, written, host.folder)
        origin = link(self.url(dest, written.anchor, host.folder), name)
        if (dest, written.anchor) in host.open:
            return fault("This embeds itself:", origin)
        if len(host.open) > _DEEPEST or host.embeds <= 0 or host.room <= 0:
            return fault("Too much is embedded here to show", origin)
        if not (part := self._embedded(dest, written.anchor)):
            return fault(f"There is no “{escape(written.anchor)}” to embed in", origin)
        host.embeds -= 1
        host.room -= len(part[0])
        host.open.append((dest, written.anchor))
        html = self._filled(*part, dest, host)
        host.open.pop()
        state = self._publication.entries[dest].state
        caption = origin + ("" if state == "current" else f" {badge(state)}")
        return f'<div class="embed"><p class="origin">{caption}</p>\n{html}</div>'

    def _render_embedded(self, path: str, anchor: str) -> tuple[str, list[tuple[Any, ...]]] | None:
        def compute() -> tuple[str, list[tuple[Any, ...]]] | None:
            part = render_embedded(*self._job(path)[:2], anchor)
            return part and (part[0], list(map(tuple, part[1])))

        item = f"{path}#{anchor}"
        return self._publication.view.memo("site embeds", self._bases[path], compute, item)


def _render_packed(job: tuple[str, str, Mapping[str, str]]) -> tuple[Any, ...]:
    """Render a page in a worker. All pages are in memory at once, so the bulk is compressed."""
    html, links, places, sections = render(*job)
    bulk = html, list(map(tuple, links)), to_json(sections), sections[0][2][:500]
    return *places, zlib.compress(marshal.dumps(bulk), 1)
