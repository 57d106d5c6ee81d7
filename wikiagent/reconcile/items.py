"""The work list: each item is a passage, with the few others that it may replace or contradict."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from wikiagent.catalog.sources import readable_path
from wikiagent.claims.state_types import ClaimState
from wikiagent.reconcile import later
from wikiagent.reconcile.desk import Desk, Likeness
from wikiagent.reconcile.sides import Side
from wikiagent.text import cues
from wikiagent.text.dates import is_later
from wikiagent.text.values import figures
from wikiagent.text.words import split

MOST_OTHERS = 5
MOST_COMPARED = 400
"""Of a source with more statements, those that report a change or give a figure come first."""

_FEW = 8  # Of a source with so few statements, even faint likenesses are worth a look.
_NEAR_BEST = 0.5  # The share of the best likeness that another side needs.
_WITHOUT_SUBJECT = 0.35  # The likeness that makes up for having no subject in common.
_CLAIM_FIRST = 10


@dataclass(frozen=True)
class BackedClaim:
    id: str
    key: str
    value: str
    state: ClaimState


@dataclass(frozen=True)
class OfferedPassage:
    id: str
    """What a verdict calls it. For a claim's own evidence, this is the claim's id."""
    path: str
    line: int
    text: str
    date: str | None
    page: str
    title: str
    heading: str
    claims: list[BackedClaim]
    paragraph: dict[str, str]
    """By id and in order, it and the sentences around it. Empty if it stands alone."""


@dataclass(frozen=True)
class WorkItem:
    id: str
    passage: OfferedPassage
    others: list[OfferedPassage]


class Candidate(NamedTuple):
    """An item before it is shown."""

    passage: Side
    others: list[Side]
    worth: float


def against_claims(found: Iterable[later.LaterEvidence]) -> list[Candidate]:
    """Return a candidate for each piece of later evidence. Each claim's best comes first."""
    by_passage: dict[Side, Candidate] = {}
    places: dict[str, int] = {}
    for each in sorted(found, key=lambda e: (e.worth, e.passage.date, e.passage.id), reverse=True):
        place = places[each.claim.id] = places.get(each.claim.id, -1) + 1
        worth = _CLAIM_FIRST + each.worth / (1 + place)
        by_passage.setdefault(each.passage, Candidate(each.passage, [], worth))
        by_passage[each.passage].others.append(each.claim)
    return list(by_passage.values())


def of_source(desk: Desk, page: str, lines: range = range(1, 2**31)) -> tuple[list[Candidate], int]:
    """Return the candidates among a page's statements, and how many were not compared."""
    sides = list(desk.statements(page).within(lines.start, lines.stop - 1))
    if len(sides) > MOST_COMPARED:
        sides.sort(
            key=lambda side: (not cues.settles(side.words), not any(map(str.isdigit, side.words)))
        )
    evidence = (each for each in later.in_sources(desk, [page]) if each.passage.line in lines)
    found = against_claims(evidence)
    found += filter(
        None, (_with_alike(desk, side, len(sides) <= _FEW) for side in sides[:MOST_COMPARED])
    )
    return found, len(sides[MOST_COMPARED:])


def _with_alike(desk: Desk, passage: Side, faintly: bool) -> Candidate | None:
    alike = [
        each
        for each in desk.alike(passage, faintly=faintly)
        if desk.may_compare(passage, each.side)
    ]
    if any(each.shares_subject for each in alike):
        alike = [each for each in alike if not _is_stray(each)]
    # The five are chosen before the judged ones are dropped, so that the work comes to an end.
    least = (_NEAR_BEST / 2 if faintly else _NEAR_BEST) * max((e.score for e in alike), default=0)
    near = [each for each in alike[:MOST_OTHERS] if each.score >= least]
    if not (waiting := [each for each in near if not desk.is_judged(passage, each.side)]):
        return None
    worths = {each.side: _worth(desk, passage, each) for each in waiting}
    return Candidate(passage, sorted(worths, key=lambda side: -worths[side]), max(worths.values()))


def _is_stray(likeness: Likeness) -> bool:
    """Tell whether two sides have no more in common than a few words."""
    return not likeness.shares_subject and likeness.score < _WITHOUT_SUBJECT


def _worth(desk: Desk, passage: Side, likeness: Likeness) -> float:
    """Guess how much a verdict on a pair would change what the wiki says."""
    other = likeness.side
    own, theirs = set(split(passage.prose)), set(split(other.prose))
    newer, older = (other, passage) if is_later(other.date, passage.date) else (passage, other)
    if own <= theirs or theirs <= own:
        return 0.05 * likeness.score
    shared = len(own & theirs) / len(own | theirs)
    signs = 0.2
    said = newer.words.lower().replace("right now", "")
    signs += 0.5 * cues.reports_outcome(said) + 0.6 * cues.reports_change(said)
    # What is only said again, cue and all, changes nothing.
    signs *= 0.4 if shared > 0.7 else 1
    signs += 0.2 * (cues.settles(older.words) and cues.settles(newer.words))
    signs += 1.5 * shared * bool(differing_figures(passage, other, desk.view.settings.languages))
    worth = likeness.score * signs * (1 if newer is passage else 0.5)
    worth *= 2 if desk.backed(other) or desk.backed(passage) else 1
    worth *= 0.5 if _is_stray(likeness) else 1
    # A fragment is like many others, and says too little to contradict one.
    worth *= min(1, 0.4 + min(len(own), len(theirs)) / 12)
    is_aside = cues.is_tentative(newer.words) or cues.only_mentions(newer.words)
    return worth * (0.3 if is_aside else 1) * (0.6 if cues.is_tentative(older.words) else 1)


def differing_figures(one: Side, other: Side, languages: Sequence[str]) -> list[tuple[str, str]]:
    """Return the figures of one kind of which each side has one that the other lacks."""
    own, theirs = (set(figures(side.unnumbered, languages)) for side in (one, other))
    return sorted((a, b) for kind, a in own - theirs for same, b in theirs - own if kind == same)


def ranked(desk: Desk, candidates: Iterable[Candidate]) -> list[Candidate]:
    """Put the most valuable first, with each passage once and each pair once."""
    merged: dict[str, Candidate] = {}
    offered: set[frozenset[str]] = set()
    for each in sorted(candidates, key=lambda each: -each.worth):
        item = merged.setdefault(each.passage.id, each._replace(others=[]))
        for other in each.others:
            # A passage that backs a claim is that claim over again.
            ids = {other.id, *(claim.id for _, claim in desk.backed(other))}
            own = {each.passage.id, *(claim.id for _, claim in desk.backed(each.passage))}
            pairs = {frozenset((one, id)) for one in own for id in ids}
            if offered.isdisjoint(pairs) and len(item.others) < MOST_OTHERS:
                offered |= pairs
                item.others.append(other)
    return [each for each in merged.values() if each.others]


def shown(desk: Desk, candidate: Candidate) -> WorkItem:
    passage, *others = (_offered(desk, side) for side in (candidate.passage, *candidate.others))
    return WorkItem(passage.id, passage, others)


def _offered(desk: Desk, side: Side) -> OfferedPassage:
    claims = [
        BackedClaim(claim.id, claim.key, claim.value, slot.by_id[claim.id].state)
        for slot, claim in desk.backed(side)
    ]
    path = readable_path(desk.view, side.page, side.path, side.line, side.text)
    around = [] if side.claim else desk.statements(side.page).paragraph(side)
    paragraph = {each.id: each.text for each in around} if len(around) > 1 else {}
    place = side.page, side.title, side.heading
    return OfferedPassage(side.id, path, side.line, side.text, side.date, *place, claims, paragraph)
