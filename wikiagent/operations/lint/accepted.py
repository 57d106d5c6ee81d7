"""Findings that a person has accepted: the baseline, and dismissals.

Both are kept in the vault and hold only hashes, so they show nothing of a private page. A dismissal
is a file of its own, so that two branches never conflict over one.
"""

from __future__ import annotations

import os
from collections import Counter
from typing import TYPE_CHECKING

from wikiagent.catalog.view import View
from wikiagent.operations.lint.finding import Finding

if TYPE_CHECKING:
    from wikiagent.catalog.change import Change

BASELINE = ".wiki-lint/baseline.txt"
DISMISSED = ".wiki-lint/dismissed"


def without_dismissed(view: View, findings: list[Finding]) -> list[Finding]:
    """Return the findings, less the warnings that were dismissed."""
    try:
        dismissed = set(os.listdir(view.vault.root / DISMISSED))
    except (FileNotFoundError, NotADirectoryError):
        return findings
    return [each for each in findings if each.id not in dismissed or each.severity == "error"]


def dismiss(change: Change, finding: Finding) -> None:
    change.write(f"{DISMISSED}/{finding.id}", f"{finding.rule}\n")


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
