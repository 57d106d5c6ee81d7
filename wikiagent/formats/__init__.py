"""Reads a source's bytes into a `Document`. A format is one module and one line in `FORMATS`."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from importlib import import_module
from pathlib import PurePosixPath

from wikiagent.errors import WikiError
from wikiagent.formats import notion
from wikiagent.formats.decoder import Decoder
from wikiagent.formats.detect import detect
from wikiagent.formats.document import Declared, Document, Reference
from wikiagent.formats.limits import MAX_BYTES, MAX_TEXT, check_size
from wikiagent.text.dates import parse_date

__all__ = ["EXTENSIONS", "MAX_BYTES", "REVISIONS", "Declared", "Document", "Reference", "extract"]

# Each module has `read(data, name) -> Document`. A text format is given UTF-8.
FORMATS = {
    "markdown": ".md .markdown .mdown .mkd .mdx .qmd .rmd",
    "text": ".txt .text",
    "rst": ".rst .rest",
    "org": ".org",
    "asciidoc": ".adoc .asciidoc",
    "latex": ".tex .latex",
    "bibtex": ".bib .bibtex",
    "evernote": ".enex",
    "excalidraw": ".excalidraw",
    "confluence": "",
    "html": ".html .htm .xhtml",
    "pdf": ".pdf",
    "docx": ".docx .docm",
    "pptx": ".pptx",
    "xlsx": ".xlsx .xlsm",
    "epub": ".epub",
    "csv": ".csv .tsv",
    "json": ".json .jsonl .ndjson",
    "notebook": ".ipynb",
    "email": ".eml .mbox .mhtml .mht",
    "subtitles": ".vtt .srt",
    "audio": ".mp3 .m4a .wav .ogg .oga .opus .flac .aac .3gp .webm .mp4",
}
EXTENSIONS = {extension: name for name, line in FORMATS.items() for extension in line.split()}
_BINARY = ("pdf", "docx", "pptx", "xlsx", "epub", "audio", "image", "evernote")
_PLURAL = re.compile(r"\((e?s)\)")
# Raise a format's number when its reader gives a better text for a file that it read before.
REVISIONS = dict.fromkeys(("html", "pdf", "docx", "pptx", "xlsx", "epub", "email", "subtitles"), 2)
# These were read as plain text.
REVISIONS |= dict.fromkeys(("org", "asciidoc", "latex", "bibtex", "evernote", "excalidraw"), 2)


def extract(data: bytes, name: str, *, encoding: str = "", charset: str = "") -> Document:
    """Read a file called `name`. A `WikiError`'s message is worded to follow "FILE: ".

    `encoding` is the one that the user chose; `charset` is the one that a server declared.
    """
    check_size(len(data))
    if not data:
        raise WikiError("empty", "it is empty")
    path = PurePosixPath(name.replace("\\", "/"))
    kind = detect(data, EXTENSIONS.get(path.suffix.lower(), ""))
    decoder = Decoder(encoding, charset)
    document = _read(kind, data, name.replace("\\", "/"), decoder)
    document = notion.described(document, path.name)
    check_size(len(document.text), MAX_TEXT)
    if not document.text.strip():
        raise WikiError("empty", "it holds no text")
    text = _encodable(document.text)
    lines = text.count("\n") + (not text.endswith("\n"))
    # Readers leave the end of the body unset unless a reference list follows it.
    start, stop = document.body.start, document.body.stop
    return replace(
        document,
        text=text,
        format=kind,
        title=_one_line(document.title) or _one_line(path.stem.replace("_", " ")) or "Untitled",
        summary=_one_line(document.summary),
        published=document.published or _date_in_name(path.stem),
        author=_one_line(document.author),
        url=_one_line(document.url) if re.match(r"(?i)\s*https?://", document.url) else "",
        tags=tuple(dict.fromkeys(filter(None, map(_one_line, document.tags)))),
        properties={
            _one_line(key): _one_line(value)
            if isinstance(value, str)
            else [_one_line(v) for v in value]
            for key, value in document.properties.items()
            if value
        },
        body=range(start, stop if stop > start else lines + 1),
        warnings=(
            *dict.fromkeys(decoder.warnings),
            *document.warnings,
            *_left_out_note(document.left_out),
        ),
    )


def size_limit(name: str) -> int:
    """Return the most bytes that a file of this name may have."""
    return _limit(EXTENSIONS.get(PurePosixPath(name).suffix.lower(), "email"))


def _limit(kind: str) -> int:
    # Most of a notebook or a drawing is pictures, which are not kept.
    return MAX_BYTES if kind in (*_BINARY, "email", "notebook", "excalidraw") else MAX_TEXT


def _read(kind: str, data: bytes, name: str, decoder: Decoder) -> Document:
    reader = import_module(f"{__name__}.{kind}")
    read: Callable[..., Document] = reader.read
    if kind in _BINARY:
        return read(data, name)
    if kind == "email":
        # Each part of a message has an encoding of its own.
        return read(data, name, decoder)
    check_size(len(data), _limit(kind))
    declared = reader.declared_charset(data) if kind in ("html", "confluence") else ""
    return read(decoder.to_utf8(data, declared), name)


def _date_in_name(name: str) -> str:
    """Return the date that a name such as `2026-10-05-kickoff` starts with, or ""."""
    found = re.match(r"\d{4}([-_])\d\d\1\d\d(?!\d)", name)
    day = parse_date(found[0].replace("_", "-")) if found else None
    return day.isoformat() if day else ""


def _left_out_note(counts: Mapping[str, int]) -> list[str]:
    """Return the warning that counts what a reader left out, unless that is nothing."""
    return [f"left out of its text: {listed}"] if (listed := counted(counts)) else []


def counted(counts: Mapping[str, int]) -> str:
    """Write `{"picture(s)": 2, "macro(s)": 1}` as `1 macro, 2 pictures`."""
    endings = {count: "" if count == 1 else r"\1" for count in counts.values()}
    listed = [
        f"{count:,} {_PLURAL.sub(endings[count], what)}"
        for what, count in sorted(counts.items())
        if count
    ]
    return ", ".join(listed)


def _one_line(text: str) -> str:
    return " ".join(_encodable(text).split())


def _encodable(text: str) -> str:
    """Replace half surrogate pairs, which JSON escapes and broken PDFs give, with U+FFFD."""
    return re.sub("[\ud800-\udfff]", "\ufffd", text)
