"""Which sides may be compared, which have been judged, and which an id names."""

from functools import cached_property

from wikiagent.catalog import dismissals
from wikiagent.catalog.dates import Dates
from wikiagent.catalog.sources import source_at
from wikiagent.claims.evidence import Mark, marks
from wikiagent.claims.evidence_date import evidence_date
from wikiagent.claims.ledger import Ledger
from wikiagent.claims.quotes import bare
from wikiagent.claims.record import Claim
from wikiagent.claims.state import Slot
from wikiagent.reconcile.sides import PAGE_DIGITS, PageStatements, Side, page_code, pair_name
from wikiagent.sources.audience import NOT_FOR_PLANS, Audiences
from wikiagent.text.scopes import identity, levels

_RETELLING = ("analysis", "handoff", "relation", "verdict")


class Pairs:
    """The sides of one view, each file read once."""

    def __init__(self, ledger: Ledger) -> None:
        self.ledger, self.view = ledger, ledger.view
        self.dates = Dates(self.view)
        self._pages: dict[str, PageStatements] = {}
        self._claims: dict[str, Side] = {}
        self._marks: dict[str, list[Mark]] = {}

    @cached_property
    def audiences(self) -> Audiences:
        return Audiences(self.view)

    def statements(self, page: str) -> PageStatements:
        if page not in self._pages:
            self._pages[page] = PageStatements(self.dates, page)
        return self._pages[page]

    def is_evidence(self, page: str) -> bool:
        """Return whether a page is a source that stands, or a shared note in someone's words."""
        about, meta = self.view.page(page), self.view.meta(page)
        if not about or self.ledger.relations.state(page) not in ("current", "conflict"):
            return False
        if source_at(self.view, page):
            return meta.get("origin") != "statement"
        retells = about.type in (*NOT_FOR_PLANS, *_RETELLING) or "memory" in meta
        # A claim about it would be filed in a note that others can read.
        return about.kind == "page" and not (retells or about.confidential)

    def of_claim(self, claim: Claim) -> Side:
        """Return a claim as a side: at its quote, or else on its own page."""
        if claim.id not in self._claims:
            date = evidence_date(self.dates, claim)
            side = Side(claim.path, claim.path, 1, claim.value, date, claim.key, claim=claim)
            source = self.ledger.unrestricted_source(claim)
            about = source and claim.quote and self.view.page(source.page)
            if source and about and (text := self.ledger.unrestricted_text(source.latest.text)):
                line = found.first if (found := text.find(claim.quote)) else 1
                place = source.page, source.latest.text, line
                side = Side(*place, claim.quote, date, about.title, claim=claim)
            self._claims[claim.id] = side
        return self._claims[claim.id]

    def named(self, id: str) -> Side | None:
        """Return the side with this id, unless it has gone or changed."""
        if found := self.ledger.claim_by_id(id):
            return self.of_claim(found[1].claim)
        pages = filter(self.is_evidence, self._by_code.get(id[:PAGE_DIGITS], ()))
        sides = (side for page in pages for side in self.statements(page).within())
        return next((side for side in sides if side.id == id), None)

    def backed(self, side: Side) -> list[tuple[Slot, Claim]]:
        """Return the claims that a side backs, in whatever state."""
        if side.claim:
            found = self.ledger.claim_by_id(side.claim.id)
            return [(found[0], side.claim)] if found else []
        if side.path not in self._marks:
            is_quoted = side.path != side.page and self.ledger.backers(side.page)
            self._marks[side.path] = marks(self.ledger, side.path) if is_quoted else []
        return [
            (mark.slot, mark.judged.claim)
            for mark in self._marks[side.path]
            if mark.lines.first <= side.last_line and side.line <= mark.lines.last
            if _overlap(bare(mark.judged.claim.quote), bare(side.text))
        ]

    def may_compare(self, passage: Side, other: Side) -> bool:
        """Return whether two sides are of one scope, and the passage's readers may know the other.

        A narrower scope overrides, and so contradicts nothing. A claim that was recorded for a
        narrower scope may well rest on a wider one's sources.
        """
        own = self.audiences.of(passage.page)
        theirs = self.audiences.of(other.claim.path if other.claim else other.page)
        scopes = levels(identity(other.claim.scope)) if other.claim else [theirs.scope]
        return own.scope in scopes and own._replace(scope=theirs.scope).within(theirs)

    def is_judged(self, one: Side, other: Side) -> bool:
        """Return whether a pair was dismissed, or both of its sides back claims of one slot."""
        slots = {slot.address for slot, _ in self.backed(one)}
        if any(slot.address in slots for slot, _ in self.backed(other)):
            return True
        return bool(self._dismissed) and not self._dismissed.isdisjoint(self.names(one, other))

    def names(self, one: Side, other: Side) -> set[str]:
        """Return the names of a pair's dismissals: as passages, and as the claims they back."""

        def forms(side: Side) -> list[Side]:
            return [side, *(self.of_claim(claim) for _, claim in self.backed(side))]

        found = [(one, each) for each in forms(other)] + [(each, other) for each in forms(one)]
        return {dismissals.PAIR + pair_name(a.fingerprint, b.fingerprint) for a, b in found}

    @cached_property
    def _dismissed(self) -> set[str]:
        return dismissals.dismissed(self.view)

    @cached_property
    def _by_code(self) -> dict[str, list[str]]:
        pages: dict[str, list[str]] = {}
        for path in self.view.files("page"):
            pages.setdefault(page_code(path), []).append(path)
        return pages


def _overlap(quote: str, text: str) -> bool:
    """Tell whether a quote has words of this statement, as one line may hold several."""
    ends = (quote[:24], quote[-24:])
    return not quote or text.lstrip("-*+•") in quote or any(end in text for end in ends)
