"""Orders ranked pages by their state, so that what was replaced goes below what replaced it."""

from collections.abc import Sequence
from typing import NamedTuple

from wikiagent.operations.query.session import Session
from wikiagent.operations.query.states import PassageStatus, States
from wikiagent.search.engine import POOL_PAGES
from wikiagent.search.filters import Condition, among
from wikiagent.search.rank import Ranked
from wikiagent.search.store import IndexedPassage
from wikiagent.search.terms import ParsedQuery
from wikiagent.text.scopes import identity, is_relevant

_OWN_PROJECT, _OTHER_PROJECT = 1.5, 0.6


class PlacedPage(NamedTuple):
    """A page in the final order, shown by its passage `piece`."""

    score: float
    piece: IndexedPassage
    status: PassageStatus
    others: list[tuple[float, IndexedPassage]]
    """Its other passages, each with its worth beside `piece`."""
    matched: frozenset[str]


def best(
    session: Session,
    request: ParsedQuery,
    conditions: Sequence[Condition],
    limit: int,
    states: Sequence[str] = (),
    project: str = "",
) -> list[PlacedPage]:
    """Returns the first `limit` pages; with `states`, those with a passage in one of them.

    The pages of `project`, a scope's identity, count for more, and other projects' for less.
    """
    if states and "current" not in states:
        conditions = [*conditions, among(session.states.pages_with_history())]
    pages = max(limit, POOL_PAGES)
    while True:
        ranked = session.engine.find(request, conditions, pages)
        if project:
            weighed = (r._replace(score=r.score * _nearness(session, r, project)) for r in ranked)
            ranked = sorted(weighed, key=lambda page: -page.score)
        placed = _place_pages(session, request, conditions, ranked, limit, states)
        if len(placed) >= limit or len(ranked) < pages:
            return placed[:limit]
        pages *= 4


def is_near(session: Session, path: str, project: str) -> bool:
    """Tells whether a page belongs to no project but this one."""
    page = session.view.page(path)
    return not page or is_relevant(identity(page.scope), project)


def _nearness(session: Session, ranked: Ranked, project: str) -> float:
    page = session.view.page(ranked.page)
    if not (scope := identity(page.scope) if page else ""):
        return 1
    return _OWN_PROJECT if is_relevant(scope, project) else _OTHER_PROJECT


def _place_pages(
    session: Session,
    request: ParsedQuery,
    conditions: Sequence[Condition],
    ranked: list[Ranked],
    limit: int,
    states: Sequence[str],
) -> list[PlacedPage]:
    """Weighs each page by its state, and adds the pages that replace or dispute it."""
    by_path = {page.page: page for page in ranked}
    placed: dict[str, PlacedPage] = {}

    def place(page: Ranked | None, at_least: float) -> PlacedPage | None:
        found = page and (
            placed.get(page.page) or _place_page(session.states, request, page, states)
        )
        if page and found:
            score = max(found.score, at_least * found.status.weight)
            placed[page.page] = found._replace(score=score)
        return found

    def pull(path: str, at_least: float) -> None:
        place(by_path.get(path) or session.engine.page(request, conditions, path), at_least)

    for page in ranked:
        # Nothing further down can rise above its own score, so its state need not be read.
        if sum(each.score > page.score for each in placed.values()) >= limit:
            break
        if found := place(page, page.score):
            for path in found.status.successors:
                # Of a long chain, only the newest is brought in without matching.
                if (
                    path in by_path
                    or path == found.status.successors[-1]
                    or session.states.is_claim(path)
                ):
                    pull(path, page.score)
            for path in found.status.rivals[:limit]:
                pull(path, page.score * 0.999)

    # Along a chain, each page goes below those that came after it.
    for path in sorted(placed, key=lambda path: (len(placed[path].status.successors), path)):
        above = [placed[p].score for p in placed[path].status.successors if p in placed]
        if above:
            placed[path] = placed[path]._replace(score=min(placed[path].score, 0.99 * min(above)))
    kept = [each for each in placed.values() if each.score > 0]
    return sorted(kept, key=lambda each: (-each.score, each.piece.page))


def _place_page(
    passage_states: States, request: ParsedQuery, page: Ranked, states: Sequence[str]
) -> PlacedPage | None:
    """Chooses the passage that shows a page, and weighs the page by that passage's state.

    A passage that still holds is shown in place of a slightly better one that does not.
    """
    top = page.passages[0][0] or 1
    chosen: tuple[float, IndexedPassage, PassageStatus] | None = None
    for score, piece in page.passages:
        if chosen and chosen[0] >= score / top:
            break
        part, status = passage_states.judge(request, piece)
        worth = score / top * status.weight
        if (not states or status.state in states) and (not chosen or worth > chosen[0]):
            chosen = worth, part, status
    if not chosen:
        return None
    worth, shown, status = chosen
    others = [
        (score / top, piece) for score, piece in page.passages if piece.number != shown.number
    ]
    return PlacedPage(page.score * worth, shown, status, others, page.matched)
