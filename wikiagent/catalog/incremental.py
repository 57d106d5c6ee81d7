"""Keeps tables about the whole vault in the cache, and updates them from the files that changed.

`cached_table` keeps a dict beside the catalog, so a reader never waits for a writer. `extend` keeps
SQL tables inside it, to be joined with its own and rolled back with a draft. Both, like the search
index, learn what changed from `View.changed_since`.
"""

import sqlite3
from collections.abc import Callable
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from wikiagent.catalog.database import Again
from wikiagent.catalog.derived import Derived
from wikiagent.catalog.view import View

Table = dict[str, Any]

_MOST_CHANGES = 100

_loaded: WeakKeyDictionary[Derived, dict[tuple[str, str], Table | None]] = WeakKeyDictionary()


class _State(NamedTuple):
    """The table at one mark: a stored base, and the few items that differ from it."""

    mark: str
    place: str
    version: str
    changes: Table


def cached_table(view: View, name: str, update: Callable[[Table | None, set[str]], Table]) -> Table:
    """Return the table called `name`, updated for the files that changed since it was stored.

    `update(earlier, changed paths)` returns the items to set, with None for one to drop. It gets
    no earlier table when it must start afresh. Items hold only built-in types. Two states are
    kept, since the newer may describe a draft that never landed.
    """
    settings, mark = view.settings, view.mark
    shape = repr((settings.key_aliases, settings.access.values))
    found = _latest(view, name, shape)
    state, table, changed = found or (None, {}, set())
    patch = {
        k: v for k, v in update(table if found else None, changed).items() if table.get(k) != v
    }
    _apply(patch, table)
    if state and not (patch or changed):
        return table
    rows = []
    if state and len(changes := state.changes | patch) <= _MOST_CHANGES:
        new = state._replace(mark=mark, changes=changes)
    else:
        new = _State(mark, "b" if state and state.place == "a" else "a", shape + mark, {})
        rows.append((new.place, new.version, table))
    states = [tuple(each) for each in (new, state) if each]
    view.derived.put(name, [*rows, ("", shape, states)])
    return table


def extend(
    view: View,
    name: str,
    schema: str,
    concerns: Callable[[str], bool],
    update: Callable[[View, set[str] | None], None],
) -> None:
    """Bring the tables in `schema` up to date, after which `view.select` can read them.

    `update` gets the whole view and the changed paths that `concerns` it, or None to start
    afresh. The tables are rolled back with a draft. Give a new `name` to a new `schema`.
    """
    db, mark = view._db, view.mark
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


def writable_tables(whole: View) -> sqlite3.Connection:
    """Return the database, for the `update` of `extend`. A restricted view is refused."""
    if whole.restricted:
        raise ValueError("these tables serve every actor, so only the whole view may fill them")
    return whole._db


def _latest(view: View, name: str, shape: str) -> tuple[_State, Table, set[str]] | None:
    for state in map(_State._make, view.derived.get(name, {"": shape}).get("", [])):
        if (changed := view.changed_since(state.mark)) is not None:
            # One operation asks several times, and a copy is far cheaper than another load.
            loaded = _loaded.setdefault(view.derived, {})
            if (item := (name, state.version)) not in loaded:
                stored = view.derived.get(name, {state.place: state.version})
                loaded[item] = stored.get(state.place)
            if (base := loaded[item]) is not None:
                table = base.copy()
                _apply(state.changes, table)
                return state, table, changed
    return None


def _apply(patch: Table, table: Table) -> None:
    for key, value in patch.items():
        if value is None:
            table.pop(key, None)
        else:
            table[key] = value
