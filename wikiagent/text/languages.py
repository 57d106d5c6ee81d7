"""Guesses the language of a question, a source or a whole vault from its stop words."""

import re
from collections import Counter
from collections.abc import Iterable

from wikiagent.text.scripts import beyond_ascii
from wikiagent.text.stopwords import BY_LANGUAGE, STOP_WORDS
from wikiagent.text.words import LATIN_LANGUAGES, TELLING_LETTERS, split

# Japanese before Chinese, whose characters it shares.
_SCRIPTS = {
    "ja": "[\u3040-\u30ff]", "ko": "[\uac00-\ud7af]", "zh": "[\u4e00-\u9fff]",
    "el": "[ά-ώ]{4}", "ar": "[\u0620-\u064a]{3}", "he": "[\u05d0-\u05ea]{3}",
    "hi": "[\u0904-\u0939]", "th": "[\u0e01-\u0e2e]",
}  # fmt: skip
_LEAST_SIGNS = 5
_LEAST_STOP_WORDS = 3
_ONE_PAGE_IN = 20


def guess_languages(text: str) -> list[str]:
    """Return the Latin-script languages that best fit a text, however short. Several may tie."""
    votes = _stop_word_counts(split(text), LATIN_LANGUAGES)
    if letters := set(beyond_ascii(text).lower()):
        for code, own in TELLING_LETTERS.items():
            votes[code] += not letters.isdisjoint(own)
    most = max(votes.values())
    return [code for code, count in votes.items() if count == most > 0]


def languages_of(text: str, vault: tuple[str, ...]) -> tuple[str, ...]:
    """Return the languages, other than English, that a source may be in. The vault's come first."""
    text = text[:3000]
    # Only Latin letters tell anything, and other scripts are slow to split.
    if len(beyond_ascii(text)) > len(text) // 50:
        text = re.sub("[^\0-\u036f]+", " ", text)
    guessed = guess_languages(text)
    if guessed == ["en"]:
        return ()
    known = [code for code in vault if code != "en"]
    return tuple(known or (guessed if "en" not in guessed else ()))


def vault_languages(texts: Iterable[str]) -> list[str]:
    """Return the languages of a sample of pages, most used first. English if none shows."""
    votes = Counter(code for text in texts if (code := _page_language(text)))
    found = [code for code, count in votes.most_common(4) if count * _ONE_PAGE_IN >= votes.total()]
    # Pages in another script still name things in English, which search should stem.
    if all(code in _SCRIPTS for code in found):
        found.append("en")
    return found


def _page_language(text: str) -> str | None:
    """Return a page's language, in any script. It goes into the settings, so it must be clear."""
    for code, signs in _SCRIPTS.items():
        if len(re.findall(signs, text)) >= max(_LEAST_SIGNS, len(text) // 50):
            return code
    words = set(re.findall(r"[^\W\d_]{2,}", text.lower()))
    scores = _stop_word_counts(words, BY_LANGUAGE)
    best = max(scores, key=scores.__getitem__)
    return best if scores[best] >= _LEAST_STOP_WORDS else None


def _stop_word_counts(words: Iterable[str], codes: Iterable[str]) -> dict[str, int]:
    found = STOP_WORDS.intersection(words)
    return {code: len(found & BY_LANGUAGE[code]) if code in BY_LANGUAGE else 0 for code in codes}
