"""Reads passages from the index on disk and from the recent ones in memory, as if from one."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple, cast

import tantivy
from tantivy import FieldType, Occur, Query

from wikiagent.search import store


class Match(NamedTuple):
    """A passage that a query matched. Its text is loaded only by `read`."""

    score: float
    page: int
    number: int
    """Page and number order equal scores in a way that owes nothing to the index's layout."""
    content: int
    searcher: tantivy.Searcher
    address: tantivy.DocAddress

    def read(self) -> store.IndexedPassage:
        return store.unpack(bytes(self.searcher.doc(self.address)["piece"][0]))


class Reader:
    """Searches the stored index and the index of recent edits together.

    `outdated` are the pages of `stored` that have since been edited or removed.
    """

    def __init__(
        self,
        stored: tantivy.Searcher,
        recent: tantivy.Searcher | None = None,
        outdated: Sequence[str] = (),
    ) -> None:
        keys = list(map(store.digest, outdated))
        self._parts = [(stored, [(Occur.MustNot, store.any_of("page", keys))] if keys else [])]
        self._parts += [(recent, [])] if recent else []

    @cached_property
    def size(self) -> int:
        """The number of passages. Counting those that are left out is the quicker way."""
        stored, but = self._parts[0]
        outdated = sum(stored.search(query, 1).count for _, query in but)  # type: ignore[attr-defined]
        return sum(searcher.num_docs for searcher, _ in self._parts) - outdated

    def count(self, query: Query) -> int:
        """Counts the passages that match, leaving out deleted ones, unlike tantivy's `doc_freq`."""
        results = (searcher.search(live, 1) for searcher, live in self._per_searcher(query))
        return sum(result.count for result in results)  # type: ignore[attr-defined]

    def starting(self, field: str, prefix: str) -> list[str]:
        """Returns the tokens that start with a prefix. Some may be only in deleted passages."""
        return [
            t for searcher, _ in self._parts for t, _ in searcher.terms_with_prefix(field, prefix)
        ]

    def may_have(self, field: str, token: str) -> bool:
        """Tells quickly whether a token is indexed, though perhaps only in a deleted passage."""
        return any(searcher.doc_freq(field, token) for searcher, _ in self._parts)

    def best(self, query: Query, depth: int) -> list[Match]:
        """Returns the `depth` best matches, by the query's score times each passage's prior."""
        found = []
        for searcher, live in self._per_searcher(query):
            limit = depth + 200
            # Whatever ties with the last one wanted must be seen too.
            while True:
                hits = searcher.search(live, limit, False, weight_by_field="prior").hits
                if len(hits) < limit or hits[-1][0] < hits[depth - 1][0]:
                    break
                limit *= 8
            found += _matches(searcher, hits)
        return sorted(found, key=lambda match: (-match.score, match.page, match.number))[:depth]

    def every(self, conditions: Sequence[tuple[Occur, Query]] = ()) -> list[Match]:
        """Returns all passages that meet the conditions, in no order."""
        query = Query.boolean_query([(Occur.Must, Query.all_query()), *conditions])
        return [
            match
            for searcher, live in self._per_searcher(query)
            for match in _matches(
                searcher, searcher.search(live, searcher.num_docs + 1, False).hits
            )
        ]

    def newest_pages(
        self, conditions: Sequence[tuple[Occur, Query]], since: int
    ) -> list[tuple[int, Match]]:
        """Returns a matching passage of each page with a date from `since` on, the newest first.

        Each comes with the last day on its page.
        """
        dated = Query.range_query(store.schema(), "last_day", FieldType.Integer, since or 1, 10**8)
        pages = {match.page: match for match in self.every([*conditions, (Occur.Must, dated)])}
        found: list[tuple[int, Match]] = []
        for searcher, _ in self._parts:
            own = [match for match in pages.values() if match.searcher is searcher]
            days = searcher.fast_field_values("last_day", [match.address for match in own])
            found += zip(cast("list[int]", days), own, strict=True)
        return sorted(found, key=lambda pair: (-pair[0], pair[1].page))

    def _per_searcher(self, query: Query) -> list[tuple[tantivy.Searcher, Query]]:
        """Pairs each searcher with the query, narrowed to leave out its outdated pages."""
        return [
            (searcher, Query.boolean_query([(Occur.Must, query), *but]) if but else query)
            for searcher, but in self._parts
        ]


def _matches(
    searcher: tantivy.Searcher, hits: list[tuple[float, tantivy.DocAddress]]
) -> list[Match]:
    addresses = [address for _, address in hits]
    pages, numbers, contents = (
        cast("list[int]", searcher.fast_field_values(field, addresses))
        for field in ("page", "number", "content")
    )
    return [
        Match(score, page, number, content, searcher, address)
        for (score, address), page, number, content in zip(
            hits, pages, numbers, contents, strict=True
        )
    ]
