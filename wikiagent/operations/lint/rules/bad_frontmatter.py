"""Frontmatter that is not valid YAML, so that Obsidian shows no properties."""

from collections.abc import Iterator

from wikiagent.operations.lint.finding import Problem
from wikiagent.operations.lint.inspection import Inspection


def check(run: Inspection) -> Iterator[Problem]:
    for page in run.files.values():
        if page.error and page.error_line:
            message = f"Invalid YAML: {page.error}. Correct it, or try `wiki lint --fix`."
            yield Problem(page.path, page.error_line, message, "yaml")
