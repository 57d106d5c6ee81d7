"""Tells which assistant a JSON record is a conversation with, and reads it."""

from collections import Counter
from collections.abc import Sequence
from types import ModuleType
from typing import Any

from wikiagent.formats import chat, chatgpt, claude
from wikiagent.formats.document import Document
from wikiagent.formats.limits import within_limit


def _reader(record: object) -> ModuleType | None:
    return next((each for each in (chatgpt, claude) if each.is_conversation(record)), None)


def is_conversation(record: object) -> bool:
    return _reader(record) is not None


def identity(record: object) -> str:
    """Return what names a conversation in every download, or "" if it has no id."""
    return str(reader.identity(record)) if (reader := _reader(record)) else ""


def read_all(records: Sequence[Any]) -> Document:
    """Return one conversation, or several as one document."""
    documents: list[Document] = []
    with chat.expecting("a conversation"):
        for record in records:
            if not (reader := _reader(record)):
                raise ValueError(record)
            documents.append(reader.read_conversation(record))
    if len(documents) == 1:
        return documents[0]
    return Document(
        "\n".join(within_limit(each.text for each in documents)),
        summary=f"{len(documents):,} conversations",
        left_out=sum((Counter(each.left_out) for each in documents), Counter[str]()),
    )
