"""The two sides of a pair: passages and claims, each with an id that a verdict can name."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256

from wikiagent.catalog.dates import Dates
from wikiagent.catalog.quoting import quotable_or_empty
from wikiagent.catalog.sources import source_at
from wikiagent.claims.quotes import bare
from wikiagent.claims.record import Claim
from wikiagent.markdown.citations import without_citations
from wikiagent.markdown.items import Item, ancestors, items
from wikiagent.markdown.links import DEFINITION_LINE
from wikiagent.markdown.struck import without_struck
from wikiagent.sources.statements import plain
from wikiagent.sources.text import body_of

PAGE_DIGITS, _OWN_DIGITS = 4, 6
_LEVELS_SHOWN, _LABEL_CHARS = 3, 20
_SHORT_PARAGRAPH = 900
_LIST_NUMBER = re.compile(r"^\(?\d{1,3}(?:\.\d{1,3})*[.)]\s+")


@dataclass(frozen=True, eq=False)
class Side:
    """A statement in a file or, with `claim`, what a claim quotes."""

    page: str
    path: str
    line: int
    text: str
    date: str | None
    title: str
    above: tuple[str, ...] = ()
    """The words of the headings and list items that it stands under, outermost first."""
    claim: Claim | None = None
    subject: str = ""
    """What it stands directly under, even if that is the title."""

    @cached_property
    def words(self) -> str:
        return as_read(self.text)

    @cached_property
    def prose(self) -> str:
        """Its words without addresses."""
        return re.sub(r"https?://\S+", "", self.words)

    @property
    def unnumbered(self) -> str:
        """Its prose without the number that it has in a list, which is no figure."""
        return _LIST_NUMBER.sub("", self.prose)

    @property
    def is_label(self) -> bool:
        """Whether it only gives a link, an image, a caption or its document's own date."""
        if (defined := re.match(DEFINITION_LINE, self.text)) and "/" in defined[2]:
            return True
        rest = re.sub(r"[\d/.-]{8,10}|\[.\]", "", self.prose).strip()
        is_dateline = self.date is not None and self.date in self.words
        may_be_label = is_dateline or self.prose != self.words or rest[-1:] in ":"
        return may_be_label and len(rest) < _LABEL_CHARS

    @cached_property
    def heading(self) -> str:
        return " > ".join(self.above)

    @property
    def last_line(self) -> int:
        return self.line + self.text.count("\n")

    @cached_property
    def fingerprint(self) -> str:
        if claim := self.claim:
            return claim_fingerprint(claim, self.date)
        return fingerprint(self.text, self.subject, self.date)

    @property
    def id(self) -> str:
        return (
            self.claim.id if self.claim else page_code(self.page) + self.fingerprint[:_OWN_DIGITS]
        )


def as_read(text: str) -> str:
    """Return an item's words on one line, without its marker, markup and struck-out words."""
    return plain(without_marker(without_struck(without_citations(text))))


def without_marker(text: str) -> str:
    return re.sub(r"^[\s>]*(?:(?:[-*+•]|#{1,6})\s+)?", "", text)


def fingerprint(text: str, subject: str, date: str | None) -> str:
    """Hash what a verdict rests on. It outlives a new line number, file name or wrapping."""
    return _hash(bare(text), bare(subject), date or "")


def claim_fingerprint(claim: Claim, date: str | None) -> str:
    return _hash(claim.key, claim.scope, claim.value, bare(claim.quote), date or "")


def pair_name(one: str, other: str) -> str:
    """Return the hash of two fingerprints, in either order."""
    return _hash(*sorted((one, other)))[:20]


def page_code(page: str) -> str:
    return _hash(page)[:PAGE_DIGITS]


def _hash(*parts: str) -> str:
    return sha256("\0".join(parts).encode(errors="replace")).hexdigest()


class PageStatements:
    """The first-hand statements of a page or, for a source, of its latest text."""

    def __init__(self, dates: Dates, page: str) -> None:
        view = dates.view
        about, source = view.page(page), source_at(view, page)
        self._dates, self.page, self.title = dates, page, about.title if about else ""
        self.path = source.latest.text if source else page
        self.text = quotable_or_empty(view, self.path)
        self._is_source = source is not None
        self._body = body_of(view.meta(page), self.text)
        self._items = items(self.text)
        self._sides: dict[int, Side] = {}

    def within(self, first: int = 1, last: int = 2**31) -> Iterator[Side]:
        """Yield the statements that have a line in this range."""
        for at, item in enumerate(self._items):
            if item.line > last:
                break
            if item.line + item.text.count("\n") >= first and self._states(at, item):
                yield from [] if (side := self._side(at)).is_label else [side]

    def paragraph(self, side: Side) -> list[Side]:
        """Return the sentences of a statement's paragraph or, of a long one, those next to it."""
        places = [(item.line, item.text) for item in self._items]
        at = places.index((side.line, side.text))
        block = self._items[at].block
        own = [n for n in range(block, len(self._items)) if self._items[n].block == block]
        if self._items[own[-1]].end - self._items[block].start > _SHORT_PARAGRAPH:
            own = [n for n in own if abs(n - at) <= 1]
        sides = (self._side(n) for n in own if self._states(n, self._items[n]))
        return [each for each in sides if not each.is_label]

    def _states(self, at: int, item: Item) -> bool:
        if item.kind in ("heading", "code") or item.line not in self._body:
            return False
        is_header = item.kind == "row" and self._items[at - 1].kind != "row"
        if is_header or not any(map(str.isalpha, item.text)):
            return False
        if self._is_source:
            return True
        # What wiki wrote on a page only repeats a source or a claim.
        marker = self.text.rfind("wiki:", 0, item.start)
        is_generated = marker > 0 and self.text[:marker].endswith("<!-- ")
        return not (is_generated or "<!--" in item.text or self._is_cited(item))

    def _is_cited(self, item: Item) -> bool:
        return self._dates.is_cited(self.path, item.line + item.text.count("\n"))

    def _side(self, at: int) -> Side:
        if at not in self._sides:
            item = self._items[at]
            above = [as_read(self._items[up].text) for up in ancestors(self._items, item)]
            self._sides[at] = Side(
                self.page,
                self.path,
                item.line,
                item.text,
                self._dates.at(self.path, item.line),
                self.title,
                tuple(each for each in reversed(above[:_LEVELS_SHOWN]) if each != self.title),
                subject=above[0] if above else "",
            )
        return self._sides[at]
