"""Finds the words inside a word: in a camelCase name, in a compound, or after a joined prefix."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from wikiagent.text.scripts import beyond_ascii
from wikiagent.text.words import unaccented

COMPOUNDING = frozenset(("de", "nl", "sv", "da", "no", "nb", "fi"))
"""The languages that write a compound as one word."""

_SHORTEST_PART, _SHORTEST_TAIL, _LONGEST_WORD = 3, 4, 60
_PREFIXING = re.compile("[\u05d0-\u06ff]")
# A pattern finds one fixed character many times as fast as any of a class. So names are looked for
# in a copy with `0` for each digit, `A` for each capital, `a` for each small letter, else spaces.
_SHAPES = (b" " * 48 + b"0" * 10 + b" " * 7 + b"A" * 26 + b" " * 6 + b"a" * 26).ljust(256)
_HUMP = re.compile(rb"A(?:(?<=[a0].)|(?<=A.)aa)")
_NAME_PART = re.compile(r"[A-Z]+(?![a-z]{2})|[A-Z]?[a-z]+")
# The article, and the one-letter conjunctions and prepositions, as `unaccented` spells them.
_PREFIXES = {
    "arabic": ("ال", "وال", "بال", "کال", "فال", "لل", "ولل", "وبال", "و", "ب", "ل", "ف", "ک"),
    "hebrew": tuple(
        conjunction + relative + preposition
        for conjunction in ("", "ו")
        for relative in ("", "ש", "כש")
        for preposition in ("", "ה", "ב", "ל", "כ", "מ", "מה")
    )[1:],
}
_ENDINGS = frozenset(
    ("", "e", "n", "s", "en", "er", "es", "ern", "ה", "ימ", "ות", "ه", "ات", "ها", "ین", "ون", "ی")
)


def camel_case_names(text: str) -> Iterator[str]:
    """Yield each word of a text that has a capital inside it, such as `renewSessionTicket`."""
    end, shape = 0, text.encode("ascii", "replace").translate(_SHAPES) + b" "
    while hump := _HUMP.search(shape, end):
        start = shape.rfind(b" ", 0, hump.start()) + 1
        end = shape.find(b" ", start)
        if end - start <= _LONGEST_WORD:
            yield text[start:end]


@lru_cache(20_000)
def name_parts(name: str) -> tuple[str, ...]:
    """Return the words of a camelCase name in lower case: `http` and `server` for `HTTPServer`."""
    parts = (part.lower() for part in _NAME_PART.findall(name))
    return tuple(part for part in parts if _SHORTEST_PART <= len(part) < len(name))


def tails(word: str) -> list[str]:
    """Return each end of a folded word that could be the rest of a compound."""
    plain = unaccented(word) if word.isalpha() and len(word) <= _LONGEST_WORD else ""
    return [plain[at:] for at in range(_SHORTEST_PART, len(plain) - _SHORTEST_TAIL + 1)]


def is_prefixing(text: str) -> bool:
    """Return whether a text has Hebrew or Arabic script, which join small words to the next."""
    return not text.isascii() and _PREFIXING.search(beyond_ascii(text)) is not None


def without_prefixes(word: str) -> list[str]:
    """Return what a folded Arabic or Hebrew word may be, once a prefix is taken off."""
    if not is_prefixing(word):
        return []
    plain = unaccented(word)
    prefixes = _PREFIXES["hebrew" if word[0] < "\u0600" else "arabic"]
    rests = ((plain[len(prefix) :], prefix) for prefix in prefixes if plain.startswith(prefix))
    # Only the Arabic article is sure enough to leave two letters.
    return [rest for rest, prefix in rests if len(rest) >= _SHORTEST_PART - (prefix == "ال")]


def roots(plain: str) -> list[str]:
    """Return an unaccented word, and what is left of it without an ending."""
    shortest = _SHORTEST_TAIL if plain.isascii() else _SHORTEST_PART
    cut = (plain.removesuffix(ending) for ending in sorted(_ENDINGS))
    return list(dict.fromkeys(root for root in cut if root == plain or len(root) >= shortest))


def opens(part: str, word_roots: Iterable[str]) -> bool:
    """Return whether a part is one of these roots with an ending, or with another word after it."""
    return any(
        part[len(root) :] in _ENDINGS or (len(root) > _SHORTEST_TAIL <= len(part) - len(root))
        for root in word_roots
        if part.startswith(root)
    )


def halves(word: str) -> Iterator[tuple[str, str]]:
    """Yield each way to read a word as a compound of two, which may be joined by an s or an n."""
    for at in range(_SHORTEST_TAIL, min(len(word), _LONGEST_WORD) - _SHORTEST_TAIL + 1):
        head, tail = word[:at], word[at:]
        yield head, tail
        if head[-1] in "sn" and at > _SHORTEST_TAIL:
            yield head[:-1], tail
