"""Turns bytes into text and back, in whatever encoding a file was saved."""

import codecs
import re
from contextlib import suppress

from wikiagent.errors import WikiError

# UTF-32 first: its little-endian mark begins with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
# As in browsers: a file that declares the first is nearly always in the second.
_SUPERSETS = {
    "ascii": "cp1252",
    "iso8859-1": "cp1252",
    "shift_jis": "cp932",
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "euc_kr": "cp949",
}


# Not a `NamedTuple`: the start hook imports this module, and `typing` is slow to import.
class Decoded:
    """A file's text, and how it was saved."""

    def __init__(self, text: str, codec: str, mark: bytes = b"", *, guessed: bool = False) -> None:
        self.text = text
        self.codec = codec
        self.mark = mark
        """The byte order mark, which is not part of `text`."""
        self.guessed = guessed


def decode(data: bytes) -> str:
    """Return the text of a file. LF and CRLF stay; a file with only CR gets LF."""
    text = read(data).text
    return text.replace("\r", "\n") if _has_only_cr(text) else text


def read(data: bytes, *, declared: str = "", chosen: str = "") -> Decoded:
    """Decode by the first that applies: a byte order mark, UTF-8, `chosen`, `declared`, a guess.

    `chosen` is the user's encoding, and must fit. `declared` is what the file or its server says,
    and is passed over if it does not fit.
    """
    for mark, codec in _MARKS:
        if data.startswith(mark):
            text = _decode_as(data[len(mark) :], codec, "get a fresh copy")
            return Decoded(text, codec, mark)
    # ISO-2022-JP, known by this escape, and UTF-16 can both be valid UTF-8.
    if not (b"\x1b" in data and b"\x1b$B" in data):
        with suppress(UnicodeDecodeError):
            if not _is_binary(text := data.decode("utf-8")):
                return Decoded(text, "utf-8")
    if chosen:
        return Decoded(_decode_as(data, chosen, "give another --encoding"), chosen)
    if codec := _declared_codec(declared):
        with suppress(WikiError):
            return Decoded(_decode_as(data, codec, ""), codec)

    import chardet

    guess = chardet.detect(
        data, encoding_era=chardet.EncodingEra.MODERN_WEB, prefer_superset=True, compat_names=False
    )["encoding"]
    if not guess:
        raise WikiError("binary", "it is binary data, not text")
    return Decoded(_decode_as(data, guess, "mend that line"), guess, guessed=True)


def codec_named(name: str) -> str:
    """Return Python's name for the text encoding that a user named."""
    try:
        "a".encode(name)  # `lookup` alone accepts codecs that are not for text, such as `zip`
    except (LookupError, ValueError):
        raise WikiError(
            "usage", f"{name!r} is not a known encoding. Give one such as cp1252 or shift_jis."
        ) from None
    return codecs.lookup(name).name


def encode_like(text: str, original: bytes) -> bytes:
    """Encode `text` with the encoding, byte order mark and any CR line ends of `original`."""
    old = read(original)
    if _has_only_cr(old.text):
        text = text.replace("\r\n", "\n").replace("\n", "\r")
    try:
        if old.mark + old.text.encode(old.codec) != original:
            raise _unwritable(f"an edit would alter its other {old.codec} bytes")
        data = old.mark + text.encode(old.codec)
    except UnicodeEncodeError as error:
        lacking = error.object[error.start]
        raise _unwritable(f"it is saved as {old.codec}, which lacks {lacking!r}") from None
    # New ASCII is right whatever the guess. Other new characters must be read back as written.
    if old.guessed and not "".join(set(text) - set(old.text)).isascii() and read(data).text != text:
        raise _unwritable(f"its encoding, {old.codec}, is a guess, and the edit would be misread")
    return data


def _unwritable(cause: str) -> WikiError:
    return WikiError("encoding", f"{cause}; save it as UTF-8")


def _decode_as(data: bytes, codec: str, advice: str) -> str:
    try:
        text = data.decode(codec)
    except UnicodeError as error:
        where = ""
        if isinstance(error, UnicodeDecodeError):
            line = data[: error.start].decode(codec, "replace").count("\n") + 1
            where = f" at line {line}"
        raise WikiError(
            "encoding", f"it is not {codec} text, or is damaged or cut off{where}; {advice}"
        ) from None
    if _is_binary(text):
        raise WikiError("binary", f"it is binary data, not {codec} text")
    return text


def _declared_codec(declared: str) -> str:
    """Return the codec for a declared charset, or "" unless it is a known legacy encoding."""
    with suppress(LookupError, ValueError):
        name = codecs.lookup(declared).name
        if re.match("ascii|iso|cp|euc|gb|big5|shift|koi8|mac|tis", name):
            return _SUPERSETS.get(name, name)
    return ""


def _is_binary(text: str) -> bool:
    """Tell whether there are more NULs than the stray few that a text file may have."""
    return "\0" in text and text.count("\0") > len(text) / 50


def _has_only_cr(text: str) -> bool:
    return "\n" not in text and "\r" in text
