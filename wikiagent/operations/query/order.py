"""Current state outranks likeness: what was replaced goes below what replaced it."""

from collections.abc import Sequence
from typing import NamedTuple

from wikiagent.operations.query.session import Session
from wikiagent.operations.query.states import PassageState, States
from wikiagent.search.engine import POOL_PAGES
from wikiagent.search.filters import Condition, among
from wikiagent.search.rank import Ranked
from wikiagent.search.store import IndexedPassage
from wikiagent.search.terms import ParsedQuery


class Placed(NamedTuple):
    """A page in the final order, shown by its passage `piece`."""

    score: float
    piece: IndexedPassage
    standing: PassageState
    others: list[tuple[float, IndexedPassage]]
    """Its other passages, each with its worth beside `piece`."""
    matched: frozenset[str]


def best(
    session: Session,
    request: ParsedQuery,
    conditions: Sequence[Condition],
    limit: int,
    states: Sequence[str] = (),
) -> list[Placed]:
    """The first `limit` pages, or with `states` the first that have a passage in one of them."""
    if states and "current" not in states:
        conditions = [*conditions, among(session.states.touched())]
    pages = max(limit, POOL_PAGES)
    while True:
        ranked = session.engine.find(request, conditions, pages)
        placed = _placed(session, request, conditions, ranked, limit, states)
        if len(placed) >= limit or len(ranked) < pages:
            return placed[:limit]
        pages *= 4


def _placed(
    session: Session,
    request: ParsedQuery,
    conditions: Sequence[Condition],
    ranked: list[Ranked],
    limit: int,
    states: Sequence[str],
) -> list[Placed]:
    by_path = {page.page: page for page in ranked}
    placed: dict[str, Placed] = {}

    def place(page: Ranked | None, at_least: float) -> Placed | None:
        found = page and (placed.get(page.page) or _place(session.states, request, page, states))
        if page and found:
            score = max(found.score, at_least * found.standing.weight)
            placed[page.page] = found._replace(score=score)
        return found

    def pull(path: str, at_least: float) -> None:
        place(by_path.get(path) or session.engine.page(request, conditions, path), at_least)

    for page in ranked:
        # Nothing further down can rise above its own score, so its state need not be read.
        if sum(each.score > page.score for each in placed.values()) >= limit:
            break
        if found := place(page, page.score):
            for path in found.standing.successors:
                # Of a long chain, only the newest is brought in without matching.
                if (
                    path in by_path
                    or path == found.standing.successors[-1]
                    or session.states.is_claim(path)
                ):
                    pull(path, page.score)
            for path in found.standing.rivals[:limit]:
                pull(path, page.score * 0.999)

    # Along a chain, each page goes below those that came after it.
    for path in sorted(placed, key=lambda path: (len(placed[path].standing.successors), path)):
        above = [placed[p].score for p in placed[path].standing.successors if p in placed]
        if above:
            placed[path] = placed[path]._replace(score=min(placed[path].score, 0.99 * min(above)))
    kept = [each for each in placed.values() if each.score > 0]
    return sorted(kept, key=lambda each: (-each.score, each.piece.page))


def _place(
    judge: States, request: ParsedQuery, page: Ranked, states: Sequence[str]
) -> Placed | None:
    """A passage that still holds is shown in place of a slightly better one that does not."""
    top = page.passages[0][0] or 1
    chosen: tuple[float, IndexedPassage, PassageState] | None = None
    for score, piece in page.passages:
        if chosen and chosen[0] >= score / top:
            break
        part, stands = judge.judged(request, piece)
        worth = score / top * stands.weight
        if (not states or stands.state in states) and (not chosen or worth > chosen[0]):
            chosen = worth, part, stands
    if not chosen:
        return None
    worth, shown, stands = chosen
    others = [
        (score / top, piece) for score, piece in page.passages if piece.number != shown.number
    ]
    return Placed(page.score * worth, shown, stands, others, page.matched)
