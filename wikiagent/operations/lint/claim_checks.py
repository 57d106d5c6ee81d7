"""Gives the rules about claims and relations one ledger, and the slots that need attention."""

from functools import lru_cache

from wikiagent.claims.key_summary import KeySummary
from wikiagent.claims.ledger import Ledger
from wikiagent.claims.page import statement
from wikiagent.claims.record import Claim
from wikiagent.claims.state import Slot
from wikiagent.markdown.escape import one_line
from wikiagent.operations.lint.inspection import Inspection


@lru_cache(maxsize=1)
def ledger_of(run: Inspection) -> Ledger:
    """Return the run's ledger. The rules share it, so that no slot is judged twice."""
    return Ledger(run.view)


def flagged_slots(run: Inspection, flag: str) -> list[Slot]:
    """Return the slots of every key that has this flag in the `KeySummary`."""
    ledger = ledger_of(run)
    return [slot for key in _key_summary(run).flagged(flag) for slot in ledger.slots_of_key(key)]


def quote_claim(claim: Claim) -> str:
    """Return a claim's key, scope and value on one line, in quotation marks."""
    return f'"{one_line(statement(claim.key, claim.scope, claim.value), 160)}"'


@lru_cache(maxsize=1)
def _key_summary(run: Inspection) -> KeySummary:
    return KeySummary(ledger_of(run))
