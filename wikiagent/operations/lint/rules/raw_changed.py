"""A source whose bytes are no longer those that were ingested."""

from collections.abc import Iterator

from wikiagent.operations.lint.inspection import Inspection
from wikiagent.operations.lint.problem import Problem


def check(run: Inspection) -> Iterator[Problem]:
    versions = [(source, version) for source in run.sources for version in source.versions]
    shas = run.view.shas(version.raw for _, version in versions if run.view.exists(version.raw))
    for source, version in versions:
        if shas.get(version.raw, version.sha256) != version.sha256:
            message = (
                f"It has changed since it was ingested as {source.page}. Restore it from git or a "
                "backup, and ingest the new text as a new version."
            )
            yield Problem(version.raw, 1, message, version.sha256)
