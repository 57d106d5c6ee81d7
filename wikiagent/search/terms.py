"""Parses a query: which words of the vault stand for each of its words, and with what weight."""

import math
import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from wikiagent.search import store
from wikiagent.search.reader import Reader
from wikiagent.text import word_parts
from wikiagent.text.irregular import other_forms
from wikiagent.text.languages import guess_languages
from wikiagent.text.typos import slips_of
from wikiagent.text.words import Analyser, is_unspaced, split, unaccented

# How much a word of the vault counts for, by how it is related to the word that was asked for.
EXACT, INFLECTED, CORRECTED, SIMILAR = 1.0, 0.85, 0.7, 0.4
_INSIDE, _PREFIXED = 0.5, 0.8  # As a part of a name or a compound; with or without a prefix.
# Outside English, endings are long and stemmers miss many, so a long common start is enough.
_LONG_ROOT, _SAME_ROOT = 5, 0.6
_SHARED_LETTERS, _SHARED_PART = 4, 0.7
_SHORTEST_TYPO, _LONGEST_TYPO, _MOST_TYPOS = 5, 24, 8
_MOST_SPLIT = 30  # The words of a longer query are not taken apart.
# A pair of characters repeats what its two characters already scored.
_PAIR = 0.5
_WITH_STOP_WORD = 0.4
# Stop words for text with no spaces. Answers lack them, so they would weigh the most.
_QUESTION_WORDS = (
    "[为為]?什[么麼]|怎[么麼][样樣]?|怎[样樣]|如何"
    "|是否|多少|哪[些个個里裡一]?|[谁誰吗嗎呢]|[でま]すか"
)
_PHRASE = re.compile(r'(?<!\w)["“„«]([^"“”„«»]+)["”“»](?!\w)', re.ASCII)


class Term(NamedTuple):
    """A word of the query. `forms` gives what each matching word of the vault counts for."""

    word: str
    forms: dict[str, float]
    weight: float
    found: bool
    correction: str | None = None


class ParsedQuery(NamedTuple):
    """A query as it was understood. Each of `phrases` must occur as written."""

    text: str
    terms: list[Term]
    phrases: list[list[str]]
    stop_words: frozenset[str]
    pairs: dict[tuple[str, str], float]
    """Words that it has side by side, a stop word among them or not, each pair with a weight."""


def parse_query(text: str, reader: Reader, languages: tuple[str, ...]) -> ParsedQuery:
    """Turns a query into weighted terms, and corrects typing slips.

    Nothing in a query is syntax but a pair of double quotes around whole words.
    """
    words = split(text if text.isascii() else re.sub(_QUESTION_WORDS, " ", text)) or split(text)
    own = Analyser(languages)
    # One foreign-looking word ("die", "son") is too little to overrule the vault's languages.
    guessed = guess_languages(text) if len(words) > 2 or not text.isascii() else []
    if set(guessed) & set(own.languages):
        guessed = []
    analyser = Analyser([*own.languages, *guessed]) if guessed else own
    phrases = [phrase for quoted in _PHRASE.findall(text) if (phrase := split(quoted))]
    # In capitals, "IT", "US" and "WHO" are names.
    names = set() if text.isupper() else set(split(" ".join(re.findall(r"\b[A-Z]{2,}\b", text))))
    telling = [word for word in words if word not in analyser.stop_words or word in names]

    terms = []
    typos = 0
    asked = list(dict.fromkeys(telling or words))
    for word in asked:
        forms = forms_of(word, reader, analyser)
        passages = _passages_with(forms, reader)
        # A word is no commoner for being inside others, unless it is nowhere else.
        if wholes := _wholes(word, reader, analyser):
            forms |= {w: share for w, share in wholes.items() if share > forms.get(w, 0)}
            if not passages or word_parts.is_prefixing(word):
                passages = _passages_with(forms, reader)
        found = passages > 0 or _in_a_name(forms, reader)
        correction = None
        if not found and typos < _MOST_TYPOS and not any(word in phrase for phrase in phrases):
            typos += 1
            if correction := _correction(word, reader):
                forms = forms_of(correction, reader, analyser)
                forms = {form: share * CORRECTED for form, share in forms.items()}
                passages = _passages_with(forms, reader)
        if not correction and len(asked) < _MOST_SPLIT:
            parts = _parts_of(word, text, reader, analyser)
            if parts and not _is_written(forms, reader):
                asked += [part for part in dict.fromkeys(parts) if part not in asked]
        weight = math.log(1 + (reader.size - passages + 0.5) / (passages + 0.5))
        if len(word) == 2 and is_unspaced(word):
            weight *= _PAIR
        terms.append(Term(word, forms, weight, found or correction is not None, correction))
    weights = {term.word: term.weight for term in terms}
    pairs = {
        (a, b): min(known) * (1 if len(known) == 2 else _WITH_STOP_WORD)
        for a, b in pairwise(words)
        if (known := [weights[word] for word in (a, b) if word in weights])
        and not (is_unspaced(a) or is_unspaced(b))
    }
    return ParsedQuery(text, terms, phrases, analyser.stop_words, pairs)


def forms_of(
    word: str, reader: Reader, analyser: Analyser, *, similar: bool = True
) -> dict[str, float]:
    """Returns the vault's words that stand for `word`, each with what it counts for.

    Without `similar`, only its inflections are looked for, which is far quicker.
    """
    if is_unspaced(word) or not word[0].isalpha() or (not word[-1].isalpha() and word.isascii()):
        return {word: EXACT}
    forms = _related(word, reader, analyser, similar)
    for rest in word_parts.without_prefixes(word) if similar else ():
        for other, share in _related(rest, reader, analyser, similar).items():
            forms[other] = max(forms.get(other, 0), share * _PREFIXED)
    if "en" in analyser.languages:
        plain, *others = other_forms(word) or [word]
        if plain != word:
            others += _related(plain, reader, analyser, similar=False)
        forms |= {other: INFLECTED for other in others if other != word}
    return forms


def _related(word: str, reader: Reader, analyser: Analyser, similar: bool) -> dict[str, float]:
    """Returns the indexed words that share a stem or, if `similar`, a long start with `word`."""
    forms = {word: EXACT}
    plain = unaccented(word)
    stems = {unaccented(stem) for stem in analyser.stems(word, cut=False)}
    plain_english = analyser.languages == ("en",) and word.isascii()
    shared = min(_shared(plain, stem) for stem in stems)
    start = plain[: max(2, min(shared, _SHARED_LETTERS))]
    # A word begins as its stem does, but for the stem's last letters.
    root = max(start, plain[: max(shared - (1 if plain_english else 2), 0)], key=len)
    prefix = plain + store.ACCENT if len(plain) <= 2 else start if similar else root
    for indexed in reader.starting("words", prefix) + reader.starting("names", prefix):
        bare, _, other = indexed.partition(store.ACCENT)
        other = other or bare
        if other in forms or other in analyser.stop_words:
            continue
        own = analyser.stems(other, cut=False) if bare.startswith(root) else ()
        if bare == plain or any(unaccented(stem) in stems for stem in own):
            forms[other] = INFLECTED
        elif not similar:
            continue
        elif _shared(plain, bare) >= _LONG_ROOT and not plain_english:
            forms[other] = _SAME_ROOT
        elif _shared(plain, bare) >= max(
            _SHARED_LETTERS, _SHARED_PART * min(len(plain), len(bare))
        ):
            forms[other] = SIMILAR
    return forms


def _wholes(word: str, reader: Reader, analyser: Analyser) -> dict[str, float]:
    """Returns the indexed words that have `word` inside them, each with what it counts for."""
    if len(word) < 2 or is_unspaced(word) or word in analyser.stop_words:
        return {}
    plain = unaccented(word)
    roots = [
        r for each in (plain, *word_parts.without_prefixes(word)) for r in word_parts.roots(each)
    ]
    stems = set(analyser.stems(plain, cut=False))
    share = _PREFIXED if word_parts.is_prefixing(word) else _INSIDE
    wholes = {}
    for start in {root[:_SHARED_LETTERS] for root in roots}:
        for indexed in reader.starting("parts", start):
            part, _, whole = indexed.partition(store.INSIDE)
            same = word_parts.opens(part, roots) or stems.intersection(
                analyser.stems(part, cut=False)
            )
            # A deleted passage may have been the only one to show the word's parts.
            if same and whole not in wholes and reader.count(store.any_of("parts", [indexed])):
                wholes[whole] = share
    return dict(sorted(wholes.items()))


def _parts_of(word: str, text: str, reader: Reader, analyser: Analyser) -> Sequence[str]:
    """Returns the words that make up a name or a compound of the query, to be searched as well."""
    for name in word_parts.camel_case_names(text):
        if name.lower() == word:
            return [p for p in word_parts.name_parts(name) if p not in analyser.stop_words]

    def count(part: str) -> int:
        return 0 if part in analyser.stop_words else _passages_with({part: EXACT}, reader)

    if word_parts.COMPOUNDING.isdisjoint(analyser.languages):
        return ()
    readings = [(count(a) and count(a) * count(b), (a, b)) for a, b in word_parts.halves(word)]
    return max(readings)[1] if readings and max(readings)[0] else ()


def _shared(one: str, other: str) -> int:
    """Counts the letters that two words have in common at their start."""
    for count, (a, b) in enumerate(zip(one, other, strict=False)):
        if a != b:
            return count
    return min(len(one), len(other))


def _passages_with(forms: dict[str, float], reader: Reader) -> int:
    return reader.count(store.any_of("words", list(map(store.token, forms))))


def _is_written(forms: dict[str, float], reader: Reader) -> bool:
    """Tells whether the vault has the word itself, and not only its like."""
    close = {form: share for form, share in forms.items() if share >= INFLECTED}
    return _passages_with(close, reader) > 0 or _in_a_name(close, reader)


def _in_a_name(forms: dict[str, float], reader: Reader) -> bool:
    return reader.count(store.any_of("names", list(map(store.token, forms)))) > 0


def _correction(word: str, reader: Reader) -> str | None:
    """Returns the commonest word of the vault that is one typing slip away, if any."""
    if not _SHORTEST_TYPO <= len(word) <= _LONGEST_TYPO or not word.isalpha():
        return None
    plain = unaccented(word)
    block = ord(plain[0]) & ~0x7F
    letters = [c for c in map(chr, range(block, block + 0x80)) if c.isalpha() and c == c.lower()]
    slips = slips_of(plain, letters)
    counts: dict[str, int] = {}
    for field in ("words", "names"):
        near = {slip for slip in slips if reader.may_have(field, slip)}
        near.update(
            indexed
            for indexed in reader.starting(field, plain[:2])
            if indexed.partition(store.ACCENT)[0] in slips
        )
        for indexed in near:
            if passages := reader.count(store.any_of(field, [indexed])):
                counts.setdefault(indexed.rpartition(store.ACCENT)[2], passages)
    return min(counts, key=lambda other: (-counts[other], other), default=None)
