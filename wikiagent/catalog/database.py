"""Opens the SQLite files in the cache folder."""

import sqlite3
from contextlib import ExitStack, suppress
from hashlib import sha256
from pathlib import Path

from wikiagent import __version__
from wikiagent.vault import Vault

# Raise this when what is stored for an unchanged file changes.
REVISION = 23

_LONGEST_LOG = 2_000_000

INDEXES = {
    "files_key": "files(key)",
    "files_type": "files(kind, type)",
    "files_private": "files(id) WHERE privacy != ''",
    "properties_file": "properties(file)",
    "links_dest": "links(dest, prop)",
    "links_broken": "links(key) WHERE dest IS NULL",
    "links_anchored": "links(source) WHERE anchor != ''",
    "links_tied": "links(source) WHERE tied",
}
CATALOG = """
CREATE TABLE files(
    id INTEGER PRIMARY KEY, path TEXT NOT NULL UNIQUE, key TEXT NOT NULL, kind TEXT NOT NULL,
    sha TEXT, type TEXT, title TEXT, summary TEXT, updated TEXT, scope TEXT, status TEXT,
    privacy TEXT, personal INTEGER, frontmatter INTEGER, error TEXT, error_line INTEGER);
CREATE TABLE listing(id INTEGER PRIMARY KEY, packed BLOB);
CREATE TABLE stamps(path TEXT PRIMARY KEY, stamp INTEGER) WITHOUT ROWID;
CREATE TABLE details(file INTEGER PRIMARY KEY, meta BLOB, outline BLOB);
CREATE TABLE texts(file INTEGER PRIMARY KEY, text TEXT);
CREATE TABLE properties(name TEXT, value TEXT, file INTEGER, PRIMARY KEY(name, value, file))
    WITHOUT ROWID;
CREATE TABLE links(
    source INTEGER, number INTEGER, line INTEGER, target TEXT, anchor TEXT, label TEXT, kind TEXT,
    embed INTEGER, prop TEXT, key TEXT, dest INTEGER, tied INTEGER, PRIMARY KEY(source, number))
    WITHOUT ROWID;
CREATE TABLE changes(id INTEGER PRIMARY KEY, mark TEXT, path TEXT);
CREATE TABLE extensions(name TEXT PRIMARY KEY, mark TEXT)
""" + "".join(f";CREATE INDEX {name} ON {columns}" for name, columns in INDEXES.items())


class Again(Exception):
    """The cache was busy, or failed and was thrown away. Running the operation again will work."""


def file_for(vault: Vault, name: str) -> Path:
    """Return a cache file's path. It changes with the cache's format, so none is ever outdated."""
    s = vault.settings
    shape = (__version__, REVISION, CATALOG, s.layout, s.types, s.type_names, s.properties)
    return vault.cache / f"{name}-{sha256(repr(shape).encode()).hexdigest()[:12]}.db"


def connect(file: Path | None, schema: str, wait: float = 0) -> sqlite3.Connection:
    """Open the file, or with None a database in memory, waiting `wait` seconds for a lock."""
    if file and not file.exists():
        for outdated in file.parent.glob(f"{file.name.partition('-')[0]}-*.db"):
            if outdated != file:
                discard(outdated)
    db = sqlite3.connect(file or ":memory:", isolation_level=None, timeout=wait)
    try:
        db.execute("PRAGMA synchronous = NORMAL")
        db.execute("PRAGMA cache_size = -32000")
        if not db.execute("PRAGMA user_version").fetchone()[0]:
            db.execute("PRAGMA page_size = 8192")
            db.execute("PRAGMA journal_mode = WAL")
            db.execute("BEGIN IMMEDIATE")
            if not db.execute("PRAGMA user_version").fetchone()[0]:
                for statement in schema.split(";"):
                    db.execute(statement)
                db.execute("PRAGMA user_version = 1")
            db.execute("COMMIT")
    except BaseException:
        db.close()
        raise
    return db


def close(db: sqlite3.Connection, file: Path) -> None:
    """Close the database but leave a short write-ahead log, as merging it costs four flushes."""
    with ExitStack() as stack:
        with suppress(OSError, sqlite3.Error):
            if Path(f"{file}-wal").stat().st_size < _LONGEST_LOG:
                # The last connection to close folds the log in, unless it can only read.
                last = sqlite3.connect(f"{file.as_uri()}?mode=ro", uri=True, timeout=0)
                stack.callback(last.close)
                last.execute("PRAGMA user_version").fetchall()
        db.close()


def discard(file: Path) -> None:
    """Delete a database with its write-ahead log."""
    for suffix in ("-wal", "-shm", ""):
        with suppress(OSError):
            Path(f"{file}{suffix}").unlink()


def is_busy(error: sqlite3.Error) -> bool:
    return _code(error) in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED, sqlite3.SQLITE_PROTOCOL)


def is_damage(error: sqlite3.Error) -> bool:
    """Return whether the file is at fault, and not the statement."""
    broken = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_IOERR)
    unusable = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN)
    words = ("no such table", "Could not decode")
    return _code(error) in broken + unusable or str(error).startswith(words)


def _code(error: sqlite3.Error) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF
