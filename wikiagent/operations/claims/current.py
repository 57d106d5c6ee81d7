"""`current`, `history`, `conflicts` and `proposals`."""

from dataclasses import dataclass

from wikiagent.catalog import reading
from wikiagent.claims import keys, report, times
from wikiagent.claims.ledger import Ledger
from wikiagent.claims.report import ClaimInfo, Conflict, Current
from wikiagent.claims.state import Clock
from wikiagent.operations.claims.compare import cited_table, matches
from wikiagent.vault import Vault


@dataclass(frozen=True)
class InForce:
    answers: list[Current]
    table: str = ""
    """For a pattern, the answers as a Markdown table that cites their sources."""


@dataclass(frozen=True)
class History:
    key: str
    claims: list[ClaimInfo]
    problems: list[str]
    similar: list[str]


@dataclass(frozen=True)
class Dispute:
    """Two whole pages or sources that contradict each other."""

    page: str
    other: str
    reason: str


@dataclass(frozen=True)
class Conflicts:
    conflicts: list[Conflict]
    pages: list[Dispute]


def current(vault: Vault, key: str, scope: str, as_of: str | None, known_at: str | None) -> Current:
    key, scope = keys.checked(key, "key"), keys.checked(scope, "scope")
    with reading(vault) as view:
        return report.current(Ledger(view, _clock(as_of, known_at)), key, scope)


def in_force(
    vault: Vault, pattern: str | None, scope: str | None, as_of: str | None, known_at: str | None
) -> InForce:
    with reading(vault) as view:
        ledger = Ledger(view, _clock(as_of, known_at))
        if pattern is None:
            return InForce(report.in_force(ledger, scope))
        pattern = keys.checked(pattern, "key")
        wanted = [key for key in ledger.all_keys() if matches(key, pattern)]
        answers = report.in_force(ledger, scope, wanted)
        return InForce(answers, cited_table(view, answers))


def history(vault: Vault, key: str, scope: str | None) -> History:
    key = keys.checked(key, "key")
    with reading(vault) as view:
        ledger = Ledger(view)
        slots = ledger.slots_of_key(key) if scope is None else [ledger.exact_slot(key, scope)]
        claims = report.history(ledger, key, scope)
        known = ledger.slots_of_key(key)
        return History(
            key=claims[-1].key if claims else key,
            claims=claims,
            problems=[problem for slot in slots for problem in report.problems(slot)],
            similar=[] if known else keys.suggestions(keys.identity(key), ledger.all_keys()),
        )


def conflicts(vault: Vault) -> Conflicts:
    with reading(vault) as view:
        ledger = Ledger(view)
        pages = [
            Dispute(a, b, ledger.relations.reason(a, b)) for a, b in ledger.relations.disputes()
        ]
        return Conflicts(report.conflicts(ledger), pages)


def _clock(as_of: str | None, known_at: str | None) -> Clock:
    return Clock(times.now(), *(times.end_of(at) if at else None for at in (as_of, known_at)))
