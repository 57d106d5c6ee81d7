"""The table of commands: each job's commands, and the module in `cli/` that defines each."""

from collections.abc import Callable
from importlib import import_module

JOBS = {
    "Start": {"init": "start", "install": "agents", "uninstall": "agents", "doctor": "agents"},
    "Add": {"ingest": "add", "apply": "add", "gather": "add", "save": "pages"},
    "Ask": {"query": "ask", "search": "ask", "show": "pages", "status": "pages", "log": "pages"},
    "Decide": {
        "claim": "decide",
        "current": "decide",
        "history": "decide",
        "conflicts": "decide",
        "resolve": "decide",
        "supersede": "decide",
        "contradict": "decide",
        "proposals": "decide",
        "accept": "decide",
        "reject": "decide",
        "retract": "decide",
        "prove": "decide",
    },
    "Maintain": {
        "lint": "lint",
        "mv": "edit",
        "merge": "edit",
        "remove": "edit",
        "undo": "edit",
        "embed": "ask",
    },
    "Carry on": {
        "wrap": "memory",
        "handoff": "memory",
        "remember": "memory",
        "hook": "agents",
        "mcp": "agents",
    },
    "Share": {"sync": "team", "merge-driver": "team"},
    "See": {"graph": "graph", "export": "export"},
}

COMMANDS = {name: module for job in JOBS.values() for name, module in job.items()}


def load(name: str) -> Callable[..., None]:
    module = import_module(f"wikiagent.cli.{COMMANDS[name]}")
    return getattr(module, name.replace("-", "_"))  # type: ignore[no-any-return]
