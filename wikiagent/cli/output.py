"""Lets a command run to its end when its output cannot be written, so its exit code stays true."""

import errno
import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from wikiagent.windows import is_terminal


class Outlet(io.RawIOBase):
    """A file descriptor that keeps its first failure, and drops what is written after it."""

    def __init__(self, descriptor: int | None) -> None:
        self._descriptor = descriptor
        self.failure: OSError | None = None

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        if self._descriptor is None:
            raise OSError(errno.EBADF, "It is closed")
        return self._descriptor

    def write(self, data: Any) -> int:
        if not self.failure:
            try:
                return os.write(self.fileno(), data)
            except OSError as error:
                # Windows reports a pipe that its reader has closed as an invalid argument.
                closed = os.name == "nt" and error.errno == errno.EINVAL
                self.failure = BrokenPipeError() if closed else error
        return len(data)


@contextmanager
def guarded(name: str) -> Iterator[Outlet]:
    """Send `sys.stdout` or `sys.stderr` through an outlet, unless it is a terminal or captured."""
    stream = getattr(sys, name)
    outlet = Outlet(stream.fileno() if stream and stream is getattr(sys, f"__{name}__") else None)
    if stream and (stream is not getattr(sys, f"__{name}__") or is_terminal(stream)):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
        yield outlet
        return
    text = io.TextIOWrapper(
        io.BufferedWriter(outlet), "utf-8", "replace", newline="\n", line_buffering=name == "stderr"
    )
    setattr(sys, name, text)
    try:
        yield outlet
    finally:
        setattr(sys, name, stream)
        if not text.closed:
            text.flush()
