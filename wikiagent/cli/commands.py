"""The table of commands, by job, with the module in `cli/` that defines each."""

from collections.abc import Callable
from importlib import import_module

JOBS = {
    "Start here": {
        "init": "init",
        "ingest": "ingest",
        "query": "query",
        "lint": "lint",
        "install": "install",
    },
    "Look things up": {
        "search": "search",
        "timeline": "timeline",
        "show": "show",
        "graph": "graph",
        "status": "status",
        "gaps": "gaps",
        "log": "log",
    },
    "Record and settle what holds": {
        "claim": "claims",
        "current": "claims",
        "history": "claims",
        "conflicts": "claims",
        "resolve": "claims",
        "reconcile": "reconcile",
        "proposals": "claims",
        "accept": "claims",
        "reject": "claims",
        "retract": "claims",
        "supersede": "claims",
        "contradict": "claims",
    },
    "Edit and share": {
        "save": "save",
        "gather": "gather",
        "mv": "mv",
        "merge": "merge",
        "remove": "remove",
        "undo": "undo",
        "sync": "sync",
        "export": "export",
    },
    "Set up and check": {
        "doctor": "doctor",
        "uninstall": "install",
        "embed": "embed",
        "prove": "prove",
    },
    "Run by your agent, or by git": {
        "apply": "apply",
        "wrap": "wrap",
        "handoff": "handoff",
        "remember": "remember",
        "hook": "hook",
        "mcp": "mcp",
        "merge-driver": "sync",
    },
}

COMMANDS = {name: module for job in JOBS.values() for name, module in job.items()}


def load(name: str) -> Callable[..., None]:
    """Import a command's module, and return its function."""
    module = import_module(f"wikiagent.cli.{COMMANDS[name]}")
    return getattr(module, name.replace("-", "_"))  # type: ignore[no-any-return]
