"""The brief: a source's text, and the part of the wiki that it touches, within a stated size."""

import json
import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice, takewhile
from typing import Any

from wikiagent.catalog.redact import RedactedView
from wikiagent.catalog.view import Page, View
from wikiagent.claims.ledger import Ledger
from wikiagent.command_line import shell_word
from wikiagent.errors import WikiError
from wikiagent.markdown import sections
from wikiagent.markdown.citations import OVERVIEW, cited_lines, without_marked_citations
from wikiagent.markdown.escape import one_line, printable
from wikiagent.operations.ingest.builtin.mentions import Concordance
from wikiagent.operations.ingest.plan.brief_claims import relevant_claims
from wikiagent.operations.ingest.plan.checker import Checker, section_hash
from wikiagent.operations.ingest.plan.related_pages import mentioned_pages
from wikiagent.operations.ingest.plan.schema import schema
from wikiagent.operations.ingest.plan.writer import pages_citing
from wikiagent.reconcile.items import OfferedPassage, WorkItem
from wikiagent.reconcile.sides import as_read
from wikiagent.sources.audience import NOT_FOR_PLANS
from wikiagent.sources.text import SourceText
from wikiagent.templates import template
from wikiagent.text import words
from wikiagent.text.stopwords import STOP_WORDS
from wikiagent.text.tokens import tokens
from wikiagent.vault.names import stem

BRIEF_CHARS = 60_000
SMALLEST_BRIEF = 8_000
BEYOND_SOURCE = 2_500
"""The most tokens that a brief adds to its source's text."""
_WIKI_SHARE = 0.3
_FOR_A_MODEL = 2_000
_MOST_SHOWN, _MOST_ITEMS = 8, 3
_CUT_NOTE, _HASH_NOTE = 45, 28
_MOST_TOPICS = 20
_MOST_LISTED = 400


@dataclass(frozen=True)
class Brief:
    source: str
    part: int
    parts: int
    text: str
    """All that a planner needs, as Markdown."""
    plan: dict[str, Any]
    """The fields that the plan starts with."""
    schema: dict[str, Any]
    items: list[WorkItem] = field(default_factory=list)
    """The first few that `reconcile` lists for this part."""


def brief(
    checker: Checker, source: SourceText, part: int, size: int, items: Sequence[WorkItem] = ()
) -> Brief:
    """Write one part of the brief from which an agent makes a plan for a source."""
    if size < SMALLEST_BRIEF:
        raise WikiError("usage", f"A brief needs at least {SMALLEST_BRIEF:,} characters.")
    types = ", ".join(t for t in checker.change.settings.types if t not in NOT_FOR_PLANS)
    fixed = len(template("ingest/brief.md")) + len(types) + 3 * len(source.path) + 300
    parts = split(source, size - fixed)
    if not 1 <= part <= len(parts):
        raise WikiError("usage", f"The brief of {source.path} has parts 1 to {len(parts)}.")
    start: dict[str, Any] = {"source": source.path, "version": source.sha256[:8]}
    start |= {"part": part} if len(parts) > 1 else {}
    start |= {"redo": True} if part == 1 and _has_lines(checker, source) else {}
    sized = "" if size == BRIEF_CHARS else f" --size {size}"
    more = f"Then go on: `wiki ingest {shell_word(source.path)} --brief --part {part + 1}{sized}`."
    written = partial(
        template,
        "ingest/brief.md",
        start=json.dumps(start, ensure_ascii=False)[1:-1],
        types=types,
        next=more if part < len(parts) else "",
    )
    lines = _lines_of(source, parts[part - 1])
    own = [item for item in items if item.passage.line in lines]
    allowance = BEYOND_SOURCE - tokens(written(material=""))
    text = written(material=material(checker, source, parts, part, size - fixed, allowance, own))
    return Brief(source.path, part, len(parts), text, start, schema(), own[:_MOST_ITEMS])


def for_tools(written: Brief) -> Brief:
    """Return the brief for a planner that has MCP tools and no shell.

    Only its opening, above the form of the plan, names commands.
    """
    more = f"Then call `ingest` as before, with `part` {written.part + 1}."
    opening = template("ingest/brief-tools.md", next=more if written.part < written.parts else "")
    return replace(written, text=opening + written.text[written.text.index("\n```json") :])


def _has_lines(checker: Checker, source: SourceText) -> bool:
    texts = (checker.change.view.text(path) or "" for path in pages_citing(checker, source.path))
    lines = (line for text in texts for line in cited_lines(text))
    versions = {each.sha256[:8] for each in source.source.versions}
    # A quotation of this version stays until a statement covers it.
    stays = source.sha256[:8]
    return any(c.source in versions and not (c.is_quotation and c.source == stays) for c in lines)


def split(source: SourceText, room: int) -> list[range]:
    """Split a source's text into parts that fit `room`.

    Spans of the text, of about equal size, that leave out nothing. They end at paragraphs.
    """
    text, limit = source.text, int((room - _frame(source)) * (1 - _WIKI_SHARE))
    parts: list[range] = []
    start = 0
    while (left := len(text) - start) > limit:
        even = left // -(-left // limit)
        low, high = start + even * 3 // 4, start + min(limit, even * 9 // 8)
        ends = (text.rfind(gap, low, high) for gap in ("\n#", "\n\n", "\n", ". ", " "))
        end = next((at + 1 for at in ends if at > 0), high)
        parts.append(range(start, end))
        start = end
    return [*parts, range(start, len(text))]


def material(
    checker: Checker,
    source: SourceText,
    parts: list[range],
    part: int,
    room: int,
    allowance: int = _FOR_A_MODEL,
    items: Sequence[WorkItem] = (),
) -> str:
    """Return the pages, claims and items that concern one part of a source, then that part's text.

    It has at most `room` characters, and `allowance` tokens more than the text.
    """
    span, lines = parts[part - 1], _lines_of(source, parts[part - 1])
    text = source.text[span.start : span.stop].replace("\f", "").strip("\n")
    claims, unrelated = relevant_claims(Ledger(checker.change.view), source.path, lines)
    ranked = _ranked(checker, source, lines)

    outline = _outline_size(checker.text_to_rewrite(ranked[0].path) or "") if ranked else 0

    def around(size: int, text: str) -> str:
        # The first page's hashes come before all else, so that it can be rewritten.
        reserved = min(outline, max(size, 0) * 2 // 3)
        size -= reserved
        earlier = _earlier(checker, source, size // 4) if part > 1 else ""
        rows = _cut_list(claims, (size - len(earlier)) // 3, "more that it may concern")
        rows += f"\n(Keys on other subjects, not shown: {unrelated:,}.)" if unrelated else ""
        work = _items(items, (size - len(earlier) - len(rows)) * 2 // 5)
        left = size - len(earlier) - len(rows) - len(work)
        return template(
            "ingest/material.md",
            pages=_pages(checker, source, ranked, left, reserved) or "None yet.",
            claims=rows.strip() or "None yet.",
            earlier=work + earlier,
            title=one_line(source.title, 120),
            part=f"part {part} of {len(parts)}" if len(parts) > 1 else "whole",
            # The text cannot hold its own hash, so it cannot close this fence.
            fence=source.sha256[:12],
            text=text,
        )

    size = min(room - _frame(source) - len(text), 4 * allowance)
    while size > 0 and tokens(around(size, "")) > allowance:
        size = size * 9 // 10
    return around(size, text)


def _lines_of(source: SourceText, span: range) -> range:
    first = source.text.count("\n", 0, span.start) + 1
    return range(first, first + source.text.count("\n", span.start, span.stop) + 1)


def _items(items: Sequence[WorkItem], room: int) -> str:
    """Show the first items, each with its likeliest other, and count the rest."""
    rows = [
        f"- “{_gist(item.passage)}” against “{_gist(other)}” "
        f"({one_line(other.title, 40)}, {other.date or 'undated'})"
        for item in items
        for other in item.others[:1]
    ]
    room -= len(template("ingest/items.md"))
    if not rows or room < _CUT_NOTE:
        return ""
    return template("ingest/items.md", items=_cut_list(rows, room, "more")) + "\n"


def _gist(passage: OfferedPassage) -> str:
    return one_line(as_read(passage.text), 90)


def _cut_list(rows: Sequence[str], room: int, rest: str) -> str:
    """Join the first rows that fit, and say how many do not."""
    if len(whole := "\n".join(rows)) <= room:
        return whole
    kept = _rows_that_fit(rows, room - _CUT_NOTE)
    left = len(rows) - len(kept.splitlines())
    return f"{kept}\n(Cut: {left:,} {rest}.)".lstrip() if room >= _CUT_NOTE else ""


def _frame(source: SourceText) -> int:
    """Return how many characters the template takes around the material."""
    return len(template("ingest/material.md")) + min(len(source.title), 120) + 60


def _earlier(checker: Checker, source: SourceText, room: int) -> str:
    """The overview that this part's will follow; its end, if there is no room for it all."""
    text = RedactedView.hiding(checker.change.view, ()).text(source.path) or ""
    overview = printable(sections.generated(text, OVERVIEW) or "").strip()
    room -= len(template("ingest/earlier.md"))
    if not overview or room <= 0:
        return ""
    shown = overview if len(overview) <= room else "…" + overview[-room:].partition(" ")[2]
    return template("ingest/earlier.md", overview=shown) + "\n"


def _pages(
    checker: Checker, source: SourceText, ranked: list[Page], room: int, reserved: int
) -> str:
    """The pages that this part concerns, with their text; then only the names of others.

    The first page has `reserved` characters besides its share of `room`.
    """
    view, own = checker.change.view, checker.audiences.of(source.path)
    heads = [_headline(page) for page in ranked[:_MOST_SHOWN]]
    heads = _rows_that_fit(heads, room // 3).splitlines() or [
        f"- [[{stem(page.path)}]]" for page in ranked[:1]
    ]
    names = [f"- [[{stem(p.path)}]]" for p in ranked[len(heads) :]]
    others = _cut_list(names, room // 5, "more, which a search finds")
    sources = sorted(view.pages("source"), key=lambda page: page.updated, reverse=True)
    known = (
        p for p in sources if p.path != source.path and own.within(checker.audiences.of(p.path))
    )
    cited = _cut_list([f"- [[{stem(p.path)}]]" for p in known], room // 8, "more")
    tail = f"\n\nOther pages:\n{others}" if others else ""
    tail += f"\n\nOther sources, for `related` and links:\n{cited}" if cited else ""

    left, shown = room - sum(len(head) + 2 for head in heads) - len(tail), []
    for head, page in zip(heads, ranked, strict=False):
        # Each page may take a third of what is left, so the most relevant get the most.
        detail = _detail(checker, page.path, reserved + max(left // 3, 0))
        left, reserved = left + reserved - len(detail), 0
        shown.append(f"{head}\n{detail}".rstrip())
    return ("\n".join(shown) + tail).strip() if left >= 0 else ""


def _ranked(checker: Checker, source: SourceText, lines: range) -> list[Page]:
    """The pages that it can add to: by whether it names them, and by the words that they share."""
    view = RedactedView.hiding(checker.change.view, ())
    before_end = takewhile(lambda each: each.line < lines.stop, source.every_statement())
    inside = [statement for statement in before_end if statement.line in lines]
    concordance = Concordance(inside, view.settings.languages)
    scores = {
        each.path: each.score for each in mentioned_pages(checker, source, concordance, eager=True)
    }
    scores = dict.fromkeys(pages_citing(checker, source.path), 2.0) | scores
    counts = Counter(_keywords(" ".join([*[source.title] * 5, *(s.text for s in inside)])))

    def weight(text: str) -> float:
        found = set(_keywords(text))
        return math.fsum(math.log1p(counts[word]) for word in found) / max(len(found), 1)

    pages = [page for page in view.pages() if page.type not in NOT_FOR_PLANS]
    pages.sort(key=lambda p: -scores.get(p.path, 0) - 2 * weight(p.title) - 2 * weight(p.summary))
    open_to_it = (p for p in pages if not checker.audiences.obstacle(source.path, p.path))
    listed = list(islice(open_to_it, _MOST_LISTED))
    topic = _topic(view, listed, set(scores))
    return sorted(listed, key=lambda page: page is not topic)


def _topic(view: View, ranked: list[Page], named: set[str]) -> Page | None:
    """Return the topic that draws together most of the pages that a source names.

    A source seldom names its own topic, yet that is the page which it most often outdates.
    """

    def ties(page: Page) -> int:
        linked = {edge.dest for edge in view.links_from(page.path)}
        return len(named & linked) + 2 * (page.path in named)

    topics = islice((page for page in ranked if page.type == "topic"), _MOST_TOPICS)
    best = max(topics, key=ties, default=None)
    return best if best and ties(best) >= 2 else None


def _keywords(text: str) -> list[str]:
    return [word[:6] for word in words.split(text) if word not in STOP_WORDS]


def _headline(page: Page) -> str:
    return f"- [[{stem(page.path)}]] ({page.type or 'page'}): {one_line(page.summary, 160)}"


def _detail(checker: Checker, path: str, room: int) -> str:
    """Show a page's sections within `room` characters.

    Every heading with its hash, and under each its lines if they fit.
    """
    text = checker.text_to_rewrite(path) or ""
    found = sections.sections(text)
    left, shown = room - _outline_size(text), []
    for section in found:
        body = sections.own_text(text, section)
        rows = [
            f"    {without_marked_citations(row)}"
            for row in printable(body).split("\n")
            if row.strip()
        ]
        kept = _rows_that_fit(rows, left)
        left -= len(kept) + 1
        whole = kept == "\n".join(rows)
        if section.level > 1:
            mark = f"hash {section_hash(body)}" + ("" if whole else "; cut")
            shown.append(f"  ## {one_line(section.title, 120)} ({mark})")
        elif not whole:
            shown.append("  (Lead cut.)")
        shown.append(kept)
    return _rows_that_fit(shown, room)


def _outline_size(text: str) -> int:
    """Return the most characters that a page's headings take, with their hashes."""
    return sum(min(len(each.title), 120) + _HASH_NOTE for each in sections.sections(text))


def _rows_that_fit(rows: Iterable[str], room: int) -> str:
    """Join as many of the first rows as fit in `room` characters."""
    kept = []
    for row in filter(None, rows):
        room -= len(row) + 1
        if room < 0:
            break
        kept.append(row)
    return "\n".join(kept)
