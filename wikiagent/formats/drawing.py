"""Reads what Office files draw: the text of shapes, SmartArt and the data of charts."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from wikiagent.formats.equations import latex
from wikiagent.formats.notation import Shift, TextRun, with_boxes, written

_MOST_POINTS = 10_000


def paragraph_text(paragraph: Any) -> str:
    """Return a DrawingML paragraph on one line."""
    runs = []
    for child in paragraph.iter("{*}r", "{*}fld", "{*}br", "{*}oMath"):
        if child.tag.endswith("}oMath"):
            runs.append(TextRun(f"${latex(child).strip()}$"))
        elif "drawingml" in child.tag:
            style = child.find("{*}rPr")
            style = {} if style is None else style.attrib
            raised = style.get("baseline", "0").rstrip("%")
            shift: Shift = "down" if raised.startswith("-") else "up" if raised.strip("0.") else ""
            struck = style.get("strike", "noStrike") != "noStrike"
            runs.append(TextRun(child.findtext("{*}t", " "), shift, struck))
    return " ".join(with_boxes(written(runs)).split())


def body_text(body: Any) -> str:
    """Return all the paragraphs within an element on one line."""
    return " ".join(filter(None, map(paragraph_text, body.iter("{*}p"))))


def diagram_items(model: Any) -> Iterator[tuple[int, str]]:
    """Yield the level and the words of each node of a SmartArt diagram, in its outline's order."""
    words = {point.get("modelId"): body_text(point) for point in model.iter("{*}pt")}
    links = [link for link in model.iter("{*}cxn") if link.get("type", "parOf") == "parOf"]
    children = defaultdict(list)
    for link in sorted(links, key=lambda link: int(link.get("srcOrd", 0))):
        children[link.get("srcId")].append(link.get("destId"))
    inner = {link.get("destId") for link in links}
    pending = [(0, point) for point in reversed(words) if point not in inner]
    while pending:
        level, point = pending.pop()
        if text := words.pop(point, ""):
            yield level, text
        pending += [(level + bool(text), child) for child in reversed(children.pop(point, []))]


def chart_data(chart: Any) -> tuple[str, list[list[str]]]:
    """Return a chart's title, and a row of the values saved with each series under a header."""
    title = chart.find("{*}chart/{*}title")
    rows: list[list[str]] = []
    header = None
    for series in chart.iter("{*}ser"):
        labels = _points(series, "cat") or _points(series, "xVal")
        if values := _points(series, "val") or _points(series, "yVal"):
            if labels != header:
                header = labels
                rows.append(["Series", *labels])
            name = " ".join(value.text or "" for value in series.iterfind("{*}tx//{*}v"))
            rows.append([name, *values])
    return "" if title is None else body_text(title), rows


def _points(series: Any, name: str) -> list[str]:
    if (data := series.find(f"{{*}}{name}")) is None:
        return []
    # The first level is the innermost, which has a label for each point.
    level = data.find(".//{*}lvl")
    numeric = data.find(".//{*}numCache") is not None
    points = {
        int(point.get("idx", 0)): point.findtext("{*}v", "")
        for point in (data if level is None else level).iter("{*}pt")
    }
    form = data.findtext(".//{*}formatCode", "")
    values = [points.get(n, "") for n in range(min(max(points, default=-1) + 1, _MOST_POINTS))]
    return [_number(value, form) if numeric else value for value in values]


def _number(value: str, form: str) -> str:
    from datetime import date, timedelta

    try:
        if "yy" in form or "mmm" in form:
            return (date(1899, 12, 30) + timedelta(float(value))).isoformat()
        return f"{float(value) * 100:.12g}%" if "%" in form else f"{float(value):.12g}"
    except (ValueError, OverflowError):
        return value
