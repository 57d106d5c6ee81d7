"""Puts an answer together, in order of importance, within a budget."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Literal

from wikiagent.claims.ledger import Ledger
from wikiagent.claims.report import ClaimInfo
from wikiagent.markdown.escape import printable
from wikiagent.operations.query.citations import (
    Citation,
    Order,
    captions,
    evidence_for,
    format_citation,
    format_citations,
)
from wikiagent.operations.query.found import Found
from wikiagent.operations.query.history import Cited
from wikiagent.operations.query.hits import Hit
from wikiagent.operations.query.lead import LeadLine, LeadSection, is_stated
from wikiagent.operations.query.table_headers import under_header
from wikiagent.search.snippet import matches
from wikiagent.search.terms import ParsedQuery
from wikiagent.text.tokens import tokens

Basis = Literal["claim", "statement"]


@dataclass(frozen=True)
class AnswerDraft:
    """An answer that is being put together.

    `lines` come before the passages. Each has the numbers of the citations that back it.
    """

    lines: list[tuple[LeadLine, list[int]]] = field(default_factory=list)
    citations: list[Citation] = field(default_factory=list)
    sections: list[LeadSection] = field(default_factory=list)
    found: Found = "answer"
    differs: list[int] = field(default_factory=list)
    """The numbers of the citations that give different values."""

    @property
    def basis(self) -> Basis | None:
        if any(not section.aside for section in self.sections):
            return "claim"
        return "statement" if self.citations else None

    def later_than(self, claim_id: str) -> list[int]:
        """Returns the numbers of the citations that are unjudged evidence after a claim."""
        return [n for line, numbers in self.lines if claim_id in line.after for n in numbers]

    @property
    def lead(self) -> str:
        return "\n".join(_format_line(line, numbers) for line, numbers in self.lines)

    @property
    def asides(self) -> list[LeadLine]:
        """The lines on matters that only the lesser passages touch."""
        return [line for section in self.sections if section.aside for line in section.lines]

    @property
    def also(self) -> str:
        lines = [_format_line(line, []) for line in self.asides]
        return "\n".join(["Also:", *lines]) if lines else ""

    @property
    def text(self) -> str:
        return "\n\n".join(filter(None, [self.lead, format_citations(self.citations), self.also]))

    def with_line(self, text: str) -> "AnswerDraft":
        return replace(self, lines=[*self.lines, (LeadLine(text), [])])

    def with_citation(self, hit: Hit, order: Order | None = None) -> "AnswerDraft":
        citation = Citation(**vars(hit), number=len(self.citations) + 1, order=order)
        return replace(self, citations=[*self.citations, citation])


def _format_line(line: LeadLine, numbers: list[int]) -> str:
    """Writes a line of the lead with its citation numbers and pages.

    A claim or a later statement with no citation is still traced, to its file.
    """
    own = line.claim or line.evidence
    pages = [own.path] if own and not numbers else line.pages
    marks = [*(f"[{number}]" for number in numbers), *(f"({path})" for path in pages)]
    return "- " * line.indent + printable(" ".join([line.text, *marks]))


def compose(
    ledger: Ledger,
    request: ParsedQuery,
    opening: list[str],
    sections: list[LeadSection],
    cited: list[Cited],
    budget: float,
    scope: str | None,
) -> AnswerDraft:
    """Fills the budget with what holds, then its evidence, then passages, cut if need be.

    `opening` says how to read the answer, so it comes first.
    """
    draft = AnswerDraft([(LeadLine(text), []) for text in opening])
    for section in sections:
        lines = draft.lines + [(line, []) for line in section.lines if not section.aside]
        longer = AnswerDraft(lines, [], [*draft.sections, section])
        if tokens(longer.text) > budget:
            if section.aside:
                break
            # Passages with no word on which of them holds would mislead.
            return draft.with_line("More is known than fits in this budget.")
        draft = longer
    plain, draft = [
        _with_evidence(
            draft,
            partial(evidence_for, ledger, request, scope=scope, in_context=more),
            ledger,
            budget,
        )
        for more in (False, True)
    ]
    draft = plain if len(plain.citations) > len(draft.citations) else draft

    room = budget - tokens(draft.text)
    for hit, order, differs in cited:
        # A later text that says the same again is news, and one side of a difference is no repeat.
        compared = [c for c in draft.citations if not (order or differs) or c.path == hit.path]
        if ledger.record_index.is_record(hit.path) or any(
            _repeats(request, hit, c) for c in compared
        ):
            continue
        for form in (hit, replace(hit, line=hit.snippet.line, text=hit.snippet.text)):
            longer = draft.with_citation(under_header(ledger.view, form), order)
            caption = captions(longer.citations).get(len(longer.citations), "")
            if (cost := tokens(caption + format_citation(longer.citations[-1])) + 2) <= room:
                sides = draft.differs + ([len(longer.citations)] if differs else [])
                draft, room = replace(longer, differs=sides), room - cost
                break
        else:
            if order == "latest" and not draft.citations:
                break  # An earlier statement alone would pass for the latest.
    return draft


def _with_evidence(
    draft: AnswerDraft, evidence_of: Callable[[ClaimInfo], Hit], ledger: Ledger, budget: float
) -> AnswerDraft:
    """Cites what backs each line of the lead, as far as the budget goes."""
    for at, (line, _) in enumerate(draft.lines):
        evidence = evidence_of(line.claim) if line.claim else line.evidence
        if evidence:
            evidence = under_header(ledger.view, evidence)
            same = (c.number for c in draft.citations if line.evidence and c.text == evidence.text)
            number = next(same, None)
            longer = draft if number else draft.with_citation(evidence)
            if line.claim and not number and is_stated(ledger, line.claim):
                note = replace(longer.citations[-1], title=f"Noted by {line.claim.by}", stated=True)
                longer = replace(longer, citations=[*draft.citations, note])
            lines = [*draft.lines]
            lines[at] = line, [number or len(longer.citations)]
            if tokens((longer := replace(longer, lines=lines)).text) <= budget:
                draft = longer
    # The reason for a change is given by the claim that made it.
    numbered = {line.claim.id: numbers for line, numbers in draft.lines if line.claim}
    lines = [
        (line, sorted({*numbers, *numbered.get(line.reason_from, ())}))
        for line, numbers in draft.lines
    ]
    return replace(draft, lines=lines)


def _repeats(request: ParsedQuery, hit: Hit, citation: Citation) -> bool:
    """Tells whether a passage adds next to nothing to one that is already cited."""
    words, known = hit.text.split(), set(citation.text.split())
    if hit.page != citation.page:
        return (
            citation.state in (hit.state, "current")
            and hit.state != "conflict"
            and known.issuperset(words)
        )
    if citation.text in hit.text:
        return (
            matches(request, hit.text) <= matches(request, citation.text)
            and len(hit.text) < 2 * len(citation.text) + 80
        )
    known.update(["#", *hit.title.split()])
    return sum(word not in known for word in words) <= len(words) // 5
