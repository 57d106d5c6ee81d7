"""Keeps the list of records that the log tells of, so that one which vanishes is missed.

An entry lists the records that came with it under `records`, and those that went on purpose under
`dropped`; `restored` takes that back. The last two give each id a rising number, so the outcome
does not depend on the order in which a merge leaves the entries. The first release listed nothing,
but its entries link up to twenty pages.
"""

import json
import re
from collections.abc import Iterator
from functools import cached_property
from hashlib import sha256
from typing import TYPE_CHECKING, Any, NamedTuple

from wikiagent.catalog.incremental import Table, cached_table
from wikiagent.catalog.view import View
from wikiagent.claims.page import RECORD_NAME
from wikiagent.claims.record import Claim, Verdict
from wikiagent.markdown.links import wikilink_targets
from wikiagent.vault.names import stem

if TYPE_CHECKING:
    from wikiagent.vault.log import LogEntry

# The table's items are an id after one of these signs, and the `_Progress`.
_RECORD, _TURN, _WITHHELD, _LINKED, _UNDONE = "#", "-", "!", "@", "<"
_PROGRESS = "."
_RECORDING = (
    "claim", "accept", "reject", "retract", "resolve", "supersede", "contradict", "ingest", "apply",
)  # fmt: skip
_CUT_SHORT = re.compile(r" and \d+ more$")


class Listed(NamedTuple):
    """What the log keeps of a record. Key and scope are empty if not everyone may read it."""

    id: str
    action: str
    """`states`, `proposes`, or a verdict's action."""
    key: str = ""
    scope: str = ""
    targets: tuple[str, ...] = ()
    """The claims that it supersedes, or the one that it rules on."""
    rivals: tuple[str, ...] = ()

    @classmethod
    def of(cls, record: Claim | Verdict) -> "Listed":
        if isinstance(record, Verdict):
            return cls(record.id, record.action, record.key, record.scope, (record.target,))
        action = "proposes" if record.proposed else "states"
        relations = record.supersedes, record.contradicts
        return cls(record.id, action, record.key, record.scope, *relations)

    @property
    def decides(self) -> bool:
        """Whether an answer can depend on it. A proposal counts only through its acceptance."""
        return self.action not in ("proposes", "rejects")

    def row(self) -> list[Any]:
        """Return it as a log entry holds it, without the empty parts at its end."""
        row = list(self[1:])
        while not row[-1]:
            row.pop()
        return row


class Linked(NamedTuple):
    """A page that an entry of the first release links, and that is named like a record."""

    name: str
    title: str
    """The entry's."""
    op: str
    number: int
    """The entry's place in the log."""


class _Progress(NamedTuple):
    """How much of the log has been read, and what holds for all of that."""

    length: int = 0
    digest: str = sha256().hexdigest()
    entries: int = 0
    complete: bool = False
    vague: bool = False
    last_removal: int = 0


class Roster:
    """The records that the log tells of. After a write, only the new entry is read."""

    expected: set[str]
    """The ids of the records that should be in the vault."""
    dropped: set[str]
    """The ids of those that went on purpose."""
    linked_ids: set[str]
    """The ids in the names that entries of the first release link."""

    def __init__(self, view: View) -> None:
        self._view = view.whole
        # Nearly always nothing is missing, and the bare ids show that without the table.
        basis = self._view.sha(view.layout.log) or ""
        progress, *ids = self._view.memo("record ids", basis, self._summary)
        self._progress = _Progress(*progress)
        self.expected, self.dropped, self.linked_ids = (
            set(each.split("\n") if each else ()) for each in ids
        )

    @property
    def complete(self) -> bool:
        """Whether the last entry's writer lists records. The first release did not."""
        return self._progress.complete

    @property
    def has_entries(self) -> bool:
        return bool(self._progress.entries)

    @property
    def vague(self) -> bool:
        """Whether an entry of the first release may have written a record that it does not link."""
        return self._progress.vague

    def listed(self, id: str) -> Listed | None:
        if not (row := self._table.get(_RECORD + id)):
            return None
        return Listed(id, *(tuple(p) if isinstance(p, list) else p for p in json.loads(row)))  # type: ignore[arg-type]

    def linked(self, id: str) -> Linked | None:
        """Return what an entry of the first release says of a record, unless it was undone."""
        found = Linked(*json.loads(row)) if (row := self._table.get(_LINKED + id)) else None
        return found if found and _UNDONE + found.op not in self._table else None

    def may_be_removed(self, linked: Linked) -> bool:
        """Return whether the first release removed something later. It did not say what."""
        return linked.number < self._progress.last_removal

    def is_withheld(self, id: str) -> bool:
        """Return whether an entry says that the record is kept out of git."""
        return _WITHHELD + id in self._table

    def next_turn(self, id: str, *, dropped: bool) -> int:
        """Return the number with which an entry drops or restores a record. Odd ones drop."""
        turn: int = self._table.get(_TURN + id, 0) + 1
        return turn if turn % 2 == dropped else turn + 1

    @cached_property
    def _table(self) -> Table:
        return cached_table(self._view, "record-roster", self._updates)

    def _summary(self) -> list[Any]:
        dropped = {id for id in self._ids(_TURN) if self._table[_TURN + id] % 2}
        sets = self._ids(_RECORD) - dropped, dropped, self._ids(_LINKED)
        return [self._table[_PROGRESS], *map("\n".join, sets)]

    def _ids(self, sign: str) -> set[str]:
        return {item[1:] for item in self._table if item[0] == sign}

    def _updates(self, earlier: Table | None, changed: set[str]) -> Table:
        from wikiagent.vault import log

        path = self._view.layout.log
        if earlier and path not in changed:
            return {}
        data = next(self._view.texts([path])).encode()
        known = earlier or {}
        read = _Progress(*known.get(_PROGRESS, ()))
        hasher = sha256(memoryview(data)[: read.length])
        patch: Table = {}
        if hasher.hexdigest() != read.digest:
            patch, read, hasher = dict.fromkeys(known), _Progress(), sha256()
        # An entry that has arrived only in part is read again with the rest.
        end = max(data.rfind(b"} -->") + 5, read.length) if b"} -->" in data else 0
        hasher.update(new := data[read.length : end])
        for entry in sorted(log.entries(new.decode()), key=lambda entry: entry.line):
            if entry.op:
                read = _advanced(read, entry)
                for item, value in _items(entry, read.entries):
                    turn = item[0] == _TURN and patch.get(item, known.get(item))
                    patch[item] = max(turn, value) if turn else value
        return patch | {_PROGRESS: tuple(read._replace(length=end, digest=hasher.hexdigest()))}


def _advanced(read: _Progress, entry: "LogEntry") -> _Progress:
    number, old = read.entries + 1, not entry.bare_hash
    unnamed = entry.title == "(restricted)" or bool(_CUT_SHORT.search(entry.detail))
    return read._replace(
        entries=number,
        complete=not old,
        vague=read.vague or (old and unnamed and entry.verb in _RECORDING),
        last_removal=number if old and entry.verb in ("remove", "purge") else read.last_removal,
    )


def _items(entry: "LogEntry", number: int) -> Iterator[tuple[str, Any]]:
    """Yield the table's items for one entry. What an edit has made senseless is left out."""

    def mapping(name: str) -> dict[str, Any]:
        return found if isinstance(found := entry.facts.get(name), dict) else {}

    for id, row in mapping("records").items():
        if _is_row(row):
            yield _RECORD + id, json.dumps(row)
    for id, turn in (*mapping("dropped").items(), *mapping("restored").items()):
        if isinstance(turn, int):
            yield _TURN + id, turn
    if isinstance(withheld := entry.facts.get("withheld"), list):
        yield from ((f"{_WITHHELD}{id}", True) for id in withheld)
    if entry.bare_hash:
        return
    if undone := entry.facts.get("undoes"):
        yield f"{_UNDONE}{undone}", True
    for name in map(stem, wikilink_targets(entry.detail) if entry.verb in _RECORDING else ()):
        if RECORD_NAME.fullmatch(name):
            yield _LINKED + name[-8:], json.dumps([name, entry.title, entry.op, number])


def _is_row(row: object) -> bool:
    if not isinstance(row, list) or not 0 < len(row) < len(Listed._fields):
        return False
    words = [*row[:3], *(id for ids in row[3:] if isinstance(ids, list) for id in ids)]
    return all(isinstance(w, str) for w in words) and all(isinstance(i, list) for i in row[3:])
