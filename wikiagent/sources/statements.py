"""The sentences of a source that are prose: no code, tables, headings or formulas."""

import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import NamedTuple

from wikiagent.formats.plain import SIDE_BY_SIDE, strip_markup, without_rest_targets
from wikiagent.markdown.comments import without_comments
from wikiagent.markdown.fences import fence_after
from wikiagent.markdown.links import DEFINITION_LINE
from wikiagent.markdown.passages import ends_sentence, sentences
from wikiagent.markdown.struck import without_struck
from wikiagent.text.lines import each_line
from wikiagent.text.scripts import UNSPACED
from wikiagent.text.secrets import find_secrets

BODY_LINES = "body_lines"
"""The property that leaves a header and a reference list out of what a source is read for."""
FIGURE = re.compile(
    r"\d ?(?:%|×(?! ?\d)|zł|руб|[$€£])|[$€£]\d|(?<!\S)\d[\d,.]*[kKM]? (?:out of |[a-z]{3,}s\b)"
)
"""An amount that was measured or set, rather than a date or a label."""

_SAMPLE = 2_000_000  # characters
_OPENING = 200  # sentences
_LONGEST_PARAGRAPH = 5000  # lines
_BANNER = re.compile(r"~+[^~]+~+")  # In plain text, "~~~ News ~~~" opens no code.
_HEADING = re.compile(r"#{1,6}\s+(.*)")
_RULE = re.compile(r"([=~^*+\"'_#-])\1{2,}$")
_NOT_PROSE = re.compile(
    r"\||\+[-=]|\.\. |\$\$|</?[a-zA-Z!][^>]*>$|!\[|\[\^?[^\]]+\]: |\[\d+\] |>>> |%%"
    r"|[\w-]+:: |==⚠ +Switch to EXCALIDRAW"  # a Logseq or Dataview property; a drawing's banner
    r"|(?:Super[sc]ede[sd]|Amend(?:s|ed))(?: by)? \[.*[)\]]\.?$"
)
_MARKER = re.compile(
    r"^(?:>\s*|[-*+•]\s+(?:\[[^ xX]\]\s+)?|(?:\d{1,3}|#)[.)]\s+|\[![\w-]+\][+-]?\s*)+"
)
_REFERENCE = re.compile(r" ?\[(?:\d{1,3}|#[\w.-]*)\]_| ?\[\^[\w-]+\]|(?<=[^\W\d]|[.,])\[\d{1,3}\]")
_ROLE = re.compile(r":[a-z:]+:(?=`)|(?<=`)__?(?!\w)")
_ITALIC = re.compile(r"([*_])([^*_\s][^*_]*)\1")
_BIBLIOGRAPHY = re.compile(r"(?i)[\W\d]{0,6}(references|bibliography|works cited)\W{0,4}")
_LEAD = re.compile(r"^(?:\[(?:\d\d:|\d{4}-\d\d-\d\d )\d\d:\d\d\] |Abstract ?[—–:] ?)")
_FIELD = re.compile(r"\**[^\W\d]\w+(?: \w+)?\**:\** ")
_LABEL = re.compile(r"(?:[\d.]+ )?[A-Z][\w-]*(?: (?:(?:&|and|of) )?[A-Z][\w-]*){0,4}")
_CREDITS = re.compile(
    r"(?i)(?:present|attendees|participants|apologies|authors?|date|from|to|cc|status|owner):"
    r"|(?:written|prepared|posted|reviewed) by\b"
)
_MARKED = re.compile(r"[\[`*]|\b_")
_STRESSED = re.compile(r"(?<![^\s(“\"])_([^\W_][^_`]*)(?<=\S)_(?![\w`])")
_UNSPACED = f"[{UNSPACED}]"
_REFERS_BACK = re.compile(
    r"(?:This|That|These|Those|It|Its|They|Their|He|She|His|Her|However|But|And|Or|So|Thus|Also"
    r"|Then|Therefore|Otherwise|Instead|Such|Here|Hence|Moreover|Furthermore|Similarly|Note|See"
    r"|For (?:example|instance)|In (?:addition|other words|this case|that case|particular))\b"
    r"(?! (?:document|paper|PEP|RFC|report|note|article|guide|specification|proposal|study|work))"
)


class Statement(NamedTuple):
    """One sentence as it reads, without markup, and where it is."""

    text: str
    line: int
    page: int
    """0 in a document that has no pages."""
    heading: str
    opens: bool
    """Whether it is the first of its paragraph."""
    written: str
    """With its markup: all of it that can be quoted in one piece."""
    clarity: float
    """From 0 to 1: how well it reads when it is quoted alone."""


def statements(text: str, body: range, format: str) -> list[Statement]:
    """Return the prose sentences in the `body` lines of a text, or of a long one an even sample."""
    return list(each_statement(text, body, format, sample_step(text)))


def sample_step(text: str) -> int:
    """Return of how many sentences one is taken, so that choosing among them has a bounded cost."""
    return 1 + len(text) // _SAMPLE


def each_statement(text: str, body: range, format: str, step: int = 1) -> Iterator[Statement]:
    """Yield the prose sentences in the `body` lines of a text: past its opening, every `step`th.

    Those that touch a credential are left out, so that it is never copied to a page.
    So are words that are struck out.
    """
    text = without_comments(text) if format in ("markdown", "transcript") else text
    paged = format == "pdf" or "\f" in text
    secret = {
        line
        for each in find_secrets(text)
        for line in range(each.line, each.line + text.count("\n", each.start, each.end) + 1)
    }
    seen, links = 0, {plain(name).lower() for name, _ in re.findall(DEFINITION_LINE, text)}
    for first, page, heading, paragraph, quoted in _paragraphs(text, body, format):
        paragraph = without_struck(paragraph)
        # A paragraph that is all in italics is a byline, a caption or a disclaimer.
        if italic := _ITALIC.fullmatch(paragraph):
            paragraph = italic[2]
        for number, sentence in enumerate(sentences(paragraph)):
            if (seen := seen + 1) > _OPENING and seen % step:
                continue
            line, written = first + sentence.line - 1, sentence.text
            lines = range(line, line + written.count("\n") + 1)
            if secret.isdisjoint(lines) and (words := plain(_LEAD.sub("", written))):
                words = _without_brackets(words, links) if links else words
                if not quoted.isdisjoint(lines[1:]):
                    written = max(written.split("\n"), key=len)
                clarity = _clarity(words) * (0.15 if italic else 1)
                place = line, page if paged else 0, heading, not number
                yield Statement(words, *place, written, clarity)


def plain(text: str) -> str:
    """Markdown or reST on one line, as it reads."""
    text = " ".join(text.split())
    # Longer than this it is no sentence, and its markup would be slow to match.
    if len(text) < 5000 and _MARKED.search(text):
        text = _STRESSED.sub(r"\1", _REFERENCE.sub("", text))
        text = re.sub(r":(pep|rfc):`(\d+)[^`]*`", lambda m: f"{m[1].upper()} {m[2]}", text)
        text = strip_markup(_ROLE.sub("", without_rest_targets(text)))
    return text.removesuffix(":") if text.endswith("::") else text


def _without_brackets(words: str, links: set[str]) -> str:
    """Unwrap each `[name]` that the document defines as a link."""
    return re.sub(r"\[([^\[\]]+)\]", lambda m: m[m[1].lower() in links], words)


def page_at(text: str, line: int) -> int:
    """The page that a line is on, or 0 in a text that has only one."""
    if "\f" not in text:
        return 0
    return 1 + "\n".join(text.split("\n", line)[:line]).count("\f")


def _clarity(text: str) -> float:
    """Score from 0 to 1 how well a sentence reads when it is quoted alone."""
    # A character of a script without spaces says as much as three letters.
    length = len(text) + (0 if text.isascii() else 2 * len(re.findall(_UNSPACED, text)))
    score = min(1.0, length / 45, (260 / length) ** 2)
    score *= 1 if ends_sentence(text) else 0.15 if text.endswith(":") else 0.4
    score *= 0.4 if text[0].islower() or not (text[0].isalnum() or text[0] in '"“«') else 1
    score *= 0.4 if _REFERS_BACK.match(text) or text.endswith("?") else 1
    score *= 0.4 if "://" in text or text.count("(") != text.count(")") else 1
    score *= 0.2 if _CREDITS.match(text) else 1
    letters = sum(map(str.isalpha, text)) / len(text)
    return float(score * min(1.0, letters / 0.7) ** 3)


def _has_columns(row: str) -> bool:
    """Tell whether a line holds two columns, which read across would make false sentences."""
    return "    " in row and SIDE_BY_SIDE.search(row) is not None


def _stands_apart(row: str, following: str) -> bool:
    """Tell whether a line ends its paragraph: it is one of several fields, or a bare heading."""
    if _FIELD.match(row) and _FIELD.match(following):
        return True
    short = len(row) < 35 and len(following) > len(row) + 25
    return short and following[0].isupper() and _LABEL.fullmatch(row) is not None


def _opening(row: str) -> str:
    """Return the fence of the code or math that this row opens, or ""."""
    if row == "$$":
        return row
    return "" if _BANNER.fullmatch(row) else fence_after(row)


def _paragraphs(
    text: str, body: range, format: str
) -> Iterator[tuple[int, int, str, str, set[int]]]:
    """Each paragraph or list item, with its first line, page and heading, and its `>` lines."""
    quoted: set[int] = set()
    rows: list[str] = []
    first, page, heading, fence = 0, 1, "", ""
    literal: int | None = None  # reST: what is indented deeper than this is code or a directive
    for number, row in enumerate(chain(islice(each_line(text), body.stop - 1), [""]), 1):
        new_page = row.startswith("\f")
        row = row.lstrip("\f")
        bare, indent = row.strip(), len(row) - len(row.lstrip())
        if literal is not None and bare and indent <= literal:
            literal = None
        marker = _MARKER.match(bare)
        words = bare[marker.end() :] if marker else bare
        title = _HEADING.match(bare.lstrip("> ")) if format != "rst" else None
        opening = _opening(bare) if format != "rst" else ""
        if len(rows) == 1 and not opening and _RULE.match(bare) and len(rows[0]) < 200:
            heading, rows = plain(rows[0]), []
        title = title or _BIBLIOGRAPHY.fullmatch(bare)
        skipped = bool(
            not words or fence or opening or title or literal is not None or number < body.start
        ) or bool(_NOT_PROSE.match(words) or _RULE.match(bare) or _has_columns(words))
        if rows and (
            skipped
            or new_page
            or len(rows) == _LONGEST_PARAGRAPH
            or _stands_apart(rows[-1], words)
            or (marker and marker[0].strip("> "))
        ):
            yield first, page, heading, "\n".join(rows), quoted
            rows, quoted = [], set()
        page += new_page
        if fence == "$$":
            fence = "" if bare.startswith(fence) else fence
        elif fence:
            fence = fence_after(bare, fence)
        elif opening:
            fence = opening
        elif title:
            heading = plain(title[1])
        elif not skipped and (rows or marker or indent < 4 or format != "markdown"):
            first = first if rows else number
            rows.append(words)
            quoted |= {number} if bare.startswith(">") else set()
        if format == "rst" and literal is None and (bare.endswith("::") or bare.startswith(".. ")):
            literal = indent
