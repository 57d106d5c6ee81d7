"""Guesses the encoding of text that is not UTF-8 and has no byte order mark."""

import codecs
import re
from collections.abc import Iterator
from itertools import islice

from wikiagent.errors import WikiError

# As in browsers: a file that claims the first is nearly always in the second.
_SUPERSETS = {
    "ascii": "cp1252",
    "iso8859-1": "cp1252",
    "shift_jis": "cp932",
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "euc_kr": "cp949",
}
_SAMPLE = 16384
# Each with a weight for how often people's files are in it, which settles close calls.
_IN_USE = {
    "cp1252": 1.3,
    **dict.fromkeys(("cp1250", "iso8859-2", "cp1251", "cp932", "gb18030"), 1.15),
    **dict.fromkeys(("cp1253", "cp1254", "cp1255", "cp1256", "cp874", "cp949", "big5hkscs"), 1.0),
    **dict.fromkeys(("cp1257", "koi8-r", "koi8-u", "euc_jis_2004"), 0.95),
    **dict.fromkeys(("iso2022_jp_2", "cp866", "cp850", "cp1258", "iso8859-5", "mac-roman"), 0.8),
}
_LATIN = "A-Za-z"
_OTHER = "\u0370-\u06ff\u0e00-\u0e7f"
# What a wrong code page makes: controls, symbols or a capital inside a word, two scripts in one.
_ODD = re.compile(
    rf"[\x80-\x9f\ue000-\uf8ff]|(?<=[{_LATIN}])[{_OTHER}]|[{_OTHER}](?=[{_LATIN}])"
    r"|(?<=[^\W\d])[¡-¬®-³µ¶¸-¿×÷ˆ-˝†‡‰‹›‚„\u2200-\u25ff](?=[^\W\d])"
    r"|(?<=[a-zß-ÿа-я])[À-ÞА-Я]|(?<=[À-ÿ]{3})[À-ÿ]"
)


def likely_codecs(data: bytes, charset: str) -> Iterator[str]:
    """The codecs to try, best first."""
    if b"\0" in data:
        yield from _wide(data[:_SAMPLE])
        return
    _refuse_damaged_utf8(data)
    try:
        claimed = codecs.lookup(charset).name
    except (LookupError, ValueError):
        pass
    else:
        if re.match("ascii|iso|cp|euc|gb|big5|shift|koi8|mac|tis", claimed):
            yield _SUPERSETS.get(claimed, claimed)
    yield from _guesses(data)


def _guesses(data: bytes) -> list[str]:
    """chardet's ranking, corrected for short texts by how unlike writing each reading is."""
    import chardet

    # Pages of plain English before the first accent would leave chardet nothing to go on.
    lines = (line for line in data.splitlines(keepends=True) if not line.isascii())
    sample = data if len(data) < 2000 else b"".join(islice(lines, 300)) or data
    if len(sample) > _SAMPLE:
        first_accent = len(sample) - len(sample.lstrip(bytes(range(128))))
        sample = sample[max(0, first_accent - 100) :][:_SAMPLE]
    found = chardet.detect_all(
        sample, ignore_threshold=True, compat_names=False, include_encodings=_IN_USE
    )
    scores = {}
    for guess in found:
        if codec := guess["encoding"]:
            text = sample.decode(codec, "ignore")
            odd = len(_ODD.findall(text)) / max(1, len(text) - len(text.encode("ascii", "ignore")))
            if odd < 0.5:
                scores[codec] = guess["confidence"] * _IN_USE.get(codec, 1) * (1 - odd) ** 8
    return sorted(scores, key=lambda codec: -scores[codec])


def _wide(sample: bytes) -> list[str]:
    """The UTF-16 and UTF-32 readings that have spaces, line ends or ASCII, the most first."""
    scores = {}
    for codec in ("utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be"):
        text = sample.decode(codec, "replace")
        spaces = len(re.findall("[ \n]", text))
        plain = len(text.encode("ascii", "ignore"))
        unprintable = sum(not c.isprintable() for c in "".join(text.split()))
        if (spaces or plain > len(text) / 2) and unprintable <= len(text) / 50:
            scores[codec] = plain + 10 * spaces
    return sorted(scores, key=lambda codec: -scores[codec])


def _refuse_damaged_utf8(data: bytes) -> None:
    """One bad byte must not turn all the other accents into those of a guessed code page."""
    text = data.decode("utf-8", "replace")
    bad = text.count("\ufffd")
    good = len(text) - len(text.encode("ascii", "ignore")) - bad
    if bad and good >= 4 * bad:
        line = text.count("\n", 0, text.index("\ufffd")) + 1
        raise WikiError(
            "encoding",
            f"it is UTF-8 text that is damaged or cut off at line {line}; mend that line",
        )
