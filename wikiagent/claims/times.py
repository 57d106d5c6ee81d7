"""Times as claims use them.

A moment is UTC text such as `2026-03-04T09:12:00.000Z`, so that comparing text compares time.
"""

import re
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta

from wikiagent.errors import WikiError

FOREVER = "9999-12-31T23:59:59.999Z"

_TICK = timedelta(milliseconds=1)
_CANONICAL = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z")
_YEAR_OR_MONTH = re.compile(r"(\d{4})(?:-(\d\d?))?")
_WITH_TIME = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d")


def now() -> str:
    return _moment(datetime.now(UTC))


def after(moment: str) -> str:
    return moment if moment == FOREVER else _moment(datetime.fromisoformat(moment) + _TICK)


def start_of(date: str) -> str:
    """The first moment of a year, month, day or time."""
    return _period(date)[0]


def end_of(date: str) -> str:
    """The last moment of a year, month, day or time: what a date means in a question."""
    end = _period(date)[1]
    return end if end == FOREVER else _moment(datetime.fromisoformat(end) - _TICK)


def interval(valid_from: str | None, valid_until: str | None) -> tuple[str | None, str | None]:
    """The moments that a claim's dates mean. The end is excluded."""
    start = start_of(valid_from) if valid_from else None
    end = start_of(valid_until) if valid_until else None
    # The same date twice is that whole period, also if the end spells it more exactly.
    if valid_from and valid_until and start == end and end_of(valid_until) <= end_of(valid_from):
        return _period(valid_until)
    if start and end and end <= start:
        raise WikiError(
            "reversed-interval",
            f"The interval from {valid_from} until {valid_until} ends before it starts. "
            "Swap the dates, or correct one; the end is excluded.",
        )
    return start, end


def periods(*dates: str | None) -> tuple[str, ...]:
    """Return those of the dates that name only a year or a month."""
    found = (_YEAR_OR_MONTH.fullmatch(date.strip()) for date in dates if date)
    return tuple(f"{match[1]}-{match[2]:0>2}" if match[2] else match[1] for match in found if match)


def written(moment: str, given: Iterable[str] = ()) -> str:
    """Spell a moment as the period among `given` that starts then, else in its shortest form."""
    starting = (period for period in given if start_of(period) == moment)
    return next(starting, moment.removesuffix("T00:00:00.000Z"))


def day(moment: str, given: Iterable[str] = ()) -> str:
    """Spell a moment for a reader: its day, or its year or month if only that was given."""
    return written(moment, given)[:10]


def _moment(time: datetime) -> str:
    utc = time.astimezone(UTC) if time.tzinfo else time
    return utc.replace(tzinfo=None).isoformat(timespec="milliseconds") + "Z"


def _period(date: str) -> tuple[str, str]:
    try:
        first, length = _first_moment(date.strip())
        start = date if _CANONICAL.fullmatch(date) else _moment(first)
    except (ValueError, OverflowError):
        raise WikiError(
            "bad-date",
            f"{date!r} is not a date that can be read only one way. "
            "Write it as 2026, 2026-03, 2026-03-04 or 2026-03-04T09:12Z.",
        ) from None
    try:
        return start, _moment(first + length)
    except OverflowError:
        return start, FOREVER


def _first_moment(date: str) -> tuple[datetime, timedelta]:
    if _WITH_TIME.match(date):
        return datetime.fromisoformat(date), _TICK
    if match := _YEAR_OR_MONTH.fullmatch(date):
        from calendar import isleap, monthrange

        year, month = int(match[1]), int(match[2] or 1)
        days = monthrange(year, month)[1] if match[2] else 365 + isleap(year)
        return datetime(year, month, 1), timedelta(days)
    from wikiagent.text.dates import parse_date

    if not (parsed := parse_date(date)):
        raise ValueError(date)
    return datetime(parsed.year, parsed.month, parsed.day), timedelta(1)
