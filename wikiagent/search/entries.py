"""Chooses what is searched of a page: its names, properties, body and, for a source, its text."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from operator import itemgetter
from typing import Any, NamedTuple

from wikiagent.catalog.dates import Dates
from wikiagent.catalog.quoting import quotable_text
from wikiagent.catalog.sources import source_at
from wikiagent.catalog.view import Page, View
from wikiagent.errors import WikiError
from wikiagent.markdown.citations import CITED_HEADING
from wikiagent.markdown.comments import value_without_comments
from wikiagent.markdown.passages import Passage, passages
from wikiagent.markdown.tables import is_table_rule, with_header
from wikiagent.search.store import IndexedPassage, IndexEntry, day_number, label, levels
from wikiagent.text.dates import parse_period
from wikiagent.text.languages import languages_of
from wikiagent.text.word_parts import COMPOUNDING
from wikiagent.vault.names import stem
from wikiagent.vault.settings import CLAIM_TYPES, Settings

# Properties that say nothing of the subject, or that are searched as names.
_BOOKKEEPING = frozenset(
    """id type status created updated recorded sha256 earlier_sha256 source_sha256 seal basis raw
    earlier origin private proposed by cssclasses publish permalink slug order lang language
    supersedes superseded_by contradicts contradicted_by depends_on sources title aliases
    valid_from valid_until since planner answered_by body_lines summary_from
    reader reread written_from
    earlier_dates""".split()  # noqa: SIM905
)
_RENAMED = ("type", "title", "aliases", "created", "updated", "sources")
_INLINE_TAG = re.compile(r"#(?<!\S#)([\w/-]*[^\W\d][\w/-]*)")
# The marks around generated text, and those that end a line which cites a source.
_MARK = re.compile(r"<!-- (?:/?wiki:[\w-]+|from:[0-9a-f.]+|saved:[0-9a-f ]+) -->")
_QUOTATION = re.compile(r"- (?:[\d-]{4,10}: )?“")
_LONGEST_NAMES, _LONGEST_HEADING = 1000, 200


class PageContent(NamedTuple):
    """All that `index_entry` needs of a page, so that it can run without the catalog."""

    page: Page
    meta: dict[str, Any]
    text: str
    source_path: str
    source_text: str
    dates: dict[str, list[tuple[int, tuple[str, ...]]]]
    """The dated spans of the page and of the source's text."""
    last_date: str


def read_content(view: View, dates: Dates, path: str) -> PageContent | None:
    """Reads a page for indexing.

    Returns None for what is never an answer: generated pages, the log, and records about records.
    """
    page = view.page(path)
    if not page or page.kind != "page" or page.unreadable:
        return None
    meta = view.meta(path)
    if page.type in ("verdict", "relation") and "recorded" in meta:
        return None
    # The note that is filed for a claim with no other source says what the claim's page does.
    if meta.get("origin") == "statement" and "sha256" in meta:
        return None
    source = source_at(view, path) if "sha256" in meta else None
    try:
        full = source and quotable_text(view, source.latest.text)
    except (WikiError, OSError):
        full = None
    source_path = source.latest.text if source else ""
    spans = {each: dates.spans(each) for each in (path, source_path) if each}
    last = dates.last(source_path or path)
    return PageContent(
        page, meta, quotable_text(view, path) or "", source_path, full or "", spans, last
    )


def index_entry(settings: Settings, content: PageContent) -> IndexEntry:
    """Splits a page into passages, and works out the labels and the date that filters use."""
    page, meta, text = content.page, content.meta, content.text

    def own(name: str) -> list[str]:
        return list(_strings(meta.get(settings.property_in(meta, name))))

    if page.type in CLAIM_TYPES and "key" in meta and page.summary:
        title, names = page.summary, [page.summary]
    else:
        title, names = page.title, [page.title, stem(page.path), *own("aliases")]
        names += _strings(meta.get("document")) if content.source_text else ()
    lines = "\n".join(dict.fromkeys(" ".join(name.split()) for name in names))[:_LONGEST_NAMES]
    pieces: list[IndexedPassage] = []

    saved = page.type == "analysis" and "question" in meta and "answered_by" not in meta
    end_of_answer = text.count("\n", 0, text.find("<!-- /wiki:answer -->")) if saved else 0
    quoting = ("Key passages", CITED_HEADING, "Related sources") if content.source_text else ()

    def add(path: str, passage: Passage, repeats: bool, sheet: int = 0, values: str = "") -> None:
        place = (page.path, path, passage.line, len(pieces), sheet)
        named = (title[:_LONGEST_HEADING], lines, passage.heading[:_LONGEST_HEADING])
        pieces.append(IndexedPassage(*place, repeats, *named, values, passage.text))

    for passage, quoted in _page_passages(text):
        add(
            page.path,
            passage,
            quoted or passage.heading in quoting or passage.line <= end_of_answer,
        )
    skipped = _BOOKKEEPING | {settings.property_in(meta, name) for name in _RENAMED}
    values = " ".join(v for key in meta if key not in skipped for v in _strings(meta[key]))
    if meta and (values.strip() or not pieces):
        block = text[: text.find("\n---", 3)].partition("\n")[2].rstrip()
        add(
            page.path,
            Passage(2, block, ""),
            saved or "summary_from" in meta,
            values=values.strip() or title,
        )
    if not pieces:
        add(page.path, Passage(1, "", ""), False)

    feeds = [match.start() for match in re.finditer("\f", content.source_text)]
    offset = 0
    for passage in _with_headers(passages(content.source_text)) if content.source_text else ():
        offset = content.source_text.index(passage.text, offset)
        sheet = bisect_right(feeds, offset) + 1 if feeds else 0
        offset += len(passage.text)
        add(content.source_path, passage, False, sheet)

    tags = [tag for value in own("tags") for tag in re.split(r"[,\s]+", value)]
    labels = [label("type", page.type), label("in", "".join(levels(page.scope)[-1:]))]
    labels += [label("scope", level) for level in levels(page.scope)]
    labels += [label("tag", level) for tag in (*tags, *_inline_tags(text)) for level in levels(tag)]
    dates = (*_strings(meta.get("published")), *_strings(meta.get("date")), page.updated)
    day = next(filter(None, map(_day, (*dates, *own("created"), stem(page.path)[:10]))), 0)
    days = [_days(content.dates[piece.path], piece, day) for piece in pieces]
    last = day_number(content.last_date)
    compounds = bool(COMPOUNDING & {*languages_of(content.source_text or text, settings.languages)})
    return IndexEntry(page.path, pieces, list(dict.fromkeys(labels)), days, last, compounds)


def _days(
    spans: list[tuple[int, tuple[str, ...]]], piece: IndexedPassage, page_day: int
) -> tuple[tuple[int, ...], int]:
    """Returns a passage's days, and the day that counts while it has none in the past."""
    if len(spans) > 1:
        first = bisect_right(spans, piece.line, key=itemgetter(0))
        stop = bisect_right(spans, piece.line + piece.text.count("\n"), key=itemgetter(0))
        spans = spans[first - 1 : stop]
    if not (within := [dates for _, dates in spans if dates]):
        return (), page_day
    days = tuple(dict.fromkeys(day_number(dates[0]) for dates in within))
    return days, day_number(within[0][-1]) if len(within[0]) > 1 else page_day


def _page_passages(text: str) -> Iterator[tuple[Passage, bool]]:
    """Yields a page's passages without our marks, and whether each quotes a source.

    A line that cites a source is a passage of its own.
    """
    start, lines_before, heading = 0, 0, ""
    for mark in [*_MARK.finditer(text), None]:
        end = mark.start() if mark else len(text)
        cited = mark and "from:" in mark[0]
        own = max(start, text.rfind("\n", start, end) + 1) if cited else end
        for first, last in ((start, own), (own, end)):
            part = text[first:last]
            quoted = first == own and bool(_QUOTATION.match(part))
            # Only at the top of a file can `---` begin frontmatter.
            cut = []
            for found in passages(f" {part}" if first else part) if part else ():
                heading = found.heading or heading
                if found.text.strip("-"):
                    cut.append(Passage(lines_before + found.line, found.text, heading))
            yield from ((passage, quoted) for passage in _with_headers(cut))
            lines_before += part.count("\n")
        start = mark.end() if mark else end


def _with_headers(found: list[Passage]) -> Iterator[Passage]:
    """Puts the rows of a table that was cut under its header too, as that names their figures."""
    header, previous, end = "", "", 0
    for passage in found:
        line, text, heading = passage
        if line > end + 1 or text[:1] != "|":
            header = previous = ""
        yield (Passage(line, text, with_header(heading, header)) if header else passage)
        for row in text.split("\n") if "|" in text else ():
            if "|" not in row:
                header = ""
            elif not header and is_table_rule(row):  # Further down, it is a row of dashes.
                header = " ".join(previous.split())
            previous, end, line = row, line, line + 1


def _day(text: str) -> int:
    """Returns a date as 20260304, or 0. A year or a month stands for its first day."""
    return day_number(parse_period(text) or "") if text else 0


def _inline_tags(text: str) -> list[str]:
    if not (found := list(_INLINE_TAG.finditer(text))):
        return []
    from wikiagent.markdown.scan import code_spans

    try:
        edges = [edge for span in code_spans(text) for edge in span]
    except WikiError:
        return []
    return [match[1] for match in found if not bisect_right(edges, match.start()) % 2]


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value_without_comments(value)
    elif isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)
