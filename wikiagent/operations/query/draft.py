"""Puts an answer together, in order of importance, within a budget."""

import math
from dataclasses import dataclass, field, replace

from wikiagent.claims.ledger import Ledger
from wikiagent.markdown.escape import printable
from wikiagent.operations.query.citations import Citation, evidence_for, format_citation
from wikiagent.operations.query.hits import Hit
from wikiagent.operations.query.lead import LeadLine, LeadSection
from wikiagent.search.snippet import matches
from wikiagent.search.terms import ParsedQuery


@dataclass(frozen=True)
class AnswerDraft:
    """An answer that is being put together.

    `lines` come before the passages. Each has the numbers of the citations that back it.
    """

    lines: list[tuple[LeadLine, list[int]]] = field(default_factory=list)
    citations: list[Citation] = field(default_factory=list)
    sections: list[LeadSection] = field(default_factory=list)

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
        return "\n\n".join(
            filter(None, [self.lead, *map(format_citation, self.citations), self.also])
        )

    def with_line(self, text: str) -> "AnswerDraft":
        return replace(self, lines=[*self.lines, (LeadLine(text), [])])

    def with_citation(self, hit: Hit) -> "AnswerDraft":
        citation = Citation(**vars(hit), number=len(self.citations) + 1)
        return replace(self, citations=[*self.citations, citation])


def _format_line(line: LeadLine, numbers: list[int]) -> str:
    """Writes a line of the lead with its citation numbers and pages.

    A claim with no citation is still traced, to its own record.
    """
    pages = [line.claim.path] if line.claim and not numbers else line.pages
    marks = [*(f"[{number}]" for number in numbers), *(f"({path})" for path in pages)]
    return "- " * line.indent + printable(" ".join([line.text, *marks]))


def tokens(text: str) -> int:
    """Estimates the tokens of a text, on the high side, without any model's tokenizer."""
    letters = sum(map(str.isalpha, text))
    ascii_letters = sum(map(str.isalpha, text.encode("ascii", "ignore").decode()))
    wide = sum(char >= "\u0900" for char in text)
    marks = len(text) - letters - text.count(" ")
    other_letters = max(0, letters - ascii_letters - wide)
    return math.ceil(ascii_letters / 4 + other_letters / 2 + wide + marks * 0.7)


def compose(
    ledger: Ledger,
    request: ParsedQuery,
    sections: list[LeadSection],
    caveat: str,
    hits: list[Hit],
    budget: float,
    scope: str | None,
) -> AnswerDraft:
    """Fills the budget with what holds, then its evidence, then passages, cut if need be."""
    draft = AnswerDraft()
    for section in sections:
        lines = draft.lines + [(line, []) for line in section.lines if not section.aside]
        longer = AnswerDraft(lines, [], [*draft.sections, section])
        if tokens(longer.text) > budget:
            if section.aside:
                break
            # Passages with no word on which of them holds would mislead.
            return draft.with_line("More is known than fits in this budget.")
        draft = longer
    if caveat and tokens(draft.with_line(caveat).text) <= budget:
        draft = draft.with_line(caveat)

    for at, (line, _) in enumerate(draft.lines):
        if line.claim:
            longer = draft.with_citation(evidence_for(ledger, request, line.claim, scope))
            lines = [*draft.lines]
            lines[at] = line, [len(longer.citations)]
            if tokens((longer := replace(longer, lines=lines)).text) <= budget:
                draft = longer
    # The reason for a change is given by the claim that made it.
    numbered = {line.claim.id: numbers for line, numbers in draft.lines if line.claim}
    lines = [
        (line, sorted({*numbers, *numbered.get(line.reason_from, ())}))
        for line, numbers in draft.lines
    ]
    draft = replace(draft, lines=lines)
    room = budget - tokens(draft.text)
    for hit in hits:
        if ledger.record_index.is_record(hit.path) or any(
            _repeats(request, hit, c) for c in draft.citations
        ):
            continue
        for form in (hit, replace(hit, line=hit.snippet.line, text=hit.snippet.text)):
            longer = draft.with_citation(form)
            if (cost := tokens(format_citation(longer.citations[-1])) + 2) <= room:
                draft, room = longer, room - cost
                break
    return draft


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
