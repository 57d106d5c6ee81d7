"""Finds the statements in and around matching passages, and how well each fits a question.

A statement is an item of a file, read with what it stands under: "Accepted." below `## RFC 41`
is about RFC 41.
"""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from wikiagent.markdown.citations import without_citations
from wikiagent.markdown.items import Item, ancestors, items
from wikiagent.markdown.links import links_to_words
from wikiagent.markdown.struck import without_struck
from wikiagent.markdown.tables import is_table_rule
from wikiagent.search.question import Asked
from wikiagent.search.store import IndexedPassage
from wikiagent.text.words import split

# What a word counts for outside the statement itself.
_ABOVE, _EACH_LEVEL, _IN_TITLE, _NEXT_DOOR = 0.95, 0.7, 0.7, 0.55
_RETOLD = 0.9
_PAIR = 0.25  # Two of the question's words side by side.
_LENGTH, _USUAL_WORDS = 0.15, 12
_THIN, _CODE, _OTHER_THING = 0.5, 0.6, 0.3
_CITED_CHARS = 500
_RUN_ON = 40  # A subject carries this many items beyond the passage that names it.
_ADDRESS = re.compile(r"https?://\S+")

Shares = dict[int, float]
"""For each term of the question that a text has, by its index: how well it matches."""


class Reading(NamedTuple):
    """One text, matched with the question."""

    words: str
    """As it reads: without addresses, citations, or what is struck out."""
    shares: Shares
    pairs: float
    length: int


class FileItems:
    """The items of a file, or of a part of it, each matched with the question at first need."""

    def __init__(self, asked: Asked, text: str, lines_before: int = 0) -> None:
        self.asked, self.text, self.lines_before = asked, text, lines_before
        self.items = items(text)
        self._readings: dict[int, Reading] = {}
        self._under: dict[int, list[int]] = defaultdict(list)
        for at, item in enumerate(self.items):
            self._under[item.parent].append(at)

    def reading(self, at: int) -> Reading:
        if at not in self._readings:
            self._readings[at] = read(self.asked, self.items[at].text)
        return self._readings[at]

    def above(self, at: int) -> list[int]:
        return list(ancestors(self.items, self.items[at]))

    def neighbours(self, at: int) -> Iterator[int]:
        """Yield the items that go on from this one, or that it goes on from."""
        item = self.items[at]
        for other in (at - 1, at + 1):
            beside = self.items[other] if 0 <= other < len(self.items) else None
            if beside and (beside.block == item.block or beside.kind == item.kind == "prose"):
                yield other
        yield from self._under[at][:6]

    def run(self, at: int) -> range:
        """Return the items to cite for this one: with as much of its own context as fits.

        That is the rest of its paragraph and what is nested in it. If its subject is named only
        above it, it is also the rest of what stands under that subject.
        """
        found, parent = self.items, self.items[at].parent
        own, subject = (self.asked.weight(self.reading(n).shares) for n in (at, max(parent, 0)))
        shares_subject = parent >= 0 and subject > 0.8 * own
        first, last, room = at, at, _CITED_CHARS - len(self.reading(at).words)

        def belongs(other: int) -> bool:
            if not 0 <= other < len(found) or len(self.reading(other).words) > room:
                return False
            item, above = found[other], self.above(other)
            if item.block == found[at].block or (shares_subject and other == parent):
                return True
            if item.kind == "heading" or "<!--" in item.text:
                return False
            nested = found[at].block in above or at in above or (item.kind == "code" and other > at)
            return nested or (shares_subject and parent in above)

        while grown := [other for other in (last + 1, first - 1) if belongs(other)]:
            # Alternate, so that the statement stays near the middle.
            other = min(grown, key=lambda other: abs(other - at))
            room -= len(self.reading(other).words)
            first, last = min(first, other), max(last, other)
        return range(first, last + 1)


@dataclass(eq=False)
class FoundStatement:
    """An item of a file, and how well it fits the question."""

    file: FileItems
    index: int
    passage: IndexedPassage
    """A passage of the same file, at or just before the item."""
    title: Shares
    date: str | None = None
    score: float = 0
    """How likely it is to be the answer, as log odds against the other statements."""
    relevance: float | None = None
    """The reranker's log odds that it answers the question, if it was asked."""
    replaces: "FoundStatement | None" = None
    """An earlier statement whose value this one says was given up."""
    elsewhere: bool = False
    """Whether it is about a setting or a scope that the question does not name."""
    retold: tuple[Reading, ...] = ()
    """What pages say in its place. They often name a subject that it only implies."""

    @property
    def item(self) -> Item:
        return self.file.items[self.index]

    @property
    def line(self) -> int:
        return self.item.line + self.file.lines_before

    @property
    def own(self) -> Reading:
        return self.file.reading(self.index)

    @cached_property
    def above(self) -> list[Reading]:
        """What it stands under, nearest first."""
        return [self.file.reading(at) for at in self.file.above(self.index)]

    @cached_property
    def in_context(self) -> str:
        """Its words, on a line below its page's names and what it stands under."""
        above = (each.words for each in reversed(self.above))
        retold = (each.words for each in self.retold)
        return "\n".join([self.passage.names, *above, *retold, self.own.words])

    @cached_property
    def subject(self) -> Shares:
        """The question's terms in what it stands under. The nearer counts for more."""
        return _best([(each.shares, worth) for each, worth in self._levels])

    @cached_property
    def shares(self) -> Shares:
        """The question's terms in it and all around it."""
        near = [(self.file.reading(n).shares, _NEXT_DOOR) for n in self.file.neighbours(self.index)]
        near += [(each.shares, _RETOLD) for each in self.retold]
        return _best([(self.own.shares, 1), (self.subject, 1), (self.title, _IN_TITLE), *near])

    @cached_property
    def pairs(self) -> float:
        around = [*self._levels, *((each, 1) for each in self.retold)]
        return max([self.own.pairs, *(0.8 * each.pairs * worth for each, worth in around)])

    @cached_property
    def names_the_thing(self) -> bool:
        """Whether it has each of the question's identifiers."""
        return all(each.occurs_in(self.in_context) for each in self.file.asked.identifiers)

    @cached_property
    def is_header(self) -> bool:
        """Whether it only names a table's columns. With two, it may be a property and its value."""
        if self.item.kind != "row" or self.item.text.count("|") < 4:
            return False
        if any(self.file.items[up].kind == "row" for up in self.file.above(self.index)[:1]):
            return False
        below = self.file.text[self.item.end : self.item.end + 80].strip().partition("\n")[0]
        return self.index + 1 in self.file.neighbours(self.index) and is_table_rule(below)

    @cached_property
    def fit(self) -> float:
        """How much of the question it speaks of: about 1 for all of it."""
        fit = self.file.asked.weight(self.shares) + _PAIR * self.pairs
        fit /= 1 + _LENGTH * max(0, math.log((self.own.length + 1) / _USUAL_WORDS))
        # "Accepted." says much under a heading that names its subject.
        is_thin = self.own.length < 3 and not (self.subject and self.own.length)
        fit *= _THIN if is_thin or self.is_header else _CODE if self.item.kind == "code" else 1
        return fit if self.names_the_thing else fit * _OTHER_THING

    @cached_property
    def run(self) -> range:
        return self.file.run(self.index)

    def overlaps(self, other: "FoundStatement") -> bool:
        """Return whether the citation of `other` has this statement, or most of its citation."""
        shared = len(set(self.run) & set(other.run)) if self.file is other.file else 0
        return bool(shared) and (self.index in other.run or 2 * shared >= len(self.run))

    def cited(self) -> IndexedPassage:
        """Return it as a passage, with the neighbours that it needs in order to be understood."""
        file, run = self.file, self.run
        first, last = file.items[run[0]], file.items[run[-1]]
        text = file.text[first.start : last.end].partition(" <!-- from:")[0]
        headings = (file.items[at] for at in file.above(self.index))
        heading = next((h.text for h in headings if h.kind == "heading"), self.passage.heading)
        sheet = self.passage.sheet
        if sheet and not file.lines_before:
            sheet = file.text.count("\f", 0, first.start) + 1
        return self.passage._replace(
            line=first.line + file.lines_before,
            sheet=sheet,
            heading=heading.partition("\n")[0].strip("# \r")[:200],
            text=text,
        )

    @cached_property
    def _levels(self) -> list[tuple[Reading, float]]:
        levels, worth = [], _ABOVE
        for each in self.above:
            levels.append((each, worth))
            worth *= _EACH_LEVEL if each.shares else _ABOVE
        return levels


def statements_in(file: FileItems, pieces: Sequence[IndexedPassage]) -> Iterator[FoundStatement]:
    """Yield the statements in some passages of a file, and further ones under their subjects."""
    lines = {
        line - file.lines_before: piece
        for piece in pieces
        for line in range(piece.line, piece.line + piece.text.count("\n") + 1)
    }
    title = read(file.asked, pieces[0].names).shares
    taken: dict[int, IndexedPassage] = {}
    for at, item in enumerate(file.items):
        piece = lines.get(item.line)
        if not piece and item.parent in taken and "<!--" not in item.text:
            # Item 0 is the title, which all the file stands under.
            near = (up for up in file.above(at)[:3] if up and at - up < _RUN_ON)
            piece = taken[item.parent] if any(file.reading(up).shares for up in near) else None
        if piece:
            taken[at] = piece
            if item.kind != "heading" and file.reading(at).length:
                yield FoundStatement(file, at, piece, title)


def read(asked: Asked, text: str) -> Reading:
    """Match a text with the question."""
    text = re.sub(r" ?<!--.*?-->", "", text) if "<!--" in text else text
    if "[" in text:
        text = links_to_words(without_citations(text))
    text = without_struck(_ADDRESS.sub("", text) if "://" in text else text)
    words = split(text)
    shares: Shares = {}
    places = []
    for place, word in [pair for pair in enumerate(words) if pair[1] in asked.meanings]:
        for index, share in asked.meanings[word]:
            shares[index] = max(shares.get(index, 0), share)
        places.append((place, asked.meanings[word][0][0]))
    close = {
        (min(a, b), max(a, b))
        for (here, a), (there, b) in pairwise(places)
        if there - here <= 2 and 0 < abs(a - b) <= 2
    }
    pairs = math.fsum(min(asked.weights[a], asked.weights[b]) for a, b in close)
    return Reading(text, shares, pairs, len(words))


def _best(sources: list[tuple[Shares, float]]) -> Shares:
    """Return each term's best share, where each source counts for its given part."""
    best: Shares = {}
    for shares, part in sources:
        for term, share in shares.items():
            best[term] = max(best.get(term, 0), share * part)
    return best
