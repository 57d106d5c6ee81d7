"""An exclusive lock on a file, which the system frees if the holder dies."""

import os
import sys
import time
from contextlib import ExitStack, suppress
from pathlib import Path

_POLL_SECONDS = 0.01


def acquire(file: Path, wait: float, until: ExitStack) -> bool:
    """Holds the lock until `until` closes. False if another held it for all of `wait` seconds."""
    if sys.platform != "win32":
        # Where the file system has no `flock`, the library knows what to do.
        with suppress(OSError):
            return _flock(file, wait, until)
    from filelock import FileLock, Timeout

    try:
        until.enter_context(FileLock(file).acquire(timeout=wait, poll_interval=_POLL_SECONDS))
    except Timeout:
        return False
    return True


if sys.platform != "win32":

    def _flock(file: Path, wait: float, until: ExitStack) -> bool:
        """The lock that filelock takes, without the sixth of a write that importing it costs."""
        import fcntl

        descriptor = os.open(file, os.O_RDWR | os.O_CREAT | os.O_NOFOLLOW, 0o666)
        until.callback(os.close, descriptor)
        deadline = time.monotonic() + wait
        while True:
            with suppress(BlockingIOError):
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
                return True
            if wait >= 0 and time.monotonic() >= deadline:
                return False
            time.sleep(_POLL_SECONDS)
