"""Finds the lines of a text that date what follows them: headings, date lines and messages."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from wikiagent.markdown.passages import ends_sentence, paragraphs
from wikiagent.text.datelines import heading_date, line_date, lone_year, message_date
from wikiagent.text.dates import WrittenDate, find_dates, month_number
from wikiagent.text.scripts import beyond_ascii

LOOSE = 99
"""The level of all but headings. Any other mark ends it."""

_BYLINE_LINES = 6
_LINE_START = 120  # Only a heading can give its date further into its line.
_MAY_HAVE_DATE = re.compile(r"\d(?:\d{3}|:\d\d)")
_ZEROS = bytes.maketrans(b"123456789", b"000000000")
# A time, a date in numbers, or a day and a year with a word between them.
_NUMERIC = r"\d(?::\d\d|[-/._ ]\d+[-/._ ]+\d|\d{7}|\d{3}(?: ?[年년]|-\d\d\b)|\S{0,2} \D{3,18}\d{4})"
_VERSION = r"(?<![\d.])\d{1,3}\.\d+(?!\d|\.\d{4})"
_TITLE = r" {0,3}#+ (.*)"
_LOGGED = r"\[?\d{4}-\d\d-\d\d\]?(?: \w+)?: "
# The line that closes an entry of a Debian changelog.
_SIGNATURE = r" ?-- .*> +(\w{3}, .*)"


class DateMark(NamedTuple):
    """A line that dates the text from there to the next mark of its level or above."""

    line: int
    level: int
    date: WrittenDate | None
    kind: Literal["heading", "entry", "message"] = "heading"
    """An entry opens with a line that serves as a heading, as in plain text."""
    year: int = 0
    """The year that a title names."""


class _HeadedLines(NamedTuple):
    heading: DateMark | None
    title: str
    lines: list[tuple[int, int, str]]
    """Each line that is not blank: its number, that of its paragraph's first line, its text."""


def may_have_marks(text: str, languages: tuple[str, ...]) -> bool:
    """Tell quickly whether a text is worth reading. Most have a year only as in "Black 1973"."""
    for found in _years_and_times(text):
        if (at := found.start()) > _LINE_START and text.find("\n", at - _LINE_START, at) < 0:
            continue
        near = text[max(0, found.start() - 24) : found.end() + 14]
        words = re.findall(r"[^\W\d]{3,}", near)
        if re.search(_NUMERIC, near) or any(month_number(word, languages) for word in words):
            return True
    # A pattern that opens with a line break is quick, but a copy of a huge text is not small.
    first = re.match(_TITLE, text)
    titles = [*(first.groups() if first else ()), *re.findall(f"\n{_TITLE}", text)]
    if "\n===" in text or "\n---" in text:
        titles += [before.rpartition("\n")[2] for before in re.split(r"\n[=-]{3}", text)[:-1]]
    return any(heading_date(title, languages) for title in titles)


def _years_and_times(text: str) -> Iterator[re.Match[str] | re.Match[bytes]]:
    """Yield the matches of `_MAY_HAVE_DATE`. With every digit a 0, they are far quicker to find."""
    if re.search(r"\d", beyond_ascii(text)):
        return _MAY_HAVE_DATE.finditer(text)
    return re.finditer(rb"0(?:000|:00)", text.encode("ascii", "replace").translate(_ZEROS))


def date_marks(text: str, languages: tuple[str, ...]) -> tuple[list[DateMark], WrittenDate | None]:
    """Return the marks of a text without header or code, and the date in or under its title."""
    sections = list(_sections(text, languages))
    marks: list[DateMark] = []
    own = None
    for at, (heading, title, lines) in enumerate(sections):
        at_top = not own and at <= 1 and len(sections[0].lines) * at < _BYLINE_LINES
        line, stated = _date_line(lines, languages, at_top)
        if heading and stated and not (heading.date and heading.date.day):
            heading = heading._replace(date=stated) if not at_top or heading.date else heading
        if at_top:
            is_title = heading and heading.level == 1 and not re.search(_VERSION, title)
            own = stated or (heading.date if heading and is_title else None)
        if heading:
            # A passage starts at the first of a run of headings, and has the last one's date.
            if heading.date and at > 1 and not sections[at - 1].lines:
                marks.append(DateMark(marks[-1].line, LOOSE, heading.date))
            marks.append(heading)
        is_plain = len(sections) <= 2
        marks += _loose_marks(lines, languages, is_plain, 0 if at_top else line)

    marks.sort(key=lambda mark: mark.line)
    # Where other sections have dates of their own, the first one's is not the document's.
    first = sections[1].heading if len(sections) > 1 else None
    if (
        first
        and own
        and any(m.level == first.level and m.line > first.line and m.date for m in marks)
    ):
        return [m._replace(date=m.date or own) if m == first else m for m in marks], None
    return marks, own


def _sections(text: str, languages: tuple[str, ...]) -> Iterator[_HeadedLines]:
    """Yield what precedes the first heading, and then each heading with its lines."""
    section = _HeadedLines(None, "", [])
    underlines: list[str] = []
    line, counted = 1, 0
    for start, end, title in paragraphs(text):
        line += text.count("\n", counted, start)
        counted, block = start, text[start:end]
        if title is None:
            section.lines.extend((n, line, row) for n, row in enumerate(block.split("\n"), line))
            continue
        yield section
        level = len(block) - len(block.lstrip("#"))
        if not level:
            # Underlines rank in the order in which their styles come up.
            underlines += [] if block[-1] in underlines else [block[-1]]
            level = underlines.index(block[-1]) + 1
        year = lone_year(title) if level == 1 else 0
        mark = DateMark(line, level, heading_date(title, languages), year=year)
        section = _HeadedLines(mark, title, [])
    yield section


def _date_line(
    lines: list[tuple[int, int, str]], languages: tuple[str, ...], at_top: bool
) -> tuple[int, WrittenDate | None]:
    """Return the number and the date of the line that dates a section from under its heading."""
    previous = ""
    for at, (number, _, text) in enumerate(lines[:_BYLINE_LINES]):
        may_date = (at_top or not at or "Date:" in text) and not _introduces(previous)
        if may_date and _MAY_HAVE_DATE.search(text, 0, _LINE_START):
            if date := line_date(text, languages):
                return number, date
            is_byline = at_top and not (message_date(text, languages) or _is_item(text))
            if is_byline and (date := line_date(text, languages, byline=True)):
                return number, date
        previous = text
    return 0, None


def _loose_marks(
    lines: list[tuple[int, int, str]], languages: tuple[str, ...], is_plain: bool, taken: int
) -> Iterator[DateMark]:
    """Yield a section's messages and entries. The line `taken` dates the section itself."""
    unsigned = 0
    for at, (number, first, text) in enumerate(lines):
        unsigned = number if "; urgency=" in text else unsigned
        if number == taken or not _MAY_HAVE_DATE.search(text, 0, _LINE_START):
            continue
        opens = number == first and not (at and _introduces(lines[at - 1][2]))
        if unsigned and (signed := re.match(_SIGNATURE, text)):
            for date in find_dates(signed[1][:60])[:1]:
                yield DateMark(unsigned, LOOSE, date, "message")
            unsigned = 0
        elif re.match(r"(?:Date|Sent): ", text) and (sent := line_date(text, languages)):
            # The headers of an e-mail or of a commit.
            yield DateMark(first, LOOSE, sent, "message" if number > first else "entry")
        elif sent := message_date(text, languages):
            yield DateMark(number, LOOSE, sent, "message")
        elif logged := re.match(_LOGGED, text):
            yield from (DateMark(number, LOOSE, date, "entry") for date in find_dates(logged[0]))
        elif opens and (opening := _entry_date(text, languages, is_plain)):
            yield DateMark(number, LOOSE, opening, "entry")


def _entry_date(text: str, languages: tuple[str, ...], is_plain: bool) -> WrittenDate | None:
    """Return the date of a line that stands in for a heading."""
    if len(text) > 110 or _is_item(text):
        return None
    if (date := line_date(text, languages)) and date.day:
        return date
    is_bold = re.fullmatch(r"\*\*[^*]+\*\*:?\s*", text)
    date = heading_date(text, languages) if is_bold or is_plain else None
    if not date or not date.year or ends_sentence(text):
        return None
    opens = date.day and (is_bold or date.start <= len("Wednesday, "))
    return date if opens or (re.search(_VERSION, text) and len(text.split()) < 10) else None


def _is_item(text: str) -> bool:
    return re.match(r"\s*(?:[-*+>] |\|)", text) is not None


def _introduces(text: str) -> bool:
    return text.rstrip("*_ \r").endswith(":")
