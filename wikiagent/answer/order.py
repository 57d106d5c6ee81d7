"""Current state outranks likeness: what was replaced goes below what replaced it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from wikiagent.answer.session import Session
from wikiagent.claims import evidence
from wikiagent.claims.ledger import Ledger
from wikiagent.claims.state import LIVE
from wikiagent.search.engine import POOL_PAGES
from wikiagent.search.filters import Condition, among
from wikiagent.search.rank import Ranked
from wikiagent.search.store import Piece
from wikiagent.search.terms import Request

_NOT_IN_FORCE = 0.6
_NOT_YET = 0.85


class Standing(NamedTuple):
    """A passage's state, with the pages that hold in its place or dispute it."""

    state: str
    successors: list[str]
    rivals: list[str]


@dataclass(frozen=True)
class Placed:
    """A page in the final order, shown by its passage `piece`."""

    score: float
    piece: Piece
    standing: Standing
    others: list[tuple[float, Piece]] = field(default_factory=list)
    """Its other passages, each with its worth beside `piece`."""
    matched: frozenset[str] = frozenset()


def best(
    session: Session,
    request: Request,
    conditions: Sequence[Condition],
    limit: int,
    states: Sequence[str] = (),
) -> list[Placed]:
    """The first `limit` pages, or with `states` the first that have a passage in one of them."""
    if states and "current" not in states:
        conditions = [*conditions, among(_touched(session.ledger))]
    pages = max(limit, POOL_PAGES)
    while True:
        ranked = session.engine.find(request, conditions, pages)
        placed = _placed(session, request, conditions, ranked, limit, states)
        if len(placed) >= limit or len(ranked) < pages:
            return placed[:limit]
        pages *= 4


def standing(ledger: Ledger, piece: Piece) -> Standing:
    lines = (piece.path, piece.line, last_line(piece))
    state = evidence.state_of(ledger, *lines)
    if state == "current":
        return Standing(state, [], [])
    successors, rivals = ledger.pages.successors(piece.page), ledger.pages.rivals(piece.page)
    for mark in evidence.marks(ledger, *lines):
        if mark.state == "conflict":
            found = filter(None, map(ledger.find, mark.standing.contradicted_by))
            rivals += [rival.claim.path for _, rival in found]
        elif mark.state not in LIVE and not mark.slot.problems:
            successors += [live.claim.path for live in mark.slot.live]
    return Standing(state, list(dict.fromkeys(successors)), list(dict.fromkeys(rivals)))


def last_line(piece: Piece) -> int:
    return piece.line + piece.text.count("\n")


def _placed(
    session: Session,
    request: Request,
    conditions: Sequence[Condition],
    ranked: list[Ranked],
    limit: int,
    states: Sequence[str],
) -> list[Placed]:
    by_path = {page.page: page for page in ranked}
    placed: dict[str, Placed] = {}

    def place(page: Ranked | None, at_least: float) -> Placed | None:
        found = page and (placed.get(page.page) or _place(session.ledger, page, states))
        if page and found:
            score = max(found.score, at_least * weight(found.standing.state))
            placed[page.page] = replace(found, score=score)
        return found

    def pull(path: str, at_least: float) -> None:
        place(by_path.get(path) or session.engine.page(request, conditions, path), at_least)

    for page in ranked:
        # Nothing further down can rise above its own score, so its state need not be read.
        if sum(each.score > page.score for each in placed.values()) >= limit:
            break
        if found := place(page, page.score):
            for path in found.standing.successors[-limit:]:
                pull(path, page.score * (found.standing.state not in ("proposed", "scheduled")))
            for path in found.standing.rivals[:limit]:
                pull(path, page.score * 0.999)

    # Along a chain, each page goes below those that came after it.
    for path in sorted(placed, key=lambda path: (len(placed[path].standing.successors), path)):
        above = [placed[p].score for p in placed[path].standing.successors if p in placed]
        if above and placed[path].standing.state == "superseded":
            placed[path] = replace(placed[path], score=min(placed[path].score, 0.99 * min(above)))
    kept = [each for each in placed.values() if each.score > 0]
    return sorted(kept, key=lambda each: (-each.score, each.piece.page))


def _place(ledger: Ledger, page: Ranked, states: Sequence[str]) -> Placed | None:
    """A passage that still holds is shown in place of a slightly better one that does not."""
    top = page.passages[0][0] or 1
    chosen: tuple[float, Piece, Standing] | None = None
    for score, piece in page.passages:
        if chosen and chosen[0] >= score / top:
            break
        stands = standing(ledger, piece)
        worth = score / top * weight(stands.state)
        if (not states or stands.state in states) and (not chosen or worth > chosen[0]):
            chosen = worth, piece, stands
    if not chosen:
        return None
    worth, shown, stands = chosen
    others = [(score / top, piece) for score, piece in page.passages if piece != shown]
    return Placed(page.score * worth, shown, stands, others, frozenset(page.matched))


def weight(state: str) -> float:
    return 1 if state in LIVE else _NOT_YET if state in ("proposed", "scheduled") else _NOT_IN_FORCE


def _touched(ledger: Ledger) -> list[str]:
    """Every page that may have a passage which is not current."""
    view = ledger.view
    pages = {path for _, path in view.values("status")} | {*ledger.pages.replaced()}
    pages.update(path for pair in ledger.pages.disputes() for path in pair)
    records = {path for _, path in view.values("key")}
    shas = view.distinct("source_sha256")
    sources = {
        p for sha in shas for name in ("sha256", "earlier_sha256") for p in view.having(name, sha)
    }
    raws = {
        edge.dest for path in sources for edge in view.links_from(path) if edge.prop and edge.dest
    }
    cited = records | sources | raws
    return sorted(pages | cited | {edge.source for path in cited for edge in view.links_to(path)})
