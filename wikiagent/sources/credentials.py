"""Finds a credential anywhere in a file's bytes, also where its reader would not look.

The bytes are what is kept, pushed and published. A comment, a header, a link's address or an
attachment is no part of a source's text.
"""

import re
import zlib
from collections.abc import Iterator
from contextlib import suppress
from urllib.parse import unquote

from wikiagent.errors import WikiError
from wikiagent.formats.limits import MAX_TEXT
from wikiagent.text.secrets import find_secrets

_DEPTH = 3
_IS_MAIL = re.compile(r"(?im)^Content-Transfer-Encoding:")
_PDF_STREAM = re.compile(rb"(?s)\bobj\b((?:(?!endobj).){0,1000}?)stream\r?\n")
_ESCAPES = re.compile(r"%[2-7][0-9A-Fa-f]|&#|&quot;")


def credential_in(data: bytes, depth: int = _DEPTH) -> str | None:
    """Return the kind and place of the first credential, such as `npm token, line 3`, or None."""
    # A credential is ASCII, which UTF-16 only spaces out with zeros.
    text = data.replace(b"\0", b"").decode("latin-1")
    found = find_secrets(text)
    if not found and _ESCAPES.search(text):
        from html import unescape

        found = find_secrets(unescape(unquote(text)))
    if found:
        return f"{found[0].kind}, line {found[0].line}"
    for name, part in _packed_parts(data, text) if depth else ():
        if inner := credential_in(part, depth - 1):
            return f"{inner.partition(',')[0]}, in {name}"
    return None


def _packed_parts(data: bytes, text: str) -> Iterator[tuple[str, bytes]]:
    """Yield what an archive, a PDF or a mail holds compressed or encoded, with words for where."""
    if data.startswith(b"PK\x03\x04"):
        from wikiagent.formats.archive import open_archive

        # A damaged archive is refused by its reader, and opens for nobody else.
        with suppress(WikiError), open_archive(data) as archive:
            for name in archive.namelist():
                yield f"its part {name[:80]!r}", archive.read(name)
    elif b"%PDF-" in data[:1024]:
        left = MAX_TEXT
        for stream in _PDF_STREAM.finditer(data):
            if left > 0 and re.search(rb"/(?:ObjStm|EmbeddedFile|Metadata)", stream[1]):
                end = data.find(b"endstream", stream.end())
                with suppress(zlib.error):
                    part = zlib.decompressobj().decompress(data[stream.end() : end], left)
                    left -= len(part)
                    yield "a link, note or attachment", part
    elif "ncoding:" in text and _IS_MAIL.search(text):
        from email import message_from_bytes

        for message in re.split(rb"\r?\n(?=From \S+ .*\d{4}\r?\n)", data):
            with suppress(RecursionError):
                for each in message_from_bytes(message).walk():
                    encoded = each.get("Content-Transfer-Encoding")
                    if encoded and isinstance(payload := each.get_payload(decode=True), bytes):
                        yield "an encoded part", payload
