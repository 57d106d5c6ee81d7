"""Tags each word with the part that it plays in a statement: subject, value or filler."""

import re
from collections.abc import Callable
from typing import NamedTuple

from wikiagent.text.scripts import KANA_AND_HAN

FILLER, TOPIC, NUMBER, CALENDAR, UNIT, NAME, NEGATION = range(7)


class TaggedWord(NamedTuple):
    role: int
    stem: str


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


# Words such as `before`, `most`, `if` and `only` change what is said, so they are not here.
_FILLERS = word_set("""
    a an the is are was were be been being am do does did has have had will would shall must should
    can of at on in for by to from with and as that our we s per every each all now currently
    actually still always already really usually normally typically exactly about around roughly
    approximately default set configured scheduled planned run runs ran running start starts begin
    begins happen happens occur occurs take takes place get gets longer o clock
    в во на по с со и из за к у о составляет сейчас теперь каждый каждую
    w we na o z ze i do od po jest są wynosi się teraz obecnie
    der die das den dem des ein eine ist sind um am im für und von beträgt
    le la les un une est sont à de du et el los las es son en y
    的 了 在 是 为 于 每 会
""")
_NEGATIONS = word_set("not no never cannot не нет nie nicht kein keine pas 不 没 未")
_CALENDAR = """
    january jan января stycznia januar | february feb февраля lutego februar
    | march mar марта marca märz | april apr апреля kwietnia | may мая maja mai
    | june jun июня czerwca juni | july jul июля lipca juli | august aug августа sierpnia
    | september sep sept сентября września | october oct октября października oktober
    | november nov ноября listopada | december dec декабря grudnia dezember
    | monday mondays | tuesday tuesdays | wednesday wednesdays | thursday thursdays
    | friday fridays | saturday saturdays | sunday sundays
"""
_CALENDAR_NAMES = {name: row.split()[0] for row in _CALENDAR.split("|") for name in row.split()}
MONTHS = tuple(dict.fromkeys(_CALENDAR_NAMES.values()))[:12]
_COUNTING = "zero one two three four five six seven eight nine ten eleven twelve"
_NUMBERS = {word: str(number) for number, word in enumerate(_COUNTING.split())}
_NUMBERS |= {"fifteen": "15", "twenty": "20", "thirty": "30", "sixty": "60", "ninety": "90"}
_NUMBERS |= {"noon": "12:00", "midnight": "0:00"}
# Each unit as a multiple of the smallest of its kind, so that `1 hour` equals `60 minutes`.
_SCALES = """
    1 ms millisecond | 1e3 second sec | 6e4 minute min минут минуты minut minuty
    | 36e5 hour hr час часа часов godzin godziny | 864e5 day день дня дней dni dzień tage
    | 6048e5 week | 2592e6 month | 31536e6 year год года лет lat lata
    | 1e3 kb kib thousand | 1e6 mb mib million | 1e9 gb gib billion | 1e12 tb | 1 percent
"""
SCALES = {unit: float(row.split()[0]) for row in _SCALES.split("|") for unit in row.split()[1:]}
ZONES = word_set("utc gmt cet cest est pst pt et")
_SAME = {"daily": "day", "nightly": "day", "night": "day", "weekly": "week", "monthly": "month"}
_SAME |= {"kept": "retain", "keep": "retain", "keeps": "retain"}

_MERIDIEM = word_set("am pm a.m p.m")
LISTED = _FILLERS.union(
    _NEGATIONS,
    _CALENDAR_NAMES,
    _NUMBERS,
    SCALES,
    ZONES,
    _SAME,
    _MERIDIEM,
    (f"{u}s" for u in SCALES),
)

UNSPACED = re.compile(f"[{KANA_AND_HAN}]")
# The usual ones start in UTF-8 with one of the other bytes, which allows a quick first look.
_NARROW = bytes(byte for byte in range(256) if not 0xE3 <= byte <= 0xE9)
NOT_PROSE = 1  # the byte that `spaced` leaves where it met math, a table, code or a question
_SPACING = bytes.maketrans(b"!\"#()*;>[]_`}~'" + b"|=\\<{?$", b" " * 15 + b"\1" * 7)
_FOOTNOTE = re.compile(rb"\[\^[^\]\n]{0,99}\]")
_DESTINATION = re.compile(rb"\]\([^)\n]{0,300}\)")
_REFERENCE = re.compile(rb" \((?:see |from |source|\[\[)[^)\n]{0,200}\)")
_PRICE = re.compile(rb"\$(?=\d[^$\n]{0,200}$)", re.MULTILINE)
_UNSPACED_WORD = re.compile(r"[A-Za-z0-9][A-Za-z0-9.:,/-]*|\w")


def spaced(text: str) -> bytes:
    """Return the text, line for line, with spaces for markup. Bytes are faster to work on."""
    if not text.isascii():
        text = text.replace("’", "'").replace("？", "?").replace("≈", "=").replace("→", "=")
        text = text.replace("\xa0", " ")
    data = text.encode("utf-8", "replace")
    # One character is found many times as fast as a pattern, so each step first looks for one.
    if "]" in text:
        data = _DESTINATION.sub(b"", _FOOTNOTE.sub(b"", data) if "^" in text else data)
    if "(" in text:
        data = _REFERENCE.sub(b"", data)
    if "$" in text:
        data = _PRICE.sub(b"", data)
    if "'" in text and b"n't" in data:
        data = (
            data.replace(b"can't", b"can not").replace(b"won't", b" not").replace(b"n't", b" not")
        )
    return data.translate(_SPACING)


def splitter(data: bytes) -> Callable[[bytes], list[bytes]]:
    """Return `split`, or what does the same faster for the lines of this `spaced` text."""
    return split if data.translate(None, _NARROW) else _split_at_spaces


def split(line: bytes) -> list[bytes]:
    """Return the words of a `spaced` line, some with a comma or a full stop still attached."""
    if line.translate(None, _NARROW) and UNSPACED.search(text := line.decode()):
        return " ".join(_UNSPACED_WORD.findall(text)).encode().split()
    return _split_at_spaces(line)


def _split_at_spaces(line: bytes) -> list[bytes]:
    return line.lstrip(b" -+").split()


def classify(written: str) -> TaggedWord:
    """Return a word's role and its stem."""
    bare = written.strip(".,:-—–“”«»„（）$€£%+")
    word = bare.lower()
    if word.isalpha() and word not in LISTED:
        return TaggedWord(TOPIC if bare == word else NAME, stem(word))
    if not word:
        return TaggedWord(FILLER, "")
    if word[0].isdigit():
        return TaggedWord(NUMBER, word)
    if word in _NUMBERS:
        return TaggedWord(NUMBER, _NUMBERS[word])
    if word in _NEGATIONS:
        return TaggedWord(NEGATION, "not")
    if word in _CALENDAR_NAMES and bare not in ("may", "march", "mar"):
        return TaggedWord(CALENDAR, _CALENDAR_NAMES[word])
    if word in _MERIDIEM or (word in ZONES and bare.isupper()):
        return TaggedWord(UNIT, word.replace(".", ""))
    word = _SAME.get(word, word)
    if word in _FILLERS:
        return TaggedWord(FILLER, word)
    if word in SCALES or word.removesuffix("s") in SCALES:
        return TaggedWord(UNIT, word if word in SCALES else word[:-1])
    return TaggedWord(NAME if bare != bare.lower() else TOPIC, stem(word))


def stem(word: str) -> str:
    """Return a crude stem, which is enough since the sentences are nearly the same already."""
    if not word.isascii():
        return word[:5]
    if word[-1:] not in "sgdye" or len(word) < 4 or not word.isalpha():
        return word
    if word[-3:] in ("ing", "ies"):
        word = word[:-3]
    elif word[-2:] == "ed":
        word = word[:-2]
    elif word[-1] in "sy" and word[-2:] != "ss":
        word = word[:-1]
    return word.removesuffix("e")
