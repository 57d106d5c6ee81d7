"""The markers that git leaves around a conflict."""

from collections.abc import Iterator

from wikiagent.operations.lint import page_checks
from wikiagent.operations.lint.inspection import Inspection
from wikiagent.operations.lint.problem import Problem


def check(run: Inspection) -> Iterator[Problem]:
    for path, content in run.contents.items():
        if content.marker_lines:
            yield from page_checks.merge_markers(path, run.files[path].kind, content)
