"""A link to a heading or a block that its page does not have."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from wikiagent.catalog.view import Outline
from wikiagent.operations.lint import page_checks
from wikiagent.operations.lint.inspection import Inspection
from wikiagent.operations.lint.problem import Problem

if TYPE_CHECKING:
    from wikiagent.markdown.scan import Scan


def check(run: Inspection) -> Iterator[Problem]:
    def outline_of(path: str) -> Outline | Scan:
        if path != run.view.layout.log:
            return run.view.outline(path)
        from wikiagent.markdown.scan import scan

        # The catalog does not scan the log, since its links are history.
        return scan(run.view.text(path) or "")

    return page_checks.broken_anchors(run.anchored, outline_of)
