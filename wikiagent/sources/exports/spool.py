"""Keeps what is cut from exports on disk until its turn, since it may not fit in memory."""

import io
import tempfile
import weakref
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from functools import cached_property
from typing import IO, Any

from wikiagent.formats.limits import MEGABYTE

Opener = Callable[[], AbstractContextManager[IO[bytes]]]


class Slice(io.RawIOBase):
    """A part of a file, which is open only during a read, so that any number can wait."""

    def __init__(self, opener: Opener, start: int, size: int) -> None:
        self._opener, self._start, self._size, self._at = opener, start, size, 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        if (at := offset + (0, self._at, self._size)[whence]) < 0:
            raise OSError("seek before the start")
        self._at = at
        return at

    def readinto(self, buffer: Any) -> int:
        with self._opener() as stream:
            stream.seek(self._start + self._at)
            data = stream.read(max(0, min(len(buffer), self._size - self._at)))
        buffer[: len(data)] = data
        self._at += len(data)
        return len(data)


class Spool:
    """One file with no name, which lasts as long as anything that was put in it."""

    def hold(self, data: bytes) -> Callable[[], bytes]:
        """Set bytes aside, and return what reads them."""
        start, size = self._file.seek(0, io.SEEK_END), self._file.write(data)

        def read() -> bytes:
            self._file.seek(start)
            return self._file.read(size)

        return read

    def copy(self, stream: IO[bytes]) -> Slice:
        """Set the rest of a stream aside. It may itself be read from this spool."""
        start = end = self._file.seek(0, io.SEEK_END)
        while chunk := stream.read(MEGABYTE):
            end = self._file.seek(end) + self._file.write(chunk)
        return Slice(lambda: nullcontext(self._file), start, end - start)

    @cached_property
    def _file(self) -> IO[bytes]:
        file = tempfile.TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, file.close)
        return file
