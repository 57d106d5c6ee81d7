"""A link that leads to no file."""

from collections.abc import Iterator

from wikiagent.operations.lint import page_checks
from wikiagent.operations.lint.inspection import Inspection
from wikiagent.operations.lint.problem import Problem
from wikiagent.operations.lint.repairable import repairable


def check(run: Inspection) -> Iterator[Problem]:
    for edge in run.broken:
        meant, likely = run.near_names[edge.target]
        repair = meant[0] if len(meant) == 1 and repairable(run, edge, meant[0]) else ""
        yield page_checks.broken_link(edge, meant[:3] or likely, repair=repair)
