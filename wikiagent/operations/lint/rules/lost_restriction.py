"""A restriction that lapsed with a deleted page, a renamed folder or lost settings."""

from collections.abc import Iterator

from wikiagent.catalog.lapses import lapses
from wikiagent.operations.lint.inspection import Inspection
from wikiagent.operations.lint.problem import Problem


def check(run: Inspection) -> Iterator[Problem]:
    for path, message, subject in dict.fromkeys(lapses(run.view)):
        yield Problem(path, 1, message, subject)
