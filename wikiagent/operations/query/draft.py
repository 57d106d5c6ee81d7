"""Puts an answer together, in order of importance, within a budget."""

import math
from dataclasses import dataclass, field, replace

from wikiagent.claims.ledger import Ledger
from wikiagent.markdown.escape import printable
from wikiagent.operations.query.citations import Citation, evidence_for, written
from wikiagent.operations.query.hits import Hit
from wikiagent.operations.query.lead import Holding, LeadLine
from wikiagent.search.snippet import matches
from wikiagent.search.terms import ParsedQuery


@dataclass(frozen=True)
class AnswerDraft:
    """`lines` come before the passages. Each has the numbers of the citations that back it."""

    lines: list[tuple[LeadLine, list[int]]] = field(default_factory=list)
    citations: list[Citation] = field(default_factory=list)
    holdings: list[Holding] = field(default_factory=list)

    @property
    def lead(self) -> str:
        return "\n".join(_spelt(line, numbers) for line, numbers in self.lines)

    @property
    def asides(self) -> list[LeadLine]:
        """What the wiki's records say of matters that the lesser passages touch."""
        return [line for holding in self.holdings if holding.aside for line in holding.lines]

    @property
    def also(self) -> str:
        lines = [_spelt(line, []) for line in self.asides]
        return "\n".join(["Also:", *lines]) if lines else ""

    @property
    def text(self) -> str:
        return "\n\n".join(filter(None, [self.lead, *map(written, self.citations), self.also]))

    def saying(self, text: str) -> "AnswerDraft":
        return replace(self, lines=[*self.lines, (LeadLine(text), [])])

    def citing(self, hit: Hit) -> "AnswerDraft":
        citation = Citation(**vars(hit), number=len(self.citations) + 1)
        return replace(self, citations=[*self.citations, citation])


def _spelt(line: LeadLine, numbers: list[int]) -> str:
    """A claim with no citation is still traced, to its own record."""
    pages = [line.claim.path] if line.claim and not numbers else line.pages
    marks = [*(f"[{number}]" for number in numbers), *(f"({path})" for path in pages)]
    return "- " * line.indent + printable(" ".join([line.text, *marks]))


def tokens(text: str) -> int:
    """A cautious estimate that needs no model's tokenizer."""
    letters = sum(map(str.isalpha, text))
    ascii_letters = sum(map(str.isalpha, text.encode("ascii", "ignore").decode()))
    wide = sum(char >= "\u0900" for char in text)
    marks = len(text) - letters - text.count(" ")
    other_letters = max(0, letters - ascii_letters - wide)
    return math.ceil(ascii_letters / 4 + other_letters / 2 + wide + marks * 0.7)


def compose(
    ledger: Ledger,
    request: ParsedQuery,
    holdings: list[Holding],
    caveat: str,
    hits: list[Hit],
    budget: float,
    scope: str | None,
) -> AnswerDraft:
    """What holds comes first; then its evidence; then passages, cut short if need be."""
    draft = AnswerDraft()
    for holding in holdings:
        lines = draft.lines + [(line, []) for line in holding.lines if not holding.aside]
        longer = AnswerDraft(lines, [], [*draft.holdings, holding])
        if tokens(longer.text) > budget:
            if holding.aside:
                break
            # Passages with no word on which of them holds would mislead.
            return draft.saying("More is known than fits in this budget.")
        draft = longer
    if caveat and tokens(draft.saying(caveat).text) <= budget:
        draft = draft.saying(caveat)

    for at, (line, _) in enumerate(draft.lines):
        if line.claim:
            longer = draft.citing(evidence_for(ledger, request, line.claim, scope))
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
            longer = draft.citing(form)
            if (cost := tokens(written(longer.citations[-1])) + 2) <= room:
                draft, room = longer, room - cost
                break
    return draft


def _repeats(request: ParsedQuery, hit: Hit, citation: Citation) -> bool:
    """Whether the passage adds next to nothing to one that is already cited."""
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
