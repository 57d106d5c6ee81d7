"""A handoff made from the transcript, for a conversation that was cleared without a wrap."""

import json
import os
import re
import time
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from wikiagent import hook_state
from wikiagent.markdown.escape import one_line
from wikiagent.operations.memory import repository
from wikiagent.operations.memory.handoffs import Handoffs, is_automatic, name_at
from wikiagent.operations.memory.project import Project
from wikiagent.templates import template
from wikiagent.text.secrets import redact

KEPT = 10
_HEAD_BYTES = 1 << 20
_TAIL_BYTES = 16 << 20
_EXCERPT_CHARS = 4000
_TURN_CHARS = 900

_SPEAKERS = {
    **dict.fromkeys(("user", "UserMessage", "user_message"), "User"),
    **dict.fromkeys(("assistant", "gemini", "AgentMessage", "agent_message"), "Agent"),
}
_NOT_SAID = ("<command-", "<local-command-", "<bash-", "<task-notification", "[Request interrupted")
_INSERTED = re.compile(
    r"<(system-reminder|ide_\w+|hook_context|session_context)>.*?</\1>", re.DOTALL
)
# People paste credentials of no known shape into a chat. Here hiding too much costs little.
_NAMED_SECRET = re.compile(
    r"""(?ix) ( (?:passw(?:or)?d|passphrase|secret|token|api[_\ -]?key|access[_\ -]?key)\w{0,20}
                ["']? (?: \s*[:=]\s* | \s+is\s+(?=\S*[\d_!@\#$%]) )
              | \b(?:bearer|basic)\s+(?=\S{16}) | ://[^\s:/@]{0,64}:(?=[^\s@/]+@) )
              (?: "[^"\n]{4,200}" | '[^'\n]{4,200}' | (?<=:)[^\s@/]+(?=@) | \S{4,} )"""
    r"| \beyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*"
)


def save(handoffs: Handoffs, project: Project, transcript: str) -> str | None:
    """Write a handoff from the transcript, and return its name. None if the user said nothing."""
    turns = list(_turns(transcript))
    if not any(who == "User" for who, _ in turns):
        return None
    first = next(at for at, (who, _) in enumerate(turns) if who == "User")
    last: list[str] = []
    room = _EXCERPT_CHARS
    for who, text in reversed(turns[first + 1 :]):
        quoted = f"**{who}:** {_clean(text)}"
        if (room := room - len(quoted)) < 0:
            break
        last.insert(0, quoted)
    body = template(
        "memory/fallback.md",
        opening=_clean(turns[first][1]),
        last="\n\n".join(last) or "(none)",
        repository=redact(repository.state(project.repository)),
    )
    name = name_at(time.time(), automatic=True)
    handoffs.leave_here(name)
    hook_state.replace(handoffs.file(name), body.encode(errors="replace"))
    for old in list(filter(is_automatic, handoffs.own()))[:-KEPT]:
        discard(handoffs, old)
    return name


def discard(handoffs: Handoffs, name: str) -> None:
    for file in (handoffs.file(name), handoffs.worktree_file(name)):
        with suppress(FileNotFoundError):
            os.unlink(file)


def _clean(text: str) -> str:
    # Cut last: half a credential would no longer be recognised.
    text = _NAMED_SECRET.sub(lambda m: f"{m[1] or ''}(redacted)", redact(text[:50_000]))
    return one_line(text, _TURN_CHARS)


def _turns(transcript: str) -> Iterator[tuple[str, str]]:
    """Yield who spoke and what they said, without tool results or text that the client added."""
    last = None
    for line in _lines(transcript):
        # Tool results are nearly all of a transcript.
        if b'"tool_use_id"' in line:
            continue
        try:
            row = json.loads(line)
            who, texts = _speech(row)
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
            continue
        if not any(row.get(flag) for flag in ("isMeta", "isCompactSummary", "isSidechain")):
            said = (_INSERTED.sub("", text).strip() for text in texts)
            text = "\n".join(t for t in said if t and not t.startswith(_NOT_SAID))
            # Gemini writes a message again whenever one of its tool calls moves on.
            if text and ("id" not in row or (row["id"], text) != last):
                last = row.get("id"), text
                yield who, text


def _speech(row: Any) -> tuple[str, list[str]]:
    """Return the speaker and the texts of a row of Claude Code's, Codex's or Gemini's."""
    if row["type"] == "event_msg":
        row = row["payload"].get("item", row["payload"])
    who, content = _SPEAKERS[row["type"]], row.get("message", row)
    content = content if isinstance(content, str) else content["content"]
    if isinstance(content, str):
        return who, [content]
    return who, [str(part["text"]) for part in content if "text" in part and "thought" not in part]


def _lines(transcript: str) -> list[bytes]:
    """Return the first and last lines of a file of any size. A line that is cut will not parse."""
    if not os.path.isfile(transcript):
        return []
    with open(transcript, "rb") as file:
        data = file.read(_HEAD_BYTES)
        if (start := os.path.getsize(transcript) - _TAIL_BYTES) > _HEAD_BYTES:
            file.seek(start)
            data += b"\n"
        return (data + file.read()).split(b"\n")
