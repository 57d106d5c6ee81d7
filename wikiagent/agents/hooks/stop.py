"""Stop: reminds the agent, once in a conversation, if it has done much and saved nothing.

A conversation in which the user only asks has settled nothing, and gets no reminder.
"""

import os
import re

from wikiagent.agents.hooks.call import Call
from wikiagent.templates import template

TURNS = 6
TOOL_CALLS = 20
_READ_BYTES = 4 << 20
# As the transcripts of Claude Code, Codex and Gemini have them.
_TOOL_CALL = rb'"type": ?"(?:tool_use|function_call|custom_tool_call)"|\{"functionResponse"'
_EDITING = rb'"name": ?"(?:Edit|MultiEdit|NotebookEdit|Write|apply_patch|write_file|replace)"'


def run(call: Call) -> str:
    session = call.session()
    if call.input.get("stop_hook_active") or session.get("reminded"):
        return ""
    transcript = call.text("transcript_path")
    size = os.path.getsize(transcript) if os.path.isfile(transcript) else 0
    written = call.last_write()
    if written != session.get("written", written) or session.get("edited"):
        call.update_session(written=written, edited=False, turns=0, calls=0, read=size)
        return ""
    turns = session.get("turns", 0) + 1
    latest = _between(transcript, session.get("read", 0), size)
    calls = session.get("calls", 0) + len(re.findall(_TOOL_CALL, latest))
    # "Could you move it to Thursday?" is no mere question once the agent has edited a file.
    asks = session.get("only_asks", False) and not re.search(_EDITING, latest)
    due = not asks and (turns >= TURNS or calls >= TOOL_CALLS)
    counts = {"written": written, "turns": turns, "calls": calls, "read": size}
    call.update_session(**counts, reminded=due, only_asks=asks)
    if due and call.enabled("reminder"):
        return call.reply("Stop", additionalContext=template("agents/hooks/reminder.md").strip())
    return ""


def _between(transcript: str, start: int, end: int) -> bytes:
    """Return the transcript between two offsets, or the last part of that."""
    if start >= end:
        return b""
    with open(transcript, "rb") as file:
        file.seek(max(start, end - _READ_BYTES))
        return file.read(_READ_BYTES)
