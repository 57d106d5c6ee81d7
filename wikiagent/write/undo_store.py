"""Stores what each operation replaced, in the user's state folder, for `undo`."""

import json
import os
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from wikiagent.catalog.change import Change
from wikiagent.vault import Vault, disk

OPERATIONS_KEPT = 500


class Replaced(NamedTuple):
    before: bytes | None
    after: str | None
    """The hash of what the operation left."""
    own: bool
    """False for a generated file, such as the index."""
    awaited_by: list[str]
    """For a new file: the pages that linked its name already, and so do not depend on it."""


def record(change: Change, own: list[str]) -> None:
    """Store what a change replaces. As it has yet to land, the record counts only once logged."""
    edits = {path: edit for path, edit in change.edits.items() if path != change.layout.log}
    asked, view = set(own), change.view.whole

    def awaiting(path: str) -> list[str]:
        return sorted({edge.source for edge in view.links_to(path) if edge.source not in edits})

    header = [
        (path, len(before), disk.digest(after), path in asked, [])
        if before is not None
        else (path, None, disk.digest(after), path in asked, awaiting(path))
        for path, (before, after) in edits.items()
    ]
    folder = _folder(change.vault)
    # An unwritable state folder costs the undo, which says so, and not the write.
    with suppress(OSError):
        change.vault.state.mkdir(mode=0o700, parents=True, exist_ok=True)
        folder.mkdir(exist_ok=True)
        with open(folder / f"{time.time_ns():020}-{change.op}", "wb") as file:
            file.write(json.dumps(header).encode() + b"\n")
            file.writelines(before for before, _ in edits.values() if before)
        for old in sorted(os.listdir(folder))[:-OPERATIONS_KEPT]:
            (folder / old).unlink()


def recall(vault: Vault, op: str) -> dict[str, Replaced] | None:
    """Return what an operation replaced, or None if this machine has no whole record of it."""
    with suppress(OSError, ValueError, TypeError, StopIteration):
        name = next(n for n in os.listdir(_folder(vault)) if n.partition("-")[2] == op)
        with open(_folder(vault) / name, "rb") as file:
            replaced = {}
            for path, size, *rest in json.loads(file.readline()):
                before = None if size is None else file.read(size)
                if before is not None and len(before) != size:
                    return None
                replaced[path] = Replaced(before, *rest)
            return replaced
    return None


def _folder(vault: Vault) -> Path:
    return vault.state / "undo"
