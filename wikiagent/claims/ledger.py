"""Reads slots through a view, one key at a time. Every reader of claims starts here."""

from dataclasses import replace
from functools import cached_property
from typing import Any

from wikiagent.catalog.sources import source_at
from wikiagent.catalog.view import View
from wikiagent.claims import times
from wikiagent.claims.doubts import Doubts
from wikiagent.claims.keys import identity, levels
from wikiagent.claims.record import Address, Claim, Missing, Record
from wikiagent.claims.record_index import RecordIndex
from wikiagent.claims.relations import page_of
from wikiagent.claims.repeats import Quotes, quotes_of
from wikiagent.claims.state import Breakage, Clock, JudgedClaim, Slot
from wikiagent.claims.unrestricted import UnrestrictedLedger


class Ledger(UnrestrictedLedger):
    """The claims as one actor may see them at one time. Make a new one after writing."""

    def __init__(
        self, view: View, clock: Clock | None = None, record_index: RecordIndex | None = None
    ) -> None:
        super().__init__(view, clock or Clock(times.now()), record_index or RecordIndex(view))
        self._paths: dict[str, dict[str, Record]] = {}
        self._slots: dict[Address, Slot] = {}
        self._backers: dict[str, dict[str, dict[str, Any]]] = {}
        self._doubts = Doubts(self)

    @cached_property
    def whole(self) -> "Ledger":
        """This ledger with nothing hidden. Use it to keep the vault sound, never for an answer."""
        return (
            Ledger(self.view.whole, self.clock, self.record_index) if self.view.restricted else self
        )

    @cached_property
    def quotes(self) -> Quotes:
        """What all claims quote. A path that it gives may be hidden, so use `claim_at` on it."""
        return Quotes(quotes_of(self.view))

    def all_keys(self) -> list[str]:
        """The identity of every key."""
        keys = self.record_index.all_keys()
        if not self.view.restricted:
            return list(keys)
        told = {self.record_index.canonical(gone.key) for gone in self.missing()}
        return [k for k in keys if k in told or self.view.visible(self.record_index.paths(k))]

    def missing(self) -> list[Missing]:
        """Return the missing records that the actor may know of."""
        return [gone for gone in self.record_index.missing if self._may_name(gone)]

    def address(self, key: str, scope: str = "") -> Address:
        return Address(self.record_index.canonical(key), identity(scope))

    def exact_slot(self, key: str, scope: str = "") -> Slot:
        """Return the slot of exactly this key and scope. It may be empty."""
        address = self.address(key, scope)
        if address not in self._slots:
            slot = self._doubts.amend(self.unrestricted_slot(address))
            self._slots[address] = self._visible(_in_doubt(slot) if slot.problems else slot)
        return self._slots[address]

    def slots_of_key(self, key: str) -> list[Slot]:
        """Return the key's slot in each scope that has a record of it, the global one first."""
        found = [
            self.exact_slot(key, s)
            for s in sorted(self.record_index.records(self.record_index.canonical(key)))
        ]
        return [slot for slot in found if slot.history or slot.problems]

    def nearest_slot(self, key: str, scope: str = "") -> Slot:
        """Return the slot at the nearest level of the scope with a live claim, else any history."""
        found = [self.exact_slot(key, level) for level in levels(identity(scope))]
        for slot in found:
            # A level that is hidden from this actor still overrides those above it.
            whole = self.unrestricted_slot(slot.address)
            if slot.problems or whole.problems or whole.live or whole.replaced_unseen:
                return slot
        return next((slot for slot in found if slot.history), found[0])

    def claim_by_id(self, id: str) -> tuple[Slot, JudgedClaim] | None:
        """The claim with this id, and its slot."""
        if located := self.unrestricted_claim(id):
            slot = self.exact_slot(*located[0].address)
            return (slot, slot.by_id[id]) if id in slot.by_id else None
        return None

    def claim_at(self, path: str) -> tuple[Slot, JudgedClaim] | None:
        """The claim on this page, or the one that the verdict on it is about."""
        key = self.record_index.key_at(path)
        if not key or self.view.hides(path):
            return None
        record = self._by_path(key).get(path)
        return self.claim_by_id(getattr(record, "target", record.id)) if record else None

    def sources(self, claim: Claim) -> list[str]:
        """The pages of all the claim's sources."""
        quoted = self.unrestricted_source(claim)
        paths = [quoted.page] if quoted else []
        for target in claim.sources if len(claim.sources) > len(paths) else ():
            if path := self.view.resolve(target, claim.path):
                paths.append(page_of(self.view, path))
        return self.view.visible(dict.fromkeys(paths))

    def backers(self, source: str) -> dict[str, dict[str, Any]]:
        """The path and properties of each claim that rests on a source page."""
        if source not in self._backers:
            found = source_at(self.view, source)
            shas = [version.sha256 for version in found.versions] if found else []
            paths = [path for sha in shas for path in self.view.having("source_sha256", sha)]
            self._backers[source] = {path: self.view.meta(path) for path in paths}
        return self._backers[source]

    def _by_path(self, key: str) -> dict[str, Record]:
        if key not in self._paths:
            records = (
                record for scope in self.record_index.records(key).values() for record in scope
            )
            self._paths[key] = {record.path: record for record in records}
        return self._paths[key]

    def _may_name(self, gone: Missing) -> bool:
        """No rule can judge a file that is gone, so the log and the rest of its slot decide."""
        view = self.view
        if not view.restricted:
            return True
        if view.hides(gone.path) or not gone.shared:
            return False
        records = self.record_index.records(self.record_index.canonical(gone.key))
        others = (r for r in records.get(identity(gone.scope), ()) if not isinstance(r, Missing))
        return not view.settings.access.values or bool(view.visible(r.path for r in others))

    def _visible(self, slot: Slot) -> Slot:
        view = self.view
        if not view.restricted:
            return slot
        kept = {s.claim.id: s for s in slot.history if not view.hides(s.claim.path)}
        gone = slot.by_id.keys() - kept.keys()
        history = tuple(
            replace(
                s,
                superseded_by=tuple(i for i in s.superseded_by if i not in gone),
                contradicted_by=tuple(i for i in s.contradicted_by if i not in gone),
                verdicts=tuple(v for v in s.verdicts if not view.hides(v.path)),
            )
            for s in kept.values()
        )
        gaps = self.record_index.incomplete.get(slot.address.key, ())
        unnamed = {gone.path for gone in gaps if not self._may_name(gone)}
        problems = [p for p in slot.problems if not (view.hides(p.path) or p.path in unnamed)]
        if history and slot.problems and not problems:
            problems = [Breakage(history[0].claim.path, "is in a slot that its owner must mend")]
        return replace(slot, history=history, problems=tuple(problems))


def _in_doubt(slot: Slot) -> Slot:
    """Return a broken slot with no claim simply current, since what is lost may have ended it."""
    history = (replace(s, state="review") if s.state == "current" else s for s in slot.history)
    return replace(slot, history=tuple(history))
