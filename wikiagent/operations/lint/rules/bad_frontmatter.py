"""Frontmatter that is not valid YAML, so that Obsidian shows no properties."""

from collections.abc import Iterator

from wikiagent.operations.lint import page_checks
from wikiagent.operations.lint.inspection import Inspection
from wikiagent.operations.lint.problem import Problem


def check(run: Inspection) -> Iterator[Problem]:
    for page in run.files.values():
        if page.error and page.error_line:
            yield page_checks.bad_frontmatter(page.path, page.error_line, page.error)
