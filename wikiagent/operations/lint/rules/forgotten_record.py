"""A record that is gone, though no key waits for it."""

from collections.abc import Iterator

from wikiagent.operations.lint.claim_checks import ledger_of
from wikiagent.operations.lint.inspection import Inspection
from wikiagent.operations.lint.problem import Problem


def check(run: Inspection) -> Iterator[Problem]:
    for gone in ledger_of(run).missing():
        if not (gone.breaks or gone.withheld):
            message = f"It {gone.problem}. Answers read as if it had never been made."
            yield Problem(gone.path, 1, message, gone.id)
