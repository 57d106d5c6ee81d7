"""Recognises a source whose original has moved, or has gone back to bytes that it had before."""

import os
import posixpath
from itertools import pairwise
from pathlib import Path

from wikiagent.catalog.dates import Dates
from wikiagent.catalog.sources import Source, source_at, source_with
from wikiagent.catalog.view import View
from wikiagent.sources.exports.downloads import is_exported
from wikiagent.sources.incoming import Incoming, Original
from wikiagent.text.words import split
from wikiagent.vault.names import loose

_LEAST_SHARED = 0.5
"""The part of two texts' pairs of words that both must have, to pass for versions of one file."""


def has_moved(view: View, source: Source, origin: str) -> bool:
    """Return whether a file of the source's bytes at `origin` is its original, in a new place."""
    if view.layout.kind(origin) == "raw" or not _file(view, origin):
        return False
    return origin != source.origin and _is_gone(view, source.origin)


def has_gone_back(view: View, original: Original, replaces: str | None) -> bool:
    """Return whether the source's own file now has the bytes of an earlier version.

    The same bytes from anywhere else are only an old copy, and change nothing.
    """
    source = source_with(view, original.sha256)
    if not source or source.latest.sha256 == original.sha256:
        return False
    # An old download of an export has the same origins as a new one.
    own_file = original.origin and not is_exported(original.origin)
    if replaces == source.page or (own_file and original.origin == source.origin):
        return True
    return _same_name(source.origin, original.origin) and _folder_is_gone(view, source.origin)


def moved_and_edited(view: View, incoming: Incoming, scope: str | None) -> Source | None:
    """Return the source that this file was, before its folder moved and it was edited.

    It has the same file name and title, most of its wording, no other date, and a folder that
    is gone.
    """
    origin, found = incoming.original.origin, []
    sql = (
        "SELECT path FROM properties JOIN files ON id = file "
        "WHERE name = 'origin' AND substr(value, -length(?1)) = ?1"
    )
    name = "/" + posixpath.basename(origin)
    for (path,) in view.select(sql, name) if _file(view, origin) else ():
        source, page = source_at(view, path), view.page(path)
        if not (source and page and scope in (None, page.scope)):
            continue
        if _folder_is_gone(view, source.origin) and _is_alike(view, source, incoming):
            found.append(source_with(view, source.latest.sha256))
    return found[0] if len(set(found)) == 1 else None


def _is_alike(view: View, source: Source, incoming: Incoming) -> bool:
    texts = next(view.texts([source.latest.text])), incoming.document.text
    # Two texts on one subject share most of their words, but few of them in the same order.
    old, new = (set(pairwise(split(text))) for text in texts)
    title, page = loose(incoming.document.title), view.page(source.page)
    same_title = title in loose(texts[0][:2000]) or bool(page and title == loose(page.title))
    is_alike = same_title and len(old & new) >= _LEAST_SHARED * len(old | new)
    return is_alike and not _has_another_date(view, source, incoming)


def _has_another_date(view: View, source: Source, incoming: Incoming) -> bool:
    """Tell the next of a series, such as minutes on one template, from an edit of the last."""
    from wikiagent.markdown.dating import Known, dated_spans

    document, paths = incoming.document, (incoming.original.origin,)
    known = Known("", document.published, paths, view.settings.languages)
    old, new = (
        Dates(view).candidates(source.latest.text, 0),
        dated_spans(document.text, known)[0][1],
    )
    return bool(old and new) and set(old).isdisjoint(new)


def _same_name(first: str, second: str) -> bool:
    return posixpath.basename(first) == posixpath.basename(second)


def _file(view: View, origin: str) -> Path | None:
    """Return the path that an origin names, or None for a URL, an app's id or a statement."""
    if not origin or origin == "statement" or "://" in origin or is_exported(origin):
        return None
    return view.vault.root / os.path.expanduser(origin)


def _is_gone(view: View, origin: str) -> bool:
    file = _file(view, origin)
    # A member of an archive is there as long as the archive is.
    return file is not None and not (
        os.path.lexists(file) or any(map(os.path.isfile, file.parents))
    )


def _folder_is_gone(view: View, origin: str) -> bool:
    return _is_gone(view, origin) and _is_gone(view, posixpath.dirname(origin))
