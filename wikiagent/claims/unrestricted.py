"""Looks up slots, claims and sources whether or not the actor may read them.

A claim's state depends on hidden records too. What these look-ups return is for judging, and must
not be shown: `Ledger` adds the look-ups that leave out what is hidden.
"""

from functools import cached_property

from wikiagent.catalog.quoting import quotable_text
from wikiagent.catalog.sources import Source, source_with
from wikiagent.catalog.view import View
from wikiagent.claims.quotes import Quotable
from wikiagent.claims.record import Address, Claim, Missing
from wikiagent.claims.record_index import RecordIndex
from wikiagent.claims.relations import Relations
from wikiagent.claims.state import Clock, JudgedClaim, Slot, judge
from wikiagent.errors import WikiError


class UnrestrictedLedger:
    """The slots as their own records make them, before sources and premises are checked."""

    def __init__(self, view: View, clock: Clock, record_index: RecordIndex) -> None:
        self.view = view
        self.clock = clock
        self.record_index = record_index
        self._judged: dict[Address, Slot] = {}
        self._sources: dict[str, Source | None] = {}
        self._texts: dict[str, Quotable | None] = {}

    @cached_property
    def relations(self) -> Relations:
        return Relations(self.view, self.record_index)

    @cached_property
    def withheld(self) -> dict[str, Missing]:
        """The records that another clone keeps out of git, by their ids."""
        return {gone.id: gone for gone in self.record_index.missing if gone.withheld}

    def unrestricted_source(self, claim: Claim) -> Source | None:
        """The source that the claim quotes, wherever its page is now. It may be hidden."""
        sha = claim.source_sha256
        if sha not in self._sources:
            self._sources[sha] = source_with(self.view.whole, sha) if sha else None
        return self._sources[sha]

    def unrestricted_text(self, path: str) -> Quotable | None:
        """Any file's text, ready to be searched. None if it is missing or is not text."""
        if path not in self._texts:
            try:
                text = quotable_text(self.view.whole, path)
            except WikiError:
                text = None
            self._texts[path] = None if text is None else Quotable(text)
        return self._texts[path]

    def unrestricted_slot(self, address: Address) -> Slot:
        """The slot by its own records alone, hidden ones too."""
        if address not in self._judged:
            records = self.record_index.records(address.key).get(address.scope, [])
            self._judged[address] = judge(address, records, self.clock, self.withheld)
        return self._judged[address]

    def unrestricted_claim(self, id: str) -> tuple[Slot, JudgedClaim] | None:
        """Return the claim with this id and its unrestricted slot, or None."""
        key = self.record_index.key_of_id(id)
        for scope in sorted(self.record_index.records(key)) if key else ():
            slot = self.unrestricted_slot(Address(key or "", scope))
            if id in slot.by_id:
                return slot, slot.by_id[id]
        return None
