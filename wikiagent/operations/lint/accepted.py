"""Findings that a person has accepted: the baseline, and dismissals.

Both are kept in the vault and hold only hashes, so they show nothing of a private page.
"""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING

from wikiagent.catalog import dismissals
from wikiagent.catalog.view import View
from wikiagent.operations.lint.finding import Finding

if TYPE_CHECKING:
    from wikiagent.catalog.change import Change

BASELINE = ".wiki-lint/baseline.txt"


def without_dismissed(view: View, findings: list[Finding]) -> list[Finding]:
    """Return the findings, less the warnings that were dismissed."""
    dismissed = dismissals.dismissed(view)
    return [each for each in findings if each.id not in dismissed or each.severity == "error"]


def dismiss(change: Change, finding: Finding) -> None:
    dismissals.dismiss(change, finding.id, finding.rule)


def beyond_baseline(view: View, findings: list[Finding]) -> list[Finding]:
    """Return the findings that the baseline does not cover. One line covers one occurrence."""
    known = Counter((view.text(BASELINE) or "").split())
    if not known:
        return findings
    new = []
    for finding in findings:
        known[finding.id] -= 1
        if known[finding.id] < 0:
            new.append(finding)
    return new


def write_baseline(change: Change, findings: list[Finding]) -> None:
    if findings:
        change.write(BASELINE, "".join(sorted(f"{each.rule} {each.id}\n" for each in findings)))
    else:
        change.delete(BASELINE)
