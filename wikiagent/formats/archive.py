"""Opens the ZIP container of DOCX, PPTX, XLSX and EPUB files, within the limits."""

import io
import re
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from wikiagent.errors import WikiError
from wikiagent.formats.document import Document
from wikiagent.formats.limits import (
    MAX_MEMBERS,
    MAX_TEXT,
    MAX_UNPACKED,
    MAX_XML,
    MEGABYTE,
    too_deep,
)
from wikiagent.formats.metadata import document_with_fields, unless_placeholder

_MEDIA = (".png", ".jpg", ".jpeg", ".gif", ".tif", ".tiff", ".emf", ".mp3", ".m4a", ".mp4", ".mov")


@contextmanager
def open_archive(data: bytes) -> Iterator[zipfile.ZipFile]:
    """Open a ZIP file within the limits, and report any failure in reading it as damage."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            _check(archive.infolist())
            yield archive
    except (WikiError, MemoryError):
        raise
    except RecursionError:
        raise too_deep() from None
    except Exception as error:  # the libraries raise whatever a missing part happens to cause
        if b"PK\x05\x06" not in data[-66_000:]:
            raise WikiError(
                "truncated", "it is a truncated archive; get a complete copy"
            ) from error
        raise WikiError("corrupt", "it is a corrupt archive; get a fresh copy") from error


def _check(members: list[zipfile.ZipInfo]) -> None:
    if any(member.flag_bits & 1 for member in members):
        raise WikiError("encrypted", "it is encrypted; save a copy without the password")
    # `zipfile` never yields more than a member's stated size, so these sums are binding.
    parsed = sum(m.file_size for m in members if not m.filename.lower().endswith(_MEDIA))
    for amount, limit, stated in (
        (len(members), MAX_MEMBERS, f"{MAX_MEMBERS:,} files"),
        (parsed, MAX_XML, f"{MAX_XML // MEGABYTE} MB besides pictures"),
        (sum(m.file_size for m in members), MAX_UNPACKED, f"{MAX_UNPACKED // MEGABYTE} MB"),
    ):
        if amount > limit:
            raise _past_limit_error(stated)


def check_markup(archive: zipfile.ZipFile, names: Iterable[str]) -> None:
    """Refuse parts that are too large to parse whole, which takes many times their size."""
    if sum(archive.getinfo(name).file_size for name in names) > MAX_TEXT:
        raise _past_limit_error(f"{MAX_TEXT // MEGABYTE} MB of text")


def _past_limit_error(limit: str) -> WikiError:
    return WikiError("too-large", f"it unpacks past the limit of {limit}; split it")


def parse_xml(data: bytes) -> Any:
    from lxml import etree

    return etree.fromstring(data, etree.XMLParser(resolve_entities=False))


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
