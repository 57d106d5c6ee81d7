"""Rewrites a Word file so that mammoth, which reads only plain runs, misses none of its text."""

import io
import posixpath
import re
import zipfile
from collections import Counter
from collections.abc import Iterator
from typing import Any

from lxml import etree

from wikiagent.formats import drawing
from wikiagent.formats.archive import check_markup, parse_xml
from wikiagent.formats.equations import write_out_equations
from wikiagent.formats.html_lists import labelled
from wikiagent.formats.word_styles import WordNumbering, WordStyles, attribute, is_on

_TEXT_PARTS = re.compile(r"word/(?:document|footnotes|endnotes)\d*\.xml")
_HEADING = re.compile(r"(?i)heading ?\d|title")


def rewritten(archive: zipfile.ZipFile, left_out: Counter[str]) -> io.BytesIO:
    """Return a copy for mammoth, with no pictures, and count what no text will stand for."""
    names = dict.fromkeys(name for name in archive.namelist() if name.endswith((".xml", ".rels")))
    check_markup(archive, names)

    def part(name: str) -> Any:
        return parse_xml(archive.read(name) if name in names else b"<none/>")

    styles = WordStyles(part("word/styles.xml"))
    numbering = WordNumbering(part("word/numbering.xml"), styles)
    copy = io.BytesIO()
    with zipfile.ZipFile(copy, "w") as target:
        for name in names:
            if _TEXT_PARTS.fullmatch(name):
                root = write_out_equations(part(name))
                _drop_duplicates(root)
                _join_drop_caps(root)
                _restyle_runs(root, styles, left_out)
                _label_items(root, styles, numbering)
                links = part(f"word/_rels/{posixpath.basename(name)}.rels")
                paths = {link.get("Id"): _path(link.get("Target", "")) for link in links}
                _write_drawings(
                    root, {id: p for id, p in paths.items() if p in names}, archive, left_out
                )
                target.writestr(name, etree.tostring(root))
            elif name != "word/numbering.xml":  # with it, mammoth would number the items again
                target.writestr(name, archive.read(name))
    margins = (part(name) for name in names if re.match(r"word/(?:header|footer)", name))
    worded = {text for root in margins if re.search(r"[^\W\d]{2}", text := _words(root))}
    left_out["page header(s) or footer(s)"] += len(worded)
    left_out["comment(s)"] += len(part("word/comments.xml"))
    return copy


def _path(target: str) -> str:
    return posixpath.normpath(posixpath.join("word", target)).lstrip("/")


def _words(element: Any) -> str:
    return "".join(text.text or "" for text in element.iter("{*}t"))


def _add(parent: Any, *names: str, **attributes: str) -> Any:
    """Append a chain of elements in the parent's namespace, and return the innermost."""
    space = parent.tag.partition("}")[0] + "}"
    for name in names:
        parent = etree.SubElement(parent, space + name)
    parent.attrib.update({space + key: value for key, value in attributes.items()})
    return parent


def _drop_duplicates(root: Any) -> None:
    """Keep one of the two forms in which a drawing is saved, and no deleted run."""
    for choices in list(root.iter("{*}AlternateContent")):
        if (fallback := choices.find("{*}Fallback")) is not None:
            charted = choices.find("{*}Choice//{*}chart") is not None
            fallback[:] = list(choices.find("{*}Choice")) if charted else list(fallback)
            choices[:] = [fallback]
    for deleted in list(root.iter("{*}del", "{*}moveFrom")):
        deleted[:] = []


def _join_drop_caps(root: Any) -> None:
    for frame in list(root.iter("{*}framePr")):
        paragraph = frame.getparent().getparent()
        rest = next(paragraph.itersiblings("{*}p"), None)
        if attribute(frame, "dropCap") in ("drop", "margin") and rest is not None:
            start = int(rest.find("{*}pPr") is not None)
            rest[start:start] = paragraph.findall("{*}r")
            paragraph.getparent().remove(paragraph)


def _restyle_runs(root: Any, styles: WordStyles, left_out: Counter[str]) -> None:
    """State on each run whether it is struck out, raised or lowered, and empty a hidden one."""
    hidden = set()
    for run in list(root.iter("{*}r")):
        paragraph = next(run.iterancestors("{*}p"), None)
        if paragraph is None or (run.find("{*}rPr") is None and paragraph.find("{*}pPr") is None):
            continue
        strike, double, align, position, vanish = (
            styles.of_run(run, paragraph, name)
            for name in ("strike", "dstrike", "vertAlign", "position", "vanish")
        )
        for old in run.findall("{*}rPr"):
            run.remove(old)
        if is_on(vanish):
            hidden |= {paragraph} if _words(run).strip() else set()
            etree.strip_elements(run, "{*}t")
        if run.find("{*}t") is None:
            continue
        run.insert(0, style := _add(run, "rPr"))
        if is_on(strike) or is_on(double):
            _add(style, "strike")
        shift = attribute(align)
        # In half points. Less than this only lines a word up with a picture.
        offset = re.fullmatch(r"(-?)(?:[5-9]|1\d)", attribute(position) or "")
        if offset and shift in (None, "baseline") and len(_words(run).strip()) < 4:
            shift = "subscript" if offset[1] else "superscript"
        if shift:
            _add(style, "vertAlign", val=shift)
    left_out["hidden passage(s)"] += len(hidden)


def _label_items(root: Any, styles: WordStyles, numbering: WordNumbering) -> None:
    for paragraph in root.iter("{*}p"):
        if paragraph.find("{*}pPr") is None or paragraph.find("{*}pPr/{*}rPr/{*}del") is not None:
            continue
        if (item := numbering.label(paragraph)) and _words(paragraph).strip():
            level, label = item
            style = attribute(paragraph.find("{*}pPr/{*}pStyle"))
            name = attribute(styles.of_style(style, "{*}name")) or style or ""
            text = _add(paragraph, "r", "t")
            text.text = f"{label} " if _HEADING.fullmatch(name) else labelled(label, level)
            paragraph.insert(1, text.getparent())


def _write_drawings(
    root: Any, paths: dict[str, str], archive: zipfile.ZipFile, left_out: Counter[str]
) -> None:
    """Add the words of each diagram and chart after its paragraph, and count other drawings."""
    for shown in list(root.iter("{*}drawing", "{*}pict", "{*}object")):
        paragraph = next(shown.iterancestors("{*}p"), None)
        linked = shown.xpath(".//@*[local-name()='dm']|.//*[local-name()='chart']/@*")
        blocks = []
        if paragraph is not None and (path := next((paths[i] for i in linked if i in paths), "")):
            blocks = list(_blocks(parse_xml(archive.read(path)), paragraph))
            for block in reversed(blocks):
                paragraph.addnext(block)
        if shown.tag.endswith("}object"):
            left_out["embedded object(s)"] += 1
        elif linked:
            left_out["chart(s) or diagram(s)"] += not blocks
        elif shown.find(".//{*}txbxContent") is None:
            left_out["picture(s)"] += len([*shown.iter("{*}blip", "{*}imagedata")])
        # mammoth reads a text box only in the older of its two forms.
        if shown.tag.endswith("}drawing") and paragraph is not None:
            for block in reversed(shown.findall(".//{*}txbxContent/*")):
                paragraph.addnext(block)
    left_out["embedded document(s)"] += len([*root.iter("{*}altChunk")])


def _blocks(part: Any, beside: Any) -> Iterator[Any]:
    """Yield the paragraphs or the table that say what a diagram or a chart shows."""
    body = beside.makeelement(beside.tag)
    title, rows = drawing.chart_data(part)
    if part.tag.endswith("}dataModel"):
        for level, words in drawing.diagram_items(part):
            _add(body, "p", "r", "t").text = labelled("", min(level, 9)) + words
    elif rows:
        _add(body, "p", "r", "t").text = title and f"Chart: {title}"
        table = _add(body, "tbl")
        for cells in rows:
            row = _add(table, "tr")
            for cell in cells:
                _add(row, "tc", "p", "r", "t").text = cell
    yield from list(body)
