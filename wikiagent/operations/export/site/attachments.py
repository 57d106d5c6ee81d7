"""Shows an embedded picture, sound, film or PDF in its place."""

import re
from base64 import b64encode
from functools import cache
from html import escape

from wikiagent.catalog.pending import PICTURES
from wikiagent.markdown.links import Link
from wikiagent.operations.export.linking import FILMS, SOUNDS, Linker
from wikiagent.operations.export.publication import Publication
from wikiagent.operations.export.site.body.media import sized
from wikiagent.operations.export.site.parts import fault, link
from wikiagent.vault.disk import digest

_EMPTY = digest(b"")


class Attachments:
    def __init__(self, publication: Publication, linker: Linker) -> None:
        self._view, self._linker = publication.view, linker
        self._sha, self._drawing = cache(self._view.sha), cache(self._read_drawing)

    def url(self, path: str, anchor: str, folder: str) -> str:
        """Return a file's address, with a PDF's page or a recording's time if a link gives one."""
        place = re.search(r"\b(?:page=\d+|t=[\d:.,]+)", anchor)
        return self._linker.url(path, folder) + (f"#{place[0]}" if place else "")

    def embed(self, path: str, written: Link, folder: str) -> str:
        name, suffix = path.rpartition("/")[2], path.lower()
        if self._sha(path) in (None, _EMPTY):
            return fault("Empty or unreadable:", escape(name))
        words, size = sized(written.label)
        url, label = self.url(path, written.anchor, folder), escape(words or name)
        if suffix.endswith(PICTURES):
            inline, style = self._drawing(path) if suffix.endswith(".svg") else ("", "")
            return f'<img src="{escape(inline or url)}" alt="{label}"{size}{style} loading="lazy">'
        download = link(url, words or name)
        if suffix.endswith((*SOUNDS, *FILMS)):
            tag = "audio" if suffix.endswith(SOUNDS) else "video"
            source = f'src="{escape(url)}" aria-label="{label}"{size}'
            return f'<{tag} controls preload="metadata" {source}>{download}</{tag}>'
        if suffix.endswith(".pdf"):
            height = re.search(r"\bheight=(\d{1,4})", written.anchor)
            source = f'data="{escape(url)}" height="{height[1] if height else 560}"'
            viewer = f'<object type="application/pdf" {source} aria-label="{label}"></object>'
            return f'<span class="document">{viewer}{download}</span>'
        return download

    def _read_drawing(self, path: str) -> tuple[str, str]:
        """Return an SVG as a data address if its file is served as text, and its class.

        Nothing in a picture runs. In one, `currentColor` is black on any background.
        """
        data = self._view.bytes(path) or b""
        active = not self._linker.places[path].endswith(".svg")
        inline = f"data:image/svg+xml;base64,{b64encode(data).decode()}" if active else ""
        return inline, f' class="{"ink" if b"currentcolor" in data.lower() else "drawing"}"'
