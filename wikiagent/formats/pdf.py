"""Reads a PDF: the text of each page, and a paper's title, authors, date and DOI."""

import ctypes
import math
import re
import unicodedata
from bisect import bisect_left
from collections.abc import Callable, Iterator
from contextlib import closing
from itertools import groupby
from typing import Any, NamedTuple

import pypdfium2
import pypdfium2.raw as pdfium

from wikiagent.errors import WikiError
from wikiagent.formats import paper
from wikiagent.formats.columns import Cell, TextLine
from wikiagent.formats.detect import TRANSCRIPT_HINT
from wikiagent.formats.document import Document
from wikiagent.formats.layout import HYPHEN, paragraphs
from wikiagent.formats.limits import MAX_PAGES, MAX_TEXT, check_size

# A scanner's stamp or a page number is not a page's text.
_STAMP = 40
_LINE = re.compile(rf"[^\s{HYPHEN}][^\r\n{HYPHEN}]*{HYPHEN}?")
_WORD = re.compile(r"\S+")
_GUTTER = 1.0  # in font sizes: a gap this wide parts two cells
_ACCENTS = {"´": "\u0301", "¨": "\u0308", "ˆ": "\u0302", "˜": "\u0303", "ˇ": "\u030c"}
_BOLD = re.compile(rb"(?i)bold|black|demi|-medi|cmbx|sfbx")


class _Style(NamedTuple):
    size: float
    baseline: float
    bold: bool


class _Span(NamedTuple):
    """A stretch of a page's text, and where it is drawn."""

    start: int
    end: int
    left: float
    right: float


def read(data: bytes, name: str) -> Document:
    # PDFium repairs a cut file silently, and would give part of it as the whole.
    end = data.rfind(b"%%EOF")
    if end < 0 or b" obj" in data[end:]:
        raise WikiError("truncated", "it is a truncated PDF; get a complete copy")
    try:
        with closing(pypdfium2.PdfDocument(data)) as pdf:
            pages, scanned = _pages(pdf)
            info = _info(pdf)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY):
            raise WikiError(
                "encrypted", "it is an encrypted PDF; save a copy without the password"
            ) from None
        raise WikiError("corrupt", "it is a damaged PDF; get a fresh copy") from None
    if scanned and not any(lines for n, lines in enumerate(pages, 1) if n not in scanned):
        raise WikiError("scan", f"it is a scan, with no text layer; run OCR, or {TRANSCRIPT_HINT}")
    letters = "".join(line.text for lines in pages[:20] for line in lines)
    if len(re.findall("[\ue000-\uf8ff\ufffd]", letters)) > len(letters) / 2:
        raise WikiError("scan", f"its fonts do not map to letters; run OCR, or {TRANSCRIPT_HINT}")
    warnings: tuple[str, ...] = ()
    if scanned:
        listed = ", ".join(map(str, scanned[:10])) + (", …" if scanned[10:] else "")
        warnings = (f"{len(scanned)} of its {len(pages)} pages are only images: {listed}",)
    return paper.document(paragraphs(pages), info, warnings)


def _info(pdf: Any) -> dict[str, str]:
    try:
        return dict(pdf.get_metadata_dict(skip_empty=True))
    except UnicodeDecodeError:
        return {}


def _pages(pdf: Any) -> tuple[list[list[TextLine]], list[int]]:
    """Return each page's lines, and the numbers of the pages that are only a picture."""
    if len(pdf) > MAX_PAGES:
        raise WikiError("too-large", f"it has more than {MAX_PAGES:,} pages; split it")
    pages, scanned, size = [], [], 0
    for number in range(1, len(pdf) + 1):
        with closing(pdf[number - 1]) as page, closing(page.get_textpage()) as text:
            size += text.count_chars()
            check_size(size, MAX_TEXT)
            pages.append(lines := _lines(text))
            if sum(len(line.text) for line in lines) < _STAMP and _is_picture(page, bool(lines)):
                scanned.append(number)
    return pages, scanned


def _is_picture(page: Any, stamped: bool) -> bool:
    for image in page.get_objects(filter=[pdfium.FPDF_PAGEOBJ_IMAGE]):
        left, bottom, right, top = image.get_bounds()
        if not stamped or (right - left) * (top - bottom) > math.prod(page.get_size()) * 0.7:
            return True
    return False


def _lines(page: Any) -> list[TextLine]:
    text = page.get_text_range(errors="replace")
    # PDFium counts in UTF-16 units, of which an emoji takes two.
    wide = [found.start() for found in re.finditer("[\U00010000-\U0010ffff]", text)]

    def index(at: int) -> int:
        units = at + bisect_left(wide, at)
        return max(0, int(pdfium.FPDFText_GetCharIndexFromTextIndex(page, units)))

    lines = []
    for words in _runs(text, lambda at: _direction(page, index(at))):
        places = [words[len(words) * quarter // 4][0] for quarter in range(4)] + [words[-1][1] - 1]
        styles = sorted(_style(page, index(at)) for at in places)
        size, baseline, _ = styles[len(styles) // 2]
        turn = _direction(page, index(words[0][0]))
        spans: list[_Span] = []
        for start, end in words:
            left, right = (
                _extent(page, index(start), turn)[0],
                _extent(page, index(end - 1), turn)[1],
            )
            if spans and left - spans[-1].right < size * _GUTTER:
                start, _, left, _ = spans.pop()
            spans.append(_Span(start, end, left, right))
        found = (
            Cell(_undo_typesetting(text[start:end]), left, right)
            for start, end, left, right in spans
        )
        cells = tuple(cell for cell in found if cell.text)
        if cells:
            joined = " ".join(cell.text for cell in cells).replace(f"{HYPHEN} ", "- ")
            bold = all(style.bold for style in styles)
            lines.append(
                TextLine(
                    joined, cells[0].left, cells[-1].right, baseline, size, bold, not turn, cells
                )
            )
    return lines


def _runs(text: str, turn: Callable[[int], int]) -> Iterator[list[tuple[int, int]]]:
    """Yield the spans of each line's words. A sideways label makes a line of its own."""
    for line in _LINE.finditer(text):
        words = [word.span() for word in _WORD.finditer(text, *line.span())]
        if turn(words[0][0]) == turn(words[-1][0]):
            yield words
        else:
            yield from (list(run) for _, run in groupby(words, key=lambda word: turn(word[0])))


def _direction(page: Any, index: int) -> int:
    """Return 1 for a character that reads up the page, -1 for down, and 0 for across."""
    matrix = pdfium.FS_MATRIX()
    pdfium.FPDFText_GetMatrix(page, index, matrix)
    return 0 if abs(matrix.a) >= abs(matrix.b) else 1 if matrix.b > 0 else -1


def _extent(page: Any, index: int, turn: int) -> tuple[float, float]:
    """Return where a character starts and ends along its line."""
    left, bottom, right, top = page.get_charbox(index)
    return ((left, right), (bottom, top), (-top, -bottom))[turn]


def _style(page: Any, index: int) -> _Style:
    """Return a character's size and baseline, and whether it is bold."""
    matrix, x, y = pdfium.FS_MATRIX(), ctypes.c_double(), ctypes.c_double()
    font = ctypes.create_string_buffer(128)
    pdfium.FPDFText_GetMatrix(page, index, matrix)
    pdfium.FPDFText_GetCharOrigin(page, index, x, y)
    pdfium.FPDFText_GetFontInfo(page, index, font, len(font), None)
    size = abs(pdfium.FPDFText_GetFontSize(page, index)) * math.hypot(matrix.a, matrix.b)
    baseline = (y.value, -x.value, x.value)[_direction(page, index)]
    return _Style(round(size, 1), baseline, bool(_BOLD.search(font.value)))


def _undo_typesetting(text: str) -> str:
    """Split ligatures, and put the accents that TeX sets before letters back on them."""
    text = re.sub("[\ufb00-\ufb06]", lambda m: unicodedata.normalize("NFKC", m[0]), text)
    text = re.sub(r"([´¨ˆ˜ˇ])([aeiouyncszrAEIOU])(?=\w)", lambda m: m[2] + _ACCENTS[m[1]], text)
    text = re.sub("[\0-\x08\x0e-\x1f]", "", text)
    # PDFium misses a hyphen at the foot of a column.
    text = re.sub(r"\xad$|(?<=[^\W\d]{2})-$", HYPHEN, text).replace("\xad", "")
    return unicodedata.normalize("NFC", " ".join(text.split()))
