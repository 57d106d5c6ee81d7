"""Reads e-mail: one message, an mbox of many, or a web page saved as MHTML."""

import re
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from email import message_from_bytes, policy
from email.message import EmailMessage, MIMEPart
from email.utils import getaddresses, parsedate_to_datetime

from wikiagent.errors import WikiError
from wikiagent.formats import html, markup
from wikiagent.formats.decoder import Decoder
from wikiagent.formats.document import Document
from wikiagent.formats.limits import too_deep
from wikiagent.formats.plain import read_text, tidy

_HEADERS = ("From", "To", "Cc", "Date", "Subject")
_MBOX = re.compile(rb"(?m)^From \S+ +\w{3},? .*\d\d:\d\d.*\n")


def read(data: bytes, name: str, decoder: Decoder) -> Document:
    if data.startswith((b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff")):  # saved again by an editor
        data = read_text(data).encode()
    pieces = _MBOX.split(data)[1:] if _MBOX.match(data) else [data.lstrip()]
    try:
        messages = [
            _message(message_from_bytes(piece, policy=policy.default), decoder) for piece in pieces
        ]
    except RecursionError:
        raise too_deep() from None
    except (AttributeError, LookupError, TypeError, ValueError):  # the parser's, on broken headers
        raise WikiError("corrupt", "it is a damaged e-mail; save it again") from None
    if len(messages) == 1:
        return messages[0]
    warnings = [warning for message in messages for warning in message.warnings]
    return Document(
        "\n".join(f"## {message.title}\n\n{message.text}" for message in messages),
        summary=f"A mailbox of {len(messages):,} messages",
        warnings=(
            *warnings[:10],
            *([f"{len(warnings) - 10:,} more such notes"] if warnings[10:] else []),
        ),
        left_out=sum((Counter(message.left_out) for message in messages), Counter[str]()),
    )


def _message(message: EmailMessage, decoder: Decoder) -> Document:
    if not message.keys():
        raise WikiError("corrupt", "it has no e-mail headers; name it .txt to keep it as text")
    kind = message.get_content_type()
    if kind == "multipart/encrypted" or message.get_param("smime-type") == "enveloped-data":
        raise WikiError("encrypted", "it is an encrypted e-mail; save a decrypted copy")
    part = message.get_body(("plain", "html"))
    if part is not None and kind == "multipart/related" and _is_saved_page(message, part):
        page = html.read(_content(part, decoder).encode(), "")
        title = page.title or str(message["Subject"] or "")
        return replace(page, title=title, url=page.url or str(part["Content-Location"] or ""))
    headers = {
        key: " ".join(_header_text(message[key]).split()) for key in _HEADERS if message[key]
    }
    left_out: Counter[str] = Counter()
    body = _body(part, decoder, left_out)
    if not body.strip():
        body = _body(message.get_body(("html",)), decoder, left_out)
    attached: list[str] = []
    for attachment in message.iter_attachments():
        if attachment.get_content_type() == "message/rfc822":
            forwarded = _message(attachment.get_content(), decoder)
            body += f"\n\nForwarded message:\n\n{forwarded.text}"
            attached += forwarded.properties.get("attachments", [])
            left_out.update(forwarded.left_out)
        elif attachment.get_content_type() == "text/plain" and not attachment.get_filename():
            body += f"\n\n{_content(attachment, decoder)}"  # a body that a picture split
        else:
            attached.append(attachment.get_filename() or attachment.get_content_type())
    date = ""
    with suppress(ValueError, OverflowError):
        date = parsedate_to_datetime(headers.get("Date", "")).date().isoformat()
    warnings = [f"attachments were not read: {', '.join(attached)}"] if attached else []
    if any("Boundary" in type(defect).__name__ for defect in message.defects):
        warnings.append("it seems to be cut off")
    return Document(
        tidy("".join(f"{key}: {value}\n" for key, value in headers.items()) + f"\n{body}"),
        title=headers.get("Subject", ""),
        author=", ".join(who or at for who, at in getaddresses([headers.get("From", "")])),
        published=date,
        properties={"to": headers.get("To", ""), "attachments": attached},
        body=range(len(headers) + 1, 0),
        warnings=tuple(warnings),
        left_out=left_out,
    )


def _is_saved_page(message: EmailMessage, part: MIMEPart) -> bool:
    """Tell MHTML from a letter with pictures. A browser is a sender with no address."""
    if any(message[key] for key in ("To", "Cc", "Bcc", "Received", "Message-ID")):
        return bool(part["Content-Location"]) and not message["From"]
    return "@" not in str(message["From"] or "")


def _header_text(header: str) -> str:
    """Return a header's text. Raw UTF-8 in an address reaches us as escaped bytes."""
    return str(header).encode(errors="surrogateescape").decode(errors="replace")


def _body(part: MIMEPart | None, decoder: Decoder, left_out: Counter[str]) -> str:
    if part is None:
        return ""
    text = _content(part, decoder)
    if part.get_content_subtype() == "html":
        return markup.to_markdown(markup.parse(text), left_out)
    if str(part.get_param("format")).lower() == "flowed":
        return _unflowed(text, str(part.get_param("delsp")).lower() == "yes")
    return text


def _unflowed(text: str, deletes_space: bool) -> str:
    """Join the lines that end in a space, within one depth of quotation (RFC 3676)."""
    paragraphs: list[tuple[int, list[str]]] = []
    flows = False
    for line in text.split("\n"):
        depth = len(line) - len(line.lstrip(">"))
        line = line[depth:].removeprefix(" ")
        if not (flows and paragraphs[-1][0] == depth and line != "-- "):
            paragraphs.append((depth, []))
        flows = line.endswith(" ") and line != "-- "
        paragraphs[-1][1].append(line[:-1] if flows and deletes_space else line)
    return "\n".join("> " * depth + "".join(lines) for depth, lines in paragraphs)


def _content(part: MIMEPart, decoder: Decoder) -> str:
    payload = part.get_payload(decode=True)
    if not isinstance(payload, bytes):
        return ""
    return read_text(decoder.to_utf8(payload, part.get_content_charset("")))
