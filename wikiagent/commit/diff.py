"""Shows a change before it is made."""

from collections.abc import Mapping
from difflib import unified_diff

from wikiagent.errors import WikiError
from wikiagent.markdown.encoding import decode
from wikiagent.vault.edit import Edit
from wikiagent.vault.layout import Layout


def unified(edits: Mapping[str, Edit], layout: Layout) -> str:
    """A unified diff. Sources are only named, and the log entry is left out."""
    out = []
    for path, (before, after) in sorted(edits.items()):
        if path == layout.log:
            continue
        old = "/dev/null" if before is None else f"a/{path}"
        new = "/dev/null" if after is None else f"b/{path}"
        sides = None if layout.kind(path) == "raw" else _lines(before, after)
        if sides is None:
            out += [f"--- {old}", f"+++ {new}", f"({len(after or before or b''):,} bytes)"]
        else:
            out += unified_diff(*sides, old, new, lineterm="")
    return "\n".join(out)


def _lines(before: bytes | None, after: bytes | None) -> tuple[list[str], list[str]] | None:
    def split(data: bytes | None) -> list[str]:
        return decode(data).replace("\r\n", "\n").removesuffix("\n").split("\n") if data else []

    try:
        return split(before), split(after)
    except WikiError:
        return None
