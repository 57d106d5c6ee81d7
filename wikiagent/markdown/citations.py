"""Writes and reads the cited lines that ingest adds to pages. Each stands alone, so git can merge.

    - It takes an hour. ([[Runbook#^73e66234-12|Runbook]], line 12) <!-- from:73e66234.a1f0 -->

The mark names the version of the source by its hash, which no rename changes. Its second part
hashes the words, so that a line which a person has rewritten is known to be theirs.
"""

import re
from collections.abc import Collection, Iterator, Mapping
from hashlib import sha256
from typing import Any, NamedTuple

from wikiagent.markdown.escape import unescape
from wikiagent.markdown.links import DESTINATION, WIKILINK, links_to_words
from wikiagent.markdown.tables import escape_bars

OVERVIEW, LINKS, CITED = "overview", "links", "cited"
"""The generated blocks of a source's page."""
CITED_HEADING = "Cited passages"
NOW = "now"
"""The generated block with which a page opens: what holds about its subject."""
MENTIONS, TIMELINE = "Mentions", "Timeline"
"""The sections that close a page: undated quotations, and dated lines."""
WRITTEN_FROM = "written_from"
"""The property in which a synthesis remembers its sources and claims."""
SUMMARY_FROM = "summary_from"
"""The property that marks a summary in the same way."""

# A source and a place in it. In a PDF the page is a link too.
# A plugin may have rewritten either as a Markdown link.
_MARKDOWN_LINK = rf"(?<!\\)\[(?:[^\[\]\\]++|\\.)*+{DESTINATION}"
_LINK = rf"(?:{WIKILINK.pattern}|{_MARKDOWN_LINK})"
_CITATION = rf"{_LINK}, (?:{_LINK}, |page \d+, )?(?:line|page) \d+"
_LINE = r"(?m)^(?P<text>.*?) ?<!-- from:(?P<mark>[0-9a-f]{8}\.[0-9a-f]{4}) -->(?P<rest>.*)\n?"
# Not `WIKILINK`: marks are stored in vaults, so what they hash can never change.
_UNHASHED_LINK = re.compile(r"\[\[[^\[\]]*\]\]")
_PARTS = (
    r"(?P<opening>(?:[-|] )?(?:(?P<date>\d{4}(?:-\d\d){0,2}): )?)(?P<words>.*)"
    r" \((?P<place>\[.*, line )(?P<line>\d+)\)"
)
_TABLE_HEAD = r"(?m)^\|.*\n\|[ |-]+\r?\n\Z"
EMPTY_SECTION = re.compile(r"(?m)^## .*\s*(?=^#{1,2} |\Z)")


class LineParts(NamedTuple):
    """What a cited line is made of."""

    opening: str
    """The dash of a list item or the bar of a row, and any date. Prose has none."""
    date: str
    words: str
    place: str
    """The citation, up to the number of its line."""
    line: int

    @property
    def is_quotation(self) -> bool:
        return self.opening[:1] == "-" and self.words[:1] + self.words[-1:] == "“”"


class CitedLine(NamedTuple):
    """A cited line of a page. `text[start:end]` is all of it, with its line end."""

    source: str
    """The first eight digits of the hash of the source's version."""
    text: str
    start: int
    end: int
    edited: bool
    mark: str

    @property
    def words(self) -> tuple[str, str]:
        """Return a key that is equal for lines that say the same and cite the same source."""
        return self.source, links_to_words(self.text)

    @property
    def parts(self) -> LineParts | None:
        """Return its parts, or None if it no longer ends in a citation."""
        if not (found := re.fullmatch(_PARTS, self.text)):
            return None
        opening, date, words, place, line = found.groups("")
        return LineParts(opening, date, words, place, int(line))

    @property
    def is_quotation(self) -> bool:
        """Whether it only quotes its source, as the built-in planner's lines do."""
        return not self.edited and (parts := self.parts) is not None and parts.is_quotation


class CitationSpan(NamedTuple):
    """A link to a source and the place that follows it: `text[start:end]`."""

    link: str
    place: str
    """In words, such as `page 3, line 12`."""
    line: int
    page: int
    """Either is 0 if it is not given."""
    start: int
    end: int


def mark(source_sha256: str, text: str) -> str:
    """Return the mark for a text: the start of its source's hash, and a hash of its words."""
    # Links are left out, since a rename rewrites them.
    words = "".join(unescape(_UNHASHED_LINK.sub("", text)).split())
    return f"{source_sha256[:8]}.{sha256(words.encode()).hexdigest()[:4]}"


def passage_anchor(source_sha256: str, line: int) -> str:
    """Return the block id that a cited passage has on its source's page."""
    return f"^{source_sha256[:8]}-{line}"


def is_passage_anchor(anchor: str) -> bool:
    return anchor[9:10] == "-" and bool(re.fullmatch(r"\^[0-9a-f]{8}-\d+", anchor))


def cited_line(source_sha256: str, statement: str, citation: str, opening: str = "- ") -> str:
    """Return the line for a statement, with its citation and its mark. See `LineParts.opening`."""
    # In a row, a bare bar would end the cell.
    citation = escape_bars(citation) if opening[:1] == "|" else citation
    text = f"{opening}{statement} ({citation})"
    return f"{text} <!-- from:{mark(source_sha256, text)} -->"


def cited_lines(text: str) -> Iterator[CitedLine]:
    """Yield a page's cited lines, in order."""
    for line in re.finditer(_LINE, text) if "<!-- from:" in text else ():
        source = line["mark"][:8]
        edited = not _has_mark(line["text"], line["mark"]) or bool(line["rest"].strip())
        yield CitedLine(source, line["text"], line.start(), line.end(), edited, line["mark"])


def cited_places(line: str) -> list[tuple[str, int]]:
    """Return the link and the line, or 0 for a page, of each citation in a line."""
    may_cite = "]], " in line and _may_cite(line)
    found = (citation[0] for citation in re.finditer(_CITATION, line)) if may_cite else ()
    return [
        (each[: each.index("]]") + 2], int(place[1]) if place else 0)
        for each in found
        for place in [re.search(r"line (\d{1,9})$", each)]
    ]


def citations_in(text: str) -> Iterator[CitationSpan]:
    """Yield each citation in a text. A saved answer's place may be a link to the original."""
    place = r"(?:line|page) \d{1,9}"
    linked = rf"\[\[[^\[\]|\n]++\|{place}\]\]|\[{place}{DESTINATION}"
    tail = rf"(?:(?:{linked}|page \d{{1,9}}), )?(?:{place}\b(?: of its text)?|{linked})"
    pattern = rf"(?<!!)(?P<link>{_LINK}), (?P<place>{tail})"
    for found in re.finditer(pattern, text) if _may_cite(text) else ():
        said = links_to_words(found["place"]).removesuffix(" of its text")
        numbers = {word: int(number) for word, number in re.findall(r"(\w+) (\d+)", said)}
        yield CitationSpan(
            found["link"], said, numbers.get("line", 0), numbers.get("page", 0), *found.span()
        )


def without_citations(text: str) -> str:
    """Remove each citation that is in parentheses, with them. Marks stay."""
    return re.sub(rf" \({_CITATION}\)", "", text) if _may_cite(text) else text


def without_marked_citations(text: str) -> str:
    """Remove the citations that ingest wrote, with their marks. Those that a person wrote stay."""
    return re.sub(rf" \({_CITATION}\) <!-- from:\S+ -->", "", text)


def without_cited_places(text: str) -> str:
    """Remove the source and place of each citation, in parentheses or not, and nothing else."""
    return re.sub(_CITATION, "", text) if _may_cite(text) else text


def before_citation(line: str) -> str:
    """Return a line up to the first thing that could begin a citation, even a reworded one."""
    return re.sub(rf"\s*\(?(?:\[\[|{_MARKDOWN_LINK}).*|\s*\((?:page|line) \d.*", "", line)


def without_origin(line: str) -> str:
    """Remove what names where a line comes from: its citations, and a link that ends it."""
    return re.sub(rf"{_LINK}\)?\.?\s*$", "", without_cited_places(line))


def rests_on(text: str, source_sha256: str) -> bool:
    """Return whether a page has a line from this version of a source."""
    return f"<!-- from:{source_sha256[:8]}." in text


def cut(text: str, lines: Collection[CitedLine]) -> str:
    """Return the page without these lines, and without any section or table left empty."""
    for line in sorted(lines, key=lambda line: -line.start):
        above = text.rfind("\n## ", 0, line.start) + 1
        start = line.start
        if line.text[:1] == "|" and not text.startswith("|", line.end):
            head = re.search(_TABLE_HEAD, text[:start])
            start = head.start() if head else start
        text = text[:start] + text[line.end :]
        # A paragraph or a table that is gone leaves no second blank line.
        if line.text[:1] != "-" and (gap := re.match(r"\r?\n", text[start : start + 2])):
            text = text[:start] + text[start + gap.end() * text.endswith("\n" + gap[0], 0, start) :]
        empty = EMPTY_SECTION.match(text, above) if above else None
        if empty and empty.end() >= start:
            rest = text[empty.end() :]
            text = text[:above] + rest if rest else re.sub(r"(\r?\n)\s*\Z", r"\1", text[:above])
    return text


def summary_source(meta: Mapping[str, Any], summary: str) -> str | None:
    """Return the hash prefix of the summary's source, or None if a person wrote or changed it."""
    marked = meta.get(SUMMARY_FROM)
    return marked[:8] if isinstance(marked, str) and marked == mark(marked, summary) else None


def _has_mark(text: str, marked: str) -> bool:
    """Return whether the words are those that were marked, whichever syntax their links have."""
    if mark(marked, text) == marked:
        return True
    return "](" in text and mark(marked, re.sub(_MARKDOWN_LINK, "", text)) == marked


def _may_cite(text: str) -> bool:
    after_link = "]" in text and ("]], " in text or ("](" in text and "), " in text))
    return after_link and ("line " in text or "page " in text)
