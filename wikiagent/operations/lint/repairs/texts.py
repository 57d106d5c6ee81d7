"""Reads a source's text again from its raw file, where a sync service has left the text behind."""

from collections.abc import Iterator
from contextlib import suppress

from wikiagent.catalog.sources import Source, Version
from wikiagent.errors import WikiError
from wikiagent.operations.lint.finding import Repair
from wikiagent.operations.lint.inspection import Inspection
from wikiagent.operations.lint.repairs.draft import RepairDraft

Rebuilt = list[tuple[Source, Version, str]]


def rebuild(run: Inspection) -> Rebuilt:
    """Return the missing texts that can be read again. It is slow, so it comes before the lock."""
    return list(_rebuilt(run)) if "raw-missing" in run.rules else []


def restore(rebuilt: Rebuilt, draft: RepairDraft) -> None:
    """Draft each rebuilt text that is still missing."""
    view = draft.run.view
    for source, version, text in rebuilt:
        if view.exists(source.page) and view.whole.sha(version.text) is None:
            repair = Repair(
                "raw-missing", source.page, 1, f"Read its text again from {version.raw}."
            )
            draft.write(version.text, text, [repair])


def _rebuilt(run: Inspection) -> Iterator[tuple[Source, Version, str]]:
    view = run.view
    texts = view.shas(version.text for source in run.sources for version in source.versions)
    # A transcript was given by hand, and reading the file would not give it back.
    for source in (s for s in run.sources if not view.meta(s.page).get("transcript")):
        for version in (v for v in source.versions if v.text not in texts):
            from wikiagent.operations.lint.renames import ingested_bytes
            from wikiagent.sources.incoming import from_bytes

            with suppress(WikiError, OSError):
                if (data := ingested_bytes(view, version)) is not None:
                    incoming = from_bytes(data, version.raw, allow_secret=True)
                    yield source, version, incoming.document.text
