"""Finds the words of a source that a citation means. A citation keeps only their line."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from functools import cache, cached_property
from typing import Literal, NamedTuple

from wikiagent.claims.quotes import Quotable, bare
from wikiagent.markdown.citations import CitationSpan
from wikiagent.markdown.escape import unescape
from wikiagent.markdown.items import Item, items
from wikiagent.markdown.links import links_to_words
from wikiagent.markdown.passages import sentences
from wikiagent.text.words import Analyser, split

_CONTEXT = 300
"""The most characters shown on either side of a quotation."""
_QUOTATION = re.compile(r"\n\r?\n((?:>.*\n?)+)")
GAP = " … "
"""Stands for the words between two cited ones, where they may not be shown."""

_Span = tuple[int, int]


class Sought(NamedTuple):
    """What a citation tells of the words that it rests on."""

    line: int
    page: int
    words: str
    kind: Literal["exact", "quoted", "checked", "retold"]
    """`words` are a claim's quote; a quotation without its markup; a statement whose line ingest
    checked; or a statement by someone who may have miscounted."""


class Excerpt(NamedTuple):
    line: int
    spans: list[_Span]


class Excerpts:
    """One version's text, prepared to be searched for many citations."""

    def __init__(self, text: str, analyser: Analyser) -> None:
        self.text = re.sub(r"(?s)<!--.*?-->", lambda m: re.sub(r"[^\n\f]", " ", m[0]), text)
        self._analyser = analyser
        self._terms = cache(analyser.terms)

    def find(self, sought: Sought) -> Excerpt | None:
        """Return the line and the spans of the words that are meant, or None if they are gone."""
        if sought.kind == "exact":
            return self._exact(sought)
        first, last = self._lines(sought)
        near = [
            at
            for at in range(bisect_left(self._last_lines, first), self._count_to(last))
            if sought.line or self._units[at].kind != "heading"
        ]
        if sought.kind == "quoted":
            chosen = self._quoted(sought.words, near)
        else:
            chosen = self._retold(sought, near)
        if not chosen:
            return None
        line = sought.line if sought.line and chosen[0] in near else self._units[chosen[0]].line
        return Excerpt(line, [(self._units[at].start, self._units[at].end) for at in chosen])

    def passage(self, spans: Iterable[_Span], *, context: bool) -> list[tuple[str, bool]]:
        """Return a passage's stretches of text as they are written, each with whether it is cited.

        Without `context` it holds only these spans, and the header of a table that they are in.
        """
        text, merged = self.text, self._merged(spans)
        start, end = merged[0][0], merged[-1][1]
        is_row = text[text.rfind("\n", 0, start) + 1 :][:40].lstrip().startswith("|")
        found: list[tuple[str, bool]] = []
        if is_row and (above := self._units[self._unit_at(start + 1)].parent) >= 0:
            found += [(self._items[above].text, False)] * (self._items[above].kind == "row")
        surrounds = context and not is_row
        done = self._edge(start, -1) if surrounds else start
        for a, b in merged:
            found += [(text[done:a] if context or a == done else GAP, False), (text[a:b], True)]
            done = b
        if surrounds:
            found.append((text[end : self._edge(end, 1)], False))
        return [(words, cited) for words, cited in found if words.strip()]

    def _exact(self, sought: Sought) -> Excerpt | None:
        places = self._quotable.find_all(sought.words, limit=1000)
        if not places:
            return None
        lines = min(places, key=lambda each: abs(each.first - sought.line))
        start, end = self._line_starts[lines.first - 1], self._line_starts[lines.last]
        letters = re.compile(r"\s*".join(map(re.escape, bare(sought.words))))
        if found := letters.search(self.text, start, end):
            return Excerpt(lines.first, [found.span()])
        # It skips struck-out words, or is in another Unicode form.
        return self.find(Sought(lines.first, 0, sought.words, "checked"))

    def _quoted(self, quotation: str, near: Sequence[int]) -> list[int]:
        """Return the sentences of a quotation, looking first where it is said to start."""
        wanted = f" {' '.join(split(quotation))} "

        def is_quoted(at: int) -> bool:
            said = split(links_to_words(self._units[at].text))
            return bool(said) and f" {' '.join(said)} " in wanted

        # The line may be that of a heading, which the quotation leaves out.
        below = range(near[-1] + 1, min(near[-1] + 4, len(self._units))) if near else ()
        start = next(filter(is_quoted, (*near, *below)), None)
        if start is None:
            return self._retold(Sought(0, 0, quotation, "retold"), near)
        # A quotation may skip sentences, and so may cover more than its own length.
        stop = bisect_left(self._ends, self._units[start].start + 2 * len(quotation) + _CONTEXT)
        return list(filter(is_quoted, range(start, min(stop + 1, len(self._units)))))

    def _retold(self, sought: Sought, near: Sequence[int]) -> list[int]:
        """Return the sentence that a statement is most like, and neighbours that it also uses."""
        wanted = set(self._analyser.query_terms(sought.words))

        def shared(at: int) -> set[str]:
            return wanted.intersection(self._terms(self._units[at].text))

        # Of equals, one that starts on the line.
        best = max(
            near, key=lambda at: (len(shared(at)), self._units[at].line >= sought.line), default=-1
        )
        if best < 0 or not (shared(best) or sought.kind == "checked"):
            return []
        chosen, least = [best], max(2, len(wanted) // 5)
        wanted -= shared(best)
        for at in range(max(near[0], best - 3), min(best + 4, len(self._units))):
            if self._units[at].block == self._units[best].block and len(shared(at)) >= least:
                chosen.append(at)
                wanted -= shared(at)
        return sorted(chosen)

    def _lines(self, sought: Sought) -> tuple[int, int]:
        if sought.line:
            return sought.line, sought.line
        pages = self.text.split("\f")
        first = 1 + sum(page.count("\n") for page in pages[: sought.page - 1])
        return first, first + "".join(pages[sought.page - 1 : sought.page]).count("\n")

    def _unit_at(self, offset: int) -> int:
        return min(bisect_left(self._ends, offset), len(self._units) - 1)

    def _count_to(self, line: int) -> int:
        return bisect_left(self._units, line + 1, key=lambda unit: unit.line)

    def _merged(self, spans: Iterable[_Span]) -> list[_Span]:
        merged: list[_Span] = []
        for start, end in sorted(spans):
            if merged and not re.search(r"\w", self.text[merged[-1][1] : start]):
                merged[-1] = merged[-1][0], max(end, merged[-1][1])
            else:
                merged.append((start, end))
        return merged

    def _edge(self, offset: int, step: int) -> int:
        """Return how far whole sentences of the same paragraph reach from here, within bounds."""
        at = self._unit_at(offset + (step < 0))
        edge, block = offset, self._units[at].block
        while 0 <= at < len(self._units) and self._units[at].block == block:
            reach = self._units[at].start if step < 0 else self._units[at].end
            if abs(reach - offset) > _CONTEXT:
                break
            edge, at = reach, at + step
        return edge

    @cached_property
    def _items(self) -> list[Item]:
        return items(self.text)

    @cached_property
    def _units(self) -> list[Item]:
        """Each sentence, heading, row and line of code."""
        units = []
        for item in self._items:
            parts = [(0, item.text)]
            if item.kind in ("prose", "bullet"):
                parts = [(each.start, each.text) for each in sentences(item.text)]
            elif item.kind == "code":
                parts = [(each.start(), each[0]) for each in re.finditer(r".+", item.text)]
            for at, text in parts:
                line = bisect_left(self._line_starts, item.start + at + 1)
                units.append(item._replace(line=line, start=item.start + at, text=text))
        return units

    @cached_property
    def _ends(self) -> list[int]:
        return [unit.end for unit in self._units]

    @cached_property
    def _last_lines(self) -> list[int]:
        return [unit.line + unit.text.count("\n") for unit in self._units]

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(end.end() for end in re.finditer("\n", self.text)), len(self.text) + 1]

    @cached_property
    def _quotable(self) -> Quotable:
        return Quotable(self.text)


def sought_by(text: str, span: CitationSpan, *, checked: bool) -> Sought:
    """Return what a citation on a page seeks: the words before it, or a quotation next to it."""
    start = text.rfind("\n", 0, span.start) + 1
    words, end = text[start : span.start], text.find("\n", span.end)
    if len(split(words)) < 2 and end >= 0 and (below := _QUOTATION.match(text, end)):
        return Sought(span.line, span.page, _as_words(below[1]), "quoted")
    if not split(words):
        words = text[text.rfind("\n\n", 0, max(start - 2, 0)) + 1 : start]
    return Sought(span.line, span.page, _as_words(words), "checked" if checked else "retold")


def _as_words(markdown: str) -> str:
    return unescape(links_to_words(re.sub(r"(?m)^> ?", "", markdown)))
