"""The work that a question touches: the statements of its answer, and the claims on its subject."""

from collections.abc import Iterator, Sequence

from wikiagent.claims.relevance import relevant_slots
from wikiagent.reconcile import later
from wikiagent.reconcile.desk import Desk
from wikiagent.reconcile.items import MOST_OTHERS, Candidate, against_claims
from wikiagent.reconcile.pairs import Pairs
from wikiagent.reconcile.sides import Side
from wikiagent.search.engine import Engine
from wikiagent.search.filters import applying_in, not_quoting
from wikiagent.search.finder import Finder
from wikiagent.search.question import Asked, read_question
from wikiagent.search.statements import FoundStatement, read
from wikiagent.text import cues
from wikiagent.text.dates import is_later

_SAME_SUBJECT = 0.6  # The share of the key's words, or of the best fit, that a statement needs.
_STATEMENTS, _LEADS = 12, 3


def of_question(desk: Desk, question: str, scope: str) -> list[Candidate]:
    """Return later evidence against the claims that a question names, then its own statements."""
    languages = desk.view.settings.languages
    asked = read_question(Engine(desk.reader, languages).parse(question), desk.reader, languages)
    wanted = [not_quoting()]
    wanted += [applying_in(scope)] if scope else []
    finder = Finder(asked, desk.reader, desk.dates, wanted, scope=scope)
    statements = finder.find() if asked.request.terms else []
    found = against_claims(_later_evidence(desk, asked, finder, statements))
    if not statements:
        return found
    best_fit = max(each.fit for each in statements)
    replaced = [each.replaces for each in statements if each.replaces]
    close = (
        each
        for each in dict.fromkeys([statements[0], *replaced, *statements])
        if each.replaces or each in replaced or each.fit >= _SAME_SUBJECT * best_fit
        if each.replaces or each.names_the_thing
    )
    sides = list(dict.fromkeys(filter(None, (side_of(desk, each) for each in close))))[:_STATEMENTS]
    for place, passage in enumerate(sides[:_LEADS]):
        apart = (s for s in sides[place + 1 :] if (s.page, s.date) != (passage.page, passage.date))
        others = [side for side in apart if desk.may_compare(passage, side)]
        # What came before is what the passage may replace.
        others.sort(key=lambda side: not is_later(passage.date, side.date))
        waiting = [side for side in others[:MOST_OTHERS] if not desk.is_judged(passage, side)]
        found.append(Candidate(passage, waiting, 1 / (1 + place)))
    return found


def _later_evidence(
    desk: Desk, asked: Asked, finder: Finder, statements: Sequence[FoundStatement]
) -> Iterator[later.LaterEvidence]:
    hits = [(each.passage.path, each.line, each.line) for each in statements[:_STATEMENTS]]
    for slot in relevant_slots(desk.ledger, asked.request.text, hits):
        claims = [desk.of_claim(judged.claim) for judged in slot.live]
        key, values = slot.address.key, [judged.claim.value for judged in slot.live]
        if not claims or (
            any(map(str.isdigit, key)) and not all(i.occurs_in(key) for i in asked.identifiers)
        ):
            continue
        for place, each in enumerate(speaking_of(asked, finder, statements, key, values)):
            side = side_of(desk, each)
            if side and desk.may_compare(side, claims[-1]) and later.is_waiting(desk, side, claims):
                yield later.LaterEvidence(side, claims[-1], 1 / (1 + place))


def side_of(pairs: Pairs, statement: FoundStatement) -> Side | None:
    """Return a statement that was found for a question as a side, if it can be one."""
    page, line = statement.passage.page, statement.line
    sides = pairs.statements(page).within(line, line) if pairs.is_evidence(page) else ()
    return next((side for side in sides if side.text == statement.item.text), None)


def speaking_of(
    asked: Asked,
    finder: Finder,
    statements: Sequence[FoundStatement],
    key: str,
    values: Sequence[str],
) -> list[FoundStatement]:
    """Return the statements that speak of a key's subject, or say that one of its values ended."""
    ending = [
        each
        for value in values
        for each in finder.naming(value)
        if cues.ends(value, each.own.words)
    ]
    best = max((each.fit for each in statements), default=0)
    # The question's words that are the key's, or the number of the thing.
    subject = read(asked, " ".join([key, *(i.text for i in asked.identifiers)])).shares

    def speaks(each: FoundStatement) -> bool:
        if each.replaces:
            return True
        if each.elsewhere or not each.names_the_thing:
            return False
        if not subject:
            return each.fit >= _SAME_SUBJECT * best
        shared = {term: share for term, share in each.shares.items() if term in subject}
        return asked.weight(shared) >= _SAME_SUBJECT * asked.weight(subject)

    return list(dict.fromkeys([*ending, *filter(speaks, statements)]))
