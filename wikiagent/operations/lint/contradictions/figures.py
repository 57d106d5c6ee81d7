"""Finds the figures that a sentence reports of something it names: `Orbit needs 40 servers`."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from wikiagent.operations.lint.contradictions.words import NAME, NUMBER, TOPIC, UNIT, classify

_AMOUNT = re.compile(r"(?!(?:19|20)\d\d\b)((?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?)(%?)([.,]?)")
_CEILINGS = ("fewer than", "less than", "at most", "up to", "below", "under", "within")
_FLOORS = ("more than", "at least", "above", "over")


class Figure(NamedTuple):
    """An amount, and what it measures."""

    about: str
    """The nearest name before it, and its unit."""
    amount: float
    bound: int
    """-1 after `fewer than`, 1 after `more than`, else 0."""
    at: int

    def admits(self, other: "Figure") -> bool:
        """Return whether both can be true. 15% may be 14.8%, rounded."""
        if self.bound:
            return self.bound == other.bound or self.bound * (other.amount - self.amount) >= 0
        return self.amount in (other.amount, round(other.amount), round(other.amount, 1))


def suggests_figure(word: str) -> bool:
    """Return whether a word is a percentage or a coined name.

    Only a sentence with one is searched for figures.
    """
    return "%" in word or (not word[1:].islower() and word.lower() != word != word.upper())


def figures(written: list[str]) -> Iterator[Figure]:
    """Yield each amount that follows a name and has a unit."""
    for at, word in enumerate(written):
        if not (word[:1].isdigit() and (found := _AMOUNT.fullmatch(word))):
            continue
        capitalised = (w for w in reversed(written[:at]) if not w.islower() and not w.isupper())
        subject = next((w.stem for w in map(classify, capitalised) if w.role == NAME), "")
        # Straight after a name, a number is a version or a citation.
        if not subject or classify(written[at - 1]).role in (NAME, NUMBER):
            continue
        following = classify("".join(written[at + 1 : at + 2]))
        counted = not found[3] and following.role in (TOPIC, UNIT, NAME)
        if unit := found[2] + (following.stem if counted else ""):
            before = " ".join(written[max(at - 2, 0) : at])
            bound = before.endswith(_FLOORS) - before.endswith(_CEILINGS)
            yield Figure(f"{subject} {unit}", float(found[1].replace(",", "")), bound, at)
