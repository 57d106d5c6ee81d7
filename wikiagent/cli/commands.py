"""The table of commands, by job, with the module in `cli/` that defines each."""

from collections.abc import Callable
from importlib import import_module

JOBS = {
    "Start": {"init": "init", "install": "install", "uninstall": "install", "doctor": "doctor"},
    "Add": {"ingest": "ingest", "apply": "apply", "gather": "gather", "save": "save"},
    "Ask": {
        "query": "query",
        "search": "search",
        "timeline": "timeline",
        "show": "show",
        "status": "status",
        "log": "log",
    },
    "Decide": {
        "claim": "claims",
        "current": "claims",
        "history": "claims",
        "conflicts": "claims",
        "reconcile": "reconcile",
        "resolve": "claims",
        "supersede": "claims",
        "contradict": "claims",
        "proposals": "claims",
        "accept": "claims",
        "reject": "claims",
        "retract": "claims",
        "prove": "prove",
    },
    "Maintain": {
        "gaps": "gaps",
        "lint": "lint",
        "mv": "mv",
        "merge": "merge",
        "remove": "remove",
        "undo": "undo",
        "embed": "embed",
    },
    "Carry on": {
        "wrap": "wrap",
        "handoff": "handoff",
        "remember": "remember",
        "hook": "hook",
        "mcp": "mcp",
    },
    "Share": {"sync": "sync", "merge-driver": "sync"},
    "See": {"graph": "graph", "export": "export"},
}

COMMANDS = {name: module for job in JOBS.values() for name, module in job.items()}


def load(name: str) -> Callable[..., None]:
    """Import a command's module, and return its function."""
    module = import_module(f"wikiagent.cli.{COMMANDS[name]}")
    return getattr(module, name.replace("-", "_"))  # type: ignore[no-any-return]
