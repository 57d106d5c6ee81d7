"""Tells which format some bytes are. Their signature outranks the file's extension."""

import re

from wikiagent.errors import WikiError

TRANSCRIPT_HINT = "attach a transcript with --text FILE"
HEAD = 64 * 1024
"""How many of a file's first bytes tell which app saved it."""

_IMAGE = re.compile(
    rb"\x89PNG\r\n|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF....WEBP|BM....\0\0\0\0"
    rb"|....ftyp(?:hei[cx]|mif1|avif)|(?:<\?xml[^>]*>\s*)?(?:<!DOCTYPE svg[^>]*>\s*)?<svg\b",
    re.DOTALL,
)
_COMPRESSED = re.compile(rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd")
_HTML = re.compile(rb"(?i)(?:\xef\xbb\xbf)?\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html)\b")
_MARKDOWN = re.compile(rb"---\r?\n[\w-]+:|\s*# \S")
_AUDIO = re.compile(rb"ID3[\2-\4]|RIFF....WAVE|OggS\0|fLaC\0|....ftypM4A", re.DOTALL)
_MHTML = re.compile(
    rb"(?i)(?:\xef\xbb\xbf)?(?:[\w-]+:.*\n(?:[ \t].*\n)*){0,20}?Content-Type: *multipart/related"
)
_STORAGE = re.compile(rb"(?s)(?:\xef\xbb\xbf)?\s*(?=<).*?(?:<(?:ac|ri):[a-z]|xmlns:ac=)")
_DRAWING = re.compile(
    rb'(?:\xef\xbb\xbf)?(?:\s*\{\s*"type"\s*:\s*"excalidraw"'
    rb"|---\r?\n(?:(?!---).*\n){0,50}?excalidraw-plugin:)"
)
_PARTS = {"docx": "word/", "pptx": "ppt/", "xlsx": "xl/", "epub": "META-INF/container.xml"}
_OLE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"


def detect(data: bytes, named: str) -> str:
    """Return the format of `data`. `named` is the format that its extension suggests, or ""."""
    head = data[:1024]
    if head.startswith(b"%PDF-") or (named == "pdf" and b"%PDF-" in head):
        return "pdf"
    if head.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return _zip_format(data)
    if _IMAGE.match(head) and named not in ("markdown", "html"):
        return "image"
    if _COMPRESSED.match(head):
        raise WikiError("unsupported", "it is a compressed archive; unpack it first")
    if head.startswith(_OLE):
        if "EncryptedPackage".encode("utf-16-le") in data:
            raise WikiError("encrypted", "it is encrypted; save a copy without the password")
        raise WikiError(
            "unsupported", "it is in an old Office format; save it as DOCX, XLSX, PPTX or EML"
        )
    if head.startswith(b"{\\rtf"):
        raise WikiError("unsupported", "it is rich text (RTF); save it as DOCX or plain text")
    if named in ("pdf", "docx", "pptx", "xlsx", "epub"):
        found = "a web page" if _HTML.match(head) else "something else"
        raise WikiError(
            "corrupt", f"it is named as {named.upper()} but holds {found}; get a fresh copy"
        )
    if _AUDIO.match(head):
        return "audio"
    if (app := _app_format(data[:HEAD], named)) or named:
        return app or named
    # Standard input and downloads often have no extension to go by.
    start = head.removeprefix(b"\xef\xbb\xbf")
    if _MARKDOWN.match(start):
        return "markdown"
    if start.startswith(b"WEBVTT"):
        return "subtitles"
    return "html" if _HTML.match(head) else "text"


def is_confluence_page(head: bytes) -> bool:
    """Tell whether a file starts as a page in a Confluence space's HTML export does."""
    return b'id="main-content"' in head and b'class="page-metadata"' in head and b"aui-" in head


def is_word_export(head: bytes) -> bool:
    """Tell whether a file is MHTML, which Confluence's "Export to Word" names `.doc`."""
    return _MHTML.match(head) is not None


def is_storage_format(head: bytes) -> bool:
    return _STORAGE.match(head) is not None


def _app_format(head: bytes, named: str) -> str:
    """Return the format of an app that saves its files under another format's extension, or ""."""
    if named in ("", "html") and (is_storage_format(head) or is_confluence_page(head)):
        return "confluence"
    if named in ("", "markdown", "json") and _DRAWING.match(head):
        return "excalidraw"
    if not named and is_word_export(head):
        return "email"
    return "evernote" if not named and re.match(rb"(?s)\W*\?xml.{0,300}<en-export\b", head) else ""


def _zip_format(data: bytes) -> str:
    from wikiagent.formats.archive import open_archive

    with open_archive(data) as archive:
        names = archive.namelist()
    for kind, part in _PARTS.items():
        if any(name.startswith(part) for name in names):
            return kind
    if "content.xml" in names:
        raise WikiError("unsupported", "it is an OpenDocument file; save it as DOCX, XLSX or PPTX")
    raise WikiError("unsupported", "it is a ZIP archive; save it, and ingest the file")
