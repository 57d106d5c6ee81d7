"""An entry of a timeline, and the choice of which entries are wanted."""

from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal, NamedTuple

from tantivy import Occur, Query

from wikiagent.claims.state_types import PassageState
from wikiagent.search import pool, store
from wikiagent.search.filters import Condition, applying_in
from wikiagent.search.terms import SIMILAR, ParsedQuery
from wikiagent.text.words import is_unspaced, split

Event = Literal["said", "learned", "replaced", "disputed", "proposed", "rejected", "retracted"]


@dataclass(frozen=True)
class TimelineEntry:
    date: str
    event: Event
    """`said` is a statement that no one has recorded. The others are what happened to a claim."""
    text: str
    """A statement's own text, which starts on `line` of `path`. For a claim, its value."""
    path: str
    line: int
    page: str
    title: str
    """That of the page, or of a claim's source."""
    heading: str = ""
    state: PassageState = "current"
    key: str = ""
    scope: str = ""
    quote: str = ""
    replaces: list[str] = field(default_factory=list)
    """The values that a claim replaced."""
    disputes: list[str] = field(default_factory=list)
    """The values that it is in conflict with."""


class Selection(NamedTuple):
    """Which entries are wanted. `since` and `until` are periods, and inclusive."""

    subject: ParsedQuery | None = None
    since: str = ""
    until: str = ""
    scope: str = ""
    limit: int = 50

    def covers(self, date: str) -> bool:
        """Return whether a date is in the period. As in a search, it counts by its first day."""
        first = f"{date}-01-01"[:10]
        return first >= self.since and first[: len(self.until)] <= self.until

    def conditions(self) -> list[Condition]:
        """Return the conditions on a passage of the index that may hold an entry."""
        found = [applying_in(self.scope)] if self.scope else []
        for forms in self._wanted():
            tokens = list(map(store.token, forms))
            places = [store.any_of(name, tokens) for name in ("words", "heading", "names")]
            found.append((Occur.Must, Query.boolean_query([(Occur.Should, p) for p in places])))
        phrases = self.subject.phrases if self.subject else []
        return found + [(Occur.Must, pool.phrase(phrase)) for phrase in phrases]

    def is_named_in(self, words: list[str]) -> bool:
        """Return whether these words have all of the subject, with each number in its place."""
        if not self.subject:
            return True
        present = set(words)
        if any(present.isdisjoint(forms) for forms in self._wanted()):
            return False
        forms = {term.word: term.forms for term in self.subject.terms}
        return all(
            any(b == number and a in forms[label] for a, b in pairwise(words))
            for label, number in pairwise(split(self.subject.text))
            if number.isdecimal() and label in forms
        )

    def is_touched_by(self, words: list[str]) -> bool:
        """Return whether these words have any of the subject's."""
        return any(not forms.isdisjoint(words) for forms in self._wanted())

    def _wanted(self) -> list[set[str]]:
        """Return, for each word of the subject, the words that may stand for it."""
        return [
            {form for form, share in term.forms.items() if share > SIMILAR}
            for term in (self.subject.terms if self.subject else ())
            # A pair of characters may span two words, so that no text needs to have it.
            if term.found or not is_unspaced(term.word) or len(term.word) == 1
        ]
