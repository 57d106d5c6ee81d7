"""Turns a page's links into ordinary Markdown links between the files of a copy."""

import posixpath
import re
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from urllib.parse import quote

from wikiagent.catalog.pending import PICTURES
from wikiagent.catalog.redact import WITHHELD
from wikiagent.claims.relations import page_of
from wikiagent.markdown.escape import inline
from wikiagent.markdown.links import Link, markdown_links_to_words
from wikiagent.markdown.scan import scan
from wikiagent.operations.export.cleaning import without_block_ids
from wikiagent.operations.export.publication import Publication
from wikiagent.vault.names import legal_name

SOUNDS = (".mp3", ".m4a", ".wav", ".ogg", ".flac", ".opus", ".3gp")
FILMS = (".mp4", ".mov", ".webm", ".mkv", ".ogv")
_PASSIVE = (
    *PICTURES, *SOUNDS, *FILMS,
    ".pdf", ".txt", ".csv", ".json", ".docx", ".pptx", ".xlsx", ".epub", ".zip",
)  # fmt: skip
_ACTIVE_SVG = re.compile(rb"(?i)script|foreignObject|<!ENTITY|\son\w+\s*=|&#|\x00")
_ORIGINAL = re.compile(rf"(?: · )?Original: {re.escape(WITHHELD)}")


class Linker:
    """Rewrites links for one copy. `places` gives each published file its path in the copy."""

    def __init__(self, publication: Publication, pages: Mapping[str, str]) -> None:
        self._publication = publication
        self._files = {path: self._file_name(path) for path in publication.files}
        self.places = {**pages, **self._files}
        self._names: dict[str, tuple[str, str]] = {}

    def files(self) -> Iterator[tuple[str, bytes]]:
        for name, path in {name: path for path, name in self._files.items()}.items():
            yield name, self._publication.view.bytes(path) or b""

    def url(self, path: str, folder: str) -> str:
        """Returns the relative URL of a published file, as seen from `folder` of the copy."""
        if path not in self._names:
            inside, name = posixpath.split(self.places[path])
            self._names[path] = inside, url_escape(name)
        return _way(folder, self._names[path][0]) + self._names[path][1]

    def link(self, path: str, folder: str = "") -> str:
        return f"[{inline(self._publication.entries[path].title)}]({self.url(path, folder)})"

    def body(self, path: str, folder: str | None = None) -> str:
        """Returns a page's Markdown with links that work from its own place, or from `folder`."""
        text = self.without_originals(path, without_block_ids(self._publication.body(path)))
        folder = posixpath.dirname(self.places[path]) if folder is None else folder
        return _relinked(text, lambda link: self._format_link(link, path, folder))

    def without_originals(self, path: str, text: str) -> str:
        """Leads each link to a raw file that is left out to its source's page, or withholds it."""
        publication, view = self._publication, self._publication.view

        def is_left_out(dest: str | None) -> bool:
            return bool(dest and dest not in self.places and view.layout.kind(dest) == "raw")

        def instead(link: Link) -> str | None:
            if not is_left_out(dest := publication.follow(link.target, path)):
                return None
            page, label = page_of(view, dest or ""), _label(link)
            if page == path or page not in publication.entries:
                return label if label and page == path else WITHHELD
            return vault_link(label or inline(publication.entries[page].title), page)

        if not any(map(is_left_out, publication.targets[path].values())):
            return text
        return _ORIGINAL.sub("", _relinked(text, instead))

    def words(self, link: Link, dest: str | None) -> str:
        """Returns what a link without a label reads. A record's file name says little."""
        entry = self._publication.entries.get(dest or "")
        return link_name(link, entry.title if entry and entry.is_record else "")

    def _format_link(self, link: Link, source: str, folder: str) -> str:
        dest = self._publication.follow(link.target, source)
        label = _label(link) or inline(self.words(link, dest))
        if not dest or dest not in self.places:
            return label
        url, heading = self.url(dest, folder), _heading(link)
        if dest in self._publication.entries:
            return (
                f"[{label}]({url}#{url_escape(slug(heading))})" if heading else f"[{label}]({url})"
            )
        url += f"#{heading}" if re.fullmatch(r"page=\d+", heading) else ""
        is_picture = link.embed and url.lower().endswith(PICTURES)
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


def link_name(link: Link, name: str = "") -> str:
    """Returns the name of the page that a link goes to, and that of its heading."""
    name = name or link.target.rpartition("/")[2]
    if not link.anchor:
        return name
    return " › ".join(filter(None, (name, _heading(link)))) or link.anchor


def vault_link(label: str, path: str, anchor: str = "") -> str:
    """Returns a Markdown link that reaches a file from anywhere in the vault, even in a table."""
    return f"[{label}](/{url_escape(path)}{anchor and '#'}{url_escape(anchor)})"


def _relinked(text: str, rewrite: Callable[[Link], str | None]) -> str:
    """Returns the text with each link as `rewrite` gives it, or as it is if that gives None."""
    pieces, at = [], 0
    # The blank line keeps an opening rule from being read as frontmatter.
    for link in sorted(scan("\n" + text).links, key=lambda link: link.start):
        if link.start > at and (written := rewrite(link)) is not None:
            pieces += [text[at : link.start - 1], written]
            at = link.end - 1
    return "".join(pieces) + text[at:]


def _label(link: Link) -> str:
    """Returns a link's own label as Markdown with no link in it. A size is no label."""
    if link.embed and re.fullmatch(r"\d+(x\d+)?", link.label):
        return ""
    return inline(link.label) if link.kind == "wiki" else markdown_links_to_words(link.label)


def _heading(link: Link) -> str:
    return "" if link.anchor.startswith("^") else link.anchor.rpartition("#")[2]


@lru_cache(1024)
def _way(start: str, folder: str) -> str:
    """Returns the relative URL of a folder of the copy, from another."""
    return url_escape(posixpath.relpath(f"/{folder}", f"/{start}") + "/").removeprefix("./")


def url_escape(path: str) -> str:
    """Percent-encodes the punctuation and spaces of a path.

    Letters of every script stay, since people and models read a Markdown copy as text.
    """
    return re.sub(r"\W+", lambda signs: quote(signs[0]), path)
