"""Looks in the search index for the statements that are most like another."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple, TypeVar

from tantivy import Occur, Query

from wikiagent.catalog.view import View
from wikiagent.claims.ledger import Ledger
from wikiagent.reconcile.pairs import Pairs
from wikiagent.reconcile.sides import Side
from wikiagent.search import index, store
from wikiagent.search.filters import Condition, among, not_quoting, only_claims
from wikiagent.search.question import SMALL_VAULT
from wikiagent.search.reader import Reader
from wikiagent.search.terms import forms_of
from wikiagent.text.words import Analyser, split

T = TypeVar("T")

_SEARCHED_WORDS, _SEARCHED_NAMES, _PASSAGES = 10, 3, 8
_AROUND = 0.6  # What a word counts for in a heading or a title.
_LONGEST = 120  # Of a longer statement, only so many words are compared.
_USUAL_WORDS = 12
_LEAST_SHARE, _LEAST_WEIGHT = 0.2, 0.6
_FAINT_SHARE, _FAINT_WEIGHT = 0.04, 0.25
_SUBJECT_WEIGHT = 0.7


class Likeness(NamedTuple):
    side: Side
    score: float
    """From 0 to 1: how much of the passage's subject this side speaks of."""
    shares_subject: bool
    """Whether one has telling words of the other's title or headings."""


class Desk(Pairs):
    """The sides of a view, with its search index."""

    def __init__(self, view: View, reader: Reader) -> None:
        super().__init__(Ledger(view))
        self.reader = reader
        self._analyser = Analyser(view.settings.languages)
        self._counts: dict[str, int] = {}
        self._forms: dict[str, list[str]] = {}
        self._terms: dict[Side, dict[str, tuple[str, float]]] = {}
        self._subjects: dict[str, dict[str, tuple[str, float]]] = {}

    def alike(self, passage: Side, *, faintly: bool = False) -> list[Likeness]:
        """Return the statements from other pages or days that share its subject, best first.

        With `faintly`, a little in common is enough.
        """
        terms = self._terms_of(passage)
        weights = {stem: part * self._rarity(word) for stem, (word, part) in terms.items()}
        # A word that is nowhere else finds nothing.
        rarest = sorted(terms, key=lambda stem: -weights[stem])
        shared = [stem for stem in rarest[: 3 * _SEARCHED_WORDS] if self._recurs(terms[stem][0])]
        words = {terms[stem][0]: weights[stem] for stem in shared[:_SEARCHED_WORDS]}
        # A passage full of rare words would otherwise never be looked up by what it is about.
        subject = self._subject_of(passage)
        names = [stem for stem in rarest if stem in subject and self._recurs(terms[stem][0])]
        words |= {terms[stem][0]: weights[stem] for stem in names[:_SEARCHED_NAMES]}
        has_days = len({dates for _, dates in self.dates.spans(passage.path) if dates}) > 1
        elsewhere = [] if has_days else [(Occur.MustNot, among([passage.page])[1])]
        total = math.fsum(sorted(weights.values())[-2 * _SEARCHED_WORDS :]) or 1
        found = []
        for side in self.having(words, elsewhere, _PASSAGES):
            if side.page == passage.page and side.date == passage.date:
                continue
            theirs = self._terms_of(side)
            common = [stem for stem in theirs if stem in terms]
            own = sum(terms[stem][1] == theirs[stem][1] == 1 for stem in common)
            weight = math.fsum(weights[stem] * theirs[stem][1] for stem in common)
            score = weight / total / (1 + 0.15 * max(0, math.log(len(theirs) / _USUAL_WORDS or 1)))
            is_like = len(common) > 1 or (own and weight > 0.6 and len(theirs) < _USUAL_WORDS)
            is_like = is_like and weight >= _LEAST_WEIGHT and (score >= _LEAST_SHARE or weight >= 2)
            named = (subject.keys() | self._subject_of(side).keys()) & set(common)
            shares = math.fsum(self._rarity(terms[stem][0]) for stem in named) >= _SUBJECT_WEIGHT
            is_faint = weight >= _FAINT_WEIGHT and (shares or score >= _FAINT_SHARE)
            if is_like or (faintly and is_faint):
                found.append(Likeness(side, score, shares))
        return sorted(found, key=lambda each: (-each.score, each.side.path, each.side.line))

    def having(
        self, words: dict[str, float], conditions: Sequence[Condition], passages: int
    ) -> Iterator[Side]:
        """Yield the statements of the passages that have most of these weighted words."""
        scored = [
            (Occur.Should, Query.const_score_query(store.any_of(field, forms), points))
            for word, weight in words.items()
            for forms in [self._tokens(word)]
            for field, part in (("words", 100), ("names", 40), ("heading", 40))
            for points in [math.ceil(part * weight)]
        ]
        if not scored:
            return
        unscored = [(occur, Query.const_score_query(query, 0)) for occur, query in conditions]
        clauses = [(Occur.Must, Query.boolean_query(scored)), *unscored, self._first_hand]
        seen: set[Side] = set()
        # A source's own page retells it, and cannot be told from its text before it is read.
        pieces = (match.read() for match in self.reader.best(Query.boolean_query(clauses), 40))
        for piece in pieces:
            is_text = piece.path != piece.page or "sha256" not in self.view.meta(piece.page)
            if is_text and not piece.values and self.is_evidence(piece.page):
                last = piece.line + piece.text.count("\n")
                sides = self.statements(piece.page).within(piece.line, last)
                yield from (side for side in sides if not (side in seen or seen.add(side)))  # type: ignore[func-returns-value]
                if not (passages := passages - 1):
                    return

    def has(self, conditions: Sequence[Condition]) -> bool:
        """Return whether any passage meets these conditions."""
        return self.reader.count(Query.boolean_query([*conditions, self._first_hand])) > 0

    def knows(self, number: str) -> bool:
        """Return whether any passage has a number, with or without zeros before it."""
        forms = [(number.lstrip("0") or "0").zfill(width) for width in (1, 2, 3, 4)]
        return any(self._count(form) or self._is_a_name(form) for form in forms)

    def _terms_of(self, side: Side) -> dict[str, tuple[str, float]]:
        """Return a side's stems, each with one of its words and what it counts for there."""
        if side not in self._terms:
            own = dict(self._stems(split(side.prose)[:_LONGEST], 1))
            self._terms[side] = self._subject_of(side) | own
        return self._terms[side]

    def _subject_of(self, side: Side) -> dict[str, tuple[str, float]]:
        """Return the stems of a side's title, and of what it stands under."""
        text = " ".join([*reversed(side.above), side.title])
        if text not in self._subjects:
            self._subjects[text] = dict(self._stems(split(text)[:40], _AROUND))
        return self._subjects[text]

    def _stems(self, words: Iterable[str], part: float) -> Iterator[tuple[str, tuple[str, float]]]:
        analyser = self._analyser
        for word in words:
            if word not in analyser.stop_words:
                yield analyser.stems(word)[0], (word, part)

    def _rarity(self, word: str) -> float:
        """Return 1 for a word that a couple of passages have, down to 0 for one that all have."""
        size = self.reader.size + SMALL_VAULT
        return math.log(size / max(self._count(word), 2)) / math.log(size / 2)

    def _recurs(self, word: str) -> bool:
        return self._count(word) > 1 or len(self._tokens(word)) > 1 or self._is_a_name(word)

    def _is_a_name(self, word: str) -> bool:
        return self.reader.count(store.any_of("names", [store.token(word)])) > 0

    def _count(self, word: str) -> int:
        if word not in self._counts:
            having = (Occur.Must, store.any_of("words", [store.token(word)]))
            self._counts[word] = self.reader.count(Query.boolean_query([having, self._first_hand]))
        return self._counts[word]

    def _tokens(self, word: str) -> list[str]:
        if word not in self._forms:
            forms = forms_of(word, self.reader, self._analyser, similar=False)
            self._forms[word] = list(map(store.token, forms))
        return self._forms[word]

    @cached_property
    def _first_hand(self) -> Condition:
        retelling = [(Occur.Should, query) for _, query in (not_quoting(), only_claims())]
        return Occur.MustNot, Query.boolean_query(retelling)


def with_desk(view: View, work: Callable[[Desk], T]) -> T:
    """Run `work` on a view that is only read, and return its result."""
    return index.with_reader(view, lambda reader: work(Desk(view, reader)))
