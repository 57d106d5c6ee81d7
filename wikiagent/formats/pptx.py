"""Reads PowerPoint decks, a page for each slide, with tables, chart data and speaker's notes."""

import io
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from wikiagent.errors import WikiError, missing_extra
from wikiagent.formats.archive import office_document, open_archive, parse_xml, texts
from wikiagent.formats.detect import TRANSCRIPT_HINT
from wikiagent.formats.document import Document
from wikiagent.formats.plain import tidy
from wikiagent.formats.table import markdown_table


def read(data: bytes, name: str) -> Document:
    try:
        import pptx
    except ImportError:
        raise missing_extra("office", "reading slides") from None
    with open_archive(data) as archive:
        slides = list(pptx.Presentation(io.BytesIO(data)).slides)
        text = "\n\f".join(tidy("\n\n".join(_slide(slide))) for slide in slides)
        if not text.strip() and any(n.startswith("ppt/media/") for n in archive.namelist()):
            raise WikiError("image", f"it holds only pictures; {TRANSCRIPT_HINT}")
        document = office_document(text, archive)
        # A title in the properties is often the template's.
        return replace(document, title=(_title(slides[0]) if slides else "") or document.title)


def _title(slide: Any) -> str:
    shape = slide.shapes.title
    return " ".join(shape.text.split()) if shape is not None and shape.has_text_frame else ""


def _slide(slide: Any) -> Iterator[str]:
    if title := _title(slide):
        yield f"## {title}"
    heading = slide.shapes.title
    yield from _shapes([shape for shape in slide.shapes if not (title and shape == heading)])
    notes = slide.notes_slide.notes_text_frame if slide.has_notes_slide else None
    if notes is not None and notes.text.strip():
        yield f"Notes: {notes.text}"


def _shapes(shapes: Any) -> Iterator[str]:
    for shape in sorted(shapes, key=lambda shape: (shape.top or 0, shape.left or 0)):
        if hasattr(shape, "shapes"):
            yield from _shapes(shape.shapes)
        elif shape.has_text_frame:
            lines = [(p.level, " ".join(p.text.split())) for p in shape.text_frame.paragraphs]
            lines = [(level, text) for level, text in lines if text]
            bullet = "- " if len(lines) > 1 else ""
            yield "\n".join(
                ("  " * level if bullet else "") + bullet + text for level, text in lines
            )
        elif getattr(shape, "has_table", False):
            yield markdown_table([cell.text for cell in row.cells] for row in shape.table.rows)[0]
        elif getattr(shape, "has_chart", False):
            yield from _chart(shape.chart)
        else:  # SmartArt keeps its words in a part of its own
            for link in shape.element.xpath(".//@*[local-name()='dm']"):
                diagram = parse_xml(shape.part.related_part(link).blob)
                yield "\n".join(f"- {text}" for text in texts(diagram, "t"))


def _chart(chart: Any) -> Iterator[str]:
    if chart.has_title and chart.chart_title.has_text_frame:
        yield f"Chart: {chart.chart_title.text_frame.text}"
    try:
        plots = [(list(plot.categories), list(plot.series)) for plot in chart.plots]
    except (ValueError, NotImplementedError):  # python-pptx knows no 3-D or stock charts
        return
    for categories, series in plots:
        rows = [[s.name, *("" if v is None else f"{v:.12g}" for v in s.values)] for s in series]
        yield markdown_table([["Series", *categories], *rows])[0]
