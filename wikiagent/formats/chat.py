"""Writes a chat's messages so that each keeps its speaker and its time, for every kind of chat."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import NamedTuple

from wikiagent.errors import WikiError
from wikiagent.formats.document import Document
from wikiagent.formats.limits import within_limit
from wikiagent.formats.plain import first_paragraph, tidy
from wikiagent.markdown.fences import fence_after

OTHER_BRANCHES = "message(s) on other branches"


class Message(NamedTuple):
    speaker: str
    time: str
    """As `utc_time` writes it, or ""."""
    text: str


def utc_time(value: object) -> str:
    """Write seconds since 1970, or an ISO time, as `2026-03-03 10:00` in UTC. Otherwise ""."""
    try:
        if re.fullmatch(r"[1-9]\d{8,12}(?:\.\d+)?", text := str(value).strip()):
            seconds = float(text)
            moment = datetime.fromtimestamp(seconds / 1000 if seconds > 1e11 else seconds, UTC)
        else:
            moment = datetime.fromisoformat(text)
        return (moment.astimezone(UTC) if moment.tzinfo else moment).strftime("%Y-%m-%d %H:%M")
    except (ValueError, OverflowError, OSError):
        return ""


@contextmanager
def expecting(what: str) -> Iterator[None]:
    """Report a record whose fields are not of the usual kinds as damage."""
    try:
        yield
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        cause = f"it is not laid out as {what} is; export it again"
        raise WikiError("corrupt", cause) from error


def conversation(
    title: object, messages: Sequence[Message], left_out: Counter[str], started: str, updated: str
) -> Document:
    """Return a conversation with an assistant, with a heading for each turn."""
    said = [message for message in messages if message.text.strip()]
    name = " ".join(str(title or "").split()) or "Untitled conversation"
    parts, heading, time = [f"# {name}"], "", started
    for message in said:
        time = message.time or time
        if heading != (heading := ", ".join(filter(None, (message.speaker, time)))):
            parts.append(f"## {heading}")
        parts.append("\n".join(beneath(tidy(message.text), 2)))
    times = [message.time for message in said if message.time]
    return Document(
        tidy("\n\n".join(within_limit(parts))) if said else "",
        title=name,
        summary=_opening_words(said),
        published=(started or min(times, default=""))[:10],
        properties={
            "speakers": list(dict.fromkeys(message.speaker for message in said)),
            "updated": max([updated, *times]),
        },
        left_out=left_out,
    )


def _opening_words(said: Sequence[Message]) -> str:
    """Return what was asked first, if that is prose and more than a greeting."""
    asked = first_paragraph(said[0].text[:1000]) if said else ""
    return asked if asked[:1].isalnum() and len(asked) > 20 else ""


def beneath(text: str, level: int) -> Iterator[str]:
    """Yield the lines of some Markdown so that they stay within a section of this level.

    Otherwise a heading or an open fence in one message would take the next from its speaker.
    """
    fence = ""
    for line in text.split("\n"):
        before, fence = fence, fence_after(line, fence)
        if not before and (heading := re.match(r" {0,3}(#{1,6})(?= |$)", line)):
            line = "#" * min(6, len(heading[1]) + level) + line[heading.end() :]
        elif not before and re.fullmatch(r" {0,3}(?:-+|=+) *", line):
            yield ""
        yield line
    if fence:
        yield fence


def attached(kind: str, name: object, text: object) -> str:
    """Write a document that was pasted into a message, or written in one, as a part of it."""
    title = ": ".join(filter(None, (kind, " ".join(str(name or "").split()))))
    return "\n".join([f"# {title}", "", *beneath(tidy(str(text)), 1)])
