"""SessionStart: gives the agent a digest of the wiki, and the handoff that it has not yet had."""

import os
import time

from wikiagent import hook_state
from wikiagent.agents.hooks import digest
from wikiagent.agents.hooks.call import Call
from wikiagent.markdown.escape import printable
from wikiagent.operations.memory.handoffs import Handoffs, best, is_automatic, time_of
from wikiagent.templates import template

_HANDOFF_UNITS = 6000
"""What the digest must leave for a long handoff."""
_KEPT_SECONDS = 14 * 86400


def run(call: Call) -> str:
    project = call.project()
    handoffs = call.handoffs(project)
    # A resumed or compacted conversation has its own past.
    fresh = call.text("source") in ("", "startup", "clear")
    undelivered = handoffs.undelivered() if fresh else []
    handoff = _handoff(handoffs, undelivered)
    room = digest.LIMIT - min(digest.utf16_length(handoff), _HANDOFF_UNITS)
    # After a compaction the agent goes on without a prompt.
    text = digest.compose(call, project, room, wait=call.text("source") == "compact")
    text = f"{text}\n\n{handoff}".strip()
    if digest.utf16_length(text) > digest.LIMIT:
        text = digest.cut(text, digest.LIMIT) + "\n\n(Cut here. `wiki handoff` shows it whole.)"
    try:
        if fresh:
            # They count as delivered at the first prompt: another /clear may come before it.
            call.update_session(folder=call.folder, offered=undelivered, written=call.last_write())
        if call.text("source") == "compact":
            # What was recalled has left the agent's context.
            call.update_session(recalled=[])
        if call.decisions_pending:
            call.update_session(behind=True)
        _put_on_path(call.install["program"])
        _delete_old_files(call.state)
    except OSError as error:
        call.faults.append(str(error))
    return text


def _handoff(handoffs: Handoffs, undelivered: list[str]) -> str:
    """Return the best undelivered handoff, with a count of the others that are worth reading."""
    if not (name := best(undelivered)):
        return ""
    text = printable(handoffs.text(name)[: digest.LIMIT])
    if others := sum(
        other > name or not is_automatic(other) for other in undelivered if other != name
    ):
        text = f"(This project has {others} more unread. `wiki handoff` lists them.)\n\n{text}"
    return template("agents/hooks/handoff.md", time=time_of(name), text=text).strip()


def _put_on_path(program: str) -> None:
    """Add the program's folder to the PATH of the agent's shell, if it is not there.

    That is so after a fresh install, or one in a virtual environment.
    """
    file, (folder, name) = os.environ.get("CLAUDE_ENV_FILE"), os.path.split(program)
    if file and not any(os.path.isfile(os.path.join(f, name)) for f in os.get_exec_path()):
        if os.name == "nt":
            folder = "/" + folder[0].lower() + folder[2:].replace("\\", "/")
        quoted = folder.replace("'", "'\\''")
        with open(file, "a", encoding="utf-8", newline="\n") as opened:
            opened.write(f"export PATH=\"$PATH\":'{quoted}'\n")


def _delete_old_files(state: str) -> None:
    """Delete what old conversations left behind, at most once a day."""
    marker, now = hook_state.hook_file(state, "tidied.json"), time.time()
    if now - hook_state.load(marker).get("time", 0) < 86400:
        return
    hook_state.store(marker, {"time": now})
    for name in ("sessions", "before", "drafts"):
        folder = hook_state.hook_file(state, name)
        for file in (os.path.join(folder, each) for each in hook_state.listed(folder)):
            if os.path.isfile(file) and now - os.path.getmtime(file) > _KEPT_SECONDS:
                os.unlink(file)
