"""Finishes what a plain `git merge` left, where the two sides do not truly clash."""

from wikiagent.merging import resolve_markers
from wikiagent.operations.lint.finding import Repair
from wikiagent.operations.lint.repairs.draft import RepairDraft


def finish_merges(draft: RepairDraft) -> None:
    """Join both sides of each conflict that has one right result."""
    run = draft.run
    if "merge-markers" not in run.rules:
        return
    for path, content in run.contents.items():
        lines = content.marker_lines
        if lines and (text := resolve_markers(run.view, path)) is not None:
            repairs = [Repair("merge-markers", path, line, "Joined both sides.") for line in lines]
            draft.write(path, text, repairs)
