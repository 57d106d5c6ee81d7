"""A live claim whose premise, source or record has changed."""

from collections.abc import Iterator

from wikiagent.operations.lint.claim_checks import flagged_slots, quote_claim
from wikiagent.operations.lint.finding import command
from wikiagent.operations.lint.inspection import Inspection
from wikiagent.operations.lint.problem import Problem


def check(run: Inspection) -> Iterator[Problem]:
    for slot in flagged_slots(run, "review"):
        for standing in (standing for standing in slot.history if standing.doubts):
            claim, why = standing.claim, "; ".join(doubt.message for doubt in standing.doubts)
            how = command("accept", claim.id)
            message = f"{quote_claim(claim)} needs review: {why}. If it still holds:\n{how}"
            yield Problem(claim.path, run.view.property_line(claim.path, "value"), message)
