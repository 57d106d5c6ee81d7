"""Lists on a source's page the passages that other pages cite, so that Obsidian can go to one.

The list is a mirror: it follows from the citations and the source's text, and nothing reads it.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache

from wikiagent.catalog.change import Change
from wikiagent.catalog.quoting import quotable_text
from wikiagent.catalog.readers import shared_view
from wikiagent.catalog.sources import Source, source_at
from wikiagent.catalog.view import View
from wikiagent.claims.excerpts import Excerpt, Excerpts, Sought, sought_by
from wikiagent.errors import WikiError
from wikiagent.formats.plain import strip_markup
from wikiagent.markdown.citations import CITED, CITED_HEADING, citations_in, is_passage_anchor
from wikiagent.markdown.escape import inline, one_line
from wikiagent.markdown.links import WIKILINK, parse_link
from wikiagent.markdown.sections import with_generated, without_generated
from wikiagent.markdown.tables import cells_of
from wikiagent.text.lines import each_line
from wikiagent.text.secrets import redact
from wikiagent.text.words import Analyser

_LONGEST = 1200
_LINES_QUOTED = 40
_HUGE, _NEAR = 2_000_000, 200  # characters, lines


def refresh(change: Change) -> None:
    """Renew the list of each source whose page, or whose citations, the change has edited."""
    view = change.view.whole
    shared = shared_view(view)
    lines = cache(lambda path: (view.text(path) or "").split("\n"))
    fixes: dict[str, str] = {}
    for path in dict.fromkeys(_concerned(change, view)):
        # A page or a text that cannot be read must not stop the write.
        with suppress(WikiError):
            if source := source_at(view, path):
                # That a passage is cited tells something of the page that cites it.
                body = _listing(view if shared.hides(path) else shared, source, lines)
                old = view.text(path) or ""
                new = with_generated(old, CITED, body) if body else without_generated(old, CITED)
                fixes |= {path: new} if new != old else {}
    for path, text in fixes.items():
        change.write(path, text)


def _concerned(change: Change, view: View) -> Iterator[str]:
    for path, edit in list(change.edits.items()):
        if change.layout.kind(path) != "page":
            continue
        before, after = ((data or b"").decode(errors="replace") for data in edit)
        if f"<!-- wiki:{CITED} -->" in before + after:
            yield path
        old, new = ({x for x in text.split("\n") if "#^" in x} for text in (before, after))
        for written in WIKILINK.finditer("\n".join(sorted(old ^ new))):
            link = parse_link(written[0])
            if link and is_passage_anchor(link.anchor) and (to := view.resolve(link.target, path)):
                yield to


def _listing(view: View, source: Source, lines: Callable[[str], list[str]]) -> str:
    """Return the passages that the view's pages cite, those of the latest version first."""
    sought = defaultdict(list)
    for edge in view.links_to(source.page):
        if is_passage_anchor(edge.anchor) and edge.source != source.page:
            # With the quotation that a saved answer has under its citation.
            around = lines(edge.source)[edge.line - 1 : edge.line + _LINES_QUOTED]
            quote = view.meta(edge.source).get("quote")
            for span in (span for span in citations_in(around[0]) if edge.anchor in span.link):
                said = sought_by("\n".join(around), span, checked=True)
                exact = isinstance(quote, str) and said._replace(words=quote, kind="exact")
                sought[edge.anchor].append(exact or said)
    rows, analyser = [], Analyser(view.settings.languages)
    for version in reversed(source.versions):
        anchors = [anchor for anchor in sought if version.sha256.startswith(anchor[1:9])]
        whole = (anchors and quotable_text(view, version.text)) or ""
        text = Excerpts(_near_citations(whole, [s for a in anchors for s in sought[a]]), analyser)
        found = [([*filter(None, map(text.find, sought.pop(a)))], a) for a in anchors]
        earlier = "" if version == source.latest else " of an earlier version"
        rows += [
            f"- “{_words(text, excerpts)}” (line {min(excerpts).line}{earlier}) {anchor}"
            for excerpts, anchor in sorted((sorted(each), a) for each, a in found if each)
        ]
    return "\n".join([f"## {CITED_HEADING}\n", *rows]) if rows else ""


def _near_citations(text: str, sought: list[Sought]) -> str:
    """Empty the lines of a huge text that are far from all citations, so it is quick to cut up."""
    if len(text) < _HUGE or not all(each.line and each.kind != "exact" for each in sought):
        return text
    near = {line for each in sought for line in range(each.line - _NEAR, each.line + _NEAR)}
    return "\n".join(line if at in near else "" for at, line in enumerate(each_line(text), 1))


def _words(text: Excerpts, excerpts: list[Excerpt]) -> str:
    spans = [span for excerpt in excerpts for span in excerpt.spans]
    stretches = [each for each, _ in text.passage(spans, context=False)]
    words = " ".join(" ".join(stretches).split())
    if len(stretches) == 2 and all(row[0] == row[-1] == "|" for row in stretches):
        # A row says little without the names of its columns.
        names, cells = (map(str.strip, cells_of(row)) for row in stretches)
        words = "; ".join(f"{k}: {v}" for k, v in zip(names, cells, strict=False) if v)
    return inline(one_line(redact(strip_markup(re.sub(r"^[-*+] ", "", words))), _LONGEST))
