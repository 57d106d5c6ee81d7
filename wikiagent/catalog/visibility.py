"""Which files a view leaves out."""

from collections.abc import Iterable

from wikiagent.catalog.sources import source_at
from wikiagent.catalog.view import View
from wikiagent.vault.access import Level, Subject, level


def hidden_from(whole: View, actor: str) -> frozenset[str]:
    """What the access matrix keeps from `actor`."""
    access = whole.settings.access
    denied = [
        page.path
        for page in whole.pages()
        if level(access, actor, Subject(page.path, page.type, page.scope)) < Level.READ
    ]
    return _with_raw(whole, denied)


def unshared(whole: View, private: Iterable[str]) -> frozenset[str]:
    """The private pages, and whatever any actor in the matrix may not read."""
    restricted = (hidden_from(whole, actor) for actor in whole.settings.access)
    return _with_raw(whole, private).union(*restricted)


def _with_raw(whole: View, pages: Iterable[str]) -> frozenset[str]:
    hidden = set(pages)
    for page in list(hidden):
        if source := source_at(whole, page):
            hidden.update(path for v in source.versions for path in (v.raw, v.text))
    return frozenset(hidden)
