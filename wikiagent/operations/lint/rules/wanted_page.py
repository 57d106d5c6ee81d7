"""A name that several pages link and none defines."""

from collections import defaultdict
from collections.abc import Iterator

from wikiagent.catalog.view import Edge
from wikiagent.operations.lint.finding import finding_id
from wikiagent.operations.lint.inspection import Inspection
from wikiagent.operations.lint.names import is_attachment
from wikiagent.operations.lint.problem import Problem
from wikiagent.vault.names import loose, stem

FEWEST_PAGES = 2


def check(run: Inspection) -> Iterator[Problem]:
    wanted: dict[str, dict[str, Edge]] = defaultdict(dict)
    for edge in run.broken:
        meant, _ = run.near_names[edge.target]
        if meant or is_attachment(edge.target):
            continue
        if run.files[edge.source].kind == "page" and not run.ignored(edge.source):
            wanted[loose(stem(edge.target))].setdefault(edge.source, edge)
    for name, edges in wanted.items():
        if len(edges) >= FEWEST_PAGES:
            first = next(iter(edges.values()))
            message = f"{len(edges)} pages link to '{stem(first.target)}'. Write that page."
            yield Problem(first.source, first.line, message, id=finding_id("wanted-page", name))
