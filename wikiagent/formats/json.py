"""Reads JSON and JSON Lines as an outline, so that escaped text can be searched and quoted."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from wikiagent.errors import WikiError
from wikiagent.formats import conversations, slack
from wikiagent.formats.document import Document
from wikiagent.formats.limits import MAX_DEPTH, too_deep, within_limit
from wikiagent.formats.metadata import document_with_fields
from wikiagent.formats.plain import read_text, tidy

_METADATA = ("title", "description", "summary", "author", "url", "published", "doi")
_COMMENT = r"//.*+|/\*(?:[^*]|\*(?!/))*+(?:\*/)?"
_LENIENT = re.compile(rf'("(?:[^"\\]|\\.)*+"?)|{_COMMENT}|,(?=(?:\s|{_COMMENT})*+[\]}}])')
_VALUE = re.compile(r"\S")


class _Object(dict[str, Any]):
    """A JSON object that keeps every pair, so that a repeated key loses no value."""

    def __init__(self, pairs: list[tuple[str, Any]]) -> None:
        super().__init__(pairs)
        self.pairs = pairs


def read(data: bytes, name: str) -> Document:
    text = read_text(data)
    try:
        values = parse(text)
    except WikiError:
        # Settings files have comments and trailing commas, and the comments are worth keeping.
        parse(_LENIENT.sub(lambda m: m[1] or re.sub(".", " ", m[0]), text))
        return Document(text)
    value: Any = values[0] if len(values) == 1 else values
    if slack.is_month(value):
        return slack.read_month(value)
    records = value if isinstance(value, list) else [value]
    if records and all(map(conversations.is_conversation, records)):
        return conversations.read_all(records)
    fields = {key: value.get(key) for key in _METADATA} if isinstance(value, dict) else {}
    document = document_with_fields(tidy("\n".join(within_limit(_lines(value, 0)))), fields)
    if isinstance(value, list) and value and isinstance(value[0], dict):
        count = f"{len(value):,} record{'' if len(value) == 1 else 's'}"
        return replace(document, summary=f"A list of {count}: {', '.join(value[0])}")
    return document


def parse(text: str) -> list[Any]:
    """Return each top-level value. Numbers stay as written: 1.10 is not 1.1."""
    decoder = json.JSONDecoder(
        object_pairs_hook=_Object, parse_float=str, parse_int=str, parse_constant=str, strict=False
    )
    values, position = [], 0
    try:
        while found := _VALUE.search(text, position):
            value, position = decoder.raw_decode(text, found.start())
            values.append(value)
    except RecursionError:
        raise too_deep() from None
    except json.JSONDecodeError as error:
        if error.pos >= len(text.rstrip()) or error.msg.startswith("Unterminated"):
            raise WikiError("truncated", "it is truncated JSON; get a complete copy") from None
        raise WikiError(
            "corrupt",
            f"it is invalid JSON at line {error.lineno}, column {error.colno} ({error.msg}); "
            "mend it, or name it .txt to keep it as text",
        ) from None
    return values


def _lines(value: Any, depth: int) -> Iterator[str]:
    if depth > MAX_DEPTH:
        raise too_deep()
    if not isinstance(value, _Object | list):
        yield _scalar(value, depth)
        return
    pairs = value.pairs if isinstance(value, _Object) else enumerate(value, 1)
    for key, item in pairs:
        label = "  " * depth + "- "
        if item and isinstance(item, _Object | list):
            yield f"{label}{key}:"
            yield from _lines(item, depth + 1)
            if depth == 0:
                yield ""
        else:
            yield label + (f"{key}: " if isinstance(key, str) else "") + _scalar(item, depth + 1)


def _scalar(value: Any, depth: int) -> str:
    return value.replace("\n", "\n" + "  " * depth) if isinstance(value, str) else json.dumps(value)
