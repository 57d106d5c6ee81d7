"""Stop: reminds the agent, once in a conversation, if it has done much and saved nothing."""

import os
import re

from wikiagent.agents.hooks.call import Call
from wikiagent.templates import template

TURNS = 6
TOOL_CALLS = 20
_READ_BYTES = 4 << 20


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
    calls = session.get("calls", 0) + _tool_calls(transcript, session.get("read", 0), size)
    due = turns >= TURNS or calls >= TOOL_CALLS
    call.update_session(written=written, turns=turns, calls=calls, read=size, reminded=due)
    if due and call.enabled("reminder"):
        return call.reply("Stop", additionalContext=template("agents/hooks/reminder.md").strip())
    return ""


def _tool_calls(transcript: str, start: int, end: int) -> int:
    """Count the tool calls between two offsets in the transcript."""
    if start >= end:
        return 0
    with open(transcript, "rb") as file:
        file.seek(max(start, end - _READ_BYTES))
        return len(re.findall(rb'"type": ?"tool_use"', file.read(_READ_BYTES)))
