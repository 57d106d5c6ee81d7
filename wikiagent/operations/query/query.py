"""`query`: what holds now, then the statements that best answer a question, all cited."""

import math
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from wikiagent.claims.report import ClaimInfo, Conflict
from wikiagent.command_line import command_line
from wikiagent.errors import WikiError
from wikiagent.markdown.escape import printable
from wikiagent.operations.query.answer import Question, draft_answer
from wikiagent.operations.query.citations import Citation
from wikiagent.operations.query.draft import AnswerDraft, Basis
from wikiagent.operations.query.found import Found
from wikiagent.operations.query.search import check_limit
from wikiagent.operations.query.session import with_session
from wikiagent.search.filters import periods
from wikiagent.text.tokens import tokens
from wikiagent.vault import Vault
from wikiagent.write.result import Written

if TYPE_CHECKING:
    from wikiagent.models import Usage

PASSAGES, MIN_BUDGET = 5, 50
_FOR_A_MODEL = 12
_TOKENS_A_PASSAGE = 100


@dataclass(frozen=True)
class AnsweredClaim(ClaimInfo):
    later: list[int] = field(default_factory=list)
    """The numbers of citations that are dated after it, speak of its subject, and are unjudged."""


@dataclass(frozen=True, kw_only=True)
class Answered(Written):
    question: str
    answer: str
    """The whole answer as text: `lead`, then each citation, then `also`."""
    lead: str
    also: str
    citations: list[Citation]
    claims: list[AnsweredClaim]
    """Those that the answer speaks of. For each key, what holds comes first."""
    conflicts: list[Conflict]
    corrections: dict[str, str]
    notices: list[str]
    model: str | None = None
    """The model that wrote prose for this answer, if one did."""
    usage: "Usage | None" = None
    saved: str | None = None
    found: Found = "answer"
    basis: Basis | None = None
    """What the answer leads with: a record, or only what some text says. None with neither."""
    differs: list[list[int]] = field(default_factory=list)
    """Groups of citations, by number, that give different values with no record of which holds."""
    hint: str = ""
    """The last line of `answer`, where a verdict would turn its statements into a record."""


def query(
    vault: Vault, question: Question, *, model: str | None, save: bool, dry_run: bool
) -> Answered:
    """Answers a question, in a model's prose if one is named, and saves the answer if asked."""
    _check(question)
    as_of = periods(None, question.as_of, vault.settings)[1] or None
    question = replace(question, as_of=as_of)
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
        lambda session: draft_answer(session, question, limit, budget, save),
        as_of,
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
    hint = _hint(question, draft)
    hint = hint if tokens(draft.text) + tokens(hint) + 2 <= budget else ""
    return Answered(
        **vars(written),
        question=question.text,
        answer=f"{draft.text}\n\n{hint}" if hint else draft.text,
        hint=hint,
        lead=draft.lead,
        also=draft.also,
        citations=draft.citations,
        claims=[
            AnsweredClaim(**vars(claim), later=draft.later_than(claim.id))
            for claim in {claim.id: claim for claim in said}.values()
        ],
        conflicts=list({frozenset(c.id for c in each.claims): each for each in disputes}.values()),
        corrections=corrected,
        notices=notices,
        model=author,
        usage=usage,
        saved=saved,
        found=draft.found,
        basis=draft.basis,
        differs=[draft.differs] if len(draft.differs) > 1 else [],
    )


def _hint(question: Question, draft: AnswerDraft) -> str:
    """Returns the command that lists the answer's unjudged pairs, if it has any."""
    has_history = any(c.order == "earlier" and c.state == "current" for c in draft.citations)
    has_later = any(line.after for line, _ in draft.lines)
    if question.as_of or not (has_later or has_history or len(draft.differs) > 1):
        return ""
    scope = ["--scope", question.scope] if question.scope else []
    text = " ".join(printable(question.text).split())
    return f"To record it: {command_line(['wiki', 'reconcile', '--question', text, *scope])}"


def _check(question: Question) -> None:
    if not question.text.strip():
        raise WikiError("usage", "The question is empty.")
    if question.budget is not None and question.budget < MIN_BUDGET:
        raise WikiError("usage", f"The budget must be at least {MIN_BUDGET} tokens.")
    if question.limit is not None:
        check_limit(question.limit)
