"""`show`: one page, with its state and what links to it."""

from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

from wikiagent.catalog import reading
from wikiagent.catalog.find import find
from wikiagent.claims.ledger import Ledger
from wikiagent.claims.page_state import PageState, page_state
from wikiagent.errors import WikiError
from wikiagent.vault import Vault
from wikiagent.vault.names import stem


@dataclass(frozen=True)
class Backlink:
    path: str
    line: int


@dataclass(frozen=True)
class Shown(PageState):
    path: str
    title: str
    type: str
    summary: str
    properties: dict[str, Any]
    text: str
    backlinks: list[Backlink]
    obsidian: str
    """A link that opens the page in the Obsidian app."""


def show(vault: Vault, name: str) -> Shown:
    """Return the page that a name means, with its state and its backlinks."""
    with reading(vault) as view:
        path = find(view, name)
        page = view.page(path)
        if page and page.unreadable:
            raise WikiError("unreadable", f"{path} cannot be read: {page.error}.")
        first_lines: dict[str, int] = {}
        for edge in view.links_to(path):
            if edge.source != path and vault.layout.kind(edge.source) not in ("index", "mirror"):
                first_lines.setdefault(edge.source, edge.line)
        return Shown(
            **vars(page_state(Ledger(view), path)),
            path=path,
            title=page.title if page else stem(path),
            type=page.type if page else "",
            summary=page.summary if page else "",
            properties=view.meta(path),
            text=view.text(path) or "",
            backlinks=[Backlink(*found) for found in first_lines.items()],
            obsidian="obsidian://open?path=" + quote(str(vault.root / path), safe=""),
        )
