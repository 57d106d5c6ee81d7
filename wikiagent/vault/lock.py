"""An exclusive lock on a file, which the system frees if the holder dies."""

from contextlib import ExitStack
from pathlib import Path

_POLL_SECONDS = 0.01


def acquire(file: Path, wait: float, until: ExitStack) -> bool:
    """Take the lock, and hold it until `until` closes. Return False if `wait` seconds run out."""
    from filelock import FileLock, Timeout

    try:
        until.enter_context(FileLock(file).acquire(timeout=wait, poll_interval=_POLL_SECONDS))
    except Timeout:
        return False
    return True
