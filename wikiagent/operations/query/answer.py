"""Drafts an answer: finds what is recorded and what is written, and chooses what leads."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from tantivy import Occur

from wikiagent.claims.ledger import Ledger
from wikiagent.errors import WikiError
from wikiagent.operations.query import found, order, subject
from wikiagent.operations.query.draft import AnswerDraft, compose
from wikiagent.operations.query.history import Cited, Telling, tell_history
from wikiagent.operations.query.hits import Hit, hit, with_headings
from wikiagent.operations.query.lead import LeadSection, lead_sections
from wikiagent.operations.query.passages import (
    Chosen,
    best_passages,
    defining_summary,
    tell_passages,
)
from wikiagent.operations.query.search import corrections, scope_notices
from wikiagent.operations.query.session import Session, open_reranker
from wikiagent.search.filters import Condition, among, applying_in, not_after, not_quoting
from wikiagent.search.finder import Finder
from wikiagent.search.likelihood import Rerank
from wikiagent.search.question import Asked, read_question
from wikiagent.search.statements import FoundStatement
from wikiagent.search.terms import ParsedQuery
from wikiagent.text.cues import reports_change
from wikiagent.text.scopes import identity, is_relevant

_DATED_NEARBY = 0.5  # The share of the best score from which a passage's date counts.
_RERANKED_PASSAGES = 8
_PLACE_KEPT = 0.7  # What each place in the first ranking is worth in the reranker's log odds.
_UNRECORDED = "No decision is recorded."
_SET_ASIDE = "Records that may bear on it are under “Also”."
_DIFFERS = "These give different values, and nothing shows that one replaced the other."


@dataclass(frozen=True)
class Question:
    text: str
    scope: str | None = None
    limit: int | None = None
    budget: int | None = None
    semantic: bool | None = None
    as_of: str | None = None
    project: str = ""
    """The scope in which it is asked. Unlike `scope`, it leaves nothing out."""


class _Material(NamedTuple):
    """What was found for a question."""

    hits: list[Hit]
    sections: list[LeadSection]
    statements: list[FoundStatement]
    telling: Telling
    relevance: float | None
    """The reranker's best score, if it was asked."""


def draft_answer(
    session: Session, question: Question, limit: int, budget: float, save: bool
) -> tuple[AnswerDraft, dict[str, str], list[str]]:
    """Returns the answer without a model's prose, the corrected words, and the notices."""
    view, ledger, engine = session.view, session.states.ledger, session.engine
    request = engine.parse(question.text)
    asked = read_question(request, engine.reader, view.settings.languages)
    wanted = _conditions(session, question, save)
    rerank, notices = _reranker(session, question.text)
    material = _gather(session, question, request, asked, wanted, rerank, limit)
    confidence = _confidence(ledger, asked, material)
    opening, cited = _opening(question, confidence, material.sections, material.telling)
    draft = compose(ledger, request, opening, material.sections, cited, budget, question.scope)
    draft = replace(draft, found=confidence.found)
    if not (draft.citations or draft.sections or len(draft.lines) > len(opening)):
        text = "No passage fits in this budget." if cited and question.budget else found.NOTHING
        draft = AnswerDraft(found=confidence.found if cited else "nothing").with_line(text)
    notices = session.notices + notices + scope_notices(view, question.scope, inherits=True)
    return draft, corrections(request), notices


def _gather(
    session: Session,
    question: Question,
    request: ParsedQuery,
    asked: Asked,
    wanted: list[Condition],
    rerank: Rerank | None,
    limit: int,
) -> _Material:
    """Finds what is recorded and what is written, and tells it by date or else by rank."""
    ledger, dates = session.states.ledger, session.dates
    project = _known_project(session, question)
    placed = order.best(session, request, wanted, 2 * limit, project=project)
    first = session.view.page(placed[0].piece.page) if placed and project else None
    # Once the project has an answer, another's later statement is no part of its history.
    is_own = first and first.scope and is_relevant(identity(first.scope), project)
    among_own = [*wanted, applying_in(project)] if is_own else wanted
    finder = Finder(
        asked, session.engine.reader, dates, among_own, question.as_of, question.scope or ""
    )

    chosen = best_passages(session, request, placed, limit)
    summary = defining_summary(session, request, placed)
    hits = [hit(dates, request, each.piece, each.score, each.status) for each in chosen]
    is_dated = _is_dated([each for each in hits if not session.states.is_claim(each.path)])
    fitting = subject.fitting_claims(session, asked, among_own, hits)

    def recorded(hits: Sequence[Hit]) -> list[LeadSection]:
        touched = lead_sections(ledger, request, hits, question.scope, project, fitting)
        return subject.on_subject(ledger, asked, touched, hits)

    sections = recorded(hits)
    held = [section for section in sections if not section.aside]
    statements: list[FoundStatement] = []
    if is_dated or asked.identifiers or held:
        nearest = [page.piece for page in placed] + [each.piece for each in chosen]
        nearest = [p for p in nearest if not is_own or order.is_near(session, p.page, project)]
        statements = finder.find(nearest, rerank if is_dated else None)

    # Where pages are recorded to replace each other, that record orders them.
    has_chain = any(line.pages for section in held for line in section.lines)
    misses_the_thing = any(each.names_the_thing for each in statements) and not all(
        i.occurs_in(with_headings(h)) for i in asked.identifiers for h in hits[:1]
    )
    relevance = max((s.relevance for s in statements if s.relevance is not None), default=None)
    is_dated = is_dated and any(each.date for each in statements[:3])
    if (is_dated or misses_the_thing) and not has_chain:
        telling = tell_history(session, asked, statements, limit)
        hits = [each.hit for each in telling.cited] + hits
        sections = recorded(hits)
    else:
        if rerank and chosen:
            chosen, relevance = _reranked(asked, chosen, rerank)
        telling = tell_passages(session, asked, finder, chosen)
    if summary:
        telling = _with_summary(session, asked, summary, telling, limit)
    if any(not each.aside for each in sections):
        from wikiagent.operations.query.later_evidence import with_later_evidence

        sections = [with_later_evidence(session, asked, finder, statements, s) for s in sections]
        sections = [subject.with_past_value(ledger, asked, each) for each in sections]
    return _Material(hits, sections, statements, telling, relevance)


def _confidence(ledger: Ledger, asked: Asked, material: _Material) -> found.Confidence:
    """Judges whether what was found answers the question."""
    hits, sections, statements, telling, relevance = material
    texts = [each.in_context for each in statements] + subject.subject_texts(sections)
    texts += [with_headings(each) for each in hits]
    covered = max([found.coverage(asked, hits), *(asked.weight(s.shares) for s in statements[:9])])
    if any(each.replaces for each in statements[:1]):
        covered, relevance = 1, None
    elif any(not each.aside for each in sections):
        covered, relevance = subject.share_answered(ledger, asked, sections, hits), None
    elif not found.has_the_name(asked, [each.hit for each in telling.cited]):
        covered, relevance = 0, None
    return found.judge(asked, found.unmentioned(asked, texts), covered, relevance)


def _known_project(session: Session, question: Question) -> str:
    """Returns the scope in which a question is asked, or "" if no page's scope bears on it."""
    project = identity(question.scope or question.project)
    scopes = session.view.distinct("scope") if project else ()
    return project if any(is_relevant(identity(s), project) for s in scopes if s) else ""


def _is_dated(hits: Sequence[Hit]) -> bool:
    """Tells whether dates may order the answer: the best passage has one, or two others do.

    One other is enough if it reports a change.
    """
    near = [each for each in hits if each.score >= _DATED_NEARBY * hits[0].score]
    dated = [each for each in near if each.date]
    return len(dated) > 1 or any(h is near[0] or reports_change(h.snippet.text) for h in dated)


def _conditions(session: Session, question: Question, save: bool) -> list[Condition]:
    wanted = [not_quoting()]
    wanted += [applying_in(question.scope)] if question.scope else []
    wanted += [not_after(question.as_of)] if question.as_of else []
    if save:
        from wikiagent.operations.query.save import saved_before

        # The page that is about to be renewed cannot be its own evidence.
        wanted.append((Occur.MustNot, among(saved_before(session.view, question.text))[1]))
    return wanted


def _reranker(session: Session, text: str) -> tuple[Rerank | None, list[str]]:
    """Returns the reranker if it is wanted and at hand, or a notice of why it is not."""
    try:
        languages = session.view.settings.languages
        model = open_reranker(languages, text, download=False) if session.semantic else None
    except WikiError as error:
        return None, [f"Answered without a reranker. {error.message}"]
    return (model.score if model else None), []


def _reranked(asked: Asked, chosen: list[Chosen], rerank: Rerank) -> tuple[list[Chosen], float]:
    """Returns the passages in the reranker's order, and the best one's relevance."""
    read = chosen[:_RERANKED_PASSAGES]
    odds = [rerank(asked.request.text, each.piece.embedded) for each in read]
    # What was replaced must stay below what replaced it.
    if all(each.status.state == "current" for each in read):
        places = sorted(range(len(read)), key=lambda at: _PLACE_KEPT * at - odds[at])
        chosen = [read[at] for at in places] + chosen[len(read) :]
    return chosen, max(odds)


def _with_summary(
    session: Session, asked: Asked, summary: Chosen, telling: Telling, limit: int
) -> Telling:
    """Puts a page's own definition first, unless dated statements tell more of its subject."""
    if any(each.order or each.differs for each in telling.cited) and not _asks_what_it_is(asked):
        return telling
    first = hit(session.dates, asked.request, summary.piece, summary.score, summary.status)
    rest = [c for c in telling.cited if (c.hit.path, c.hit.line) != (first.path, first.line)]
    cited = [Cited(first), *(Cited(each.hit) for each in rest)]
    return Telling(cited[:limit] if len(cited) == limit + 1 else cited)


def _asks_what_it_is(asked: Asked) -> bool:
    return not asked.identifiers and asked.request.text.lower().startswith(("what is", "what are"))


def _opening(
    question: Question,
    confidence: found.Confidence,
    sections: Sequence[LeadSection],
    telling: Telling,
) -> tuple[list[str], list[Cited]]:
    """Returns the lines that say how to read the answer, and its passages as they are to stand."""
    lines = [confidence.caveat] if confidence.caveat else []
    lines += [f"As of {question.as_of}:"] if question.as_of else []
    cited = telling.cited
    if confidence.found == "nothing" or any(not section.aside for section in sections):
        return lines, [Cited(each.hit) for each in cited]
    has_records = any(line.claim for section in sections for line in section.lines)
    recorded = _SET_ASIDE if has_records else _UNRECORDED
    if any(each.differs for each in cited):
        lines.append(f"{_DIFFERS} {recorded}")
    elif telling.opening and not confidence.caveat:
        lines.append(f"{telling.opening} {recorded}")
    return lines, cited
