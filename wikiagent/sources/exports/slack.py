"""Cuts a Slack export into one source for each channel and month."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from wikiagent.errors import WikiError
from wikiagent.formats import chat, slack
from wikiagent.formats.json import parse
from wikiagent.formats.limits import MAX_BYTES
from wikiagent.formats.plain import read_text
from wikiagent.sources.exports.bundle import Bundle, Entry, Piece, file_name

_DAY = re.compile(r"\d{4}-\d\d-\d\d\.json")
_MESSAGE = re.compile(rb'(?s)(?=.*"type"\s*:\s*"message").*"ts"\s*:\s*"\d')
_PRIVATE_LISTS = ("groups.json", "mpims.json", "dms.json")
_COMPANIONS = """integration_logs.json canvases.json file_conversations.json lists.json
    huddle_transcripts.json content_flags.json"""
# The export adds a token to the address of every file, which opens it for anyone.
_TOKEN = re.compile(r"[?&]t=xox[a-z][\w.-]+")
_ID = re.compile(r'(?<=["@#])\w+(?=[">|])')


class _Workspace(NamedTuple):
    names: dict[str, str]
    """Of people and channels, by their ids."""
    channels: dict[str, dict[str, Any]]
    """By the names of their folders."""
    files: tuple[str, ...]


def split(bundle: Bundle) -> Iterator[Piece]:
    folders: dict[PurePosixPath, list[Entry]] = defaultdict(list)
    for entry in bundle.named(".json"):
        if _DAY.fullmatch(entry.path.name):
            folders[entry.path.parent].append(entry)
    workspaces: dict[PurePosixPath, _Workspace] = {}
    for folder, days in folders.items():
        if not any(_MESSAGE.match(day.head()) for day in days[:3]):
            continue
        if folder.parent not in workspaces:
            failures: list[Piece] = []
            workspaces[folder.parent] = _workspace(bundle, folder.parent, failures)
            yield from failures
        yield from _months(bundle, workspaces[folder.parent], folder, days)


def merged(old: bytes, new: bytes) -> bytes:
    """Return a month as a new download has it, with the messages from outside that download's span.

    An export may start or end within a month, and a free workspace's has only recent messages.
    """
    before, after = json.loads(old), json.loads(new)
    had, has = ({str(m["ts"]): m for m in each["messages"]} for each in (before, after))
    first, last = min(map(float, has)), max(map(float, has))
    for time, message in had.items():
        if not first <= float(time) <= last or _edited(message) > _edited(has.get(time, message)):
            has[time] = message
    return _encoded(
        after | {"names": before["names"] | after["names"], "messages": [*has.values()]}
    )


def _edited(message: Mapping[str, Any]) -> float:
    return float((message.get("edited") or {}).get("ts") or 0)


def _workspace(bundle: Bundle, root: PurePosixPath, failures: list[Piece]) -> _Workspace:
    names: dict[str, str] = {}
    channels: dict[str, dict[str, Any]] = {}
    files = [*bundle.leave_out(root, _COMPANIONS)]
    for name in ("org_users.json", "users.json", "channels.json", *_PRIVATE_LISTS):
        if not (entry := bundle.take(root / name)):
            continue
        files.append(entry.origin)
        try:
            with chat.expecting("a Slack export"):
                for record in _records(entry):
                    if name.endswith("users.json"):
                        ids = (record["id"], (record.get("profile") or {}).get("bot_id"))
                        names |= dict.fromkeys(filter(None, ids), slack.name_of(record))
                        continue
                    channels[record.get("name") or record["id"]] = _channel(record, name, names)
                    if name == "channels.json":
                        names[record["id"]] = record["name"]
        except WikiError as error:
            failures.append(Piece(entry.label, error=error))
    return _Workspace(names, channels, tuple(files))


def _channel(record: dict[str, Any], listed_in: str, names: Mapping[str, str]) -> dict[str, Any]:
    people = ", ".join(names.get(each, each) for each in record.get("members") or ())
    is_direct = listed_in in ("dms.json", "mpims.json") and people
    return {
        "id": record["id"],
        "name": people if is_direct else record.get("name") or record["id"],
        "private": listed_in in _PRIVATE_LISTS or bool(record.get("is_private")),
    }


def _months(
    bundle: Bundle, workspace: _Workspace, folder: PurePosixPath, days: list[Entry]
) -> Iterator[Piece]:
    # A folder that is missing from the list of public channels may be a private one's.
    hidden = bool(workspace.channels or re.fullmatch(r"D[A-Z0-9]{8,}|mpdm-.*", folder.name))
    unlisted = {"id": str(folder), "name": folder.name, "private": hidden}
    channel = workspace.channels.get(folder.name, unlisted)
    held: dict[str, list[Callable[[], bytes]]] = defaultdict(list)
    spoken, names = set(), dict(workspace.names)
    for day in days:
        bundle.take(day.path)
        months: dict[str, list[dict[str, Any]]] = defaultdict(list)
        try:
            with chat.expecting("a Slack export"):
                for message in _records(day):
                    # A reply stays with its thread, though it came in a later month.
                    month = chat.utc_time(slack.thread_of(message))[:7]
                    months[month].append(_trimmed(message, names))
                    spoken |= set() if slack.is_notice(message) else {month}
        except WikiError as error:
            yield Piece(day.label, error=error)
            continue
        for month, messages in months.items():
            held[month].append(bundle.spool.hold(json.dumps(messages).encode()))
    bundle.left_out["month(s) in which nobody wrote"] += len(held.keys() - spoken)
    label = days[0].label.removesuffix(days[0].path.name).rstrip("/\\") or folder.name
    for month in sorted(spoken & held.keys()):
        yield Piece(
            f"{label}, {month}",
            f"slack:{channel['id']}/{month}.json",
            file_name(f"Slack {channel['name'][:60]} {month}", ".json"),
            partial(_month, channel, month, names, held[month]),
            parts=(*workspace.files, *(d.origin for d in days if d.path.name.startswith(month))),
        )


def _records(entry: Entry) -> list[dict[str, Any]]:
    (records,) = parse(read_text(entry.read(), MAX_BYTES))
    return [*records]


def _trimmed(message: dict[str, Any], names: dict[str, str]) -> dict[str, Any]:
    """Return a message without what it says twice, and note its writer's name."""
    kept: dict[str, Any] = dict(message) | {"ts": str(message["ts"])}
    if name := slack.name_of(kept.pop("user_profile", None) or {}):
        names.setdefault(str(kept.get("user")), name)
    if kept.get("text") and all(
        each.get("type") == "rich_text" for each in kept.get("blocks") or ()
    ):
        kept.pop("blocks", None)
    if not (chat.utc_time(kept["ts"]) and chat.utc_time(slack.thread_of(kept))):
        raise ValueError(kept["ts"])
    return kept


def _month(
    channel: dict[str, Any], month: str, names: Mapping[str, str], held: list[Callable[[], bytes]]
) -> bytes:
    days = [_TOKEN.sub("", read().decode()) for read in held]
    used = {each: names[each] for day in days for each in _ID.findall(day) if each in names}
    messages = [message for day in days for message in json.loads(day)]
    return _encoded({slack.CHANNEL: channel, "month": month, "names": used, "messages": messages})


def _encoded(month: dict[str, Any]) -> bytes:
    messages = sorted(month["messages"], key=lambda message: float(message["ts"]))
    text = json.dumps(month | {"messages": messages}, ensure_ascii=False, indent=1, sort_keys=True)
    return text.encode(errors="replace")
