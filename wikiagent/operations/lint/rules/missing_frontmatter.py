"""A page with no properties."""

from collections.abc import Iterator

from wikiagent.operations.lint.inspection import Inspection
from wikiagent.operations.lint.problem import Problem


def check(run: Inspection) -> Iterator[Problem]:
    for page in run.pages:
        if not page.frontmatter and not page.error:
            message = (
                "It has no frontmatter. Start it with a `---` block, or run `wiki lint --fix`."
            )
            yield Problem(page.path, 1, message)
