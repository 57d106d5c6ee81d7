"""Score gathered passages and their pages. A pure function of the query and those passages."""

import math
import re
from collections import Counter
from itertools import compress, pairwise
from typing import NamedTuple

from wikiagent.search.store import IndexedPassage
from wikiagent.search.terms import ParsedQuery
from wikiagent.text.words import is_unspaced, split, unaccented

# Chosen on the even-numbered queries of the benchmark; docs/search.md reports the odd ones.
_SATURATION, _LENGTH = 1.1, 0.75  # BM25's k1 and b.
_IN_NAME, _IN_HEADING, _NEXT_DOOR = 3.0, 0.7, 0.3  # What a word counts for outside the passage.
_NEAR, _WINDOW = 0.35, 5  # Two query words within so many words of each other.
_AS_TYPED = 0.5  # Two words in a row exactly as in the query, which may include a stop word.
_ONE_SENTENCE = 0.8  # What the passage's best sentence says of the query, with the page's names.
_WHOLE_PAGE = 0.45  # The page's share of the score; its best passage has the rest.
_LEADERS, _LIKENESS, _MOST_ALIKE = 5, 2.0, 0.25  # A page gains by resembling the first few.
_NAMED = 1.5  # The query is the page's title or alias.
_SECOND_HAND = 0.6  # Properties and a source's page are shown only if the text itself has less.
_ASKED_HEADING = 1.4  # The query has every word of the heading, even one such as "Why".
_ASKED_SECTION = 2.5  # It also names the page, so its other words cannot choose the passage.
_LINK_LIST = 0.3  # A list of links names a subject, and says nothing of it.
QUOTATION = 0.3  # The file that is quoted is the one to find.
# Rougher than `markdown.passages.sentences` and `markdown.links`, for speed: these two run on
# every passage that a search gathers.
_SENTENCE_END = re.compile(r"[.!?]\s|[。！？]|\n\s*[\n|*+-]")
_LINK = re.compile(r"\[\[[^\[\]]*\]\]|\[[^\[\]]*\]\([^()\s]*\)|https?://\S+")

# For each word of the vault, which terms of the query it stands for, and how well.
_Meanings = dict[str, list[tuple[int, float]]]


class Ranked(NamedTuple):
    """A page with its passages, best first, each with its own score."""

    page: str
    score: float
    passages: list[tuple[float, IndexedPassage]]
    matched: frozenset[str] = frozenset()


class _Passage(NamedTuple):
    piece: IndexedPassage
    words: list[str]
    counts: list[float]
    places: list[list[int]]


def rank(request: ParsedQuery, pieces: list[IndexedPassage]) -> list[Ranked]:
    """Scores the pages of these passages and returns them, best first. Ties go by path."""
    if not pieces:
        return []
    meanings: _Meanings = {}
    for index, term in enumerate(request.terms):
        for form, share in term.forms.items():
            meanings.setdefault(form, []).append((index, share))

    def read(piece: IndexedPassage, text: str, most: float = 1) -> _Passage:
        words = split(text)
        counts = [0.0] * len(request.terms)
        places: list[list[int]] = [[] for _ in counts]
        may_link = "]]" in text or "](" in text or "://" in text
        linked = sum(map(len, _LINK.findall(text))) if may_link else 0
        worth = _LINK_LIST if linked > 0.4 * len(text) else most
        for place in compress(range(len(words)), map(meanings.__contains__, words)):
            for index, share in meanings[words[place]]:
                if worth < 1:
                    counts[index] = max(counts[index], share * worth)
                else:
                    counts[index] += share
                    places[index].append(place)
        return _Passage(piece, words, counts, places)

    pages: dict[str, dict[int, _Passage]] = {}
    for piece in sorted(pieces):
        pages.setdefault(piece.page, {})[piece.number] = read(
            piece, piece.searched, QUOTATION if piece.repeats else 1
        )
    total = sum(len(passage.words) for page in pages.values() for passage in page.values()) or 1
    typed = split(request.text)
    asked = list(map(unaccented, typed))

    ranked = []
    for path, page in pages.items():
        first = next(iter(page.values())).piece
        names = [read(first, name) for name in first.names.split("\n")]
        named = [min(1, max(c)) for c in zip(*(n.counts for n in names), strict=True)]
        in_name = [_IN_NAME * share for share in named]
        has_text = any(passage.piece.path != path for passage in page.values())
        headings = {h: read(first, h) for h in {p.piece.heading for p in page.values()}}
        scored = []
        for number, passage in page.items():
            counts = _add(passage.counts, in_name)
            if passage.piece.heading:
                counts = _add(counts, headings[passage.piece.heading].counts, _IN_HEADING)
            for neighbour in (number - 1, number + 1):
                if neighbour in page:
                    counts = _add(counts, page[neighbour].counts, _NEXT_DOOR)
            score = _bm25(request, counts, len(passage.words) * len(pieces) / total)
            score += _closeness(request, passage.places)
            score += _ONE_SENTENCE * _best_sentence(request, meanings, named, passage)
            if any(passage.places):
                same = request.pairs.keys() & pairwise(passage.words)
                score += _AS_TYPED * math.fsum(request.pairs[pair] for pair in same)
            scored.append((score, passage))
        counts = [sum(c) for c in zip(in_name, *(p.counts for p in page.values()), strict=True)]
        length = sum(len(passage.words) for passage in page.values()) * len(pages) / total
        score = (1 - _WHOLE_PAGE) * max(score for score, _ in scored)
        score += _WHOLE_PAGE * _bm25(request, counts, length)
        if any(list(map(unaccented, name.words)) == asked for name in names):
            score *= _NAMED
        for_heading = _ASKED_SECTION if 3 * sum(named) > 2 * len(named) else _ASKED_HEADING
        favours = {
            text: for_heading if text not in ("", first.title) and {*each.words} <= {*typed} else 1
            for text, each in headings.items()
        }
        shown = [
            (_display_score(request, s, p, has_text, favours[p.piece.heading]), p.piece)
            for s, p in scored
        ]
        matched = frozenset(t.word for t, count in zip(request.terms, counts, strict=True) if count)
        ranked.append(Ranked(path, score, sorted(shown, key=lambda pair: -pair[0]), matched))

    return ordered(_with_likeness(ordered(ranked), pages, request.stop_words.union(meanings)))


def ordered(ranked: list[Ranked]) -> list[Ranked]:
    return sorted(ranked, key=lambda page: (-page.score, page.page))


def _add(counts: list[float], more: list[float], share: float = 1) -> list[float]:
    return [count + share * extra for count, extra in zip(counts, more, strict=True)]


def _bm25(request: ParsedQuery, counts: list[float], relative_length: float) -> float:
    half = _SATURATION * (1 - _LENGTH + _LENGTH * relative_length)
    return sum(
        term.weight * count * (_SATURATION + 1) / (count + half)
        for term, count in zip(request.terms, counts, strict=True)
        if count
    )


def _closeness(request: ParsedQuery, places: list[list[int]]) -> float:
    """Scores the query's terms that stand near each other in a passage.

    Unspaced text is left out: its pairs of characters already reward closeness.
    """
    terms = request.terms
    present = [i for i, found in enumerate(places) if found and not is_unspaced(terms[i].word)]
    score = 0.0
    for at, one in enumerate(present):
        for other in present[at + 1 : at + 4]:
            gap = min(abs(a - b) for a in places[one] for b in places[other])
            if other - one <= 3 and 0 < gap <= _WINDOW:
                score += min(terms[one].weight, terms[other].weight) * _NEAR
    return score


def _best_sentence(
    request: ParsedQuery, meanings: _Meanings, named: list[float], passage: _Passage
) -> float:
    """Returns the most of the query's weight that one sentence has.

    The page's names count in every sentence.
    """
    sentences = [[passage.words[place] for places in passage.places for place in places]]
    # With one term, it does not matter where the sentences end.
    if sum(map(bool, passage.places)) > 1:
        sentences = list(map(split, _SENTENCE_END.split(passage.piece.searched)))
    best = 0.0
    for words in {frozenset(meanings.keys() & sentence) for sentence in sentences}:
        shares = [*named]
        for word in words:
            for index, share in meanings[word]:
                shares[index] = max(shares[index], share)
        best = max(best, sum(t.weight * s for t, s in zip(request.terms, shares, strict=True)))
    return best


def _display_score(
    request: ParsedQuery, score: float, passage: _Passage, has_text: bool, for_heading: float
) -> float:
    """Scores a passage against the others of its page, to choose the one to show.

    One that has the query's words in its own text leads.
    """
    piece = passage.piece
    score = score + _bm25(request, passage.counts, 1)
    # The more a query says, the less a passage's kind matters.
    score *= math.pow(piece.appeal, 1 / math.sqrt(len(request.terms)))
    score *= for_heading
    score *= _SECOND_HAND if has_text and piece.path == piece.page else 1
    return score * _SECOND_HAND if piece.values else score


def _with_likeness(
    ranked: list[Ranked], pages: dict[str, dict[int, _Passage]], left_out: frozenset[str]
) -> list[Ranked]:
    """Raises the score of pages whose vocabulary resembles that of the leading ones.

    Pages on one subject share words that the query lacks.
    """
    bags = [
        Counter([w[:6] for p in pages[r.page].values() for w in p.words if w not in left_out])
        for r in ranked
    ]
    spread = Counter([word for bag in bags for word in bag])
    rarity = {word: math.log((len(bags) + 1) / count) for word, count in spread.items()}
    vectors = [{word: rarity[word] * count**0.5 for word, count in bag.items()} for bag in bags]
    lengths = [math.hypot(*vector.values()) or 1 for vector in vectors]
    best = ranked[0].score or 1
    leaders = [(r.score, (r.score / best) ** 2) for r in ranked[:_LEADERS]]
    trust = sum(share for _, share in leaders) or 1
    rewarded = []
    for index, (page, vector) in enumerate(zip(ranked, vectors, strict=True)):
        gain = 0.0
        for leader, (score, share) in enumerate(leaders):
            other = vectors[leader]
            dot = math.fsum([vector[w] * other[w] for w in vector.keys() & other.keys()])
            # With the cap, a copy of a leader gains no more than a close relative does.
            gain += score * share * min(_MOST_ALIKE, dot / (lengths[index] * lengths[leader]))
        rewarded.append(page._replace(score=page.score + _LIKENESS * gain / trust))
    return rewarded
