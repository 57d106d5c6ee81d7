"""Typing slips, and the names to offer after "Did you mean".

A slip is one letter added, dropped or replaced, or two neighbours swapped.
"""

from collections.abc import Iterable


def one_slip_apart(first: str, second: str) -> bool:
    """Tell whether exactly one slip turns one word into the other."""
    # Most pairs end here, which spares a command the library's import.
    if abs(len(first) - len(second)) > 1 or len(set(first) ^ set(second)) > 2:
        return False
    from rapidfuzz.distance import OSA

    return OSA.distance(first, second, score_cutoff=1) == 1


def slips_of(word: str, letters: Iterable[str]) -> set[str]:
    """Return the word and all that are one slip from it, to look up in an index of words."""
    letters = list(letters)
    slips = set()
    for cut in range(len(word) + 1):
        head, tail = word[:cut], word[cut:]
        slips |= {head + tail[1:], head + tail[1::-1] + tail[2:]}
        slips |= {head + letter + rest for letter in letters for rest in (tail, tail[1:])}
    return slips


def close_matches(wanted: str, known: Iterable[str], limit: int, least: float = 0.75) -> list[str]:
    """Return the known names most like `wanted`, best first, and ties in alphabetical order.

    `least` is the share of their letters that two names must have in common, in the same order.
    """
    from rapidfuzz import fuzz, process

    found = process.extract(
        wanted, sorted(known), scorer=fuzz.ratio, limit=limit, score_cutoff=least * 100
    )
    return [name for name, _score, _position in found]
