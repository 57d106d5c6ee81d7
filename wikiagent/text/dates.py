"""Parses dates as people write them, where only one reading is possible.

A period is a year, a month or a day in ISO form: `2023`, `2023-04` or `2023-04-03`.
"""

import re
from collections.abc import Sequence
from datetime import date
from functools import cache, lru_cache
from typing import NamedTuple

from wikiagent.errors import WikiError

_MONTHS = """january february march april may june july august september october november
    december""".split()  # noqa: SIM905
_WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday".split()  # noqa: SIM905
_TIME = r"(?:(?:t|,? (?:at )?)\d{1,2}:\d\d.*)?"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
_DAY = r"(?P<day>\d{1,2})(?:st|nd|rd|th|er|º|°)?"
# Not `\w`, which leaves out the vowel signs of Indic scripts.
_LETTER = r"[^\s!-@\[-`{-~«»\u2010-\u206f]"
_MONTH = rf"(?<!{_LETTER})(?P<month>{_LETTER}{{3,12}})\.?"
_YEAR = r"(?P<year>\d{4})"
_OF = r"(?:of |del? )?"
_DAYS = (
    rf"{_YEAR}[-/._](?P<month>\d\d?)[-/._](?P<day>\d\d?)",
    rf"{_YEAR}(?P<month>\d\d)(?P<day>\d\d)(?:t?\d{{4,6}}z?)?",
    rf"{_YEAR} ?[年년] ?(?P<month>\d\d?) ?[月월] ?(?P<day>\d\d?) ?[日일号]?",
    rf"(?P<day>\d\d?)\. ?(?P<month>\d\d?)\. ?{_YEAR}",
    rf"{_DAY}[-._ ] ?{_OF}{_MONTH},?[-_ ]{_OF}{_YEAR}",
    rf"{_MONTH}[-_ ]{_DAY}(?:, ?|[-_ ]){_YEAR}",
    rf"{_MONTH} {_DAY} \d\d?:\d\d:\d\d (?:[a-z]{{3,4}} )?{_YEAR}",
    rf"{_YEAR}\.?[- ]{_MONTH}[- ]{_DAY}",
    rf"(?P<either>\d\d?)[-/](?P<other>\d\d?)[-/]{_YEAR}",
    rf"{_YEAR}\.? (?P<month>\d\d)\.? (?P<day>\d\d)",
)
_PARTS = (
    rf"{_MONTH},?[-_ ]{_OF}{_YEAR}",
    rf"{_YEAR} ?[年년] ?(?P<month>\d\d?) ?[月월]",
    rf"{_YEAR}[-/_](?P<month>0[1-9]|1[0-2])(?![-/_]\d)",
    rf"{_YEAR}[-_ ]{_MONTH}",
    rf"{_DAY}\.? {_OF}{_MONTH}",
    rf"{_MONTH}[-_ ]{_DAY}",
    r"(?P<month>\d\d?) ?[月월] ?(?P<day>\d\d?) ?[日일号]",
)


class WrittenDate(NamedTuple):
    """A date at `text[start:end]`. A part that is not written is 0."""

    start: int
    end: int
    year: int
    month: int
    day: int
    ambiguous: bool = False
    """Whether day and month could change places. `month` is then the first number."""
    day_first: bool | None = None
    """For numbers such as `25/04/2026`, the order that they show."""

    @property
    def period(self) -> str | None:
        """The period, or None if it is ambiguous, impossible or without a year."""
        try:
            first = date(self.year, self.month, self.day or 1).isoformat()
        except ValueError:
            return None
        return None if self.ambiguous else first[: 10 if self.day else 7]


def parse_date(text: str, languages: Sequence[str] = ()) -> date | None:
    """Return the day that a text names, ignoring any time. An ambiguous `03/04/2026` is None."""
    period = parse_period(text, languages) if len(text) > 7 else None
    return date.fromisoformat(period) if period and len(period) == 10 else None


def parse_period(text: str, languages: Sequence[str] = ()) -> str | None:
    """Return the period that a text names. Months are read in English and in `languages`."""
    if re.fullmatch(r"[12][0-9]{3}", text.strip()):
        return text.strip()
    found = _whole(text, tuple(languages))
    return found.period if found else None


def past_period(text: str, languages: Sequence[str] = ()) -> str:
    """Return the period in which the user says that something was written, or refuse it."""
    period = parse_period(text, languages)
    if period and not is_future(period):
        return period
    found = _whole(text, tuple(languages))
    if period:
        cause = "is in the future"
    elif found and found.ambiguous:
        year, first, second = found.year, found.month, found.day
        cause = f"is ambiguous: {year}-{first:02}-{second:02} or {year}-{second:02}-{first:02}"
    elif found:
        cause = "is not in the calendar" if found.year else "has no year"
    else:
        cause = "cannot be read"
    raise WikiError(
        "bad-date",
        f"The date '{text}' {cause}. Give the day on which it was written, "
        "as 2026-03-04, 2026-03 or 2026.",
    )


def is_future(period: str) -> bool:
    """Return whether a period has yet to begin."""
    return period > date.today().isoformat()


def is_over(period: str) -> bool:
    """Return whether a period has ended."""
    return is_later(date.today().isoformat(), period)


def is_later(period: str | None, other: str | None) -> bool:
    """Return whether a period begins after another has ended. With one unknown, it does not."""
    return bool(period and other and period[: len(other)] > other[: len(period)])


def find_dates(text: str, languages: Sequence[str] = ()) -> list[WrittenDate]:
    """Return the days and months that a short text mentions, in order. A year alone is none."""
    found: list[WrittenDate] = []
    # One character stays one, so that offsets hold.
    text = text.replace("İ", "i").replace("\xa0", " ").lower()
    spellings = (*_DAYS, *_PARTS) if re.search(r"\d{4}", text) else _PARTS[-3:]
    for spelling in _possible(spellings, text, languages):
        at = 0
        while match := _within(spelling).search(text, at):
            mention = _mention(match, tuple(languages))
            at = match.start() + 1
            if not mention or not _is_plausible(mention, match[0]):
                continue
            if not any(mention.start < other.end and other.start < mention.end for other in found):
                found.append(mention)
    return sorted(found)


def month_number(word: str, languages: Sequence[str] = ()) -> int:
    """Return the month that a word names, or 0 if it names none, or not the same in each."""
    return _months(*languages).get(word.lower().rstrip("."), 0)


@cache
def _months(*languages: str) -> dict[str, int]:
    months: dict[str, int] = {}
    for code in ("en", *languages):
        for word, number in _names(code).items():
            if number <= 12:
                months[word] = number if months.get(word, number) == number else 0
    return months


def is_weekday(word: str, languages: Sequence[str] = ()) -> bool:
    return any(_names(code).get(word.lower(), 0) > 12 for code in ("en", *languages))


@lru_cache(4096)
def _whole(text: str, languages: tuple[str, ...]) -> WrittenDate | None:
    if len(text) > 100:
        return None
    text = " ".join(text.lower().split()).removeprefix("[[").removesuffix("]]")
    if iso := re.fullmatch(r"(\d{4})-(\d\d)(?:-(0[1-9]|[1-9]\d))?", text):
        return WrittenDate(0, len(text), int(iso[1]), int(iso[2]), int(iso[3] or 0))
    for spelling in _possible((*_DAYS, *_PARTS), text, languages):
        match = re.fullmatch(rf"{_WEEKDAY}{spelling}(?: ?(?:г|года|r|roku)\.?)?{_TIME}", text)
        if match and (found := _mention(match, languages)):
            return found
    return None


def _possible(spellings: Sequence[str], text: str, languages: Sequence[str]) -> list[str]:
    """Return the spellings that a lower-case text may have. Each takes a millisecond to compile."""
    if not re.search(r"\d", text):
        return []
    names_month = any(name in text for name in _months(*languages))
    return [
        spelling
        for spelling in spellings
        if (names_month or _MONTH not in spelling) and not (text.isascii() and "月" in spelling)
    ]


@cache
def _within(spelling: str) -> re.Pattern[str]:
    """Compile a spelling so that it matches no part of a longer number, a version or a time."""
    return re.compile(rf"(?<![\da-z#])(?<!\d[.:]){spelling}(?![\da-su-z%]|t\D|[.:]\d)")


def _mention(match: re.Match[str], languages: tuple[str, ...]) -> WrittenDate | None:
    parts = match.groupdict()
    year = int(parts.get("year", 0))
    if "either" in parts:
        first, second = int(parts["either"]), int(parts["other"])
        if first != second and 0 < min(first, second) <= max(first, second) <= 12:
            return WrittenDate(*match.span(), year, first, second, ambiguous=True)
        order = None if first == second else first > second
        return WrittenDate(
            *match.span(), year, min(first, second), max(first, second), False, order
        )
    name = parts["month"]
    if not name.isdecimal() and not month_number(name, languages):
        return None
    month = int(name) if name.isdecimal() else month_number(name, languages)
    # Day 0 is impossible, not missing.
    day = int(parts["day"]) or 99 if "day" in parts else 0
    return WrittenDate(*match.span(), year, month, day)


def _is_plausible(mention: WrittenDate, written: str) -> bool:
    """Tell a date from a number that looks like one: an id, a version or the season `2011-12`."""
    if re.fullmatch(r"\d{4}\.(?:\d\.\d+|\d+\.\d)", written):
        return False
    if re.fullmatch(r"\d+|\d{4}[ .]\d+[ .]\d+", written):
        return bool(mention.period) and 1970 <= mention.year < 2100
    if re.fullmatch(r"\d{4}.\d\d", written) and (mention.year + 1) % 100 == mention.month:
        return False
    return not mention.year or (1500 if mention.day else 1900) <= mention.year < 2200


@cache
def _names(language: str) -> dict[str, int]:
    """Return a language's words for the months, as 1 to 12, and the weekdays, as 13 to 19."""
    english = [*_MONTHS, *_WEEKDAYS]
    if language == "en":
        return {name[:end]: n for n, name in enumerate(english, 1) for end in range(3, 10)}
    from importlib.util import find_spec
    from pathlib import Path
    from runpy import run_path

    # Importing dateparser takes longer than a whole search, and only its word lists are needed.
    package = find_spec("dateparser")
    folder = Path((package and package.origin) or "").parent / "data" / "date_translation_data"
    file = folder / f"{language.partition('-')[0].replace('no', 'nb')}.py"
    words = run_path(str(file))["info"] if file.exists() else {}
    return {word.lower(): n for n, name in enumerate(english, 1) for word in words.get(name, ())}
