"""Gives each log entry the restrictions that began or ended with it. See `catalog/lost.py`."""

from wikiagent.catalog import lost
from wikiagent.catalog.change import Change
from wikiagent.catalog.readers import shared_view
from wikiagent.markdown.resolve import path_key

_KINDS = ("page", "raw", "other")


def facts(change: Change) -> dict[str, str]:
    """Return the marks to add and to take back, also for edits made by hand since the last."""
    whole, shared = change.view.whole, shared_view(change.view)
    known = lost.memory(whole).marks
    hidden = (path for path in shared.paths_to_withhold() if whole.layout.kind(path) in _KINDS)
    now = {mark for path in hidden if whole.exists(path) for mark in lost.marks_of(whole, path)}
    ended: set[str] = set()
    if others := known - now:
        keys = [key for _, key in shared.select("SELECT path, key FROM files")]
        keys += (*shared.distinct("sha256"), *shared.distinct("earlier_sha256"))
        keys += (path_key(path) for path, edit in change.edits.items() if edit.after is None)
        ended = set(others.intersection(map(lost.mark, keys)))
    changes = {lost.UNSHARED: now - known, lost.RESHARED: ended}
    return {name: " ".join(sorted(marks)) for name, marks in changes.items() if marks}
