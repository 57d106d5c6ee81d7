"""Shows a change before it is made."""

from collections.abc import Mapping
from difflib import unified_diff

from wikiagent.errors import WikiError
from wikiagent.text.encoding import decode
from wikiagent.vault.edit import Edit
from wikiagent.vault.layout import Layout


def unified(edits: Mapping[str, Edit], layout: Layout) -> str:
    """Return a unified diff of the edits. Sources are only named, and the log is left out."""
    deleted = {edit.before: path for path, edit in edits.items() if edit.after is None}
    moves = {
        deleted[e.after]: p for p, e in edits.items() if e.before is None and e.after in deleted
    }
    out = [f"rename {old} to {new}" for old, new in sorted(moves.items())]
    skipped = {layout.log, *moves, *moves.values()}
    for path, (before, after) in sorted(edits.items()):
        if path in skipped:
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
