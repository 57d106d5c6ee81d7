"""Claims as callers see them: the typed results behind the terminal, JSON and MCP."""

from dataclasses import dataclass, field

from wikiagent.claims import keys, times
from wikiagent.claims.key_summary import KeySummary
from wikiagent.claims.ledger import Ledger
from wikiagent.claims.state import WITHHELD_SUCCESSOR, JudgedClaim, Slot
from wikiagent.claims.state_types import ClaimState, SlotState
from wikiagent.claims.times import FOREVER
from wikiagent.text.values import members


@dataclass(frozen=True)
class ClaimInfo:
    id: str
    path: str
    key: str
    value: str
    scope: str
    state: ClaimState
    sources: list[str]
    type: str
    quote: str
    line: int | None
    """Where the quote is in the text of the first source."""
    reason: str
    by: str
    recorded: str | None
    start: str | None
    end: str | None
    """When it stopped being live, or will. None while no end is known."""
    start_date: str
    end_date: str
    """The same for a reader: the day, or the year or month if only that was given; or empty."""
    supersedes: list[str]
    superseded_by: list[str]
    contradicted_by: list[str]
    depends_on: list[str]
    notes: list[str]
    """Why it needs review, and who accepted, rejected or retracted it."""
    doubts: list[str] = field(default_factory=list)
    """Why it needs review. If it only names a replaced value, its `state` stays `current`."""
    said_by: str = ""
    """Whose statement it is, where `by` only recorded it."""
    members: list[str] | None = None
    """What its value lists, if it is a set."""


@dataclass(frozen=True)
class Current:
    key: str
    scope: str
    """The level that answered."""
    state: SlotState
    value: str | None
    claims: list[ClaimInfo]
    """The live ones."""
    previous: list[ClaimInfo]
    """What these replaced or, when nothing is live, what was last."""
    upcoming: list[ClaimInfo]
    """Scheduled claims and proposals."""
    problems: list[str]
    token: str
    """For `expect`, when writing to the scope that was asked about."""
    scoped: list["Current"]
    """For a question without a scope: the key's values in narrower scopes."""
    similar: list[str]
    """For a key that has no claim: those that may have been meant."""


@dataclass(frozen=True)
class Conflict:
    key: str
    scope: str
    claims: list[ClaimInfo]


@dataclass(frozen=True)
class Counts:
    conflicts: int
    reviews: int
    """Claims that need a second look, and broken slots."""
    proposals: int


def claim(ledger: Ledger, judged: JudgedClaim) -> ClaimInfo:
    said, source = judged.claim, ledger.unrestricted_source(judged.claim)
    withheld = source is not None and ledger.view.hides(source.page)
    text = (
        ledger.unrestricted_text(source.latest.text)
        if source and said.quote and not withheld
        else None
    )
    lines = text.find(said.quote) if text else None
    rulings = [
        f"{v.done} by {v.by} on {v.recorded[:10]}" + (f": {v.reason}" if v.reason else "")
        for v in judged.verdicts
    ]
    unseen = [WITHHELD_SUCCESSOR] if judged.withheld and not judged.live else []
    start, end = _known(judged.start) or said.valid_from, _known(judged.end) or said.valid_until
    successors = filter(None, map(ledger.unrestricted_claim, judged.superseded_by))
    ending = [*said.periods, *(period for _, s in successors for period in s.claim.periods)]
    return ClaimInfo(
        id=said.id,
        path=said.path,
        key=said.key,
        value=said.value,
        scope=said.scope,
        state=judged.state,
        sources=ledger.sources(said),
        type=said.type,
        quote="" if withheld else said.quote,
        line=lines.first if lines else None,
        reason=said.reason,
        by=said.by,
        recorded=_known(said.recorded),
        start=start,
        end=end,
        start_date=times.day(start, said.periods) if start else "",
        end_date=times.day(end, ending) if end else "",
        supersedes=list(said.supersedes),
        superseded_by=list(judged.superseded_by),
        contradicted_by=list(judged.contradicted_by),
        depends_on=list(said.depends_on),
        notes=[doubt.message for doubt in judged.doubts] + rulings + unseen,
        doubts=[doubt.message for doubt in judged.doubts],
        said_by=said.said_by,
        members=members(said.value) if said.is_set else None,
    )


def current(ledger: Ledger, key: str, scope: str = "") -> Current:
    """What holds for a key in a scope, at the ledger's time."""
    slots = ledger.slots_of_key(key)
    narrower = [] if keys.identity(scope) else [slot for slot in slots if slot.address.scope]
    return answer(
        ledger,
        ledger.nearest_slot(key, scope),
        key=keys.tidy(key),
        token=ledger.exact_slot(key, scope).token,
        scoped=[answer(ledger, slot) for slot in narrower if slot.state != "unknown"],
        similar=[] if slots else keys.suggestions(keys.identity(key), ledger.all_keys()),
    )


def answer(
    ledger: Ledger,
    slot: Slot,
    *,
    key: str = "",
    token: str = "",
    scoped: list[Current] | None = None,
    similar: list[str] | None = None,
) -> Current:
    """One slot's answer, with no regard to other scopes."""
    live = () if slot.problems else slot.live
    newest = slot.history[-1].claim if slot.history else None
    upcoming = [s for s in slot.history if s.state in ("scheduled", "proposed")]
    return Current(
        key=newest.key if newest else key or slot.address.key,
        scope=newest.scope if newest else slot.address.scope,
        state=slot.state,
        value=slot.value,
        claims=[claim(ledger, judged) for judged in _with_rivals(ledger, slot, live)],
        previous=[] if slot.problems else [claim(ledger, s) for s in previous(slot)],
        upcoming=[claim(ledger, judged) for judged in upcoming],
        problems=[f"It was {WITHHELD_SUCCESSOR}."] if slot.replaced_unseen else problems(slot),
        token=token or slot.token,
        scoped=scoped or [],
        similar=similar or [],
    )


def problems(slot: Slot) -> list[str]:
    return [f"{problem.path} {problem.message}." for problem in slot.problems]


def in_force(
    ledger: Ledger, scope: str | None = None, only: list[str] | None = None
) -> list[Current]:
    """Every slot that has an answer or, given a scope, each key's answer there."""
    wanted = ledger.all_keys() if only is None else only
    if scope is None:
        slots = [slot for key in wanted for slot in ledger.slots_of_key(key)]
    else:
        slots = [ledger.nearest_slot(key, scope) for key in wanted]
    return [answer(ledger, slot) for slot in slots if slot.state != "unknown"]


def previous(slot: Slot) -> list[JudgedClaim]:
    """Return what the live claims replaced, skipping restatements; else what ended last."""
    if not slot.live:
        ended = [s for s in slot.history if s.state in ("superseded", "expired", "retracted")]
        return [max(reversed(ended), key=lambda s: s.end)] if ended else []
    found: dict[str, JudgedClaim] = {}
    pending = list(slot.live)
    seen = {judged.claim.id for judged in pending}
    for judged in pending:
        for id in judged.claim.supersedes:
            if id not in seen and (older := slot.by_id.get(id)):
                seen.add(id)
                restated = bool(slot.upholders(older.claim))
                # A correction takes the place of what was never true, and so of what came before.
                pending += [older] if restated or older.state == "retracted" else []
                found |= {} if restated else {id: older}
    # A value that was filed as history afterwards ends just where its successor starts.
    starts = {judged.start for judged in pending}
    for older in (s for s in slot.history if s.state == "expired" and s.end in starts):
        if not slot.upholders(older.claim):
            found = {i: s for i, s in found.items() if i not in older.claim.supersedes}
            found[older.claim.id] = older
    return sorted(found.values(), key=lambda judged: judged.claim.recorded)


def history(ledger: Ledger, key: str, scope: str | None = None) -> list[ClaimInfo]:
    """A key's claims in one scope or in all, oldest first."""
    slots = ledger.slots_of_key(key) if scope is None else [ledger.exact_slot(key, scope)]
    history = [judged for slot in slots for judged in slot.history]
    history.sort(key=lambda s: (s.claim.valid_from or s.claim.recorded, s.claim.recorded))
    return [claim(ledger, judged) for judged in history]


def conflict(ledger: Ledger, slot: Slot) -> Conflict | None:
    if slot.problems or not slot.disputed:
        return None
    claims = [claim(ledger, judged) for judged in _with_rivals(ledger, slot, slot.disputed)]
    return Conflict(claims[0].key, claims[0].scope, claims)


def flagged(ledger: Ledger, *flags: str) -> list[Slot]:
    """The slots of the keys that have any of these `KeySummary.flagged` flags."""
    return [slot for key in KeySummary(ledger).flagged(*flags) for slot in ledger.slots_of_key(key)]


def conflicts(ledger: Ledger) -> list[Conflict]:
    """Every open conflict between claims. `ledger.relations.disputes()` has those between pages."""
    found = filter(None, (conflict(ledger, slot) for slot in flagged(ledger, "conflict")))
    # A dispute between two slots is in both of them.
    once = {frozenset(claim.id for claim in each.claims): each for each in reversed([*found])}
    return list(reversed(once.values()))


def counts(ledger: Ledger) -> Counts:
    slots = flagged(ledger, "review", "proposed", "broken")
    history = [judged for slot in slots for judged in slot.history]
    waiting = [s.state for s in history] + [p.state for p in ledger.relations.proposals]
    return Counts(
        conflicts=len(conflicts(ledger)) + len(ledger.relations.disputes()),
        reviews=sum(bool(s.doubts) for s in history) + sum(bool(s.problems) for s in slots),
        proposals=waiting.count("proposed"),
    )


def _with_rivals(ledger: Ledger, slot: Slot, history: tuple[JudgedClaim, ...]) -> list[JudgedClaim]:
    outside = {i for s in history for i in s.contradicted_by if i not in slot.by_id}
    return [*history, *(found[1] for i in sorted(outside) if (found := ledger.claim_by_id(i)))]


def _known(moment: str) -> str | None:
    return None if moment == FOREVER else moment
