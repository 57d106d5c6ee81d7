"""The embeddings that were computed for a vault, by the hash of each passage's content."""

import sqlite3
from collections.abc import Collection, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import numpy as np

from wikiagent.catalog import database
from wikiagent.search.encoder import Array


class Vectors:
    """Kept as 8-bit numbers, a quarter of the size. A failure of the file only costs time."""

    def __init__(self, file: Path) -> None:
        self._file = file
        self.known: dict[int, bytes] = {}
        with self._open() as db:
            self.known = dict(db.execute("SELECT content, vector FROM vectors"))

    def add(self, vectors: Mapping[int, Array]) -> None:
        packed = {
            content: np.round(vector * (127 / np.abs(vector).max())).astype(np.int8).tobytes()
            for content, vector in vectors.items()
        }
        self.known |= packed
        with self._open() as db:
            db.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?)", packed.items())

    def keep_only(self, contents: Collection[int]) -> None:
        with self._open() as db:
            gone = [(content,) for content in self.known if content not in contents]
            db.executemany("DELETE FROM vectors WHERE content = ?", gone)

    def matrix(self, contents: list[int], size: int) -> "np.typing.NDArray[np.int8]":
        joined = b"".join([self.known[content] for content in contents])
        return np.frombuffer(joined, np.int8).reshape(len(contents), size)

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
