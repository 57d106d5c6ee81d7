"""A credential in a page. The finding never repeats it."""

from collections.abc import Iterator

from wikiagent.operations.lint import page_checks
from wikiagent.operations.lint.inspection import Inspection
from wikiagent.operations.lint.problem import Problem


def check(run: Inspection) -> Iterator[Problem]:
    for path, content in run.contents.items():
        if content.secrets:
            yield from page_checks.secrets(path, content)
