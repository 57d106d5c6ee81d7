"""Compares values as people mean them: `1,200` is `1200`, and `10 MB/s` is not `10 Mb/s`."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from wikiagent.text.dates import parse_date
from wikiagent.text.stopwords import STOP_WORDS

NO_MEMBERS = "(none)"
"""The value of an empty set."""

_DECIMAL_POINT = frozenset(("en", "ga", "he", "hi", "ja", "ko", "ms", "ne", "ta", "th", "zh"))
_SIGNS = str.maketrans("‘’“”–−‑µ", "''\"\"---μ")
_SIGNS |= {wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)}
_COUNTS = "zero one two three four five six seven eight nine ten eleven twelve"
_UNIT_NAMES = {
    "ms": "msec millisecond milliseconds",
    "s": "sec secs second seconds",
    "min": "mins minute minutes",
    "h": "hr hrs hour hours",
    "d": "day days",
    "week": "wk wks weeks",
    "month": "months",
    "year": "yr yrs years",
    "l": "litre litres liter liters",
    "m": "metre metres meter meters",
    "km": "kilometre kilometres kilometer kilometers",
    "kg": "kilo kilos kilogram kilograms",
    "%": "percent pct",
    "€": "eur euro euros",
    "£": "gbp",
    "$": "dollar dollars",
}
_UNITS = {name: unit for unit, names in _UNIT_NAMES.items() for name in (unit, *names.split())}
_WORDS = {word: str(number) for number, word in enumerate(_COUNTS.split())}
_WORDS |= {"noon": "12:00", "midday": "12:00", "midnight": "00:00"}
_WORDS |= {f"{d}days": f"{d}day" for d in ("mon", "tues", "wednes", "thurs", "fri", "satur", "sun")}

_PART = r"""(?x)
    (?P<site>\b[a-zA-Z][\w+]{0,20}://[^/\s]*)(?P<below>\S*)
  | (?<![\w/.~-])(?P<path>
        (?:[~.]{0,2}/|[A-Za-z]:[\\/]|\\\\)[^\s/]\S*
      | (?![kmgt]i?[bB](?:it)?/)[a-z_.][a-z_.-]+[/\\]\S+
      | [^\W\d][\w.-]*[/\\]\S*(?:\.[A-Za-z]\w{0,4}|/)(?![\w/]) )
  | (?<![\w:.,])(?P<hour>\d\d?)(?:[:.](?P<minute>[0-5]\d))?\ ?(?P<half>[aApP])\.?[mM]\b\.?
  | (?<![\w:.])(?P<clock>\d\d?:[0-5]\d)(?::00)?(?![\d:])
  | (?<![\w.])(?:(?P<currency>[$€£]|(?i:eur|gbp))\ ?)?
    (?P<number>[1-9]\d{0,2}(?:[ ']\d{3})+(?:[.,]\d+)?(?!\d)|\d+(?:[.,]\d+)*)
    (?:\ ?(?P<unit>[%$€£]|[^\W\d_]+(?:/[^\W\d_]+)?))?
  | (?P<word>[^\W\d_]+)
"""
# Case tells milli from mega, pico from peta, and a bit from a byte. Elsewhere it tells nothing.
_DATA_UNIT = r"(?i)([kmgtp]i?|)(b)(ps|it|its|)"
_SCALED_UNIT = r"(?i)([mp])(|w|wh|v|a|ah|hz|m|g|l|s|j|n|pa|f|t|ω|ohm|sv)"


def same_value(a: str, b: str, languages: Sequence[str] = ()) -> bool:
    """Return whether two texts give one value, in a vault with these languages."""
    return a == b or comparable(a, tuple(languages)) == comparable(b, tuple(languages))


@lru_cache(maxsize=20_000)
def comparable(value: str, languages: tuple[str, ...] = ()) -> str:
    """Return the form that all spellings of a value share. It is for comparing, not for showing.

    Spacing, closing punctuation and the way of writing a number, time, date or unit do not count,
    and case counts only in units and paths. No unit is converted into another.
    """
    text = " ".join(unicodedata.normalize("NFC", value).translate(_SIGNS).split())
    text = re.sub(r"(?<=[\w)%\"`$€£])[.。]$", "", text)
    if len(text) > 2 and text[0] == text[-1] in "\"'`" and text[0] not in text[1:-1]:
        text = text[1:-1].strip()
    if text.isascii() and text.isalpha() and len(text) > 5:
        return _WORDS.get(text.lower(), text.lower())
    if ":" not in text and not text.isdigit() and (day := _day(text)):
        return day
    text = re.sub(rf"(?i)\b({_COUNTS.replace(' ', '|')})\b", _digits, text)
    text = re.sub(_PART, lambda part: _plain(part, languages), text)
    return re.sub(r"(?<!\d) | (?!\d)", "", text)


def plain_number(written: str, languages: Sequence[str] = ()) -> str:
    """Return a number without grouping and with a decimal point.

    `1,200` is read as the languages write numbers. If they differ on that, it stays as it is.
    """
    marks = {"." if code in _DECIMAL_POINT else "," for code in languages}
    if re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", written):
        if len(marks) != 1:
            return written
        return written.replace(",", ".") if written[-4] in marks else re.sub("[.,]", "", written)
    grouped = r"([1-9]\d{0,2}([., '])(?:\d{2,3}\2)*\d{3})(?:(?!\2)[.,](\d+))?"
    if found := re.fullmatch(grouped, written):
        return found[1].replace(found[2], "") + (f".{found[3]}" if found[3] else "")
    return written.replace(",", ".") if "," in marks and written.count(",") == 1 else written


def figures(text: str, languages: Sequence[str] = ()) -> list[tuple[str, str]]:
    """Return each time and amount in a text as its kind and its comparable form.

    The kind is `time`, or an amount's unit. A number with no word after it has the kind "".
    """
    found = []
    for part in re.finditer(_PART, text) if re.search(r"\d", text) else ():
        if part["half"] or part["clock"]:
            found.append(("time", _plain(part, languages)))
        elif part["number"]:
            value = _plain(part, languages)
            unit = value.lstrip("0123456789.,")
            if unit in STOP_WORDS and unit not in _UNITS:
                value, unit = value.removesuffix(unit), ""
            found.append((unit, value))
    return found


def members(value: str) -> list[str]:
    """Return the members of a set, or of a value that lists things."""
    if value == NO_MEMBERS:
        return []
    parts = value.split(";") if ";" in value else re.split(r",\s+", value)
    if len(parts) > 1 and ";" not in value:
        parts[-1:] = re.split(r"(?:^|\s)(?:and|&)\s", parts[-1], maxsplit=1)
    return [part.strip() for part in parts if part.strip()]


def listed(items: Sequence[str]) -> str:
    """Return the value of a set with these members, none of which has a semicolon."""
    if members(value := ", ".join(items)) == list(items):
        return value or NO_MEMBERS
    return "; ".join(items) + ("" if items[1:] else ";")


def _day(text: str) -> str | None:
    # With a short day or month, 2024.1.2 is as likely a version.
    day = None if re.fullmatch(r"\d{4}\.\d+\.\d+", text) else parse_date(text)
    return day.isoformat() if day else None


def _digits(word: re.Match[str]) -> str:
    return _WORDS.get(word[0].lower(), word[0])


def _plain(part: re.Match[str], languages: Sequence[str]) -> str:
    if part["site"]:
        return part["site"].lower() + part["below"].removesuffix("/")
    if path := part["path"]:
        return path
    if part["half"] and 0 < int(part["hour"]) <= 12:
        hour = int(part["hour"]) % 12 + (12 if part["half"] in "pP" else 0)
        return f"{hour:02}:{part['minute'] or '00'}"
    if part["clock"]:
        return part["clock"].zfill(5)
    if part["number"]:
        return _quantity(part, languages)
    word = part[0]
    if len(word) > 1 and re.fullmatch(_DATA_UNIT, word) and word.lower() not in ("bit", "bits"):
        return _unit(word)
    return _WORDS.get(word.lower()) or _lower(word)


def _quantity(part: re.Match[str], languages: Sequence[str]) -> str:
    number, written = plain_number(part["number"], languages), part["unit"] or ""
    currency = _unit(part["currency"] or "")
    unit = "/".join(map(_unit, (written.lower() if currency else written).split("/")))
    # Only in an amount do closing zeros say nothing: version 3.10 is not 3.1.
    measured = currency or unit in _UNITS or re.fullmatch(_DATA_UNIT, unit.partition("/")[0])
    if measured and re.fullmatch(r"\d+\.(\d\d?|\d{4,})", number):
        number = number.rstrip("0").rstrip(".")
    return number + currency + unit


def _unit(written: str) -> str:
    if written.lower() not in ("bit", "bits") and (data := re.fullmatch(_DATA_UNIT, written)):
        per = "/s" if data[3].lower() == "ps" else ""
        return data[1].lower() + ("b" if data[3].lower().startswith("it") else data[2]) + per
    if scaled := re.fullmatch(_SCALED_UNIT, written):
        return scaled[1] + scaled[2].lower()
    return _UNITS.get(written.lower()) or _lower(written)


def _lower(text: str) -> str:
    return unicodedata.normalize("NFC", unicodedata.normalize("NFD", text).casefold())
