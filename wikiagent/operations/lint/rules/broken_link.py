"""A link that leads to no file."""

from collections.abc import Iterator

from wikiagent.operations.lint import page_checks
from wikiagent.operations.lint.inspection import Inspection
from wikiagent.operations.lint.problem import Problem


def check(run: Inspection) -> Iterator[Problem]:
    for edge, repair in zip(run.broken, run.retargets, strict=True):
        meant, likely = run.near_names[edge.target]
        yield page_checks.broken_link(edge, meant[:3] or likely, repair=repair)
