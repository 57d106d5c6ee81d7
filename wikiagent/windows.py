"""What files need on Windows: long paths, junctions, consoles, and patience with an open file.

Hooks import this, so it imports next to nothing.
"""

import os
import sys
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import TextIO

LONGEST_PATH = 247
"""Unless long paths are switched on, a folder's path ends here and a file's 12 letters later."""

_JUNCTION = 0xA0000003


def extended(path: str, *, always: bool = False) -> str:
    """Return a path in the form that Windows takes at any length, if it needs that."""
    if os.name != "nt" or path.startswith("\\\\?\\"):
        return path
    # Windows counts UTF-16 units.
    if not always and len(path.encode("utf-16-le", "surrogatepass")) // 2 <= LONGEST_PATH:
        return path
    path = os.path.abspath(path)
    return f"\\\\?\\UNC{path[1:]}" if path.startswith("\\\\") else f"\\\\?\\{path}"


def is_junction(path: str) -> bool:
    """Tell whether a folder is a link that Python does not count as a symbolic one."""
    try:
        return os.name == "nt" and getattr(os.lstat(path), "st_reparse_tag", 0) == _JUNCTION
    except OSError:
        return False


def is_terminal(stream: "TextIO | None") -> bool:
    """Tell whether a stream is a terminal. On Windows, `isatty` says so of `NUL` too."""
    if stream is None or stream.closed or not stream.isatty():
        return False
    standard = any(stream is each for each in (sys.__stdin__, sys.__stdout__, sys.__stderr__))
    if sys.platform == "win32" and standard:
        from ctypes import byref, c_ulong, c_void_p, windll
        from msvcrt import get_osfhandle

        handle = c_void_p(get_osfhandle(stream.fileno()))
        return bool(windll.kernel32.GetConsoleMode(handle, byref(c_ulong())))
    return True


def replace(source: str | os.PathLike[str], target: str | os.PathLike[str]) -> None:
    retry_if_busy(lambda: os.replace(source, target))


def retry_if_busy(action: "Callable[[], None]") -> None:
    """Run `action`, retrying while Windows refuses because another program has the file open."""
    for pause in (0.01, 0.05, 0.1, 0.2, 0.4, 0.8):
        try:
            return action()
        except PermissionError:
            time.sleep(pause)
    return action()
