"""Reads Word documents with their tables, footnotes and equations, accepting tracked changes."""

from collections import Counter
from dataclasses import replace

from wikiagent.formats import markup, outline
from wikiagent.formats.archive import office_document, open_archive, pictures_in
from wikiagent.formats.document import Document
from wikiagent.formats.image import read_pictures
from wikiagent.formats.word_parts import rewritten

_STYLES = "p.Title => h1:fresh\np[style-name='Title'] => h1:fresh"


def read(data: bytes, name: str) -> Document:
    import mammoth

    left_out: Counter[str] = Counter()
    with open_archive(data) as archive:
        html = mammoth.convert_to_html(
            rewritten(archive, left_out),
            style_map=_STYLES,
            include_embedded_style_map=False,
            convert_image=lambda image: [],
        ).value
        text = markup.to_markdown(markup.parse(html))
        if not text.strip() and (pictures := pictures_in(archive, "word/media/")):
            return read_pictures(pictures, "it holds only pictures")
        document = office_document(text, archive, left_out)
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
