"""Checks the `wiki` commands that a piece of prose tells its reader to run."""

import re
from functools import cache

from wikiagent.cli.commands import COMMANDS
from wikiagent.cli.parser import application

_CODE = re.compile(
    r"^[ \t]*```[^\n]*\n(.*?)^[ \t]*```|`([^`]+)`|^(?: {4}|\t)([^\n`]+)$", re.M | re.S
)
_QUOTED = re.compile(r""""[^"\n]*"|'[^'\n]*'""")
_CALL = re.compile(r"(?:^|[;&|]|\$ )\s*wiki +([a-z][\w-]*)([^\n;&|#]*)", re.MULTILINE)


def misuses(text: str) -> list[str]:
    """Return each command or flag, in the text's code, that this version does not have."""
    found = []
    for block, span, indented in _CODE.findall(text):
        code = _QUOTED.sub(
            "TEXT", block.replace("\\\n", " ") or " ".join((span + indented).split())
        )
        for name, rest in _CALL.findall(code):
            if name not in (*COMMANDS, "help"):
                found.append(f"`wiki {name}`, which is not a command")
                continue
            flags = re.findall(r"(?<![\w-])--[a-z][\w-]*", rest) if name != "help" else []
            found += [f"`{f}`, which `wiki {name}` lacks" for f in flags if f not in _flags(name)]
    return list(dict.fromkeys(found))


@cache
def _flags(name: str) -> set[str]:
    parameters = application([name]).commands[name].params
    return {"--help", *(flag for each in parameters for flag in (*each.opts, *each.secondary_opts))}
