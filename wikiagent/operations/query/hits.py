"""A passage as a caller sees it: where it is written, and whether it still holds."""

from dataclasses import dataclass, field

from wikiagent.catalog.dates import Dates
from wikiagent.catalog.sources import readable_path, source_at
from wikiagent.claims.state_types import PassageState
from wikiagent.operations.query.states import PassageStatus
from wikiagent.search.snippet import Snippet, snippet
from wikiagent.search.store import IndexedPassage
from wikiagent.search.terms import ParsedQuery


@dataclass(frozen=True)
class Hit:
    path: str
    """The file in which `text` starts on `line`: a page, a raw file, or a source's text."""
    title: str
    line: int
    text: str
    score: float
    state: PassageState
    page: str
    """The wiki page that this belongs to. For a source's own words, its source page."""
    raw: str | None
    pdf_page: int | None
    """The page of a PDF, or the slide."""
    heading: str
    snippet: Snippet
    superseded_by: list[str]
    """What holds in its place: the pages that came after it, newest last, or the live claims."""
    contradicted_by: list[str]
    date: str | None = field(default=None, kw_only=True)
    """When it was written: `2023`, `2023-04` or `2023-04-03`. For a claim, its evidence's date."""
    partial: bool = field(default=False, kw_only=True)
    """In a search, whether the page lacks some of the query's words. Those are `missing`."""
    missing: list[str] = field(default_factory=list, kw_only=True)


def with_headings(found: Hit) -> str:
    """Returns a hit's text below its page's title and its heading, which may give its subject."""
    return f"{found.title}\n{found.heading}\n{found.text}"


def hit(
    dates: Dates, request: ParsedQuery, piece: IndexedPassage, score: float, status: PassageStatus
) -> Hit:
    """Turns an indexed passage into a `Hit`, which points at the raw file where it can."""
    view = dates.view
    source = source_at(view, piece.page)
    raw = source.latest.raw if source and view.exists(source.latest.raw) else None
    quoted = raw and piece.path != piece.page
    paged = quoted and raw and raw.lower().endswith((".pdf", ".pptx"))
    shown = snippet(request, piece.text, piece.line)
    return Hit(
        path=readable_path(view, piece.page, piece.path, piece.line, piece.text),
        title=piece.title,
        line=piece.line,
        text=piece.text,
        score=round(score, 4),
        state=status.state,
        page=piece.page,
        raw=raw,
        pdf_page=(piece.sheet or 1) if paged else None,
        heading=piece.heading,
        snippet=shown,
        superseded_by=status.successors,
        contradicted_by=status.rivals,
        date=_date(dates, piece, shown),
    )


def _date(dates: Dates, piece: IndexedPassage, shown: Snippet) -> str | None:
    meta = dates.view.meta(piece.page)
    if "recorded" in meta and "key" in meta:
        from wikiagent.claims import page
        from wikiagent.claims.evidence_date import evidence_date
        from wikiagent.claims.record import Claim

        if isinstance(record := page.read(piece.page, meta, str), Claim):
            return evidence_date(dates, record)
    # A passage of a chat can span days, and then has that of the words that were found.
    lines = shown.text.count("\n", 0, shown.highlights[0][0]) if shown.highlights else 0
    return dates.at(piece.path, shown.line + lines)
