"""The table of commands: each job's commands, and the module in `cli/` that defines each."""

from collections.abc import Callable
from importlib import import_module

JOBS = {
    "Start": {"init": "init", "install": "agents", "uninstall": "agents", "doctor": "agents"},
    "Add": {"ingest": "ingest", "apply": "ingest", "gather": "ingest", "save": "pages"},
    "Ask": {
        "query": "query",
        "search": "query",
        "show": "pages",
        "status": "pages",
        "log": "pages",
    },
    "Decide": {
        "claim": "claims",
        "current": "claims",
        "history": "claims",
        "conflicts": "claims",
        "resolve": "claims",
        "supersede": "claims",
        "contradict": "claims",
        "proposals": "claims",
        "accept": "claims",
        "reject": "claims",
        "retract": "claims",
        "prove": "claims",
    },
    "Maintain": {
        "lint": "lint",
        "mv": "reorganise",
        "merge": "reorganise",
        "remove": "reorganise",
        "undo": "reorganise",
        "embed": "query",
    },
    "Carry on": {
        "wrap": "memory",
        "handoff": "memory",
        "remember": "memory",
        "hook": "agents",
        "mcp": "agents",
    },
    "Share": {"sync": "sync", "merge-driver": "sync"},
    "See": {"graph": "graph", "export": "export"},
}

COMMANDS = {name: module for job in JOBS.values() for name, module in job.items()}


def load(name: str) -> Callable[..., None]:
    module = import_module(f"wikiagent.cli.{COMMANDS[name]}")
    return getattr(module, name.replace("-", "_"))  # type: ignore[no-any-return]
