"""Checks a plan's statements against their evidence, and makes each a cited line."""

import re

from wikiagent.errors import WikiError
from wikiagent.markdown.citations import cited_line, cited_lines, passage_anchor
from wikiagent.markdown.escape import inline, one_line, unescape
from wikiagent.markdown.links import WIKILINK, links_to_words
from wikiagent.markdown.tables import escape_bars
from wikiagent.operations.ingest.plan import escape
from wikiagent.operations.ingest.plan.checker import SHORTEST_QUOTE, Checker
from wikiagent.operations.ingest.plan.schema import Point
from wikiagent.sources.source_page import place
from wikiagent.sources.statements import page_at
from wikiagent.sources.text import SourceText
from wikiagent.vault.names import stem

_LABEL_CHARS = 60


def check_points(
    checker: Checker,
    at: str,
    points: list[Point],
    path: str,
    source: SourceText,
    opening: str,
    columns: int = 0,
    is_dated: bool = False,
) -> list[tuple[str, str]]:
    """Check statements, and return each one's finished line after its source's page."""
    lines = []
    for number, point in enumerate(points):
        text = _check_text(checker, f"{at}[{number}].text", point.text, path, source, columns)
        if found := _check_evidence(checker, f"{at}[{number}]", point, path, source):
            page, sha256, citation, line = found
            has_date = re.match(r"\d{4}(?:-\d\d){0,2}: ", text)
            date = _date(checker, page, sha256, line) if is_dated and not has_date else None
            start = f"{opening}{date}: " if date else opening
            lines.append((page, cited_line(sha256, text, citation, start)))
    return lines


def _check_text(
    checker: Checker, at: str, text: str, path: str, source: SourceText, columns: int
) -> str:
    """Return a statement's words as Markdown: for a row, its cells."""
    link, text = linker(checker, at, source, path), checker.check_secrets(at, text)
    given = text.strip().removeprefix("| ").removesuffix(" |").split(" | ") if columns else [text]
    cells = [escape.line(cell, link) for cell in given]
    if not any(cells):
        checker.add_fault(at, "empty", "Say what the quote tells about this page.")
    elif columns and len(cells) != columns:
        checker.add_fault(at, "bad-row", f"Give {columns} cells, with ' | ' between them.")
    if not columns:
        return cells[0]
    return " ".join(escape_bars(cell) + " |" for cell in cells)


def _date(checker: Checker, page: str, sha256: str, line: int) -> str | None:
    versions = checker.source_text(page).source.versions
    return next(
        (checker.dates.at(v.text, line) for v in versions if v.sha256[:8] == sha256[:8]), None
    )


def _evidence_on_page(checker: Checker, quote: str, path: str) -> tuple[str, str, str, int] | None:
    """Return the evidence of the page's own line that has these words, to keep or reword it."""
    view, words = checker.change.view, _wording(quote)
    for cited in cited_lines(view.text(path) or "") if len(words) >= SHORTEST_QUOTE else ():
        if (
            cited.edited
            or not (parts := cited.parts)
            or words not in _wording(parts.opening + parts.words)
        ):
            continue
        place = parts.place.replace("\\|", "|")
        link = WIKILINK.match(place)
        if link and (page := view.follow(link[0], path)) and "sha256" in view.meta(page):
            return page, cited.source, f"{place}{parts.line}", parts.line
    return None


def _check_evidence(
    checker: Checker, at: str, point: Point, path: str, source: SourceText
) -> tuple[str, str, str, int] | None:
    """Check a statement's quote. Return its source's page and hash, its citation and line."""
    try:
        source = checker.source_text(point.source) if point.source else source
    except WikiError as error:
        checker.add_fault(f"{at}.source", error.code, error.message)
        return None
    if point.source and path and (obstacle := checker.audiences.obstacle(source.path, path)):
        checker.add_fault(f"{at}.source", "closed-page", f"{path} {obstacle}.")
    is_new = not path or path in checker.created
    if not (is_new or point.line or source.quotable.find(point.quote)) and (
        kept := _evidence_on_page(checker, point.quote, path)
    ):
        return kept
    if not (line := checker.check_quote(f"{at}.quote", point.quote, source, point.line)):
        return None
    where = place(checker.change, source.source.latest.raw, line, page_at(source.text, line))
    link = checker.change.link(source.path, _label(source), passage_anchor(source.sha256, line))
    return source.path, source.sha256, f"{link}, {where}", line


def linker(checker: Checker, at: str, source: SourceText, on: str) -> escape.Linker:
    """Return what writes the links of a text that is to stand on the page `on`."""

    def link(target: str, label: str) -> str:
        path = checker.resolve_link(at, target, source)
        known = path and on and path != on
        # A page must not name one that some of its readers may not know of.
        if not (path and known and checker.audiences.of(on).within(checker.audiences.of(path))):
            return inline(label or target)
        return checker.change.link(path, label or ("" if "/" in target else target))

    return link


def _wording(text: str) -> str:
    return " ".join(unescape(links_to_words(text)).split())


def _label(source: SourceText) -> str:
    """Return the label for citing a source. A long title is cut at its colon, as to `PEP 440`."""
    short = source.title.partition(": ")[0]
    if len(stem(source.path)) <= _LABEL_CHARS * 2 // 3:
        return stem(source.path)
    return short if 2 < len(short) <= 30 else one_line(source.title, _LABEL_CHARS)
