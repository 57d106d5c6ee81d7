"""`graph`: the links between pages, and the shape that they make."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from wikiagent.catalog import reading
from wikiagent.catalog.find import find
from wikiagent.catalog.view import View
from wikiagent.errors import WikiError
from wikiagent.operations.graph.links import Arrow, Node, links_of
from wikiagent.vault import Vault

if TYPE_CHECKING:
    from wikiagent.operations.graph.shape import Shape


@dataclass(frozen=True)
class LinkGraph:
    """The result of `graph`: pages or claims, and the links between them."""

    nodes: list[Node]
    edges: list[Arrow]
    shape: Shape | None = None
    """For the whole vault."""
    path: list[str] | None = None
    """Between two pages: a shortest way, or an empty list if there is none."""

    def graphml(self) -> str:
        from wikiagent.operations.graph.draw import graphml

        return graphml(self.nodes, self.edges)

    def mermaid(self) -> str:
        from wikiagent.operations.graph.draw import mermaid

        return mermaid(self.nodes, self.edges)


def graph(vault: Vault, page: str | None, to: str | None, key: str | None, depth: int) -> LinkGraph:
    """Returns the whole graph, a page's surroundings, a path to another, or a key's history."""
    if (key and page) or (to and not page) or depth < 1:
        raise WikiError("usage", "Ask for one of: PAGE [--depth N], PAGE --to OTHER, --claim KEY.")
    with reading(vault) as view:
        if key:
            from wikiagent.operations.graph.history import history_of

            return LinkGraph(*history_of(view, key))
        nodes, edges = links_of(view)
        ends = [_find_node(view, name, nodes) for name in (page, to) if name]
        ordinary = set(view.files("page"))

    from wikiagent.operations.graph import shape

    if not ends:
        return LinkGraph(nodes, edges, shape.shape_of(ordinary, edges))
    # The index and the log link everything, so they would be in every answer.
    content = {*ordinary, *ends}
    edges = [edge for edge in edges if edge.from_ in content]
    way = shape.shortest_path(edges, content, *ends) if to else None
    kept = shape.neighbourhood(edges, content, ends[0], depth) if way is None else {*way, *ends}
    return LinkGraph(
        [node for node in nodes if node.path in kept],
        [edge for edge in edges if edge.from_ in kept and edge.to in kept],
        path=way,
    )


def _find_node(view: View, name: str, nodes: list[Node]) -> str:
    path = find(view, name)
    if all(node.path != path for node in nodes):
        raise WikiError("not-a-page", f"{path} is not a page, and no page links it.")
    return path
