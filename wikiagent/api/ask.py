"""Searching and asking."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, TypedDict, Unpack

from wikiagent.api.base import Base, operation
from wikiagent.errors import WikiError

if TYPE_CHECKING:
    from wikiagent.operations.query.query import Answered
    from wikiagent.operations.query.search import Found
    from wikiagent.operations.query.session import Embedded


class SearchOptions(TypedDict, total=False):
    limit: int
    types: Sequence[str]
    tags: Sequence[str]
    scope: str | None
    since: str | None
    until: str | None
    states: Sequence[str]
    semantic: bool | None


class Ask(Base):
    def search(self, text: str, **options: Unpack[SearchOptions]) -> Found:
        """The pages and sources that best match, one passage of each. Options: `search_batch`."""
        if not text.strip():
            raise WikiError("usage", "There is nothing to search for.")
        return self.search_batch([text], **options)[0]

    @operation
    def search_batch(
        self,
        texts: Sequence[str],
        *,
        limit: int = 10,
        types: Sequence[str] = (),
        tags: Sequence[str] = (),
        scope: str | None = None,
        since: str | None = None,
        until: str | None = None,
        states: Sequence[str] = (),
        semantic: bool | None = None,
    ) -> list[Found]:
        """Many searches of one state of the vault. `semantic` overrides the user's settings."""
        from wikiagent.operations.query.search import search
        from wikiagent.search.filters import Filters

        filters = Filters(types, tags, scope, since, until, states)
        return search(self._vault(), texts, filters, limit, semantic)

    @operation
    def query(
        self,
        question: str,
        *,
        scope: str | None = None,
        limit: int | None = None,
        budget: int | None = None,
        semantic: bool | None = None,
        model: str | None = None,
        save: bool = False,
        dry_run: bool = False,
    ) -> Answered:
        """What holds now, then the best passages, cited, in at most about `budget` tokens."""
        from wikiagent.operations.query.query import Question, query

        asked = Question(question, scope, limit, budget, semantic)
        return query(self._vault(), asked, model=model, save=save, dry_run=dry_run)

    @operation
    def embed(self, *, progress: Callable[[int, int, str], None] | None = None) -> Embedded:
        """Prepares for searching by meaning. It downloads the model once, and can be resumed."""
        from wikiagent.operations.query.session import embed

        return embed(self._vault(), progress)
