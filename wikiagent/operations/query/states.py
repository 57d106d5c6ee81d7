"""Works out whether a passage still holds, from the claims and the pages behind it."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from wikiagent.catalog.sources import is_outdated_copy
from wikiagent.catalog.view import View
from wikiagent.claims.state_types import PassageState
from wikiagent.markdown.passages import ends_sentence
from wikiagent.search.snippet import matches
from wikiagent.search.store import IndexedPassage
from wikiagent.search.terms import ParsedQuery
from wikiagent.vault.settings import CLAIM_TYPES

if TYPE_CHECKING:
    from wikiagent.claims.evidence import Mark
    from wikiagent.claims.ledger import Ledger

_WEIGHTS = {"current": 1, "review": 1, "conflict": 1, "proposed": 0.9, "scheduled": 0.9}
_ENDED = 0.8
_EVERYDAY = ("", "active", "completed", "done", "draft", "in-progress", "published", "stable")


class PassageStatus(NamedTuple):
    """A passage's state, with the pages that hold in its place or dispute it."""

    state: PassageState
    successors: list[str]
    rivals: list[str]

    @property
    def weight(self) -> float:
        return _WEIGHTS.get(self.state, _ENDED)


class States:
    """Gives the state of passages in one view. It loads the ledger only when it must."""

    def __init__(self, view: View, as_of: str | None = None) -> None:
        """`as_of` is the date at whose end claims are judged, if not now."""
        self._view, self._as_of = view, as_of

    @cached_property
    def ledger(self) -> Ledger:
        from wikiagent.claims import times
        from wikiagent.claims.ledger import Ledger
        from wikiagent.claims.state import Clock

        return Ledger(self._view, Clock(times.now(), self._as_of and times.end_of(self._as_of)))

    def judge(
        self, request: ParsedQuery, piece: IndexedPassage
    ) -> tuple[IndexedPassage, PassageStatus]:
        """Returns the part of a passage that is to be shown, and its status."""
        if piece.values:
            piece = _best_property(request, piece)
        if self._has_no_history(piece.page):
            return piece, PassageStatus("current", [], [])
        from wikiagent.claims import evidence

        ledger = self.ledger
        state = evidence.state_of(ledger, *_span(piece))
        if state == "current":
            return piece, PassageStatus(state, [], [])
        marks = [m for m in evidence.marks(ledger, *_span(piece)) if m.state != "current"]
        if marks and not self.is_claim(piece.path):
            part = _unaffected_part(request, piece, marks)
            if part and evidence.state_of(ledger, *_span(part)) == "current":
                return part, PassageStatus("current", [], [])
        successors, rivals = (
            ledger.relations.successors(piece.page),
            ledger.relations.rivals(piece.page),
        )
        for mark in marks:
            if mark.state == "conflict":
                found = filter(None, map(ledger.claim_by_id, mark.judged.contradicted_by))
                rivals += [rival.claim.path for _, rival in found]
            elif mark.state not in _WEIGHTS:
                successors += [live.claim.path for live in mark.slot.live]
        return piece, PassageStatus(
            state, list(dict.fromkeys(successors)), list(dict.fromkeys(rivals))
        )

    def state_of(self, page: str, path: str, first: int, last: int) -> PassageState:
        """Returns the state of some lines of a page, or of its source's text."""
        if self._has_no_history(page):
            return "current"
        from wikiagent.claims import evidence

        return evidence.state_of(self.ledger, path, first, last)

    def is_claim(self, path: str) -> bool:
        return self.ledger.record_index.is_record(path)

    def pages_with_history(self) -> list[str]:
        """Returns every page that may have a passage which is not current."""
        from wikiagent.claims.repeats import repeating_pages

        view = self._view
        pages = {path for _, path in view.values("status")}
        for path in self.ledger.record_index.related_pages():
            relations = self.ledger.relations
            pages.update([path], relations.predecessors(path), relations.rivals(path))
        ended = view.having("status", "superseded") + view.having("status", "retracted")
        pages.update(repeating_pages(view, ended))
        pages.update(path for _, path in view.values("sha256") if is_outdated_copy(view, path))
        cited = {path for _, path in view.values("key")}
        for sha in view.distinct("source_sha256"):
            for source in view.having("sha256", sha) + view.having("earlier_sha256", sha):
                links = view.links_from(source)
                cited.update([source], (e.dest for e in links if e.dest and e.prop == "raw"))
        return sorted(pages | cited | {e.source for path in cited for e in view.links_to(path)})

    def _has_no_history(self, path: str) -> bool:
        """Tells, without the ledger, that nothing can have replaced or disputed a page.

        Loading the rules of claims takes as long as a search, and many vaults have none.
        """
        page = self._view.page(path)
        plain = page and page.status in _EVERYDAY and page.type not in CLAIM_TYPES
        return bool(plain) and not (self._has_records or is_outdated_copy(self._view, path))

    @cached_property
    def _has_records(self) -> bool:
        return self._view.may_have_records()


def _span(piece: IndexedPassage) -> tuple[str, int, int]:
    return piece.path, piece.line, piece.line + piece.text.count("\n")


def _unaffected_part(
    request: ParsedQuery, piece: IndexedPassage, marks: list[Mark]
) -> IndexedPassage | None:
    """Returns the sentences or list item that matched, if these claims do not touch it."""
    from wikiagent.claims.evidence import mentions

    blocks: list[tuple[int, list[str]]] = []
    for number, line in enumerate(piece.text.split("\n"), piece.line):
        above = blocks[-1][1][-1].strip() if blocks else ""
        if not above or ends_sentence(above) or line.startswith(("- ", "* ", "|", "#")):
            blocks.append((number, []))
        blocks[-1][1].append(line)
    best, most = None, 0.0
    for first, lines in blocks:
        text, last = "\n".join(lines).rstrip(), first + len(lines) - 1
        worth = 0 if text.startswith("#") else matches(request, text)
        if worth and any(
            (mark.lines.first <= last and first <= mark.lines.last)
            or mentions(text, mark.judged.claim.value)
            for mark in marks
        ):
            return None
        if worth > most:
            best, most = piece._replace(line=first, text=text), worth
    return best


def _best_property(request: ParsedQuery, piece: IndexedPassage) -> IndexedPassage:
    """Narrows a passage of frontmatter to the line that matched best."""

    def worth(numbered: tuple[int, str]) -> tuple[float, bool, bool]:
        line = numbered[1]
        value = (line.partition(": ")[2] or line).strip(" \t\r-\"'[]")
        searched = value[:4] in piece.values and not line.startswith(("title:", "raw:", "origin:"))
        return searched * matches(request, value), line.startswith("summary:"), searched

    number, text = max(enumerate(piece.text.split("\n"), piece.line), key=worth)
    return piece._replace(line=number, text=text.rstrip())
