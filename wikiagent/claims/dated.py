"""The rule of `[claims] accept = "dated"`: when a program's replacement needs no acceptance."""

from collections.abc import Sequence

from wikiagent.catalog.dates import Dates
from wikiagent.claims.evidence_date import evidence_date
from wikiagent.claims.ledger import Ledger
from wikiagent.claims.record import Claim
from wikiagent.text.dates import is_later
from wikiagent.vault import log

_EXTRACTING = ("apply", "reconcile", "ingest")
"""The operations in which a program reads claims out of a source."""


def may_replace(ledger: Ledger, date: str | None, claims: Sequence[Claim]) -> bool:
    """Return whether evidence of this date may replace these claims with nobody's acceptance."""
    if not ledger.view.settings.accepts_dated:
        return False
    dates = Dates(ledger.view)
    return all(
        is_later(date, evidence_date(dates, claim)) and not _is_by_a_person(ledger, claim)
        for claim in claims
    )


def _is_by_a_person(ledger: Ledger, claim: Claim) -> bool:
    """Return whether this is a decision that someone stated, accepted or declared in an ADR.

    Only the log can show otherwise, so without it every decision is a person's.
    """
    if claim.type != "decision":
        return False
    found, view = ledger.claim_by_id(claim.id), ledger.view.whole
    if not found or found[1].verdicts or claim.edited:
        return True
    entries = log.entries(view.text(view.layout.log) or "")
    verb = next((e.verb for e in entries if claim.id in e.facts.get("records", ())), "")
    is_declared = any("document" in view.meta(page) for page in ledger.sources(claim))
    return verb not in _EXTRACTING or (verb == "ingest" and is_declared)
