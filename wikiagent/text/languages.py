"""Guesses a vault's languages from a sample of its pages."""

import re
from collections import Counter
from collections.abc import Iterable

from wikiagent.text.stopwords import BY_LANGUAGE

# Japanese before Chinese, whose characters it shares.
_SCRIPTS = {
    "ja": "[\u3040-\u30ff]", "ko": "[\uac00-\ud7af]", "zh": "[\u4e00-\u9fff]",
    "el": "[ά-ώ]{4}", "ar": "[\u0620-\u064a]{3}", "he": "[\u05d0-\u05ea]{3}",
    "hi": "[\u0904-\u0939]", "th": "[\u0e01-\u0e2e]",
}  # fmt: skip
_LEAST_SIGNS = 5
_LEAST_STOP_WORDS = 3
_ONE_PAGE_IN = 20


def languages(texts: Iterable[str]) -> list[str]:
    """Most used first. English where nothing else shows."""
    votes = Counter(code for text in texts if (code := _language(text)))
    found = [code for code, count in votes.most_common(4) if count * _ONE_PAGE_IN >= votes.total()]
    # Pages in another script still name things in English, which search should stem.
    if all(code in _SCRIPTS for code in found):
        found.append("en")
    return found


def _language(text: str) -> str | None:
    for code, signs in _SCRIPTS.items():
        if len(re.findall(signs, text)) >= max(_LEAST_SIGNS, len(text) // 50):
            return code
    words = set(re.findall(r"[^\W\d_]{2,}", text.lower()))
    scores = {code: len(words.intersection(stop)) for code, stop in BY_LANGUAGE.items()}
    best = max(scores, key=scores.__getitem__)
    return best if scores[best] >= _LEAST_STOP_WORDS else None
