"""Rebuilds paragraphs and headings from the lines that a PDF draws."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from wikiagent.formats.columns import Cell, TextLine, arrange
from wikiagent.formats.notation import footnote, list_lines, shifted
from wikiagent.markdown.passages import ends_sentence
from wikiagent.text.scripts import FULL_WIDTH, KANA_AND_HAN

# PDFium's mark for a hyphen at the end of a line.
HYPHEN = "\ufffe"

_BULLET = r"[•◦▪●○■‣\ue12c\uf0a7\uf0b7\uf0d8] ?|[-–*] "
_LABELLED = re.compile(rf"{_BULLET}|(\(?\d{{1,2}}[.)]|\(?[a-z]\)|[a-h]\.|\(?[ivx]{{1,4}}[.)]) ")
_ITEM = re.compile(rf"{_LABELLED.pattern}|\[(?:\d+|[ x])\] |\[\^\w+\]: ")
_NOTE = re.compile(r"([⁰¹²³⁴-⁹]{1,3}|\d{1,3}) ?(?=[^\W\d]|[“\"])")
_UNSPACED = re.compile(f"[{KANA_AND_HAN}{FULL_WIDTH}]")


class Paragraph(NamedTuple):
    text: str
    size: float
    heading: bool
    upright: bool


def paragraphs(pages: list[list[TextLine]]) -> list[list[Paragraph]]:
    """Return each page's paragraphs in the order drawn, which for columns is the reading order."""
    pages = _without_running_heads(pages)
    sizes: Counter[float] = Counter()
    for line in (line for page in pages for line in page):
        sizes[line.size] += len(line.text)
    size = max(sizes, key=lambda s: sizes[s], default=0.0)
    steps = Counter(
        round((above.baseline - below.baseline) / size, 1)
        for page in pages
        for above, below in pairwise(page)
        if above.size == below.size == size > 0 and not _is_closed(above.text)
    )
    leading = max((s for s in steps if 0.8 < s < 2.6), key=lambda s: steps[s], default=1.2)
    joined = [
        _join_across_columns(_page_paragraphs(arrange(_with_footnotes(page, size)), size, leading))
        for page in pages
    ]
    text = " ".join(paragraph.text for page in joined for paragraph in page).lower()
    words = {word for word in re.findall(rf"[\w{HYPHEN}-]+", text) if HYPHEN not in word}
    words |= {pair for w in words for pair in map("-".join, pairwise(w.split("-")))}
    return [[p._replace(text=_mend_hyphens(p.text, words)) for p in page] for page in joined]


def _without_running_heads(pages: list[list[TextLine]]) -> list[list[TextLine]]:
    """Drop all but the first of the lines that recur at the top or the foot of the pages."""

    def marks(page: list[TextLine], number: int) -> Iterator[tuple[TextLine, tuple[str, int, int]]]:
        by_height = sorted(page, key=lambda line: line.baseline)
        for line in dict.fromkeys(by_height[:1] + by_height[-1:]):
            height = round(line.baseline / 5)
            yield line, (line.text, height, 0)
            # Only a number that rises with the page is masked: a total at the foot is content.
            for digits in re.finditer(r"\b\d{1,5}\b", line.text):
                masked = f"{line.text[: digits.start()]}\0{line.text[digits.end() :]}"
                yield line, (masked, height, int(digits[0]) - number)

    found = [list(marks(page, number)) for number, page in enumerate(pages)]
    counts = Counter(mark for page in found for _, mark in page)
    seen: set[tuple[str, int, int]] = set()
    kept = []
    for page, marked in zip(pages, found, strict=True):
        recurring = [(line, mark) for line, mark in marked if counts[mark] >= 3 and len(page) > 2]
        dropped = {line for line, mark in recurring if mark in seen or mark[0] == "\0"}
        seen.update(mark for _, mark in recurring)
        kept.append([line for line in page if line not in dropped])
    return kept


def _with_footnotes(page: list[TextLine], size: float) -> list[TextLine]:
    """Write as `[^1]` each raised number that one note in small type at the page's foot answers."""
    page = list(page)
    foot = min((n.baseline for n in page if n.size >= size * 0.95 and len(n.text) > 20), default=0)

    def rewrite(at: int, old: str, new: str) -> None:
        cells = tuple(c._replace(text=re.sub(old, new, c.text)) for c in page[at].cells)
        page[at] = page[at]._replace(text=re.sub(old, new, page[at].text), cells=cells)

    for at, line in enumerate(page):
        if line.size < size * 0.95 and line.baseline < foot and (note := _NOTE.match(line.text)):
            label = unicodedata.normalize("NFKC", note[1])
            mark = rf"(?<=[^\s⁰¹²³⁴-⁹⁻]){shifted(label, 'up')}(?![⁰¹²³⁴-⁹])"
            marks = [n for n, each in enumerate(page) for _ in re.findall(mark, each.text)]
            if len(marks) == 1:
                rewrite(marks[0], mark, footnote(label))
                text = f"{footnote(label)}: {line.text[note.end() :]}"
                page[at] = line._replace(text=text, cells=(Cell(text, line.left, line.right),))
    return page


def _page_paragraphs(lines: list[TextLine], size: float, leading: float) -> list[Paragraph]:
    blocks: list[list[TextLine]] = []
    for line in lines:
        if blocks and _same_block(blocks[-1][-1], line, leading):
            blocks[-1].append(line)
        else:
            blocks.append([line])
    found = []
    items: list[tuple[int, str, str]] = []
    for block in blocks:
        first = block[0]
        length = sum(len(line.text) for line in block)
        stands_out = first.size > size * 1.12 or (first.bold and first.size > size * 0.95)
        worded = re.search(r"[^\W\d_]{2}", first.text) and not re.search(
            r"[=∑∈≤≥×@]|\. ?\. ?\.", first.text
        )
        heading = bool(stands_out and worded and first.upright and length < 200 and len(block) < 5)
        heading = heading and not block[-1].text.endswith((".", ",", ";", "|"))
        margin = max(line.right for line in block)
        starts, texts = [first], [first.text]
        for above, below in pairwise(block):
            if heading or _wraps(above, below, margin):
                texts[-1] = _join(texts[-1], below.text)
            else:
                starts.append(below)
                texts.append(below.text)
        listed = (_as_item(line, text, items) for line, text in zip(starts, texts, strict=True))
        found.append(
            Paragraph("\n".join(texts if heading else listed), first.size, heading, first.upright)
        )
    return found


def _as_item(line: TextLine, text: str, items: list[tuple[int, str, str]]) -> str:
    """Return a line as Markdown's list item, if it is one. `items` are those that it may be under.

    An item's level is its distance from the page's edge.
    """
    label = _LABELLED.match(text)
    if not label or not text[label.end() :]:
        items.clear()
        return text
    left = round(line.left)
    # Numbers that are aligned on their right start a little apart, and a new column far apart.
    level = next((each[0] for each in items if abs(each[0] - left) < line.size * 0.9), left)
    near = not items or level - items[-1][0] < line.size * 6
    items[:] = [each for each in items if near and each[0] < level]
    items.append((level, label[1] or "", text[label.end() :]))
    return list_lines(items)[-1]


def _same_block(above: TextLine, below: TextLine, leading: float) -> bool:
    step = above.baseline - below.baseline
    if above.table or below.table or above.upright != below.upright or step < -above.size:
        return False
    if abs(step) < above.size * 0.6:  # PDFium breaks a line at a subscript
        return below.left > above.left
    alike = abs(above.size - below.size) < 0.6 and (
        above.bold == below.bold or above.text.endswith(HYPHEN) or below.text[0].islower()
    )
    return alike and step < above.size * (leading + 0.25)


def _wraps(above: TextLine, below: TextLine, margin: float) -> bool:
    """Tell whether `below` goes on from `above`, because its first word did not fit there."""
    if above.text.endswith(HYPHEN) or abs(above.baseline - below.baseline) < above.size * 0.6:
        return True
    if _ITEM.match(below.text):
        return False
    closed = _is_closed(above.text)
    if closed and below.left > above.left + above.size * 0.8 and not _ITEM.match(above.text):
        return False
    unspaced = _UNSPACED.match(below.text)
    word = 1 if unspaced else len(below.text.partition(" ")[0])
    full = above.right + (word + 2) * above.size * 0.6 > margin
    # A table's rows fill their width too, but with few words.
    prose = len(re.findall(r"\b[^\W\dA-ZА-Я_]{2,}", above.text)) >= 4 or below.text[0].islower()
    return full and (prose or bool(unspaced and len(above.text) > 15))


def _is_closed(line: str) -> bool:
    return ends_sentence(line) or line.endswith(":")


def _join(text: str, more: str) -> str:
    if text.endswith(f"{HYPHEN}~~") and more.startswith("~~"):  # a struck-out word, broken
        return text[:-2] + more[2:]
    tight = text.endswith(HYPHEN) or (_UNSPACED.match(text[-1]) and _UNSPACED.match(more))
    return text + ("" if tight else " ") + more


def _join_across_columns(page: list[Paragraph]) -> list[Paragraph]:
    """Join each sentence that a column's end, a footnote or a figure broke."""
    joined: list[Paragraph] = []
    for paragraph in page:
        recent = reversed(range(len(joined))[-40:])
        alike = (i for i in recent if joined[i].size >= paragraph.size - 0.3)
        if paragraph.text[0].islower() and (index := next(alike, None)) is not None:
            earlier = joined[index]
            unfinished = len(earlier.text) > 40 and re.search(rf"[\w,{HYPHEN}]$", earlier.text[-1])
            if unfinished and not earlier.heading and earlier.size <= paragraph.size + 0.3:
                joined[index] = earlier._replace(text=_join(earlier.text, paragraph.text))
                continue
        joined.append(paragraph)
    return joined


def _mend_hyphens(text: str, words: set[str]) -> str:
    """Join words that a line's end broke.

    The document's own spelling elsewhere tells "sig-nificant" from "long-term".
    """

    def mend(found: re.Match[str]) -> str:
        head, tail = found[1], found[2]
        if (head + tail).lower() in words:
            return head + tail
        compound = (
            f"{head}-{tail}".lower() in words
            or not (head[-1].isalpha() and (tail[0].islower() or head.isupper()))
            or (min(len(head), len(tail)) > 3 and {head.lower(), tail.lower()} <= words)
        )
        return f"{head}-{tail}" if compound else head + tail

    return re.sub(rf"\b(\w+){HYPHEN}(\w+)", mend, text).replace(HYPHEN, "-")
