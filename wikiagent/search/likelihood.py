"""Scores how likely each statement is to be the answer: by its fit, its wording and its date.

The score is a weighted sum of signs. `docs/answers.md` says how the weights were fitted.
"""

import math
import re
from collections.abc import Callable, Sequence

from wikiagent.markdown.passages import ends_sentence
from wikiagent.search.question import Asked
from wikiagent.search.statements import FoundStatement
from wikiagent.text import cues
from wikiagent.text.dates import is_later
from wikiagent.text.words import split

Rarity = Callable[[str], float]
"""Gives a word or phrase 1 if a couple of passages have it, down to 0 for a common one."""

Rerank = Callable[[str, str], float]
"""Gives the log odds that a text answers a question."""

_WEIGHTS = {
    "best of its file": 2.3,
    "title": 2.2,
    "conclusion": 2.1,
    "own words": 2.1,
    "early": 2.0,
    "late and sure": 2.0,
    "names an earlier value": 1.8,
    "figure by a word": 1.6,
    "pairs": 1.6,
    "in the period": 1.4,
    "log fit": 1.4,
    "late and settling": 1.2,
    "resembles an earlier one": 1.1,
    "sentence": 1.1,
    "fit": 0.8,
    "outcome": 0.7,
    "change": 0.6,
    "dense": 0.6,
    "figure": 0.5,
    "fit and unsure": 0.4,
    "late and fitting": 0.3,
    "late": -0.4,
    "overtaken": -0.5,
    "length": -0.6,
    "mention": -0.6,
    "tentative": -0.7,
    "lacks a name": -1.1,
    "after the period": -1.2,
    "lacks who is asked about": -1.5,
    "lacks the figure": -1.7,
    "overtaken and sure": -1.7,
}
_BY_WORDS, _BY_RELEVANCE = 0.5, 0.4  # The parts of a score after reranking.
_MOST_BY_WORDS = 7  # What a statement can lose for having none of the question's words.
SEEDS = 4
"""The values in so many of the best statements are followed forward in time."""
_NEAR = 0.7  # The share of the best fit from which statements are about the same thing.
_FIGURES = {
    "time": r"(?i)\b\d{1,2}(?::\d\d|\s?[ap]\.?m\b)|\b(?:noon|midnight)\b",
    "version": r"\d",
    "number": r"(?i)\d|\b(?:one|two|three|four|five|six|seven|eight|nine|ten|twelve|hundred"
    r"|thousand|hourly|daily|nightly|weekly|monthly|yearly|annual)",
}
_NAME = r"`([^`\n]{3,40})`|(?<=[^\s.!?*-] )([A-ZÀ-ÞА-Я]\w{2,})|\b(\w*[a-z][A-Z]\w*|[A-Z]{2,}\w*)"


def names_in(asked: Asked, words: str) -> list[str]:
    """Return the names in a text that the question does not have. One may be the answer."""
    without_units = re.sub(r"(?<=\d) [A-Z]{2,4}\b", "", words)  # As in 04:00 UTC.
    found = dict.fromkeys("".join(each) for each in re.findall(_NAME, without_units))
    known = asked.meanings.keys() | asked.request.stop_words
    return [name for name in found if not known.issuperset(split(name))]


def has_figure(asked: Asked, words: str) -> bool:
    """Return whether a text has the kind of figure that is asked for, if any is."""
    return not asked.figure or re.search(_FIGURES[asked.figure], words) is not None


def score(asked: Asked, statements: Sequence[FoundStatement], rarity: Rarity) -> None:
    """Set the `score` of each statement. They come in the order of their fit."""
    for statement, found in zip(statements, _signs(asked, statements, rarity), strict=True):
        statement.score = math.fsum(_WEIGHTS[name] * value for name, value in found.items())


def rescore(asked: Asked, statements: Sequence[FoundStatement], rerank: Rerank) -> None:
    """Have a cross-encoder read each scored statement, and score it again with that."""
    least = max(each.score for each in statements) - _MOST_BY_WORDS
    for each in statements:
        subject = [above.words.strip("#*- ") for above in reversed(each.above[:2])]
        text = ". ".join(dict.fromkeys([each.passage.title, *subject]))[-250:]
        each.relevance = rerank(asked.request.text, f"{text}: {each.own.words[:600]}")
        each.score = _BY_WORDS * max(each.score, least) + _BY_RELEVANCE * each.relevance


def _signs(
    asked: Asked, statements: Sequence[FoundStatement], rarity: Rarity
) -> list[dict[str, float]]:
    """Return the signs for and against each statement, mostly from 0 to 1."""
    best = statements[0].fit
    most = max(asked.weight(each.shares) for each in statements) or 1
    near = {each: each.fit / best for each in statements if each.fit >= _NEAR * best}
    best_in_file = {each.passage.path: each.fit for each in reversed(statements)}
    seeds = [_Seed(asked, each, each.fit / best, rarity) for each in statements[:SEEDS]]
    named = set(asked.named_terms)
    is_named = any(named <= each.shares.keys() for each in statements)
    found = []
    for each in statements:
        wording, present = _wording(asked, each), set(split(each.in_context))
        settles = wording["change"] or wording["outcome"]
        earlier = [seed for seed in seeds if is_later(each.date, seed.date)]
        found.append(
            {
                "fit": each.fit / best,
                "log fit": math.log(max(each.fit / best, 0.05)),
                "own words": asked.weight(each.own.shares) / most,
                "title": asked.weight(each.title) / most,
                "pairs": each.pairs / most,
                "lacks who is asked about": is_named and not named <= each.shares.keys(),
                "best of its file": best_in_file[each.passage.path] / best,
                "names an earlier value": max((s.named_in(present) for s in earlier), default=0),
                "resembles an earlier one": max((s.likeness(present) for s in earlier), default=0),
                **wording,
                **(timing := _timing(asked, each.date, each.fit / best, near, settles)),
                # Where nothing fits well, the newest is no likelier than the best worded.
                "late and sure": timing.get("late", 0) * most,
                "overtaken and sure": timing.get("overtaken", 0) * most,
                "fit and unsure": each.fit / best * (1 - most),
                "dense": len(each.own.shares) / (5 + each.own.length) * 3,
            }
        )
    return found


class _Seed:
    """One of the best statements, with the rare words by which a later one may refer to it."""

    def __init__(self, asked: Asked, statement: FoundStatement, fit: float, rarity: Rarity) -> None:
        self.date, words = statement.date, statement.own.words
        self._names = [(split(name), fit * rarity(name)) for name in names_in(asked, words)[:12]]
        other = set(split(words)[:60]) - asked.meanings.keys() - asked.request.stop_words
        self._words = {word: rarity(word) for word in other}

    def named_in(self, present: set[str]) -> float:
        return max((worth for name, worth in self._names if present.issuperset(name)), default=0)

    def likeness(self, present: set[str]) -> float:
        shared = math.fsum(worth for word, worth in self._words.items() if word in present)
        return shared / (1 + math.fsum(self._words.values()))


def _wording(asked: Asked, statement: FoundStatement) -> dict[str, float]:
    words = statement.own.words
    heading = statement.above[0].words if statement.above else ""
    return {
        "change": cues.reports_change(words),
        "outcome": cues.reports_outcome(words),
        "conclusion": cues.is_conclusion(words) or cues.is_conclusion(heading),
        "tentative": cues.is_tentative(words),
        "mention": cues.only_mentions(words) or "agenda" in heading[:12].lower(),
        "sentence": ends_sentence(words),
        "length": math.log(1 + statement.own.length) / 2,
        "figure": re.search(r"\d", words) is not None,
        "lacks the figure": not has_figure(asked, words),
        "figure by a word": bool(asked.figure) and _figure_weight(asked, words),
        "lacks a name": asked.wants_name and not names_in(asked, words),
    }


def _figure_weight(asked: Asked, words: str) -> float:
    """Return the weight of the question's words that stand right beside a number: "Ruby 4"."""
    found = split(words)
    beside = (found[max(0, at - 2) : at + 4] for at, word in enumerate(found) if word[0].isdigit())
    terms = {term for near in beside for word in near for term, _ in asked.meanings.get(word, ())}
    return max((asked.weights[term] for term in terms), default=0) / max(asked.weights)


def _timing(
    asked: Asked, date: str | None, fit: float, near: dict[FoundStatement, float], settles: float
) -> dict[str, float]:
    """Return the signs of a statement's date, beside the statements that fit best."""
    if asked.period:
        after = is_later(date, asked.period)
        within = bool(date) and not after and not is_later(asked.period, date)
        return {"in the period": within, "after the period": after}
    dates = {each.date for each in near if each.date}
    before = sum(is_later(date, other) for other in dates)
    lateness = min(1, before / max(1, len(dates) - 1)) if date else 0.5
    if asked.past:
        return {"early": (1 - lateness) * asked.at_first}
    rival = max((its for each, its in near.items() if is_later(each.date, date)), default=0)
    return {
        "late": lateness,
        "late and fitting": lateness * fit,
        "late and settling": lateness * settles,
        "overtaken": min(1.2, rival / (fit or 0.1)),
    }
