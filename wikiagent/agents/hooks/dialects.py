"""Translates between the hooks of Codex or Gemini CLI and Claude Code's, which ours speak."""

from __future__ import annotations

import json
import os
import re

from wikiagent.templates import template

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

CLIENTS = ("codex", "gemini")

_GEMINI_EVENTS = {
    "start": "SessionStart",
    "prompt": "BeforeAgent",
    "edited": "AfterTool",
}
_PATCHED_FILE = r"(?m)^\s*\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+?)\s*$"


def inputs(client: str, given: dict[str, Any]) -> list[dict[str, Any]]:
    """Return a client's input as Claude Code would send it: for a patch, once for each file."""
    tool, arguments = given.get("tool_name"), given.get("tool_input")
    arguments = arguments if isinstance(arguments, dict) else {}
    if tool == "apply_patch":
        files = re.findall(_PATCHED_FILE, str(arguments.get("command")))
        return [given | {"tool_input": {"file_path": file}} for file in files]
    if tool in ("Bash", "run_shell_command"):
        cwd = str(given.get("cwd") or os.getcwd())
        # What the agent may read goes by where it began, not by where this command runs.
        os.environ["CLAUDE_PROJECT_DIR"] = cwd
        folder = os.path.join(cwd, str(arguments.get("dir_path") or ""))
        return [given | {"tool_name": "PowerShell" if os.name == "nt" else "Bash", "cwd": folder}]
    if given.get("hook_event_name") == "PreCompress":
        return [given | {"hook_event_name": "PreCompact"}]
    if client == "gemini" and isinstance(prompt := given.get("prompt"), str):
        # Without a terminal, it puts the digest in front of the first prompt.
        return [given | {"prompt": prompt.rpartition("</hook_context>")[2]}]
    return [given]


def answer(client: str, event: str, outputs: list[str]) -> str:
    """Return what our hook printed for each input, as one answer that the client understands."""
    if not (outputs := list(filter(None, outputs))):
        return ""
    if event == "start":
        said = [{"hookEventName": "SessionStart", "additionalContext": outputs[0]}]
    else:
        said = [json.loads(output)["hookSpecificOutput"] for output in outputs]
    first = said[0]
    if event == "guard":
        reason = first["permissionDecisionReason"]
        if first["permissionDecision"] == "ask":
            # Told to ask, Codex runs the command, and Gemini with no terminal waits for ever.
            reason = template("agents/hooks/cannot-ask.md", reason=reason).strip()
        if client == "gemini":
            return json.dumps({"decision": "deny", "reason": reason})
        first |= {"permissionDecision": "deny", "permissionDecisionReason": reason}
    elif event == "stop":
        return json.dumps({"decision": "block", "reason": first["additionalContext"]})
    else:
        first["additionalContext"] = "\n\n".join(each["additionalContext"] for each in said)
        if client == "gemini":
            first["hookEventName"] = _GEMINI_EVENTS[event]
    return json.dumps({"hookSpecificOutput": first})
