"""A record that an answer depends on, and that is gone or has lost its seal."""

from collections.abc import Iterator

from wikiagent.claims.guards import where
from wikiagent.operations.lint.claim_checks import ledger_of
from wikiagent.operations.lint.inspection import Inspection
from wikiagent.operations.lint.problem import Problem


def check(run: Inspection) -> Iterator[Problem]:
    for gone in ledger_of(run).missing():
        if gone.breaks and not gone.withheld:
            message = f"It {gone.problem}. Until then, {where(gone.key, gone.scope)} has no answer."
            yield Problem(gone.path, 1, message, gone.id)
