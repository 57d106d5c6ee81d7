"""`graph`."""

from __future__ import annotations

from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from wikiagent.cli.options import Argument, Option
from wikiagent.cli.run import Run
from wikiagent.cli.terminal import Part, Terminal, bold, dim, place, plural

if TYPE_CHECKING:
    from wikiagent.operations.graph import LinkGraph
    from wikiagent.operations.graph.shape import Shape

_LISTED = 10
_NAMED = 3


def graph(
    run: Run,
    page: Annotated[
        str | None, Argument(metavar="[PAGE]", help="Show only what lies around this page.")
    ] = None,
    depth: Annotated[int, Option(min=1, metavar="N", help="How many links away.")] = 1,
    to: Annotated[
        str | None, Option(metavar="OTHER", help="Show the way from PAGE to this page.")
    ] = None,
    claim: Annotated[str | None, Option(metavar="KEY", help="Show this key's history.")] = None,
    format: Annotated[
        Literal["text", "json", "graphml", "mermaid"], Option("--format", help="How to print it.")
    ] = "text",
) -> None:
    """Show how pages link: hubs, clusters, isolated groups, bridges and paths.

    Example:
      wiki graph Backups --depth 2 --format mermaid
    """
    run.as_json |= format == "json"
    found = run.wiki.graph(page, depth=depth, to=to, claim=claim)
    run.finish(found, partial(_print_graph, run.wiki.root, format), attention=found.path == [])


def _print_graph(root: Path, format: str, out: Terminal, found: LinkGraph) -> None:
    if format != "text":
        out.line(found.graphml() if format == "graphml" else found.mermaid(), wrap=False)
    elif found.shape:
        out.line(bold(plural(len(found.nodes), "file")), f", {plural(len(found.edges), 'link')}")
        _print_shape(root, out, found.shape, {node.path: node.title for node in found.nodes})
    elif found.path is not None:
        _print_path(root, out, found, found.path)
    else:
        out.table([(place(root, node.path), node.title) for node in found.nodes])
        out.line(dim(f"{plural(len(found.edges), 'link')} among them; --format mermaid draws it."))


def _print_path(root: Path, out: Terminal, found: LinkGraph, way: list[str]) -> None:
    if not way:
        out.line("No links join these pages.")
        return
    forward = {(edge.from_, edge.to) for edge in found.edges}
    out.line(place(root, way[0]))
    for step in pairwise(way):
        out.line(
            dim("links to " if step in forward else "is linked from "),
            place(root, step[1]),
            indent=2,
        )


def _print_shape(root: Path, out: Terminal, shape: Shape, titles: dict[str, str]) -> None:
    def group(paths: list[str]) -> tuple[str, str]:
        names = "; ".join(titles[path] for path in paths[:_NAMED])
        return plural(len(paths), "page"), names + ("; …" if paths[_NAMED:] else "")

    sections: dict[str, list[tuple[Part, Part]]] = {
        "Hubs": [
            (f"{h.incoming:,} in, {h.outgoing:,} out", place(root, h.path)) for h in shape.hubs
        ],
        "Clusters": list(map(group, shape.clusters)),
        "Isolated groups": list(map(group, shape.isolated)),
        "Bridges": [
            (f"only way to {plural(b.cuts_off, 'page')}", place(root, b.path))
            for b in shape.bridges
        ],
    }
    for heading, rows in sections.items():
        if rows:
            out.line()
            out.line(bold(heading))
            out.table(rows[:_LISTED], 2)
        if rows[_LISTED:]:
            out.line(dim(f"and {len(rows) - _LISTED:,} more; --json lists all"), indent=2)
