"""The rules: from the records of one slot, the state of each claim and of the slot.

Everything here is pure. What a slot cannot know alone (that a source or a premise changed) is
handed in by the ledger.
"""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, MutableMapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, NamedTuple

from wikiagent.claims.record import (
    Address,
    Claim,
    Missing,
    Record,
    Unreadable,
    Verdict,
    agree,
    token_of,
)
from wikiagent.claims.state_types import LIVE as LIVE
from wikiagent.claims.state_types import ClaimState, SlotState
from wikiagent.claims.times import FOREVER

WITHHELD_SUCCESSOR = "replaced by a withheld record"


class Clock(NamedTuple):
    """The present time, and the times that a question asks about."""

    now: str
    as_of: str | None = None
    known_at: str | None = None

    @property
    def moment(self) -> str:
        """The time asked about. Given only `known_at`, it is what the wiki said then."""
        return self.as_of or min(self.now, self.known_at or FOREVER)


class Breakage(NamedTuple):
    """Why a slot is broken."""

    path: str
    message: str


class Doubt(NamedTuple):
    """Why a live claim needs a second look."""

    cause: Literal["record", "source", "premise"]
    message: str


@dataclass(frozen=True)
class JudgedClaim:
    """A claim, and what became of it."""

    claim: Claim
    state: ClaimState
    start: str = FOREVER
    end: str = FOREVER
    """The claim is live from `start` to just before `end`; never, unless `start < end`."""
    superseded_by: tuple[str, ...] = ()
    contradicted_by: tuple[str, ...] = ()
    verdicts: tuple[Verdict, ...] = ()
    doubts: tuple[Doubt, ...] = ()
    withheld: bool = False
    """Whether a record that another clone keeps out of git has ended it, or disputes it."""

    @property
    def live(self) -> bool:
        return self.state in LIVE


@dataclass(frozen=True)
class Slot:
    """The claims of one key in one scope, each with its state."""

    address: Address
    history: tuple[JudgedClaim, ...]
    """Oldest first."""
    token: str
    problems: tuple[Breakage, ...] = ()
    changes_at: str = FOREVER
    """Until then, the passing of time alone changes nothing here."""

    @cached_property
    def by_id(self) -> dict[str, JudgedClaim]:
        return {judged.claim.id: judged for judged in self.history}

    @cached_property
    def live(self) -> tuple[JudgedClaim, ...]:
        return tuple(judged for judged in self.history if judged.live)

    @property
    def disputed(self) -> tuple[JudgedClaim, ...]:
        """The claims in an open conflict, whether it is about now or another time."""
        return tuple(judged for judged in self.history if judged.contradicted_by)

    @property
    def replaced_unseen(self) -> bool:
        """Whether it has no answer only because a withheld record has the last word."""
        return not (self.live or self.problems) and any(s.withheld for s in self.history)

    @property
    def state(self) -> SlotState:
        if self.problems:
            return "broken"
        states = {judged.state for judged in self.live}
        return next((state for state in reversed(LIVE) if state in states), "unknown")

    @property
    def value(self) -> str | None:
        agreed = self.live and all(agree(s.claim, self.live[-1].claim) for s in self.live)
        return self.live[-1].claim.value if agreed and not self.problems else None

    def upholders(self, claim: Claim) -> list[JudgedClaim]:
        """The live claims that say what this one says: itself, or its restatements."""
        return [judged for judged in self.live if agree(judged.claim, claim)]


def judge(
    address: Address, records: Iterable[Record], clock: Clock, withheld: Mapping[str, Missing] = {}
) -> Slot:
    """Return the slot that these records make, in whatever order they come.

    `withheld` are the vault's records that another clone keeps out of git, by their ids.
    """
    records = list(records)
    gaps = [r for r in records if isinstance(r, Missing) and r.withheld]
    claims, verdicts, problems = _split_records((r for r in records if r not in gaps), clock)
    # A verdict on a missing record is not at fault, and that record is reported already.
    gone = {r.id for r in records if isinstance(r, Missing)}
    problems += _faults(claims, [v for v in verdicts if v.target not in gone], withheld)
    about: dict[str, list[Verdict]] = defaultdict(list)
    for verdict in verdicts:
        about[verdict.target].append(verdict)

    begun = {i: at for i, claim in claims.items() if (at := _effective_at(claim, about[i]))}
    # An undated claim is never scheduled, even if its writer's clock ran ahead of ours.
    starts = {i: claims[i].valid_from or min(at, clock.now) for i, at in begun.items()}
    parents = {i: claims[i].supersedes for i in starts}
    cuts: dict[str, str] = {}
    successors: dict[str, list[str]] = defaultdict(list)
    for i in sorted(starts, key=starts.__getitem__):
        retractions = [v for v in about[i] if v.action == "retracts"]
        if not (retractions and all(v.restore for v in retractions)):
            cut_short(parents[i], starts[i], parents, cuts)
            for parent in parents[i]:
                successors[parent].append(i)

    ended = {i for gap in gaps for i in _ended_by(gap, claims, withheld) if i in starts}
    # When they ended is withheld too, so they answer for no time at all.
    for i in ended:
        cut_short([i], starts[i], parents, cuts)

    history = [
        _judge_claim(
            claim, about[i], starts.get(i), cuts.get(i, FOREVER), successors[i], clock.moment
        )
        for i, claim in claims.items()
    ]
    history = list(_with_edited_successors(history))
    if gaps:
        disputed = {i for gap in gaps for i in gap.rivals} - ended
        history = [_with_withheld(judged, ended, disputed) for judged in history]
    retracting = [v.meaning for v in verdicts if v.action == "retracts"]
    token = token_of(address, [*(claims[i].meaning for i in starts), *retracting])
    bounds = [t for s in history for t in (s.start, s.end) if t > clock.now]
    ahead = [at for at in begun.values() if at > clock.now]
    return Slot(
        address,
        tuple(_with_conflicts(history, cuts, clock.moment)),
        token,
        tuple(problems),
        min([*bounds, *ahead], default=FOREVER),
    )


def _ended_by(
    gap: Missing, claims: Mapping[str, Claim], withheld: Mapping[str, Missing]
) -> Iterator[str]:
    """Yield the claims that a withheld record ends. An acceptance ends what its proposal names."""
    for target in gap.targets:
        if gap.action != "accepts":
            yield target
        elif target in claims:
            yield from claims[target].supersedes
        elif target in withheld:
            yield from withheld[target].targets


def _with_withheld(judged: JudgedClaim, ended: set[str], disputed: set[str]) -> JudgedClaim:
    if judged.claim.id in disputed and judged.live:
        doubts = (*judged.doubts, Doubt("record", "it is disputed by a withheld record"))
        return replace(judged, state="review", doubts=doubts, withheld=True)
    return replace(judged, withheld=True) if judged.claim.id in ended else judged


def cut_short(
    ids: Iterable[str],
    at: str,
    parents: Mapping[str, Sequence[str]],
    cuts: MutableMapping[str, str],
) -> None:
    """End these claims by `at`, and with them whatever they had replaced."""
    pending = list(ids)
    while pending:
        if at < cuts.get(i := pending.pop(), FOREVER):
            cuts[i] = at
            pending += parents.get(i, ())


def amended(
    slot: Slot,
    doubts: Mapping[str, Sequence[Doubt]],
    rivals: Mapping[str, Sequence[str]],
    problems: Sequence[Breakage],
) -> Slot:
    """The slot, given what is known of its live claims' sources, premises and outside rivals."""

    def amend(judged: JudgedClaim) -> JudgedClaim:
        if found := doubts.get(judged.claim.id):
            state: ClaimState = "review" if judged.state == "current" else judged.state
            judged = replace(judged, state=state, doubts=(*judged.doubts, *found))
        if against := rivals.get(judged.claim.id):
            both = (*judged.contradicted_by, *against)
            judged = replace(judged, state="conflict", contradicted_by=both)
        return judged

    history = tuple(map(amend, slot.history))
    return replace(slot, history=history, problems=(*slot.problems, *problems))


def clash(a: Claim, b: Claim) -> bool:
    """Whether two claims of one slot cannot both be true at one time."""
    return not agree(a, b) or a.id in b.contradicts or b.id in a.contradicts


def _split_records(
    records: Iterable[Record], clock: Clock
) -> tuple[dict[str, Claim], list[Verdict], list[Breakage]]:
    """Split the records known at the clock's time into claims, verdicts and breakages."""
    readable: dict[str, Claim | Verdict] = {}
    problems = []
    for record in sorted(records, key=lambda record: (len(record.path), record.path)):
        if isinstance(record, Unreadable):
            problems.append(Breakage(record.path, record.problem))
        elif record.recorded <= (clock.known_at or FOREVER):
            # An exact copy, such as a sync conflict leaves, is harmless.
            first = readable.setdefault(record.id, record)
            if first is not record and first.meaning != record.meaning:
                message = f"has the id {record.id}, as {first.path} has, but says something else"
                problems.append(Breakage(record.path, message + "; remove its id and seal"))
    ordered = sorted(readable.values(), key=lambda record: (record.recorded, record.id))
    claims = {record.id: record for record in ordered if isinstance(record, Claim)}
    return claims, [record for record in ordered if isinstance(record, Verdict)], problems


def _faults(
    claims: Mapping[str, Claim], verdicts: Sequence[Verdict], withheld: Container[str]
) -> Iterator[Breakage]:
    """Yield the broken relations: a missing target, a link to itself, or a cycle."""
    # A hand-written page is only a proposal, so its links cannot break what is in force.
    sealed = {i: claim for i, claim in claims.items() if claim.seal}
    named = [(c.path, "supersedes", i) for c in sealed.values() for i in c.supersedes]
    named += [(verdict.path, verdict.action, verdict.target) for verdict in verdicts]
    for path, relation, target in named:
        if target not in claims and target not in withheld:
            yield missing(path, relation, target)
    for claim in sealed.values():
        if claim.id in (*claim.contradicts, *claim.depends_on):
            yield Breakage(claim.path, "names itself in a relation; remove that link")
    # Times rise along a sound chain, so only a link against them can close a cycle.
    links = (
        (claim, claims[i]) for claim in sealed.values() for i in claim.supersedes if i in claims
    )
    if all(old.recorded < new.recorded for new, old in links):
        return
    from graphlib import CycleError, TopologicalSorter

    try:
        TopologicalSorter({i: claim.supersedes for i, claim in sealed.items()}).prepare()
    except CycleError as error:
        cycle = error.args[1][::-1]
        shown = " supersedes ".join(cycle if len(cycle) <= 6 else [*cycle[:3], "…", cycle[-1]])
        yield Breakage(claims[cycle[0]].path, f"is in a cycle ({shown}); remove the wrong link")


def missing(path: str, relation: str, target: str) -> Breakage:
    """Describe a relation whose target is not there."""
    verb = relation.replace("_", " ")
    where = "this slot" if relation not in ("depends_on", "contradicts") else "the vault"
    return Breakage(
        path, f"{verb} {target}, which is not in {where}; restore that record or remove the link"
    )


def _effective_at(claim: Claim, verdicts: Sequence[Verdict]) -> str | None:
    """When the claim took effect, or None for a proposal that has not."""
    # Every sealed proposal has a basis. Without one, someone ticked the box on a claim in force.
    if claim.seal and not (claim.proposed and claim.basis):
        return claim.since or claim.recorded
    accepted = [v.recorded for v in verdicts if v.action == "accepts" and claim.seal]
    return (claim.since or accepted[0]) if accepted else None


def _judge_claim(
    claim: Claim,
    verdicts: Sequence[Verdict],
    start: str | None,
    cut: str,
    successors: Sequence[str],
    moment: str,
) -> JudgedClaim:
    actions = {verdict.action for verdict in verdicts}
    if start is None:
        return JudgedClaim(claim, "rejected" if actions else "proposed", verdicts=tuple(verdicts))
    until = claim.valid_until or FOREVER
    end = min(cut, until)
    state: ClaimState
    if "retracts" in actions:
        state, end = "retracted", start
    elif cut <= max(start, moment) and cut <= until:
        state = "superseded"
    elif moment < start:
        state = "scheduled"
    elif until <= moment:
        state = "expired"
    else:
        state = "current"
    doubts = []
    # An edit to the dates can itself be what makes a claim scheduled or expired.
    if claim.edited and (state == "current" or not (successors or state == "retracted")):
        doubts.append(Doubt("record", "its record was edited by hand"))
    if state == "current" and "rejects" in actions:
        doubts.append(Doubt("record", "it was both accepted and rejected"))
    state = "review" if doubts and state == "current" else state
    return JudgedClaim(
        claim, state, start, end, tuple(successors), (), tuple(verdicts), tuple(doubts)
    )


def _with_edited_successors(history: Sequence[JudgedClaim]) -> Iterator[JudgedClaim]:
    """Put a claim under review if only a hand-edited successor's later start keeps it live.

    Moving a successor's start by hand must not quietly bring the old value back.
    """
    edited = {s.claim.id for s in history if s.doubts and s.state == "scheduled"}
    for judged in history:
        if edited and judged.live and (ids := sorted(edited & {*judged.superseded_by})):
            doubt = Doubt("record", f"its successor {ids[0]} was edited by hand")
            judged = replace(judged, state="review", doubts=(*judged.doubts, doubt))
        yield judged


def _with_conflicts(
    history: Sequence[JudgedClaim], cuts: Mapping[str, str], moment: str
) -> Iterator[JudgedClaim]:
    """Marks open conflicts. One is closed once it is over and either side has been replaced."""
    rivals: dict[str, list[str]] = defaultdict(list)
    at_issue: set[str] = set()
    running: list[JudgedClaim] = []
    for b in sorted((s for s in history if s.start < s.end), key=lambda s: s.start):
        running = [a for a in running if a.end > b.start]
        for a in running:
            if not clash(a.claim, b.claim):
                continue
            pair = a.claim.id, b.claim.id
            if moment < min(a.end, b.end) or not (pair[0] in cuts or pair[1] in cuts):
                rivals[pair[0]].append(pair[1])
                rivals[pair[1]].append(pair[0])
                at_issue.update(pair if a.live and b.live else ())
        running.append(b)
    for judged in history:
        if against := rivals.get(i := judged.claim.id):
            state: ClaimState = "conflict" if i in at_issue else judged.state
            judged = replace(judged, state=state, contradicted_by=tuple(sorted(against)))
        yield judged
