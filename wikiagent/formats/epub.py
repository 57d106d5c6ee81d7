"""Reads an e-book's chapters, in reading order."""

import posixpath
import zipfile
from collections import Counter
from dataclasses import replace
from urllib.parse import unquote

from wikiagent.errors import WikiError
from wikiagent.formats import markup, outline
from wikiagent.formats.archive import check_markup, open_archive, parse_xml, texts
from wikiagent.formats.document import Document
from wikiagent.formats.metadata import document_with_fields, unless_placeholder
from wikiagent.formats.plain import read_text


def read(data: bytes, name: str) -> Document:
    with open_archive(data) as archive:
        path = (
            parse_xml(archive.read("META-INF/container.xml"))
            .find(".//{*}rootfile")
            .get("full-path")
        )
        package = parse_xml(archive.read(path))
        items = {item.get("id"): item for item in package.iter("{*}item")}
        spine = (items[entry.get("idref")] for entry in package.iter("{*}itemref"))
        chapters = dict.fromkeys(
            _beside(path, item.get("href"))
            for item in spine
            if "nav" not in item.get("properties", "").split() and "ml" in item.get("media-type")
        )
        check_markup(archive, chapters)
        # Fonts are often scrambled in books that are otherwise open.
        if "META-INF/encryption.xml" in archive.namelist():
            locked = parse_xml(archive.read("META-INF/encryption.xml")).iter("{*}CipherReference")
            if any(unquote(reference.get("URI", "")) in chapters for reference in locked):
                raise WikiError("encrypted", "it is protected by DRM; use a DRM-free copy")
        left_out: Counter[str] = Counter()
        text = "\n".join(filter(str.strip, (_chapter(archive, c, left_out) for c in chapters)))
    fields = {
        "title": unless_placeholder("".join(texts(package, "title")[:1])),
        "author": [author for author in texts(package, "creator") if unless_placeholder(author)],
        "summary": markup.to_markdown(markup.parse(" ".join(texts(package, "description")))),
        "published": texts(package, "date")[:1],
        "tags": texts(package, "subject"),
        "doi": texts(package, "identifier"),
        "publisher": ", ".join(texts(package, "publisher")),
        "language": ", ".join(texts(package, "language")),
    }
    return replace(
        document_with_fields(text, fields),
        body=outline.body(outline.markdown_parts(text)),
        left_out=left_out,
    )


def _chapter(archive: zipfile.ZipFile, path: str, left_out: Counter[str]) -> str:
    root = markup.parse(read_text(archive.read(path)))
    links = root.xpath("//link[contains(@rel,'stylesheet')]/@href")
    paths = [p for p in (_beside(path, link) for link in links) if p in archive.NameToInfo]
    check_markup(archive, paths)
    return markup.to_markdown(root, left_out, [read_text(archive.read(sheet)) for sheet in paths])


def _beside(path: str, link: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(path), unquote(link)))
