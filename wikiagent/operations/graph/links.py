"""Builds the graph of the pages, the files that they link, and each distinct link."""

from dataclasses import dataclass
from functools import cache

from wikiagent.catalog.view import View
from wikiagent.vault.names import stem


@dataclass(frozen=True)
class Node:
    path: str
    type: str
    """A page's type, which may be empty; else `index`, `log`, `overview`, `raw` or `file`."""
    title: str


@dataclass(frozen=True)
class Arrow:
    from_: str
    to: str


@dataclass(frozen=True)
class Relation(Arrow):
    relation: str


_TYPES = {"index": "index", "log": "log", "mirror": "overview", "raw": "raw"}


def links_of(view: View) -> tuple[list[Node], list[Arrow]]:
    layout = view.layout
    everything = view.pages(kinds=("page", "index", "log", "mirror"))
    pages = {page.path: page for page in everything if layout.in_pages(page.path)}
    pairs = {(edge.source, edge.dest) for edge in view.links() if edge.source in pages}
    if (log := pages.get(layout.log)) and not log.error:
        pairs |= {(log.path, dest) for dest in _linked_from_log(view)}
    edges = [Arrow(*pair) for pair in sorted((a, b) for a, b in pairs if b and a != b)]

    def node(path: str) -> Node:
        page = pages.get(path)
        if page and page.kind == "page":
            return Node(path, page.type, page.title)
        return Node(path, _TYPES.get(layout.kind(path), "file"), stem(path))

    return [node(path) for path in sorted({*pages, *(edge.to for edge in edges)})], edges


def _linked_from_log(view: View) -> set[str | None]:
    """Returns the paths that the log links.

    The catalog keeps no links for the log, which every write makes longer.
    """
    from wikiagent.markdown.scan import scan

    log, follow = view.layout.log, cache(view.resolve)
    return {follow(link.target, log) for link in scan(view.text(log) or "").links}
