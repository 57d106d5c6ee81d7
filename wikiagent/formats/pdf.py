"""PDF: the text of each page, and a paper's title, authors, date and DOI."""

import ctypes
import math
import re
import unicodedata
from contextlib import closing
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium

from wikiagent.errors import WikiError
from wikiagent.formats import paper
from wikiagent.formats.detect import TRANSCRIPT_HINT
from wikiagent.formats.document import Document
from wikiagent.formats.layout import HYPHEN, Line, paragraphs
from wikiagent.formats.limits import MAX_PAGES, MAX_TEXT, check_size

# A scanner's stamp or a page number is not a page's text.
_STAMP = 40
_LINE = re.compile(rf"[^\s{HYPHEN}][^\r\n{HYPHEN}]*{HYPHEN}?")
_BOLD = re.compile(rb"(?i)bold|black|demi|-medi|cmbx|sfbx")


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
    warnings = ()
    if scanned:
        listed = ", ".join(map(str, scanned[:10])) + (", …" if scanned[10:] else "")
        warnings = (f"{len(scanned)} of its {len(pages)} pages are only images: {listed}",)
    return paper.document(paragraphs(pages), info, warnings)


def _info(pdf: Any) -> dict[str, str]:
    try:
        return dict(pdf.get_metadata_dict(skip_empty=True))
    except UnicodeDecodeError:
        return {}


def _pages(pdf: Any) -> tuple[list[list[Line]], list[int]]:
    """Each page's lines, and the numbers of the pages that are only a picture."""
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


def _lines(page: Any) -> list[Line]:
    text = page.get_text_range(errors="replace")
    lines = []
    position = units = 0
    for found in _LINE.finditer(text):
        words = found[0].rstrip()
        # PDFium counts in UTF-16 units.
        units += _units(text[position : found.start()])
        position = found.start()
        first, *inner, last = (
            max(0, pdfium.FPDFText_GetCharIndexFromTextIndex(page, units + _units(words[:at])))
            for at in _samples(words)
        )
        styles = [_style(page, index) for index in (first, *inner, last)]
        size, baseline, _, upright = sorted(styles)[len(styles) // 2]
        left, right = page.get_charbox(first)[0], page.get_charbox(last)[2]
        bold = all(style[2] for style in styles)
        if words := _letters(words):
            lines.append(Line(words, left, right, baseline, size, bold, upright))
    return lines


def _samples(words: str) -> list[int]:
    """Five places in a line. The spaces that PDFium adds have no font, so none is a space."""
    places = (len(words) * quarter // 4 for quarter in range(4))
    return [len(words) - len(words[at:].lstrip()) for at in places] + [
        max(0, len(words.rstrip(HYPHEN)) - 1)
    ]


def _units(text: str) -> int:
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def _style(page: Any, index: int) -> tuple[float, float, bool, bool]:
    """A character's size and baseline, and whether it is bold and upright."""
    matrix, x, y = pdfium.FS_MATRIX(), ctypes.c_double(), ctypes.c_double()
    font = ctypes.create_string_buffer(128)
    pdfium.FPDFText_GetMatrix(page, index, matrix)
    pdfium.FPDFText_GetCharOrigin(page, index, x, y)
    pdfium.FPDFText_GetFontInfo(page, index, font, len(font), None)
    size = abs(pdfium.FPDFText_GetFontSize(page, index)) * math.hypot(matrix.a, matrix.b)
    return round(size, 1), y.value, bool(_BOLD.search(font.value)), abs(matrix.a) > abs(matrix.b)


_ACCENTS = {"´": "\u0301", "¨": "\u0308", "ˆ": "\u0302", "˜": "\u0303", "ˇ": "\u030c"}


def _letters(text: str) -> str:
    """Undoes typesetting: ligatures, and the accents that TeX sets before their letters."""
    text = re.sub("[\ufb00-\ufb06]", lambda m: unicodedata.normalize("NFKC", m[0]), text)
    text = re.sub(r"([´¨ˆ˜ˇ])([aeiouyncszrAEIOU])(?=\w)", lambda m: m[2] + _ACCENTS[m[1]], text)
    text = re.sub("[\0-\x08\x0e-\x1f]", "", re.sub("\xad$", HYPHEN, text).replace("\xad", ""))
    return unicodedata.normalize("NFC", " ".join(text.split()))
