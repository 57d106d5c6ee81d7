"""From a query to ranked pages. It knows nothing of claims: `answer/` applies their states."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import tantivy

from wikiagent.errors import WikiError
from wikiagent.search import pool
from wikiagent.search.filters import Condition, among
from wikiagent.search.rank import Ranked, rank
from wikiagent.search.reader import Reader
from wikiagent.search.terms import ParsedQuery, understand

if TYPE_CHECKING:
    from wikiagent.search.semantic import Semantic

MAX_QUERY_CHARS = 4000
POOL_PAGES = 30


class Engine:
    def __init__(
        self,
        reader: Reader,
        languages: tuple[str, ...],
        semantic: "Semantic | None" = None,
    ) -> None:
        self._reader = reader
        self._languages = languages
        self._semantic = semantic

    def read(self, text: str) -> ParsedQuery:
        if len(text) > MAX_QUERY_CHARS:
            raise WikiError(
                "too-large", f"A query can have {MAX_QUERY_CHARS:,} characters. Shorten it."
            )
        return understand(text, self._reader, self._languages)

    def find(
        self, request: ParsedQuery, conditions: Sequence[Condition], pages: int
    ) -> list[Ranked]:
        """At least `pages` pages, if so many match, best first."""
        if not request.terms:
            return []
        wanted = _with_phrases(request, conditions)
        pieces = pool.gather(self._reader, request, wanted, max(pages, POOL_PAGES))
        ranked = rank(request, pieces)
        return self._semantic.fuse(request, ranked, wanted) if self._semantic else ranked

    def page(
        self, request: ParsedQuery, conditions: Sequence[Condition], path: str
    ) -> Ranked | None:
        """A page that meets the conditions, by its opening if none of its words match."""
        wanted = [*_with_phrases(request, conditions), among([path])]
        if ranked := rank(request, pool.gather(self._reader, request, wanted, 1)):
            return ranked[0]
        opening = min(self._reader.every(wanted), key=lambda match: match.number, default=None)
        return Ranked(path, 0, [(1, opening.read())]) if opening else None


def _with_phrases(request: ParsedQuery, conditions: Sequence[Condition]) -> list[Condition]:
    return [*conditions, *((tantivy.Occur.Must, pool.phrase(p)) for p in request.phrases)]
