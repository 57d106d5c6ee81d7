"""Lets a higher layer keep tables of its own in the catalog, in step with the files."""

from collections.abc import Callable

from wikiagent.catalog.database import Again
from wikiagent.catalog.view import View


def extend(
    view: View,
    name: str,
    schema: str,
    concerns: Callable[[str], bool],
    update: Callable[[View, set[str] | None], None],
) -> None:
    """Makes the tables in `schema` current, after which `view.db` may be queried for them.

    `update` gets the whole view and the changed paths that `concerns` it, or None to start
    afresh. The tables are rolled back with a draft. Give a new `name` to a new `schema`.
    """
    db, mark = view.db, view.mark
    row = db.execute("SELECT mark FROM extensions WHERE name = ?", (name,)).fetchone()
    if row and row[0] == mark:
        return
    changed = view.changed_since(row[0]) if row else None
    if changed is not None:
        changed = set(filter(concerns, changed))
        if not changed and not view.draft:
            return
    if not row:
        for statement in schema.split(";"):
            db.execute(statement)
    db.execute("INSERT OR REPLACE INTO extensions VALUES (?, ?)", (name, mark))
    if changed is None or changed:
        update(view.whole, changed)
    if not view.draft:
        # A reader must not keep the write lock, and must go on with the state that it began with.
        db.execute("COMMIT")
        db.execute("BEGIN")
        if view.mark != mark:
            raise Again("the vault changed")
