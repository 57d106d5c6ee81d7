"""Gather the passages that are worth ranking.

tantivy's own scores count deleted passages, so they would differ between an index that was
kept up to date and a fresh one. Here it only matches: every weight is ours, and a whole number,
so that sums do not depend on the order in which they are added.
"""

import math
from collections import Counter
from itertools import islice

from tantivy import Occur, Query

from wikiagent.search import store
from wikiagent.search.reader import Match, Reader
from wikiagent.search.terms import SIMILAR, ParsedQuery

_DEPTH = 600
_PER_PAGE, _PER_LEADER, _LEADERS = 6, 24, 3
_SPARE = 130
_FIELDS = {"words": 10, "twice": 5, "often": 3, "names": 10, "heading": 3}
_ANY_FORM, _PAIR, _MOST_PAIRS = 6, 6, 8


def gather(
    reader: Reader, request: ParsedQuery, conditions: list[tuple[Occur, Query]], pages: int
) -> list[store.IndexedPassage]:
    """Returns the likeliest passages of up to `pages` pages that meet the conditions."""
    clauses = [(Occur.Must, _rough_score(request)), *_unscored(conditions)]
    kept: list[Match] = []
    taken: Counter[int] = Counter()
    spare, depth = _SPARE, max(_DEPTH, 2 * pages)
    while len(taken) < pages:
        # A long document can fill a whole round, so each round leaves out the pages before it.
        seen = [(Occur.MustNot, store.any_of("page", list(taken)))] if taken else []
        matches = reader.best(Query.boolean_query(clauses + seen), depth)
        for match in matches:
            page = match.page
            if page in taken:
                most = _PER_LEADER if page in islice(taken, _LEADERS) else _PER_PAGE
                if not spare or taken[page] >= most:
                    continue
                spare -= 1
            elif len(taken) >= pages:
                continue
            taken[page] += 1
            kept.append(match)
        if len(matches) < depth:
            break
    return [match.read() for match in kept]


def likeliest(
    reader: Reader, request: ParsedQuery, conditions: list[tuple[Occur, Query]], depth: int
) -> list[store.IndexedPassage]:
    """Returns the likeliest passages that meet the conditions, however many are of one page."""
    some = Query.const_score_query(Query.all_query(), 1)
    clauses = [(Occur.Must, some), (Occur.Should, _rough_score(request)), *_unscored(conditions)]
    return [match.read() for match in reader.best(Query.boolean_query(clauses), depth)]


def having_any(request: ParsedQuery) -> Query:
    """Builds a query for passages that have a word of the request, or stand under one."""
    tokens = [store.token(form) for term in request.terms for form in term.forms]
    fields = ("words", "names", "heading")
    return Query.boolean_query([(Occur.Should, store.any_of(field, tokens)) for field in fields])


def _unscored(conditions: list[tuple[Occur, Query]]) -> list[tuple[Occur, Query]]:
    return [(occur, Query.const_score_query(query, 0)) for occur, query in conditions]


def phrase(words: list[str]) -> Query:
    """Builds a query for passages that have these words in a row, in their text or page name."""
    tokens = list(map(store.token, words))
    return Query.boolean_query(
        [
            (
                Occur.Should,
                Query.phrase_query(store.schema(), field, [*tokens])
                if len(tokens) > 1
                else store.any_of(field, tokens),
            )
            for field in ("words", "names")
        ]
    )


def _rough_score(request: ParsedQuery) -> Query:
    """Builds the query whose quick score chooses the passages that `rank` then scores."""
    scored = []
    for term in request.terms:
        every = list(map(store.token, term.forms))
        best = max(term.forms.values())
        close = [store.token(w) for w, share in term.forms.items() if share > SIMILAR * best]
        weight = math.ceil(8 * term.weight)
        scored.append((store.any_of("words", every), _ANY_FORM * weight))
        scored.append((store.any_of("names", every), weight))
        scored += [(store.any_of(field, close), part * weight) for field, part in _FIELDS.items()]
    for pair, worth in islice(request.pairs.items(), _MOST_PAIRS):
        side_by_side = Query.phrase_query(store.schema(), "words", [*map(store.token, pair)])
        scored.append((side_by_side, _PAIR * math.ceil(8 * worth)))
    named = store.any_of("labels", [store.name_label(request.text)])
    scored.append((named, sum(score for _, score in scored)))
    return Query.boolean_query([(Occur.Should, Query.const_score_query(*pair)) for pair in scored])
