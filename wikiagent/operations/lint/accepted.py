"""Findings that a person has accepted: the baseline, and dismissals.

Both are kept in the vault and hold only hashes, so they show nothing of a private page.
"""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING

from wikiagent.catalog import dismissals
from wikiagent.catalog.view import View
from wikiagent.operations.lint.finding import Finding, Severity

if TYPE_CHECKING:
    from wikiagent.catalog.change import Change

BASELINE = ".wiki-lint/baseline.txt"


class Sieve:
    """Holds back the warnings that were dismissed and, if asked, what the baseline covers."""

    def __init__(self, view: View, *, baseline: bool) -> None:
        self._dismissed = dismissals.dismissed(view)
        self._known = Counter((view.text(BASELINE) or "").split() if baseline else ())
        self.baselined = 0

    @property
    def passes_all(self) -> bool:
        return not (self._dismissed or self._known)

    def passes(self, id: str, severity: Severity) -> bool:
        """Return whether a finding is reported. A line of the baseline covers one occurrence."""
        if id in self._dismissed and severity != "error":
            return False
        if not self._known.get(id):
            return True
        self._known[id] -= 1
        self.baselined += 1
        return False


def dismiss(change: Change, finding: Finding) -> None:
    dismissals.dismiss(change, finding.id, finding.rule)


def write_baseline(change: Change, findings: list[Finding]) -> None:
    if findings:
        change.write(BASELINE, "".join(sorted(f"{each.rule} {each.id}\n" for each in findings)))
    else:
        change.delete(BASELINE)
