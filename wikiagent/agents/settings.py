"""Adds our values to an agent's settings, and takes them out again.

A list gains the items that it lacks. What was added is recorded, so only that is removed. Hooks
are known by their arguments instead, so that a lost record doubles none.
"""

import copy
import re
from typing import Any

Settings = dict[str, Any]


def shape_problem(settings: Any, ours: Settings, path: str = "") -> str:
    """Describe the first value that has no room for ours, if there is one."""
    if not isinstance(settings, dict):
        return f'has a "{path}" that is not an object' if path else "does not hold a JSON object"
    for name in (name for name in ours if name in settings):
        inner, value = f"{path}.{name}".lstrip("."), settings[name]
        if path == "hooks" and not _is_hook_list(value):
            return f'has a "{inner}" that is not a list of hook groups'
        if isinstance(ours[name], list) and not isinstance(value, list):
            return f'has a "{inner}" that is not a list'
        nested = isinstance(ours[name], dict) and not _is_shorthand(inner, value)
        if nested and (problem := shape_problem(value, ours[name], inner)):
            return problem
    return ""


def additions(settings: Settings, ours: Settings) -> Settings:
    """Return the part of `ours` that the settings lack, which is all that we may later remove."""
    lacking: Settings = {}
    for name, value in ours.items():
        if isinstance(value, dict):
            lacking[name] = additions(_table(settings.get(name)), value)
        elif isinstance(value, list):
            lacking[name] = [item for item in value if item not in settings.get(name, ())]
        elif settings.get(name) != value:
            lacking[name] = value
    return {name: value for name, value in lacking.items() if value not in ([], {})}


def merge(settings: Settings, ours: Settings) -> Settings:
    """Return the settings with ours added."""
    result = dict(settings)
    for name, value in additions(settings, ours).items():
        if isinstance(value, dict):
            value = merge(_table(settings.get(name)), value)
        result[name] = [*settings.get(name, ()), *value] if isinstance(value, list) else value
    return result


def without(settings: Settings, added: Settings, original: Settings) -> Settings:
    """Return the settings without our hooks, what was `added`, and what that leaves empty."""
    result = copy.deepcopy(settings)
    emptied: Settings = {}
    for event, groups in _table(result.get("hooks")).items():
        for group in list(groups) if _is_hook_list(groups) else ():
            if any(map(_is_ours, group.get("hooks", ()))):
                group["hooks"] = [hook for hook in group["hooks"] if not _is_ours(hook)]
                groups[:] = [each for each in groups if each is not group or group["hooks"]]
                emptied[event] = []
    _take_out(result, added | {"hooks": emptied} if emptied else added, original)
    return result


def same(a: Any, b: Any) -> bool:
    """Return whether two settings differ at most in the order of their lists."""
    if isinstance(a, dict) and isinstance(b, dict):
        return a.keys() == b.keys() and all(same(a[key], b[key]) for key in a)
    if isinstance(a, list) and isinstance(b, list):
        return len(a) == len(b) and all(x in b for x in a) and all(x in a for x in b)
    return bool(a == b)


def value_at(settings: Any, *names: str) -> Any:
    """Return a nested value, or None if it is not there."""
    for name in names:
        settings = settings.get(name) if isinstance(settings, dict) else None
    return settings


def _take_out(settings: Settings, added: Settings, original: Settings) -> None:
    for name in (name for name in added if name in settings):
        now, ours = settings[name], added[name]
        if isinstance(now, dict) and isinstance(ours, dict):
            _take_out(now, ours, _table(original.get(name)))
            gone = now == (_table(original[name]) if name in original else {})
        elif isinstance(now, list) and isinstance(ours, list):
            settings[name] = [item for item in now if item not in ours]
            gone = not settings[name] and not original.get(name)
        else:
            gone = now == ours
        if gone and name in original:
            settings[name] = copy.deepcopy(original[name])
        elif gone:
            del settings[name]


def _is_shorthand(path: str, value: Any) -> bool:
    """Return whether this is OpenCode's one word for all of a table's patterns."""
    return path.partition(".")[0] == "permission" and isinstance(value, str)


def _table(value: Any) -> Settings:
    return value if isinstance(value, dict) else {"*": value} if isinstance(value, str) else {}


def _is_hook_list(groups: Any) -> bool:
    return isinstance(groups, list) and all(
        isinstance(group, dict) and isinstance(group.get("hooks", []), list) for group in groups
    )


def _is_ours(hook: Any) -> bool:
    arguments, line = value_at(hook, "args"), value_at(hook, "command")
    if isinstance(arguments, list):
        return arguments[:1] == ["hook"] and "--installs" in arguments
    return isinstance(line, str) and bool(re.search(r" hook \w+ --installs .* --client ", line))
