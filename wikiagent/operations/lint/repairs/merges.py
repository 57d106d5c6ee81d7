"""Finishes what a plain `git merge` left, where the two sides do not truly clash."""

from wikiagent.merging import mended
from wikiagent.operations.lint.finding import Repair
from wikiagent.operations.lint.repairs.draft import RepairDraft


def finish(draft: RepairDraft) -> None:
    run = draft.run
    for path, (lines, *_) in run.contents.items() if "merge-markers" in run.rules else ():
        if lines and (text := mended(run.view, path)) is not None:
            repairs = [Repair("merge-markers", path, line, "Joined both sides.") for line in lines]
            draft.write(path, text, repairs)
