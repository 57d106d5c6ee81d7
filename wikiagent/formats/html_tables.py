"""Tells an HTML tree's tables of data from those that lay out a page, and spreads merged cells."""

import re
from typing import Any

from wikiagent.formats.html_marks import BLOCKS, replace_with_text
from wikiagent.formats.table import repeated

_MOST_COLUMNS = 100
_ROWS = "tr|*/tr|*/*/tr[not(parent::table)]"
_PARTS = "thead|tbody|tfoot|caption"


def write_tables(root: Any) -> None:
    """Turn layout tables into blocks, and leave each other table with a cell in each column."""
    for table in root.xpath("descendant-or-self::table"):
        if table.tag != "table":
            continue
        rows = table.xpath(_ROWS)
        if _is_layout(table, rows):
            cells = [cell for row in rows for cell in row.xpath("td|th")]
            for part in (table, *table.xpath(_PARTS), *rows, *cells):
                part.tag = "div"
            continue
        for inner in table.xpath(".//table"):
            lines = (", ".join(filter(None, map(cell_text, row))) for row in inner.xpath(_ROWS))
            replace_with_text(inner, f" {'; '.join(filter(None, lines))} ")
        _spread_merged(rows)


def cell_text(cell: Any) -> str:
    """Return an element's words on one line, with a space where a block ends."""
    inner = (
        (f" {cell_text(child)} " if child.tag in BLOCKS else _inline_text(child))
        + (child.tail or "")
        for child in cell
    )
    return " ".join(((cell.text or "") + "".join(inner)).split())


def _inline_text(element: Any) -> str:
    return str(element.text_content()) if isinstance(element.tag, str) else ""


def _is_layout(table: Any, rows: list[Any]) -> bool:
    if table.get("role") in ("presentation", "none"):
        return True
    filled = [[c for c in row.xpath("td|th") if c.text_content().strip()] for row in rows]
    wide = [row for row in filled if len(row) > 1]
    if table.xpath("thead|caption") or any(row.xpath("th") for row in rows):
        return not any(len(row) > 1 for row in rows) and bool(table.xpath(".//table"))
    if not wide:
        return (
            all(len(row) < 2 for row in rows)
            or len(rows) < 2
            or bool(table.xpath(".//table|.//img"))
        )
    blocks = table.xpath(".//table|.//h1|.//h2|.//h3|.//td[count(p) > 1]|.//td[count(br) > 3]")
    return bool(blocks) and (len(wide) < 2 or len(wide) * 2 < len(rows))


def _spread_merged(rows: list[Any]) -> None:
    """Repeat a merged cell in each place that it covers, so that each value keeps its labels."""
    above: dict[int, tuple[int, str, str]] = {}  # by column: a cell's last row, tag and text
    for number, row in enumerate(rows):
        cells, column = row.xpath("td|th"), 0
        above = {at: held for at, held in above.items() if held[0] >= number}
        alone = len(cells) == 1 and not above  # a title across the table is said once
        for cell in [*cells, None]:
            while column in above or (cell is None and column < max(above, default=0)):
                _, tag, text = above.get(column, (0, "td", ""))
                copy = _cell(row, tag, text)
                row.append(copy) if cell is None else cell.addprevious(copy)
                column += 1
            if cell is None:
                break
            across = min(_span(cell.attrib.pop("colspan", "")), max(1, _MOST_COLUMNS - column))
            down = _span(cell.attrib.pop("rowspan", ""))
            text = repeated(cell_text(cell)) if across * down > 1 else ""
            for _ in range(across - 1):
                cell.addnext(_cell(row, cell.tag, "" if alone else text))
            if down > 1 and column < _MOST_COLUMNS:
                held = number + down - 1, cell.tag, text
                above |= dict.fromkeys(range(column, column + across), held)
            column += across


def _cell(row: Any, tag: str, text: str) -> Any:
    cell = row.makeelement(tag)
    cell.text = text
    return cell


def _span(stated: str) -> int:
    found = re.match(r"\s*([1-9]\d{0,3})", stated)
    return int(found[1]) if found else 1
