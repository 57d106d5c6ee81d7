"""`current`, `history`, `conflicts` and `proposals`."""

from dataclasses import dataclass

from wikiagent.catalog import reading
from wikiagent.claims import keys, report, times
from wikiagent.claims.ledger import Ledger
from wikiagent.claims.open_slot import OpenSlot
from wikiagent.claims.relations import ProposedRelation
from wikiagent.claims.report import ClaimInfo, Conflict, Current
from wikiagent.claims.state import Clock
from wikiagent.vault import Vault


@dataclass(frozen=True)
class InForce:
    answers: list[Current]


@dataclass(frozen=True)
class History:
    key: str
    claims: list[ClaimInfo]
    problems: list[str]
    similar: list[str]


@dataclass(frozen=True)
class Dispute:
    """Two whole pages or sources that contradict each other."""

    page: str
    other: str
    reason: str


@dataclass(frozen=True)
class Conflicts:
    conflicts: list[Conflict]
    pages: list[Dispute]


@dataclass(frozen=True)
class Proposal:
    claim: ClaimInfo
    replaces: list[ClaimInfo]
    stale: bool
    """Its slot has changed since, so it can only be rejected or proposed again."""


@dataclass(frozen=True)
class Waiting:
    proposals: list[Proposal]
    relations: list[ProposedRelation]
    reviews: list[ClaimInfo]
    problems: list[str]


def current(vault: Vault, key: str, scope: str, as_of: str | None, known_at: str | None) -> Current:
    key, scope = keys.checked(key, "key"), keys.checked(scope, "scope")
    with reading(vault) as view:
        return report.current(Ledger(view, _clock(as_of, known_at)), key, scope)


def in_force(vault: Vault, scope: str | None, as_of: str | None, known_at: str | None) -> InForce:
    with reading(vault) as view:
        return InForce(report.in_force(Ledger(view, _clock(as_of, known_at)), scope))


def history(vault: Vault, key: str, scope: str | None) -> History:
    key = keys.checked(key, "key")
    with reading(vault) as view:
        ledger = Ledger(view)
        slots = ledger.slots_of_key(key) if scope is None else [ledger.exact_slot(key, scope)]
        claims = report.history(ledger, key, scope)
        known = ledger.slots_of_key(key)
        return History(
            key=claims[-1].key if claims else key,
            claims=claims,
            problems=[problem for slot in slots for problem in report.problems(slot)],
            similar=[] if known else keys.suggestions(keys.identity(key), ledger.all_keys()),
        )


def conflicts(vault: Vault) -> Conflicts:
    with reading(vault) as view:
        ledger = Ledger(view)
        pages = [
            Dispute(a, b, ledger.relations.reason(a, b)) for a, b in ledger.relations.disputes()
        ]
        return Conflicts(report.conflicts(ledger), pages)


def proposals(vault: Vault) -> Waiting:
    with reading(vault) as view:
        return waiting(Ledger(view))


def waiting(ledger: Ledger) -> Waiting:
    """Return what waits for a person: proposals, claims to review and broken records."""
    found = Waiting([], [p for p in ledger.relations.proposals if p.state == "proposed"], [], [])
    for slot in report.flagged(ledger, "proposed", "review", "broken"):
        found.problems.extend(report.problems(slot))
        found.reviews.extend(report.claim(ledger, s) for s in slot.history if s.doubts)
        if slot.problems:
            continue
        opened = OpenSlot(ledger.whole.unrestricted_slot(slot.address), ledger.clock.now)
        for judged in (s for s in slot.history if s.state == "proposed"):
            claim = judged.claim
            ids = claim.supersedes if claim.seal else [c.id for c in opened.alongside(claim)]
            older = [report.claim(ledger, slot.by_id[i]) for i in ids if i in slot.by_id]
            found.proposals.append(
                Proposal(report.claim(ledger, judged), older, opened.is_stale(claim))
            )
    return found


def _clock(as_of: str | None, known_at: str | None) -> Clock:
    return Clock(times.now(), *(times.end_of(at) if at else None for at in (as_of, known_at)))
