"""Looks up a vault's files by name, for a hook that has no time for `listing.walk`.

That takes the stamp of every file. A folder's own stamp changes when it gains or loses an entry, so
this lists only such folders again.
"""

import marshal
import os
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from wikiagent import hook_state, listing
from wikiagent.markdown.resolve import file_key, link_key, path_key, resolve

_SEARCHED_KEYS = 12
"""After this many look-ups, building a table costs less than searching the names again."""


class _Listing(NamedTuple):
    """One folder's entries."""

    stamp: int
    folders: list[str]
    written: str
    """The file names between NULs. One long string loads and is searched faster than a list."""
    folded: str
    """The same, as links compare them."""


class FileNames:
    """The names of a vault's files, kept in its state folder between calls."""

    def __init__(self, root: str, state: str) -> None:
        self._root = root
        self._store = hook_state.hook_file(state, f"files-{marshal.version}.bin")
        self._lookups = 0

    def resolve(self, target: str, source: str) -> str | None:
        """Return the file that a link leads to, as in Obsidian."""
        return resolve(target, source, self._with_key).path

    def resembling(self, target: str) -> Iterator[str]:
        """Yield the notes whose names start or end as this target does."""
        key = link_key(target)
        return self._containing(f"\0{key[:4]}", f"{key[-4:]}.md\0")

    def _with_key(self, key: str) -> list[str]:
        self._lookups += 1
        if self._lookups > _SEARCHED_KEYS:
            paths: Iterable[str] = self._by_key.get(key, ())
        else:
            paths = self._containing(f"\0{key}")
        return [p for p in paths if path_key(p) == key and os.path.isfile(f"{self._root}/{p}")]

    def _containing(self, *parts: str) -> Iterator[str]:
        """Yield the files whose folded names contain any of these parts."""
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
        """Each folder's listing, brought up to date and stored for the next call."""
        try:
            with open(self._store, "rb") as file:
                stored = dict(marshal.loads(file.read()))
            known = {folder: _Listing(*row) for folder, row in stored.items()}
        except (OSError, ValueError, EOFError, TypeError):
            known = {}
        found, pending = {}, [""]
        for folder in pending:
            try:
                found[folder] = _list_folder(f"{self._root}/{folder}", known.get(folder))
            except OSError:
                continue
            pending += [f"{folder}{name}/" for name in found[folder].folders]
        if found != known:
            rows = {folder: tuple(row) for folder, row in found.items()}
            hook_state.replace(self._store, marshal.dumps(rows))
        return found


def _list_folder(folder: str, known: _Listing | None) -> _Listing:
    """Return the known listing if the folder has not changed since, and else a new one."""
    status = os.stat(folder)
    if known and known.stamp == listing.stamp(status):
        return known
    stamp = listing.settled_stamp(status)
    folders: list[str] = []
    names: list[str] = []
    with os.scandir(folder) as entries:
        for entry in entries:
            if (name := entry.name)[0] != ".":
                (folders if entry.is_dir(follow_symlinks=False) else names).append(name)
    written = "\0".join(["", *names, ""])
    return _Listing(stamp, folders, written, file_key(written))


def _entries_with(names: str, part: str) -> Iterator[int]:
    """Yield the position, among the NUL-separated names, of each that contains `part`."""
    number = counted = 0
    at = names.find(part)
    while at >= 0:
        number += names.count("\0", counted, at + 1)
        counted = at + 1
        yield number
        at = names.find(part, counted)
