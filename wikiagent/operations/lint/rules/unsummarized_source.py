"""A raw file that no source page describes."""

from collections.abc import Iterator

from wikiagent.catalog.pending import pending
from wikiagent.operations.lint.inspection import Inspection
from wikiagent.operations.lint.problem import Problem


def check(run: Inspection) -> Iterator[Problem]:
    for path in pending(run.view):
        yield Problem(path, 1, "This source has no summary page. Run `wiki ingest`.")
