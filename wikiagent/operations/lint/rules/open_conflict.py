"""Claims, or whole pages, that disagree while nobody has said which is right."""

from collections.abc import Iterator

from wikiagent.claims import report
from wikiagent.claims.guards import where
from wikiagent.claims.ledger import Ledger
from wikiagent.claims.record import Claim
from wikiagent.claims.state import Slot
from wikiagent.markdown.escape import one_line
from wikiagent.operations.lint.claim_checks import flagged_slots, ledger_of
from wikiagent.operations.lint.finding import command
from wikiagent.operations.lint.inspection import Inspection
from wikiagent.operations.lint.problem import Problem
from wikiagent.vault.names import stem


def check(run: Inspection) -> Iterator[Problem]:
    ledger = ledger_of(run)
    for slot in flagged_slots(run, "conflict"):
        if not (conflict := report.conflict(ledger, slot)):
            continue
        sides = " or ".join(map(_side, conflict.claims))
        how = command("resolve", conflict.key, "--keep", "ID", "--reason", "TEXT")
        message = f"{where(conflict.key, conflict.scope)} is disputed: {sides}. Settle it:\n{how}"
        for proposal in _proposals_that_settle(ledger, slot):
            value = one_line(proposal.value, 80)
            message += f'\nOr accept the proposal of "{value}":\n{command("accept", proposal.id)}'
        path = conflict.claims[0].path
        ids = " ".join(claim.id for claim in conflict.claims)
        yield Problem(path, run.view.property_line(path, "value"), message, ids)
    for a, b in ledger.relations.disputes():
        how = command("supersede", a, b)
        why = f" ({one_line(reason, 200)})" if (reason := ledger.relations.reason(a, b)) else ""
        message = (
            f"It contradicts {b}{why}. If they differ on one point, record each side with "
            "`wiki claim` under one key, and remove `contradicts` from both pages. "
            f"If one replaces the other, name the old one first:\n{how}"
        )
        yield Problem(a, run.view.property_line(a, "contradicts"), message, b)


def _side(claim: report.ClaimInfo) -> str:
    whose = [f"according to {claim.said_by}"] if claim.said_by else map(stem, claim.sources)
    return f'"{one_line(claim.value, 80)}" ({", ".join([claim.id, *whose])})'


def _proposals_that_settle(ledger: Ledger, slot: Slot) -> list[Claim]:
    """Return the proposals that can still be accepted, and would replace every side."""
    sides = {standing.claim.id for standing in slot.disputed}
    waiting = (standing.claim for standing in slot.history if standing.state == "proposed")
    return [
        claim for claim in waiting if claim.basis == slot.token and sides <= {*claim.supersedes}
    ]
