"""Keeps a value about the whole vault in the cache, and updates it from what changed."""

from collections.abc import Callable
from typing import TypeVar

from wikiagent import __version__
from wikiagent.catalog.view import View

T = TypeVar("T")

_REVISION = 1


def carried(view: View, name: str, update: Callable[[T | None, set[str]], T | None]) -> T:
    """`update(earlier, changed paths)` gives the value now, or None if `earlier` still is it.

    It is given no earlier value when it must start afresh. The value holds only built-in types.
    Two are kept, since the newer may describe a draft that never landed.
    """
    settings, mark = view.settings, view.mark
    shape = repr((__version__, _REVISION, settings.key_aliases, settings.access.values))
    shelves: list[tuple[str, str, str]] = view.derived.get(name, {"": shape}).get("", [])
    earlier: T | None = None
    changed: set[str] = set()
    for shelf in shelves:
        place, version, as_of = shelf
        if (since := view.changed_since(as_of)) is not None:
            earlier, changed = view.derived.get(name, {place: version}).get(place), since
            break
    value = update(earlier, changed)
    if value is None:
        assert earlier is not None
        if changed:
            view.derived.put(name, [("", shape, [(place, version, mark), shelf])])
        return earlier
    kept = [shelf] if earlier is not None else []
    place, version = "b" if kept and kept[0][0] == "a" else "a", shape + mark
    shelves = [(place, version, mark), *kept]
    view.derived.put(name, [(place, version, value), ("", shape, shelves)])
    return value
