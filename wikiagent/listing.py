"""Lists a vault's files, each with a stamp that any edit changes.

Listing a large vault takes as long as importing the rest of the program, so a command that only
reads has another process do it meanwhile. That is why this module imports next to nothing.
"""

import marshal
import os
import stat
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

HEAD = ".wiki/head"
"""Rewritten by every transaction just before its journal goes, so that readers notice one."""

_UNLISTABLE = 1
_begun: list[int] = []


def walk(root: str) -> dict[str, int]:
    """Each visible file's stamp. The change time in it exposes an edit that hides its tracks."""
    stamps: dict[str, int] = {}
    folders = [""]
    while folders:
        prefix = folders.pop()
        try:
            folders += _list(root, prefix, stamps)
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError:
            if not prefix:
                raise
            # Listed as a file, so that lint can say that it is unreadable.
            stamps[prefix + "*.md"] = _UNLISTABLE
    return stamps


def begin(likely_root: "Callable[[], str]") -> None:
    """Starts listing the vault that the command probably means. Call it before any thread runs."""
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
            marshal.dump(marshal.dumps((_head(root), walk(root)), 2), pipe)
    finally:
        os._exit(0)


def finish(root: str) -> dict[str, int] | None:
    """What `begin` listed, once, if it is this vault and no transaction has ended since."""
    if not _begun:
        return None
    try:
        with open(_begun.pop(), "rb") as pipe:
            if marshal.load(pipe) != root:
                return None
            head, stamps = marshal.loads(marshal.load(pipe))
        return stamps if head == _head(root) else None
    except (EOFError, OSError):
        return None


def _list(root: str, prefix: str, stamps: dict[str, int]) -> list[str]:
    """Adds a folder's files to `stamps`, and returns its folders."""
    folders, path = [], f"{root}/{prefix}"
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
                    folders.append(f"{prefix}{name}/")
                    continue
                try:
                    s = entry.stat()
                except OSError:
                    continue
                if stat.S_ISREG(s.st_mode):
                    stamps[prefix + name] = hash((s.st_size, s.st_mtime_ns, s.st_ctime_ns))
    finally:
        if opened is not None:
            os.close(opened)
    return folders


def _head(root: str) -> bytes:
    if not os.path.isfile(file := f"{root}/{HEAD}"):
        return b""
    with open(file, "rb") as opened:
        return opened.read(4096)
