"""Writes parsed files into the catalog, and keeps every link pointing where Obsidian would."""

import os
import sqlite3
from collections.abc import Collection, Iterable, Mapping

from wikiagent.catalog.parse import Parsed
from wikiagent.markdown.resolve import path_key, resolve
from wikiagent.vault.layout import Layout

PARSED_KINDS = ("page", "index", "log", "mirror", "note", "canvas")
_CHANGES_KEPT = 4000


class Names:
    """Files by the name that a link would use, each name fetched once."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self._files: dict[str, dict[str, int]] = {}

    def files(self, key: str) -> dict[str, int]:
        if (files := self._files.get(key)) is None:
            rows = self._db.execute("SELECT path, id FROM files WHERE key = ?", (key,))
            files = self._files[key] = dict(sorted(rows))
        return files

    def candidates(self, key: str) -> list[str]:
        return list(self.files(key))

    def destination(self, target: str, key: str, source: str, own: int) -> tuple[int | None, bool]:
        if not target:
            return own, False
        path, tied = resolve(target, source, self.candidates)
        if path is None:
            return None, False
        return self.files(key).get(path) or self.files(path_key(path))[path], tied


def store(
    db: sqlite3.Connection,
    layout: Layout,
    stamps: Mapping[str, int],
    parsed: Iterable[Parsed],
    gone: Collection[str],
) -> None:
    """`stamps` lists each new or changed file; `parsed` yields those whose content is kept."""
    changed, renamed_keys = list(gone), set()
    had_links = db.execute("SELECT 1 FROM links LIMIT 1").fetchone()
    for path in gone:
        for (id,) in db.execute(
            "DELETE FROM files WHERE path = ? RETURNING id", (path,)
        ).fetchall():
            _clear(db, id)
            renamed_keys.add(path_key(path))

    ids, new = {}, set()
    for path, stamp in stamps.items():
        kind = layout.kind(path)
        if row := db.execute("SELECT id FROM files WHERE path = ?", (path,)).fetchone():
            ids[path] = row[0]
            db.execute("UPDATE files SET stamp = ? WHERE id = ?", (stamp, row[0]))
        else:
            key = path_key(path)
            insert = "INSERT INTO files(path, stamp, key, kind) VALUES (?, ?, ?, ?)"
            ids[path] = db.execute(insert, (path, stamp, key, kind)).lastrowid
            new.add(path)
            renamed_keys.add(key)
        if kind not in PARSED_KINDS:
            changed.append(path)

    names = Names(db)
    if had_links:
        _relink(db, names, renamed_keys)
    for file in parsed:
        id = ids[file.path]
        if file.fields is None:
            db.execute("UPDATE files SET stamp = ? WHERE id = ?", (file.stamp, id))
            continue
        if file.path not in new:
            _clear(db, id)
        _insert(db, names, id, file)
        changed.append(file.path)
    _note_changes(db, changed)


def _insert(db: sqlite3.Connection, names: Names, id: int, file: Parsed) -> None:
    db.execute(
        "UPDATE files SET stamp = ?, sha = ?, type = ?, title = ?, summary = ?, updated = ?, "
        "scope = ?, status = ?, private = ?, frontmatter = ?, error = ?, error_line = ? "
        "WHERE id = ?",
        (file.stamp, file.sha, *(file.fields or ()), id),
    )
    db.execute("INSERT INTO details VALUES (?, ?, ?)", (id, file.meta, file.outline))
    db.execute("INSERT INTO texts VALUES (?, ?)", (id, file.text))
    db.executemany("INSERT INTO properties VALUES (?, ?, ?)", [(*p, id) for p in file.properties])
    db.executemany(
        "INSERT INTO links VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        [
            (id, number, *link, *names.destination(link[1], link[-1], file.path, id))
            for number, link in enumerate(file.links)
        ],
    )


def _clear(db: sqlite3.Connection, id: int) -> None:
    for table in ("details", "texts", "properties"):
        db.execute(f"DELETE FROM {table} WHERE file = ?", (id,))
    db.execute("DELETE FROM links WHERE source = ?", (id,))


def _relink(db: sqlite3.Connection, names: Names, keys: Iterable[str]) -> None:
    """A file that comes or goes can only affect the links that use its name."""
    select = "SELECT source, number, target, path FROM links JOIN files ON id = source"
    for key in keys:
        db.executemany(
            "UPDATE links SET dest = ?, tied = ? WHERE source = ? AND number = ?",
            [
                (*names.destination(target, key, path, source), source, number)
                for source, number, target, path in db.execute(
                    f"{select} WHERE links.key = ?", (key,)
                ).fetchall()
            ],
        )


def _note_changes(db: sqlite3.Connection, paths: list[str]) -> None:
    if not paths:
        return
    mark = os.urandom(8).hex()
    # No path stands for too many to list.
    rows = [(mark, path) for path in paths] if len(paths) < _CHANGES_KEPT // 2 else [(mark, None)]
    db.executemany("INSERT INTO changes(mark, path) VALUES (?, ?)", rows)
    db.execute("DELETE FROM changes WHERE id < (SELECT max(id) FROM changes) - ?", (_CHANGES_KEPT,))
