"""A page that cannot be read at all, so that no other rule can check it."""

from collections.abc import Iterator

from wikiagent.operations.lint import page_checks
from wikiagent.operations.lint.inspection import Inspection
from wikiagent.operations.lint.problem import Problem


def check(run: Inspection) -> Iterator[Problem]:
    for page in run.files.values():
        if page.error and page.unreadable:
            yield page_checks.unreadable_page(page.path, page.error)
