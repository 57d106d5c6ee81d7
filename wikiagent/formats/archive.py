"""Opens the ZIP container of DOCX, PPTX, XLSX and EPUB files, within the limits."""

import io
import re
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import IO, Any

from wikiagent.errors import WikiError
from wikiagent.formats.document import Document
from wikiagent.formats.limits import (
    MAX_MEMBERS,
    MAX_TEXT,
    MAX_UNPACKED,
    MAX_XML,
    MEGABYTE,
    check_size,
    too_deep,
)
from wikiagent.formats.metadata import document_with_fields, unless_placeholder

_CONTROL_CODES = bytes(set(range(32)) - set(b"\t\n\r"))
_MEDIA = (".png", ".jpg", ".jpeg", ".gif", ".tif", ".tiff", ".emf", ".mp3", ".m4a", ".mp4", ".mov")


@contextmanager
def open_archive(data: bytes) -> Iterator[zipfile.ZipFile]:
    """Open a document's ZIP container within the limits."""
    with reading_archive(stream := io.BytesIO(data)), zipfile.ZipFile(stream) as archive:
        _check(archive.infolist())
        yield archive


@contextmanager
def reading_archive(stream: IO[bytes] | None) -> Iterator[None]:
    """Report any failure as damage to an archive. Its `stream` tells whether it is cut off."""
    try:
        yield
    except (WikiError, MemoryError):
        raise
    except RecursionError:
        raise too_deep() from None
    except Exception as error:  # the libraries raise whatever a missing part happens to cause
        if stream:
            stream.seek(max(0, stream.seek(0, 2) - 66_000))
        if stream and b"PK\x05\x06" not in stream.read():
            raise WikiError(
                "truncated", "it is a truncated archive; get a complete copy"
            ) from error
        raise WikiError("corrupt", "it is a corrupt archive; get a fresh copy") from error


def check_unencrypted(members: Iterable[zipfile.ZipInfo]) -> None:
    if any(member.flag_bits & 1 for member in members):
        raise WikiError("encrypted", "it is encrypted; save a copy without the password")


def _check(members: list[zipfile.ZipInfo]) -> None:
    check_unencrypted(members)
    # `zipfile` never yields more than a member's stated size, so these sums are binding.
    parsed = sum(m.file_size for m in members if not m.filename.lower().endswith(_MEDIA))
    for amount, limit, stated in (
        (len(members), MAX_MEMBERS, f"{MAX_MEMBERS:,} files"),
        (parsed, MAX_XML, f"{MAX_XML // MEGABYTE} MB besides pictures"),
        (sum(m.file_size for m in members), MAX_UNPACKED, f"{MAX_UNPACKED // MEGABYTE} MB"),
    ):
        if amount > limit:
            raise past_limit_error(stated)


def check_markup(archive: zipfile.ZipFile, names: Iterable[str]) -> None:
    """Refuse parts that are too large to parse whole, which takes many times their size."""
    if sum(archive.getinfo(name).file_size for name in names) > MAX_TEXT:
        raise past_limit_error(f"{MAX_TEXT // MEGABYTE} MB of text")


def past_limit_error(limit: str) -> WikiError:
    return WikiError("too-large", f"it unpacks past the limit of {limit}; split it")


def parse_xml(data: bytes) -> Any:
    from lxml import etree

    return etree.fromstring(data, etree.XMLParser(resolve_entities=False))


def xml_records(stream: IO[bytes], tag: str) -> Iterator[Any]:
    """Yield each element called `tag` under the root of a large file, and then forget it."""
    from lxml import etree

    parser = etree.XMLPullParser(tag=tag, resolve_entities=False, huge_tree=True, strip_cdata=False)
    chunk, pending = stream.read(MEGABYTE), 0
    is_wide = b"\0" in chunk[:4]
    chunk = chunk if is_wide else chunk.lstrip()
    try:
        while chunk:
            check_size(pending := pending + len(chunk))
            try:
                # Apps export the control codes that were pasted into them, which XML forbids.
                parser.feed(chunk if is_wide else chunk.translate(None, _CONTROL_CODES))
            finally:
                for _, element in parser.read_events():
                    etree.strip_elements(element, etree.Entity, with_tail=False)
                    yield element
                    element.clear()
                    pending = 0
                    while element.getprevious() is not None:
                        del element.getparent()[0]
            chunk = stream.read(MEGABYTE)
        parser.close()
    except etree.XMLSyntaxError as error:
        if not chunk:
            raise WikiError("truncated", "it is truncated XML; get a complete copy") from None
        cause = f"it is invalid XML at line {error.lineno}; export it again"
        raise WikiError("corrupt", cause) from None


def texts(root: Any, tag: str) -> list[str]:
    """Return the text of each element called `tag`, in any namespace."""
    return [text for element in root.iter(f"{{*}}{tag}") if (text := (element.text or "").strip())]


def pictures_in(archive: zipfile.ZipFile, folder: str) -> list[bytes]:
    """Return a folder's files in the order of their numbers, which is that of their use."""
    names = (name for name in archive.namelist() if name.startswith(folder) and name != folder)
    return [archive.read(n) for n in sorted(names, key=lambda n: int(re.sub("[^0-9]", "", n) or 0))]


def office_document(text: str, archive: zipfile.ZipFile, left_out: Counter[str]) -> Document:
    """Return a document of `text`, with an Office file's properties.

    The file's dates are left out, since they are often the template's.
    """
    left_out["macro project(s)"] = sum(n.endswith("vbaProject.bin") for n in archive.namelist())
    if "docProps/core.xml" not in archive.namelist():
        return Document(text, left_out=left_out)
    core = parse_xml(archive.read("docProps/core.xml"))
    names = {"title": "title", "author": "creator", "summary": "description", "tags": "keywords"}
    document = document_with_fields(
        text, {key: unless_placeholder(" ".join(texts(core, tag))) for key, tag in names.items()}
    )
    return replace(document, left_out=left_out)
