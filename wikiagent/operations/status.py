"""`status`: page counts, what waits for a decision or an ingest, and the latest log entries."""

from dataclasses import dataclass

from wikiagent.catalog import reading
from wikiagent.catalog.pending import pending
from wikiagent.claims import report
from wikiagent.claims.ledger import Ledger
from wikiagent.operations.log import Logged, recent
from wikiagent.reconcile.later import count_waiting
from wikiagent.vault import Vault

RECENT_ENTRIES = 5
UNTYPED = "untyped"


@dataclass(frozen=True)
class Status:
    vault: str
    pages: dict[str, int]
    pending: list[str]
    conflicts: int
    reviews: int
    proposals: int
    recent: list[Logged]
    later_evidence: int = 0
    """How many claims in force have later statements on their subject that nobody has judged."""


def status(vault: Vault) -> Status:
    with reading(vault) as view:
        counts = sorted(view.counts().items(), key=lambda item: (-item[1], item[0]))
        waiting = report.counts(Ledger(view))
        return Status(
            vault=str(vault.root),
            pages={type or UNTYPED: count for type, count in counts},
            pending=pending(view),
            conflicts=waiting.conflicts,
            reviews=waiting.reviews,
            proposals=waiting.proposals,
            recent=recent(view, RECENT_ENTRIES),
            later_evidence=count_waiting(view),
        )
