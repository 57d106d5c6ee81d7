"""Personal memory as it is written: a page for each kind, and a list item for each entry."""

import re
from collections import namedtuple

from wikiagent.markdown.escape import unescape

KINDS = {"preference": "Preferences", "manner": "Manner", "profile": "Profile"}

Line = namedtuple("Line", "number kind key text seen")
"""`seen` is None once an entry counts. Until then it names the conversation that observed it."""

_ITEM = re.compile(r"[-*+] +(?:([^:]{1,100}): +)?(.+?)(?: <!-- seen once: (\S*) -->)?\s*")


def page(memory: str, owner: str, kind: str) -> str:
    """`memory` and `owner` are `access.memory_folder` and `access.actor_folder`."""
    return f"{memory}/{owner}/{KINDS[kind]} ({owner}).md"


def read(kind: str, text: str) -> list[Line]:
    """Every list item below the frontmatter. One that a person typed may have no key."""
    lines = text.split("\n")
    rules = [number for number, line in enumerate(lines) if line.rstrip() == "---"]
    first = rules[1] if rules[:1] == [0] and rules[1:] else 0
    return [
        Line(number, kind, unescape(item[1] or "").strip("* "), unescape(item[2]), item[3])
        for number, line in enumerate(lines)
        if number >= first and (item := _ITEM.fullmatch(line))
    ]


def folded(text: str) -> str:
    return " ".join(text.casefold().split()).rstrip(".")


def disputed(lines: list[Line]) -> list[str]:
    """The keys on which entries that count say different things."""
    said: dict[str, set[str]] = {}
    for line in lines:
        if line.key and line.seen is None:
            said.setdefault(folded(line.key), set()).add(folded(line.text))
    return [key for key, texts in said.items() if len(texts) > 1]
