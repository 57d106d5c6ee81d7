"""Reads a month of a Slack channel, with each thread's replies under its first message."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from html import unescape
from typing import Any

from wikiagent.formats import chat
from wikiagent.formats.document import Document
from wikiagent.formats.limits import within_limit
from wikiagent.formats.metadata import as_private
from wikiagent.formats.notation import struck
from wikiagent.formats.plain import tidy

CHANNEL = "slack_channel"
"""The key that marks the record which `sources/exports/slack.py` makes of a channel's month."""

_NOTICES = re.compile(r"(?:channel|group)_(?:join|leave)|bot_(?:add|remove)")
_CODE = re.compile(r"(?s)(```.+?```|`[^`\n]+`)")
_STRUCK = re.compile(r"(?<![\w~/])~(?=[^\s~])([^~\n]+)(?<=[^\s(])~(?![\w~])")


def is_month(record: object) -> bool:
    return isinstance(record, dict) and CHANNEL in record and "messages" in record


def thread_of(message: Mapping[str, Any]) -> str:
    """Return the time of the message that starts this one's thread, which may be itself."""
    return str(message.get("thread_ts") or message["ts"])


def name_of(user: Mapping[str, Any]) -> str:
    """Return the fullest name in a user's record, or in the profile that a message carries."""
    both = (user.get("profile") or {}, user)
    names = (each.get(key) for key in ("real_name", "display_name", "name") for each in both)
    return " ".join(str(next(filter(None, names), "")).split())


def read_month(record: dict[str, Any]) -> Document:
    with chat.expecting("a Slack export"):
        channel, names = record[CHANNEL], record["names"]
        threads: dict[str, list[dict[str, Any]]] = defaultdict(list)
        for message in sorted(record["messages"], key=lambda each: float(each["ts"])):
            threads[thread_of(message)].append(message)
        title = f"Slack {' '.join(channel['name'].split())} {record['month']}"
        parts, day, left_out = [f"# {title}"], "", Counter[str]()
        speakers: dict[str, None] = {}
        for start in sorted(threads, key=float):
            for message in threads[start]:
                if not (text := _text(message, names, left_out)):
                    continue
                if day != (day := chat.utc_time(start)[:10]):
                    parts.append(f"## {day}")
                speakers[speaker := _speaker(message, names, left_out)] = None
                if str(message["ts"]) != start:
                    there = str(threads[start][0]["ts"]) == start
                    speaker += " (reply)" if there else " (reply to a message that is not here)"
                parts.append(f"[{chat.utc_time(message['ts'])}] {speaker}: {text}")
        document = Document(
            tidy("\n\n".join(within_limit(parts))),
            title=title,
            summary=f"{title}, with {', '.join(speakers)}",
            published=record["month"],
            properties={"speakers": [*speakers]},
            left_out=left_out,
        )
        return as_private(document) if channel.get("private") else document


def is_notice(message: Mapping[str, Any]) -> bool:
    """Tell whether a message only says that someone came or went."""
    return _NOTICES.fullmatch(str(message.get("subtype"))) is not None


def _speaker(message: dict[str, Any], names: Mapping[str, str], left_out: Counter[str]) -> str:
    user = message.get("user") or (message.get("comment") or {}).get("user")
    known = (
        names.get(str(user))
        or name_of(message.get("user_profile") or {})
        or name_of({"name": message.get("username")})
        or name_of(message.get("bot_profile") or {})
        or names.get(str(message.get("bot_id")))
        or ("Slackbot" if user == "USLACKBOT" else "")
    )
    left_out["name(s) of speakers that no users.json gives"] += bool(user and not known)
    return known or " ".join(str(user or f"Bot {message.get('bot_id', '')}").split())


def _text(message: dict[str, Any], names: Mapping[str, str], left_out: Counter[str]) -> str:
    if is_notice(message):
        left_out["notice(s) of joining or leaving"] += 1
        return ""
    blocks = message.get("blocks") or []
    # An app's `text` is only what a notification shows of its blocks.
    laid_out = any(block.get("type") != "rich_text" for block in blocks)
    said = [message.get("text") or ""]
    said = [*_block_texts(blocks)] or said if laid_out or not said[0] else said
    for card in message.get("attachments") or ():
        if (card.get("from_url") or card.get("original_url")) and not card.get("is_msg_unfurl"):
            left_out["link preview(s)"] += 1
            continue
        fields = (f"{each.get('title')}: {each.get('value')}" for each in card.get("fields") or ())
        lines = [card.get("pretext"), card.get("title"), card.get("text"), *fields]
        shown = "\n".join(filter(None, [*lines, *_block_texts(card.get("blocks"))]))
        by = f"{card['author_name']} wrote: " if card.get("author_name") else ""
        said += [f"> {line}" for line in (by + (shown or card.get("fallback") or "")).splitlines()]
    for file in message.get("files") or ():
        left_out["attachment(s)"] += 1
        said.append(f"(file: {file.get('title') or file.get('name') or 'not available'})")
    left_out["reaction(s)"] += len(message.get("reactions") or ())
    text = tidy(_markdown("\n".join(said), names)).strip()
    # The indent keeps a line from passing for a message of its own.
    lines = [*chat.beneath(text, 2)] if text else []
    return ("\n  " if text.startswith(("```", ">")) else "") + "\n  ".join(lines)


def _block_texts(node: object) -> Iterator[str]:
    if isinstance(node, dict) and isinstance(node.get("text"), str):
        yield node["text"]
    elif isinstance(node, dict) and node.get("type") != "actions":
        yield from _block_texts([*node.values()])
    elif isinstance(node, list):
        for each in node:
            yield from _block_texts(each)


def _markdown(text: str, names: Mapping[str, str]) -> str:
    """Rewrite Slack's markup: its mentions, links, code, and one tilde for striking out."""

    def reference(found: re.Match[str]) -> str:
        sign, target, label = found.groups("")
        if sign in ("@", "#"):
            return sign + (names.get(target) or label or target)
        if sign:
            return label or f"@{target}"
        return f"{label} ({target})" if label and label not in target else label or target

    pieces = _CODE.split(re.sub(r"<([@#!]?)([^<>|\s]+)(?:\|([^<>]*))?>", reference, text))
    for at, piece in enumerate(pieces):
        if not at % 2:
            piece = re.sub(r"\n\s*\n", "\n", _STRUCK.sub(lambda m: struck(m[1]), piece))
            pieces[at] = re.sub(r"(?m)^( *)•", r"\1-", re.sub(r"(?m)^ *(?=#+ )", r"\\", piece))
        elif piece.startswith("```"):
            pieces[at] = "\n```\n" + piece[3:-3].strip("\n") + "\n```\n"
    return re.sub(r"&(?:amp|lt|gt);", lambda entity: unescape(entity[0]), "".join(pieces))
