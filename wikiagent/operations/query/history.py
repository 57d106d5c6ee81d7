"""Orders dated statements as a history: the latest first, then the earlier ones.

Ordering is no verdict. No state changes here, and the opening line says what is being given.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from wikiagent.claims.state_types import LIVE
from wikiagent.operations.query.citations import Order
from wikiagent.operations.query.differences import differing
from wikiagent.operations.query.hits import Hit, hit
from wikiagent.operations.query.session import Session
from wikiagent.search.likelihood import names_in
from wikiagent.search.question import Asked
from wikiagent.search.statements import FoundStatement
from wikiagent.text import cues
from wikiagent.text.dates import is_later

# Distances below the best score, in log odds.
_AS_LIKELY, _IF_IT_SETTLES, _WORTH_A_PLACE, _UNLIKELY = 1.0, 1.6, 3.0, 5.0
_FEW = 5
_HEAD_START, _EARLIER = 0.5, 1.5
_SAME_THING = 0.6  # The share of the best fit that an earlier statement needs.
_PLAINLY = 0.7  # The share of the question that a plain answer speaks of.
_WORTH_CITING = 0.35


class Cited(NamedTuple):
    """A passage that is to be cited, with its place in the history."""

    hit: Hit
    order: Order | None = None
    differs: bool = False


class Telling(NamedTuple):
    """The passages of an answer, and the line that says how to read them."""

    cited: list[Cited]
    opening: str = ""


def as_hit(session: Session, asked: Asked, statement: FoundStatement) -> Hit:
    piece, status = session.states.judge(asked.request, statement.cited())
    return hit(session.dates, asked.request, piece, statement.fit, status)


def tell_history(
    session: Session, asked: Asked, statements: Sequence[FoundStatement], limit: int
) -> Telling:
    """Choose and order the statements to cite. They come with the likeliest answer first."""
    hits = {each: as_hit(session, asked, each) for each in _distinct(asked, statements, limit + 4)}
    if asked.past:
        when = f"about {asked.period}" if asked.period else "about the past"
        opening = f"The question is {when}, so these statements are not ordered by date."
        return Telling([Cited(each) for each in hits.values()][:limit], opening)

    standing = [each for each in hits if hits[each].state in LIVE]
    lead = _lead(asked, standing or [*hits])
    best_fit = max(each.fit for each in hits)
    rest = [each for each in hits if each is not lead]
    replaced = _replaced_by(lead)
    earlier = [
        each
        for each in rest
        if is_later(lead.date, each.date)
        and not each.elsewhere
        and (each in replaced or each.fit >= _SAME_THING * best_fit or _names_it(asked, each))
    ]
    rivals = differing(asked, lead, [e for e in standing if e is not lead], session.view.settings)
    if rivals and all(hits[each].state == "current" for each in (lead, *rivals)):
        sides = _newest_first([lead, *rivals])
        cited = [Cited(hits[each], differs=True) for each in sides]
        cited += [Cited(hits[each]) for each in rest if each not in sides]
        return Telling(cited[: max(limit, 2)])

    # What is no older comes before the earlier statements, unless it is far less likely.
    bar = max([lead.score - _WORTH_A_PLACE, *(each.score - _HEAD_START for each in earlier)])
    beside = [each for each in rest if each not in earlier and each.score >= bar]
    # What was replaced must be shown, though mentions would fill the answer.
    beside = beside[: max(0, limit - 1 - min(max(1, len(replaced)), len(earlier)))]
    beside.sort(key=lambda each: not is_later(each.date, lead.date))
    likely = [e for e in earlier if e in replaced or e.score >= earlier[0].score - _EARLIER]
    earlier = _newest_first(likely[: limit - 1 - len(beside)]) + [
        e for e in earlier if e not in likely
    ]
    latest: Order | None = "latest" if lead.date and not cues.is_tentative(lead.own.words) else None
    cited = [Cited(hits[lead], latest)]
    cited += [Cited(hits[each]) for each in beside]
    cited += [Cited(hits[each], latest and "earlier") for each in earlier]
    cited += [Cited(hits[each]) for each in rest if each not in (*beside, *earlier)]
    return Telling(cited[:limit], _opening(asked, lead))


def _distinct(
    asked: Asked, statements: Sequence[FoundStatement], most: int
) -> list[FoundStatement]:
    """Return the best statements, without those that an earlier one's citation includes."""
    best_fit = max(each.fit for each in statements)
    replaced = _replaced_by(statements[0])
    kept: list[FoundStatement] = []
    for each in dict.fromkeys([statements[0], *replaced, *statements]):
        is_weak = each.score < statements[0].score - _UNLIKELY and each.fit < _SAME_THING * best_fit
        is_weak = is_weak or (each.relevance is None and each.fit < _WORTH_CITING * best_fit)
        if _names_it(asked, statements[0]):
            is_weak = not each.names_the_thing or (is_weak and each.date == statements[0].date)
        if kept and is_weak and each not in replaced:
            continue
        if not any(each.overlaps(other) for other in kept):
            kept.append(each)
        if len(kept) == most:
            break
    return kept


def _lead(asked: Asked, ranked: list[FoundStatement]) -> FoundStatement:
    """Return the latest of the statements that are about as likely as the best to be the answer.

    A question, a proposal or a passing mention does not lead by being later.
    """
    best = ranked[0]
    telling = [each for each in ranked if _says_what_holds(asked, each)]
    if asked.wants_name:
        telling = _without_nameless(asked, telling)
    if best not in telling:
        best = next((each for each in telling if each.fit >= _SAME_THING * best.fit), best)
    lead = best
    for each in telling[:_FEW] if not best.replaces else ():
        settles = cues.settles(each.own.words) and each.fit >= 0.5 * best.fit
        is_close = each.score >= best.score - (_IF_IT_SETTLES if settles else _AS_LIKELY)
        lead = each if is_close and is_later(each.date, lead.date) else lead
    return lead


def _without_nameless(asked: Asked, statements: list[FoundStatement]) -> list[FoundStatement]:
    """Drop those that name nothing and settle nothing, if one with a name has their words."""
    named = [each for each in statements if names_in(asked, each.own.words)]

    def is_passing(each: FoundStatement) -> bool:
        said = each.shares.keys()
        return not cues.settles(each.own.words) and any(said <= n.own.shares.keys() for n in named)

    return [each for each in statements if each in named or not is_passing(each)]


def _says_what_holds(asked: Asked, statement: FoundStatement) -> bool:
    words = statement.own.words
    if statement.replaces:
        return True
    is_aside = cues.is_tentative(words) or cues.only_mentions(words) or statement.elsewhere
    return not is_aside and statement.names_the_thing


def _names_it(asked: Asked, statement: FoundStatement) -> bool:
    return bool(asked.identifiers) and statement.names_the_thing


def _opening(asked: Asked, lead: FoundStatement) -> str:
    if not lead.date:
        return ""
    if cues.is_tentative(lead.own.words):
        return f"The nearest statement, of {lead.date}, may only ask or propose."
    plain = lead.replaces or asked.weight(lead.shares) >= _PLAINLY or (lead.relevance or 0) > 2
    if plain and _says_what_holds(asked, lead):
        return f"Latest statement, {lead.date}."
    return f"The latest statements that bear on this, from {lead.date} back."


def _replaced_by(statement: FoundStatement) -> list[FoundStatement]:
    return [statement.replaces, *_replaced_by(statement.replaces)] if statement.replaces else []


def _newest_first(statements: Iterable[FoundStatement]) -> list[FoundStatement]:
    return sorted(statements, key=lambda each: each.date or "", reverse=True)
