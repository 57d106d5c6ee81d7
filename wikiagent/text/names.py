"""Tells when two names are the same name: Policy and Policies, Kraków and Krakow."""

import unicodedata

from wikiagent.text.plurals import singular
from wikiagent.text.words import fold, spans, unaccented

_COMPANY = ("inc", "corp", "corporation", "ltd", "llc", "gmbh", "plc")


def name_key(name: str) -> str:
    """Return a key that is equal for two names of one thing.

    It ignores case, spacing, punctuation, accents, plurals, a leading "the" and a closing "Inc".
    The catalog stores it: after a change, rename the extension in `page_index.py` and the memo
    in `duplicate_page.py`.
    """
    return "".join(name_words(name))


def name_words(name: str) -> list[str]:
    """Return the words that `name_key` joins."""
    name = fold(name)
    words = [unaccented(name[start:end]) for start, end in spans(name)] or _symbols(name)
    if len(words) > 1 and words[0] == "the":
        del words[0]
    if len(words) > 1 and words[-1] in _COMPANY:
        del words[-1]
    # A number keeps its bounds, so that 1.11 is not 11.1.
    return [
        f"{word}." if word[-1].isdigit() and after[:1].isdigit() else singular(word)
        for word, after in zip(words, [*words[1:], ""], strict=False)
    ]


def _symbols(name: str) -> list[str]:
    """Return the signs of a name that has no letters, such as an emoji."""
    return [sign for sign in name if unicodedata.category(sign).startswith("S")]
