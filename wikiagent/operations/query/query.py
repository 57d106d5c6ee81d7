"""`query`: what holds now, then the passages that best answer a question, all cited."""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING

from tantivy import Occur

from wikiagent.claims.report import ClaimInfo, Conflict
from wikiagent.errors import WikiError
from wikiagent.operations.query import order
from wikiagent.operations.query.citations import Citation
from wikiagent.operations.query.draft import AnswerDraft, compose
from wikiagent.operations.query.hits import Hit, hit
from wikiagent.operations.query.lead import lead_sections
from wikiagent.operations.query.search import check_limit, corrections, scope_notices
from wikiagent.operations.query.session import Session, with_session
from wikiagent.search import store
from wikiagent.search.filters import among, applying_in
from wikiagent.search.snippet import matches
from wikiagent.search.terms import ParsedQuery
from wikiagent.text.words import is_unspaced, split
from wikiagent.vault import Vault
from wikiagent.write.result import Written

if TYPE_CHECKING:
    from wikiagent.models import Usage

NOTHING = "The wiki holds nothing on this."
PASSAGES, MIN_BUDGET = 5, 50
_FOR_A_MODEL = 12
_TOKENS_A_PASSAGE = 100
_WORTH_CITING = 0.35  # The share of the best score that a passage needs to be cited.
_LONGEST_PREAMBLE = 250
_EACH_FURTHER = 0.92  # Another passage of the same page counts for a little less.


@dataclass(frozen=True, kw_only=True)
class Answered(Written):
    question: str
    answer: str
    """The whole answer as text: `lead`, then each citation, then `also`."""
    lead: str
    also: str
    citations: list[Citation]
    claims: list[ClaimInfo]
    """Those that the answer speaks of. For each key, what holds comes first."""
    conflicts: list[Conflict]
    corrections: dict[str, str]
    notices: list[str]
    model: str | None = None
    """The model that wrote prose for this answer, if one did."""
    usage: "Usage | None" = None
    saved: str | None = None


@dataclass(frozen=True)
class Question:
    text: str
    scope: str | None = None
    limit: int | None = None
    budget: int | None = None
    semantic: bool | None = None


def query(
    vault: Vault, question: Question, *, model: str | None, save: bool, dry_run: bool
) -> Answered:
    """Answers a question, in a model's prose if one is named, and saves the answer if asked."""
    _check(question)
    writer = None
    if model:
        from wikiagent.models import open_model

        writer = open_model(model)
    budget: float = question.budget or math.inf
    limit = question.limit or (_FOR_A_MODEL if writer else PASSAGES)
    if question.budget and not question.limit:
        limit = min(200, max(PASSAGES, question.budget // _TOKENS_A_PASSAGE))
    draft, corrected, notices = with_session(
        vault,
        question.semantic,
        lambda session: _draft_answer(session, question, limit, budget, save),
    )

    author, usage = None, None
    if writer and draft.citations:
        from wikiagent.models import ModelError
        from wikiagent.operations.query.model import write_prose

        try:
            draft, usage = write_prose(writer, question.text, draft)
            author = writer.name
        except ModelError as error:
            notices, usage = [*notices, f"The model wrote no answer. {error.message}"], error.usage

    written, saved = Written(vault=str(vault.root)), None
    if save and draft.citations:
        from wikiagent.operations.query.save import file_answer

        written, saved = file_answer(vault, question.text, draft, author, dry_run)
    elif save:
        notices = [*notices, "There is no answer to save."]
    said = [line.claim for section in draft.sections for line in section.lines if line.claim]
    disputes = [conflict for section in draft.sections for conflict in section.conflicts]
    return Answered(
        **vars(written),
        question=question.text,
        answer=draft.text,
        lead=draft.lead,
        also=draft.also,
        citations=draft.citations,
        claims=list({claim.id: claim for claim in said}.values()),
        conflicts=list({frozenset(c.id for c in each.claims): each for each in disputes}.values()),
        corrections=corrected,
        notices=notices,
        model=author,
        usage=usage,
        saved=saved,
    )


def _check(question: Question) -> None:
    if not question.text.strip():
        raise WikiError("usage", "The question is empty.")
    if question.budget is not None and question.budget < MIN_BUDGET:
        raise WikiError("usage", f"The budget must be at least {MIN_BUDGET} tokens.")
    if question.limit is not None:
        check_limit(question.limit)


def _draft_answer(
    session: Session, question: Question, limit: int, budget: float, save: bool
) -> tuple[AnswerDraft, dict[str, str], list[str]]:
    """Returns the answer without a model's prose, the corrected words, and the notices."""
    request = session.engine.parse(question.text)
    wanted = [(Occur.MustNot, store.any_of("labels", [store.REPEATS]))]
    wanted += [applying_in(question.scope)] if question.scope else []
    if save:
        from wikiagent.operations.query.save import saved_before

        # The page that is about to be renewed cannot be its own evidence.
        wanted.append((Occur.MustNot, among(saved_before(session.view, question.text))[1]))
    placed = order.best(session, request, wanted, 2 * limit)
    hits = _passages(session, request, placed, limit)
    if summary := _summary(session, request, placed):
        hits = [summary, *(h for h in hits if (h.path, h.line) != (summary.path, summary.line))]
        hits = hits[:limit] if len(hits) == limit + 1 else hits
    held = lead_sections(session.states.ledger, request, hits, question.scope)
    caveat = (
        ""
        if not hits or any(not each.aside for each in held)
        else _caveat(request, placed[0].matched)
    )
    draft = compose(session.states.ledger, request, held, caveat, hits, budget, question.scope)
    if not draft.text:
        draft = draft.with_line(
            "No passage fits in this budget." if hits and question.budget else NOTHING
        )
    return (
        draft,
        corrections(request),
        session.notices + scope_notices(session.view, question.scope, inherits=True),
    )


def _passages(
    session: Session, request: ParsedQuery, placed: list[order.PlacedPage], limit: int
) -> list[Hit]:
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
    hits, room = [], limit
    for score, piece, status in kept or ranked[:1]:
        if not room:
            break
        hits.append(hit(session.view, request, piece, score, status))
        # A claim is told in the answer's own words, and takes no passage's place.
        room -= not session.states.is_claim(piece.path)
    return hits


def _is_preamble(request: ParsedQuery, piece: store.IndexedPassage) -> bool:
    """Tells whether a passage is a few words, such as a byline, ranked only for the title."""
    half = sum(term.weight for term in request.terms) / 2
    opens = piece.text.startswith("# ") and len(piece.text) < _LONGEST_PREAMBLE
    return opens and matches(request, piece.searched) < half <= matches(request, piece.title)


def _summary(session: Session, request: ParsedQuery, placed: list[order.PlacedPage]) -> Hit | None:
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
    return hit(session.view, request, piece, placed[0].score, status)


def _caveat(request: ParsedQuery, matched: frozenset[str]) -> str:
    """Returns a warning if the best page lacks a name in the question, or most of its words."""
    missing = [term for term in request.terms if term.word not in matched]
    absent = [term.word for term in missing if not term.found and not is_unspaced(term.word)]
    names = set(split(" ".join(w for w in request.text.split()[1:] if w[:1].isupper())))
    names &= {term.word for term in request.terms}
    little = 3 * len(missing) >= 2 * len(request.terms) and names.isdisjoint(matched)
    if not little and names.isdisjoint(absent):
        return ""
    said = f"never mentions: {', '.join(absent[:6])}" if absent else "has only part of this"
    return f"The wiki {said}. The nearest passages follow."
