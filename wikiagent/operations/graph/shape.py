"""Finds hubs, clusters, isolated groups, bridges and paths. A link counts in either direction."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

import networkx as nx

from wikiagent.operations.graph.links import Arrow

_HUBS = 10
_BRIDGES = 10
# Louvain's result is better, and above this size it takes many seconds.
_LOUVAIN_EDGES = 50_000


@dataclass(frozen=True)
class Hub:
    path: str
    incoming: int
    outgoing: int


@dataclass(frozen=True)
class Bridge:
    """A page without which others would have no way to the rest."""

    path: str
    cuts_off: int


@dataclass(frozen=True)
class Shape:
    """The structure of the links between ordinary pages.

    Groups come largest first, each led by its most linked page.
    """

    hubs: list[Hub]
    clusters: list[list[str]]
    """The closely linked parts of the largest group."""
    isolated: list[list[str]]
    """Groups with no link to or from the largest."""
    bridges: list[Bridge]


def shape_of(pages: Collection[str], edges: Sequence[Arrow]) -> Shape:
    edges = [edge for edge in edges if edge.from_ in pages and edge.to in pages]
    incoming, outgoing = Counter(e.to for e in edges), Counter(e.from_ for e in edges)
    # Numbers, since the order of a set of strings differs from run to run.
    ranked = sorted(pages, key=lambda path: (-incoming[path], -outgoing[path], path))
    number = {path: index for index, path in enumerate(ranked)}
    graph: nx.Graph[int] = nx.Graph()
    graph.add_nodes_from(range(len(ranked)))
    graph.add_edges_from((number[edge.from_], number[edge.to]) for edge in edges)

    def named(groups: Iterable[Collection[int]]) -> list[list[str]]:
        ordered = sorted(map(sorted, groups), key=lambda group: (-len(group), group))
        return [[ranked[index] for index in group] for group in ordered]

    groups = named(nx.connected_components(graph))
    isolated = groups[1:] if edges else groups
    graph.remove_nodes_from(number[path] for group in isolated for path in group)
    cuts = sorted(_cuts(graph).items(), key=lambda item: (-item[1], item[0]))
    return Shape(
        hubs=[Hub(p, incoming[p], outgoing[p]) for p in ranked[:_HUBS] if incoming[p]],
        clusters=named(_clusters(graph)) if edges else [],
        isolated=isolated,
        bridges=[Bridge(ranked[index], count) for index, count in cuts[:_BRIDGES]],
    )


def neighbourhood(
    edges: Sequence[Arrow], through: Collection[str], page: str, depth: int
) -> set[str]:
    """Returns the pages within `depth` links of a page, and that page's attachments."""
    near = nx.single_source_shortest_path_length(_subgraph(edges, through), page, depth)
    return {*near, *(edge.to for edge in edges if edge.from_ == page)}


def shortest_path(
    edges: Sequence[Arrow], through: Collection[str], start: str, end: str
) -> list[str]:
    """Returns a shortest path that stays within `through`, or [] if there is none."""
    try:
        return list(nx.shortest_path(_subgraph(edges, through), start, end))
    except nx.NetworkXNoPath:
        return []


def _subgraph(edges: Sequence[Arrow], paths: Collection[str]) -> nx.Graph[str]:
    graph: nx.Graph[str] = nx.Graph()
    graph.add_nodes_from(paths)
    graph.add_edges_from((edge.from_, edge.to) for edge in edges if edge.to in paths)
    return graph


def _clusters(graph: nx.Graph[int]) -> Iterable[Collection[int]]:
    if graph.number_of_edges() > _LOUVAIN_EDGES:
        return list(nx.community.fast_label_propagation_communities(graph, seed=0))
    return list(nx.community.louvain_communities(graph, seed=0))


def _cuts(graph: nx.Graph[int]) -> dict[int, int]:
    """Counts, for each articulation point, the pages outside the largest part that it leaves."""
    tree: nx.Graph[int] = nx.Graph()
    # Pages and the blocks that they are in make a tree. Blocks get the negative numbers.
    for block, edges in enumerate(nx.biconnected_component_edges(graph), 1):
        tree.add_edges_from((-block, member) for edge in edges for member in edge)
    if not tree:
        return {}
    below, largest = Counter(iter(graph)), Counter[int]()
    for parent, child in reversed(list(nx.bfs_edges(tree, -1))):
        below[parent] += below[child]
        largest[parent] = max(largest[parent], below[child])
    total = len(graph)
    return {
        page: total - 1 - max(largest[page], total - below[page])
        for page in graph
        if len(tree[page]) > 1
    }
