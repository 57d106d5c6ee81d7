"""Converts HTML to Markdown, for every format that holds HTML."""

import re
from typing import Any

from wikiagent.formats.limits import MAX_DEPTH, too_deep
from wikiagent.formats.plain import tidy

_UNSEEN = (
    "//script|//style|//template|//noscript|//svg|//iframe|//button|//select|//head"
    "|//*[contains(translate(@style,' ',''),'display:none')]"
)
_MOST_COLUMNS = 100
_REPEATED = 200
"""A longer cell is not repeated; an empty one holds its place."""


def parse(html: str) -> Any:
    """Return the lxml tree of a page or a fragment."""
    import lxml.html

    parser = lxml.html.HTMLParser(encoding="utf-8", remove_comments=True, huge_tree=True)
    html = re.sub(r"^\s*<\?xml[^>]*>", "", html)
    # XHTML may close these in place, which in HTML would swallow the rest of the page.
    html = re.sub(r"<(title|script|style)\b[^<>]*/>", "", html)
    root = lxml.etree.fromstring(html.encode("utf-8", "replace") or b" ", parser)
    if root is None:
        return lxml.html.Element("html")
    if root.xpath("/*" * (MAX_DEPTH + 1)):
        raise too_deep()
    return root


def drop_unseen(root: Any) -> None:
    """Remove scripts, controls and hidden elements from the tree."""
    for element in root.xpath(_UNSEEN):
        if element.tag not in ("html", "body"):
            element.drop_tree()


def fill_row_spans(root: Any) -> None:
    """Repeat a cell in each row that it spans, so that later cells keep their columns."""
    for table in root.xpath("descendant-or-self::table[.//*[@rowspan]]"):
        above: dict[int, tuple[int, Any]] = {}  # by column: the last row that a cell spans, and it
        for number, row in enumerate(table.xpath("tr|*/tr")):
            column, cells = 0, row.xpath("td|th")
            while cells and column < _MOST_COLUMNS:
                last, cell = above.get(column, (-1, None))
                if last >= number:
                    copy = cell.makeelement(cell.tag, colspan=str(_span(cell, "colspan")))
                    copy.text = text if len(text := cell.text_content()) <= _REPEATED else ""
                    cells[0].addprevious(copy)
                else:
                    cell = cells.pop(0)
                    above[column] = number + _span(cell, "rowspan") - 1, cell
                    cell.attrib.pop("rowspan", None)
                column += _span(cell, "colspan")


def _span(cell: Any, name: str) -> int:
    found = re.match(r"\s*([1-9]\d{0,3})", cell.get(name, ""))
    return int(found[1]) if found else 1


def to_markdown(root: Any) -> str:
    """Return all the text that a reader of the page sees. Links keep only their words."""
    import lxml.html
    from markdownify import markdownify

    drop_unseen(root)
    fill_row_spans(root)
    try:
        text = markdownify(
            lxml.html.tostring(root, encoding="unicode", with_tail=False),
            heading_style="ATX",
            bullets="-",
            strip=["a", "img", "b", "strong", "i", "em"],
            escape_asterisks=False,
            escape_underscores=False,
            table_infer_header=True,
            wrap=True,
            wrap_width=None,
        )
    except RecursionError:
        raise too_deep() from None
    return tidy(text)
