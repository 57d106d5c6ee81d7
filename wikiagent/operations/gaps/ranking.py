"""Puts the gaps of every kind into one list."""

from collections import Counter
from collections.abc import Sequence
from typing import get_args

from wikiagent.catalog import reading
from wikiagent.catalog.retry import retry
from wikiagent.claims.ledger import Ledger
from wikiagent.errors import WikiError
from wikiagent.operations.gaps import pages, sources
from wikiagent.operations.gaps.gap import Gap, GapKind, Gaps
from wikiagent.reconcile.later import count_waiting
from wikiagent.text.scopes import identity, levels
from wikiagent.vault import Vault

KINDS = get_args(GapKind)


def gaps(vault: Vault, kinds: Sequence[str], scope: str, limit: int) -> Gaps:
    """Return the `limit` gaps that are most worth closing, or with 0 all."""
    if unknown := [kind for kind in kinds if kind not in KINDS]:
        raise WikiError("usage", f"'{unknown[0]}' is no kind of gap. Give {', '.join(KINDS)}.")
    if limit < 0:
        raise WikiError("usage", "--limit must be 0, for all, or more.")
    found, later = retry(lambda: _find(vault, kinds or KINDS))
    found = [gap for gap in found if identity(scope) in levels(identity(gap.scope))]
    found.sort(key=lambda gap: (-gap.worth, gap.path, gap.title))
    return Gaps(found[: limit or None], dict(Counter(gap.kind for gap in found)), later)


def _find(vault: Vault, kinds: Sequence[str]) -> tuple[list[Gap], int]:
    with reading(vault) as view:
        ledger = Ledger(view)
        finders = {
            "uncovered": sources.uncovered(view),
            "unread": sources.unread(view, ledger),
            "behind": pages.behind(view),
            "old": pages.old(view, ledger),
        }
        return [gap for kind in finders if kind in kinds for gap in finders[kind]], count_waiting(
            view
        )
