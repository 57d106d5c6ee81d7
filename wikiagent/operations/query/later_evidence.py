"""Sets beside a recorded claim what was written after it, and has not been judged."""

from collections.abc import Sequence
from dataclasses import replace

from wikiagent.claims.evidence import Mark, marks
from wikiagent.claims.ledger import Ledger
from wikiagent.claims.report import ClaimInfo
from wikiagent.claims.state_types import LIVE
from wikiagent.markdown.escape import one_line
from wikiagent.operations.query.history import as_hit
from wikiagent.operations.query.lead import LeadLine, LeadSection
from wikiagent.operations.query.session import Session
from wikiagent.reconcile.pairs import Pairs
from wikiagent.reconcile.question import side_of, speaking_of
from wikiagent.reconcile.sides import Side
from wikiagent.search.finder import Finder
from wikiagent.search.likelihood import has_figure
from wikiagent.search.question import Asked
from wikiagent.search.statements import FoundStatement, read
from wikiagent.sources.statements import plain
from wikiagent.text import cues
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
    if section.aside:
        return section
    ledger, pairs = session.states.ledger, Pairs(session.states.ledger)
    places = [n for n, line in enumerate(section.lines) if line.claim and line.claim.state in LIVE]
    claims = [claim for n in places if (claim := section.lines[n].claim)]
    records = filter(None, (ledger.claim_by_id(claim.id) for claim in claims))
    live = [pairs.of_claim(judged.claim) for _, judged in records]
    written = {side.id: side.date or "" for side in live}
    if not written:
        return section
    newest = max(written.values())
    later = [
        each
        for each in speaking_of(asked, finder, statements, claims[0].key, [c.value for c in claims])
        if is_later(each.date, newest)
        and _may_change(ledger, asked, each, claims)
        and not _is_judged(pairs, each, live)
    ]
    lines: list[LeadLine] = []
    shown: list[FoundStatement] = []
    for each in later:
        if not any(each.overlaps(other) or each.own.words == other.own.words for other in shown):
            shown.append(each)
    for each in sorted(shown[:_LATER_SHOWN], key=lambda each: each.date or "", reverse=True):
        words = one_line(plain(each.own.words.lstrip("-*+ ")), 140)
        text = f"Written later, on {each.date}, and not yet judged: “{words}”"
        evidence = as_hit(session, asked, each)
        lines.append(LeadLine(text, indent=1, evidence=evidence, after=tuple(written)))
    at = places[-1] + 1
    return replace(section, lines=[*section.lines[:at], *lines, *section.lines[at:]])


def _may_change(
    ledger: Ledger, asked: Asked, statement: FoundStatement, claims: Sequence[ClaimInfo]
) -> bool:
    """Tell a statement about the claim's own matter from one that only shares words with it."""
    words = statement.own.words
    if statement.replaces or any(cues.ends(claim.value, words) for claim in claims):
        return True
    if statement.is_header:
        return False
    if statement.item.kind == "code" or (cues.only_mentions(words) and not asked.identifiers):
        return False
    # What backs another claim has been read, and found to be about that.
    if not has_figure(asked, words) or (not asked.identifiers and _backed(ledger, statement)):
        return False
    key = read(asked, claims[0].key).shares
    shared = asked.weight({term: 1 for term in key if term in statement.shares})
    spoken = asked.weight(statement.shares)
    return bool(asked.identifiers) or (shared >= 0.7 * asked.weight(key) and spoken >= 0.5)


def _backed(ledger: Ledger, statement: FoundStatement) -> list[Mark]:
    last = statement.line + statement.item.text.count("\n")
    return marks(ledger, statement.passage.path, statement.line, last)


def _is_judged(pairs: Pairs, statement: FoundStatement, live: Sequence[Side]) -> bool:
    """Tell whether a statement backs a claim of this slot, or was dismissed against one."""
    found = _backed(pairs.ledger, statement)
    if any(side.id in mark.slot.by_id for mark in found for side in live):
        return True
    own = side_of(pairs, statement)
    return own is not None and any(pairs.is_judged(own, side) for side in live)
