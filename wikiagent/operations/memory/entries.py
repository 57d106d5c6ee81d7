"""Personal memory as it is written: a page for each kind, and a list item for each entry."""

import re
from collections import namedtuple

from wikiagent.markdown.escape import unescape

KINDS = {"preference": "Preferences", "manner": "Manner", "profile": "Profile"}

Line = namedtuple("Line", "number kind key text seen")
"""`seen` is None once an entry counts. Until then it names the conversation that observed it."""

_ITEM = re.compile(r"[-*+] +(?:([^:]{1,100}): +)?(.+?)(?: <!-- seen once: (\S*) -->)?\s*")


def page(memory: str, owner: str, kind: str) -> str:
    """Return the path of one owner's page for one kind of memory.

    `memory` and `owner` come from `access.memory_folder` and `access.actor_folder`.
    """
    return f"{memory}/{owner}/{KINDS[kind]} ({owner}).md"


def read(kind: str, text: str) -> list[Line]:
    """Return every list item below the frontmatter. One that a person typed may have no key."""
    lines = text.split("\n")
    rules = [number for number, line in enumerate(lines) if line.rstrip() == "---"]
    first = rules[1] if rules[:1] == [0] and rules[1:] else 0
    return [
        Line(number, kind, unescape(item[1] or "").strip("* "), unescape(item[2]), item[3])
        for number, line in enumerate(lines)
        if number >= first and (item := _ITEM.fullmatch(line))
    ]


def comparable(text: str) -> str:
    """Return a key or an entry without the differences of case, spacing and a final full stop."""
    # Not `vault.names.folded`: a hook has no time to import that package.
    return " ".join(text.casefold().split()).rstrip(".")


def disputed(lines: list[Line]) -> list[str]:
    """Return the keys on which confirmed entries say different things."""
    said: dict[str, set[str]] = {}
    for line in lines:
        if line.key and line.seen is None:
            said.setdefault(comparable(line.key), set()).add(comparable(line.text))
    return [key for key, texts in said.items() if len(texts) > 1]
