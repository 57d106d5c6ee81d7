"""What the rules about claims and relations share: one ledger, and the keys that it flags."""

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
    """One for all these rules, so that no slot is judged twice."""
    return Ledger(run.view)


def flagged(run: Inspection, flag: str) -> list[Slot]:
    ledger = ledger_of(run)
    return [slot for key in _survey(run).flagged(flag) for slot in ledger.slots_of_key(key)]


def said(claim: Claim) -> str:
    return f'"{one_line(statement(claim.key, claim.scope, claim.value), 160)}"'


@lru_cache(maxsize=1)
def _survey(run: Inspection) -> KeySummary:
    return KeySummary(ledger_of(run))
