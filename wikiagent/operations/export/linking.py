"""Turns a page's links into ordinary Markdown links between the files of a copy."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from urllib.parse import quote

from wikiagent.catalog.redact import WITHHELD
from wikiagent.claims.relations import page_of
from wikiagent.markdown.escape import inline
from wikiagent.markdown.links import Link, markdown_links_to_words
from wikiagent.markdown.scan import scan
from wikiagent.operations.export.publication import Publication
from wikiagent.vault.names import legal_name

_PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".svg", ".avif", ".bmp")
_PASSIVE = (
    *_PICTURES, ".pdf", ".txt", ".csv", ".json", ".docx", ".pptx", ".xlsx", ".epub", ".zip",
    ".mp3", ".m4a", ".wav", ".ogg", ".flac", ".mp4", ".mov", ".webm",
)  # fmt: skip
_ACTIVE_SVG = re.compile(rb"(?i)script|foreignObject|<!ENTITY|\son\w+\s*=|&#|\x00")
_ORIGINAL = re.compile(r"(?: · )?Original: $")


class Linker:
    """Rewrites links for one copy. `places` gives each published file its path in the copy."""

    def __init__(self, publication: Publication, pages: Mapping[str, str]) -> None:
        self._publication = publication
        self._files = {path: self._file_name(path) for path in publication.files}
        self.places = {**pages, **self._files}

    def files(self) -> Iterator[tuple[str, bytes]]:
        for name, path in {name: path for path, name in self._files.items()}.items():
            yield name, self._publication.view.bytes(path) or b""

    def url(self, path: str, folder: str) -> str:
        """Returns the relative URL of a published file, as seen from `folder` of the copy."""
        place, up = self.places[path], ""
        while folder and not place.startswith(folder + "/"):
            folder, up = posixpath.dirname(folder), up + "../"
        return up + _url_escape(place[len(folder) + bool(folder) :])

    def link(self, path: str, folder: str = "") -> str:
        return f"[{inline(self._publication.entries[path].title)}]({self.url(path, folder)})"

    def body(self, path: str, folder: str | None = None) -> str:
        """Returns a page's Markdown with links that work from its own place, or from `folder`."""
        text = self._publication.body(path)
        folder = posixpath.dirname(self.places[path]) if folder is None else folder
        view = self._publication.view
        known = {edge.target: edge.dest for edge in view.links_from(path)}
        pieces, at = [], 0
        # The blank line keeps an opening rule from being read as frontmatter.
        for link in sorted(scan("\n" + text).links, key=lambda link: link.start):
            if link.start > at:
                dest = known.get(link.target) or view.resolve(link.target, path)
                before, written = (
                    text[at : link.start - 1],
                    self._format_link(link, dest, path, folder),
                )
                if written == WITHHELD and (label := _ORIGINAL.search(before[-20:])):
                    before, written = before.removesuffix(label[0]), ""
                pieces += [before, written]
                at = link.end - 1
        return "".join(pieces) + text[at:]

    def _format_link(self, link: Link, dest: str | None, source: str, folder: str) -> str:
        view, entries = self._publication.view, self._publication.entries
        sized = link.embed and re.fullmatch(r"\d+(x\d+)?", link.label)
        label = "" if sized else inline(link.label) if link.kind == "wiki" else link.label
        if link.kind == "markdown":
            label = markdown_links_to_words(label)
        if dest and dest not in self.places and view.layout.kind(dest) == "raw":
            dest = page_of(view, dest)
            if dest == source or dest not in entries:
                return label if label and dest == source else WITHHELD
            link = link._replace(target=entries[dest].title, anchor="", embed=False)
        heading = "" if link.anchor.startswith("^") else link.anchor.rpartition("#")[2]
        record = dest in entries and entries[dest].is_record
        name = entries[dest].title if dest and record else link.target.rpartition("/")[2]
        label = label or inline(" › ".join(filter(None, (name, heading))))
        if not dest or dest not in self.places:
            return label
        url = self.url(dest, folder)
        if dest in entries:
            return (
                f"[{label}]({url}#{_url_escape(slug(heading))})" if heading else f"[{label}]({url})"
            )
        url += f"#{heading}" if re.fullmatch(r"page=\d+", heading) else ""
        is_picture = link.embed and url.lower().endswith(_PICTURES)
        return f"![{label}]({url})" if is_picture else f"[{label}]({url})"

    def _file_name(self, path: str) -> str:
        """Returns an attachment's path in the copy.

        The hash keeps names apart. Whatever a browser would run is served as text.
        """
        view = self._publication.view
        name, suffix = posixpath.splitext(posixpath.basename(path))
        suffix = suffix.lower()
        if suffix not in _PASSIVE or (
            suffix == ".svg" and _ACTIVE_SVG.search(view.bytes(path) or b"")
        ):
            name, suffix = name + suffix, ".txt"
        return f"files/{(view.sha(path) or '')[:12]}-{legal_name(name)}{suffix}"


def slug(heading: str) -> str:
    """Returns a heading's anchor, as GitHub and most site generators make it."""
    return re.sub(r"[^\w\- ]", "", heading.strip().lower()).replace(" ", "-")


def _url_escape(path: str) -> str:
    """Percent-encodes the punctuation and spaces of a path.

    Letters of every script stay, since people and models read a Markdown copy as text.
    """
    return re.sub(r"\W+", lambda signs: quote(signs[0]), path)
