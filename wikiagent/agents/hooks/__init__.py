"""`wiki hook EVENT`: what an agent's client runs. It always exits 0; `wiki doctor` shows faults.

Hooks that only read import `os`, `json` and `re`, and nothing slower.
"""

import io
import json
import os
import sys
import time

from wikiagent import hook_state
from wikiagent.agents.hooks.call import Call
from wikiagent.errors import WikiError

# Each is a module here with `run(call) -> str`, which gives what to print.
EVENTS = ("start", "prompt", "guard", "edited", "stop", "end", "digest")
SHELL_TOOLS = ("Bash", "PowerShell")

_OPTIONS = ("--vault", "--actor", "--installs", "--client", "--level")
_MAX_INPUT_BYTES = 64 << 20


def run_hook(arguments: list[str]) -> None:
    """Run the hook that the arguments name, and print its output. A failure is only recorded."""
    options, words = {}, []
    remaining = iter(arguments)
    for word in remaining:
        name, joined, value = word.partition("=")
        if name in _OPTIONS:
            options[name[2:]] = value if joined else next(remaining, "")
        elif word != "--json":
            words.append(word)
    event = words[0] if words else ""
    try:
        if "installs" not in options:
            from wikiagent.vault.user import installs_file

            options["installs"] = installs_file()
        if event not in EVENTS or words[1:]:
            raise WikiError("usage", f"Name one event: {', '.join(EVENTS)}.")
        given = {} if event == "digest" else _read_input()
        faults: list[str] = []
        run = _run_translated if "client" in options and event != "digest" else _run_event
        output = run(event, options, given, faults)
        if output and "--json" in arguments and event in ("start", "digest"):
            output = json.dumps({"text": output})
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8", errors="replace", newline="\n")
        if output:
            print(output, flush=True)
        if faults:
            raise WikiError("hook", " ".join(faults))
    except Exception as error:
        cause = str(error) if isinstance(error, WikiError | OSError) else repr(error)
        print(f"wiki hook: {cause}", file=sys.stderr)
        _record_fault(options.get("installs"), event if event in EVENTS else "(unknown)", cause)


def _run_event(
    event: str, options: dict[str, str], given: dict[str, object], faults: list[str]
) -> str:
    """Return the answer to Claude Code's input, and add to `faults` what went wrong on the way."""
    if event == "guard" and given.get("tool_name") in SHELL_TOOLS:
        # It needs no `Call`, so that it still asks when the installed vault is gone.
        from wikiagent.agents.hooks import asking

        return asking.run(options, given)
    call = Call(options, given)
    output: str = __import__(f"{__name__}.{event}", fromlist=["run"]).run(call)
    faults += call.faults
    return output


def _run_translated(
    event: str, options: dict[str, str], given: dict[str, object], faults: list[str]
) -> str:
    """Return the answer to another client's input."""
    from wikiagent.agents.hooks import dialects

    if (client := options["client"]) not in dialects.CLIENTS:
        raise WikiError("usage", f"--client takes {' or '.join(dialects.CLIENTS)}.")
    users = hook_state.load(options["installs"]).get(hook_state.USER, {}).get("agents", ())
    # The client runs the user's hooks as well, and they serve the project's install.
    if options.get("level") == "project" and client in users:
        return ""
    outputs = [_run_event(event, options, each, faults) for each in dialects.inputs(client, given)]
    return dialects.answer(client, event, outputs)


def faults_file(installs: str) -> str:
    """Return the file that holds the time and cause of each event's last failure."""
    return os.path.join(os.path.dirname(installs), "hook-faults.json")


def _read_input() -> dict[str, object]:
    data = (
        b"" if sys.stdin is None or sys.stdin.isatty() else sys.stdin.buffer.read(_MAX_INPUT_BYTES)
    )
    try:
        given = json.loads(data) if data.strip() else {}
    except (ValueError, RecursionError):
        given = None
    if not isinstance(given, dict):
        raise WikiError("bad-input", "Its input was not a JSON object.")
    return given


def _record_fault(installs: str | None, event: str, cause: str) -> None:
    if installs:
        try:
            file = faults_file(installs)
            hook_state.store(file, hook_state.load(file) | {event: [time.time(), cause[:500]]})
        except OSError:
            return
