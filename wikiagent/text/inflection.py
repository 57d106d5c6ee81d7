"""Tells when two words are forms of one name: Kraków and Krakowie, Иван and Ивана."""

import re
from collections.abc import Collection
from functools import lru_cache

from wikiagent.text.plurals import singular
from wikiagent.text.words import Analyser, fold, unaccented

# A stemmer is made for common nouns, and often gives the cases of a name different stems.
_ENDINGS = (
    "a e i o u y s em om ie ia iu ii ej ow ach ami owi ego emu iej iego iemu ich ych im ym imi ymi "
    "en er es а е и о у ы ю я ь ом ем ои еи ов ев ам ям ах ях ые ыи ии ие ия ию ая ую ое ых их ым "
    "им ами ями ого его ому ыми ими"
)
_FLEETING_VOWEL = r"(?<=\w\w)(?:i?e|[ое])(?=[kcкц]$)"
# Ивана Петрова is a man's genitive, so a woman's name is known only by its other cases.
_WOMAN = r"\w+[ая] \w+(?:[оеё]ва|[иы]на|ая)|\w+a \w+[sczd]ka"
_WOMAN_DECLINED = r"\w+ \w+(?:ой|ую|kiej|ką)"
_CONSONANT = r"(?<![aeiouyąę])(?<![eiyo]m|ch|ów|ej)"
_PLAIN = (
    r"\w+ \w+(?:[оеё]в|[иы]н|[сц]кий)"
    rf"|[A-ZĆŁŚŹŻ]\w+(?:{_CONSONANT} \w+[scz]ki|(?:a|{_CONSONANT}) \w+{_CONSONANT})"
)


@lru_cache(maxsize=200_000)
def roots(word: str, languages: tuple[str, ...]) -> frozenset[str]:
    """Return a word's possible roots. Two words are forms of each other if they share one."""
    folded = fold(word)
    bare = unaccented(folded)
    if len(bare) < 3 or not bare.isalpha() or (bare.isascii() and not languages):
        return frozenset([singular(bare)])
    found = {bare, re.sub(_FLEETING_VOWEL, "", bare)}
    found.update(bare.removesuffix(end) for end in _ENDINGS.split() if len(bare) - len(end) >= 3)
    stems = _analyser(languages).stems(folded, cut=False)
    return frozenset(found.union(unaccented(stem) for stem in stems if len(stem) > 3))


def plain_case(forms: Collection[str]) -> str | None:
    """Return the nominative among several cases of a Russian or Polish name, if it is there."""
    if len(forms) < 2:
        return None
    woman = any(re.fullmatch(_WOMAN_DECLINED, form) for form in forms)
    plain = [f for f in forms if re.fullmatch(_PLAIN, f) or (woman and re.fullmatch(_WOMAN, f))]
    return plain[0] if len(plain) == 1 and plain[0].istitle() else None


@lru_cache
def _analyser(languages: tuple[str, ...]) -> Analyser:
    return Analyser(languages)
