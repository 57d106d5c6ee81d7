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
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, suppress
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypeVar

import tantivy

from wikiagent import listing
from wikiagent.catalog import database
from wikiagent.catalog.retry import retry
from wikiagent.catalog.sources import source_at
from wikiagent.catalog.view import Page, View
from wikiagent.errors import WikiError
from wikiagent.markdown.resolve import link_key, path_key
from wikiagent.search import store
from wikiagent.search.reader import Reader
from wikiagent.vault import disk
from wikiagent.vault.settings import Settings

if TYPE_CHECKING:
    from wikiagent.search.entries import PageContent

T = TypeVar("T")

# tantivy starts a segment whenever its heap is full, and merges eight, which costs as much as
# writing them. With this heap, 200 MB of text stay below that.
_HEAP, _SMALL_HEAP = 54_000_000, 15_000_000
_RECENT_PAGES, _RECENT_BYTES = 20, 300_000
_TABLES = (
    "state(shape TEXT, folder TEXT, files TEXT, mark TEXT, hidden TEXT)",
    "pages(path TEXT PRIMARY KEY, sha TEXT) WITHOUT ROWID",
    "recent(path TEXT PRIMARY KEY, passages BLOB)",
    "texts(name TEXT PRIMARY KEY, stamp INTEGER, sha TEXT) WITHOUT ROWID",
)


class _IndexState(NamedTuple):
    """What the index was last built from: the one row of the `state` table."""

    shape: str  # The versions of the code and of the catalog, and the vault's languages.
    folder: str
    files: str  # The folder's stamp.
    mark: str  # The catalog's mark, from which changes are counted.
    hidden: str  # A digest of the paths that the view hid.


def open_reader(view: View, *, afresh: bool = False) -> Reader:
    """Updates the index for a view, and returns a reader of its passages.

    If the cache cannot hold them, they are indexed in memory.
    """
    whose = f"{store.digest(view.vault.actor):x}" if view.restricted else "all"
    home = view.vault.cache / f"search-{whose}"
    for rebuild in (afresh, True):
        try:
            home.mkdir(exist_ok=True)
            with closing(_lock(home / "indexed.db")) as db:
                found = _refresh_index(view, home, db, rebuild)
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
    return Reader(_write_index(None, _prepare_pages(view, [page.path for page in view.pages()])))


def with_reader(view: View, work: Callable[[Reader], T]) -> T:
    """Runs `work` on the view's index, and again on a new one if that proves to be damaged."""
    try:
        return work(open_reader(view))
    except BaseException as error:
        if not is_damage(error):
            raise
    return work(open_reader(view, afresh=True))


def is_damage(error: BaseException) -> bool:
    """Tells whether an error means that the index's files are damaged.

    tantivy reports a bad file as a ValueError, or as a panic, which is no `Exception`.
    """
    if isinstance(error, sqlite3.Error):
        return getattr(error, "sqlite_errorname", "") != "SQLITE_BUSY"
    return isinstance(error, ValueError | EOFError) or type(error).__name__ == "PanicException"


def _lock(file: Path) -> sqlite3.Connection:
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


def _refresh_index(view: View, home: Path, db: sqlite3.Connection, rebuild: bool) -> Reader:
    """Indexes the pages that changed, or all of them if the index cannot be trusted."""
    for table in _TABLES:
        db.execute(f"CREATE TABLE IF NOT EXISTS {table}")
    versions = (vars(tantivy)["__version__"], sys.version_info[:2])
    # The catalog's name covers our version, the cache revision and the settings.
    catalog = database.file_for(view.vault, "catalog").name
    shape = repr((versions, catalog, view.settings.languages))
    hidden = view.restriction_key
    row = db.execute("SELECT * FROM state").fetchone()
    before = _IndexState(*row) if row else None
    if (
        not rebuild
        and before
        and before.shape == shape
        and before.files == _folder_stamp(home / before.folder)
    ):
        folder = home / before.folder
        changed = view.changed_since(before.mark) if before.hidden == hidden else None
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

    # How a page is redacted depends on the hidden files and on where its links lead.
    changed = None if changed and view.restricted else changed
    rewritten = {
        page for sha in _record_changed_texts(view, db) for page in view.having("sha256", sha)
    }
    if changed is None:
        was = dict(db.execute("SELECT path, sha FROM pages"))
        now = {page.path: _fingerprint(view, page) for page in view.pages()}
    else:
        select = "SELECT path, sha FROM pages WHERE path = ?"
        was = dict(row for path in changed | rewritten for row in db.execute(select, (path,)))
        pages = filter(None, map(view.page, changed | rewritten))
        now = {page.path: _fingerprint(view, page) for page in pages if page.kind == "page"}
    stale = [path for path in was if was[path] != now.get(path) or path in rewritten]
    fresh = sorted(path for path in now if was.get(path) != now[path] or path in rewritten)
    citing = _citing(view, {*stale, *fresh}, was) if was or changed else {}
    now |= citing
    stale, fresh = sorted({*stale, *citing}), sorted({*fresh, *citing})
    found = _apply_changes(view, db, folder, fresh, stale)
    db.executemany("DELETE FROM pages WHERE path = ?", [(path,) for path in stale])
    db.executemany("INSERT INTO pages VALUES (?, ?)", [(path, now[path]) for path in fresh])
    after = _IndexState(shape, folder.name, _folder_stamp(folder), view.mark, hidden)
    if after != before:
        db.execute("DELETE FROM state")
        db.execute("INSERT INTO state VALUES (?, ?, ?, ?, ?)", after)
    return found


def _citing(view: View, changed: set[str], was: dict[str, str]) -> dict[str, str]:
    """Returns, with their fingerprints, the pages that may take dates from changed sources.

    That includes a page that has stopped being a source, and one that shares a source's name.
    """
    namesakes = {name: view.candidates(name) for name in map(path_key, changed)}
    names = {path_key(path) for path in changed if was.get(path, "").startswith("source ")}
    names.update(n for n, paths in namesakes.items() if any(source_at(view, p) for p in paths))
    edges = [edge for name in names for path in namesakes[name] for edge in view.links_to(path)]
    if any(path_key(path) in names and not view.exists(path) for path in changed):
        edges += [edge for edge in view.links("broken") if link_key(edge.target) in names]
    pages = filter(None, map(view.page, {edge.source for edge in edges if not edge.prop}))
    return {page.path: _fingerprint(view, page) for page in pages if page.kind == "page"}


def _fingerprint(view: View, page: Page) -> str:
    """Returns the page's type, and a hash of it as this view shows it."""
    if page.path not in view.redacted_paths:
        return f"{page.type} {page.sha}"
    return f"{page.type} {store.digest(repr((page, view.meta(page.path), view.text(page.path))))}"


def _apply_changes(
    view: View, db: sqlite3.Connection, folder: Path, fresh: list[str], stale: list[str]
) -> Reader:
    """Removes the `stale` pages and adds the `fresh` ones: in memory if few, else on disk."""
    stored = dict(db.execute("SELECT path, passages FROM recent"))
    recent = stored | dict.fromkeys(stale, marshal.dumps([]))
    few = len(recent.keys() | fresh) <= _RECENT_PAGES
    if few and fresh:
        recent |= {path: marshal.dumps(passages) for path, passages in _prepare_pages(view, fresh)}
    pages = [(path, marshal.loads(packed)) for path, packed in recent.items()]
    if few and sum(map(len, recent.values())) <= _RECENT_BYTES:
        db.executemany(
            "INSERT OR REPLACE INTO recent VALUES (?, ?)", recent.items() - stored.items()
        )
        in_memory = _write_index(None, pages, heap=_SMALL_HEAP) if pages else None
        return Reader(_open_index(folder).searcher(), in_memory, list(recent))
    db.execute("DELETE FROM recent")
    rest = () if few else _prepare_pages(view, fresh)
    return Reader(_write_index(folder, chain(rest, pages), list(recent)))


def _open_index(folder: Path | None) -> tantivy.Index:
    index = tantivy.Index(store.schema(), str(folder) if folder else None)
    index.config_reader("manual")
    return index


def _write_index(
    folder: Path | None,
    pages: Iterable[tuple[str, list[str]]],
    outdated: Sequence[str] = (),
    heap: int = _HEAP,
) -> tantivy.Searcher:
    """Adds pages to the index in `folder`, or to one in memory, in place of `outdated`."""
    # Workers are forked for the second page, which must be before tantivy starts its threads.
    pages = iter(pages)
    first = list(islice(pages, 2))
    index = _open_index(folder)
    writer = index.writer(heap, 1)
    try:
        if outdated:
            writer.delete_documents_by_query(store.any_of("page", [*map(store.digest, outdated)]))
        for _, passages in chain(first, pages):
            for passage in passages:
                writer.add_json(passage)
        writer.commit()
    finally:
        writer.wait_merging_threads()
    index.reload()
    return index.searcher()


def _prepare_pages(view: View, paths: list[str]) -> Iterable[tuple[str, list[str]]]:
    from wikiagent.catalog.dates import Dates
    from wikiagent.catalog.parallel import spread
    from wikiagent.progress import counted
    from wikiagent.search.entries import read_content

    dates = Dates(view, stores=len(paths) <= _RECENT_PAGES)
    contents = filter(None, (read_content(view, dates, path) for path in paths))
    prepared = spread(partial(_prepare_page, view.settings), contents, len(paths))
    return counted("Indexing pages", prepared, len(paths))


def _prepare_page(settings: Settings, content: "PageContent") -> tuple[str, list[str]]:
    """Return a page's path and its passages, ready for the index. Runs in a worker."""
    from wikiagent.search.entries import index_entry

    return content.page.path, store.documents(index_entry(settings, content))


def _record_changed_texts(view: View, db: sqlite3.Connection) -> Iterator[str]:
    """Yields the hashes of sources whose text came, went or changed, and records it.

    The catalog does not watch that folder.
    """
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


def _folder_stamp(folder: Path) -> str:
    """Returns the names, sizes and times of the index's files.

    They show whether anything else touched the index, as tantivy checks no sums when it reads.
    """
    try:
        stats = {file.name: file.stat() for file in folder.iterdir() if file.suffix != ".lock"}
    except OSError:
        return ""
    return repr(sorted((name, listing.stamp(stat)) for name, stat in stats.items()))
