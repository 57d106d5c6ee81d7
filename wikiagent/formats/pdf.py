"""Reads a PDF: the text of each page, and a paper's title, authors, date and DOI."""

import math
import re
from collections import Counter
from contextlib import closing
from dataclasses import replace
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium

from wikiagent.errors import WikiError, missing_extra
from wikiagent.formats import ocr, paper
from wikiagent.formats.columns import TextLine
from wikiagent.formats.document import Document
from wikiagent.formats.layout import paragraphs
from wikiagent.formats.limits import MAX_PAGES, MAX_TEXT, check_size
from wikiagent.formats.pdf_lines import TextLayer
from wikiagent.formats.pdf_marks import Area, PageMarks

# A scanner's stamp or a page number is not a page's text.
_STAMP = 40
_OUTLINES = 100  # so many shapes on a page with no text may be its letters
_UNMAPPED = re.compile("[\ue000-\uf8ff\ufffd]")
_TABLE_WITH_GAPS = re.compile(r"(?m)^\|(?: [^|\n]* \|)*  \|")


def read(data: bytes, name: str) -> Document:
    # PDFium repairs a cut file silently, and would give part of it as the whole.
    end = data.rfind(b"%%EOF")
    if end < 0 or b" obj" in data[end:]:
        raise WikiError("truncated", "it is a truncated PDF; get a complete copy")
    left_out: Counter[str] = Counter()
    try:
        with closing(pypdfium2.PdfDocument(data)) as pdf:
            pages, scanned = _pages(pdf, left_out)
            recognised = _recognise(pdf, pages, scanned, left_out) if ocr.is_installed() else []
            left_out["attached file(s)"] += pdf.count_attachments()
            info = _info(pdf)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY):
            raise WikiError(
                "encrypted", "it is an encrypted PDF; save a copy without the password"
            ) from None
        raise WikiError("corrupt", "it is a damaged PDF; get a fresh copy") from None
    unread = [number for number in scanned if number not in recognised]
    if unread and not any(lines for n, lines in enumerate(pages, 1) if n not in unread):
        raise ocr.refusal("scan", "it is a scan, or its fonts do not map to letters")
    warnings = []
    if recognised:
        some = len(recognised) < len(pages)
        which = f"the text of {_pages_named(recognised)} was" if some else "its text was"
        warnings.append(f"{which} {ocr.CAUTION}")
    if unread:
        warnings.append(
            f"{len(unread)} of its {len(pages)} pages are only images: {_numbers(unread)}"
        )
        if not ocr.is_installed():
            warnings.append(
                f"{missing_extra('ocr', 'recognising text')}; then `wiki ingest --reread` it"
            )
    laid_out = paragraphs(pages)
    tables = (any(_TABLE_WITH_GAPS.search(p.text) for p in page) for page in laid_out)
    if gapped := [number for number, has_gaps in enumerate(tables, 1) if has_gaps]:
        warnings.append(
            f"an empty cell in a table may be part of a merged one ({_pages_named(gapped)})"
        )
    return replace(paper.document(laid_out, info, tuple(warnings)), left_out=left_out)


def _pages_named(pages: list[int]) -> str:
    return f"page{'s' if pages[1:] else ''} {_numbers(pages)}"


def _numbers(pages: list[int]) -> str:
    return ", ".join(map(str, pages[:10])) + (", …" if pages[10:] else "")


def _info(pdf: Any) -> dict[str, str]:
    try:
        return dict(pdf.get_metadata_dict(skip_empty=True))
    except UnicodeDecodeError:
        return {}


def _pages(pdf: Any, left_out: Counter[str]) -> tuple[list[list[TextLine]], list[int]]:
    """Return each page's lines, and the numbers of the pages that have no text layer."""
    if len(pdf) > MAX_PAGES:
        raise WikiError("too-large", f"it has more than {MAX_PAGES:,} pages; split it")
    pages, scanned, size = [], [], 0
    for number in range(1, len(pdf) + 1):
        with closing(pdf[number - 1]) as page, closing(page.get_textpage()) as text:
            size += text.count_chars()
            check_size(size, MAX_TEXT)
            marks = PageMarks(page)
            lines = TextLayer(text, marks).lines()
            letters = "".join(line.text for line in lines)
            unmapped = len(_UNMAPPED.findall(letters)) > len(letters) / 2
            pages.append([] if unmapped else lines)
            if unmapped or _is_picture(marks, math.prod(page.get_size()), len(letters)):
                scanned.append(number)
                del marks.left_out["picture(s)"]
            left_out.update(marks.left_out)
            boxes = {square.bottom // 5 for square in marks.squares if _starts_line(square, lines)}
            left_out["drawn checkbox(es)"] += len(boxes)
    return pages, scanned


def _is_picture(marks: PageMarks, page_area: float, letters: int) -> bool:
    if not letters:
        return bool(marks.pictures) or marks.paths > _OUTLINES
    # Some scanners save a page in strips, and some add a line or two of their own.
    covered = sum(picture.width * picture.height for picture in marks.pictures) / (page_area or 1)
    return (letters < _STAMP and covered > 0.3) or (letters < 4 * _STAMP and covered > 0.9)


def _starts_line(square: Area, lines: list[TextLine]) -> bool:
    return any(
        square.bottom - 2 < line.baseline < square.top
        and 0 < line.left - square.right < line.size * 2
        for line in lines
        if not line.text.startswith(("[x]", "[ ]"))
    )


def _recognise(
    pdf: Any, pages: list[list[TextLine]], scanned: list[int], left_out: Counter[str]
) -> list[int]:
    """Put in the lines of each scanned page, and return the numbers of those that gave any."""
    ocr.check_count(len(scanned))
    recognised = []
    for number in scanned:
        with closing(pdf[number - 1]) as page:
            scale = ocr.SIDE / max(*page.get_size(), 1)
            lines = ocr.recognise(page.render(scale).to_pil(), left_out, scale)
        # What the page has as text is exact, so it gives way only to much more.
        if sum(len(n.text) for n in lines) > 1.5 * sum(len(n.text) for n in pages[number - 1]):
            pages[number - 1] = lines
            recognised.append(number)
    return recognised
