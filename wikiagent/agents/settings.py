"""Adds our hooks and permissions to Claude Code's `settings.json`, and takes them out again."""

import copy
import json
import re
from pathlib import Path, PurePath
from typing import Any

from wikiagent.agents.hooks import SHELL_TOOLS
from wikiagent.errors import WikiError
from wikiagent.vault.layout import Layout

_EDITS = "Write|Edit|MultiEdit|NotebookEdit"
# Claude Code's event, its matcher, our event, and the seconds allowed.
HOOKS = (
    ("SessionStart", "", "start", 10),
    ("UserPromptSubmit", "", "prompt", 5),
    ("PreToolUse", "|".join((_EDITS, *SHELL_TOOLS)), "guard", 60),
    ("PostToolUse", _EDITS, "edited", 30),
    ("Stop", "", "stop", 5),
    ("PreCompact", "", "end", 15),
    ("SessionEnd", "", "end", 15),
)

# Not here, so that they still ask: export, graph, sync, remove, init, install and uninstall.
ALLOWED = (
    "query", "search", "show", "status", "log", "current", "history", "conflicts", "proposals",
    "ingest", "apply", "gather", "save", "claim", "resolve", "supersede", "contradict", "accept",
    "reject", "retract", "lint", "mv", "merge", "undo", "wrap", "handoff", "remember", "doctor",
)  # fmt: skip
# Uses of those that reach the network, act as someone else, or wave a credential through.
ASKED = (
    "ingest *://*", "ingest *--refresh*", "* --model*", "* --actor*", "* --allow-secret*",
)  # fmt: skip

_LISTS = ("allow", "ask", "deny", "additionalDirectories")


def wanted(record: dict[str, Any], layout: Layout, drafts: str, installs: str) -> dict[str, Any]:
    """Return the permissions, hooks and environment that an install adds."""
    vault = Path(record["vault"])
    hooks = {}
    for event, matcher, ours, seconds in HOOKS:
        # The same for every install, so that the client runs one when a project has it too.
        arguments = ["hook", ours, "--installs", installs]
        hook = {"type": "command", "command": record["program"], "args": arguments}
        hooks[event] = [
            ({"matcher": matcher} if matcher else {}) | {"hooks": [hook | {"timeout": seconds}]}
        ]
    return {
        "permissions": {
            "allow": [
                *(f"Bash(wiki {command} *)" for command in ALLOWED),
                f"Edit({_pattern(vault / layout.pages)}/**/*.md)",
                f"Edit({_pattern(Path(drafts))}/**)",
            ],
            "ask": [f"Bash(wiki {use})" for use in ASKED],
            "deny": [f"Edit({_pattern(vault / layout.raw)}/**)"],
            "additionalDirectories": [str(vault), drafts],
        },
        "hooks": hooks,
        "env": {"WIKI_ACTOR": record["actor"]} if record["fixed_actor"] else {},
    }


def parse(file: str, text: str | None) -> dict[str, Any]:
    """Return the settings in a file's text. Refuse those that Claude Code would ignore."""
    try:
        settings = json.loads(text) if text and text.strip() else {}
        problem = _shape_problem(settings)
    except json.JSONDecodeError as error:
        problem = f"is not valid JSON (line {error.lineno}: {error.msg})"
    except RecursionError:
        problem = "is nested too deeply"
    if problem:
        raise WikiError(
            "bad-settings",
            f"{file} {problem}, so Claude Code ignores it. It was left alone, and nothing was "
            "changed. Mend it and try again.",
        )
    return dict(settings)


def additions(settings: dict[str, Any], ours: dict[str, Any]) -> dict[str, Any]:
    """Return the part of `ours` that the settings lack, which is all that we may later remove."""
    rules, env = settings.get("permissions", {}), settings.get("env", {})
    lists = ours["permissions"].items()
    return {
        "permissions": {k: [r for r in each if r not in rules.get(k, ())] for k, each in lists},
        "env": {name: value for name, value in ours["env"].items() if env.get(name) != value},
    }


def merge(settings: dict[str, Any], ours: dict[str, Any]) -> dict[str, Any]:
    """Return the settings with ours added."""
    result, new = copy.deepcopy(settings), additions(settings, ours)
    for name, rules in new["permissions"].items():
        result.setdefault("permissions", {}).setdefault(name, []).extend(rules)
    for event, groups in ours["hooks"].items():
        result.setdefault("hooks", {}).setdefault(event, []).extend(groups)
    if new["env"]:
        result.setdefault("env", {}).update(new["env"])
    return result


def without(
    settings: dict[str, Any], added: dict[str, Any], original: dict[str, Any]
) -> dict[str, Any]:
    """Return the settings without our hooks, what was `added`, and what that leaves empty."""
    result = copy.deepcopy(settings)
    rules, hooks, env = (result.get(name, {}) for name in ("permissions", "hooks", "env"))
    for name, ours in added.get("permissions", {}).items():
        if name in rules:
            rules[name] = [rule for rule in rules[name] if rule not in ours]
    for groups in hooks.values():
        for group in [group for group in groups if any(map(_is_ours, group.get("hooks", ())))]:
            group["hooks"] = [hook for hook in group["hooks"] if not _is_ours(hook)]
            if not group["hooks"]:
                groups.remove(group)
    for name, value in added.get("env", {}).items():
        if env.get(name) == value:
            del env[name]
            env.update({k: v for k, v in original.get("env", {}).items() if k == name})
    for name, table in (("permissions", rules), ("hooks", hooks), ("env", env)):
        for key in [k for k, v in table.items() if v == [] and k not in original.get(name, {})]:
            del table[key]
        if not table and name not in original:
            result.pop(name, None)
    return result


def same(a: Any, b: Any) -> bool:
    """Return whether two settings differ at most in the order of their lists."""
    if isinstance(a, dict) and isinstance(b, dict):
        return a.keys() == b.keys() and all(same(a[key], b[key]) for key in a)
    if isinstance(a, list) and isinstance(b, list):
        return len(a) == len(b) and all(x in b for x in a) and all(x in a for x in b)
    return bool(a == b)


def render(settings: dict[str, Any], like: str | None) -> str:
    """Return the settings as JSON, with the indentation and line ends of `like`."""
    indent = re.search(r"(?m)^[ \t]+", like or "")
    text = json.dumps(settings, indent=indent[0] if indent else 2, ensure_ascii=False) + "\n"
    return text.replace("\n", "\r\n") if "\r\n" in (like or "") else text


def _is_ours(hook: Any) -> bool:
    arguments = hook.get("args") if isinstance(hook, dict) else None
    return isinstance(arguments, list) and arguments[:1] == ["hook"] and "--installs" in arguments


def _shape_problem(settings: Any) -> str:
    """Describe the first value that has the wrong type, if there is one."""
    if not isinstance(settings, dict):
        return "does not hold a JSON object"
    for name in ("permissions", "hooks", "env"):
        if not isinstance(settings.get(name, {}), dict):
            return f'has a "{name}" that is not an object'
    for name in _LISTS:
        if not isinstance(settings.get("permissions", {}).get(name, []), list):
            return f'has a "permissions.{name}" that is not a list'
    for event, groups in settings.get("hooks", {}).items():
        if not isinstance(groups, list) or not all(
            isinstance(group, dict) and isinstance(group.get("hooks", []), list) for group in groups
        ):
            return f'has a "hooks.{event}" that is not a list of hook groups'
    return ""


def _pattern(folder: PurePath) -> str:
    """Return a permission rule's pattern for an absolute path.

    It starts with two slashes, since with one the rule silently matches nothing.
    """
    path = re.sub(r"^([A-Za-z]):", lambda drive: "/" + drive[1].lower(), folder.as_posix())
    return "/" + re.sub(r"[][*?\\]", r"\\\g<0>", path)
