"""Compares what an export holds with what the vault has from an earlier download."""

from dataclasses import replace
from hashlib import sha256

from wikiagent.catalog.sources import source_at
from wikiagent.catalog.view import View
from wikiagent.sources.add import Filing
from wikiagent.sources.exports.downloads import is_exported, latest
from wikiagent.sources.incoming import Original


def against_stored(view: View, original: Original, filing: Filing) -> tuple[Original, bool]:
    """Return the bytes that an exported source should now have, and whether the download is old."""
    if not is_exported(original.origin) or filing.new or filing.replaces:
        return original, False
    paths = view.having("origin", original.origin)
    pages = [page for page in map(view.page, paths) if page and filing.scope in (None, page.scope)]
    # Where several scopes have it, what one has must not be mixed into another's.
    source = source_at(view, pages[0].path) if len(pages) == 1 else None
    old = view.bytes(source.latest.raw) if source and source.latest.raw else None
    if not source or old is None or sha256(old).hexdigest() != source.latest.sha256:
        return original, False
    data, is_old = latest(original.origin, original.name, old, original.data)
    return replace(original, data=data, sha256=sha256(data).hexdigest()), is_old
