"""Reads what a question asks for: which thing exactly, what kind of value, and when."""

import math
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from wikiagent.search import store
from wikiagent.search.reader import Reader
from wikiagent.search.terms import INFLECTED, SIMILAR, ParsedQuery, Term
from wikiagent.text.dates import find_dates, is_over, month_number
from wikiagent.text.words import split

Figure = Literal["", "time", "version", "number"]

# Words that ask for the present state of a thing, and do not say which thing.
_ASKING = frozenset(
    """status state current currently latest now still today nowadays days yet anymore already
    decide decided decision conclude concluded happen happened happening going ahead want wanted
    plan planned get got use used using make made need keep keeping say said called back ago
    originally previously first team people thing things really actually right stand land landed
    go goes went gets getting give gives take takes come comes put look see know think tell ask
    asked wants needs uses makes meant mean means supposed able allowed possible required ready
    new old often long well good best way ways one ones something someone somewhere else ever
    always never even only instead without out up off over down around away rid several few
    whatever whichever rather either like kind sort exactly please us let lets end ended finally
    eventually done meet work works working become becoming became change changed changes""".split()  # noqa: SIM905
)
_FIGURE_WORDS = ("time", "run", "runs", "start", "starts", "last", "big", "large", "fast")
SMALL_VAULT = 200
"""A word's rarity is judged as if the vault had so many passages more."""
_NAMING, _ONLY_ASKING = 1.5, 0.35
_FLATTER = 0.8  # In a question, a rare word is often only the asker's own way of putting it.

# The patterns are compiled at first use. The first three kinds are series of documents.
_KINDS = ("rfc", "adr", "pep", "issue", "pr", "ticket", "bug", "proposal")
_NUMBERED = (
    rf"(?<![\w.])(?:([A-Z][A-Za-z]+|{'|'.join(_KINDS)})[ -]?#?|#)(\d{{1,7}})(?![\w-]|[.:,/]\d)"
)
_VERSION = r"(?<![\w.$€£])v?(\d+(?:\.\d+)+)(?![\w%]|\.\w)"
_CODE = r"`([^`]{2,60})`|\b([^\W_]+(?:_[^\W_]+)+|[a-z]{2,}\d{2,}[a-z]*)\b"
_YEAR = (
    r"(?i)\b(?:in|during|as of|(?:end|start) of|around|im jahr|en|w|в) (?:(?:early|late|mid)[ -])?"
    r"(?P<year>(?:19|20)\d\d)\b(?=(?: (?P<after>[^\W\d]+))?)"
)
_WANTS_NAME = r"(?i)^\W*(?:who|where|which|what (?!is|are|was|were|do|did|should|will|hap|has))"
_FOCUS = r"(?i)\b(?:how many|how much|which|what) (\w+)"
_AT_FIRST = (
    r"(?i)\b(?:originally|initially|at first|at the (?:start|beginning)|first (?:us|cho|pro|int))"
)
_BEFORE = r"(?i)\b(?:did|was|were)\b.*\b(before\b.*)"
_PAST = (
    r"(?i)\b(?:previously|formerly|(?:we|it|they|i|you) used to|did \w+ use to"
    r"|back (?:in|then|when)|at the time|earlier"
    r"|prior to|früher|vorher|wcześniej|раньше)\b"
    r"|^\W*(?:when|what year|which year|on what date) (?:did|was|were)\b|^\W*since when"
)
_FIGURES: dict[Figure, str] = {
    "time": r"(?i)\b(?:what time|time of day|when (?:does|do|is|are) .*(?:run|start|open|close))"
    r"|\btime\W*$",
    "version": r"(?i)\b(?:wh(?:at|ich)|minimum|oldest|newest)\b(?: \S+){0,4} "
    r"(?:version|release)s?\b",
    "number": r"(?i)\bhow (?:many|much|long|often|old|big|large|fast)\b",
}


class Identifier(NamedTuple):
    """What names one thing exactly, such as `RFC 82` or `v2.1`. Only the whole of it matches."""

    text: str
    pattern: str

    def occurs_in(self, text: str) -> bool:
        return re.search(self.pattern, text, re.IGNORECASE) is not None


class Asked(NamedTuple):
    """A question as it was understood."""

    request: ParsedQuery
    weights: list[float]
    """For each of its terms, how much it says of the subject. They add up to 1."""
    meanings: dict[str, list[tuple[int, float]]]
    """For each word of the vault that stands for some of its terms: their indexes, and how well."""
    identifiers: list[Identifier]
    names: list[str]
    """Its capitalised words, as typed."""
    figure: Figure
    """The kind of figure that an answer must have, if any."""
    wants_name: bool
    period: str
    """The year or month that it asks about, if any."""
    past: bool
    at_first: bool
    """Whether it asks how things began."""

    @property
    def named_terms(self) -> list[int]:
        """The indexes of the terms that are its names."""
        words = split(" ".join(self.names))
        return [at for at, term in enumerate(self.request.terms) if term.word in words]

    def weight(self, shares: Mapping[int, float]) -> float:
        """Return how much of the question these terms are, from 0 to 1."""
        return math.fsum([self.weights[term] * share for term, share in shares.items()])


def read_question(request: ParsedQuery, reader: Reader, languages: Sequence[str]) -> Asked:
    """Work out what a question asks for, and weigh its terms for finding statements."""
    text = request.text
    period, when = _period(request, languages)
    rest = text.replace(when, " ") if when else text
    identifiers = _identifiers(rest, request.stop_words, languages)
    names = [] if text.istitle() or text.isupper() else _names(rest, request.stop_words)
    exact = {word for each in identifiers for word in split(each.text)}
    figure: Figure = next((kind for kind, asks in _FIGURES.items() if re.search(asks, text)), "")
    # In "What did we use before PostgreSQL?", the name is what the answer lacks.
    before = re.search(_BEFORE, text)
    timely = set(split(f"{when} {before[1] if before else ''}"))
    names = [name for name in names if timely.isdisjoint(split(name))]
    named = set(split(" ".join(names)))
    asking = _ASKING | timely | set(_FIGURE_WORDS if figure else ())
    asking -= set(split(" ".join(re.findall(r"\w+(?:-\w+)+", rest))))  # As in "let-else".
    # "How much memory" and "which licence" say what the answer is a value of.
    named |= set(split(" ".join(re.findall(_FOCUS, text)))) - asking
    # In a small vault every word that occurs is common, and an absent one would outweigh them all.
    floor = math.log((reader.size + SMALL_VAULT + 1) / (reader.size + 1))

    def weigh(term: Term) -> Term:
        share = _NAMING if term.word in exact | named else 1
        if share == 1 and term.word in asking:
            share = _ONLY_ASKING
        return term._replace(weight=share * (term.weight + floor) ** _FLATTER)

    terms = [weigh(term) for term in _with_other_spellings(request, reader)]
    meanings = defaultdict(list)
    for index, term in enumerate(terms):
        for form, share in term.forms.items():
            meanings[form].append((index, share))
    total = math.fsum(term.weight for term in terms) or 1
    at_first = bool(before or re.search(_AT_FIRST, text))
    return Asked(
        request._replace(terms=terms),
        [term.weight / total for term in terms],
        dict(meanings),
        identifiers,
        names,
        figure,
        not figure and re.search(_WANTS_NAME, text) is not None,
        period,
        bool(period or at_first or re.search(_PAST, text)),
        at_first,
    )


def _with_other_spellings(request: ParsedQuery, reader: Reader) -> list[Term]:
    """Let "cleanup" stand for "clean up", "SLA" for "service level agreement", and 007 for 7."""
    words = split(request.text)[:40] if request.text.isascii() else []
    more: dict[str, dict[str, float]] = defaultdict(dict)
    for length in (1, 2, 3, 4):
        for run in zip(*(words[at:] for at in range(length)), strict=False):
            forms = {"".join(run): INFLECTED} if length == 2 else {}
            if length == 1 and (numbered := re.fullmatch(r"([a-z]{3,}|v|)0*(\d+)", run[0])):
                forms = {numbered[2].zfill(width): INFLECTED for width in (1, 3, 4)}
                forms[f"v{numbered[2]}"] = INFLECTED
            elif length > 1 and request.stop_words.isdisjoint(run) and _ASKING.isdisjoint(run):
                initials = "".join(word[0] for word in run)
                forms |= (
                    {initials: INFLECTED if length > 2 else SIMILAR} if initials.isalpha() else {}
                )
            for form, share in forms.items():
                is_common = form in request.stop_words or form in _ASKING or form in words
                if not is_common and reader.count(store.any_of("words", [form])):
                    for word in run:
                        more[word][form] = share
    return [
        term._replace(forms=more[term.word] | term.forms, found=term.found or bool(more[term.word]))
        for term in request.terms
    ]


def _period(request: ParsedQuery, languages: Sequence[str]) -> tuple[str, str]:
    """Return the past year, month or day that a question is about, and the words that say so."""
    text = request.text
    if not re.search(r"\d{4}", text):
        return "", ""
    found = [(m.period, text[m.start : m.end]) for m in find_dates(text, languages) if m.period]
    for year in re.finditer(_YEAR, text):
        # In "in 2021 edition" the year is part of a name.
        if not year["after"] or year["after"].lower() in request.stop_words:
            found.append((year["year"], year[0]))
    # This year is no past, and neither is a plan for the next.
    return next(((p, words) for p, words in found if is_over(p)), ("", ""))


def _identifiers(
    text: str, stop_words: frozenset[str], languages: Sequence[str]
) -> list[Identifier]:
    found = []
    for match in re.finditer(_NUMBERED, text) if re.search(r"\d", text) else ():
        label, number = match[1] or "", match[2].lstrip("0") or "0"
        is_year = len(number) == 4 and number[:2] in ("19", "20") and label.istitle()
        is_plain_word = label.istitle() and (
            (not match.start() and label.lower() not in _KINDS) or month_number(label, languages)
        )
        if label.lower() in stop_words or is_year or is_plain_word:
            continue
        # Also as one of a list, "RFCs 41 and 82", or as in a key, `rfc/82/status`.
        before = rf"\b{label or 'issue'}s?[\W_]{{0,3}}(?:\d+(?:,? (?:and|or) |, |/| & )#?)*"
        before += "|#|pull/" if label.lower() in ("", *_KINDS[3:]) else ""
        # A numbered document may have only its number, at the start of its name.
        before += r"|\A(?=\d+[.-])" if label.lower() in _KINDS[:3] else ""
        after = r"(?![^\W_])" if label.istitle() else r"(?![^\W_]|\.\d)"
        found.append(Identifier(match[0], rf"(?:{before})0*{number}{after}"))
    for match in re.finditer(_VERSION, text) if "." in text else ():
        found.append(Identifier(match[0], rf"(?<![\d.]){re.escape(match[1])}(?!\d|\.[1-9])"))
    for match in re.finditer(r"(?<=\w-)[vV](\d+)(?!\w|\.\d)", text):  # As in "large-v3".
        found.append(Identifier(match[0], rf"(?<![^\W_])(?:v|version ){match[1]}(?!\d)"))
    for match in re.finditer(_CODE, text):
        words = re.findall(r"[^\W_]+", name := match[1] or match[2])
        is_new = not any(name in each.text for each in found)
        if is_new and words and " " not in name and not name.isalpha():
            found.append(
                Identifier(name, r"(?<![^\W_])" + r"[\W_]{0,3}".join(words) + r"(?![^\W_])")
            )
    return found


def _names(text: str, stop_words: frozenset[str]) -> list[str]:
    """Return the capitalised words that do not merely open a sentence."""
    words = re.findall(r"(?<=[^\s.?!:] )[^\W\d_]\w+", text)
    return [w for w in words if w[0].isupper() and (w.isupper() or w.lower() not in stop_words)]
