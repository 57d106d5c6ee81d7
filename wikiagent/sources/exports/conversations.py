"""Cuts an export of ChatGPT or Claude into its conversations."""

import io
import json
import re
from collections.abc import Iterator
from itertools import chain
from typing import IO, Any

from wikiagent.errors import WikiError
from wikiagent.formats import conversations
from wikiagent.formats.limits import MAX_TEXT, MEGABYTE, check_size, too_deep
from wikiagent.sources.exports.bundle import Bundle, Entry, Piece, cut, file_name, whole

_LOOKS_LIKE = re.compile(rb'"mapping"\s*:\s*\{|"chat_messages"\s*:\s*\[')
_BETWEEN = re.compile(r"[\s,]*")
# `chat.html` says all of it again, with the discarded replies.
_COMPANIONS = """chat.html user.json users.json user_settings.json message_feedback.json
    model_comparisons.json shared_conversations.json export_manifest.json"""


def split(bundle: Bundle) -> Iterator[Piece]:
    for entry in bundle.named(".json", ".jsonl"):
        if not _LOOKS_LIKE.search(entry.head()):
            continue
        records = _records(entry)
        try:
            first = next(records)
        except (WikiError, StopIteration):  # the reader of JSON says what is wrong
            continue
        if conversations.is_conversation(first[0]):
            is_export = entry.path.name.startswith("conversations")
            others = bundle.leave_out(entry.path.parent, _COMPANIONS) if is_export else ()
            empty = bundle.left_out["empty conversation(s)"]
            pieces = cut(bundle, entry, _pieces(bundle, entry, chain([first], records), others))
            is_all = empty == bundle.left_out["empty conversation(s)"]
            yield from whole(entry, pieces) if is_all else pieces


def _pieces(
    bundle: Bundle, entry: Entry, records: Iterator[tuple[Any, str]], others: tuple[str, ...]
) -> Iterator[Piece]:
    for number, (record, text) in enumerate(records, 1):
        try:
            document = conversations.read_all([record])
        except WikiError as error:
            yield Piece(f"{entry.label}, conversation {number}", error=error)
            continue
        if not document.text:
            bundle.left_out["empty conversation(s)"] += 1
            continue
        title = document.title.encode(errors="replace").decode()
        begun = record.get("create_time") or record.get("created_at") or number
        origin = conversations.identity(record) or f"chat:{entry.origin}/{title[:80]} {begun}"
        read = bundle.spool.hold(text.encode(errors="surrogateescape"))
        label = f"{entry.label}, {title[:80]}"
        yield Piece(label, f"{origin}.json", file_name(title, ".json"), read, parts=others)


def _records(entry: Entry) -> Iterator[tuple[Any, str]]:
    with entry.open() as stream:
        yield from _values(stream)


def _values(stream: IO[bytes]) -> Iterator[tuple[Any, str]]:
    """Yield each item of a JSON list, or each line of JSON Lines, with its text as written.

    Only one is in memory at a time.
    """
    reader = io.TextIOWrapper(stream, "utf-8-sig", errors="surrogateescape", newline="")
    decoder, text = json.JSONDecoder(strict=False), reader.read(MEGABYTE).lstrip()
    at = is_list = int(text.startswith("["))
    count = 0
    while True:
        at = between.end() if (between := _BETWEEN.match(text, at)) else at
        if is_list and text.startswith("]", at):
            return
        try:
            value, end = decoder.raw_decode(text, at)
        except RecursionError:
            raise too_deep() from None
        except ValueError as error:
            # Unless the text merely stops short, more of it would not help.
            place, cause = getattr(error, "pos", 0), getattr(error, "msg", str(error))
            if place < len(text) - 8 and not cause.startswith("Unterminated"):
                cause = f"it is invalid JSON after {count:,} conversations ({cause})"
                raise WikiError("corrupt", f"{cause}; get a fresh copy") from None
            check_size(len(text) - at, MAX_TEXT)
            if more := reader.read(max(MEGABYTE, len(text) - at)):
                text, at = text[at:] + more, 0
                continue
            if not is_list and at == len(text):
                return
            cause = f"it is truncated after {count:,} conversations; get a complete copy"
            raise WikiError("truncated", cause) from None
        yield value, text[at:end]
        at, count = end, count + 1
