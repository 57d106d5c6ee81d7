"""Checking a vault, and repairing it."""

from __future__ import annotations

from collections.abc import Collection
from typing import TYPE_CHECKING

from wikiagent.api.base import Base, operation

if TYPE_CHECKING:
    from wikiagent.operations.lint.check import Report
    from wikiagent.operations.lint.fix import Accepted, Fixed


class Lint(Base):
    @operation
    def lint(
        self, *, rules: Collection[str] = (), baseline: bool = True, suggest: bool = False
    ) -> Report:
        """What is wrong in the vault, by every rule that is on or by those in `rules`.

        Without `baseline`, findings that the baseline holds are listed too. With `suggest`, each
        orphan comes with the places that mention it, which takes a reading of every page.
        """
        from wikiagent import catalog
        from wikiagent.operations.lint.check import check

        with catalog.reading(self._vault()) as view:
            return check(view, rules=rules, baseline=baseline, suggest=suggest)

    @operation
    def fix(
        self, *, rules: Collection[str] = (), baseline: bool = True, dry_run: bool = False
    ) -> Fixed:
        """Makes the repairs that have one right answer, as one operation, and lints the result."""
        from wikiagent.operations.lint.fix import fix
        from wikiagent.operations.sync import twins

        more = [twins.repair]
        return fix(self._vault(), rules=rules, baseline=baseline, dry_run=dry_run, more=more)

    @operation
    def update_baseline(self, *, dry_run: bool = False) -> Accepted:
        """Accepts today's findings, so that `lint` reports only new ones."""
        from wikiagent.operations.lint.fix import keep_baseline

        return keep_baseline(self._vault(), dry_run=dry_run)

    @operation
    def dismiss(self, *ids: str, dry_run: bool = False) -> Accepted:
        """Silences these warnings for good."""
        from wikiagent.operations.lint.fix import dismiss

        return dismiss(self._vault(), ids, dry_run=dry_run)
