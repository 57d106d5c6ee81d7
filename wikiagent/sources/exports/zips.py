"""Lists the files of a ZIP archive, within the limits. Nothing is unpacked under its own name."""

import io
import re
import stat
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import PurePosixPath
from typing import IO

from wikiagent.errors import WikiError
from wikiagent.formats import EXTENSIONS
from wikiagent.formats.archive import check_unencrypted, past_limit_error, reading_archive
from wikiagent.formats.limits import (
    MAX_EXPORT,
    MAX_EXPORT_FILES,
    MAX_RATIO,
    MAX_TEXT,
    MAX_ZIPS_DEEP,
    MEGABYTE,
)
from wikiagent.sources.exports.bundle import Entry
from wikiagent.sources.exports.spool import Slice, Spool

_DOCUMENT_PART = re.compile(
    r"\[Content_Types\]\.xml|mimetype|META-INF/container\.xml|word/document\.xml|xl/workbook\.xml"
)
_OUTSIDE = re.compile(r"^/|^[A-Za-z]:/|(?:^|/)\.\.(?:/|$)")
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA)
_UTF8_NAME = 0x800


def is_archive(entry: Entry) -> bool:
    """Tell an archive of files from a document that is stored as one, such as DOCX."""
    suffix = entry.path.suffix.lower()
    if suffix in EXTENSIONS or not (suffix == ".zip" or entry.head().startswith(b"PK\x03\x04")):
        return False
    with suppress(WikiError), entry.open() as stream, reading_archive(stream):
        return not any(map(_DOCUMENT_PART.fullmatch, zipfile.ZipFile(stream).namelist()))
    return suffix == ".zip"


class Unpacker:
    """Opens one archive, and those inside it, which all count against the same limits."""

    def __init__(self, entry: Entry, spool: Spool) -> None:
        self._entry, self._spool = entry, spool
        self._files = self._bytes = 0

    def entries(self) -> list[Entry]:
        # A browser numbers a second download of the same name.
        origin = re.sub(r"(?i) ?\(\d{1,3}\)(?=\.zip$)", "", self._entry.origin)
        if not self._entry.head().startswith(b"PK"):
            raise WikiError("corrupt", "it is named as ZIP but is no archive; get a fresh copy")
        stream = io.BufferedReader(Slice(self._entry.open, 0, self._entry.size))
        return [*self._list(stream, self._entry.label, origin, 1)]

    def _list(self, stream: IO[bytes], label: str, origin: str, depth: int) -> Iterator[Entry]:
        with reading_archive(stream):
            archive = zipfile.ZipFile(stream)
        members = {_name(member): member for member in archive.infolist()}
        self._check(members, depth)
        for name, member in sorted(members.items()):
            if member.is_dir() or stat.S_ISLNK(member.external_attr >> 16):
                continue
            path = PurePosixPath(name)
            opener = partial(self._member, archive, member)
            entry = Entry(f"{label}/{path}", f"{origin}/{path}", member.file_size, opener)
            if path.suffix.lower() != ".zip" or not entry.head().startswith(b"PK\x03\x04"):
                yield entry
                continue
            # A compressed member cannot be read out of order at any speed.
            with entry.open() as inner:
                copy = io.BufferedReader(self._spool.copy(inner))
            yield from self._list(copy, entry.label, entry.origin, depth + 1)

    def _check(self, members: dict[str, zipfile.ZipInfo], depth: int) -> None:
        if outside := next(filter(_OUTSIDE.search, members), None):
            raise WikiError(
                "unsafe-path",
                f"its path {outside[:80]!r} climbs out of the archive; get a fresh copy",
            )
        check_unencrypted(members.values())
        # `zipfile` never yields more than a member's stated size, so this sum is binding.
        self._bytes += sum(member.file_size for member in members.values())
        self._files += len(members)
        swollen = max(MAX_TEXT, MAX_RATIO * self._entry.size)
        for amount, limit, stated in (
            (self._files, MAX_EXPORT_FILES, f"{MAX_EXPORT_FILES:,} files"),
            (self._bytes, MAX_EXPORT, f"{MAX_EXPORT // MEGABYTE // 1024} GB"),
            (self._bytes, swollen, f"{MAX_RATIO} times its own size"),
            (depth, MAX_ZIPS_DEEP, f"{MAX_ZIPS_DEEP} archives, one inside the other"),
        ):
            if amount > limit:
                raise past_limit_error(stated)

    @contextmanager
    def _member(self, archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Iterator[IO[bytes]]:
        if member.compress_type not in _METHODS:
            cause = "it is compressed by a rare method, such as Deflate64; unpack the archive first"
            raise WikiError("unsupported", cause)
        with reading_archive(None), archive.open(member) as stream:
            yield stream


def _name(member: zipfile.ZipInfo) -> str:
    """Return a member's path. Slack and macOS write UTF-8 without saying so."""
    name = member.filename.replace("\\", "/")
    with suppress(UnicodeError):
        return name if member.flag_bits & _UTF8_NAME else name.encode("cp437").decode()
    return name
