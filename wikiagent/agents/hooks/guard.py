"""PreToolUse: holds an agent's direct edits to the rules that `wiki` itself obeys."""

import os

from wikiagent import hook_state
from wikiagent.agents.hooks.call import Call
from wikiagent.errors import WikiError
from wikiagent.templates import template

_READING_TOOLS = ("Read", "Grep", "Glob")
_MAX_PAGE_BYTES = 20 << 20


def run(call: Call) -> str:
    if not (path := select_target(call)):
        return ""
    try:
        reason = _objection(call, path)
    except WikiError as error:
        # Settings that cannot be read may hold a prohibition, but they must be mendable.
        reason = "" if path == "wiki.toml" and error.code == "bad-settings" else error.message
    if reason:
        return call.reply(
            "PreToolUse", permissionDecision="deny", permissionDecisionReason=reason.strip()
        )
    if path.lower().endswith(".md"):
        hook_state.replace(before_file(call, path), _read(call, path))
    return ""


def select_target(call: Call) -> str | None:
    """Return the vault's file that the tool edits, if any, and switch the call to that vault."""
    tool_input = call.input.get("tool_input")
    if not isinstance(tool_input, dict) or call.text("tool_name") in _READING_TOOLS:
        return None
    named = tool_input.get("file_path") or tool_input.get("notebook_path")
    if not isinstance(named, str) or "\0" in named:
        return None
    file = os.path.realpath(os.path.join(call.cwd, os.path.expanduser(named)))
    for install in sorted((call.install, *call.installs.values()), key=lambda i: -len(i["vault"])):
        if path := hook_state.within(file, install["vault"]):
            call.use(install)
            return path
    return None


def before_file(call: Call, path: str) -> str:
    """Return where a page is kept as it was, so that `edited` can tell which errors are new."""
    return hook_state.hook_file(
        call.state, "before", hook_state.checksum(call.text("session_id") + path)
    )


def _objection(call: Call, path: str) -> str:
    """Return why the edit is forbidden, if it is. Under a matrix, a refusal is raised instead."""
    places = call.places()
    if f"{path.lower()}/".startswith(places["raw"].lower() + "/"):
        return template("agents/hooks/raw.md", path=path)
    if path.lower() == places["log"].lower() or path.lower().startswith(".wiki/"):
        return template("agents/hooks/generated.md", path=path)
    if not places["matrix"]:
        owned = (f"{folder}/" for folder in ("handoffs", places["memory"]))
        inner = next((path[len(f) :] for f in owned if path.startswith(f)), "")
        foreign = "/" in inner and inner.partition("/")[0] != call.owner
        return template("agents/hooks/foreign.md", actor=call.actor) if foreign else ""

    from wikiagent.agents.hooks.access import check_edit

    check_edit(call.vault(), path, call.input["tool_input"])
    return ""


def _read(call: Call, path: str) -> bytes:
    file = os.path.join(call.root, path)
    if not os.path.isfile(file):
        return b""
    with open(file, "rb") as opened:
        return opened.read(_MAX_PAGE_BYTES)
