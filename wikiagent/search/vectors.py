"""Stores a vault's embeddings, by the hash of each passage's content."""

import sqlite3
from collections.abc import Collection, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import numpy as np

from wikiagent.catalog import database
from wikiagent.search.encoder import Array

_AT_ONCE = 4096


class Vectors:
    """The stored embeddings of one model.

    They are kept as 8-bit numbers, a quarter of the size. If the file fails, they are only computed
    again.
    """

    def __init__(self, file: Path) -> None:
        self._file = file
        self.known: dict[int, bytes] = {}
        with self._open() as db:
            self.known = dict(db.execute("SELECT content, vector FROM vectors"))

    def add(self, vectors: Mapping[int, Array]) -> None:
        packed = {
            content: np.round(127 * rows / np.abs(rows).max(1, keepdims=True))
            .astype("i1")
            .tobytes()
            for content, rows in vectors.items()
        }
        self.known |= packed
        with self._open() as db:
            db.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?)", packed.items())

    def keep_only(self, contents: Collection[int]) -> None:
        with self._open() as db:
            gone = [(content,) for content in self.known if content not in contents]
            db.executemany("DELETE FROM vectors WHERE content = ?", gone)

    def cosines(self, contents: list[int], query: Array) -> Array:
        """Returns, for each passage, the cosine between the query and its nearest vector."""
        found = []
        for start in range(0, len(contents), _AT_ONCE):
            packed = [self.known[content] for content in contents[start : start + _AT_ONCE]]
            rows = _rows(packed, len(query))
            each = rows @ query / np.sqrt(np.einsum("ij,ij->i", rows, rows))
            firsts = np.cumsum([0, *map(len, packed[:-1])]) // len(query)
            found.append(np.maximum.reduceat(each, firsts))
        return np.concatenate(found)

    def direction(self, contents: list[int], size: int) -> Array:
        """Returns the mean direction of several passages, as a unit vector."""
        return unit(unit(_rows([self.known[content] for content in contents], size)).sum(0))

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        with closing(self._connect()) as db, suppress(sqlite3.Error), db:
            yield db

    def _connect(self) -> sqlite3.Connection:
        for file in (self._file, self._file, ":memory:"):
            db = None
            try:
                db = sqlite3.connect(file)
                db.execute(
                    "CREATE TABLE IF NOT EXISTS vectors(content INTEGER PRIMARY KEY, vector)"
                )
                return db
            except sqlite3.Error as error:
                if db:
                    db.close()
                if not database.is_busy(error):
                    database.discard(self._file)
        raise AssertionError("a database in memory always opens")


def unit(rows: Array) -> Array:
    scaled: Array = rows / np.maximum(np.linalg.norm(rows, axis=-1, keepdims=True), 1e-6)
    return scaled


def _rows(packed: list[bytes], size: int) -> Array:
    return np.frombuffer(b"".join(packed), np.int8).reshape(-1, size).astype("f4")
