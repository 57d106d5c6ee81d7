"""Keeps the passage index in step with a view.

The index holds only what the view shows, so nothing hidden can reach a score or a suggestion.
A small SQLite file beside it says what was indexed, and is the lock that readers take turns on.
It also holds the last few edits, which are indexed in memory: a commit to the index on disk
waits for a dozen flushes, and takes longer than all the rest of a search.
"""

import marshal
import math
import os
import sqlite3
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, suppress
from itertools import chain, islice
from pathlib import Path

import tantivy

from wikiagent.catalog import database
from wikiagent.catalog.retry import retry
from wikiagent.catalog.view import Page, View
from wikiagent.errors import WikiError
from wikiagent.search import store
from wikiagent.search.reader import Reader
from wikiagent.vault import disk

_HEAP, _SMALL_HEAP = 40_000_000, 15_000_000
_RECENT_PAGES, _RECENT_BYTES = 20, 300_000
_TABLES = (
    "state(shape TEXT, folder TEXT, files TEXT, mark TEXT, hidden TEXT)",
    "pages(path TEXT PRIMARY KEY, sha TEXT) WITHOUT ROWID",
    "recent(path TEXT PRIMARY KEY, passages BLOB)",
    "texts(name TEXT PRIMARY KEY, stamp INTEGER, sha TEXT) WITHOUT ROWID",
)


def reader(view: View, *, afresh: bool = False) -> Reader:
    """The passages of this view. If the cache cannot hold them, they are indexed in memory."""
    whose = f"{store.digest(view.vault.actor):x}" if view.hidden else "all"
    home = view.vault.cache / f"search-{whose}"
    for rebuild in (afresh, True):
        try:
            home.mkdir(exist_ok=True)
            with closing(_locked(home / "indexed.db")) as db:
                found = _refreshed(view, home, db, rebuild)
                db.execute("COMMIT")
                return found
        except BaseException as error:
            if not (is_damage(error) or isinstance(error, OSError)):
                raise
            with suppress(OSError):
                if isinstance(error, sqlite3.Error):
                    database.discard(home / "indexed.db")
                elif home.is_file():
                    home.unlink()
    return Reader(_written(None, _prepared(view, [page.path for page in view.pages()])))


def is_damage(error: BaseException) -> bool:
    """tantivy reports a bad file as a ValueError, or as a panic, which is no `Exception`."""
    if isinstance(error, sqlite3.Error):
        return getattr(error, "sqlite_errorname", "") != "SQLITE_BUSY"
    return isinstance(error, ValueError | EOFError) or type(error).__name__ == "PanicException"


def _locked(file: Path) -> sqlite3.Connection:
    db = sqlite3.connect(file, isolation_level=None, timeout=0.2)

    def lock() -> sqlite3.Connection:
        try:
            db.execute("PRAGMA synchronous = OFF")
            db.execute("BEGIN IMMEDIATE")
            db.execute("PRAGMA busy_timeout = 10000")
            return db
        except sqlite3.Error as error:
            if database.is_busy(error):
                raise database.Again(str(error)) from error
            db.close()
            raise

    # Another reader may take any time to build the index. Short waits let Ctrl-C be heard.
    return retry(lock, seconds=math.inf)


def _refreshed(view: View, home: Path, db: sqlite3.Connection, rebuild: bool) -> Reader:
    for table in _TABLES:
        db.execute(f"CREATE TABLE IF NOT EXISTS {table}")
    versions = (vars(tantivy)["__version__"], sys.version_info[:2])
    # The catalog's name covers our version, the cache revision and the settings.
    shape = repr((versions, database.file_for(view.vault, "catalog").name))
    hidden = str(store.digest("\0".join(sorted(view.hidden))))
    before = db.execute("SELECT * FROM state").fetchone()
    if not rebuild and before and before[0] == shape and before[2] == _files(home / before[1]):
        folder = home / before[1]
        changed = view.changed_since(before[3]) if before[4] == hidden else None
    else:
        import shutil

        # A new folder, since on Windows another reader may keep the old one from being removed.
        for old in home.glob("index-*"):
            shutil.rmtree(old, ignore_errors=True)
        folder = home / f"index-{os.urandom(4).hex()}"
        folder.mkdir()
        for table in ("pages", "recent", "texts"):
            db.execute(f"DELETE FROM {table}")
        changed = None

    # How a page is veiled depends on the hidden files and on where its links lead.
    changed = None if changed and view.hidden else changed
    rewritten = {page for sha in _changed_texts(view, db) for page in view.having("sha256", sha)}
    if changed is None:
        was = dict(db.execute("SELECT path, sha FROM pages"))
        now = {page.path: _basis(view, page) for page in view.pages()}
    else:
        select = "SELECT path, sha FROM pages WHERE path = ?"
        was = dict(row for path in changed | rewritten for row in db.execute(select, (path,)))
        pages = filter(None, map(view.page, changed | rewritten))
        now = {page.path: _basis(view, page) for page in pages if page.kind == "page"}
    stale = [path for path in was if was[path] != now.get(path) or path in rewritten]
    fresh = sorted(path for path in now if was.get(path) != now[path] or path in rewritten)
    found = _updated(view, db, folder, fresh, stale)
    db.executemany("DELETE FROM pages WHERE path = ?", [(path,) for path in stale])
    db.executemany("INSERT INTO pages VALUES (?, ?)", [(path, now[path]) for path in fresh])
    if (after := (shape, folder.name, _files(folder), view.mark, hidden)) != before:
        db.execute("DELETE FROM state")
        db.execute("INSERT INTO state VALUES (?, ?, ?, ?, ?)", after)
    return found


def _basis(view: View, page: Page) -> str:
    if page.path not in view.veiled:
        return page.sha or ""
    return str(store.digest(repr((page, view.meta(page.path), view.text(page.path)))))


def _updated(
    view: View, db: sqlite3.Connection, folder: Path, fresh: list[str], stale: list[str]
) -> Reader:
    stored = dict(db.execute("SELECT path, passages FROM recent"))
    recent = stored | dict.fromkeys(stale, marshal.dumps([]))
    few = len(recent.keys() | fresh) <= _RECENT_PAGES
    if few and fresh:
        recent |= {path: marshal.dumps(passages) for path, passages in _prepared(view, fresh)}
    pages = [(path, marshal.loads(packed)) for path, packed in recent.items()]
    if few and sum(map(len, recent.values())) <= _RECENT_BYTES:
        db.executemany(
            "INSERT OR REPLACE INTO recent VALUES (?, ?)", recent.items() - stored.items()
        )
        in_memory = _written(None, pages, heap=_SMALL_HEAP) if pages else None
        return Reader(_opened(folder).searcher(), in_memory, list(recent))
    db.execute("DELETE FROM recent")
    rest = () if few else _prepared(view, fresh)
    return Reader(_written(folder, chain(rest, pages), list(recent)))


def _opened(folder: Path | None) -> tantivy.Index:
    index = tantivy.Index(store.schema(), str(folder) if folder else None)
    index.config_reader("manual")
    return index


def _written(
    folder: Path | None,
    pages: Iterable[tuple[str, list[store.Prepared]]],
    outdated: Sequence[str] = (),
    heap: int = _HEAP,
) -> tantivy.Searcher:
    # Workers are forked for the second page, which must be before tantivy starts its threads.
    pages = iter(pages)
    first = list(islice(pages, 2))
    index = _opened(folder)
    writer = index.writer(heap, 1)
    try:
        if outdated:
            writer.delete_documents_by_query(store.any_of("page", [*map(store.digest, outdated)]))
        for _, passages in chain(first, pages):
            for passage in passages:
                store.add(writer, passage)
        writer.commit()
    finally:
        writer.wait_merging_threads()
    index.reload()
    return index.searcher()


def _prepared(view: View, paths: list[str]) -> Iterator[tuple[str, list[store.Prepared]]]:
    from wikiagent.catalog.parallel import spread
    from wikiagent.search.entries import Material, entry, material

    def prepare(made_of: Material) -> tuple[str, list[store.Prepared]]:
        return made_of.page.path, store.prepare(entry(view.settings, made_of))

    return spread(prepare, filter(None, (material(view, path) for path in paths)), len(paths))


def _changed_texts(view: View, db: sqlite3.Connection) -> Iterator[str]:
    """The sources whose text came, went or was edited. The catalog does not watch that folder."""
    known = {name: (stamp, sha) for name, stamp, sha in db.execute("SELECT * FROM texts")}
    folder = view.layout.text_path("").removesuffix(".txt")
    stamps = {}
    with suppress(OSError), os.scandir(view.vault.root / folder) as files:
        for file in files:
            if file.name.endswith(".txt") and file.name.isascii():
                with suppress(OSError):
                    stamps[file.name] = disk.settled_stamp(file.stat())
    for name in known.keys() - stamps.keys():
        db.execute("DELETE FROM texts WHERE name = ?", (name,))
        yield name.removesuffix(".txt")
    for name, stamp in stamps.items():
        old_stamp, old_sha = known.get(name, (None, None))
        if stamp != old_stamp or stamp == disk.UNSETTLED:
            sha = None
            with suppress(OSError, WikiError):
                sha = disk.digest(view.whole.bytes(folder + name))
            db.execute("INSERT OR REPLACE INTO texts VALUES (?, ?, ?)", (name, stamp, sha))
            if sha != old_sha:
                yield name.removesuffix(".txt")


def _files(folder: Path) -> str:
    """Differs if anything but this module touched the index. tantivy checks no sums as it reads."""
    try:
        stats = {file.name: file.stat() for file in folder.iterdir() if file.suffix != ".lock"}
    except OSError:
        return ""
    return repr(sorted((name, stat.st_size, stat.st_mtime_ns) for name, stat in stats.items()))
