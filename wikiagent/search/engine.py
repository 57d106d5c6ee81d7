"""Finds and ranks the pages that match a query.

It knows nothing of claims: `operations/query/` applies their states.
"""

from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING

import tantivy

from wikiagent.errors import WikiError
from wikiagent.search import pool, store
from wikiagent.search.filters import Condition, among
from wikiagent.search.rank import Ranked, rank
from wikiagent.search.reader import Reader
from wikiagent.search.terms import ParsedQuery, parse_query
from wikiagent.text.words import is_unspaced

if TYPE_CHECKING:
    from wikiagent.search.semantic import Semantic

MAX_QUERY_CHARS = 4000
POOL_PAGES = 30


class Engine:
    """Searches one index by keywords and, if it is given embeddings, by meaning too."""

    def __init__(
        self,
        reader: Reader,
        languages: tuple[str, ...],
        semantic: "Semantic | None" = None,
    ) -> None:
        self.reader = reader
        self._languages = languages
        self._semantic = semantic

    def parse(self, text: str) -> ParsedQuery:
        """Parses the text of a query, and refuses one that is too long."""
        if len(text) > MAX_QUERY_CHARS:
            raise WikiError(
                "too-large", f"A query can have {MAX_QUERY_CHARS:,} characters. Shorten it."
            )
        return parse_query(text, self.reader, self._languages)

    def find(
        self, request: ParsedQuery, conditions: Sequence[Condition], pages: int
    ) -> list[Ranked]:
        """Returns the matching pages, best first: at least `pages` of them, if so many match."""
        if not request.terms:
            return []
        wanted = _with_phrases(request, conditions)
        pieces = pool.gather(self.reader, request, wanted, max(pages, POOL_PAGES))
        ranked = rank(request, pieces)
        return self._semantic.fuse(request, ranked, wanted) if self._semantic else ranked

    def lacking(self, request: ParsedQuery, path: str, matched: Collection[str]) -> list[str]:
        """Returns the query's words that a page has in no form. It is known to have `matched`."""
        in_page = among([path])
        lacked = []
        for term in request.terms:
            # A pair of characters may span two words, so that no text needs to have it.
            if term.word in matched or (len(term.word) == 2 and is_unspaced(term.word)):
                continue
            having = store.any_of("words", list(map(store.token, term.forms)))
            query = tantivy.Query.boolean_query([in_page, (tantivy.Occur.Must, having)])
            lacked += [] if self.reader.count(query) else [term.word]
        return lacked

    def page(
        self, request: ParsedQuery, conditions: Sequence[Condition], path: str
    ) -> Ranked | None:
        """Ranks one page, if it meets the conditions.

        A page with none of the query's words is shown by its first passage.
        """
        wanted = [*_with_phrases(request, conditions), among([path])]
        if ranked := rank(request, pool.gather(self.reader, request, wanted, 1)):
            return ranked[0]
        opening = min(self.reader.every(wanted), key=lambda match: match.number, default=None)
        return Ranked(path, 0, [(1, opening.read())]) if opening else None


def _with_phrases(request: ParsedQuery, conditions: Sequence[Condition]) -> list[Condition]:
    return [*conditions, *((tantivy.Occur.Must, pool.phrase(p)) for p in request.phrases)]
