"""A slot while a change adds to it, so that each line of a long batch costs the same."""

from bisect import bisect_left, bisect_right, insort
from collections import ChainMap, defaultdict
from collections.abc import Iterable
from operator import itemgetter

from wikiagent.claims import times
from wikiagent.claims.record import Claim, Verdict, agree, token_with
from wikiagent.claims.state import Slot, cut_short
from wikiagent.claims.state_types import LIVE, ClaimState
from wikiagent.claims.times import FOREVER


class OpenSlot:
    """A slot that takes new records one by one, without being judged again for each."""

    def __init__(self, slot: Slot, now: str) -> None:
        self.before = slot
        self.token = slot.token
        self.claims: dict[str, Claim] = {}
        self.states: dict[str, ClaimState] = {}
        """Each claim's state on entering the slot, changed only by a successor or a verdict."""
        self._by_value: dict[tuple[str, ...], dict[str, list[Claim]]] = {}
        """For each list of languages that was asked in, the claims by their comparable value."""
        self._has_sets = False
        self._now = now
        self._latest = ""
        self._parents: dict[str, tuple[str, ...]] = {}
        self._cuts: dict[str, str] = {}
        self._starts: dict[str, str] = {}
        self._spans: dict[str, tuple[str, str]] = {}
        self._ends: list[tuple[str, str]] = []
        for judged in slot.history:
            self.add(judged.claim, judged.state)
            if judged.start != FOREVER:
                self._set_span(judged.claim.id, judged.start, judged.end)
            self._latest = max([self._latest, *(v.recorded for v in judged.verdicts)])

    def tick(self) -> str:
        """Return the time for the next record. It rises within a slot whatever the clock says."""
        self._latest = max(self._now, times.after(self._latest)) if self._latest else self._now
        return self._latest

    def start_of(self, claim: Claim) -> str:
        return claim.valid_from or min(claim.since or FOREVER, self._now)

    def alongside(self, claim: Claim) -> list[Claim]:
        """The claims that would be live at some time together with this one."""
        start, end = self.start_of(claim), claim.valid_until or FOREVER
        cuts: ChainMap[str, str] = ChainMap({}, self._cuts)
        cut_short(claim.supersedes, start, self._parents, cuts)
        later = self._ends[bisect_right(self._ends, start, key=itemgetter(0)) :]
        ids = [i for _, i in later if self._spans[i][0] < end and i not in cuts.maps[0]]
        return sorted((self.claims[i] for i in ids), key=lambda other: other.recorded)

    def began(self, id: str) -> str:
        """Return when a claim that has taken effect starts."""
        return self._starts[id]

    def effective(self) -> list[Claim]:
        """Return the claims that have taken effect, and were not retracted."""
        return [self.claims[i] for i in self._starts if self.states[i] != "retracted"]

    def is_live(self, id: str) -> bool:
        return self.states[id] in LIVE

    def live_at(self, moment: str) -> list[Claim]:
        """Return the claims that are live at a moment, oldest first."""
        later = self._ends[bisect_right(self._ends, moment, key=itemgetter(0)) :]
        live = (self.claims[i] for _, i in later if self._spans[i][0] <= moment)
        return sorted(live, key=lambda claim: claim.recorded)

    def agreeing(self, claim: Claim) -> list[Claim]:
        """Return the claims that have this one's value, oldest first. Do not change the list."""
        if self._has_sets or claim.is_set or not (languages := claim.read_as):
            return [other for other in self.claims.values() if agree(other, claim)]
        if languages not in self._by_value:
            self._by_value[languages] = defaultdict(list)
            for other in self.claims.values():
                self._by_value[languages][other.comparable(languages)].append(other)
        return self._by_value[languages][claim.comparable(languages)]

    def add(self, claim: Claim, state: ClaimState = "proposed") -> None:
        """Add a claim to the slot. It counts as a proposal until `enact` is called."""
        self.claims[claim.id], self.states[claim.id] = claim, state
        self._has_sets |= claim.is_set
        for languages, claims in self._by_value.items():
            claims[claim.comparable(languages)].append(claim)
        self._parents[claim.id] = claim.supersedes
        if claim.recorded != FOREVER:
            self._latest = max(self._latest, claim.recorded)

    def enact(self, claim: Claim) -> None:
        """Put a claim in force, and end the claims that it supersedes."""
        start, end = self.start_of(claim), claim.valid_until or FOREVER
        cuts: ChainMap[str, str] = ChainMap({}, self._cuts)
        cut_short(claim.supersedes, start, self._parents, cuts)
        for id in cuts.maps[0]:
            self._cuts[id] = start
            if span := self._spans.get(id):
                self._set_span(id, span[0], min(span[1], start))
                if start <= max(span[0], self._now):
                    self.states[id] = "superseded"
        self._set_span(claim.id, start, end)
        now = self._now
        self.states[claim.id] = (
            "expired" if end <= now else "scheduled" if now < start else "current"
        )
        self.token = token_with(self.token, [claim.meaning])

    def rule(self, verdict: Verdict) -> None:
        """Apply a verdict to the claim that it is about."""
        if verdict.action == "accepts":
            self.enact(self.claims[verdict.target])
        elif verdict.action == "rejects":
            self.states[verdict.target] = "rejected"
        else:
            self.states[verdict.target] = "retracted"
            self._set_span(verdict.target, FOREVER, FOREVER)
            self.token = token_with(self.token, [verdict.meaning])

    def basis(self, supersedes: Iterable[str]) -> str:
        """The token that the slot will have once the proposals among these are accepted."""
        pending, chain = list(supersedes), set()
        while pending:
            if (id := pending.pop()) not in chain and self.states[id] == "proposed":
                chain.add(id)
                pending += self._parents[id]
        return token_with(self.token, (self.claims[id].meaning for id in chain))

    def is_stale(self, proposal: Claim) -> bool:
        """Whether the slot has changed since the proposal. A hand-written one is never stale."""
        return bool(proposal.seal) and proposal.basis != self.basis(proposal.supersedes)

    def competitors(self, proposal: Claim) -> list[Claim]:
        """Other values proposed against the same state: accepting one makes the rest stale."""
        basis = proposal.basis or self.token
        waiting = (self.claims[id] for id, state in self.states.items() if state == "proposed")
        return [c for c in waiting if (c.basis or self.token) == basis and not agree(c, proposal)]

    def _set_span(self, id: str, start: str, end: str) -> None:
        """Record when a claim is live."""
        self._starts.setdefault(id, start)
        if old := self._spans.pop(id, None):
            del self._ends[bisect_left(self._ends, (old[1], id))]
        if start < end:
            self._spans[id] = start, end
            insort(self._ends, (end, id))
