"""`search`: the pages and sources that best match, one passage of each."""

from collections.abc import Sequence
from dataclasses import dataclass

from wikiagent.answer import order
from wikiagent.answer.hits import Hit, hit
from wikiagent.answer.session import Session, asking
from wikiagent.errors import WikiError
from wikiagent.search.filters import Filters, conditions
from wikiagent.search.terms import Request
from wikiagent.vault import Vault

MAX_LIMIT = 10_000


@dataclass(frozen=True)
class Found:
    query: str
    results: list[Hit]
    corrections: dict[str, str]
    """Words that the wiki does not have, each with the one that was searched for instead."""
    notices: list[str]


def search(
    vault: Vault, texts: Sequence[str], filters: Filters, limit: int, semantic: bool | None
) -> list[Found]:
    """One result for each text, all from the same state of the vault."""
    check_limit(limit)
    wanted = conditions(filters, vault.settings)

    def one(session: Session, text: str) -> Found:
        request = session.engine.read(text)
        placed = order.best(session, request, wanted, limit, filters.states)
        hits = [hit(session.view, request, p.piece, p.score, p.standing) for p in placed]
        return Found(text, hits, corrections(request), session.notices)

    return asking(vault, semantic, lambda session: [one(session, text) for text in texts])


def check_limit(limit: int) -> None:
    if not 1 <= limit <= MAX_LIMIT:
        raise WikiError("usage", f"The limit must be from 1 to {MAX_LIMIT:,}.")


def corrections(request: Request) -> dict[str, str]:
    return {term.word: term.correction for term in request.terms if term.correction}
