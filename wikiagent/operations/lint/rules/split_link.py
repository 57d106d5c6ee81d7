"""A link in a table whose bar ends the cell, so that it is no link."""

from collections.abc import Iterator

from wikiagent.operations.lint.inspection import Inspection
from wikiagent.operations.lint.problem import Problem


def check(run: Inspection) -> Iterator[Problem]:
    for path, lines in run.split_links.items():
        for line in lines:
            message = "A bar splits a link across two table cells. Write it as `\\|`."
            yield Problem(path, line, message)
