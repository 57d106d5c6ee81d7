"""Caches values that are computed from content. Each is stored with what it was computed from."""

import marshal
import sqlite3
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any, Self, TypeVar

from wikiagent.catalog import database
from wikiagent.vault import Vault

T = TypeVar("T")

_SCHEMA = (
    "CREATE TABLE derived(name TEXT, item TEXT, basis TEXT, value BLOB, PRIMARY KEY(name, item))"
)


class Derived:
    """A cache file apart from the catalog, so a reader can add to it. A failure only costs time."""

    def __init__(self, vault: Vault) -> None:
        self._vault = vault

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if db := self.__dict__.pop("_db", None):
            database.close(db, self._file)

    def memo(
        self, name: str, bases: Mapping[str, str], compute: Callable[[list[str]], Iterable[T]]
    ) -> dict[str, T]:
        """Return a value for each item in `bases`, computing only those whose basis has changed.

        `compute(items)` gives their values, in order. A basis must cover what is hidden.
        """
        values: dict[str, T] = self.get(name, bases)
        missing = [item for item in bases if item not in values]
        fresh = dict(zip(missing, compute(missing), strict=True)) if missing else {}
        self.put(name, [(item, bases[item], value) for item, value in fresh.items()])
        return values | fresh

    def get(self, name: str, bases: Mapping[str, str]) -> dict[str, Any]:
        """Return the stored value of each item whose basis is still the same."""
        select = "SELECT item, basis, value FROM derived WHERE name = ?"
        try:
            if len(bases) > 200:
                rows = self._db.execute(select, (name,)).fetchall()
            else:
                rows = [
                    r for i in bases for r in self._db.execute(f"{select} AND item = ?", (name, i))
                ]
            return {item: marshal.loads(v) for item, basis, v in rows if bases.get(item) == basis}
        except (sqlite3.Error, ValueError, EOFError, TypeError) as error:
            self._discard_unless_busy(error)
            return {}

    def put(self, name: str, rows: Iterable[tuple[str, str, Any]]) -> None:
        """Store `(item, basis, value)` rows. A value holds only built-in types."""
        packed = [(name, item, basis, marshal.dumps(value)) for item, basis, value in rows]
        if not packed:
            return
        try:
            with self._db as db:
                db.execute("BEGIN IMMEDIATE")
                db.executemany("INSERT OR REPLACE INTO derived VALUES (?, ?, ?, ?)", packed)
        except sqlite3.Error as error:
            self._discard_unless_busy(error)

    @cached_property
    def _db(self) -> sqlite3.Connection:
        # Others hold the lock only briefly, and giving up can mean reading every page again.
        return database.connect(self._file, _SCHEMA, wait=0.5)

    @cached_property
    def _file(self) -> Path:
        return database.file_for(self._vault, "derived")

    def _discard_unless_busy(self, error: Exception) -> None:
        if not (isinstance(error, sqlite3.Error) and database.is_busy(error)):
            self.__exit__()
            database.discard(self._file)
