"""Finds the premises that nobody declared: replaced values that another claim still names."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from wikiagent.catalog.incremental import Table, cached_table
from wikiagent.claims import page
from wikiagent.claims.keys import identity, levels, words
from wikiagent.claims.record import Address, Claim, agree
from wikiagent.claims.state import Doubt, JudgedClaim, Slot
from wikiagent.claims.unrestricted import UnrestrictedLedger
from wikiagent.claims.value_names import (
    NameIndex,
    ValuesByWord,
    index_words,
    is_named,
    names_of,
    plain,
)
from wikiagent.markdown.escape import one_line


class _Words(NamedTuple):
    """What is cached for one record. It is stored as a plain tuple."""

    key: str
    scope: str
    replaces: bool
    """It supersedes or retracts another."""
    value: str
    reason: str
    index_words: tuple[str, ...]


class Premises:
    """Says which claims name a value that has been replaced since they were recorded."""

    def __init__(self, ledger: UnrestrictedLedger) -> None:
        self._ledger = ledger

    def keys_named_by(self, claim: Claim) -> set[str]:
        """Return the other keys that have changed, and of which the claim names some value."""
        own = self._ledger.record_index.canonical(claim.key)
        return self._index.keys_in(_text(claim.value, claim.reason)) - {own}

    def keys_naming(self, keys: Collection[str]) -> set[str]:
        """Return the keys with a claim that names some value of one of these, if it has changed."""
        values: ValuesByWord = defaultdict(list)
        for word, pairs in self._changed_values.items() if keys else ():
            for pair in (pair for pair in pairs if pair[0] in keys):
                values[word].append(pair)
        if not values:
            return set()
        index = NameIndex(values)
        said = ((key, _text(value, reason)) for key, _, _, value, reason, _ in self._table.values())
        return {key for key, text in said if index.keys_in(text) - {key}}

    def doubts(self, claim: Claim, among: Collection[str] = ()) -> list[Doubt]:
        """Return a doubt for each key of which a live claim names a value that no longer holds."""
        if not (named := {key for key in self.keys_named_by(claim) if key in among or not among}):
            return []
        declared = set(map(self._ledger.record_index.key_of_id, claim.depends_on))
        found = (next(self._outdated(claim, key), None) for key in sorted(named - declared))
        return [Doubt("premise", message) for message in found if message]

    def amend(self, slot: Slot) -> Slot:
        """Return the slot with these doubts. They are guesses, so no claim's state changes."""
        found = {judged.claim.id: self.doubts(judged.claim) for judged in slot.live}
        if not any(found.values()):
            return slot
        history = (replace(s, doubts=(*s.doubts, *found.get(s.claim.id, ()))) for s in slot.history)
        return replace(slot, history=tuple(history))

    def _outdated(self, claim: Claim, key: str) -> Iterator[str]:
        """Yield a message for each value of the key that the claim names and that has gone."""
        view, text = self._ledger.view, _text(claim.value, claim.reason)
        for nearest, olds in self._seen_from(key, identity(claim.scope)):
            now = [judged.claim for judged in nearest.live]
            held = plain("\n".join(each.value for each in now))
            # A text that also has the new value tells of the change.
            new = [name for each in now for name in names_of(key, each.value)]
            for old, ended in olds:
                was = old.claim
                later = old.state == "superseded" and (claim.valid_from or "") >= old.end
                if later or claim.recorded >= ended:
                    continue
                if any(agree(was, each) for each in now) or _parallel(claim, was):
                    continue
                gone = [name for name in names_of(key, was.value) if name.words not in held]
                if not (name := next((n for n in gone if is_named(key, n, text)), None)):
                    continue
                fresh = (n for n in new if n.words not in plain(was.value))
                told = any(is_named(key, n, text) for n in fresh)
                # Even a doubt without details would tell what a hidden claim had said.
                if not told and not view.hides_any(each.path for each in (was, *now)):
                    yield _message(was.value if name.within else name.written, was, nearest)

    def _seen_from(
        self, key: str, scope: str
    ) -> Iterator[tuple[Slot, list[tuple[JudgedClaim, str]]]]:
        """Yield the slot that answers in a scope, and in each one inside it, with what it ended.

        Each ended claim comes with the moment from which a writer could know of its end.
        """
        scopes = self._ledger.record_index.records(key)
        inside = [each for each in sorted(scopes) if scope and each.startswith(f"{scope}/")]
        for at in (scope, *inside):
            addresses = (Address(key, level) for level in levels(at) if level in scopes)
            slots = [self._ledger.unrestricted_slot(address) for address in addresses]
            if not slots or any(slot.problems for slot in slots):
                continue
            nearest = next((slot for slot in slots if slot.live), slots[0])
            olds = list(_ended(nearest))
            if nearest.live:
                began = min(s.claim.recorded for s in nearest.history if s.start < s.end)
                wider = slots[slots.index(nearest) + 1 :]
                olds += [(s, began) for slot in wider for s in slot.live]
            yield nearest, olds

    @cached_property
    def _index(self) -> NameIndex:
        return NameIndex(self._changed_values)

    @cached_property
    def _changed_values(self) -> ValuesByWord:
        """Every value of each key in which one claim replaces or overrides another."""
        view = self._ledger.view.whole
        # Each answer needs these, and need not load the words of every claim for them.
        basis = repr((view.mark, view.settings.key_aliases))
        return view.memo("changed-values", basis, self._find_changed_values)

    def _find_changed_values(self) -> ValuesByWord:
        scopes: dict[str, set[str]] = defaultdict(set)
        changed = set()
        for key, scope, replaces, _, _, _ in self._table.values():
            scopes[key].add(scope)
            if replaces or len(scopes[key]) > 1:
                changed.add(key)
        found: ValuesByWord = {}
        for key, _, _, value, _, under in self._table.values():
            for word in under if key in changed else ():
                found.setdefault(word, []).append((key, value))
        return found

    @cached_property
    def _table(self) -> Table:
        return cached_table(self._ledger.view.whole, "claim-words", self._updates)

    def _updates(self, earlier: Table | None, changed: set[str]) -> Table:
        index = self._ledger.record_index
        if earlier is None:
            changed = {path for key in index.all_keys() for path in index.paths(key)}
        return {path: self._words(path) for path in changed}

    def _words(self, path: str) -> tuple[object, ...] | None:
        if not (key := self._ledger.record_index.key_at(path)):
            return None
        meta = self._ledger.view.whole.meta(path)
        replaces = bool(meta.get("supersedes") or meta.get("retracts"))
        value, reason = page.typed(meta, "value"), page.typed(meta, "reason")
        scope = identity(page.text(meta, "scope"))
        return tuple(_Words(key, scope, replaces, value, reason, index_words(key, value)))


def _text(value: str, reason: str) -> str:
    return f"{value}\n{reason}"


def _ended(slot: Slot) -> Iterator[tuple[JudgedClaim, str]]:
    """Yield the claims that were replaced or retracted, newest first, each with when that was."""
    for judged in reversed(slot.history):
        if judged.state in ("superseded", "retracted"):
            acts = [judged, *(slot.by_id[id] for id in judged.superseded_by)]
            moments = [verdict.recorded for act in acts for verdict in act.verdicts]
            yield judged, max([judged.end, *moments, *(act.claim.recorded for act in acts)])


def _parallel(claim: Claim, old: Claim) -> bool:
    """Whether two claims merely gave one answer to like questions, as two `*/database` keys do."""
    return words(claim.key)[-1:] == words(old.key)[-1:] and agree(claim, old)


def _message(name: str, was: Claim, now: Slot) -> str:
    if now.value is None:
        change = f'is no longer "{one_line(was.value, 80)}"'
    else:
        change = f'is now "{one_line(now.value, 80)}"'
    return f"it names {one_line(name, 80)}, but {was.key} {change}"
