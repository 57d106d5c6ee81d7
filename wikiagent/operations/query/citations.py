"""Finds the evidence for a claim, and writes citations out as text."""

from collections.abc import Sequence
from dataclasses import dataclass
from textwrap import dedent
from typing import Literal

from wikiagent.catalog.dates import Dates
from wikiagent.catalog.sources import source_at
from wikiagent.claims.ledger import Ledger
from wikiagent.claims.report import ClaimInfo
from wikiagent.claims.state_types import LIVE
from wikiagent.markdown.escape import one_line, printable
from wikiagent.markdown.links import links_to_words
from wikiagent.markdown.passages import ends_sentence, sentences
from wikiagent.operations.query.hits import Hit, hit
from wikiagent.operations.query.lead import is_stated
from wikiagent.operations.query.states import PassageStatus
from wikiagent.operations.query.table_headers import heading_and_header
from wikiagent.search.store import IndexedPassage, levels
from wikiagent.search.terms import ParsedQuery
from wikiagent.text.dates import is_later

_LONGEST_QUOTE = 1500
_ALONE, _IN_CONTEXT = 300, 700

Order = Literal["latest", "earlier"]


@dataclass(frozen=True)
class Citation(Hit):
    number: int
    """As in `[2]` in the answer."""
    order: Order | None = None
    """Its place in time among the statements about one thing. Unlike `state`, it is no record."""
    stated: bool = False
    """It is the note that files a claim. The lead says the same, so an answer does not quote it."""


def evidence_for(
    ledger: Ledger,
    request: ParsedQuery,
    claim: ClaimInfo,
    scope: str | None,
    *,
    in_context: bool = True,
) -> Hit:
    """Returns the lines that a claim quotes, or the title that is its value, or its own record."""
    view = ledger.view
    source = source_at(view, claim.sources[0]) if claim.sources else None
    origin = view.page(source.page) if source else None
    # An ADR that states its decision in no one sentence is recorded by its title.
    is_title = origin and origin.title.endswith(claim.value) and not is_stated(ledger, claim)
    words = claim.quote or (claim.value if is_title else "")
    if scope and origin and not all(map(str.__eq__, levels(origin.scope), levels(scope))):
        source = None  # An answer for one scope does not quote another's sources.
    text = ledger.unrestricted_text(source.latest.text) if source else None
    lines = text.find(words) if text else None
    if source and text and lines:
        page, path, line = source.page, source.latest.text, lines.first
        whole = "\n".join(text.lines[line - 1 : lines.last]).strip()
        whole += _rest_of_sentence(whole, text.lines[lines.last : lines.last + 3])
        # What holds is shown with its surroundings, and what has ended by its own words.
        room = _IN_CONTEXT if claim.state in LIVE and in_context else _ALONE
        quote = _around(words, whole, room) if words in whole else whole
        before = "".join(text.lines[:line])
        sheet = before.count("\f") + 1
    else:
        page = path = claim.path
        line, sheet = view.property_line(path, "summary"), 0
        quote = (view.text(path) or "").split("\n")[line - 1].removeprefix("summary:").strip(' \r"')
    about = view.page(page)
    title = (about.summary if page == claim.path else about.title) if about else page
    piece = IndexedPassage(
        page, path, line, 0, sheet, False, title, "", "", "", quote[:_LONGEST_QUOTE]
    )

    def paths(ids: list[str]) -> list[str]:
        return [found[1].claim.path for found in map(ledger.claim_by_id, ids) if found]

    status = PassageStatus(claim.state, paths(claim.superseded_by), paths(claim.contradicted_by))
    return hit(Dates(view), request, piece, 0, status)


def _around(quote: str, lines: str, room: int) -> str:
    """Returns a quote with as many whole sentences of its lines as fit, the nearest first."""
    start = lines.index(quote)
    end = start + len(quote)
    spans = [(each.start, each.start + len(each.text)) for each in sentences(lines)]
    for first, last in sorted(spans, key=lambda span: max(span[0] - end, start - span[1])):
        if max(end, last) - min(start, first) <= room:
            start, end = min(start, first), max(end, last)
    return lines if len(lines) <= room else lines[start:end]


def _rest_of_sentence(quote: str, following: list[str]) -> str:
    """Returns the rest of a sentence that a quote cuts off, as lines of wrapped text do."""
    found = sentences("\n".join([quote, *following]))
    cut = next((s for s in found if s.start < len(quote) < s.start + len(s.text)), None)
    return cut.text[len(quote) - cut.start :] if cut and ends_sentence(cut.text) else ""


def where(hit: Hit, *, raw_named: bool = False) -> str:
    """Returns a note in brackets of the date, the PDF's page and the state, or "" if none."""
    of = "" if raw_named else f" of {hit.raw}"
    notes = [hit.date] if hit.date else []
    notes += [f"page {hit.pdf_page}{of}"] if hit.pdf_page else []
    if hit.state != "current":
        notes.append(hit.state)
    if hit.superseded_by:
        notes.append(f"see {hit.superseded_by[-1]}")
    return f" ({'; '.join(notes)})" if notes else ""


def titled(citation: Citation) -> str:
    """Returns a citation's number and title, with the heading that a dated statement is under."""
    written = heading_and_header(citation)[0]
    heading = links_to_words(written).strip("*_ ") if citation.date else ""
    tells = heading and heading not in citation.title and written not in citation.text
    under = f" › {one_line(heading, 60)}" if tells and str(citation.date) not in heading else ""
    return printable(f"[{citation.number}] {citation.title}{under}")


def captions(citations: Sequence[Citation]) -> dict[int, str]:
    """Returns the lines that part a history, by the number of the citation that each is above."""
    found: dict[int, str] = {}
    latest = next((each for each in citations if each.order == "latest"), None)
    for each in citations[citations.index(latest) + 1 :] if latest else ():
        caption = "Earlier:" if each.order == "earlier" else "Related:"
        if latest and is_later(each.date, latest.date):
            caption = "Mentioned later:"
        if caption not in [*found.values()][-1:]:
            found[each.number] = caption
    return found


def excerpt(hit: Hit) -> str:
    first, _, rest = printable(hit.text).partition("\n")
    return f"{printable(heading_and_header(hit)[1])}\n{first}\n{dedent(rest)}".strip()


def format_citations(citations: Sequence[Citation]) -> str:
    above = captions(citations)
    return "\n\n".join(
        "\n".join(filter(None, [above.get(each.number), format_citation(each)]))
        for each in citations
    )


def format_citation(citation: Citation) -> str:
    """Writes a citation as a heading and its quoted passage.

    Each line of the passage is marked, so that none can pass for the answer's own words.
    """
    head = f"{titled(citation)}, {citation.path}:{citation.line}{where(citation)}"
    if citation.stated:
        return printable(head)
    return "\n".join(
        [printable(head), *(f"> {line}".rstrip() for line in excerpt(citation).split("\n"))]
    )
