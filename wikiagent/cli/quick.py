"""Reads a plain, correct command line without typer, whose import is a fifth of a search.

Help, completion, mistakes and anything unusual are left to typer.
"""

from collections.abc import Callable
from typing import Any

from wikiagent.cli.options import Argument, Option, parameters

_TEXT = (str, str | None)
_TEXTS = (list[str], list[str] | None)
_NUMBER = (int, int | None)


def read(command: Callable[..., None], words: list[str]) -> dict[str, Any] | None:
    """Return the value of each parameter, or None if typer has to decide."""
    declared = parameters(command)
    values = {p.name: p.default for p in declared if p.default is not p.empty}
    flags, positions = {}, []
    for parameter in declared:
        kind, (marker,) = parameter.annotation.__origin__, parameter.annotation.__metadata__
        if isinstance(marker, Option):
            for flag in marker.flags or ["--" + parameter.name.replace("_", "-")]:
                flags[flag] = parameter.name, kind, marker
        else:
            positions.append((parameter.name, kind, marker))

    remaining = iter(words)
    for word in remaining:
        if word in flags:
            name, kind, marker = flags[word]
            given = "" if kind is bool else next(remaining, None)
        elif positions and (word == "-" or not word.startswith("-")):
            name, kind, marker = positions[0] if positions[0][1] in _TEXTS else positions.pop(0)
            given = word
        else:
            return None
        if given is None:
            return None
        if kind is bool:
            values[name] = True
        elif kind in _TEXT:
            values[name] = given
        elif kind in _TEXTS:
            values[name] = [*(values.get(name) or ()), given]
        elif kind in _NUMBER and _is_allowed_number(given, marker):
            values[name] = int(given)
        else:
            return None
    return values if len(values) == len(declared) else None


def _is_allowed_number(digits: str, marker: Argument) -> bool:
    if not (digits.isascii() and digits.isdigit() and len(digits) < 10):
        return False
    return "max" not in marker.settings and int(digits) >= int(marker.settings.get("min", 0))
