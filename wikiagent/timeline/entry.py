"""An entry of a timeline, and the choice of which entries are wanted."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import Literal

from tantivy import Occur, Query

from wikiagent.claims.state_types import PassageState
from wikiagent.search import pool, store
from wikiagent.search.filters import Condition, applying_in
from wikiagent.search.question import Asked
from wikiagent.search.terms import SIMILAR
from wikiagent.text.dates import is_later
from wikiagent.text.words import is_unspaced, split

_APART = "\n" * 4  # Too wide a gap for an identifier to span.
_words = lru_cache(maxsize=256)(split)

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


@dataclass(frozen=True)
class Selection:
    """Which entries are wanted. `since` and `until` are periods, and inclusive."""

    subject: Asked | None = None
    since: str = ""
    until: str = ""
    scope: str = ""
    limit: int = 50

    def covers(self, date: str) -> bool:
        """Return whether a date is in the period. As in a search, it counts by its first day."""
        first = f"{date}-01-01"[:10]
        return first >= self.since and not is_later(first, self.until)

    def conditions(self) -> list[Condition]:
        """Return the conditions on a passage of the index that may hold an entry."""
        found = [applying_in(self.scope)] if self.scope else []
        for forms in self._wanted:
            tokens = list(map(store.token, forms))
            places = [store.any_of(name, tokens) for name in ("words", "heading", "names")]
            found.append((Occur.Must, Query.boolean_query([(Occur.Should, p) for p in places])))
        phrases = self.subject.request.phrases if self.subject else []
        return found + [(Occur.Must, pool.phrase(phrase)) for phrase in phrases]

    def is_named_in(self, texts: Sequence[str]) -> bool:
        """Return whether these texts together have all of the subject, each number in its place."""
        if not self.subject:
            return True
        words = [word for text in texts for word in (*_words(text), "")]
        if any(forms.isdisjoint(words) for forms in self._wanted):
            return False
        request, identifiers = self.subject.request, self.subject.identifiers
        forms = {term.word: term.forms for term in request.terms}
        # A number that is in no identifier, as in "room 41", must follow the word before it.
        return all(each.occurs_in(_APART.join(texts)) for each in identifiers) and all(
            any(b == number and a in forms[label] for a, b in pairwise(words))
            for label, number in pairwise(_words(request.text))
            if number.isdecimal() and label in forms and number not in self._identifying
        )

    def is_touched_by(self, text: str) -> bool:
        """Return whether a text has any word of the subject."""
        return any(not forms.isdisjoint(_words(text)) for forms in self._wanted)

    @cached_property
    def _identifying(self) -> list[str]:
        """The words of the subject's identifiers."""
        identifiers = self.subject.identifiers if self.subject else ()
        return [word for each in identifiers for word in _words(each.text)]

    @cached_property
    def _wanted(self) -> list[set[str]]:
        """For each word of the subject, the words that may stand for it."""
        return [
            {form for form, share in term.forms.items() if share > SIMILAR}
            # No stemmer takes "RFCs" for a plural.
            | ({f"{term.word}s"} if term.word in self._identifying else set())
            for term in (self.subject.request.terms if self.subject else ())
            # A pair of characters may span two words, so that no text needs to have it.
            if term.found or not is_unspaced(term.word) or len(term.word) == 1
        ]
