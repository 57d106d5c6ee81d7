"""Leads each citation on a published page to the passage that it rests on."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from wikiagent.catalog.quoting import quotable_or_empty
from wikiagent.catalog.sources import Source, source_at
from wikiagent.claims.excerpts import Excerpt, Excerpts, Sought, sought_by
from wikiagent.claims.relations import page_of
from wikiagent.claims.state_types import LIVE, PassageState
from wikiagent.markdown.citations import (
    CitationSpan,
    citations_in,
    cited_lines,
    is_passage_anchor,
    passage_anchor,
)
from wikiagent.markdown.escape import inline, printable, unescape
from wikiagent.markdown.links import links_to_words, parse_link
from wikiagent.markdown.scan import code_spans, scan
from wikiagent.operations.export.cleaning import without_names
from wikiagent.operations.export.linking import Linker, vault_link
from wikiagent.operations.export.publication import Publication
from wikiagent.sources.statements import page_at, plain
from wikiagent.text.secrets import redact
from wikiagent.text.words import Analyser, split
from wikiagent.vault.disk import digest

_SHOWN_OTHERWISE = ("now",)
"""Generated blocks that the site makes anew from what is published."""
_KEY_PASSAGE = re.compile(r"(?m)^> (.*) \((?:.*, )?line \d+\)\n\n?")
_EMPTY_HEADING = re.compile(r"(?m)^## Key passages\s*(?=^## |\Z)")
_LEADING_MARKS = re.compile(r"(?m)^[ \t]*(?:>[ \t]?)*(?:#{1,6}[ \t]+|[-*+][ \t]+)?")


class CitedPassage(NamedTuple):
    """Words of a source that published pages rest on."""

    id: str
    source: str
    version: str
    line: int
    page: int
    stretches: list[tuple[str, bool]]
    """Its text, each part with whether it is cited or only context."""
    citing: list[str]

    @property
    def words(self) -> str:
        return " ".join(" ".join(text for text, cited in self.stretches if cited).split())

    @property
    def place(self) -> str:
        return f"page {self.page}, line {self.line}" if self.page else f"line {self.line}"


class _Citing(NamedTuple):
    path: str
    start: int
    end: int
    """Of the citation in its page's Markdown."""
    label: str
    version: str
    """The start of the hash of the version that it names, if it does."""
    sought: Sought


class Citations:
    """The citations of all published pages."""

    def __init__(self, publication: Publication, linker: Linker) -> None:
        self._publication, self._linker = publication, linker
        self.passages: dict[str, list[CitedPassage]] = {}
        """For each source's page, in the order of the source."""
        self.cited_by: dict[str, list[CitedPassage]] = defaultdict(list)
        self.quotes: dict[str, dict[str, str]] = defaultdict(dict)
        """For each other page that is cited, the words that each block name stands for."""
        self.claims: dict[str, tuple[str, str]] = {}
        """For a claim's page, the page and the anchor of its quote."""
        self._links: dict[str, list[tuple[int, int, str]]] = defaultdict(list)
        by_page = defaultdict(list)
        for path in publication.entries:
            for dest, citing in self._in_page(path):
                by_page[dest].append(citing)
        for dest, found in by_page.items():
            source = source_at(publication.view, dest)
            anchors = self._in_source(source, found) if source else self._in_prose(dest, found)
            for citing, anchor in zip(found, anchors, strict=True):
                self._add_link(citing, dest, anchor)

    def markdown(self, path: str) -> str:
        """Return a page's Markdown, with each citation made one link to its passage."""
        text = self._publication.body(path, without=_SHOWN_OTHERWISE)
        for start, end, link in sorted(self._links.get(path, ()), reverse=True):
            text = text[:start] + link + text[end:]
        if path in self.passages:
            text = _without_repeats(text, self.passages[path])
        return self._linker.without_originals(path, text)

    def stands_alone(self, path: str) -> bool:
        """Return whether `markdown` and `quotes` take nothing from other pages, for this one."""
        kind = self._publication.view.layout.kind
        cites = path in self._links or path in self.passages or path in self.quotes
        return not (
            cites or any(kind(to or "") == "raw" for to in self._publication.targets[path].values())
        )

    def state(self, passage: CitedPassage) -> PassageState:
        """Return the state of the claims that quote a passage: the best, if several do."""
        claims = self._publication.claims
        states = [claims[path].state for path in passage.citing if path in claims]
        return next(
            (state for state in LIVE if state in states), states[0] if states else "current"
        )

    def _add_link(self, citing: _Citing, dest: str, anchor: str | None) -> None:
        if anchor and citing.end:
            link = vault_link(citing.label, dest, anchor)
            self._links[citing.path].append((citing.start, citing.end, link))
        if anchor and citing.sought.kind == "exact":
            self.claims[citing.path] = dest, anchor

    def _in_page(self, path: str) -> Iterator[tuple[str, _Citing]]:
        """Yield each citation of a published page, with the page that it cites."""
        view = self._publication.view
        stored = view.whole.text(path) or ""
        if path not in self._publication.claims and not next(citations_in(stored), None):
            return
        text = self._publication.body(path, without=_SHOWN_OTHERWISE)
        found = list(citations_in(text))
        if quote := self._quote(path, text, found):
            yield quote
        code = code_spans(text) if found else []
        marked = {line.text.strip(): line for line in cited_lines(view.text(path) or "")}
        for span in found:
            dest = self._cited_page(span.link, path)
            taken = quote and quote[1].start == span.start and quote[1].end
            if not dest or taken or any(a <= span.start < b for a, b in code):
                continue
            start, end = text.rfind("\n", 0, span.start) + 1, text.find("\n", span.end)
            mark, link = marked.get(text[start:end].strip()), parse_link(span.link)
            anchored = link.anchor[1:9] if link and is_passage_anchor(link.anchor) else ""
            version = mark.source if mark else anchored
            sought = sought_by(text, span, checked=bool(version))
            yield dest, _Citing(path, span.start, span.end, _label(span), version, sought)

    def _quote(
        self, path: str, text: str, found: Sequence[CitationSpan]
    ) -> tuple[str, _Citing] | None:
        """Return the citation of a claim's quote, which its page may give without a line."""
        claim = self._publication.claims.get(path)
        dest = claim.sources[0] if claim and claim.quote and claim.sources else ""
        if not claim or dest not in self._publication.entries:
            return None
        spans = [
            *found,
            *(
                CitationSpan(text[k.start : k.end], "", 0, 0, k.start, k.end)
                for k in scan(text).links
            ),
        ]
        span = next(
            (each for each in spans if self._cited_page(each.link, path) == dest),
            CitationSpan("", "", 0, 0, 0, 0),
        )
        version = str(self._publication.view.meta(path).get("source_sha256", ""))
        sought = Sought(span.line, 0, claim.quote, "exact")
        return dest, _Citing(path, span.start, span.end, _label(span), version, sought)

    def _cited_page(self, written: str, path: str) -> str | None:
        link = parse_link(written)
        dest = link and self._publication.follow(link.target, path)
        page = dest and page_of(self._publication.view, dest)
        return page if page in self._publication.entries else None

    def _in_prose(self, dest: str, found: Sequence[_Citing]) -> Iterator[str]:
        """Yield a name for the words of each citation of a page, whose lines move as it grows."""
        for citing in found:
            name = f"^cited-{(digest(citing.sought.words.encode()) or '')[:8]}"
            self.quotes[dest][name] = citing.sought.words
            yield name

    def _in_source(self, source: Source, found: Sequence[_Citing]) -> list[str | None]:
        """Add a source's cited passages, and return the anchor for each citation."""
        view = self._publication.view
        whole = [version.raw in self._linker.places for version in source.versions]
        asked = [(citing.version, citing.sought) for citing in found]
        texts = view.shas(version.text for version in source.versions)
        basis = repr((source, sorted(texts.items()), whole, asked, view.settings.languages))
        anchors, rows = view.memo(
            "site cited",
            digest(basis.encode()) or "",
            lambda: self._search(source, asked, whole),
            source.page,
        )
        citing: dict[str | None, dict[str, None]] = defaultdict(dict)
        for each, anchor in zip(found, anchors, strict=True):
            citing[anchor][each.path] = None
        for id, version, line, page, stretches, exact in rows:
            # Links are withheld before they are reduced to their words.
            shown = [
                (_readable(without_names(view, source.page, text), exact and cited), cited)
                for text, cited in stretches
            ]
            passage = CitedPassage(id, source.page, version, line, page, shown, [*citing[id]])
            self.passages.setdefault(source.page, []).append(passage)
            for path in passage.citing:
                self.cited_by[path].append(passage)
        return anchors

    def _search(
        self, source: Source, asked: Sequence[tuple[str, Sought]], whole: Sequence[bool]
    ) -> tuple[list[str | None], list[tuple[Any, ...]]]:
        """Return each citation's anchor, and the passages as plain tuples for the cache."""
        view, versions = self._publication.view, source.versions
        analyser = Analyser(view.settings.languages)
        texts = [Excerpts(quotable_or_empty(view, version.text), analyser) for version in versions]
        anchors: list[str | None] = [None] * len(asked)
        found: list[dict[int, Excerpt]] = [{} for _ in versions]
        for number, (named, sought) in enumerate(asked):
            for at in reversed(range(len(versions))):
                if versions[at].sha256.startswith(named) and (excerpt := texts[at].find(sought)):
                    found[at][number] = excerpt
                    break
        rows = []
        for at, version in reversed(list(enumerate(versions))):
            for numbers in _together(found[at]):
                line = min(found[at][number].line for number in numbers)
                id = passage_anchor(version.sha256, line)
                spans = [span for number in numbers for span in found[at][number].spans]
                exact = any(asked[number][1].kind == "exact" for number in numbers)
                passage = texts[at].passage(spans, context=whole[at])
                stretches = [(redact(printable(text)), cited) for text, cited in passage]
                rows.append(
                    (id, version.sha256, line, page_at(texts[at].text, line), stretches, exact)
                )
                for number in numbers:
                    anchors[number] = id
        return anchors, rows


def _together(found: Mapping[int, Excerpt]) -> list[list[int]]:
    """Group the citations that name one line or share words, in the order of the text."""
    groups: list[list[int]] = []
    end = line = 0
    for number, excerpt in sorted(found.items(), key=lambda each: each[1].spans):
        if excerpt.spans[0][0] >= end and excerpt.line > line:
            groups.append([])
        groups[-1].append(number)
        end, line = max(end, excerpt.spans[-1][1]), max(line, excerpt.line)
    return groups


def _label(span: CitationSpan) -> str:
    return ", ".join(filter(None, (inline(unescape(links_to_words(span.link))), span.place)))


def _readable(text: str, exact: bool) -> str:
    """Return a stretch as prose, with the space around it. A claim's quote keeps its markup."""
    paragraphs = (
        " ".join(each.split()) if exact else plain(_LEADING_MARKS.sub("", each))
        for each in re.split(r"\n\s*\n|\n(?=\||[ \t]*[-*+] )", text)
    )
    words = "\n".join(filter(None, paragraphs))
    after = "\n" if text.endswith("|") else " " * text[-1:].isspace()
    return " " * text[:1].isspace() + words + after


def _without_repeats(text: str, passages: Sequence[CitedPassage]) -> str:
    """Drop a source page's key passages that are among its cited ones."""
    cited = "|".join(" ".join(split(passage.words)) for passage in passages)

    def kept(found: re.Match[str]) -> str:
        said = " ".join(split(found[1]))
        return "" if said and said in cited else found[0]

    return _EMPTY_HEADING.sub("", _KEY_PASSAGE.sub(kept, text))
