"""A page whose properties lack the line that the index and searches show."""

from collections.abc import Iterator

from wikiagent.operations.lint.descriptions import descriptions
from wikiagent.operations.lint.inspection import Inspection
from wikiagent.operations.lint.problem import DESCRIBED, Problem


def check(run: Inspection) -> Iterator[Problem]:
    message = f"It has no summary. Add a one-line `{run.view.settings.property_name('summary')}:`."
    lacking = [p.path for p in run.pages if p.frontmatter and not p.error and not p.summary]
    described = descriptions(run) if lacking else {}
    for path in lacking:
        yield Problem(path, 1, message, "summary", "", DESCRIBED if path in described else "")
