"""The rules of one key, the slow and obvious way. It shares no code with the product.

A history is a set of events, so a merge is a union. Time is whole years, and every question is
answered by looking at one year at a time. An undated claim starts at TODAY, which is a year of
its own between the past and the future.
"""

from dataclasses import dataclass

PAST = [2001, 2002, 2003, 2004]
TODAY = 2500
FUTURE = [3001, 3002]
YEARS = [*PAST, TODAY, *FUTURE]


@dataclass(frozen=True)
class Said:
    id: str
    scope: str
    value: str
    start: int = TODAY
    until: int | None = None
    supersedes: frozenset[str] = frozenset()
    proposed_against: frozenset | None = None


@dataclass(frozen=True)
class Ruled:
    action: str  # accept, reject, restore or unknown; the last two are retractions
    target: str
    serial: int


def same(a, b):
    return a.lower().replace(" ", "") == b.lower().replace(" ", "")


@dataclass(frozen=True)
class History:
    events: frozenset = frozenset()

    def plus(self, *events):
        return History(self.events | set(events))

    def merged(self, other):
        return History(self.events | other.events)

    def claims(self, scope):
        return [e for e in self.events if isinstance(e, Said) and e.scope == scope]

    def rulings(self, claim):
        return {e.action for e in self.events if isinstance(e, Ruled) and e.target == claim.id}

    def counts(self, claim):
        return claim.proposed_against is None or "accept" in self.rulings(claim)

    def retracted(self, claim):
        return bool(self.rulings(claim) & {"restore", "unknown"})

    def as_it_stands(self, scope):
        """What a token stands for: the claims that count, and their retractions."""
        counted = {c.id for c in self.claims(scope) if self.counts(c)}
        retractions = {
            e
            for e in self.events
            if isinstance(e, Ruled) and e.target in counted and e.action in ("restore", "unknown")
        }
        return frozenset(counted | retractions)

    def successors(self, claim):
        """Whatever replaced the claim, or replaced that, leaving out what was undone."""
        found = set()
        for other in self.claims(claim.scope):
            if claim.id in other.supersedes and self.counts(other):
                found |= self.successors(other)
                if self.rulings(other) & {"restore", "unknown"} != {"restore"}:
                    found.add(other)
        return found

    def is_live(self, claim, year):
        return (
            self.counts(claim)
            and not self.retracted(claim)
            and claim.start <= year
            and (claim.until is None or year < claim.until)
            and all(year < successor.start for successor in self.successors(claim))
        )

    def live(self, scope, year):
        return [c for c in self.claims(scope) if self.is_live(c, year)]

    def alongside(self, new):
        """The claims that would be live in some year together with a new one."""
        then = self.plus(new)
        years = [y for y in YEARS if then.is_live(new, y)]
        return {c for year in years for c in then.live(new.scope, year) if c != new}

    def answer(self, scope, year):
        """The state, the level that answers, and the ids of its live claims."""
        live = self.live(scope, year)
        if not live:
            return (
                self.answer(scope.rpartition("/")[0], year) if scope else ("unknown", None, set())
            )
        if any(not same(a.value, b.value) for a in live for b in live):
            state = "conflict"
        elif any(self.rulings(c) >= {"accept", "reject"} for c in live):
            state = "review"
        else:
            state = "current"
        return state, scope, {c.id for c in live}
