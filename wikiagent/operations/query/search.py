"""`search`: the pages and sources that best match, one passage of each."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from wikiagent.catalog.view import View
from wikiagent.errors import WikiError
from wikiagent.operations.query import order
from wikiagent.operations.query.hits import Hit, hit
from wikiagent.operations.query.session import Session, with_session
from wikiagent.search.filters import Filters, conditions
from wikiagent.search.store import levels
from wikiagent.search.terms import ParsedQuery
from wikiagent.text.typos import close_matches
from wikiagent.vault import Vault

MAX_LIMIT = 10_000


@dataclass(frozen=True)
class SearchResults:
    query: str
    results: list[Hit]
    corrections: dict[str, str]
    """Words that the wiki does not have, each with the one that was searched for instead."""
    notices: list[str]


def search(
    vault: Vault, texts: Sequence[str], filters: Filters, limit: int, semantic: bool | None
) -> list[SearchResults]:
    """Returns one result for each text, all from the same state of the vault."""
    check_limit(limit)
    wanted = conditions(filters, vault.settings)

    def one(session: Session, text: str, notices: list[str]) -> SearchResults:
        request = session.engine.parse(text)
        placed = order.best(session, request, wanted, limit, filters.states)
        hits = [
            replace(
                hit(session.dates, request, page.piece, page.score, page.status),
                partial=bool(missing),
                missing=missing,
            )
            for page in placed
            for missing in [session.engine.lacking(request, page.piece.page, page.matched)]
        ]
        return SearchResults(text, hits, corrections(request), notices)

    def every(session: Session) -> list[SearchResults]:
        notices = session.notices + scope_notices(session.view, filters.scope)
        return [one(session, text, notices) for text in texts]

    return with_session(vault, semantic, every)


def scope_notices(view: View, scope: str | None, *, inherits: bool = False) -> list[str]:
    """Returns a warning if no page has the scope.

    A misspelt scope would otherwise answer from the global values without a word.
    """
    asked = levels(scope or "")
    known = {level for each in view.distinct("scope") for level in levels(each)} if asked else set()
    if not asked or asked[-1] in known:
        return []
    above = [level for level in asked if level in known]
    near = close_matches(asked[-1], known.difference(above), 1)
    hint = "".join(f" Did you mean {each}?" for each in near)
    if inherits and above:
        return [f"'{scope}' has nothing of its own, so {above[-1]} applies.{hint}"]
    return [f"No page has the scope '{scope}'.{hint}"]


def check_limit(limit: int) -> None:
    if not 1 <= limit <= MAX_LIMIT:
        raise WikiError("usage", f"The limit must be from 1 to {MAX_LIMIT:,}.")


def corrections(request: ParsedQuery) -> dict[str, str]:
    return {term.word: term.correction for term in request.terms if term.correction}
