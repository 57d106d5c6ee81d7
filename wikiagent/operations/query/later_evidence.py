"""Sets beside a recorded claim what was written after it, and has not been judged."""

from collections.abc import Sequence
from dataclasses import replace

from wikiagent.claims.evidence import marks
from wikiagent.claims.state_types import LIVE
from wikiagent.markdown.escape import one_line
from wikiagent.operations.query.history import as_hit
from wikiagent.operations.query.lead import LeadLine, LeadSection
from wikiagent.operations.query.session import Session
from wikiagent.reconcile.pairs import Pairs
from wikiagent.reconcile.question import side_of, speaking_of
from wikiagent.reconcile.sides import Side
from wikiagent.search.finder import Finder
from wikiagent.search.question import Asked
from wikiagent.search.statements import FoundStatement
from wikiagent.sources.statements import plain
from wikiagent.text.dates import is_later

_LATER_SHOWN = 3


def with_later_evidence(
    session: Session,
    asked: Asked,
    finder: Finder,
    statements: Sequence[FoundStatement],
    section: LeadSection,
) -> LeadSection:
    """Add, right after a slot's live claims, the later statements that nobody has judged."""
    ledger, pairs = session.states.ledger, Pairs(session.states.ledger)
    places = [n for n, line in enumerate(section.lines) if line.claim and line.claim.state in LIVE]
    claims = [claim for n in places if (claim := section.lines[n].claim)]
    records = filter(None, (ledger.claim_by_id(claim.id) for claim in claims))
    live = [pairs.of_claim(judged.claim) for _, judged in records]
    written = {side.id: side.date or "" for side in live}
    if section.aside or not written:
        return section
    newest = max(written.values())
    later = [
        each
        for each in speaking_of(asked, finder, statements, claims[0].key, [c.value for c in claims])
        if is_later(each.date, newest) and not _is_judged(pairs, each, live)
    ]
    lines: list[LeadLine] = []
    shown: list[FoundStatement] = []
    for each in later:
        if not any(map(each.overlaps, shown)):
            shown.append(each)
    for each in sorted(shown[:_LATER_SHOWN], key=lambda each: each.date or "", reverse=True):
        words = one_line(plain(each.own.words.lstrip("-*+ ")), 200)
        text = f"Written later, on {each.date}, and not yet judged: “{words}”"
        evidence = as_hit(session, asked, each)
        lines.append(LeadLine(text, indent=1, evidence=evidence, after=tuple(written)))
    at = places[-1] + 1
    return replace(section, lines=[*section.lines[:at], *lines, *section.lines[at:]])


def _is_judged(pairs: Pairs, statement: FoundStatement, live: Sequence[Side]) -> bool:
    """Tell whether a statement backs a claim of this slot, or was dismissed against one."""
    last = statement.line + statement.item.text.count("\n")
    found = marks(pairs.ledger, statement.passage.path, statement.line, last)
    if any(side.id in mark.slot.by_id for mark in found for side in live):
        return True
    own = side_of(pairs, statement)
    return own is not None and any(pairs.is_judged(own, side) for side in live)
