"""The stamp that each file had when it was read: one packed listing, and the changes since.

Every command compares all of them with the disk, and a row for each would take five times as long.
"""

import marshal
import sqlite3
from collections.abc import Mapping

_MOST_CHANGES = 500


def known(db: sqlite3.Connection) -> dict[str, int]:
    """Return the stored stamp of every file."""
    row = db.execute("SELECT packed FROM listing").fetchone()
    try:
        stamps: dict[str, int] = marshal.loads(row[0]) if row else {}
    except (ValueError, EOFError, TypeError) as error:
        raise sqlite3.DatabaseError("Could not decode the listing") from error
    return _with(stamps, dict(db.execute("SELECT path, stamp FROM stamps")))


def record(db: sqlite3.Connection, changes: Mapping[str, int | None]) -> None:
    """Store new stamps. None stands for a file that is gone."""
    if len(changes) + db.execute("SELECT count(*) FROM stamps").fetchone()[0] <= _MOST_CHANGES:
        db.executemany("INSERT OR REPLACE INTO stamps VALUES (?, ?)", changes.items())
        return
    packed = marshal.dumps(_with(known(db), changes), 2)
    db.execute("INSERT OR REPLACE INTO listing VALUES (1, ?)", (packed,))
    db.execute("DELETE FROM stamps")


def _with(stamps: dict[str, int], changes: Mapping[str, int | None]) -> dict[str, int]:
    for path, stamp in changes.items():
        if stamp is None:
            stamps.pop(path, None)
        else:
            stamps[path] = stamp
    return stamps
