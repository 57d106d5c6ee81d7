"""A page that cannot be read at all, so that no other rule can check it."""

from collections.abc import Iterator

from wikiagent.operations.lint.finding import Problem
from wikiagent.operations.lint.inspection import Inspection


def check(run: Inspection) -> Iterator[Problem]:
    for page in run.files.values():
        if page.error and page.unreadable:
            cause = page.error.rstrip(".")
            yield Problem(page.path, 1, f"It cannot be read: {cause}. Mend it or move it away.")
