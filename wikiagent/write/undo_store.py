"""Stores what each operation replaced, in the user's state folder, for `undo`."""

import json
import os
import time
from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from wikiagent.catalog.change import Change
from wikiagent.hook_state import listed
from wikiagent.markdown.citations import CITED, NOW
from wikiagent.markdown.sections import without_generated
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
        (path, len(before), fingerprint(after), path in asked, [])
        if before is not None
        else (path, None, fingerprint(after), path in asked, awaiting(path))
        for path, (before, after) in edits.items()
    ]
    folder = _folder(change.vault)
    # An unwritable state folder costs the undo, which says so, and not the write.
    with suppress(OSError):
        change.vault.state.mkdir(mode=0o700, parents=True, exist_ok=True)
        folder.mkdir(exist_ok=True)
        # The names keep their order if the clock steps back, or the newest would be cleared first.
        kept = sorted(os.listdir(folder))
        latest = int(kept[-1][:20]) if kept and kept[-1][:20].isdecimal() else 0
        with open(folder / f"{max(time.time_ns(), latest + 1):020}-{change.op}", "wb") as file:
            file.write(json.dumps(header).encode() + b"\n")
            file.writelines(before for before, _ in edits.values() if before)
        for old in kept[: max(0, len(kept) + 1 - OPERATIONS_KEPT)]:
            (folder / old).unlink()


def fingerprint(data: bytes | None) -> str | None:
    """Hash a file without the blocks that any later claim may rewrite."""
    for block in (NOW, CITED):
        if data and f"<!-- wiki:{block} -->".encode() in data:
            text = without_generated(data.decode(errors="surrogateescape"), block)
            data = text.encode(errors="surrogateescape")
    return disk.digest(data)


def recall(vault: Vault, op: str) -> dict[str, Replaced] | None:
    """Return what an operation replaced, or None if this machine has no whole record of it."""
    if not (path := next(_files(vault, {op}), None)):
        return None
    with suppress(OSError, ValueError, TypeError), open(path, "rb") as file:
        replaced = {}
        for path, size, *rest in json.loads(file.readline()):
            before = None if size is None else file.read(size)
            if before is not None and len(before) != size:
                return None
            replaced[path] = Replaced(before, *rest)
        return replaced
    return None


def folders_holding(vault: Vault, ops: Collection[str]) -> set[Path]:
    """Return the folders with a record of these operations: one for each place the vault was in."""
    return {file.parent for file in _files(vault, ops)}


def _files(vault: Vault, ops: Collection[str]) -> Iterator[Path]:
    """Yield these operations' records. A state folder is named after the vault's path at the time.

    An operation's id is random, so it is the same operation wherever it is found.
    """
    own = _folder(vault)
    others = (folder for folder in vault.state.parent.glob(f"*/{own.name}") if folder != own)
    for folder in chain([own], others):
        yield from (folder / n for n in listed(str(folder)) if n.partition("-")[2] in ops)


def _folder(vault: Vault) -> Path:
    return vault.state / "undo"
