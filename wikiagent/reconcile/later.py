"""Finds later evidence against claims in force: statements on their subject that nobody judged."""

import re
import time
from collections.abc import Iterable, Iterator, Sequence
from hashlib import sha256
from typing import TYPE_CHECKING, NamedTuple

from wikiagent.catalog import dismissals
from wikiagent.catalog.view import View
from wikiagent.claims.evidence import mentions
from wikiagent.claims.key_summary import KeySummary, Row
from wikiagent.claims.ledger import Ledger
from wikiagent.reconcile.pairs import Pairs
from wikiagent.reconcile.sides import Side
from wikiagent.text import cues
from wikiagent.text.dates import is_later
from wikiagent.text.words import Analyser, split

if TYPE_CHECKING:
    from wikiagent.reconcile.desk import Desk

_PASSAGES, _APART = 12, 4
# Words of a key that a statement on its subject would hardly use.
_FILLERS = frozenset(("app", "status", "state", "current", "default", "decision", "choice", "adr"))
# A statement gives the figure in place of such a word: "jsdom 19", for `jest/jsdom-version`.
_KINDS_OF_FIGURE = "version number count date amount latest last"


class LaterEvidence(NamedTuple):
    passage: Side
    claim: Side
    worth: float


class KeySubject:
    """What a key and its value are about, to be matched with statements."""

    def __init__(self, analyser: Analyser, key: str, value: str) -> None:
        self._analyser, self.value = analyser, value
        words = [w for w in split(re.sub(r"[_/-]", " ", key)) if w not in analyser.stop_words]
        self.words = [word for word in words if word not in _FILLERS] or words
        self.stems = [_stem(analyser, word) for word in self.words]
        last = _stems(analyser, key.rpartition("/")[2].replace("_", " "))
        self._is_figure = any(map(str.isdigit, value))
        last -= _stems(analyser, _KINDS_OF_FIGURE) if self._is_figure else set()
        self._asked = [stem for stem in self.stems if stem in last] or self.stems
        # "Accepted" or "5" names no subject, as "SQLite" does.
        is_name = re.search(r"[^\W\d_]{3}", value) and not cues.reports_outcome(value)
        self.value_words = split(value)[:6] if is_name and len(value) <= 60 else []
        self.value_stems = _stems(analyser, value if is_name else "") - analyser.stop_words

    def worth(self, side: Side) -> float:
        """Return how likely a statement is to change the value, or 0 if it has another subject."""
        words, analyser = side.words, self._analyser
        own = [_stem(analyser, word) for word in split(words)]
        around = {*own, *_stems(analyser, f"{side.title} {side.heading}")}
        if not own or any(stem.isdigit() and stem not in around for stem in self.stems):
            return 0
        named = bool(self.value_words) and mentions(words, self.value)
        if named and cues.ends(self.value, words):
            return 1
        # The subject is in every title of its own blog, so it is the attribute that tells.
        heading = _stems(analyser, "".join(side.above[-1:]))
        found = [stem for stem in self._asked if stem in own or stem in heading]
        is_whole = len(found) >= len(self._asked) - (len(self._asked) > 2) and _are_close(
            found, own
        )
        is_its = len(found) > 1 or 2 * len(around.intersection(self.stems)) > len(self.stems)
        changes = cues.settles(words)
        if not ((is_whole and is_its) or (named and changes and found)):
            return 0
        if cues.settings_named(words) - cues.settings_named(" ".join(self.words)):
            return 0
        if cues.is_tentative(words) or cues.only_mentions(words):
            return 0
        figure = self._is_figure and any(map(str.isdigit, words))
        if not (changes or figure or (not named and set(found) <= set(own))):
            return 0
        return (
            0.3 * len(found) / len(self._asked) + 0.4 * changes + 0.2 * figure + 0.1 * (not named)
        )


def _are_close(stems: list[str], own: list[str]) -> bool:
    """Tell whether those of the stems that a statement has stand together, as one phrase does."""
    wanted = set(stems).intersection(own)
    return any(wanted <= set(own[at : at + len(wanted) + _APART]) for at in range(len(own)))


def _stems(analyser: Analyser, text: str) -> set[str]:
    return {_stem(analyser, word) for word in split(text)}


def _stem(analyser: Analyser, word: str) -> str:
    return word.lstrip("0") or word if word.isdigit() else analyser.stems(word)[0]


def by_stem(analyser: Analyser, sides: Iterable[Side]) -> dict[str, list[Side]]:
    """Return the statements that have each stem, in their own words or above them."""
    found: dict[str, list[Side]] = {}
    for side in sides:
        for stem in _stems(analyser, f"{side.title} {side.heading} {side.words}"):
            found.setdefault(stem, []).append(side)
    return found


def in_vault(desk: "Desk") -> Iterator[LaterEvidence]:
    """Yield the later evidence against each claim in force."""
    from wikiagent.search.filters import dated_since

    analyser = Analyser(desk.view.settings.languages)
    rows = _rows(desk.ledger)
    if not (rows and desk.has([dated_since("0001")])):
        return
    for row in rows:
        subject = KeySubject(analyser, row.key, row.value)
        words = dict.fromkeys(subject.value_words, 0.4) | dict.fromkeys(subject.words, 1.0)
        numbers = [word for word in subject.words if word.isdigit()]
        if all(map(desk.knows, numbers)) and (claims := _live(desk, row)):
            newest = max(side.date or "" for side in claims)
            since = [dated_since(newest, after=True)]
            yield from _among(desk, subject, claims, desk.having(words, since, _PASSAGES))


def in_sources(pairs: Pairs, pages: Sequence[str]) -> Iterator[LaterEvidence]:
    """Yield the later evidence that these sources hold. It needs no search index."""
    analyser = Analyser(pairs.view.settings.languages)
    subjects = [(row, KeySubject(analyser, row.key, row.value)) for row in _rows(pairs.ledger)]
    read = (pairs.statements(page) for page in pages if subjects and pairs.is_evidence(page))
    having = by_stem(analyser, (side for each in read for side in each.within() if side.date))
    for row, subject in subjects if having else ():
        # A statement may lack two in five of the key's words, so it has one of the rarest few.
        lists = sorted((having.get(stem, []) for stem in subject.stems), key=len)
        numbers = [having.get(stem, []) for stem in subject.stems if stem.isdigit()]
        named = [having.get(stem, []) for stem in sorted(subject.value_stems)]
        lists = numbers[:1] or [*lists[: len(lists) * 2 // 5 + 1], min(named, key=len, default=[])]
        sides = list(dict.fromkeys(side for each in lists for side in each))
        if sides and (claims := _live(pairs, row)):
            yield from _among(pairs, subject, claims, sides)


def is_waiting(pairs: Pairs, passage: Side, claims: Sequence[Side]) -> bool:
    """Return whether a statement is later than a slot's live claims, and judged against none."""
    return all(
        is_later(passage.date, claim.date) and not pairs.is_judged(passage, claim)
        for claim in claims
    )


def claims_before(pairs: Pairs, pages: Sequence[str]) -> set[str]:
    """Return the ids of the claims against which these sources hold later evidence."""
    return {each.claim.id for each in in_sources(pairs, pages)}


def count_waiting(view: View) -> int:
    """Count the claims in force that have later evidence anywhere in the vault."""

    def compute() -> int:
        if not _rows(Ledger(view)):
            return 0
        from wikiagent.reconcile.desk import with_desk

        return with_desk(view, lambda desk: len({each.claim.id for each in in_vault(desk)}))

    judged = sha256(" ".join(sorted(dismissals.dismissed(view))).encode()).hexdigest()
    changes_at = KeySummary(Ledger(view)).changes_at()
    basis = (view.mark, view.restriction_key, judged, time.strftime("%F"), changes_at)
    return view.memo("later-evidence", repr(basis), compute)


def _rows(ledger: Ledger) -> list[Row]:
    """Return one row for each value in force."""
    rows = (row for row in KeySummary(ledger).rows() if row.state != "scheduled")
    return sorted({(row.key, row.scope, row.value): row for row in sorted(rows)}.values())


def _live(pairs: Pairs, row: Row) -> list[Side]:
    """Return the live claims of a row's slot, its own last."""
    live = [judged.claim for judged in pairs.ledger.exact_slot(row.key, row.scope).live]
    return [pairs.of_claim(claim) for claim in sorted(live, key=lambda c: c.path == row.path)]


def _among(
    pairs: Pairs, subject: KeySubject, claims: list[Side], sides: Iterable[Side]
) -> Iterator[LaterEvidence]:
    for side in sides:
        worth = is_later(side.date, claims[-1].date) and subject.worth(side)
        if worth and pairs.may_compare(side, claims[-1]) and is_waiting(pairs, side, claims):
            yield LaterEvidence(side, claims[-1], worth)
