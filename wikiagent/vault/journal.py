"""The record of a transaction in flight, as readers and recovery understand it."""

import json
import re
from pathlib import Path
from typing import NamedTuple

from wikiagent import listing
from wikiagent.errors import WikiError
from wikiagent.vault import disk

FOLDER = ".wiki"
JOURNAL = f"{FOLDER}/journal.json"
STAGED = f"{FOLDER}/staged"
HEAD = listing.HEAD


class Step(NamedTuple):
    path: str
    before: str | None
    """The hash that the file must still have; None if it must not exist."""
    after: str | None
    """The hash of the staged copy; None to delete the file."""
    staged: str
    append: bool = False
    """The staged copy is added to the end of the file instead of replacing it."""


class Remainder(NamedTuple):
    files: dict[str, bytes | None]
    """What each unfinished file is to hold."""
    skipped: dict[str, bytes]
    """Staged text that will not land, because its file was edited afterwards."""


def marker(root: Path) -> tuple[bytes | None, bytes | None, bytes | None]:
    """Return a value that changes whenever a transaction begins or ends."""
    return _try_read(root, HEAD), _try_read(root, JOURNAL), _try_read(root, HEAD)


def remainder(root: Path) -> Remainder:
    """Return what an unfinished transaction has yet to write. Empty if its journal is unsound."""
    nothing = Remainder({}, {})
    left = Remainder({}, {})
    begun = edited = False
    for step in steps(root):
        # The staged copy first: a live writer moves it onto the file.
        staged = _try_read(root, f"{STAGED}/{step.staged}") if step.after else None
        current = _try_read(root, step.path)
        if step.append:
            if staged is None or disk.digest(staged) != step.after or staged in (current or b""):
                return nothing  # The append comes last, so with it in place all is done.
            left.files[step.path] = _complete_append(current or b"", staged)
        elif disk.digest(current) == step.after:
            begun = True
        elif disk.digest(current) != step.before:
            edited = True
            if staged is not None:
                left.skipped[step.path] = staged
        elif disk.digest(staged) == step.after:
            left.files[step.path] = staged
        else:
            return nothing
    if edited and not begun:
        return Remainder({}, left.skipped)
    if edited:
        # A deletion may be half of a move whose other half was just skipped.
        return Remainder({p: d for p, d in left.files.items() if d is not None}, left.skipped)
    return left


def _complete_append(current: bytes, addition: bytes) -> bytes:
    """Return the content with its append completed. A crash may have cut that anywhere."""
    torn = next(n for n in range(len(addition), -1, -1) if current.endswith(addition[:n]))
    return current + addition[torn:] if addition[:torn].strip() else current + addition


def steps(root: Path) -> list[Step]:
    """Return the journal's steps, or none if it is absent or malformed."""
    if (data := _try_read(root, JOURNAL)) is None:
        return []
    try:
        found = [Step(*row) for row in json.loads(data)]
        for step in found:
            disk.check_target(root, step.path)
            if not re.fullmatch(r"\d+\.(new|old)", step.staged):
                return []
    except (ValueError, TypeError, AttributeError, RecursionError, WikiError):
        return []
    return found


def _try_read(root: Path, path: str) -> bytes | None:
    try:
        return disk.read(root, path)
    except (OSError, WikiError):
        return None
