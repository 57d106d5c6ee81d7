"""A source whose bytes are no longer those that were ingested."""

from collections.abc import Iterator
from contextlib import suppress

from wikiagent.catalog.sources import Version
from wikiagent.catalog.view import View
from wikiagent.errors import WikiError
from wikiagent.operations.lint.inspection import Inspection
from wikiagent.operations.lint.problem import Problem


def check(run: Inspection) -> Iterator[Problem]:
    versions = [(source, version) for source in run.sources for version in source.versions]
    shas = run.view.shas(version.raw for _, version in versions if run.view.exists(version.raw))
    for source, version in versions:
        if shas.get(version.raw, version.sha256) != version.sha256 and not _is_relinked(
            run.view.whole, version
        ):
            message = (
                f"It has changed since it was ingested as {source.page}. Restore it from git or a "
                "backup, and ingest the new text as a new version."
            )
            yield Problem(version.raw, 1, message, version.sha256)


def _is_relinked(view: View, version: Version) -> bool:
    """Return whether only Obsidian has changed the file, by updating links after a rename."""
    from wikiagent.operations.lint.renames import differs_only_by_renames, ingested_bytes

    with suppress(WikiError):
        if version.raw.lower().endswith(".md"):
            if (text := view.text(version.text)) is None:
                return ingested_bytes(view, version) is not None
            return differs_only_by_renames(view, version.raw, text)
    return False
