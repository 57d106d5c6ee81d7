"""Tells which sources were read by a reader that has since been improved."""

from pathlib import PurePosixPath

from wikiagent import formats
from wikiagent.catalog.sources import READER, Source, sources
from wikiagent.catalog.view import View


def outdated_sources(view: View) -> list[Source]:
    """Return the sources whose raw file today's readers may give a better text for."""
    return [source for source in sources(view) if _is_outdated(view, source)]


def _is_outdated(view: View, source: Source) -> bool:
    meta, raw = view.meta(source.page), source.latest.raw
    kind = formats.EXTENSIONS.get(PurePosixPath(raw).suffix.lower(), "")
    had = str(meta.get(READER, ""))
    behind = formats.REVISIONS.get(kind, 1) > (int(had) if had.isdecimal() else 1)
    return behind and not meta.get("transcript") and view.exists(raw)
