"""Claims, or whole pages, that disagree while nobody has said which is right."""

from collections.abc import Iterator

from wikiagent.claims import report
from wikiagent.claims.guards import where
from wikiagent.lint.claim_rules import flagged, ledger_of
from wikiagent.lint.finding import Problem, command
from wikiagent.lint.inspection import Inspection
from wikiagent.markdown.escape import one_line
from wikiagent.vault.names import stem


def check(run: Inspection) -> Iterator[Problem]:
    ledger = ledger_of(run)
    for conflict in filter(None, (report.conflict(ledger, s) for s in flagged(run, "conflict"))):
        sides = " or ".join(
            f'"{one_line(claim.value, 80)}" ({", ".join([claim.id, *map(stem, claim.sources)])})'
            for claim in conflict.claims
        )
        how = command("resolve", conflict.key, "--keep", "ID", "--reason", "TEXT")
        message = f"{where(conflict.key, conflict.scope)} is disputed: {sides}. Settle it:\n{how}"
        path = conflict.claims[0].path
        ids = " ".join(claim.id for claim in conflict.claims)
        yield Problem(path, run.view.property_line(path, "value"), message, ids)
    for a, b in ledger.pages.disputes():
        how = command("supersede", a, b)
        message = f"It contradicts {b}. If one replaces the other, name the old one first:\n{how}"
        yield Problem(a, run.view.property_line(a, "contradicts"), message, b)
