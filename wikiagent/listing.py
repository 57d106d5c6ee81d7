"""Lists a vault's files, each with a stamp that any edit changes.

Listing a large vault takes as long as importing the rest of the program, so a command that only
reads has another process do it meanwhile. That is why this module imports next to nothing.
"""

import marshal
import os
import stat
import sys
import time

from wikiagent import windows

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

HEAD = ".wiki/head"
"""Rewritten by every transaction just before its journal goes, so that readers notice one."""

UNSETTLED = 0
"""The stamp of a file so fresh that another edit could leave its times as they are."""

_UNREADABLE = 1
_begun: list[int] = []


def stamp(status: os.stat_result) -> int:
    """Return a number that differs after a file is edited, or a folder gains or loses an entry.

    The change time in it exposes an edit that puts the modification time back.
    """
    return hash((status.st_size, status.st_mtime_ns, status.st_ctime_ns))


def path_stamp(path: str) -> int:
    """Return the stamp of a file or folder. All paths that cannot be read share one stamp."""
    try:
        return stamp(os.stat(path))
    except OSError:
        return _UNREADABLE


def settled_stamp(status: os.stat_result) -> int:
    """Return the stamp to store with content that is read after `status` was taken.

    It is `UNSETTLED`, which equals no real stamp, if a further change might go unnoticed.
    """
    coarse = status.st_mtime_ns % 1_000_000 == 0 and status.st_ctime_ns % 1_000_000 == 0
    # FAT, whose times are coarse, does not update those of a folder at all.
    if coarse and stat.S_ISDIR(status.st_mode):
        return UNSETTLED
    tick = 2_100_000_000 if coarse else 25_000_000
    now = time.time_ns()
    if abs(now - status.st_ctime_ns) < tick or abs(now - status.st_mtime_ns) < tick:
        return UNSETTLED
    return stamp(status)


def walk(root: str) -> dict[str, int]:
    """Return the stamp of each visible file, by its path in the vault."""
    stamps: dict[str, int] = {}
    folders = [""]
    while folders:
        prefix = folders.pop()
        try:
            folders += _list_folder(root, prefix, stamps)
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError:
            if not prefix:
                raise
            # Listed as a file, so that lint can say that it is unreadable.
            stamps[prefix + "*.md"] = _UNREADABLE
    return stamps


def begin(likely_root: "Callable[[], str]") -> None:
    """Start listing the vault that the command probably means. Call it before any thread runs."""
    if sys.platform != "linux":
        return
    try:
        source, sink = os.pipe()
        pid = os.fork()
    except OSError:
        return
    if pid:
        os.close(sink)
        _begun.append(source)
        return
    try:
        for descriptor in (0, 1, 2, source):
            os.close(descriptor)
        root = likely_root()
        with open(sink, "wb") as pipe:
            marshal.dump(root, pipe)
            pipe.flush()
            marshal.dump(marshal.dumps((_read_head(root), walk(root)), 2), pipe)
    finally:
        os._exit(0)


def finish(root: str) -> dict[str, int] | None:
    """Return what `begin` listed, once, if it is this vault and no transaction has ended since."""
    if not _begun:
        return None
    try:
        with open(_begun.pop(), "rb") as pipe:
            if marshal.load(pipe) != root:
                return None
            head, stamps = marshal.loads(marshal.load(pipe))
        return stamps if head == _read_head(root) else None
    except (EOFError, OSError):
        return None


def _list_folder(root: str, prefix: str, stamps: dict[str, int]) -> list[str]:
    """Add a folder's files to `stamps`, and return its folders."""
    folders, path = [], windows.extended(f"{root}/{prefix}")
    # Given a descriptor, the system need not follow the whole path again for each file.
    opened = os.open(path, os.O_RDONLY) if os.scandir in os.supports_fd else None
    try:
        with os.scandir(path if opened is None else opened) as entries:
            for entry in entries:
                name = entry.name
                if name[0] == ".":
                    continue
                if not name.isascii():
                    name = name.encode(errors="replace").decode()
                if entry.is_dir(follow_symlinks=False):
                    if not windows.is_junction(entry.path):
                        folders.append(f"{prefix}{name}/")
                    continue
                try:
                    status = entry.stat()
                except OSError:
                    continue
                if stat.S_ISREG(status.st_mode):
                    stamps[prefix + name] = stamp(status)
    finally:
        if opened is not None:
            os.close(opened)
    return folders


def _read_head(root: str) -> bytes:
    if not os.path.isfile(file := f"{root}/{HEAD}"):
        return b""
    with open(file, "rb") as opened:
        return opened.read(4096)
