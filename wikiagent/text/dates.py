"""Parses dates as people write them, where only one reading is possible."""

import re
from datetime import date

_MONTHS = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
]
_TIME = r"(?:(?:t|,? (?:at )?)\d{1,2}:\d\d.*)?"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
_DAY = r"(?P<day>\d{1,2})(?:st|nd|rd|th)?"
_MONTH = r"(?P<month>[a-z]{3,9})\.?"
_YEAR = r"(?P<year>\d{4})"
_SPELLINGS = (
    rf"{_YEAR}[-/._](?P<month>\d\d?)[-/._](?P<day>\d\d?)",
    rf"{_YEAR}(?P<month>\d\d)(?P<day>\d\d)(?:t?\d{{4,6}}z?)?",
    rf"{_YEAR} ?[年년] ?(?P<month>\d\d?) ?[月월] ?(?P<day>\d\d?) ?[日일号]?",
    rf"(?P<day>\d\d?)\. ?(?P<month>\d\d?)\. ?{_YEAR}",
    rf"{_WEEKDAY}{_DAY}[-. ] ?(?:of )?{_MONTH},?[- ]{_YEAR}",
    rf"{_WEEKDAY}{_MONTH} {_DAY},? {_YEAR}",
    rf"{_YEAR}[- ]{_MONTH}[- ]{_DAY}",
    rf"(?P<either>\d\d?)[-/](?P<other>\d\d?)[-/]{_YEAR}",
)


def parse_date(text: str) -> date | None:
    """Return the day that a text names, ignoring any time. An ambiguous `03/04/2026` is None."""
    if len(text) > 100:
        return None
    text = " ".join(text.lower().split()).removeprefix("[[").removesuffix("]]")
    try:
        if len(text) == 10 and text[4] == text[7] == "-":
            return date.fromisoformat(text)
        # Each spelling takes a millisecond to compile, and has a year and more.
        for spelling in _SPELLINGS if len(text) > 7 and re.search(r"\d{4}", text) else ():
            if match := re.fullmatch(spelling + _TIME, text):
                return _date(match.groupdict())
    except ValueError:
        pass
    return None


def _date(parts: dict[str, str]) -> date | None:
    if "either" in parts:
        month, day = sorted((int(parts["either"]), int(parts["other"])))
        return date(int(parts["year"]), month, day) if day > 12 or day == month else None
    name = parts["month"]
    named = (number for number, month in enumerate(_MONTHS, 1) if month.startswith(name))
    month = int(name) if name.isdigit() else next(named, 0)
    return date(int(parts["year"]), month, int(parts["day"]))
