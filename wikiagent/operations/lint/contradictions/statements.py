"""Cuts a text into statements, and gives each the keys that a contradicting one would share."""

import re
from collections.abc import Iterable, Iterator
from itertools import accumulate, pairwise
from zlib import crc32

from wikiagent.markdown import frontmatter
from wikiagent.markdown.struck import struck_spans
from wikiagent.operations.lint.contradictions import ENTRY, VALUE_BITS, words
from wikiagent.operations.lint.contradictions.figures import figures, suggests_figure
from wikiagent.operations.lint.contradictions.words import (
    CALENDAR,
    FILLER,
    NOT_PROSE,
    NUMBER,
    TOPIC,
    word_set,
)

_KEY_MASK = (1 << 47) - 1
_VALUE_MASK = (1 << VALUE_BITS) - 1

_WRAPPED = re.compile(r"\n(?<=[^\s.:!?|=~*>\]-]\n)(?=[ \t>]*+(?:[^\W\d_]|\d++[^.)]|\(|\$\d))")
_HEADING = re.compile(r"(\n ?#[^\n]*)")
_MARKER = re.compile(r"[-+*>\s]*+(?:\d+[.)]\s++)?+")
_REPORTED = re.compile(
    _MARKER.pattern
    + r"(?:\w++ ){0,8}?(?:confirm|f[io]u?nd|show|sa[iy]|state|note|learn|agree|decide|report)"
    r"\w*+ that ",
    re.IGNORECASE,
)
_LEAD_IN = re.compile(
    _MARKER.pattern
    + r"(?:(?:according to|as of|per) [^,]{1,40}, |(?:in fact|however|today|in practice), "
    r"|\W*+(?:note|update|decision|correction|fact|important|reminder)\W*:\W* )",
    re.IGNORECASE,
)
_TRAILING_CLAUSE = re.compile(r", (?:which|not|so|but|as|since) ")
_TRAILERS = (" because ", " instead of ", " rather than ", " — ")
_SENTENCE_ENDS = (
    (". ", ".\n"), ("; ", ";\n"), ("? ", "?\n"), ("\f", "\n"), ("。", "\n"), ("；", "\n"),
)  # fmt: skip
_CLUES = word_set("that which not so but as since because instead rather per according however —")
_SPECIAL = _CLUES | words.LISTED
# What these begin is a condition, an order, or about something named elsewhere.
_VAGUE_OPENINGS = word_set("""
    it its this these that those they their them he she his her i my you your there here both such
    if when whenever unless while where then otherwise let suppose assume consider for see and or
    select click open choose press tap enter go use add install create learn read try to
    это он она оно они если on ona jeśli es er sie wenn 它 这 该 其 本 此 如 若 当
""")
COPY_TOPICS = 6
"""With this many topic words, two sentences that match word for word have one origin."""
_MOST_WORDS = 80
_MOST_WORDS_TO_REWORD = 30
_MOST_WORDS_TO_VARY = 8

# A word's code has fields that add up over a sentence without overflowing. From the bottom: counts
# of clues to a lead-in or trailer, of numbers and dates, of topic words, of vague
# openings, and of signs of a figure; a hash of the values; a hash of the topic.
_CLUE, _AMOUNT, _TOPIC, _LOOSE, _FIGURE, _VALUES, _KEY = 0, 8, 16, 24, 25, 32, 64
_LOOSE_FLAG = 1
_COLON = ord(":")


class _Codes(dict[bytes, int]):
    """Each word's code, worked out when it is first asked for."""

    def __missing__(self, written: bytes) -> int:
        if len(self) > 200_000:
            self.clear()
        word = written.decode("utf-8", "replace")
        bare = word.rstrip(".,")
        # Most words are plain letters and on no list, so that their case settles their role.
        if not bare.isalpha() or (small := bare.lower()) in _SPECIAL:
            code = _any_code(word)
        elif small == bare:
            code = _topic_code(words.stem(small))
        else:
            code = _value_code(words.stem(small)) | suggests_figure(word) << _FIGURE
        self[written] = code
        return code


def _any_code(word: str) -> int:
    role, stem = words.classify(word)
    if role == TOPIC:
        code = _topic_code(stem)
    elif role == FILLER:
        code = 0
    else:
        code = _value_code(stem) | (role in (NUMBER, CALENDAR)) << _AMOUNT
    is_clue = word.rstrip(",") in _CLUES or word[-1] == ":"
    return code | suggests_figure(word) << _FIGURE | is_clue << _CLUE


def _value_code(stem: str) -> int:
    return (crc32(stem.encode()) & _VALUE_MASK) << _VALUES


def _topic_code(stem: str) -> int:
    digest = crc32(stem.encode())
    return (digest * digest * 0x9E3779B1 >> 24 & _KEY_MASK) << _KEY | 1 << _TOPIC


class _OpeningCodes(dict[bytes, int]):
    """The codes of first words, which have a capital whether or not they are names."""

    def __missing__(self, written: bytes) -> int:
        word = written.decode(errors="replace").lower()
        if len(self) > 50_000:
            self.clear()
        code = _code(word.encode()) | _code(written) & 1 << _FIGURE
        self[written] = code = code | (word in _VAGUE_OPENINGS) << _LOOSE
        return code


_code, _opening_code = _Codes().__getitem__, _OpeningCodes().__getitem__


def entries(text: str) -> bytes:
    """Return each entry of a text with the number of its first piece, packed as `ENTRY`."""
    first = _first_pieces(_cut(text)).items()
    return b"".join([ENTRY.pack(e >> VALUE_BITS, e & _VALUE_MASK, piece) for e, piece in first])


def locate(text: str, wanted: Iterable[tuple[int, int]]) -> Iterator[tuple[int, int, str, str]]:
    """Yield the entry, line, sentence and heading of each wanted piece. Give them in order."""
    pieces = _cut(text).split("\n")
    offsets = [0, *accumulate(len(piece) + 1 for piece in pieces)]
    line, counted = 1, 0
    heading = text[:200].partition("\n")[0] if text.startswith("#") else ""
    for entry, number in wanted:
        # A source's text is read from the disk, where it may have changed just now.
        if number >= len(pieces):
            return
        start, end = offsets[number] + _marker_length(pieces[number]), offsets[number + 1] - 1
        line += text.count("\n", counted, start)
        if (above := text.rfind("\n#", max(counted - 1, 0), start)) >= 0:
            heading = text[above + 1 : text.find("\n", above + 1)][:200]
        counted = start
        yield entry, line, " ".join(re.sub(r"\n[ >]*", " ", text[start:end]).split()), heading


def statement(sentence: str) -> list[str]:
    """Return the words that a sentence asserts, without `we found that` or `, which is why`."""
    return all_words(_main_clause(sentence))


def as_written(sentence: str) -> list[str]:
    return [word.decode() for word in words.split(words.spaced(sentence))]


def all_words(sentence: str) -> list[str]:
    """Return a sentence's words, the first in lower case."""
    written = as_written(sentence)
    return [word.lower() for word in written[:1]] + written[1:]


def names_its_subject(written: list[str]) -> bool:
    return written[0] not in _VAGUE_OPENINGS


def _first_pieces(cut: str) -> dict[int, int]:
    """Return each entry with its first piece's number. This loop sees every sentence of a vault."""
    first: dict[int, int] = {}
    add, pieces, data = first.setdefault, cut.split("\n"), words.spaced(cut)
    split = words.splitter(data)
    for number, line in enumerate(data.split(b"\n")):
        if len(line) < 8 or NOT_PROSE in line:
            continue
        written = split(line)
        if not 3 <= len(written) <= _MOST_WORDS or written[-1][-1] == _COLON:
            continue
        total = sum(map(_code, written[1:]), _opening_code(written[0]))
        clues, amounts, topics, flags = (total & 0xFFFFFFFF).to_bytes(4, "little")
        if amounts and flags > _LOOSE_FLAG:
            for figure in figures(b" ".join(written).decode("utf-8", "replace").split(" ")):
                amount = crc32(str(figure.amount).encode()) & _VALUE_MASK
                add(crc32(figure.about.encode()) << VALUE_BITS | amount, number)
        # A long sentence meets its copies whatever it starts with or trails off into.
        if is_long := topics >= COPY_TOPICS:
            add(_entry(total, amounts > 0), number)
            if len(written) > _MOST_WORDS_TO_REWORD:
                continue
        if clues and (asserted := _main_clause(pieces[number])) != pieces[number]:
            if len(written := split(words.spaced(asserted))) < 3:
                continue
            total = sum(map(_code, written[1:]), _opening_code(written[0]))
            _, amounts, topics, flags = (total & 0xFFFFFFFF).to_bytes(4, "little")
            is_long = False
        if not topics or flags & _LOOSE_FLAG:
            continue
        if not is_long:
            add(_entry(total, amounts > 0), number)
        if amounts and topics <= _MOST_WORDS_TO_VARY:
            # A statement with a number also meets those that lack one of its words. These keys are
            # kept apart, so that a crowd under one of them cannot hide an exact match.
            key, values = total >> _KEY, total >> _VALUES & _VALUE_MASK
            codes = _opening_code(written[0]), *map(_code, written[1:])
            for less in {key - (code >> _KEY) for code in (0, *codes)} - {0}:
                add((less + 2 & _KEY_MASK) << VALUE_BITS | values, number)
    return first


def _entry(total: int, has_amount: bool) -> int:
    return ((total >> _KEY) + has_amount & _KEY_MASK) << VALUE_BITS | total >> _VALUES & _VALUE_MASK


def _main_clause(sentence: str) -> str:
    reported = "that " in sentence.lower() and _REPORTED.match(sentence)
    if lead_in := reported or _LEAD_IN.match(sentence):
        sentence = sentence[lead_in.end() :]
    end = clause.start() if (clause := _TRAILING_CLAUSE.search(sentence)) else len(sentence)
    for trailer in _TRAILERS:
        if trailer in sentence:
            end = min(end, sentence.index(trailer))
    return sentence[:end]


def _marker_length(piece: str) -> int:
    marker = _MARKER.match(piece)
    return marker.end() if marker else 0


def _cut(text: str) -> str:
    """Return the text at the same length, a sentence to a line, with all but prose struck out."""
    start = (frontmatter.bounds(text) or (0, 0, 0))[2]
    body = "|" * start + "\n" + text[start:]
    # This reads whole vaults, so for speed it finds fences and sentence ends with string methods,
    # more roughly than `markdown.fences` and `markdown.passages` do.
    # One character is found many times as fast as two, so each step first looks for one.
    if "\r" in body:
        body = body.replace("\r\n", "\n ")
    for fence in ("```", "\n~~~", "$$"):
        if fence[-1] in body and len(parts := body.split(fence)) > 1:
            parts[1::2] = ["|" * len(code) for code in parts[1::2]]
            body = fence.join(parts)
    if "~" in body and (edges := [edge for span in struck_spans(body) for edge in span]):
        parts = [body[a:b] for a, b in pairwise([0, *edges, len(body)])]
        parts[1::2] = [" " * len(words) for words in parts[1::2]]
        body = "".join(parts)
    parts = _HEADING.split(body)
    parts[1::2] = ["\n".ljust(len(heading), "|") for heading in parts[1::2]]
    body = _WRAPPED.sub(" ", "".join(parts))[1:]
    for end, broken in _SENTENCE_ENDS:
        if end[0] in body:
            body = body.replace(end, broken)
    return body
