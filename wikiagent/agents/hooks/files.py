"""The vault's files by name, for a hook that has no time to look at each of them.

A folder's times change when it gains or loses an entry, so only such folders are listed again.
"""

import marshal
import os
import time
from collections.abc import Iterable, Iterator
from functools import cached_property

from wikiagent import hook_state
from wikiagent.markdown.resolve import file_key, link_key, path_key, resolve

_TICK_NS = 25_000_000
_COARSE_NS = 1_000_000
_SEARCHED_KEYS = 12

# A folder's stamp, its folders, and its other entries as written and as links compare them.
# One long string loads and is searched many times faster than a list.
_Listing = tuple[str, list[str], str, str]


class Files:
    def __init__(self, root: str, state: str) -> None:
        self._root = root
        self._store = hook_state.hook_file(state, f"files-{marshal.version}.bin")
        self._asked = 0

    def resolve(self, target: str, source: str) -> str | None:
        """Where a link leads, as in Obsidian."""
        return resolve(target, source, self._with_key).path

    def resembling(self, target: str) -> Iterator[str]:
        """The notes whose names start or end as this one does."""
        key = link_key(target)
        return self._holding(f"\0{key[:4]}", f"{key[-4:]}.md\0")

    def _with_key(self, key: str) -> list[str]:
        self._asked += 1
        if self._asked > _SEARCHED_KEYS:
            paths: Iterable[str] = self._by_key.get(key, ())
        else:
            paths = self._holding(f"\0{key}")
        return [p for p in paths if path_key(p) == key and os.path.isfile(f"{self._root}/{p}")]

    def _holding(self, *parts: str) -> Iterator[str]:
        for folder, (_, _, written, folded) in self._folders.items():
            numbers = {number for part in parts for number in _entries_with(folded, part)}
            names = written.split("\0") if numbers else []
            yield from (folder + names[number] for number in sorted(numbers))

    @cached_property
    def _by_key(self) -> dict[str, list[str]]:
        paths: dict[str, list[str]] = {}
        for folder, (_, _, written, folded) in self._folders.items():
            while ".md\0" in folded:
                folded = folded.replace(".md\0", "\0")
            for key, name in zip(folded.split("\0"), written.split("\0"), strict=True):
                paths.setdefault(key, []).append(folder + name)
        return paths

    @cached_property
    def _folders(self) -> dict[str, _Listing]:
        try:
            with open(self._store, "rb") as file:
                known: dict[str, _Listing] = dict(marshal.loads(file.read()))
        except (OSError, ValueError, EOFError, TypeError):
            known = {}
        found, pending = {}, [""]
        for folder in pending:
            try:
                found[folder] = _listing(f"{self._root}/{folder}", known.get(folder))
            except OSError:
                continue
            pending += [f"{folder}{name}/" for name in found[folder][1]]
        if found != known:
            hook_state.replace(self._store, marshal.dumps(found))
        return found


def _listing(folder: str, known: _Listing | None) -> _Listing:
    stamp, changed = hook_state.stamp(folder), os.stat(folder).st_mtime_ns
    if known and stamp and known[0] == stamp:
        return known
    # Another change could leave a fresh time as it is, and FAT, with its coarse ones, keeps none.
    settled = abs(time.time_ns() - changed) > _TICK_NS and changed % _COARSE_NS
    folders: list[str] = []
    names: list[str] = []
    with os.scandir(folder) as entries:
        for entry in entries:
            if (name := entry.name)[0] != ".":
                (folders if entry.is_dir(follow_symlinks=False) else names).append(name)
    written = "\0".join(["", *names, ""])
    return stamp if settled else "", folders, written, file_key(written)


def _entries_with(names: str, part: str) -> Iterator[int]:
    number = counted = 0
    at = names.find(part)
    while at >= 0:
        number += names.count("\0", counted, at + 1)
        counted = at + 1
        yield number
        at = names.find(part, counted)
