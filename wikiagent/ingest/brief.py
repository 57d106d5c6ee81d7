"""The brief: a source's text, and the part of the wiki that it touches, within a stated size."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from wikiagent.catalog.veil import Veil
from wikiagent.claims import keys
from wikiagent.claims.bearing import bearing
from wikiagent.claims.ledger import Ledger
from wikiagent.errors import WikiError
from wikiagent.ingest.audience import NOT_FOR_PLANS
from wikiagent.ingest.checker import Checker, section_hash
from wikiagent.ingest.cited import cited_lines
from wikiagent.ingest.concerned import concerned
from wikiagent.ingest.edits import own_text
from wikiagent.ingest.mentions import Concordance
from wikiagent.ingest.plan import schema
from wikiagent.ingest.stored import Stored
from wikiagent.ingest.writer import citing
from wikiagent.markdown import sections
from wikiagent.markdown.escape import one_line, printable
from wikiagent.prose import template
from wikiagent.vault.names import stem

BRIEF_CHARS = 60_000
SMALLEST_BRIEF = 8_000
_WIKI_SHARE = 0.3
_PAGE_CHARS = 1500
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


def brief(checker: Checker, source: Stored, part: int, size: int) -> Brief:
    """For an agent, which writes a plan and applies it."""
    if size < SMALLEST_BRIEF:
        raise WikiError("usage", f"A brief needs at least {SMALLEST_BRIEF:,} characters.")
    types = ", ".join(t for t in checker.change.settings.types if t not in NOT_FOR_PLANS)
    fixed = len(template("ingest/brief.md")) + len(types) + 3 * len(source.path) + 300
    parts = split(source, size - fixed)
    if not 1 <= part <= len(parts):
        raise WikiError("usage", f"The brief of {source.path} has parts 1 to {len(parts)}.")
    start: dict[str, Any] = {"source": source.path, "version": source.sha256[:8]}
    start |= {"part": part} if len(parts) > 1 else {}
    start |= {"redo": True} if part == 1 and has_lines(checker, source) else {}
    sized = "" if size == BRIEF_CHARS else f" --size {size}"
    more = f'Then go on: `wiki ingest "{source.path}" --brief --part {part + 1}{sized}`.'
    text = template(
        "ingest/brief.md",
        start=json.dumps(start, ensure_ascii=False)[1:-1],
        types=types,
        next=more if part < len(parts) else "",
        material=material(checker, source, parts, part, size - fixed),
    )
    return Brief(source.path, part, len(parts), text, start, schema())


def has_lines(checker: Checker, source: Stored) -> bool:
    versions = {version.sha256[:8] for version in source.source.versions}
    texts = (checker.change.view.text(path) or "" for path in citing(checker, source.path))
    return any(line.source in versions for text in texts for line in cited_lines(text))


def split(source: Stored, room: int) -> list[range]:
    """Spans of the text, of about equal size, that leave out nothing. They end at paragraphs."""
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


def material(checker: Checker, source: Stored, parts: list[range], part: int, room: int) -> str:
    """The wiki's side, then one part of the text."""
    span = parts[part - 1]
    text = source.text[span.start : span.stop]
    first = source.text.count("\n", 0, span.start) + 1
    lines = range(first, first + text.count("\n") + 1)
    left = room - _frame(source) - len(text)
    claims = _fitting(_claims(checker, source, text), left // 4)
    return template(
        "ingest/material.md",
        pages=_pages(checker, source, lines, left - len(claims)) or "None yet.",
        claims=claims or "None yet.",
        title=one_line(source.title, 120),
        part=f"part {part} of {len(parts)}" if len(parts) > 1 else "whole",
        # The text cannot hold its own hash, so it cannot close this fence.
        fence=source.sha256[:12],
        text=text.replace("\f", "").strip("\n"),
    )


def _frame(source: Stored) -> int:
    return len(template("ingest/material.md")) + min(len(source.title), 120) + 60


def _pages(checker: Checker, source: Stored, lines: range, room: int) -> str:
    """The pages that this part mentions, with their text; then only the names of others."""
    view, own = checker.change.view, checker.audiences.of(source.path)
    inside = [statement for statement in source.statements if statement.line in lines]
    concordance = Concordance(inside, view.settings.languages)
    found = [each.path for each in concerned(checker, source, concordance, eager=True)]
    found += [path for path in citing(checker, source.path) if path not in found]
    headed = _fitting((_headline(checker, path) for path in found), room // 3)
    found = found[: headed.count("\n") + 1] if headed else []

    pages = sorted(view.pages(), key=lambda page: page.updated, reverse=True)
    rest = [p for p in pages if p.path not in found and p.path != source.path]
    rest.sort(key=lambda page: page.type not in ("topic", "project"))
    open_to_it = (
        p for p in rest[: _MOST_LISTED * 5] if not checker.audiences.obstacle(source.path, p.path)
    )
    sources = (p for p in rest if p.type == "source" and own.within(checker.audiences.of(p.path)))
    others = _fitting((f"- [[{stem(p.path)}]] ({p.type})" for p in open_to_it), room // 5)
    cited = _fitting((f"- [[{stem(p.path)}]]" for p in sources), room // 10)
    tail = f"\n\nOther pages:\n{others}" * bool(others)
    tail += f"\n\nOther sources, for `related` and links:\n{cited}" * bool(cited)

    left, shown = room - len(headed) - len(tail), []
    for path in found:
        detail = _fitting(_detail(checker, path), min(_PAGE_CHARS, left - 1))
        left -= len(detail) + 1
        shown.append(f"{_headline(checker, path)}\n{detail}".rstrip())
    return ("\n".join(shown) + tail).strip() if room > len(tail) + len(headed) else ""


def _headline(checker: Checker, path: str) -> str:
    page = checker.change.view.page(path)
    assert page
    return f"- [[{stem(path)}]] ({page.type or 'page'}): {one_line(page.summary, 160)}"


def _detail(checker: Checker, path: str) -> Iterable[str]:
    """Each section's heading and hash, then its lines. A hash is given only with every line."""
    view = checker.change.view
    text = view.text(path) or ""
    if view.hidden and Veil(view.whole, view.hidden).text(path, text) != text:
        return
    found = [(s, own_text(text, s)) for s in sections.sections(text)]
    whole = sum(len(body) for _, body in found) < _PAGE_CHARS
    for section, body in found:
        rows = [
            row.partition(" <!-- from:")[0] for row in printable(body).split("\n") if row.strip()
        ]
        rows = [f"    {one_line(row, _PAGE_CHARS if whole else 160)}" for row in rows]
        if section.level > 1:
            mark = f"hash {section_hash(body)}" if whole else f"{len(rows)} lines"
            rows.insert(0, f"  ## {one_line(section.title, 120)} ({mark})")
        yield "\n".join(rows if whole else rows[:3])


def _claims(checker: Checker, source: Stored, text: str) -> Iterable[str]:
    """The keys that the text bears on, with what they hold; then the other keys."""
    ledger, own = Ledger(checker.change.view), checker.audiences.of(source.path)
    near = [slot.address.key for slot in bearing(ledger, text, limit=40)]
    for key in dict.fromkeys([*near, *ledger.all_keys()[:_MOST_LISTED]]):
        for standing in ledger.slot(key, own.scope).standings:
            claim = standing.claim
            if standing.live and own.within(checker.audiences.of(claim.path)):
                yield f"- {keys.tidy(claim.key)} = {one_line(claim.value, 100)} (id {claim.id})"


def _fitting(rows: Iterable[str], room: int) -> str:
    kept = []
    for row in filter(None, rows):
        room -= len(row) + 1
        if room < 0:
            break
        kept.append(row)
    return "\n".join(kept)
