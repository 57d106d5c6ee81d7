"""Reads the index that `write/recall_index.py` stores beside the hook cache."""

from __future__ import annotations

import os
import zlib

from wikiagent import hook_state, listing
from wikiagent.agents.hooks.call import Call

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import Any


class DamagedIndex(Exception):
    """A file is not the one that the cache describes."""


def claims(call: Call, cache: dict[str, Any], scope: str, levels: list[str]) -> Iterator[list[str]]:
    """Yield the keys of these scopes, nearest first, without those that a nearer one overrides.

    Each is a key, its terms, then its sentence and files, and last its scope. The terms are those
    of the key, of names, of the value and of the reason, with `|` between them.
    """
    overridden = set[str]()
    for level in levels:
        hidden = overridden if len(level) <= len(scope) else ()
        for line in _section(call, cache["index"], level):
            if (fields := line.split("\t", 2))[0] not in hidden:
                fields.append(level)
                yield fields
        overridden.update(cache["scopes"][level]["overrides"])


def pages(call: Call, cache: dict[str, Any], terms: Iterable[str]) -> Iterator[list[str]]:
    """Yield the names that are listed under these terms: terms, number of words, scope and path."""
    import mmap

    path = hook_state.hook_file(call.state, "pages", cache["index"]["file"])
    if listing.path_stamp(path) != cache["names"]["stamp"]:
        raise DamagedIndex
    if not os.path.getsize(path):
        return
    with open(path, "rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as lines:
        for wanted in (f"{term}\t".encode(errors="replace") for term in terms):
            low, high = 0, len(lines)
            while low < high:
                start = lines.rfind(b"\n", 0, (low + high) // 2) + 1
                if lines[start : start + len(wanted)] < wanted:
                    low = lines.find(b"\n", start) + 1 or high
                else:
                    high = start
            lines.seek(low)
            while (line := lines.readline()).startswith(wanted):
                yield line[:-1].decode().split("\t")[1:]


def _section(call: Call, index: dict[str, Any], scope: str) -> list[str]:
    start, size, checksum = index["claims"].get(scope, (0, 0, 0))
    try:
        with open(hook_state.hook_file(call.state, "claims", index["file"]), "rb") as file:
            file.seek(start)
            data = file.read(size)
    except OSError:
        raise DamagedIndex from None
    if zlib.crc32(data) != checksum:
        raise DamagedIndex
    return data.decode().split("\n") if data else []
