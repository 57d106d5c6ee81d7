"""Tells whether a heading, a line or a file name says when its text was written.

"Minutes, 3 April 2023" does. "Plans for April 2023" only speaks of a date.
"""

import re
from functools import lru_cache

from wikiagent.text.dates import WrittenDate, find_dates, is_weekday, month_number


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


# Words that make a date the subject, wherever they stand.
_AHEAD = _set(
    """plans roadmap deadline deadlines due goals targets forecast budget outlook upcoming next
    scheduled planned expires expiry eol effective tentative expected eta milestone updated
    modified edited revised follow followup previous accessed retrieved born died pläne frist
    ausblick ziele nächste
    nächster nächstes aktualisiert prochaine prochain échéance objectifs planes plazo próxima
    próximo objetivos prazo piani scadenza prossima plannen volgende plany termin cele następne
    планы срок цели следующая следующее"""
)
_AHEAD_UNSPACED = "计划|計画|予定|截止|締切|期限|目标|目標|下次|次回|계획|예정|마감"
# Words that do so when they stand just before it.
_LIMITS = _set(
    """by until till before after since through beyond starting beginning towards than bis ab seit
    vor nach avant après depuis hasta desde antes até entro dopo tot vanaf sinds przed do od до к
    после"""
)
# These do too, but not in "Minutes of 3 April".
_ABOUT = _set("for of on in from to at about für zum pour para per voor na на")
_RECORDS = _set(
    """minutes notes note meeting meetings agenda log journal diary entry update updates report
    status news newsletter changelog release released version session call sync standup
    retro retrospective review summary digest week weekly monthly posted published written sent
    date dated created recorded held decided decisions announced protokoll sitzung besprechung
    notizen datum veröffentlicht stand réunion compte rendu publié séance acta reunión fecha
    publicado ata reunião data verbale riunione pubblicato notulen vergadering protokół spotkanie
    notatki opublikowano протокол встреча заседание дата опубликовано 日期 日付 日時 날짜 تاريخ
    التاريخ تاریخ תאריך"""
)
# What a line may say beside its date, apart from names.
_LABELS = _set(
    """date dated posted published released release written sent created recorded held meeting
    time when datum veröffentlicht stand publié fecha publicado data pubblicato opublikowano дата
    опубликовано 日期 日付 日時 날짜 تاريخ التاريخ تاریخ תאריך"""
)
_FILLERS = _set("on at of the and am pm utc gmt z t um uhr vom den le à el em il r roku г года")
_CLOCK = r"(?<![\d:])\d\d?:\d\d"
_APART = r"[-–—,:|·•/(\[（]"
_NUMBERED = _set("issues issue pull pulls pr bug bugs ticket tickets rfc rfcs id edition editions")


@lru_cache(4096)
def heading_date(text: str, languages: tuple[str, ...]) -> WrittenDate | None:
    """Return the date on which the text under a heading was written, if the heading gives it.

    The date may lack its year, or be ambiguous or impossible. A year alone has month 0.
    """
    if not re.search(r"\d", text):
        month = month_number(text.strip("*_: "), languages)
        return WrittenDate(0, len(text), 0, month, 0) if month else None
    text = _plain(text)
    if year := re.fullmatch(r"((?:19|20)\d\d) ?[年년]?", text):
        return WrittenDate(0, len(text), int(year[1]), 0, 0)
    if not (found := _one_date(text, languages)):
        return None
    before, after = text[: found.start], text[found.end :]
    lead, rest = _words(before, languages), _words(after, languages)
    words = {*lead, *rest}
    # What follows "2023-04-03: " is that day's topic, whatever it is.
    if not lead and found.day and re.match(rf"\s*{_APART}", after):
        return found
    if words & _AHEAD or re.search(_AHEAD_UNSPACED, text):
        return None
    last = lead[-1] if lead and not re.search(rf"{_APART}\s*$", before) else ""
    is_record = bool(words & _RECORDS)
    if last in _LIMITS or (last in _ABOUT and not is_record):
        return None
    apart = not last and (not rest or re.match(rf"\s*(?:{_APART}|[)\]])", after))
    return found if apart or is_record or (found.day and found.year) else None


def line_date(text: str, languages: tuple[str, ...], *, byline: bool = False) -> WrittenDate | None:
    """Return the date of a line that gives nothing else, such as "Date: 3 April 2023".

    A `byline` stands under a title, and may also name an author or a place.
    """
    text = _plain(text)
    found = _one_date(text, languages) if len(text) < 120 else None
    if not found or not found.year:
        return None
    before, after = text[: found.start], text[found.end :]
    lead, rest = _words(before, languages), _words(after, languages)
    if {*lead, *rest} <= _LABELS | _FILLERS:
        return found
    if not byline or {*lead, *rest} & _AHEAD or re.search(_AHEAD_UNSPACED, text):
        return None
    labelled = bool(lead) and (lead[0] in _LABELS or lead[0] == "by") and lead[-1] not in _LIMITS
    # "Launch: 3 April 2023" labels some other date.
    opens = not lead or re.search(r"[-–—,|·•]\s*$", before)
    closes = not rest or re.match(r"\s*(?:[-–—|·•(,]|by |von |par |por |\d\d?:|at \d)", after)
    if labelled and ":" in before:
        labelled = set(_words(before.partition(":")[0], languages)) <= _LABELS | _FILLERS
    others = [w for w in re.findall(r"[^\W\d_]+", before + " " + after) if w.islower()]
    is_prose = len(set(others) - _FILLERS - _LABELS) > 3
    return found if (labelled or opens) and closes and not is_prose else None


def message_date(line: str, languages: tuple[str, ...]) -> WrittenDate | None:
    """Return the date of a message that opens with its day and time, or its sender and those."""
    head = line[:90]
    if not (clock := re.search(_CLOCK, head)):
        return None
    # Phones export chats with two-digit years.
    head = re.sub(r"^(\W{0,2}\d\d?([/.])\d\d?\2)(\d\d,? )", r"\g<1>20\3", head)
    found = next((each for each in find_dates(head, languages) if each.year and each.day), None)
    if not found:
        return None
    before = head[: min(found.start, clock.start())]
    if clock.start() < found.end:
        between = head[clock.end() : found.start]
    else:
        between = re.split(_CLOCK, head[found.end :])[0]
    if len(between) > 10 or not set(_words(between, languages)) <= _FILLERS:
        return None
    sender = _words(before, languages)
    if not sender:
        # A list of dates and times is a schedule, unless someone speaks in it.
        listed = re.match(r"\s*[-*+] ", before)
        speaks = re.search(r"\d\W*(?:[AP]M\W*)?[ <*]\w+(?: \w+)?[*]*[:>]", head[clock.start() :])
        return found if speaks or not listed else None
    named = len(sender) <= 3 and re.search(r"(?:[(\[—–|·,]|\*\*| -)\s*$", before)
    is_label = ":" in before or {*sender} & (_AHEAD | _LIMITS | _ABOUT)
    ends = re.search(r"\d:\d\d[\w :+.-]{0,12}(?:[)\]:|*]|$)", line[:120])
    return found if named and ends and not is_label else None


def path_date(path: str, languages: tuple[str, ...]) -> str | None:
    """Return the period in a file's name or, failing that, in its folders. It may be a URL."""
    if not re.search(r"\d{4}", path):
        return None
    if "://" in path:
        from urllib.parse import unquote

        path = unquote(re.sub(r"^\w+://[^/]*|[?#].*", "", path))
    *folders, name = path.strip("/").split("/")
    name = re.sub(r"\.[A-Za-z]\w{0,7}$", "", name)
    found = _name_date(name, languages)
    if found and found.year and found.day:
        return found.period
    own = (found.period or str(found.year)) if found and found.year else None
    filed = _folder_date([*folders[-4:], name], languages)
    return filed if filed and filed.startswith(own or "") else own


def _folder_date(parts: list[str], languages: tuple[str, ...]) -> str | None:
    for at in reversed(range(len(parts) - 1)):
        folder = _name_date(parts[at], languages)
        if folder and folder.year and not (at and parts[at - 1].lower() in _NUMBERED):
            return folder.period if folder.day else _completed(folder, parts[at + 1 :], languages)
    return None


def lone_year(text: str) -> int:
    """Return the one year that a title or a name has, or 0."""
    years = set(re.findall(r"(?<![\d#.])(?:19|20)\d\d(?!\d|\.\d)", text))
    return int(years.pop()) if len(years) == 1 else 0


def _completed(folder: WrittenDate, below: list[str], languages: tuple[str, ...]) -> str | None:
    """Add the month and day in `2023/04/03/x`, `2023/April/x` or `2023/04-03` to a folder's."""
    numbers = [folder.month] if folder.month else []
    for at, part in enumerate(below, 1):
        named = _name_date(part, languages)
        if named and named.month and not named.year:
            numbers = [named.month, named.day] if named.day else [named.month]
        elif not numbers and (both := re.match(r"(\d\d)[-_.](\d\d)(?!\d)", part)):
            numbers = [int(both[1]), int(both[2])]
        elif re.fullmatch(r"\d\d?", part) and (numbers or at < len(below)):
            numbers.append(int(part))
        else:
            break
    month, day, *_ = *numbers, 0, 0
    return WrittenDate(0, 0, folder.year, month, day).period or folder.period or str(folder.year)


def _name_date(name: str, languages: tuple[str, ...]) -> WrittenDate | None:
    found = find_dates(name, languages)
    # A name that opens with a date is filed under it, whatever it goes on to say.
    if found and found[0].start == 0 and found[0].year and name[:4].isdecimal():
        return found[0]
    return heading_date(re.sub(r"(?<=[^\W\d])[-_]|[-_](?=[^\W\d])", " ", name), languages)


def _one_date(text: str, languages: tuple[str, ...]) -> WrittenDate | None:
    """Return a text's date. Of several, such as the ends of a range, return what they share."""
    # Of "3-5 April" and "April 3-5", the first day will do.
    text = re.sub(r"(?<=[^\W\d] \d)[-–]\d\d?(?=,? \d{4})", lambda m: " " * len(m[0]), text)
    found = find_dates(text[:200], languages)
    found = [each for each in found if each.year] or found
    if len(found) < 2:
        return found[0] if found else None
    if len({(each.year, each.month) for each in found}) > 1:
        return None
    day = found[0].day if len({each.day for each in found}) == 1 else 0
    return found[0]._replace(end=found[-1].end, day=day)


def _plain(text: str) -> str:
    """Drop emphasis, tags and the addresses of links."""
    text = re.sub(r"\]\([^()]*\)|\]\[[^\[\]]*\]", "]", text[:1000])
    text = re.sub(
        r"</?[a-z][^<>]*>|\{#[^{}]*\}|<[^<>]*@[^<>]*>|https?://\S+|[*`\\]|\b_+|_+\b", "", text
    )
    return " ".join(text.split()).strip("[]:¶ ")


def _words(text: str, languages: tuple[str, ...]) -> list[str]:
    """Return the words of a text, without weekdays, clock times and time zones."""
    text = re.sub(rf"T?{_CLOCK}[\d:.]*(?: ?[APap][Mm])?(?: ?\(?[A-Z]{{1,4}}\b\)?)?", " ", text)
    return [w for w in re.findall(r"[^\W\d_]+", text.lower()) if not is_weekday(w, languages)]
