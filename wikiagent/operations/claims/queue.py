"""`proposals`: what waits for a person, in the order in which to decide it."""

from dataclasses import dataclass, field

from wikiagent.catalog import reading
from wikiagent.catalog.dates import Dates
from wikiagent.claims import report
from wikiagent.claims.evidence_date import evidence_date, quote_date
from wikiagent.claims.ledger import Ledger
from wikiagent.claims.open_slot import OpenSlot
from wikiagent.claims.record import Claim
from wikiagent.claims.relations import ProposedRelation
from wikiagent.claims.report import ClaimInfo
from wikiagent.claims.state import JudgedClaim, Slot
from wikiagent.claims.state_types import LIVE
from wikiagent.markdown.escape import one_line
from wikiagent.sources.declared import declared_by
from wikiagent.text.dates import is_later
from wikiagent.vault import Vault


@dataclass(frozen=True)
class Proposal:
    claim: ClaimInfo
    replaces: list[ClaimInfo]
    stale: bool
    """Its slot has changed since, so it can only be rejected or proposed again."""
    dates: dict[str, str] = field(default_factory=dict)
    """By id, the date of its own evidence and of what it would replace."""
    statuses: dict[str, str] = field(default_factory=dict)
    """By id, the status that each one's document gives itself, such as `Pending`."""
    warnings: list[str] = field(default_factory=list)
    """Reasons to look twice before accepting it."""


@dataclass(frozen=True)
class Waiting:
    proposals: list[Proposal]
    """Those that change what holds come first, and stale ones last."""
    relations: list[ProposedRelation]
    reviews: list[ClaimInfo]
    problems: list[str]


def proposals(vault: Vault) -> Waiting:
    with reading(vault) as view:
        return waiting(Ledger(view))


def waiting(ledger: Ledger) -> Waiting:
    """Return what waits for a person: proposals, claims to review and broken records."""
    found = Waiting([], [p for p in ledger.relations.proposals if p.state == "proposed"], [], [])
    dates = Dates(ledger.view)
    for slot in report.flagged(ledger, "proposed", "review", "broken"):
        found.problems.extend(report.problems(slot))
        found.reviews.extend(report.claim(ledger, s) for s in slot.history if s.doubts)
        if slot.problems:
            continue
        opened = OpenSlot(ledger.whole.unrestricted_slot(slot.address), ledger.clock.now)
        proposed = (judged for judged in slot.history if judged.state == "proposed")
        found.proposals.extend(_proposal(ledger, dates, slot, opened, each) for each in proposed)
    found.proposals.sort(key=_urgency)
    return found


def _urgency(proposal: Proposal) -> tuple[bool, ...]:
    changes = any(older.state in LIVE for older in proposal.replaces)
    return proposal.stale, not changes, not proposal.replaces, not proposal.warnings


def _proposal(
    ledger: Ledger, dates: Dates, slot: Slot, opened: OpenSlot, judged: JudgedClaim
) -> Proposal:
    claim = judged.claim
    ids = claim.supersedes if claim.seal else [c.id for c in opened.alongside(claim)]
    older = [slot.by_id[id] for id in ids if id in slot.by_id]
    claims = [claim, *(each.claim for each in older)]
    written = {each.id: date for each in claims if (date := _written(dates, each))}
    statuses, warnings = {}, []
    for each in claims:
        source = ledger.unrestricted_source(each)
        is_document = source and "document" in ledger.view.meta(source.page)
        if source and is_document and (declared := declared_by(ledger.view, source)):
            statuses[each.id] = one_line(declared.status, 60) or "none"
            if each is claim and declared.standing in ("proposed", "unknown", "rejected"):
                warnings.append(f"Its document is not accepted: its status is {statuses[each.id]}.")
    if any(is_later(written.get(each.claim.id), written.get(claim.id)) for each in older):
        warnings.append("Its evidence is older than that of what it would replace.")
    replaces = [report.claim(ledger, each) for each in older]
    stale = opened.is_stale(claim)
    return Proposal(report.claim(ledger, judged), replaces, stale, written, statuses, warnings)


def _written(dates: Dates, claim: Claim) -> str | None:
    """Return the date of a claim's evidence, unless that is only the day it was recorded."""
    return evidence_date(dates, claim) if claim.valid_from else quote_date(dates, claim)
