"""Works out when each line of a document was written, from its headings, messages and header.

Nothing here reads the clock, so a result can be cached. Each line gets its candidates, best
first, and `catalog/dates.py` takes the first that is not in the future.
"""

import re
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from itertools import pairwise
from typing import NamedTuple

from wikiagent.markdown.fences import without_fenced_code
from wikiagent.markdown.passages import paragraphs
from wikiagent.text.datelines import heading_date, line_date, lone_year, message_date, path_date
from wikiagent.text.dates import Mention, parse_period

Span = tuple[int, tuple[str, ...]]
"""A line, and the candidate dates of the lines from there to the next span."""

_HEADER = r"(?s)(---|\+\+\+)[ \t]*\r?\n.*?\n\1[ \t]*(?=\r?\n|\Z)"
_FIELD = r"""(?m)^["']?([^\W\d][\w -]{0,20}?)["']? *[:=] *["']?([^\r\n"']+)"""
_DATE_FIELDS = (
    "date", "published", "pubdate", "publishdate", "publish_date", "published_at", "posted",
    "datum", "fecha", "data", "дата",
)  # fmt: skip
_PATH_FIELDS = ("path", "permalink", "slug", "url")
_SENT = (
    r"(?i)( *)- (?:date|datetime|time|timestamp|ts|sent(?:_?at)?|created?_?(?:at|time)"
    r"|published_?at): (.{8,40})"
)
_BYLINE_LINES = 6
_LOOSE = 99
"""The level of a message or a line that is only a date: any heading, or the next, ends it."""


class Known(NamedTuple):
    """What is known of a document from outside its text."""

    given: str = ""
    """The date that the user gave it."""
    published: str = ""
    paths: tuple[str, ...] = ()
    """Its file's path and its URL."""
    languages: tuple[str, ...] = ()


class _Mark(NamedTuple):
    """A heading or a message, which dates what follows until another of its level."""

    line: int
    level: int
    date: Mention | None
    year: int = 0


def dated_spans(text: str, known: Known) -> list[Span]:
    """Return the spans of a text in order. The first, at line 0, has the document's own dates."""
    languages = known.languages
    header = re.match(_HEADER, text)
    fields = {k.lower(): v for k, v in re.findall(_FIELD, header[0])} if header else {}
    if header:
        text = "\n" * header[0].count("\n") + text[header.end() :]
    if "```" in text or "~~~" in text:
        text = without_fenced_code(text)
    marks, byline = _marks(text, languages)

    paths = [*known.paths, *(fields[name] for name in _PATH_FIELDS if name in fields)]
    named = [period for path in paths if (period := path_date(path, languages))]
    stated = [parse_period(fields[name], languages) for name in _DATE_FIELDS if name in fields]
    published = parse_period(known.published, languages)
    title = heading_date(fields.get("title", ""), languages)
    own = [
        parse_period(known.given, languages),
        *stated,
        # Ingest also fills `published` from a file's name, which counts for less than a date line.
        None if published in named else published,
        title.period if title and title.day else None,
        byline,
        *sorted(named, key=len, reverse=True),
    ]
    document = tuple(dict.fromkeys(filter(None, own)))
    if document and not known.given:
        document = (_refined(document[0], document), *document[1:])
    names = (fields.get("title", ""), *(path.rpartition("/")[2] for path in paths))
    year = int(document[0][:4]) if document else next(filter(None, map(lone_year, names)), 0)
    spans = _spans(_with_years(marks, year, document), document)
    return _with_records(text, spans, languages)


def _marks(text: str, languages: Sequence[str]) -> tuple[list[_Mark], str | None]:
    """Return the headings and messages, and the date in the line under the document's title."""
    marks: list[_Mark] = []
    byline: Mention | None = None
    underlines: list[str] = []
    line, counted, below, headings, previous = 1, 0, 0, 0, ""
    for start, end, title in paragraphs(text):
        line += text.count("\n", counted, start)
        counted, block = start, text[start:end]
        if title is not None:
            level = len(block) - len(block.lstrip("#")) or _underline_level(block[-1], underlines)
            date = heading_date(title, languages)
            if date and marks and headings and not below:
                # A passage starts at the first of a run of headings, and has the last one's date.
                marks += [_Mark(marks[-1].line, _LOOSE, date)]
            marks.append(_Mark(line, level, date, lone_year(title) if level == 1 else 0))
            below, headings, previous = 0, headings + 1, ""
            continue
        for at, each in enumerate(block.split("\n")):
            below += 1
            introduced, previous = previous.endswith(":"), each.rstrip("*_ \r")
            if not re.search(r"\d{4}|\d:\d\d", each[:120]):
                continue
            at_top = headings <= 1 and all(mark.level < _LOOSE for mark in marks[:2])
            opening = below <= (_BYLINE_LINES if at_top or "Date:" in each else 1)
            is_short = len(each) < 300 and not introduced
            date = line_date(each, languages) if is_short and (opening or not at) else None
            if not date and (sent := message_date(each, languages)):
                marks.append(_Mark(line + at, _LOOSE, sent))
                continue
            if not date and is_short and opening and at_top and not byline:
                date = line_date(each, languages, byline=True)
            if not date:
                continue
            if opening and at_top and not byline:
                byline = date
                marks.append(_Mark(line + at, _LOOSE + 1, date))
            elif opening and marks and marks[-1].level < _LOOSE:
                if not (marks[-1].date and marks[-1].date.day):
                    marks[-1] = marks[-1]._replace(date=date)
            elif date.day and not re.match(r"\s*(?:[-*+>] |\|)", each):
                marks.append(_Mark(line + at, _LOOSE, date))
    return _settle_byline(marks, byline.period if byline else None)


def _settle_byline(marks: list[_Mark], byline: str | None) -> tuple[list[_Mark], str | None]:
    """Take a date at the top for the first of several entries, if others like it follow."""
    at = next((at for at, mark in enumerate(marks) if mark.level > _LOOSE), None)
    if at is None:
        return marks, byline
    first = marks.pop(at)
    heading = marks[at - 1] if at and marks[at - 1].level < _LOOSE else None
    if heading and any(mark.level == heading.level and mark.date for mark in marks[at:]):
        marks[at - 1] = heading._replace(date=heading.date or first.date)
        return marks, None
    return marks, byline


def _underline_level(character: str, seen: list[str]) -> int:
    """Return an underlined heading's level, which is the order in which its style came up."""
    if character not in seen:
        seen.append(character)
    return seen.index(character) + 1


def _with_years(marks: list[_Mark], year: int, document: tuple[str, ...]) -> list[_Mark]:
    """Complete the dates that lack a year, or the order of day and month."""
    sent = [m.date for m in marks if m.level == _LOOSE and m.date and m.date.day]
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
        elif date and date.ambiguous and mark.level == _LOOSE and len(day_first) == 1:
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
    return [shift - shifts[nearest if month else 0] for shift in shifts]


def _spans(marks: list[_Mark], document: tuple[str, ...]) -> list[Span]:
    spans: dict[int, tuple[str, ...]] = {0: document}
    above: list[tuple[int, tuple[str, ...]]] = [(0, document)]
    for mark in marks:
        above = [each for each in above if each[0] < mark.level]
        dates = above[-1][1]
        if mark.date:
            period = mark.date.period if mark.date.month else str(mark.date.year)
            # Under a date that cannot be read, the document's own would be a guess.
            dates = tuple(dict.fromkeys((_refined(period, dates[:1]), *dates))) if period else ()
        above.append((mark.level, dates))
        spans[mark.line] = dates
    ordered = list(spans.items())
    return [ordered[0], *(span for before, span in pairwise(ordered) if span[1] != before[1])]


def _refined(period: str, others: Sequence[str]) -> str:
    """Return a period, or a more exact one within it."""
    return next((each for each in others if each != period and each.startswith(period)), period)


def _with_records(text: str, spans: list[Span], languages: Sequence[str]) -> list[Span]:
    """Date the records of an outline, as a chat in JSON becomes, each by its field for the time."""
    if len(spans) > 1 or not re.search(r"(?m)^ *- \d+:$", text):
        return spans
    document = spans[0][1]
    dates: dict[int, tuple[str, ...]] = {}
    for first, stop, period in sorted(_records(text.split("\n"), languages), key=lambda r: r[0]):
        dates |= dict.fromkeys(range(first, stop), (period, *document))
    lines = [(line, dates.get(line, document)) for line in range(max(dates, default=0) + 2)]
    return [lines[0], *(span for before, span in pairwise(lines) if span[1] != before[1])]


def _records(lines: list[str], languages: Sequence[str]) -> Iterator[tuple[int, int, str]]:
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


def _sent(value: str, languages: Sequence[str]) -> str | None:
    if seconds := re.fullmatch(r"(1\d{9})(?:\d{3}|\.\d+)?", value):
        return datetime.fromtimestamp(int(seconds[1]), UTC).date().isoformat()
    return parse_period(value, languages)
