"""Decides which claims and pages a prompt concerns, by the words that they share.

A word counts for more the less often people type it to a coding agent, the fewer claims have it,
and the nearer it is to the claim's key. `benchmarks/recall.py` measures the result.
"""

from __future__ import annotations

import math
import re
from collections.abc import Iterable
from itertools import islice

from wikiagent.templates import template
from wikiagent.text.words import Analyser, is_unspaced, split

_READ_CHARS = 1500
"""Of a long prompt, this much of each end is read. What is pasted is mostly in between."""

# What a shared word is worth in a claim's key, in a name, in its value and in its reason.
_PARTS = (1.0, 1.0, 0.7, 0.5)
# What a word of each list in `words.txt` is worth. Any other is worth 1.
_WEIGHTS = {"common": 0.7, "everyday": 0.4, "vague": 0.15}
_AGAIN = 0.25
"""For a word of the key that the claim also has elsewhere."""
_RELATED = 0.9
_COVERAGE = 0.2
_ENOUGH = 0.6
_WHEN_TIDYING = 0.35
# Once one claim is worth bringing, another may come with less.
_LEAST = 0.5
_NEAR_THE_BEST = 0.45
_SCORED, _CHOSEN = 100, 5
_USED = 0.7
_SHORT_PROMPT = 15


class Prompt:
    """A prompt's words, and the words that mean nearly the same."""

    def __init__(self, text: str, languages: list[str]) -> None:
        if len(text) > 2 * _READ_CHARS:
            text = f"{text[:_READ_CHARS]}\n{text[-_READ_CHARS:]}"
        text = re.sub(r"(?s)```.*?```|\bhttps?://\S+", " ", text)
        analyser = Analyser(languages)
        lists = dict(_sections(template("agents/hooks/words.txt")))
        self._weights = {t: w for name, w in _WEIGHTS.items() for t in analyser.terms(lists[name])}
        self._capitalised = set(analyser.terms(" ".join(re.findall(r"\b[^\W\d_a-z]\w+", text))))
        self._places: dict[str, int] = {}
        """For each term that the prompt has, the number of its word, not counting stop words."""
        words, at = split(text), 0
        for number, word in enumerate(words):
            # People write "on call" and "oncall", "back up" and "backup".
            joined = (
                "".join(words[number : number + n]) for n in (2, 3) if words[number + n - 1 :]
            )
            whole = (t for each in joined for t in analyser.stems(each) if len(t) > len(word) + 1)
            stop = word in analyser.stop_words
            for term in (*(() if stop else analyser.stems(word)), *whole):
                self._places.setdefault(term, at)
            at += not stop
        # The more is said, the more is shared by chance.
        self._enough = _ENOUGH + 0.25 * math.log2(max(at / _SHORT_PROMPT, 1))
        if self._places.keys() & analyser.terms(lists["tidying"]):
            self._enough += _WHEN_TIDYING
        self._meant = {term: (at, self._weight(term)) for term, at in self._places.items()}
        """For each term that it has or implies, the word that brings it, and what it is worth."""
        for group in map(analyser.terms, lists["related"].split("\n")):
            self._imply(group, group)
        for line in lists["rivals"].split("\n"):
            kinds, _, products = map(analyser.terms, line.partition(":"))
            self._imply(products, [*kinds, *products])
            self._imply(kinds, products)
        for line in lists["tasks"].split("\n"):
            subjects, _, signs = map(analyser.terms, line.partition(":"))
            self._imply(signs, subjects)

    def _imply(self, said: list[str], implied: list[str]) -> None:
        """Let each of these terms that the prompt has stand for the others too."""
        for own in self._places.keys() & said:
            for term in implied:
                worth = _RELATED * min(self._weight(own), self._weight(term) + 0.2)
                if worth > self._meant.get(term, (0, 0))[1]:
                    self._meant[term] = self._places[own], worth

    @property
    def terms(self) -> list[str]:
        return list(self._places)

    def best_claims(self, claims: Iterable[list[str]]) -> list[list[str]]:
        """Return the claims of `index.claims` that the prompt concerns, best first."""
        terms = frozenset(self._meant)
        sharing: dict[frozenset[str], list[list[str]]] = {}
        for claim in claims:
            if found := terms.intersection(claim[1].split()):
                sharing.setdefault(found, []).append(claim)
        spread: dict[str, int] = {}
        for found, alike in sharing.items():
            spread.update({term: spread.get(term, 0) + len(alike) for term in found})
        # That many claims share a word says little on whether to bring any, and much on which.
        worth, rank = (
            {term: self._meant[term][1] / (1 + cost * math.log2(n)) for term, n in spread.items()}
            for cost in (0.05, 0.4)
        )
        likely = sorted(sharing, key=lambda found: -sum(map(worth.__getitem__, found)))
        tried = islice(((claim, found) for found in likely for claim in sharing[found]), _SCORED)
        scored = [(self._score(claim, found, worth), claim, found) for claim, found in tried]
        if (best := max((score for score, *_ in scored), default=0)) < self._enough:
            return []
        kept = [each for each in scored if each[0] >= max(_LEAST, best * _NEAR_THE_BEST)]
        chosen: list[list[str]] = []
        while kept and len(chosen) < _CHOSEN:
            kept.sort(key=lambda each: -self._score(each[1], each[2], rank))
            _, claim, found = kept.pop(0)
            chosen.append(claim)
            # A prompt has several subjects, and one must not take every line.
            used = {self._meant[term][0] for term in found}
            rank = {t: w * _USED if self._meant[t][0] in used else w for t, w in rank.items()}
        return chosen

    def best_pages(self, names: Iterable[list[str]]) -> list[str]:
        """Return the paths of the pages whose name the prompt has, the fullest match first."""
        found: dict[str, int] = {}
        for text, count, scope, path in names:
            terms = self._places.keys() & text.split()
            places = {self._places[term] for term in terms}
            if len(places) * 3 < int(count) * 2 or all(self._weight(t) < 1 for t in terms):
                continue
            # One word is a name only in the project's own scope, or with a capital.
            named = len(places) > 1 or scope or not self._capitalised.isdisjoint(terms)
            if named and max(places) - min(places) <= int(count) + 1:
                found[path] = max(found.get(path, 0), len(places))
        return sorted(found, key=lambda path: -found[path])

    def _score(self, claim: list[str], found: frozenset[str], worth: dict[str, float]) -> float:
        parts = list(zip(map(str.split, claim[1].split("|")), _PARTS, strict=True))
        key = parts[0][0]
        by_word: dict[int, float] = {}
        for term in found:
            first, *others = [weight for terms, weight in parts if term in terms]
            part = first + _AGAIN * (term in key and bool(others))
            at = self._meant[term][0]
            by_word[at] = max(by_word.get(at, 0), part * worth[term])
        # `sms/provider` is all about its one telling word, and `sms/quiet-hours` is not.
        telling = [term for term in key if self._weight(term) > _WEIGHTS["vague"]] or key
        covered = len(found.intersection(telling)) / max(len(telling), 1)
        return sum(by_word.values()) * (1 + _COVERAGE * (2 * covered - 1))

    def _weight(self, term: str) -> float:
        if term.isdigit() or len(term) == 1:
            return _WEIGHTS["vague" if len(term) < 3 else "everyday"]
        return self._weights.get(term, _WEIGHTS["common"] if is_unspaced(term) else 1.0)


def _sections(text: str) -> Iterable[tuple[str, str]]:
    """Yield the name and the text of each `[section]`, without comments."""
    parts = re.split(r"(?m)^\[(\w+)\]$", re.sub(r"(?m)^#.*", "", text))
    return zip(parts[1::2], parts[2::2], strict=True)
