"""Splits text in any script into words, and stems them so that inflected forms match."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache, lru_cache
from itertools import filterfalse, pairwise
from typing import Any, NamedTuple

from wikiagent.text.scripts import UNSPACED_OR_HANGUL
from wikiagent.text.stopwords import BY_LANGUAGE

# Snowball stemmers by language code, with the script that each one reads.
_STEMMERS = {
    "LATIN": {
        "ca": "catalan", "cs": "czech", "da": "danish", "de": "german", "en": "english",
        "eo": "esperanto", "es": "spanish", "et": "estonian", "eu": "basque", "fi": "finnish",
        "fr": "french", "ga": "irish", "hu": "hungarian", "id": "indonesian", "it": "italian",
        "lt": "lithuanian", "nb": "norwegian", "nl": "dutch", "no": "norwegian", "pl": "polish",
        "pt": "portuguese", "ro": "romanian", "sr": "serbian", "sv": "swedish", "tr": "turkish",
    },
    "CYRILLIC": {"ru": "russian", "sr": "serbian"},
    "ARABIC": {"ar": "arabic", "fa": "persian"},
    "DEVANAGARI": {"hi": "hindi", "ne": "nepali"},
    "GREEK": {"el": "greek"},
    "ARMENIAN": {"hy": "armenian"},
    "TAMIL": {"ta": "tamil"},
}  # fmt: skip
LATIN_LANGUAGES = tuple(_STEMMERS["LATIN"])
# Letters that give a language away when the vault does not name it.
TELLING_LETTERS = {
    "pl": "ąćęłńśźż", "de": "äöüß", "es": "ñ¿", "fr": "èêœç", "pt": "ãõ", "cs": "ěřů",
    "tr": "ğış", "ro": "ășț", "hu": "őű", "sv": "å",
}  # fmt: skip

# `\w` leaves out combining marks, which would cut Hindi or decomposed French words apart.
_MARKS = "\u0300-\u036f\u0591-\u05bd\u05c1\u05c2\u0610-\u061a\u064b-\u065f\u0670"
_MARKS += "\u0900-\u0963\u0966-\u0df3"
_SPACED = rf"[A-Za-z](?:\+\+|#)(?![A-Za-z0-9])|(?:[^\W_{UNSPACED_OR_HANGUL}]+|[{_MARKS}]+)+"
_ASCII_WORD = re.compile(r"[A-Za-z](?:\+\+|#)(?![A-Za-z0-9])|[A-Za-z0-9]+")
_LANGUAGE_NAME = re.compile(r"[+#](?<=[A-Za-z].)(?<![A-Za-z0-9]..)(?:(?<=#)|\+)")  # C++, F#
_ASCII_FOLD = bytes(c if c > 127 or chr(c).isalnum() else 32 for c in range(256)).lower()
# An exponent or a footnote's mark is a word of its own: 10⁶ is not 106. But m² is m2, and CO₂ CO2.
_RAISED = "⁰¹²³⁴-⁹"
_SHIFTED = (
    rf"(?=[{_RAISED}])(?:(?<=[0-9])|(?<=[^\W\d{_RAISED}]{{3}}))"
    rf"|(?=[₀-₉])(?<=[0-9])|(?<=[{_RAISED}])(?=[0-9])"
)
# Arabic and Persian keyboards have different letters for the same sounds, and a tatweel only
# stretches a word. Hebrew letters change their form at a word's end.
_PLAIN = {
    **str.maketrans({"ł": "l", "ø": "o", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"}),
    **str.maketrans("يىكةۀٱךםןףץ", "ییکههاכמנפצ", "ـ"),
}
_STEM_LENGTH = 6


class Word(NamedTuple):
    """A word's place and stems. Two words are forms of each other when they share a stem."""

    start: int
    end: int
    stems: tuple[str, ...]


def fold(word: str) -> str:
    """Return a word without the differences of letter case and Unicode form.

    This is the widest folding: `ﬁ` is `fi` and `²` is `2`. `vault/names.py` lists the others.
    """
    if word.isascii():
        return word.lower()
    return unicodedata.normalize("NFKC", word).casefold().replace("i\u0307", "i")


def unaccented(word: str) -> str:
    """Return a folded word without its accents, as it is typed on an English keyboard."""
    if word.isascii() or word[0] > "\u1fff" or "\u0900" <= word[0] < "\u1e00":
        return word
    letters = unicodedata.normalize("NFD", word)
    return "".join([c for c in letters if not unicodedata.combining(c)]).translate(_PLAIN) or word


def is_unspaced(word: str) -> bool:
    """Return whether a word is matched character by character, as Chinese and Korean are."""
    return word[0] >= "\u0e01" and _unspaced().match(word) is not None


def spans(text: str) -> list[tuple[int, int]]:
    """Return the span of each word. In an unspaced script each character counts as one."""
    pattern = _ASCII_WORD
    if not text.isascii():
        pattern = _spaced_word() if _all_spaced(_spaced_word().findall(text)) else _word()
        if cuts := [cut.start() for cut in re.finditer(_SHIFTED, text)]:
            parts = pairwise([0, *cuts, len(text)])
            return [match.span() for part in parts for match in pattern.finditer(text, *part)]
    return [match.span() for match in pattern.finditer(text)]


def split(text: str) -> list[str]:
    """Split a text into folded words. Unspaced text gives each character and adjacent pair."""
    signs = ("+" in text and "++" in text) or ("#" in text and "#" in text.lstrip("#"))
    if signs and _LANGUAGE_NAME.search(text):
        return _split(text)
    # Cutting at ASCII punctuation as bytes is ten times as fast as any pattern.
    chunks = text.encode("utf-8", "replace").translate(_ASCII_FOLD).decode().split()
    if text.isascii():
        return chunks
    found, at = [], 0
    for chunk in filterfalse(str.isascii, chunks):
        end = chunks.index(chunk, at)
        found += chunks[at:end]
        found += _split_cached(chunk) if len(chunk) < 30 else _split(chunk)
        at = end + 1
    return found + chunks[at:]


def _split(text: str) -> list[str]:
    text = fold(text if text.isascii() else re.sub(_SHIFTED, " ", text))
    found: list[str] = (_ASCII_WORD if text.isascii() else _spaced_word()).findall(text)
    if _all_spaced(found):
        return found
    found = []
    for word, run in _word_or_run().findall(text):
        if word:
            found.append(word)
        else:
            both = [""] * (2 * len(run) - 1)
            both[::2] = run
            both[1::2] = map(str.__add__, run, run[1:])
            found += both
    return found


_split_cached = lru_cache(30_000)(_split)


class Analyser:
    """Stems words by their script and by the vault's languages (codes such as `en` or `pt-BR`)."""

    def __init__(self, languages: Iterable[str] = ()) -> None:
        codes = [re.split("[-_]", language.lower())[0] for language in languages]
        self.languages = tuple(dict.fromkeys(codes or ["en"]))
        # Cyrillic stop words cannot be mistaken for words of a Latin-script language.
        self.stop_words = frozenset().union(
            *(BY_LANGUAGE.get(code, ()) for code in (*self.languages, "ru", "uk"))
        )
        self._stems: dict[bool, dict[str, tuple[str, ...]]] = {True: {}, False: {}}

    def stems(self, word: str, *, cut: bool = True) -> tuple[str, ...]:
        """Return the stems of one folded word: one for each language that it could be in.

        With `cut`, stems other than English are shortened, since Snowball leaves some endings on.
        """
        known = self._stems[cut].get(word)
        if known is None:
            names = _stemmer_names(word[0], self.languages) if len(word) > 2 else ()
            if not word.isascii() and not set(word).isdisjoint(TELLING_LETTERS["pl"]):
                names = (*names, "polish")
            stems = []
            for name in names:
                stem = _stemmer(name).stemWord(word) or word
                short = cut and name != "english" and stem.isalpha()
                stems.append(stem[:_STEM_LENGTH] if short else stem)
            known = self._stems[cut][word] = tuple(dict.fromkeys(stems)) or (word,)
        return known

    def terms(self, text: str) -> list[str]:
        """Return every stem of every word, in order."""
        return [stem for word in split(text) for stem in self.stems(word)]

    def query_terms(self, text: str) -> list[str]:
        """Return the distinct stems of a text, without stop words unless it has nothing else."""
        words = split(text)
        telling = [word for word in words if word not in self.stop_words] or words
        return list(dict.fromkeys(stem for word in telling for stem in self.stems(word)))

    def words(self, text: str) -> list[Word]:
        """Return each word with its place. In an unspaced script each character counts as one."""
        return [Word(start, end, self.stems(fold(text[start:end]))) for start, end in spans(text)]


@cache
def _stemmer(name: str) -> Any:
    try:
        import Stemmer
    except ImportError:
        # The same algorithms in pure Python, for a Python that PyStemmer has no wheel for.
        import snowballstemmer

        return snowballstemmer.stemmer(name)
    return Stemmer.Stemmer(name, 0)


@cache
def _stemmer_names(letter: str, languages: tuple[str, ...]) -> tuple[str, ...]:
    script = unicodedata.name(letter, "").partition(" ")[0]
    known = _STEMMERS.get(script, {})
    names = tuple(known[code] for code in languages if code in known)
    return names or (("english",) if script == "LATIN" else tuple(known.values())[:1])


def _all_spaced(words: list[str]) -> bool:
    return max("".join(words), default="") < UNSPACED_OR_HANGUL[0]


# Wide character classes take milliseconds to compile, so each waits for a text that needs it.
@cache
def _unspaced() -> re.Pattern[str]:
    return re.compile(f"[{UNSPACED_OR_HANGUL}]")


@cache
def _spaced_word() -> re.Pattern[str]:
    return re.compile(_SPACED.replace(UNSPACED_OR_HANGUL, ""))


@cache
def _word() -> re.Pattern[str]:
    return re.compile(rf"{_SPACED}|[^\W_]|[\u0e31-\u0ecd\u102b-\u103e\u17b6-\u17d3]")


@cache
def _word_or_run() -> re.Pattern[str]:
    return re.compile(f"({_SPACED})|([{UNSPACED_OR_HANGUL}]+)")
