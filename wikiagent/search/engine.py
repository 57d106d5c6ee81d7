"""From a query to ranked pages. It knows nothing of claims: `answer/` applies their states."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import tantivy

from wikiagent.errors import WikiError
from wikiagent.search import pool, store
from wikiagent.search.filters import Condition, among
from wikiagent.search.rank import Ranked, rank
from wikiagent.search.terms import Request, understand

if TYPE_CHECKING:
    from wikiagent.search.semantic import Semantic

MAX_QUERY_CHARS = 4000
POOL_PAGES = 30


class Engine:
    def __init__(
        self,
        searcher: tantivy.Searcher,
        languages: tuple[str, ...],
        semantic: "Semantic | None" = None,
    ) -> None:
        self._searcher = searcher
        self._languages = languages
        self._semantic = semantic

    def read(self, text: str) -> Request:
        if len(text) > MAX_QUERY_CHARS:
            raise WikiError(
                "too-large", f"A query can have {MAX_QUERY_CHARS:,} characters. Shorten it."
            )
        return understand(text, self._searcher, self._languages)

    def find(self, request: Request, conditions: Sequence[Condition], pages: int) -> list[Ranked]:
        """At least `pages` pages, if so many match, best first."""
        if not request.terms:
            return []
        wanted = _with_phrases(request, conditions)
        pieces = pool.gather(self._searcher, request, wanted, max(pages, POOL_PAGES))
        ranked = rank(request, pieces)
        return self._semantic.fuse(request, ranked, wanted) if self._semantic else ranked

    def page(self, request: Request, conditions: Sequence[Condition], path: str) -> Ranked | None:
        """A page that meets the conditions, by its opening if none of its words match."""
        wanted = [*_with_phrases(request, conditions), among([path])]
        if ranked := rank(request, pool.gather(self._searcher, request, wanted, 1)):
            return ranked[0]
        query = tantivy.Query.boolean_query(wanted)
        hits = self._searcher.search(query, 1, False, "number", order=tantivy.Order.Asc).hits
        return Ranked(path, 0, [(1, store.read(self._searcher, hits[0][1]))]) if hits else None


def _with_phrases(request: Request, conditions: Sequence[Condition]) -> list[Condition]:
    return [*conditions, *((tantivy.Occur.Must, pool.phrase(p)) for p in request.phrases)]
