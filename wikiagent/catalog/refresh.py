"""Brings the catalog up to date with the files, and holds that state still for one operation."""

import sqlite3
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from wikiagent import listing
from wikiagent.catalog import database
from wikiagent.catalog.retry import retry
from wikiagent.catalog.stamps import known as known_stamps
from wikiagent.errors import WikiError
from wikiagent.progress import counted
from wikiagent.vault import Vault, disk, journal, pages_folder
from wikiagent.vault.settings import Settings

if TYPE_CHECKING:
    from wikiagent.catalog.parse import Parsed

Overlay = dict[str, bytes | None]
"""Content that counts instead of the disk's: a draft, or the rest of an unfinished write."""


class Derivation(NamedTuple):
    """A function of a file's text, for the workers to run while they have that text in hand."""

    function: Callable[[str], Any]
    rows: list[tuple[str, str, Any]]
    """Gets the path, the hash and the value of each file that they read."""


@contextmanager
def snapshot(
    vault: Vault, *, drafting: bool, along: Derivation | None = None
) -> Iterator[tuple[sqlite3.Connection, Overlay]]:
    """Open a transaction on the updated catalog. With `drafting` it may write, and rolls back."""
    pages_folder.require_in_place(vault)
    file = database.file_for(vault, "catalog")
    db, overlay = _open_snapshot(vault, file, drafting, along)
    try:
        yield db, overlay
    except sqlite3.Error as error:
        if database.is_damage(error):
            db.close()
            database.discard(file)
        elif not database.is_busy(error):
            raise
        raise database.Again(str(error)) from error
    finally:
        database.close(db, file)


def update(
    db: sqlite3.Connection,
    vault: Vault,
    stamps: Mapping[str, int],
    gone: list[str],
    overlay: Overlay,
    along: Derivation | None = None,
) -> None:
    """Store the files in `stamps`, read from `overlay` or else the disk, and drop those `gone`."""
    from wikiagent.catalog.parallel import spread
    from wikiagent.catalog.parse import parse
    from wikiagent.catalog.store import PARSED_KINDS, store

    root, settings = vault.root, vault.settings
    kinds = {path: settings.layout.kind(path) for path in stamps}
    read = [path for path in stamps if kinds[path] in PARSED_KINDS]
    filled = db.execute("SELECT 1 FROM files LIMIT 1").fetchone()
    wanted = [(path, _stored_sha(db, path) if filled else None) for path in read]
    on_disk = [(path, sha) for path, sha in wanted if path not in overlay]

    def parsed() -> Iterator["Parsed"]:
        for path, sha in wanted:
            if path in overlay:
                yield parse(settings, path, overlay[path] or b"", disk.UNSETTLED, sha)
        load = partial(_load_file, root, settings, along.function if along else None)
        for file, value in spread(load, on_disk, len(on_disk)):
            if along and value:
                along.rows.append((file.path, file.sha, value))
            yield file

    store(db, stamps, kinds, counted("Reading pages", parsed(), len(read)), gone)


def _open_snapshot(
    vault: Vault, file: Path, drafting: bool, along: Derivation | None
) -> tuple[sqlite3.Connection, Overlay]:
    """Open the catalog and update it, waiting while it is busy and replacing it if damaged."""
    damaged = 0

    def open_once() -> tuple[sqlite3.Connection, Overlay]:
        nonlocal damaged
        db = None
        try:
            # A file that fails twice is on a full or broken disk: memory only costs time.
            db = database.connect(file if damaged < 2 else None, database.CATALOG)
            if (overlay := _attempt(db, vault, drafting, along)) is not None:
                ready, db = db, None
                return ready, overlay
        except sqlite3.Error as error:
            if database.is_damage(error) and damaged < 2:
                damaged += 1
                if db:
                    db.close()
                database.discard(file)
            elif not database.is_busy(error):
                raise
        finally:
            if db:
                db.close()
        raise database.Again(f"{vault.root} stayed busy")

    return retry(open_once, code="locked")


def _attempt(
    db: sqlite3.Connection, vault: Vault, drafting: bool, along: Derivation | None
) -> Overlay | None:
    """Try once to begin a snapshot. Return None if a write to the vault came in between."""
    begin = "BEGIN IMMEDIATE" if drafting else "BEGIN"
    db.execute(begin)
    before = journal.marker(vault.root)
    overlay = journal.remainder(vault.root).files if before[1] else {}
    known = known_stamps(db)
    # A writer must look under its lock, and an unfinished write may have gone on since.
    early = listing.finish(str(vault.root))
    stamps = early if early and not (drafting or before[1]) else disk.walk(vault.root)
    for path, data in overlay.items():
        if data is None:
            stamps.pop(path, None)
        elif disk.is_visible(path):
            stamps[path] = disk.UNSETTLED
    differing = sorted({path for path, _ in stamps.items() ^ known.items()}.union(overlay))
    if not differing:
        return overlay

    changed = {path: stamps[path] for path in differing if path in stamps}
    gone = [path for path in differing if path in known and path not in stamps]
    if not gone and _only_touched(db, vault, changed, known, overlay):
        return overlay
    # This fails as busy if another process has written since the snapshot began.
    db.execute("DELETE FROM changes WHERE 0")
    update(db, vault, changed, gone, overlay, along)
    if journal.marker(vault.root) != before:
        return None
    db.execute("COMMIT")
    db.execute(begin)
    return overlay


def _only_touched(
    db: sqlite3.Connection,
    vault: Vault,
    changed: Mapping[str, int],
    known: Mapping[str, int],
    overlay: Overlay,
) -> bool:
    """Return whether the catalog is busy and only stamps changed, so a reader need not wait."""
    try:
        db.execute("DELETE FROM changes WHERE 0")
        return False
    except sqlite3.OperationalError as error:
        if not database.is_busy(error):
            raise
    if overlay or len(changed) > 200 or not changed.keys() <= known.keys():
        return False
    with suppress(OSError, WikiError):
        return all(
            (sha := _stored_sha(db, path)) is None
            or disk.digest(disk.read(vault.root, path)) == sha
            for path in changed
            if vault.layout.kind(path) not in ("raw", "other")
        )
    return False


def _stored_sha(db: sqlite3.Connection, path: str) -> str | None:
    row = db.execute("SELECT sha FROM files WHERE path = ?", (path,)).fetchone()
    return row[0] if row else None


def _load_file(
    root: Path,
    settings: Settings,
    derive: Callable[[str], Any] | None,
    file: tuple[str, str | None],
) -> tuple["Parsed", Any]:
    """In a worker, parse a file, given as its path and its stored hash, and derive its value."""
    from wikiagent.catalog.parse import load

    parsed = load(root, settings, *file)
    return parsed, derive(parsed.text.decode()) if derive and parsed.text else None
