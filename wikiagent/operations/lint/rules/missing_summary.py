"""A page whose properties lack the line that the index and searches show."""

from collections.abc import Iterator

from wikiagent.operations.lint.inspection import Inspection
from wikiagent.operations.lint.problem import Problem


def check(run: Inspection) -> Iterator[Problem]:
    message = f"It has no summary. Add a one-line `{run.view.settings.property_name('summary')}:`."
    for page in run.pages:
        if page.frontmatter and not page.error and not page.summary:
            yield Problem(page.path, 1, message, "summary")
