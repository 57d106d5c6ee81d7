"""Reads PowerPoint decks, a page for each slide, with tables, chart data and speaker's notes."""

import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from wikiagent.errors import missing_extra
from wikiagent.formats import drawing
from wikiagent.formats.archive import office_document, open_archive, parse_xml, pictures_in
from wikiagent.formats.document import Document
from wikiagent.formats.image import read_pictures
from wikiagent.formats.notation import bullet_box, list_lines, ordinal
from wikiagent.formats.plain import tidy
from wikiagent.formats.table import markdown_table

_NUMBER_STYLES = {"alphaLc": "a", "alphaUc": "A", "romanLc": "i", "romanUc": "I"}


def read(data: bytes, name: str) -> Document:
    try:
        import pptx
    except ImportError:
        raise missing_extra("office", "reading slides") from None
    with open_archive(data) as archive:
        every = list(pptx.Presentation(io.BytesIO(data)).slides)
        shown = [slide for slide in every if slide.element.get("show") not in ("0", "false")]
        left_out = Counter({"hidden slide(s)": len(every) - len(shown)})
        # A hidden slide stays as an empty page, so that the others keep their numbers.
        pages = ("\n\n".join(_slide(slide, left_out)) if slide in shown else "" for slide in every)
        text = "\n\f".join(map(tidy, pages))
        if not text.strip() and (pictures := pictures_in(archive, "ppt/media/")):
            return read_pictures(pictures, "it holds only pictures")
        comments = (name for name in archive.namelist() if re.match(r"ppt/comments/[^/]+xml", name))
        left_out["comment(s)"] = sum(len(parse_xml(archive.read(name))) for name in comments)
        document = office_document(text, archive, left_out)
        # A title in the properties is often the template's.
        return replace(document, title=(_title(shown[0]) if shown else "") or document.title)


def _title(slide: Any) -> str:
    shape = slide.shapes.title
    return drawing.body_text(shape.element) if shape is not None else ""


def _slide(slide: Any, left_out: Counter[str]) -> Iterator[str]:
    if title := _title(slide):
        yield f"## {title}"
    heading = slide.shapes.title
    shapes = [shape for shape in slide.shapes if not (title and shape == heading)]
    yield from _shapes(shapes, left_out)
    # python-pptx passes over a shape that is saved in two forms, as one with an equation is.
    for choice in slide.element.iterfind(".//{*}AlternateContent/{*}Choice/{*}sp/{*}txBody"):
        yield _paragraphs(choice)
    notes = slide.notes_slide.notes_placeholder if slide.has_notes_slide else None
    if (
        notes is not None
        and (lines := list(map(drawing.paragraph_text, notes.element.iter("{*}p"))))
        and any(lines)
    ):
        yield "Notes: " + "\n".join(lines)


def _shapes(shapes: Any, left_out: Counter[str]) -> Iterator[str]:
    for shape in sorted(shapes, key=lambda shape: (shape.top or 0, shape.left or 0)):
        element = shape.element
        if element.xpath("*/p:cNvPr[@hidden='1' or @hidden='true']"):
            left_out["hidden shape(s)"] += 1
        elif hasattr(shape, "shapes"):
            yield from _shapes(shape.shapes, left_out)
        elif shape.has_text_frame:
            yield _paragraphs(element)
        elif getattr(shape, "has_table", False):
            yield _table(element)
        elif links := element.xpath(".//@*[local-name()='dm']|.//*[local-name()='chart']/@r:id"):
            text = _graphic(parse_xml(shape.part.related_part(links[0]).blob))
            left_out["chart(s) or diagram(s)"] += not text
            yield text
        elif element.xpath(".//a:videoFile|.//a:audioFile"):
            left_out["recording(s)"] += 1
        elif element.xpath(".//p:oleObj"):
            left_out["embedded object(s)"] += 1
        elif element.xpath(".//a:blip"):
            left_out["picture(s)"] += 1


def _paragraphs(shape: Any) -> str:
    """Return a shape's text: one paragraph as it is, and more as a list."""
    items, counts = [], dict[int, int]()
    for paragraph in shape.iter("{*}p"):
        if text := drawing.paragraph_text(paragraph):
            style = paragraph.find("{*}pPr")
            level = 0 if style is None else int(style.get("lvl", 0))
            # What the shape states for a level holds for each paragraph that states nothing.
            inherited = shape.find(f".//{{*}}lstStyle/{{*}}lvl{level + 1}pPr")
            own = style is not None and any("}bu" in child.tag for child in style)
            counts = {at: count for at, count in counts.items() if at <= level}
            items.append((level, _label(style if own else inherited, level, counts), text))
    if len(items) == 1 and not items[0][1]:
        return items[0][2]
    return "\n".join(list_lines(items))


def _label(style: Any, level: int, counts: dict[int, int]) -> str:
    """Return an item's number or box, or "", and count it."""
    numbered = None if style is None else style.find("{*}buAutoNum")
    if numbered is None:
        counts.pop(level, None)
        bullet = None if style is None else style.find("{*}buChar")
        if bullet is None:
            return ""
        font = style.find("{*}buFont")
        return bullet_box(bullet.get("char", ""), "" if font is None else font.get("typeface", ""))
    counts[level] = counts.get(level, 0) + 1
    kind = numbered.get("type", "")
    style = next((s for name, s in _NUMBER_STYLES.items() if kind.startswith(name)), "1")
    number = ordinal(int(numbered.get("startAt", 1)) + counts[level] - 1, style)
    return (
        f"({number})" if "ParenBoth" in kind else f"{number})" if "ParenR" in kind else f"{number}."
    )


def _table(frame: Any) -> str:
    cells = [row.findall("{*}tc") for row in frame.iter("{*}tr")]
    rows = [[drawing.body_text(cell) for cell in row] for row in cells]
    merged = (
        (
            range(down, down + int(cell.get("rowSpan", 1))),
            range(at, at + int(cell.get("gridSpan", 1))),
        )
        for down, row in enumerate(cells)
        for at, cell in enumerate(row)
        if not (cell.get("hMerge") or cell.get("vMerge"))
    )
    return markdown_table(rows, merged)[0]


def _graphic(part: Any) -> str:
    """Return the words of SmartArt, or the data of a chart. Each is in a part of its own."""
    if part.tag.endswith("}dataModel"):
        items = drawing.diagram_items(part)
        return "\n".join(list_lines((level, "", words) for level, words in items))
    title, rows = drawing.chart_data(part)
    return (title and f"Chart: {title}\n\n") + markdown_table(rows)[0] if rows else ""
