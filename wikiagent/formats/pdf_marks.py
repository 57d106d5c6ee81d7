"""Finds what a PDF page draws besides its letters: rules, boxes, fields, pictures and comments."""

import ctypes
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium

from wikiagent.formats.notation import box

_THIN = 2.5  # in points
_ICON = 24
_COMMENTS = (pdfium.FPDF_ANNOT_TEXT, pdfium.FPDF_ANNOT_FREETEXT, pdfium.FPDF_ANNOT_CARET)


class Area(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.top - self.bottom


class DrawnRule(NamedTuple):
    """A level line, which strikes out any letters that it runs through."""

    height: float
    left: float
    right: float


class PageMarks:
    def __init__(self, page: Any) -> None:
        self.rules: list[DrawnRule] = []
        self.squares: list[Area] = []
        self.pictures: list[Area] = []
        self.fields: list[tuple[Area, str]] = []
        """What was ticked or typed in a form."""
        self.left_out: Counter[str] = Counter()
        self.paths = 0
        for drawn in page.get_objects(filter=[pdfium.FPDF_PAGEOBJ_PATH, pdfium.FPDF_PAGEOBJ_IMAGE]):
            self._add_object(drawn)
        for index in range(pdfium.FPDFPage_GetAnnotCount(page)):
            annotation = pdfium.FPDFPage_GetAnnot(page, index)
            self._add_annotation(annotation)
            pdfium.FPDFPage_CloseAnnot(annotation)
        self.rules.sort()

    def _add_object(self, drawn: Any) -> None:
        bounds, within = drawn.get_bounds(), drawn.container
        while within is not None:
            bounds, within = within.get_matrix().on_rect(*bounds), within.container
        area = Area(*bounds)
        if drawn.type == pdfium.FPDF_PAGEOBJ_IMAGE:
            self.pictures.append(area)
            self.left_out["picture(s)"] += min(area.width, area.height) > _ICON
            return
        self.paths += 1
        if area.height < _THIN < area.width:
            self.rules.append(DrawnRule((area.bottom + area.top) / 2, area.left, area.right))
        elif 6 < area.width < 16 and abs(area.width - area.height) < 1:
            fill, stroke = ctypes.c_int(), ctypes.c_int()
            pdfium.FPDFPath_GetDrawMode(drawn, fill, stroke)
            self.squares += [area] if stroke.value else []

    def _add_annotation(self, annotation: Any) -> None:
        kind = pdfium.FPDFAnnot_GetSubtype(annotation)
        if kind == pdfium.FPDF_ANNOT_STRIKEOUT:
            # It covers the line from descender to ascender.
            self.rules += (
                DrawnRule(a.bottom + a.height * 0.45, a.left, a.right) for a in _areas(annotation)
            )
        elif kind == pdfium.FPDF_ANNOT_WIDGET:
            state = _string(annotation, b"AS")
            if (
                text := box(state != "Off")
                if state
                else " ".join(_string(annotation, b"V").split())
            ):
                self.fields.append((next(_areas(annotation)), text))
            elif not pdfium.FPDFAnnot_HasKey(annotation, b"T"):
                # The value of a field that is shown in several places is kept apart from them.
                self.left_out["form field(s)"] += 1
        elif kind == pdfium.FPDF_ANNOT_FILEATTACHMENT:
            self.left_out["attached file(s)"] += 1
        elif kind not in (pdfium.FPDF_ANNOT_LINK, pdfium.FPDF_ANNOT_POPUP):
            self.left_out["comment(s)"] += kind in _COMMENTS or bool(
                _string(annotation, b"Contents")
            )


def _areas(annotation: Any) -> Iterator[Area]:
    """Yield the stretch of each line that an annotation marks, or else its whole area."""
    count = pdfium.FPDFAnnot_CountAttachmentPoints(annotation)
    for index in range(count):
        quad = pdfium.FS_QUADPOINTSF()
        pdfium.FPDFAnnot_GetAttachmentPoints(annotation, index, quad)
        xs, ys = (quad.x1, quad.x2, quad.x3, quad.x4), (quad.y1, quad.y2, quad.y3, quad.y4)
        yield Area(min(xs), min(ys), max(xs), max(ys))
    if not count:
        whole = pdfium.FS_RECTF()
        pdfium.FPDFAnnot_GetRect(annotation, whole)
        yield Area(
            whole.left, min(whole.bottom, whole.top), whole.right, max(whole.bottom, whole.top)
        )


def _string(annotation: Any, key: bytes) -> str:
    size = pdfium.FPDFAnnot_GetStringValue(annotation, key, None, 0)
    buffer = ctypes.create_string_buffer(size)
    wide = ctypes.cast(buffer, ctypes.POINTER(pdfium.FPDF_WCHAR))
    pdfium.FPDFAnnot_GetStringValue(annotation, key, wide, size)
    return buffer.raw[:-2].decode("utf-16-le", "replace")
