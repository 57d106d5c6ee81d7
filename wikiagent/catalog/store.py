"""Writes parsed files into the catalog, and keeps every link pointing where Obsidian would."""

import os
import sqlite3
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from itertools import count, islice
from typing import Any

from wikiagent.catalog import database, stamps
from wikiagent.catalog.parse import Parsed
from wikiagent.markdown.resolve import file_key, path_key, resolve
from wikiagent.vault.layout import Kind

PARSED_KINDS = ("page", "index", "log", "mirror", "note", "canvas")
_CHANGES_KEPT = 4000
_FILES_AT_ONCE = 64

# sqlite3 binds None and bools several times as slowly as text and numbers, hence `nullif` and ints.
_INSERTS = (
    "INSERT OR REPLACE INTO files VALUES "
    "(?, ?, ?, ?, nullif(?, ''), ?, ?, ?, ?, ?, ?, ?, ?, ?, nullif(?, ''), ?)",
    "INSERT INTO details VALUES (?, ?, ?)",
    "INSERT INTO texts VALUES (?, CAST(? AS TEXT))",
    "INSERT INTO properties VALUES (?, ?, ?)",
    "INSERT INTO links VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, nullif(?, 0), ?)",
)


class LinkTargets:
    """Looks up files by the name that a link would use: those stored, and those about to be."""

    def __init__(self, db: sqlite3.Connection | None, arriving: Mapping[str, int]) -> None:
        self._db = db
        self._arriving: dict[str, dict[str, int]] = defaultdict(dict)
        for path, id in arriving.items():
            self._arriving[path_key(path)][path] = id
        self._files: dict[str, dict[str, int]] = {}
        self._anywhere: dict[str, tuple[int, int]] = {}

    def files(self, key: str) -> dict[str, int]:
        if (files := self._files.get(key)) is None:
            select = "SELECT path, id FROM files WHERE key = ?"
            stored = self._db.execute(select, (key,)) if self._db else ()
            files = self._files[key] = dict(sorted([*stored, *self._arriving.get(key, {}).items()]))
        return files

    def destination(self, target: str, key: str, source: str, own: int) -> tuple[int, int]:
        """Return the id of the file that a link reaches, or 0, and whether another ties with it."""
        if found := self._anywhere.get(target):
            return found
        if not target:
            return own, 0
        if not (files := self.files(key)):
            return 0, 0
        # The bare name of a note that has no namesake leads there from any folder.
        if len(files) == 1 and "/" not in target and "." not in target:
            ((only, id),) = files.items()
            if file_key(only) == f"{key}.md":
                return self._anywhere.setdefault(target, (id, 0))
        path, tied = resolve(target, source, self.files)
        return (files[path], int(tied)) if path else (0, 0)


def store(
    db: sqlite3.Connection,
    found: Mapping[str, int],
    kinds: Mapping[str, Kind],
    parsed: Iterable[Parsed],
    gone: Collection[str],
) -> None:
    """Write new and changed files into the catalog, and remove those that are `gone`.

    `found` has the stamp of each new or changed file; `parsed` yields those that are read.
    """
    last = db.execute("SELECT max(id) FROM files").fetchone()[0] or 0
    stored = {p: id for p in (*found, *gone) if (id := _id(db, p))} if last else {}
    new = dict(zip([path for path in found if path not in stored], count(last + 1)))
    for id in filter(None, map(stored.get, gone)):
        _clear(db, id)
        db.execute("DELETE FROM files WHERE id = ?", (id,))
    names = LinkTargets(db if last else None, new)
    if last:
        _relink(db, names, {*map(path_key, (*gone, *new))}, filter(None, map(stored.get, gone)))
    else:
        # Sorting all rows once is quicker than finding each its place.
        for name in database.INDEXES:
            db.execute(f"DROP INDEX IF EXISTS {name}")

    unread = [path for path in found if kinds[path] not in PARSED_KINDS]
    db.executemany(
        "INSERT INTO files(id, path, key, kind) VALUES (?, ?, ?, ?)",
        [(new[path], path, path_key(path), kinds[path]) for path in unread if path in new],
    )
    changed, stamped, ids = [*gone, *unread], dict(found), stored | new
    remaining = iter(parsed)
    while files := list(islice(remaining, _FILES_AT_ONCE)):
        stamped.update((file.path, file.stamp) for file in files)
        files = [file for file in files if file.fields]
        changed += [file.path for file in files]
        for file in files:
            if file.path in stored:
                _clear(db, stored[file.path])
        _insert(db, names, ids, kinds, files)
    if not last:
        for name, columns in database.INDEXES.items():
            db.execute(f"CREATE INDEX {name} ON {columns}")
    stamps.record(db, stamped | dict.fromkeys(gone))
    _note_changes(db, changed)


def _id(db: sqlite3.Connection, path: str) -> int:
    row = db.execute("SELECT id FROM files WHERE path = ?", (path,)).fetchone()
    return row[0] if row else 0


def _insert(
    db: sqlite3.Connection,
    names: LinkTargets,
    ids: Mapping[str, int],
    kinds: Mapping[str, Kind],
    files: list[Parsed],
) -> None:
    tables: tuple[list[tuple[Any, ...]], ...] = ([], [], [], [], [])
    rows, details, texts, properties, links = tables
    destination = names.destination
    for file in files:
        path, id = file.path, ids[file.path]
        rows.append((id, path, path_key(path), kinds[path], file.sha, *(file.fields or ())))
        details.append((id, file.meta, file.outline))
        texts.append((id, file.text))
        properties += [(name, value, id) for name, value in file.properties]
        links += [(id, *link, *destination(link[2], link[-1], path, id)) for link in file.links]
    for insert, table in zip(_INSERTS, tables, strict=True):
        db.executemany(insert, table)


def _clear(db: sqlite3.Connection, id: int) -> None:
    for table in ("details", "texts", "properties"):
        db.execute(f"DELETE FROM {table} WHERE file = ?", (id,))
    db.execute("DELETE FROM links WHERE source = ?", (id,))


def _relink(
    db: sqlite3.Connection, names: LinkTargets, keys: set[str], gone: Iterable[int]
) -> None:
    """Resolve again the links that use the name of a file that came or went."""
    select = "SELECT source, number, target, l.key, path FROM links l {} JOIN files ON id = source"
    resolved = select.format("") + " WHERE dest = ?"
    broken = select.format("INDEXED BY links_broken") + " WHERE dest IS NULL AND l.key = ?"
    namesakes = [id for key in keys for id in names.files(key).values()]
    reaching = [db.execute(resolved, (id,)).fetchall() for id in (*gone, *namesakes)]
    reaching += [db.execute(broken, (key,)).fetchall() for key in keys]
    db.executemany(
        "UPDATE links SET dest = nullif(?, 0), tied = ? WHERE source = ? AND number = ?",
        [
            (*names.destination(target, key, path, source), source, number)
            for rows in reaching
            for source, number, target, key, path in rows
        ],
    )


def _note_changes(db: sqlite3.Connection, paths: list[str]) -> None:
    """Record the changed paths under a new mark, for `View.changed_since`."""
    if not paths:
        return
    mark = os.urandom(8).hex()
    # No path stands for too many to list.
    rows = [(mark, path) for path in paths] if len(paths) < _CHANGES_KEPT // 2 else [(mark, None)]
    db.executemany("INSERT INTO changes(mark, path) VALUES (?, ?)", rows)
    db.execute("DELETE FROM changes WHERE id < (SELECT max(id) FROM changes) - ?", (_CHANGES_KEPT,))
