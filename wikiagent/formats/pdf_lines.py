"""Reads the lines of a PDF page's text layer, with what is raised, lowered or struck out."""

import ctypes
import math
import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium

from wikiagent.formats.columns import Cell, TextLine
from wikiagent.formats.layout import HYPHEN
from wikiagent.formats.notation import Shift, TextRun, bullet_box, with_boxes, written
from wikiagent.formats.pdf_marks import Area, DrawnRule, PageMarks

_LINE = re.compile(rf"[^\s{HYPHEN}][^\r\n{HYPHEN}]*{HYPHEN}?")
_WORD = re.compile(r"\S+")
_GUTTER = 1.0  # in font sizes: a gap this wide parts two cells
_ACCENTS = {"´": "\u0301", "¨": "\u0308", "ˆ": "\u0302", "˜": "\u0303", "ˇ": "\u030c"}
_BOLD = re.compile(rb"(?i)bold|black|demi|-medi|cmbx|sfbx")
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff]{2,}")
_LIGATURE = re.compile("[\ufb00-\ufdef\ufe70-\ufefc]")
_PLAIN = re.compile(r"[^\W\d]{4,}+[.,]?|[^\W\d]+")

Words = list[tuple[int, int]]


class _Style(NamedTuple):
    size: float
    baseline: float


class _Span(NamedTuple):
    """A stretch of a page's text, and where it is drawn."""

    start: int
    end: int
    left: float
    right: float


class TextLayer:
    """A page's characters, each known by its offset in the page's text."""

    def __init__(self, page: Any, marks: PageMarks) -> None:
        self._page, self._marks = page.raw, marks
        self._text: str = page.get_text_range(errors="replace")
        # PDFium counts in UTF-16 units, of which an emoji takes two.
        self._wide = [found.start() for found in re.finditer("[\U00010000-\U0010ffff]", self._text)]
        self._text = _RIGHT_TO_LEFT.sub(self._with_ligatures_in_order, self._text)

    def lines(self) -> list[TextLine]:
        lines = [line for words in self._joined() if (line := self._line(words))]
        for area, text in self._marks.fields:
            _add_field(lines, area, text)
        return lines

    def _with_ligatures_in_order(self, word: re.Match[str]) -> str:
        """PDFium turns round a word that reads leftwards, and with it the letters of one glyph."""
        glyphs = groupby(range(*word.span()), self._box)
        return "".join(self._text[at] for _, letters in glyphs for at in reversed(list(letters)))

    def _joined(self) -> Iterator[Words]:
        """Yield each line's words. PDFium may end a line where an exponent starts or ends."""
        line: Words = []
        for words in self._pieces():
            if line and not self._goes_on(line, words[0][0]):
                yield line
                line = []
            line += words
        if line:
            yield line

    def _pieces(self) -> Iterator[Words]:
        """Yield the words of each of PDFium's lines. A sideways label makes a line of its own."""
        for line in _LINE.finditer(self._text):
            words = [word.span() for word in _WORD.finditer(self._text, *line.span())]
            if self._turn(words[0][0]) == self._turn(words[-1][0]):
                yield from self._parted(words)
            else:
                yield from (list(run) for _, run in groupby(words, lambda w: self._turn(w[0])))

    def _parted(self, words: Words) -> Iterator[Words]:
        """PDFium may run on into a next line that starts with a raised mark."""
        first, last = self._style(words[0][0]), self._style(words[-1][0])
        start = 0
        if first.baseline - last.baseline > last.size and not self._turn(words[0][0]):
            origins = [self._origin(at) for at, _ in words]
            for at, ((x, y), (next_x, next_y)) in enumerate(pairwise(origins), 1):
                if next_x < x and y - next_y > last.size / 2:
                    yield words[start:at]
                    start = at
        yield words[start:]

    def _goes_on(self, line: Words, at: int) -> bool:
        last = line[-1][1] - 1
        before, after = self._style(last), self._style(at)
        size = max(before.size, after.size)
        if abs(before.baseline - after.baseline) > size * 0.7 or self._turn(at) or self._turn(last):
            return False
        smaller = min(before.size, after.size) < size * 0.9
        return smaller and -size * 0.3 < self._box(at).left - self._box(last).right < size * 0.8

    def _line(self, words: Words) -> TextLine | None:
        places = [words[len(words) * quarter // 4][0] for quarter in range(4)] + [words[-1][1] - 1]
        styles = sorted(map(self._style, places))
        style, largest = styles[2], styles[-1]
        # A short line may be mostly its exponent.
        if len(words) < 4 and abs(largest.baseline - style.baseline) < largest.size * 0.6:
            style = largest if largest.size * 0.9 > style.size else style
        turn = self._turn(words[0][0])
        cells: list[list[_Span]] = []
        for start, end in words:
            word = _Span(start, end, self._extent(start, turn)[0], self._extent(end - 1, turn)[1])
            if cells and word.left - cells[-1][-1].right < style.size * _GUTTER:
                cells[-1].append(word)
            else:
                cells.append([word])
        rules = [] if turn else self._rules_through([word for c in cells for word in c], style)
        found = (Cell(self._written(c, style, rules), c[0].left, c[-1].right) for c in cells)
        if not (kept := tuple(cell for cell in found if cell.text)):
            return None
        text = " ".join(cell.text for cell in kept).replace(f"{HYPHEN} ", "- ")
        bold = all(_BOLD.search(self._font(at)) for at in places)
        left, right = kept[0].left, kept[-1].right
        return TextLine(text, left, right, style.baseline, style.size, bold, not turn, kept)

    def _rules_through(self, words: list[_Span], style: _Style) -> list[DrawnRule]:
        """Return the rules at the height of a line's small letters that end with its words."""
        rules, size = self._marks.rules, style.size
        low, high = (bisect_left(rules, (style.baseline + size * share,)) for share in (0.12, 0.55))
        if low == high:
            return []
        edges = [edge for word in words for edge in (word.left, word.right)]
        # A chart's grid or a table's border runs on past them.
        return [
            r for r in rules[low:high] if min(edges) - size < r.left < r.right < max(edges) + size
        ]

    def _written(self, words: list[_Span], style: _Style, rules: list[DrawnRule]) -> str:
        runs: list[TextRun] = []
        for before, word in zip([None, *words], words, strict=False):
            own = self._runs(word, style, rules)
            near = before and -style.size * 2 < word.left - before.right < style.size * 0.2
            # A long word that stands apart is a caption or a cell beside the line, not an index.
            if not near and len(own) > 3 and all(run.shift for run in own):
                own = [run._replace(shift="") for run in own]
            if before:
                last, first = runs[-1], own[0]
                tight = near and (last.shift or first.shift)
                shift = last.shift if last.shift == first.shift else ""
                runs += [] if tight else [TextRun(" ", shift, last.struck and first.struck)]
            runs += own
        # With nothing level beside it, it is only a cell that is set a little higher or lower.
        if all(run.shift for run in runs if run.text != " "):
            runs = [run._replace(shift="") for run in runs]
        return _undo_typesetting(written(runs))

    def _runs(self, word: _Span, line: _Style, rules: list[DrawnRule]) -> list[TextRun]:
        text = self._text[word.start : word.end]
        if len(text) == 1 and text > "\x7f" and b"Wingdings" in self._font(word.start):
            text = bullet_box(text, "Wingdings") or text
            return [TextRun(text)]
        # Asking after every letter would triple the time, so a plain word's ends stand for it.
        places = (
            (word.start, word.end - 1) if _PLAIN.fullmatch(text) else range(word.start, word.end)
        )
        heights = (self._origin(at)[1] for at in places)
        level = all(abs(height - line.baseline) < line.size * 0.05 for height in heights)
        if (level and not rules) or self._turn(word.start):
            return [TextRun(text)]
        letters = [self._letter(at, line, rules) for at in range(word.start, word.end)]
        if letters[0].shift and self._style(word.start).size >= line.size * 0.92:
            return [letter._replace(shift="") for letter in letters]
        return letters

    def _letter(self, at: int, line: _Style, rules: list[DrawnRule]) -> TextRun:
        letter, style, area = self._text[at], self._style(at), self._box(at)
        rise = (style.baseline - line.baseline) / (line.size or 1)
        small = style.size < line.size * 0.92
        shift: Shift = ""
        if (
            letter != HYPHEN
            and abs(rise) < 0.7
            and (small or (letter.isdigit() and abs(rise) > 0.2))
        ):
            shift = "up" if rise > 0.15 else "down" if rise < -0.05 else ""
        middle = (area.left + area.right) / 2
        # The bar of a fraction is at this height too, but runs between its letters.
        crossed = (
            r for r in rules if r.left < middle < r.right and r.height > style.baseline - 0.1
        )
        through = any(r.height < style.baseline + style.size * 0.6 for r in crossed)
        return TextRun(letter, shift, through)

    def _index(self, at: int) -> int:
        units = at + bisect_left(self._wide, at)
        return max(0, int(pdfium.FPDFText_GetCharIndexFromTextIndex(self._page, units)))

    def _matrix(self, at: int) -> Any:
        matrix = pdfium.FS_MATRIX()
        pdfium.FPDFText_GetMatrix(self._page, self._index(at), matrix)
        return matrix

    def _turn(self, at: int) -> int:
        """Return 1 for a character that reads up the page, -1 for down, and 0 for across."""
        matrix = self._matrix(at)
        return 0 if abs(matrix.a) >= abs(matrix.b) else 1 if matrix.b > 0 else -1

    def _box(self, at: int) -> Area:
        left, right, bottom, top = (ctypes.c_double() for _ in range(4))
        pdfium.FPDFText_GetCharBox(self._page, self._index(at), left, right, bottom, top)
        return Area(left.value, bottom.value, right.value, top.value)

    def _extent(self, at: int, turn: int) -> tuple[float, float]:
        """Return where a character starts and ends along its line."""
        left, bottom, right, top = self._box(at)
        return ((left, right), (bottom, top), (-top, -bottom))[turn]

    def _origin(self, at: int) -> tuple[float, float]:
        x, y = ctypes.c_double(), ctypes.c_double()
        pdfium.FPDFText_GetCharOrigin(self._page, self._index(at), x, y)
        return x.value, y.value

    def _style(self, at: int) -> _Style:
        matrix, (x, y) = self._matrix(at), self._origin(at)
        scale = math.hypot(matrix.a, matrix.b)
        size = abs(pdfium.FPDFText_GetFontSize(self._page, self._index(at))) * scale
        return _Style(round(size, 1), (y, -x, x)[self._turn(at)])

    def _font(self, at: int) -> bytes:
        name = ctypes.create_string_buffer(128)
        pdfium.FPDFText_GetFontInfo(self._page, self._index(at), name, len(name), None)
        return name.value


def _add_field(lines: list[TextLine], area: Area, text: str) -> None:
    """Put a form's entry into the line that it stands in, or else under the nearest above it."""
    cell = Cell(text, area.left, area.right)
    beside = [n for n, line in enumerate(lines) if area.bottom - 3 < line.baseline < area.top]
    if not beside:
        above = [n for n, line in enumerate(lines) if line.baseline >= area.top]
        at = min(above, key=lambda n: lines[n].baseline, default=-1) + 1
        size = lines[at - 1].size if at else 10.0
        lines.insert(
            at, TextLine(text, area.left, area.right, area.top - size, size, False, True, (cell,))
        )
        return
    at = min(beside, key=lambda n: max(lines[n].left - area.right, area.left - lines[n].right))
    cells = tuple(sorted((*lines[at].cells, cell), key=lambda each: each.left))
    joined = " ".join(each.text for each in cells)
    lines[at] = lines[at]._replace(
        text=joined, left=cells[0].left, right=cells[-1].right, cells=cells
    )


def _undo_typesetting(text: str) -> str:
    """Split ligatures, and put the accents that TeX sets before letters back on them."""
    text = _LIGATURE.sub(lambda m: unicodedata.normalize("NFKC", m[0]), text)
    text = re.sub(r"([´¨ˆ˜ˇ])([aeiouyncszrAEIOU])(?=\w)", lambda m: m[2] + _ACCENTS[m[1]], text)
    text = re.sub("[\0-\x08\x0e-\x1f]", "", text)
    # PDFium misses a hyphen at the foot of a column.
    text = re.sub(r"\xad$|(?<=[^\W\d]{2})-$", HYPHEN, text).replace("\xad", "")
    return unicodedata.normalize("NFC", " ".join(with_boxes(text).split()))
