"""Bytes to text, in whatever encoding a file was saved."""

import codecs

from wikiagent.errors import WikiError

# UTF-32 first: its little-endian mark begins with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)


def decode(data: bytes) -> str:
    """The text without its byte order mark. Line ends stay as they are."""
    return _read(data)[0]


def encode_like(text: str, original: bytes) -> bytes:
    """`text` in the encoding, and with the byte order mark, that `original` has."""
    _, mark, codec = _read(original)
    try:
        return mark + text.encode(codec)
    except UnicodeEncodeError as error:
        raise WikiError(
            "encoding", f"it is saved as {codec}, which lacks {text[error.start]!r}; use UTF-8"
        ) from None


def _read(data: bytes) -> tuple[str, bytes, str]:
    for mark, codec in _MARKS:
        if data.startswith(mark):
            try:
                return data[len(mark) :].decode(codec), mark, codec
            except UnicodeDecodeError:
                raise WikiError("encoding", f"it is damaged or truncated {codec} text") from None
    if b"\0" not in data:
        try:
            return data.decode("utf-8"), b"", "utf-8"
        except UnicodeDecodeError:
            pass
    import chardet

    if guess := chardet.detect(data)["encoding"]:
        try:
            text = data.decode(guess)
        except (UnicodeDecodeError, LookupError):
            pass
        else:
            if "\0" not in text:
                return text, b"", guess
    raise WikiError("binary", "it is binary data, not text")
