"""Writes a graph as GraphML or Mermaid."""

import re
from collections.abc import Sequence

from wikiagent.errors import WikiError
from wikiagent.markdown.escape import one_line, printable
from wikiagent.operations.graph.links import Arrow, Node, Relation

# Mermaid refuses to draw more.
MAX_MERMAID_EDGES = 500


def graphml(nodes: Sequence[Node], edges: Sequence[Arrow]) -> str:
    import networkx as nx

    graph: nx.DiGraph[str] = nx.DiGraph()
    for node in nodes:
        graph.add_node(printable(node.path), label=printable(node.title), type=printable(node.type))
    for edge in edges:
        more = {"relation": edge.relation} if isinstance(edge, Relation) else {}
        graph.add_edge(printable(edge.from_), printable(edge.to), **more)
    return "\n".join(nx.generate_graphml(graph, named_key_ids=True))


def mermaid(nodes: Sequence[Node], edges: Sequence[Arrow]) -> str:
    ids = {node.path: f"n{number}" for number, node in enumerate(nodes)}
    plain = {(edge.from_, edge.to) for edge in edges if not isinstance(edge, Relation)}
    arrows = []
    for edge in edges:
        if isinstance(edge, Relation):
            arrow = "<-.->" if edge.relation == "contradicts" else "-->"
            arrow += f"|{edge.relation}|"
        elif (edge.to, edge.from_) not in plain:
            arrow = "-->"
        elif edge.from_ < edge.to:
            arrow = "<-->"
        else:
            continue
        arrows.append(f"  {ids[edge.from_]} {arrow} {ids[edge.to]}")
    if len(arrows) > MAX_MERMAID_EDGES:
        raise WikiError(
            "too-large",
            f"Mermaid draws at most {MAX_MERMAID_EDGES} links, and this graph has {len(arrows):,}. "
            "Name a page with fewer, lower --depth, or use --format graphml.",
        )
    boxes = [f'  {ids[node.path]}["{_label(node.title)}"]' for node in nodes]
    return "\n".join(["flowchart LR", *boxes, *arrows])


def _label(title: str) -> str:
    """Escapes a title, since Mermaid reads HTML, Markdown and its own directives in a label."""
    text = one_line(title, 100) or " "
    return re.sub(r"""["#&<>`%$*\\\[\]{}]|:(?=fa-)""", lambda sign: f"#{ord(sign[0])};", text)
