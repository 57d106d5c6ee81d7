"""Chooses passages by their words alone, for an answer that no dates can order."""

from collections.abc import Sequence
from typing import NamedTuple

from wikiagent.operations.query import order
from wikiagent.operations.query.differences import differing
from wikiagent.operations.query.history import Cited, Telling
from wikiagent.operations.query.hits import hit
from wikiagent.operations.query.session import Session
from wikiagent.operations.query.states import PassageStatus
from wikiagent.search import store
from wikiagent.search.finder import Finder
from wikiagent.search.question import Asked
from wikiagent.search.snippet import matches
from wikiagent.search.statements import FoundStatement, read
from wikiagent.search.terms import ParsedQuery
from wikiagent.text.words import split

_WORTH_CITING = 0.35  # The share of the best score that a passage needs to be cited.
_LONGEST_PREAMBLE = 250
_EACH_FURTHER = 0.92  # Another passage of the same page counts for a little less.


class Chosen(NamedTuple):
    piece: store.IndexedPassage
    score: float
    status: PassageStatus


def tell_passages(
    session: Session, asked: Asked, finder: Finder, chosen: Sequence[Chosen]
) -> Telling:
    """Turns passages into citations, and marks those that differ from the first."""
    plain = [
        each.status.state == "current"
        and not (each.piece.values or session.states.is_claim(each.piece.path))
        for each in chosen
    ]
    best = [finder.best_in(c.piece) if ok else None for c, ok in zip(chosen, plain, strict=True)]
    sides: list[FoundStatement] = []
    if best and best[0]:
        rivals = differing(asked, best[0], [*filter(None, best[1:])], session.view.settings)
        sides = [best[0], *rivals] if rivals else []
    cited = []
    for (piece, score, status), statement in zip(chosen, best, strict=True):
        if statement and _stands_alone(asked, statement, piece):
            piece = statement.cited()
        found = hit(session.dates, asked.request, piece, score, status)
        cited.append(Cited(found, differs=statement in sides))
    return Telling(sorted(cited, key=lambda each: not each.differs))


def _stands_alone(asked: Asked, statement: FoundStatement, piece: store.IndexedPassage) -> bool:
    """Tells whether one bullet or row has all that its passage says of the question.

    Steps, and prose, are cited whole: the answer is often beside the words that were asked for.
    """
    item, own = statement.item, asked.weight(statement.own.shares)
    is_one_of_many = item.kind in ("bullet", "row") and not item.text[0].isdigit()
    others = (statement.file.reading(n) for n in range(len(statement.file.items)))
    equals = sum(asked.weight(each.shares) >= own for each in others)
    whole = asked.weight(read(asked, piece.searched).shares)
    return is_one_of_many and len(piece.text) > 300 and equals == 1 and own >= max(whole, 0.5)


def best_passages(
    session: Session, request: ParsedQuery, placed: list[order.PlacedPage], limit: int
) -> list[Chosen]:
    """Chooses the passages to cite, best first.

    Several passages of one page may be cited, since a long source can hold all the answer.
    """
    ranked = [(page.score, page.piece, page.status) for page in placed]
    floor = _WORTH_CITING * placed[0].score if placed else 0
    for page in placed:
        # A source page only repeats what its source says.
        others = [
            (worth, p)
            for worth, p in page.others
            if not p.values and p.path == page.piece.path and not _is_preamble(request, p)
        ]
        for count, (worth, piece) in enumerate(others[: limit - 1], 1):
            score = page.score * min(worth, 1) * _EACH_FURTHER**count
            if score >= floor:
                piece, status = session.states.judge(request, piece)
                score *= min(1, status.weight / page.status.weight)
                ranked.append((score, piece, status))
    ranked.sort(key=lambda each: -each[0])
    kept = [
        (score, piece, status)
        for score, piece, status in ranked
        if score >= floor and (not piece.is_thin or matches(request, piece.body))
    ]
    # Where only titles match, they are all that there is to cite.
    chosen, room = [], limit
    for score, piece, status in kept or ranked[:1]:
        if not room:
            break
        chosen.append(Chosen(piece, score, status))
        # A claim is told in the answer's own words, and takes no passage's place.
        room -= not session.states.is_claim(piece.path)
    return chosen


def _is_preamble(request: ParsedQuery, piece: store.IndexedPassage) -> bool:
    """Tells whether a passage is a few words, such as a byline, ranked only for the title."""
    half = sum(term.weight for term in request.terms) / 2
    opens = piece.text.startswith("# ") and len(piece.text) < _LONGEST_PREAMBLE
    return opens and matches(request, piece.searched) < half <= matches(request, piece.title)


def defining_summary(
    session: Session, request: ParsedQuery, placed: list[order.PlacedPage]
) -> Chosen | None:
    """Returns a page's summary if the question only names it: "What is a storm surge?"."""
    page = session.view.page(placed[0].piece.page) if placed and not request.phrases else None
    if not page or page.type not in ("concept", "entity", "topic", "project"):
        return None
    asked = [term.forms for term in request.terms]
    title = [word for word in split(page.title) if word not in request.stop_words]
    if len(title) != len(asked) or not all(map(dict.__contains__, asked, title)):
        return None
    line = session.view.property_line(page.path, "summary")
    text = (session.view.text(page.path) or "").split("\n")[line - 1]
    if not page.summary or page.summary not in text:
        return None
    piece = placed[0].piece._replace(
        path=page.path, line=line, heading="", values="", text=page.summary
    )
    piece, status = session.states.judge(request, piece)
    if status.state != "current":
        return None
    return Chosen(piece, placed[0].score, status)
