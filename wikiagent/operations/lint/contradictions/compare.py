"""Judges whether two nearly equal statements disagree. When in doubt, they do not."""

import re
from collections.abc import Callable
from functools import lru_cache
from itertools import groupby, product
from typing import NamedTuple

from wikiagent.operations.lint.contradictions import words
from wikiagent.operations.lint.contradictions.figures import Figure, figures
from wikiagent.operations.lint.contradictions.statements import (
    COPY_TOPICS,
    all_words,
    as_written,
    names_its_subject,
    statement,
)
from wikiagent.operations.lint.contradictions.words import (
    CALENDAR,
    FILLER,
    NAME,
    NEGATION,
    NUMBER,
    TOPIC,
    UNIT,
    TaggedWord,
    word_set,
)
from wikiagent.text.dates import parse_date


class Difference(NamedTuple):
    """The one value in which two sentences differ, as each writes it."""

    kind: str  # "number", "time", "date", "name", "negation" or "figure"
    first: str
    second: str
    vague: bool  # one word names the subject, as in `the timeout is 30 seconds`


def _stems(text: str) -> frozenset[str]:
    return frozenset(words.classify(word).stem for word in text.split())


# One of these on one side only makes it a statement about something else.
_QUALIFIERS = _stems("""
    old new previous next former original legacy first last second third other another extra
    minimum maximum min max least most average total full incremental partial free paid only also
    staging production prod test development dev local remote primary secondary internal external
    before after until since over under more less than up within if when unless or without except
    proposed might may could example weekend
""")
# These stand for something that the page around them defines, or they are one case among many.
_CITING = _stems("figure table equation volume journal proceedings pages pp al arxiv")
_RELATIVE = _CITING | _stems("""
    this these those it its they their you your following above below here there such same if when
    unless example e.g also model method paper author approach algorithm dataset experiment
    baseline result section theorem proof lemma chapter article
""")
_LABELS = _stems("step phase stage part level option item case rule round page line lecture tier")
# After these a name is the only one of its kind: `is owned by`, but not `can import from`.
_EXCLUSIVE = _stems("""
    owned led managed maintained headed chaired hosted stored located based backed written built
    powered founded held operated provided handled deployed use using lives reports owner lead
    находится хранится использует znajduje używa 用
""")
_NEEDS = _stems("run runs uses requires")
# These report a figure, or bound it, without changing what it measures.
_REPORTING = _stems("""
    uses requires needs yields achieves reaches shows only just proposed fewer less more than
    below under above over least most up within
""")
_SOLE = word_set("is was run runs place")
_OF_ITSELF = re.compile(r"(?i)\bthis (?:document|page|note|paper|report|section|release|version)\b")
_CLOCK = re.compile(r"(\d\d?)(?:[:.](\d\d))?(?::00)?(am|pm)?")
_AMOUNT = re.compile(r"(\d[\d,]*(?:\.\d+)?)(?:st|nd|rd|th)?-?([a-z]*)")


class _Value(NamedTuple):
    """A run of words that together are one number, date or name."""

    start: int
    is_name: bool
    stems: tuple[str, ...]
    written: str


class _Parsed(NamedTuple):
    written: list[str]
    words: list[TaggedWord]
    topics: set[str]
    values: list[_Value]
    negations: int


def difference(first: str, second: str) -> Difference | None:
    """Return the one thing in which two sentences about one subject differ, if there is one."""
    if _OF_ITSELF.search(first):
        return None
    return (
        _copy_difference(first, second)
        or _rewording_difference(first, second)
        or _figure_difference(first, second)
    )


def _copy_difference(first: str, second: str) -> Difference | None:
    """Compare long sentences that match word for word, but for one number or one negation."""
    a, b = _parse(first, all_words), _parse(second, all_words)
    if len(a.topics) < COPY_TOPICS * _words_per_topic(first) or _CITING & {
        word.stem for word in a.words
    }:
        return None
    if abs(a.negations - b.negations) == 1:
        plain = [[w for w in side.words if w.role not in (NEGATION, FILLER)] for side in (a, b)]
        return Difference("negation", "", "", False) if plain[0] == plain[1] else None
    rest = [[w for w in side.words if w.role in (TOPIC, NAME, NEGATION)] for side in (a, b)]
    if rest[0] != rest[1] or len(a.values) != len(b.values):
        return None
    differing = [(x, y) for x, y in zip(a.values, b.values, strict=True) if not _same(x, y)]
    if len(differing) != 1:
        return None
    x, y = differing[0]
    # `Step 3`, `Python 3.11`, `the 2024 budget`: the number says which one is meant.
    before = a.words[: x.start]
    if (
        len(before) < 2
        or before[-1].stem in _LABELS
        or (len(before) < 3 and before[-1].role == NAME)
    ):
        return None
    return Difference(_kind(x.stems), x.written, y.written, False)


def _rewording_difference(first: str, second: str) -> Difference | None:
    """Compare shorter or looser matches. Each must name its subject and assert one value."""
    a, b = _parse(first, statement), _parse(second, statement)
    if (
        _is_cut_short(a)
        or _is_cut_short(b)
        or not all(map(names_its_subject, (a.written, b.written)))
    ):
        return None
    shared, extra = a.topics & b.topics, a.topics ^ b.topics
    if (a.topics | b.topics) & _RELATIVE or extra & _QUALIFIERS or len(extra) > 1:
        return None
    only_a = [value for value in a.values if not any(_same(value, v) for v in b.values)]
    only_b = [value for value in b.values if not any(_same(value, v) for v in a.values)]
    anchors = len(shared) + sum(value.is_name for value in a.values if value not in only_a)
    anchors //= _words_per_topic(first)
    periods = _periods(a), _periods(b)
    if not anchors or (periods[0] ^ periods[1]) - {"day"}:
        return None
    if a.negations != b.negations:
        if only_a or only_b or extra or anchors < 2 or a.negations + b.negations > 1:
            return None
        return Difference("negation", "", "", False) if _same_order(a, b) else None
    if len(only_a) != 1 or len(only_b) != 1 or a.negations:
        return None
    x, y = only_a[0], only_b[0]
    if x.is_name or y.is_name:
        rivals = x.is_name and y.is_name and _is_exclusive_name(a, x) and _is_exclusive_name(b, y)
        sure = rivals and not extra and anchors >= 2
        return Difference("name", x.written, y.written, False) if sure else None
    zones = [words.ZONES.intersection(value.stems) for value in (x, y)]
    if not (_is_asserted(a, x) and _is_asserted(b, y)) or (all(zones) and zones[0] != zones[1]):
        return None
    vague = anchors + bool(periods[0] & periods[1]) < 2
    kind = next(
        kind for kind in ("time", "date", "number") if kind in (_kind(x.stems), _kind(y.stems))
    )
    return None if vague and extra else Difference(kind, x.written, y.written, vague)


def _figure_difference(first: str, second: str) -> Difference | None:
    """Find two figures for one thing, where one sentence says nothing that the other does not."""
    a, b = as_written(first), as_written(second)
    for x, y in product(figures(a), figures(b)):
        if x.about != y.about or x.admits(y) or y.admits(x):
            continue
        short, long = sorted((_context(a, x), _context(b, y)), key=len)
        narrowed = (long - short) & (_QUALIFIERS | {"not"}) or short & {"if", "when", "unless"}
        if len(short) >= 3 and short <= long and not narrowed:
            return Difference("figure", a[x.at], b[y.at], False)
    return None


def _context(written: list[str], figure: Figure) -> set[str]:
    """Return the stems up to the end of the figure's clause."""
    end = next((n for n in range(figure.at, len(written)) if written[n][-1] == ","), len(written))
    rest = map(words.classify, written[: figure.at] + written[figure.at + 1 : end + 1])
    return {word.stem for word in rest if word.role != FILLER} - _REPORTING


def _words_per_topic(sentence: str) -> int:
    """Return how many topic words count as one. In an unspaced script each is one character."""
    return 3 if not sentence.isascii() and words.UNSPACED.search(sentence) else 1


@lru_cache(1024)
def _parse(sentence: str, select: Callable[[str], list[str]]) -> _Parsed:
    written = select(sentence)
    parsed = [words.classify(word) for word in written]
    values, at = [], 0
    for role, run in groupby(parsed, lambda w: NUMBER if w.role in (CALENDAR, UNIT) else w.role):
        members = list(run)
        if role in (NUMBER, NAME) and any(word.role != UNIT for word in members):
            text = " ".join(written[at : at + len(members)]).strip(".,:")
            values.append(_Value(at, role == NAME, tuple(word.stem for word in members), text))
        at += len(members)
    topics = {word.stem for word in parsed if word.role == TOPIC}
    return _Parsed(written, parsed, topics, values, sum(w.role == NEGATION for w in parsed))


def _is_cut_short(parsed: _Parsed) -> bool:
    """Whether the full stop that ended it was an abbreviation's, as in `5 ft.` or `2018 r.`."""
    return not parsed.words or (
        parsed.words[-1].role == TOPIC and bool(re.fullmatch(r"\w\w?\.", parsed.written[-1]))
    )


def _periods(parsed: _Parsed) -> set[str]:
    """Return the units that stand apart from any number, as in `weekly` or `per minute`."""
    inside = {value.start + n for value in parsed.values for n in range(len(value.stems))}
    return {w.stem for at, w in enumerate(parsed.words) if w.role == UNIT and at not in inside}


def _same_order(a: _Parsed, b: _Parsed) -> bool:
    """Return whether both start with one subject. `A needs B` and `B does not need A` agree."""
    heads = [next(w.stem for w in p.words if w.role in (TOPIC, NAME)) for p in (a, b)]
    return heads[0] == heads[1]


def _is_asserted(parsed: _Parsed, value: _Value) -> bool:
    """Whether a number is what the sentence says, rather than part of what it speaks of."""
    before = parsed.words[: value.start]
    if not any(word.role == TOPIC for word in before):
        return False
    version = any(word.stem in _NEEDS for word in before)
    labelled = (before[-1].role == NAME and not version) or before[-1].stem in _LABELS
    # `The 2024 budget was approved`: nothing has been said yet when the number comes.
    early = len(before) < 3 and before[-1].role != FILLER and len(parsed.words) > value.start + 3
    return len(before) > 1 and not labelled and not early


def _is_exclusive_name(parsed: _Parsed, value: _Value) -> bool:
    """Return whether the sentence leaves room for only this name, as `is owned by` does."""
    before = parsed.words[: value.start]
    if not before or any(word.stem in ("can", "and", "or") for word in parsed.words):
        return False
    ends = all(word.role != TOPIC for word in parsed.words[value.start :])
    verbs = {word.stem for word in before[-2:]}
    return bool(verbs & _EXCLUSIVE) or (ends and bool(verbs & _SOLE) and "a" not in verbs)


def _same(x: _Value, y: _Value) -> bool:
    """Return whether the values are equal, or one only says more, as `June 1964` and `1964`."""
    if x.is_name or y.is_name:
        return set(x.stems) <= set(y.stems) or set(y.stems) <= set(x.stems)
    first, second = _meaning(x.stems), _meaning(y.stems)
    return first <= second or second <= first


@lru_cache(4096)
def _meaning(stems_and_zones: tuple[str, ...]) -> set[object]:
    """Return a value's parts in one form, so that `2 pm` equals `14:00`."""
    stems = [stem for stem in stems_and_zones if stem not in words.ZONES]
    if day := parse_date(" ".join(stems)):
        return {float(day.year), words.MONTHS[day.month - 1], float(day.day)}
    if _kind(stems_and_zones) == "time" and (clock := _CLOCK.match("".join(stems))):
        hour = int(clock[1]) % 12 + 12 * (clock[3] == "pm") if clock[3] else int(clock[1])
        rest = [stem for stem in stems[1:] if stem not in ("am", "pm", *words.SCALES)]
        return {(hour, int(clock[2] or 0)), *rest}
    meaning: list[object] = []
    for stem in stems:
        if amount := _AMOUNT.fullmatch(stem):
            meaning.append(float(amount[1].replace(",", "")))
            stem = amount[2] if amount[2] in words.SCALES else amount[2].removesuffix("s")
        if stem in words.SCALES and meaning and isinstance(meaning[-1], float):
            meaning[-1] *= words.SCALES[stem]
        elif stem:
            meaning.append(stem)
    return set(meaning)


def _kind(stems: tuple[str, ...]) -> str:
    text = " ".join(stems)
    if re.search(r"\d:\d\d|\d ?[ap]m\b", text):
        return "time"
    dated = any(words.classify(stem.title()).role == CALENDAR for stem in stems)
    return (
        "date" if dated or parse_date(text) or re.fullmatch(r"(1[5-9]|20)\d\d", text) else "number"
    )
