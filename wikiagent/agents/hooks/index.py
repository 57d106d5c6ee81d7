"""Reads the index that `write/recall_index.py` stores beside the hook cache."""

from __future__ import annotations

import zlib
from collections import namedtuple

from wikiagent import hook_state
from wikiagent.agents.hooks.call import Call

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# Not `typing.NamedTuple`, whose import would slow every hook. The last field lists paths.
ClaimLine = namedtuple("ClaimLine", "scope key key_terms names values reasons sentence files")


class DamagedIndex(Exception):
    """The file is not the one that the cache describes."""


def lines(call: Call, cache: dict[str, Any], kind: str, scope: str) -> list[str]:
    """Return one scope's lines of `claims` or of `pages`."""
    if not (place := cache["index"][kind].get(scope)):
        return []
    start, size, checksum = place
    try:
        with open(hook_state.hook_file(call.state, "recall", cache["index"]["file"]), "rb") as file:
            file.seek(start)
            data = file.read(size)
    except OSError:
        raise DamagedIndex from None
    if zlib.crc32(data) != checksum:
        raise DamagedIndex
    return data.decode().split("\n")


def claims(call: Call, cache: dict[str, Any], scope: str, levels: list[str]) -> list[ClaimLine]:
    """Return the keys of these scopes, nearest first, without those that a nearer one overrides."""
    found, overridden = [], set[str]()
    for level in levels:
        inside = len(level) > len(scope)
        rows = (line.split("\t", 6) for line in lines(call, cache, "claims", level))
        found += [ClaimLine(level, *row) for row in rows if inside or row[0] not in overridden]
        overridden.update(cache["scopes"][level]["overrides"])
    return found
