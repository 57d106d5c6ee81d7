"""Works out when each line of a document was written, from its headings, messages and header.

Nothing here reads the clock, so a result can be cached. Each line gets its candidates, best
first, and `catalog/dates.py` takes the first that is not in the future.
"""

import re
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from itertools import pairwise
from typing import NamedTuple

from wikiagent.markdown.date_marks import DateMark, date_marks, may_have_marks
from wikiagent.markdown.fences import without_fenced_code
from wikiagent.markdown.header import header_end
from wikiagent.text.datelines import heading_date, lone_year, path_date
from wikiagent.text.dates import parse_period
from wikiagent.text.languages import languages_of

Span = tuple[int, tuple[str, ...]]
"""A line, and the candidate dates of the lines from there to the next span."""

_FIELD = r"""(?m)^["']?([^\W\d][\w -]{0,20}?)["']? *[:=] *["']?([^\n"']+)"""
_DATE_FIELDS = (
    "date", "published", "pubdate", "publishdate", "publish_date", "published_at", "posted",
    "datum", "fecha", "data", "дата",
)  # fmt: skip
_PATH_FIELDS = ("path", "permalink", "slug", "url")
_SENT = (
    r"(?i)( *)- (?:date|datetime|time|timestamp|ts|sent(?:_?at)?|created?_?(?:at|time)"
    r"|published_?at): (.{8,40})"
)


class Known(NamedTuple):
    """What is known of a document from outside its text."""

    given: str = ""
    """The date that the user gave it."""
    published: str = ""
    paths: tuple[str, ...] = ()
    """Its file's path and its URL."""
    languages: tuple[str, ...] = ()


def dated_spans(text: str, known: Known) -> list[Span]:
    """Return the spans of a text in order. The first, at line 0, has the document's own dates."""
    text = (text.replace("\r\n", "\n") if "\r" in text else text).removeprefix("\ufeff")
    header = text[: header_end(text)]
    fields = {name.lower(): value for name, value in re.findall(_FIELD, header)}
    text = "\n" * header.count("\n") + text[len(header) :]
    paths = [*known.paths, *(fields[name] for name in _PATH_FIELDS if name in fields)]
    languages = known.languages
    marks: list[DateMark] = []
    byline = None
    is_marked = may_have_marks(text, languages)
    written = [fields[name] for name in _DATE_FIELDS if name in fields]
    if is_marked or any(re.search(r"\d\.? \D", value) for value in written):
        languages += languages_of(text, ())
    if is_marked:
        text = without_fenced_code(text) if "```" in text or "~~~" in text else text
        marks, byline = date_marks(text, languages)
        marks = marks if any(mark.date for mark in marks) else []

    named = [period for path in paths if (period := path_date(path, languages))]
    stated = [parse_period(value, languages) for value in written]
    published = parse_period(known.published, languages)
    title = heading_date(fields.get("title", ""), languages)
    own = [
        parse_period(known.given, languages),
        *stated,
        # Ingest also fills `published` from a file's name, which counts for less than a date line.
        None if published in named else published,
        title.period if title and title.day else None,
        byline.period if byline else None,
        *sorted(named, key=len, reverse=True),
    ]
    document = tuple(dict.fromkeys(filter(None, own)))
    if document and not known.given:
        document = (_refined(document[0], document), *document[1:])
    if not marks:
        return _with_records(text, [(0, document)], languages)
    names = (fields.get("title", ""), *(path.rpartition("/")[2] for path in paths))
    year = int(document[0][:4]) if document else next(filter(None, map(lone_year, names)), 0)
    # One date on a line of its own, or any beside the document's own day, is likelier an event's.
    entries = {mark.date.period for mark in marks if mark.kind == "entry" and mark.date}
    if len(entries) < 2 or (document and len(document[0]) == 10 and document[0] not in entries):
        marks = [mark for mark in marks if mark.kind != "entry"]
    spans = _spans(_with_years(marks, year, document), document)
    return _with_records(text, spans, languages)


def _with_years(marks: list[DateMark], year: int, document: tuple[str, ...]) -> list[DateMark]:
    """Complete the dates that lack a year, or the order of day and month."""
    sent = [m.date for m in marks if m.kind == "message" and m.date and m.date.day]
    yearless = [m.date for m in marks if m.date and m.date.day and not m.date.year]
    month = int(document[0][5:7] or 0) if document else 0
    shifts = iter(_new_years([date.month for date in yearless], month))
    day_first = {date.day_first for date in sent} - {None}
    above: list[tuple[int, int]] = []
    done, last = [], 0
    for mark in marks:
        date = mark.date
        above = [each for each in above if each[0] < mark.level]
        if date and not date.year:
            shift = next(shifts) if date.day else 0
            base = above[-1][1] if above else year or last
            date = date._replace(year=base + shift) if base else None
        elif date and date.ambiguous and mark.kind == "message" and len(day_first) == 1:
            # One program wrote all of a chat's times, and some of them show in which order.
            swapped = date._replace(month=date.day, day=date.month)
            date = (swapped if True in day_first else date)._replace(ambiguous=False)
        if mark.date and mark.date.year:
            last = mark.date.year
        if own := (mark.date.year if mark.date else 0) or (0 if document else mark.year):
            above.append((mark.level, own))
        # In a dated document, "2019" or "July" alone is what a section is about.
        vague = mark.date and not (mark.date.day or (mark.date.year and mark.date.month))
        done.append(mark._replace(date=None if vague and month else date))
    return done


def _new_years(months: list[int], month: int) -> list[int]:
    """Return how many years each of a run of months lies from the document's, given in `month`."""
    steps = [after - before for before, after in pairwise(months)]
    forward = sum(0 < step < 9 for step in steps) - sum(-9 < step < 0 for step in steps)
    shifts = [0]
    for step in steps:
        turns = abs(step) >= 9 and (forward * step < 0 or (not forward and abs(step) == 11))
        shifts.append(shifts[-1] + (turns and (1 if step < 0 else -1)))
    nearest = min(range(len(months)), key=lambda at: abs(months[at] - month), default=0)
    # December, in a document of January, is the one just past.
    gap = months[nearest] - month if month and months else 0
    turn = 0 if abs(gap) < 10 else -1 if gap > 0 else 1
    return [shift - shifts[nearest if month else 0] + turn for shift in shifts]


def _spans(marks: list[DateMark], document: tuple[str, ...]) -> list[Span]:
    spans: dict[int, tuple[str, ...]] = {0: document}
    above: list[tuple[int, tuple[str, ...]]] = [(0, document)]
    for mark in marks:
        above = [each for each in above if each[0] < mark.level]
        dates = above[-1][1]
        if mark.date:
            is_year = not (mark.date.month or mark.date.day)
            period = str(mark.date.year) if is_year else mark.date.period
            # Under a date that cannot be read, the document's own would be a guess.
            dates = tuple(dict.fromkeys((_refined(period, dates[:1]), *dates))) if period else ()
        above.append((mark.level, dates))
        spans[mark.line] = dates
    ordered = list(spans.items())
    return [ordered[0], *(span for before, span in pairwise(ordered) if span[1] != before[1])]


def _refined(period: str, others: Sequence[str]) -> str:
    """Return a period, or a more exact one within it."""
    return next((each for each in others if each != period and each.startswith(period)), period)


def _with_records(text: str, spans: list[Span], languages: tuple[str, ...]) -> list[Span]:
    """Date the records of an outline, as a chat in JSON becomes, each by its field for the time."""
    if len(spans) > 1 or "- 1:\n" not in text:
        return spans
    document = spans[0][1]
    dates: dict[int, tuple[str, ...]] = {}
    for first, stop, period in sorted(_records(text.split("\n"), languages), key=lambda r: r[0]):
        dates |= dict.fromkeys(range(first, stop), (period, *document))
    lines = [(line, dates.get(line, document)) for line in range(max(dates, default=0) + 2)]
    return [lines[0], *(span for before, span in pairwise(lines) if span[1] != before[1])]


def _records(lines: list[str], languages: tuple[str, ...]) -> Iterator[tuple[int, int, str]]:
    """Yield the first line, the line after the last and the date of each record that has one."""
    opened: list[tuple[int, int, list[str]]] = []
    for number, line in enumerate([*lines, "-"], 1):
        if not line.strip():
            continue
        depth = len(line) - len(line.lstrip(" "))
        while opened and opened[-1][0] >= depth:
            _, first, periods = opened.pop()
            yield from ((first, number, period) for period in periods[:1])
        if opened and (field := re.fullmatch(_SENT, line)):
            opened[-1][2].extend(filter(None, [_sent(field[2], languages)]))
        elif line.endswith(":"):
            opened.append((depth, number, []))


def _sent(value: str, languages: tuple[str, ...]) -> str | None:
    if seconds := re.fullmatch(r"(1\d{9})(?:\d{3}|\.\d+)?", value):
        return datetime.fromtimestamp(int(seconds[1]), UTC).date().isoformat()
    return parse_period(value, languages)
