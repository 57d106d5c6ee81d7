"""Summarises every key in the cache, and judges a key again only when it may have changed."""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any, NamedTuple

from wikiagent.catalog.incremental import Table, cached_table
from wikiagent.catalog.readers import shared_view
from wikiagent.claims import missing, page, times
from wikiagent.claims.ledger import Ledger
from wikiagent.claims.premises import Premises
from wikiagent.claims.state import JudgedClaim, Slot
from wikiagent.claims.state_types import ClaimState, SlotState
from wikiagent.claims.times import FOREVER
from wikiagent.markdown.frontmatter import strings


class Row(NamedTuple):
    """A claim that is live, or that will be."""

    recorded: str
    path: str
    type: str
    key: str
    scope: str
    value: str
    state: ClaimState | SlotState
    """The hook cache also makes a row for a `broken` slot."""
    start: str
    """The day, or the year or month if only that was given."""
    source: str


class _Entry(NamedTuple):
    """What is cached for one key. It is stored as a plain tuple."""

    changes_at: str
    watched: tuple[str, ...]
    """The files that it was judged from."""
    needs: tuple[str, ...]
    """The other keys that it was judged from."""
    flags: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    past: tuple[tuple[str, str], ...]
    """The value and path of claims that have no row, each value once."""


# Every write goes through all the cached tuples, so they are read in place, not made into objects.
_RECORDED, _PATH, _TYPE, _VALUE, _STATE, _SOURCE = map(
    Row._fields.index, ("recorded", "path", "type", "value", "state", "source")
)
_CHANGES_AT, _WATCHED, _NEEDS, _FLAGS, _ROWS, _PAST = map(
    _Entry._fields.index, ("changes_at", "watched", "needs", "flags", "rows", "past")
)


class KeySummary:
    """The state of all keys, for a ledger of the present.

    A key that it lists may have nothing that the actor can see.
    """

    def __init__(self, ledger: Ledger) -> None:
        self._ledger, self._view = ledger.whole, ledger.view
        self._premises = Premises(self._ledger)
        self._entries = cached_table(ledger.view.whole, "claim-survey", self._updates)

    def flagged(self, *flags: str) -> list[str]:
        """Return the keys that have any of these flags.

        `conflict`, `review`, `proposed`, `broken` and `ended` describe a claim or slot of the key.
        `stale` means that the mirror properties on one of its pages are out of date.
        """
        return sorted({key for flag in flags for key in self._by_flag.get(flag, ())})

    def rows(self) -> list[Row]:
        return list(map(Row._make, self._rows()))

    def newest(self, limit: int) -> dict[str, tuple[list[Row], int]]:
        """Return the latest undisputed rows and a total: `decision`, `fact`, `scheduled`."""
        groups: dict[str, list[Any]] = {"decision": [], "fact": [], "scheduled": []}
        for row in self._rows():
            if (state := row[_STATE]) != "conflict":
                groups["scheduled" if state == "scheduled" else row[_TYPE]].append(row)
        found = {}
        for name, rows in groups.items():
            # Sorting bare times is many times quicker than sorting rows.
            oldest = min(sorted([row[_RECORDED] for row in rows])[-limit:], default="")
            latest = sorted([row for row in rows if row[_RECORDED] >= oldest])[-limit:]
            found[name] = list(map(Row._make, latest)), len(rows)
        return found

    def basis(self, key: str) -> tuple[str, set[str]]:
        """Return when time alone next changes a key's answer, and the files it was judged from."""
        changes_at, files = FOREVER, set[str]()
        pending = [self._ledger.record_index.canonical(key)]
        for entry in (_Entry._make(self._entries[k]) for k in pending if k in self._entries):
            changes_at = min(changes_at, entry.changes_at)
            files.update(entry.watched)
            pending += [needed for needed in entry.needs if needed not in pending]
        return changes_at, files

    def values(self) -> Iterator[tuple[str, list[str]]]:
        """Yield each key, with the values that it has or had."""
        for key, entry in self._entries.items():
            said = [*((row[_VALUE], row[_PATH]) for row in entry[_ROWS]), *entry[_PAST]]
            if values := [value for value, path in said if not self._view.hides(path)]:
                yield key, values

    def past(self) -> Iterator[tuple[str, str]]:
        """Yield the key and the path of claims that have no row, one for each value."""
        for key, entry in self._entries.items():
            yield from ((key, path) for _, path in entry[_PAST] if not self._view.hides(path))

    def changes_at(self) -> str:
        """Return when time alone next changes the answer for any key."""
        return str(min((entry[_CHANGES_AT] for entry in self._entries.values()), default=FOREVER))

    @cached_property
    def _by_flag(self) -> dict[str, list[str]]:
        keys: dict[str, list[str]] = {}
        for key, entry in self._entries.items():
            for flag in entry[_FLAGS]:
                keys.setdefault(flag, []).append(key)
        return keys

    def _rows(self) -> list[tuple[str, ...]]:
        rows = [row for entry in self._entries.values() for row in entry[_ROWS]]
        view = self._view
        if not view.restricted:
            return rows
        shown = (row for row in rows if not view.hides(row[_PATH]))
        return [(*row[:_SOURCE], "") if view.hides(row[_SOURCE]) else row for row in shown]

    def _updates(self, earlier: Table | None, changed: set[str]) -> Table:
        """Return new entries for the keys that the changed files, or the time, may affect."""
        ledger, record_index = self._ledger, self._ledger.record_index
        if earlier is None:
            return {key: self._entry(key) for key in record_index.all_keys()}
        due = {key for path in changed if (key := record_index.key_at(path))}
        # The log may tell of a record although no file of its key has changed.
        due |= record_index.incomplete.keys()
        # A page can replace a source without touching it.
        changed = changed.union(*map(ledger.relations.predecessors, changed))
        now = ledger.clock.now
        due |= {
            key
            for key, entry in earlier.items()
            if entry[_CHANGES_AT] <= now
            or "lacking" in entry[_FLAGS]
            or not changed.isdisjoint(entry[_WATCHED])
        }
        due |= self._premises.keys_naming(due)
        fresh = {key: self._entry(key) for key in _with_dependants(due, earlier)}
        # A record whose key was edited also breaks the slot that it left, or still disputes it.
        troubled = (e for e in fresh.values() if e and {"broken", "conflict"} & {*e[_FLAGS]})
        left = {key for entry in troubled for key in entry[_NEEDS]}
        return fresh | {key: self._entry(key) for key in _with_dependants(left - due, earlier)}

    def _entry(self, key: str) -> tuple[Any, ...] | None:
        ledger = self._ledger
        if not (slots := ledger.slots_of_key(key)):
            return None
        watched = {
            record.path for scope in ledger.record_index.records(key).values() for record in scope
        }
        changes_at = min(slot.changes_at for slot in slots)
        flags, needs, rows, past = set(), set(), [], {}
        for slot in slots:
            flags |= {"broken"} if slot.problems else set()
            for judged in slot.history:
                claim, source = judged.claim, ledger.unrestricted_source(judged.claim)
                watched |= (
                    {source.page, *ledger.relations.successors(source.page)} if source else set()
                )
                named = (*claim.depends_on, *claim.contradicts, *claim.supersedes)
                outside = (i for i in (*named, *judged.contradicted_by) if i not in slot.by_id)
                needs |= {other for i in outside if (other := ledger.record_index.key_of_id(i))}
                needs |= self._premises.keys_named_by(claim) if judged.live else set()
                flags |= _flags(judged)
                if not slot.problems and stale_mirrors(ledger, slot, judged, str):
                    flags.add("stale")
                if (judged.live or judged.state == "scheduled") and not slot.problems:
                    said = (claim.type, claim.key, claim.scope, claim.value, judged.state)
                    cited = source.page if source else ""
                    start = times.day(judged.start, claim.periods)
                    rows.append((claim.recorded, claim.path, *said, start, cited))
                else:
                    past[claim.value] = claim.path
        # What a draft or a revert has let go of may be missed again, with no file changed.
        excused = missing.pending(ledger.view) or ledger.record_index.reverted
        if "broken" in flags or excused or not all(row[_SOURCE] for row in rows):
            # What is missing may come back under any name, so these are always looked at again.
            flags.add("lacking")
        parts = (sorted(watched), sorted(needs), sorted(flags), rows, past.items())
        return tuple(_Entry(changes_at, *map(tuple, parts)))  # type: ignore[arg-type]


def stale_mirrors(
    ledger: Ledger, slot: Slot, judged: JudgedClaim, link: Callable[[str], str]
) -> dict[str, Any]:
    """Return the right value of each mirror property that a claim's page has wrong."""
    claim = judged.claim
    if not claim.seal:
        return {}
    meta, shared = ledger.view.meta(claim.path), shared_view(ledger.view)
    stale: dict[str, Any] = {} if meta.get("status") == judged.state else {"status": judged.state}
    for name in ("superseded_by", "contradicted_by"):
        ids = []
        for id in getattr(judged, name):
            other = slot.by_id.get(id)
            if not other and (elsewhere := ledger.unrestricted_claim(id)):
                _, other = elsewhere
            # A page that everyone can read must not name one that they cannot.
            if other and (shared.hides(claim.path) or not shared.hides(other.claim.path)):
                ids.append(id)
        written = strings(meta.get(name))
        if len(written) != len(ids) or not all(map(_names, written, ids)):
            stale[name] = [link(id) for id in ids] or None
    return stale


def _names(link: str, id: str) -> bool:
    return id in page.ids_in(link) or link.endswith(f"|{id}]]")


def _flags(judged: JudgedClaim) -> set[str]:
    flags = {judged.state} & {"conflict", "proposed"}
    flags |= {"conflict"} if judged.contradicted_by else set()
    flags |= {"review"} if judged.doubts else set()
    return flags | (set() if judged.live else {"ended"})


def _with_dependants(keys: set[str], entries: Table) -> set[str]:
    if not keys:
        return keys
    dependants: dict[str, list[str]] = {}
    for key, entry in entries.items():
        for needed in entry[_NEEDS]:
            dependants.setdefault(needed, []).append(key)
    pending = list(keys)
    while pending:
        found = set(dependants.pop(pending.pop(), ())) - keys
        keys |= found
        pending += found
    return keys
