"""Guesses the encoding of text that is not UTF-8 and has no byte order mark."""

import codecs
import re
from collections.abc import Iterator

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


def likely_codecs(data: bytes, charset: str) -> Iterator[str]:
    """The codecs to try, best first."""
    if b"\0" in data:
        yield from _wide(data[:65536])
        return
    _refuse_damaged_utf8(data)
    try:
        claimed = codecs.lookup(charset).name
    except (LookupError, ValueError):
        pass
    else:
        if re.match("ascii|iso|cp|euc|gb|big5|shift|koi8|mac|tis", claimed):
            yield _SUPERSETS.get(claimed, claimed)
    import chardet

    if guess := chardet.detect(data, prefer_superset=True, compat_names=False)["encoding"]:
        yield guess


def _wide(sample: bytes) -> list[str]:
    """Spaces, digits and line ends put a zero on one side of their UTF-16 unit."""
    even, odd = sample[0::2].count(0), sample[1::2].count(0)
    order = "le" if odd > even else "be"
    return [f"utf-32-{order}", f"utf-16-{order}"]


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
