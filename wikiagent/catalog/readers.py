"""The view that each kind of reader gets: one actor, or everyone who reads the generated files."""

from weakref import WeakKeyDictionary

from wikiagent.catalog.lost import lost
from wikiagent.catalog.view import View
from wikiagent.catalog.visibility import hidden_from, unshared_paths

_shared_views: WeakKeyDictionary[View, View] = WeakKeyDictionary()


def actor_view(view: View) -> View:
    """Return `view` without what the vault's actor may not read."""
    if not (hidden := hidden_from(view.whole)):
        return view
    if view.draft:
        # Text that a draft reads may be written back, so it must not be redacted.
        return View.hiding(view, hidden)
    from wikiagent.catalog.redact import RedactedView

    return RedactedView.hiding(view, hidden)


def shared_view(view: View) -> View:
    """Return the vault without private and restricted files, for text that everyone can read."""
    if view not in _shared_views:
        _shared_views[view] = _without_unshared(view.whole)
    return _shared_views[view]


def _without_unshared(whole: View) -> View:
    private = [path for (path,) in whole.select("SELECT path FROM files WHERE privacy != ''")]
    private += lost(whole).paths
    if not private and not whole.settings.access.values:
        return whole
    from wikiagent.catalog.redact import RedactedView

    return RedactedView.hiding(whole, unshared_paths(whole, private))
