"""Reads Excel workbooks, each visible sheet as a table. A formula gives its last value."""

import datetime
import io
import re
import warnings
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from wikiagent.errors import missing_extra
from wikiagent.formats.archive import office_document, open_archive
from wikiagent.formats.document import Document
from wikiagent.formats.limits import MAX_TEXT, check_size
from wikiagent.formats.table import markdown_table


def read(data: bytes, name: str) -> Document:
    try:
        import openpyxl
    except ImportError:
        raise missing_extra("office", "reading a workbook") from None
    with open_archive(data) as archive, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about styles and extensions that hold no text
        sheets = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets
        hidden = [sheet.title for sheet in sheets if sheet.sheet_state != "visible"]
        tables = {s.title: markdown_table(_rows(s)) for s in sheets if s.title not in hidden}
        filled = {title: table for title, table in tables.items() if table[0]}
        text = "\n".join(f"## {title}\n\n{table[0]}" for title, table in filled.items())
        document = office_document(text, archive)
    listed = (f"{title} ({', '.join(filter(None, table[1]))})" for title, table in filled.items())
    return replace(
        document,
        summary=document.summary or f"A workbook: {'; '.join(listed)}",
        warnings=(f"hidden sheets were not read: {', '.join(hidden)}",) if hidden else (),
    )


def _rows(sheet: Any) -> Iterator[list[str]]:
    sheet.reset_dimensions()  # many programs state them wrongly
    size = 0
    for cells in sheet.iter_rows():
        row = ["" if cell.value is None else _cell_text(cell) for cell in cells]
        size += len(row) + sum(map(len, row))
        check_size(size, MAX_TEXT)
        yield row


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
        return f"{value:.15g}" if isinstance(value, float) else str(value)
    return str(value)
