"""Reports a page's state, and which of its passages are outdated or disputed."""

from dataclasses import dataclass

from wikiagent.claims import report
from wikiagent.claims.evidence import Mark, marks, state_of
from wikiagent.claims.ledger import Ledger
from wikiagent.claims.record import agree
from wikiagent.claims.relations import page_of
from wikiagent.claims.state_types import PassageState
from wikiagent.markdown.citations import cited_lines


@dataclass(frozen=True)
class MarkedPassage:
    """Lines that back or cite a claim which is not simply current."""

    line: int
    state: PassageState
    claim: report.ClaimInfo
    now: list[report.ClaimInfo]
    """The other claims that are live in its slot: its successor, or its rivals."""


@dataclass(frozen=True)
class PageState:
    state: PassageState
    superseded_by: list[str]
    """Paths, ending with the newest."""
    supersedes: list[str]
    contradicts: list[str]
    passages: list[MarkedPassage]


def page_state(ledger: Ledger, path: str) -> PageState:
    """Return the state of a page, with its relations and its passages that are not current."""
    found = _without_history(ledger, path, marks(ledger, path))
    passages = {
        (mark.lines.first, mark.judged.claim.id): MarkedPassage(
            mark.lines.first,
            mark.state,
            report.claim(ledger, mark.judged),
            [
                report.claim(ledger, other)
                for other in mark.slot.live
                if not agree(other.claim, mark.judged.claim)
            ],
        )
        for mark in found
        if mark.state != "current"
    }
    if own := ledger.claim_at(path):
        slot, judged = own
        related = (judged.superseded_by, judged.claim.supersedes, judged.contradicted_by)
        paths = [[slot.by_id[i].claim.path for i in ids if i in slot.by_id] for ids in related]
        return PageState(state_of(ledger, path), paths[0], paths[1], paths[2], [*passages.values()])
    owner, pages = page_of(ledger.view, path), ledger.relations
    return PageState(
        # No line is line 0, so this is the state of the file as a whole.
        state_of(ledger, path, 0),
        pages.successors(owner),
        pages.predecessors(owner),
        pages.rivals(owner),
        [*passages.values()],
    )


def _without_history(ledger: Ledger, path: str, found: list[Mark]) -> list[Mark]:
    """Drop the replaced values that are in a timeline's own words, still true of their day."""
    if not found or ledger.view.layout.kind(path) != "page":
        return found
    lines = (ledger.view.text(path) or "").split("\n")

    def is_entry(line: str) -> bool:
        return any(c.parts and c.parts.date and not c.is_quotation for c in cited_lines(line))

    return [
        m for m in found if not (m.state == "superseded" and is_entry(lines[m.lines.first - 1]))
    ]
