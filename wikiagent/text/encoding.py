"""Bytes to text, in whatever encoding a file was saved."""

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
# Text has tabs, line ends, form feeds and, in a terminal's log, bells, backspaces and escapes.
_CONTROL = "[\0-\x06\x0e-\x19\x1c-\x1f]"
_SAMPLE = 65536


def decode(data: bytes, charset: str = "") -> str:
    """The text without its byte order mark. LF and CRLF stay; a file with only CR gets LF.

    `charset` is what the file or its server claims. It counts only if the bytes are not Unicode.
    """
    text = _read(data, charset)[0]
    return text.replace("\r", "\n") if _has_only_cr(text) else text


def encode_like(text: str, original: bytes) -> bytes:
    """`text` with the encoding, the byte order mark and any CR line ends that `original` has."""
    old, mark, codec = _read(original, "")
    if _has_only_cr(old):
        text = text.replace("\r\n", "\n").replace("\n", "\r")
    try:
        if mark + old.encode(codec) != original:
            raise WikiError(
                "encoding", f"an edit would alter its other {codec} bytes; save it as UTF-8"
            )
        return mark + text.encode(codec)
    except UnicodeEncodeError as error:
        lacking = error.object[error.start]
        raise WikiError(
            "encoding", f"it is saved as {codec}, which lacks {lacking!r}; save it as UTF-8"
        ) from None


def _has_only_cr(text: str) -> bool:
    return "\n" not in text and "\r" in text


def _read(data: bytes, charset: str) -> tuple[str, bytes, str]:
    for mark, codec in _MARKS:
        if data.startswith(mark):
            try:
                return data[len(mark) :].decode(codec), mark, codec
            except UnicodeDecodeError:
                raise WikiError(
                    "encoding", f"it is damaged or truncated {codec} text; get a fresh copy"
                ) from None
    # ISO-2022-JP is seven-bit, so it would pass for UTF-8.
    if not (b"\x1b" in data and b"\x1b$B" in data):
        with suppress(UnicodeDecodeError):
            text = data.decode("utf-8")
            if "\0" not in text or _is_text(text):
                return text, b"", "utf-8"
    from wikiagent.text.charset import likely_codecs

    for codec in likely_codecs(data, charset):
        with suppress(UnicodeError):
            if _is_text(text := data.decode(codec)):
                return text, b"", codec
    raise WikiError("binary", "it is binary data, not text")


def _is_text(text: str) -> bool:
    """A stray control code does not make a file binary."""
    sample = text[:_SAMPLE]
    controls = len(re.findall(_CONTROL, sample))
    return controls <= len(sample) / 50 and text.count("\0") <= len(text) / 50
