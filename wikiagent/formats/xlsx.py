"""Reads Excel workbooks, each visible sheet as a table. A formula gives its last value."""

import datetime
import io
import re
import warnings
import zipfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from wikiagent.errors import missing_extra
from wikiagent.formats.archive import office_document, open_archive, parse_xml, texts
from wikiagent.formats.document import Document
from wikiagent.formats.limits import MAX_TEXT, check_size
from wikiagent.formats.notation import Shift, TextRun, with_boxes, written
from wikiagent.formats.table import Merged, markdown_table

_DRAWN = {"pic": "picture(s)", "graphicFrame": "chart(s) or diagram(s)", "comment": "comment(s)"}
_SHIFTS: dict[str, Shift] = {"superscript": "up", "subscript": "down"}
_LITERAL = r'(?:"[^"]*"|\\.|[$€£¥₹₽₩ ])*'
_MERGED = re.compile(rb'mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')
_RICH = re.compile(rb'(?s)<c r="(\w+)"[^>]*+>(<is><r>.*?</is>)')
# A formula whose result is the empty text has a type, and so a value.
_NO_VALUE = re.compile(
    rb'<c (?![^>]*t="str")[^>]*+><f\b(?:[^>]*/>|[^<]*+</f>)(?:<v ?/>|<v></v>)?</c>'
    rb'|<c [^>]*t="str"[^>]*+><f\b(?:[^>]*/>|[^<]*+</f>)</c>'
)


class _Survey(NamedTuple):
    merged: list[Merged]
    rich: dict[str, Any]
    """By cell, the rich text that is kept in the sheet, not among the shared strings."""


def read(data: bytes, name: str) -> Document:
    try:
        import openpyxl
    except ImportError:
        raise missing_extra("office", "reading a workbook") from None
    with open_archive(data) as archive, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about styles and extensions that hold no text
        workbook = openpyxl.load_workbook(
            io.BytesIO(data), read_only=True, data_only=True, rich_text=True
        )
        hidden = [sheet.title for sheet in workbook.worksheets if sheet.sheet_state != "visible"]
        shown = [sheet for sheet in workbook.worksheets if sheet.title not in hidden]
        left_out = _parts_left_out(archive)
        surveys = _survey(archive, shown, left_out)
        tables = {
            sheet.title: markdown_table(_rows(sheet, survey.rich), survey.merged)
            for sheet, survey in zip(shown, surveys, strict=True)
        }
        filled = {title: table for title, table in tables.items() if table[0]}
        text = "\n".join(f"## {title}\n\n{table[0]}" for title, table in filled.items())
        document = office_document(text, archive, left_out)
    listed = (f"{title} ({', '.join(filter(None, table[1]))})" for title, table in filled.items())
    return replace(
        document,
        summary=document.summary or f"A workbook: {'; '.join(listed)}",
        warnings=(f"hidden sheets were not read: {', '.join(hidden)}",) if hidden else (),
    )


def _parts_left_out(archive: zipfile.ZipFile) -> Counter[str]:
    left_out: Counter[str] = Counter()
    for name in archive.namelist():
        if re.fullmatch(r"xl/(?:drawings/|comments/)?(?:drawing|comment)[^/]*\.xml", name):
            part = parse_xml(archive.read(name))
            for tag, what in _DRAWN.items():
                left_out[what] += sum(1 for _ in part.iter(f"{{*}}{tag}"))
            left_out["shape(s) with text"] += sum(
                bool(texts(box, "t")) for box in part.iter("{*}sp")
            )
        left_out["form control(s)"] += name.startswith("xl/ctrlProps/")
        left_out["embedded object(s)"] += name.startswith("xl/embeddings/")
    return left_out


def _survey(archive: zipfile.ZipFile, sheets: list[Any], left_out: Counter[str]) -> list[_Survey]:
    """Find what openpyxl passes over as it streams, and check the size before that slow work."""
    from openpyxl.cell.rich_text import CellRichText
    from openpyxl.utils import range_boundaries

    surveys, cells = [], 0
    for sheet in sheets:
        xml = archive.read(sheet._worksheet_path)
        cells += xml.count(b"v>") // 2
        check_size(4 * cells, MAX_TEXT)
        left_out["formula(s) with no saved value"] += sum(1 for _ in _NO_VALUE.finditer(xml))
        areas = (range_boundaries(area.decode()) for area in _MERGED.findall(xml))
        merged = [(range(top - 1, end), range(left - 1, right)) for left, top, right, end in areas]
        rich = {
            place.decode(): CellRichText.from_tree(parse_xml(runs))
            for place, runs in (_RICH.findall(xml) if b"<is><r>" in xml else ())
        }
        surveys.append(_Survey(merged, rich))
    return surveys


def _rows(sheet: Any, rich: dict[str, Any]) -> Iterator[list[str]]:
    sheet.reset_dimensions()  # many programs state them wrongly
    size = 0
    for cells in sheet.iter_rows():
        row = ["" if cell.value is None else _styled_text(cell, rich) for cell in cells]
        size += len(row) + sum(len(cell) + 2 for cell in row if cell)
        check_size(size, MAX_TEXT)
        yield row


def _styled_text(cell: Any, rich: dict[str, Any]) -> str:
    value = rich.get(cell.coordinate, cell.value) if rich else cell.value
    font = cell.font if cell.has_style else None
    if isinstance(value, list):  # rich text: pieces, with or without a font of their own
        pieces = [(str(piece), getattr(piece, "font", font)) for piece in value]
    elif font and (font.strike or font.vertAlign):
        pieces = [(_cell_text(cell), font)]
    else:
        return with_boxes(_cell_text(cell))
    return with_boxes(
        written(
            TextRun(text, _SHIFTS.get(f.vertAlign, ""), bool(f.strike)) if f else TextRun(text)
            for text, f in pieces
        )
    )


def _cell_text(cell: Any) -> str:
    value = cell.value
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ", "seconds").removesuffix(" 00:00:00")
    if isinstance(value, int | float):
        form = re.sub(r'"[^"]*"|\\.', "", cell.number_format or "")
        if "%" in form:
            return f"{value * 100:.12g}%"
        if isinstance(value, int) and re.fullmatch("0+", form):  # a postcode's leading zeros
            return str(value).zfill(len(form))
        number = f"{value:.15g}" if isinstance(value, float) else str(value)
        return number if cell.number_format == "General" else _with_unit(number, cell.number_format)
    return str(value)


def _with_unit(number: str, form: str) -> str:
    """Add the currency or the unit that a number's format shows beside it."""
    form = re.sub(r"\[\$([^-\]]*)[^\]]*\]", r'"\1"', form or "").partition(";")[0]
    form = re.sub(r"\[[^\]]*\]|[_*].", "", form)
    found = re.fullmatch(
        rf"({_LITERAL})(?:General|[#0?][#0?,]*(?<!,)(?:\.[#0?]+)?)({_LITERAL})", form
    )
    if not found:
        return number
    before, after = (re.sub(r'["\\]', "", part) for part in found.groups())
    return f"{before}{number}{after}".strip()
