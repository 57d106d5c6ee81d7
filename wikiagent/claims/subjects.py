"""Tells which claims are about a page: those that name it with `about`, or in their key."""

from collections import defaultdict
from functools import cached_property

from wikiagent.catalog.view import View
from wikiagent.claims.keys import identity, levels
from wikiagent.claims.ledger import Ledger
from wikiagent.claims.state import Slot
from wikiagent.markdown.citations import SUMMARY_FROM
from wikiagent.vault.names import loose

_NAMES = (
    "SELECT path, value FROM files JOIN properties ON file = id "
    "WHERE path = ? AND name = 'name' AND value != ''"
)
_NO_SUBJECT = frozenset(("sha256", "seal", "memory", "question"))


class Subjects:
    """Finds the slots of a page, and the pages of a key, among what a ledger's reader may see."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger, self._view = ledger, ledger.view

    def slots(self, path: str, *, any_page: bool = False) -> list[Slot]:
        """Return the slots that are about a page, in order of key.

        Unless `any_page`, a key names only a page that ingest made, so that a person's own is
        never edited unasked.
        """
        view, ledger, page = self._view, self._ledger, self._view.page(path)
        if not page or not can_be_subject(view, path):
            return []
        named = (ledger.claim_at(edge.source) for edge in view.links_to(path, ["about"]))
        found = {slot.address: slot for slot, _ in filter(None, named)}
        if any_page or SUMMARY_FROM in view.meta(path):
            own = identity(page.scope)
            for key in (
                k for _, n in view.select(_NAMES, path) for k in self._keys_naming.get(n, ())
            ):
                # Another project's `api/port` is not about this project's API.
                slots = (s for s in ledger.slots_of_key(key) if s.address.scope in levels(own))
                found |= {slot.address: slot for slot in slots}
        return [found[address] for address in sorted(found)]

    def pages(self, key: str) -> set[str]:
        """Return the pages that some slot of a key may be about."""
        view, records = self._view, self._ledger.record_index.paths(key)
        edges = (edge for path in records for edge in view.links_from(path))
        return {e.dest for e in edges if e.prop == "about" and e.dest} | set(self._named_by(key))

    @cached_property
    def _keys_naming(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for key in self._ledger.record_index.all_keys():
            found[loose(key.rpartition("/")[0])].append(key)
        return found

    def _named_by(self, key: str) -> list[str]:
        subject = key.rpartition("/")[0]
        return self._view.named(subject) if subject else []


def can_be_subject(view: View, path: str) -> bool:
    """Tell whether a file is a sound page about something: no source, record or saved answer."""
    page = view.page(path)
    ordinary = page and page.kind == "page" and not page.error
    return bool(ordinary) and _NO_SUBJECT.isdisjoint(view.meta(path))
