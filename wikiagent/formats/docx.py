"""Reads Word documents with their tables, footnotes and equations, accepting tracked changes."""

import io
import zipfile
from dataclasses import replace

from wikiagent.errors import WikiError
from wikiagent.formats import markup, outline
from wikiagent.formats.archive import check_markup, office_document, open_archive, parse_xml
from wikiagent.formats.detect import TRANSCRIPT_HINT
from wikiagent.formats.document import Document
from wikiagent.formats.equations import write_out_equations

_STYLES = "p.Title => h1:fresh\np[style-name='Title'] => h1:fresh"


def read(data: bytes, name: str) -> Document:
    import mammoth

    with open_archive(data) as archive:
        html = mammoth.convert_to_html(
            _with_equations(archive),
            style_map=_STYLES,
            include_embedded_style_map=False,
            convert_image=lambda image: [],
        ).value
        text = markup.to_markdown(markup.parse(html))
        if not text.strip() and any(n.startswith("word/media/") for n in archive.namelist()):
            raise WikiError("image", f"it holds only pictures; {TRANSCRIPT_HINT}")
        document = office_document(text, archive)
    parts = outline.markdown_parts(text)
    # A title in the properties is often left over from the file that this one was copied from.
    shown = outline.title(parts, text) or (
        "" if text.startswith("#") else outline.opening_line(text)
    )
    stated = document.title if document.title.lower() in text[:5000].lower() else ""
    return replace(
        document,
        title=stated or shown or document.title,
        summary=document.summary or outline.abstract(parts),
        body=outline.body(parts),
    )


def _with_equations(archive: zipfile.ZipFile) -> io.BytesIO:
    """Return a copy with no pictures, and equations as text, since mammoth would drop them."""
    from lxml import etree

    names = dict.fromkeys(name for name in archive.namelist() if name.endswith((".xml", ".rels")))
    check_markup(archive, names)
    copy = io.BytesIO()
    with zipfile.ZipFile(copy, "w") as target:
        for name in names:
            part = archive.read(name)
            if b":oMath>" in part:
                part = etree.tostring(write_out_equations(parse_xml(part)))
            target.writestr(name, part)
    return copy
