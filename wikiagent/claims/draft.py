"""Drafts claims and verdicts into a change. Whatever records a claim goes through here."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from wikiagent.catalog.change import Change, new_id
from wikiagent.catalog.sources import Source, source_at
from wikiagent.claims import guards, keys, times
from wikiagent.claims.ledger import Ledger
from wikiagent.claims.open_slot import OpenSlot
from wikiagent.claims.record import Action, Address, Claim, Verdict
from wikiagent.claims.state import clash
from wikiagent.claims.state_types import LIVE, ClaimState
from wikiagent.claims.writer import FileNote, Writer, stated
from wikiagent.errors import Refused, WikiError
from wikiagent.markdown.escape import printable
from wikiagent.vault.access import Subject

MAX_VALUE = 2_000
MAX_QUOTE = 10_000


@dataclass(frozen=True)
class ClaimDraft:
    """A claim that someone wants recorded. Dates are as typed, and pages are paths."""

    key: str
    value: str
    scope: str = ""
    decision: bool = False
    source: str | None = None
    """A source's page. Without one, the statement is filed as the actor's note."""
    quote: str = ""
    reason: str = ""
    valid_from: str | None = None
    valid_until: str | None = None
    about: Sequence[str] = ()
    depends_on: Sequence[str] = ()
    supersedes: Sequence[str] = ()
    expect: str | None = None
    proposed: bool = False
    extracted: bool = False
    """A program read it from the source: it may only propose to replace, and revives nothing."""


@dataclass(frozen=True)
class Drafted:
    id: str
    path: str
    outcome: str
    """`added`, `unchanged`, `corroborated`, `conflict` or `superseded`."""
    state: ClaimState
    address: Address
    token: str
    """The slot's token with this claim in it."""


class Drafter:
    """Add claims and verdicts, then `write` once. Sources must be in the change beforehand.

    A refusal raises and leaves the drafter as it was, so a caller can gather every fault.
    """

    def __init__(self, change: Change) -> None:
        self.change = change
        self.ledger = Ledger(change.view)
        self._slots: dict[Address, OpenSlot] = {}
        self._slot_by_id: dict[str, OpenSlot] = {}
        self._sources: dict[str, Source | None] = {}
        self._writer = Writer(change, self.ledger)

    def add(self, draft: ClaimDraft) -> Drafted:
        """Check a draft and record it, unless an earlier claim already says the same."""
        claim = self.checked(draft)
        slot = self.open(claim.key, claim.scope)
        guards.check_token(slot, draft.expect)
        proposed = draft.proposed or (draft.extracted and bool(claim.supersedes))
        claim = replace(claim, proposed=proposed or not self.may_write(claim))
        if duplicate := self._duplicate(slot, claim, draft):
            if not self._outdated_by(duplicate, slot, claim):
                return self._drafted(slot, duplicate, "unchanged")
            outdated = (duplicate.id, *(other.id for other in slot.alongside(claim)))
            if not any(clash(claim, slot.claims[id]) for id in outdated):
                return replace(
                    self.put(replace(claim, supersedes=outdated)), outcome="corroborated"
                )
        return self.put(claim)

    def checked(self, draft: ClaimDraft) -> Claim:
        """Return the claim that a draft would be, or raise if a part of it is unsound."""
        key, scope = keys.checked(draft.key, "key"), keys.checked(draft.scope, "scope")
        value, quote = draft.value.strip(), " ".join(draft.quote.split())
        if not value or len(value) > MAX_VALUE or printable(value) != value.replace("\r\n", "\n"):
            raise WikiError(
                "bad-value",
                f"The value of {key} must be 1 to {MAX_VALUE:,} characters with no control codes. "
                "Keep longer text on a page, with `wiki save`.",
            )
        if len(quote) > MAX_QUOTE:
            raise WikiError("bad-quote", f"Shorten the quote to {MAX_QUOTE:,} characters.")
        start, end = times.interval(draft.valid_from, draft.valid_until)
        if end and not start and end <= self.ledger.clock.now:
            raise WikiError(
                "reversed-interval",
                f"The claim would start now and end earlier, at {draft.valid_until}. "
                "Say when it started, with --from.",
            )
        for id in draft.depends_on:
            self._check_premise(id)
        canonical = self.ledger.record_index.canonical(key)
        claim = Claim(
            id=new_id(),
            type="decision" if draft.decision else "fact",
            key=key if keys.identity(key) == canonical else canonical,
            scope=scope,
            value=value,
            recorded="",
            valid_from=start,
            valid_until=end,
            periods=times.periods(draft.valid_from, draft.valid_until),
            supersedes=tuple(dict.fromkeys(draft.supersedes)),
            depends_on=tuple(dict.fromkeys(draft.depends_on)),
            about=tuple(draft.about),
            reason=" ".join(printable(draft.reason).split()),
        )
        if draft.source is None:
            if quote:
                raise WikiError("usage", "A quote needs its source. Add --source PAGE or FILE.")
            return replace(claim, quote=stated(claim))
        if not (source := self._source(draft.source)):
            raise guards.not_evidence(self.ledger, draft.source)
        if quote:
            guards.check_quote(self.ledger, source.page, source.latest.text, quote)
        sha = source.latest.sha256
        return replace(claim, sources=(source.page,), quote=quote, source_sha256=sha)

    def put(self, claim: Claim, *, replaces_all: bool = True) -> Drafted:
        """Records a claim whose own parts are sound, if its slot allows it.

        Without `replaces_all`, it may supersede one claim and leave that one's rivals standing.
        """
        slot = self.open(claim.key, claim.scope)
        for id in claim.supersedes:
            guards.check_replaceable(self.ledger, slot, id, proposed=claim.proposed)
        alongside = slot.alongside(claim)
        rivals = [other.id for other in alongside if clash(claim, other)]
        if claim.proposed and (rivals or claim.supersedes):
            # Accepting it will replace all that it was proposed against.
            claim = replace(claim, supersedes=(*claim.supersedes, *(c.id for c in alongside)))
            alongside, rivals = [], []
        if replaces_all:
            guards.check_all_named(claim, alongside)
        if slot.claims and not claim.path:
            # One slot is spelled one way, and once a decision, a successor is one too.
            last = slot.claims[next(reversed(slot.claims))]
            type = last.type if claim.supersedes and claim.type == "fact" else claim.type
            key = last.key if keys.identity(last.key) == keys.identity(claim.key) else claim.key
            claim = replace(claim, key=key, scope=last.scope, type=type)
        claim = replace(
            claim,
            path=claim.path or self._writer.path_for(claim.type, claim.key, claim.id),
            recorded=slot.tick(),
            by=self.change.vault.actor,
            contradicts=tuple(dict.fromkeys([*claim.contradicts, *rivals])),
            basis=slot.basis(claim.supersedes) if claim.proposed else "",
        )
        claim = replace(claim, seal=claim.meaning)
        slot.add(claim)
        self._slot_by_id[claim.id] = slot
        self._writer.add(claim)
        if claim.proposed:
            return self._drafted(slot, claim, "added")
        slot.enact(claim)
        outcome = "superseded" if claim.supersedes else "corroborated" if alongside else "added"
        return self._drafted(slot, claim, "conflict" if rivals else outcome)

    def rule(self, action: Action, id: str, *, reason: str = "", restore: bool = False) -> Verdict:
        """Accepts or rejects a proposal, or retracts a claim."""
        slot, claim = self.find(id)
        if action == "accepts":
            guards.check_basis(slot, claim)
        verdict = Verdict(
            id=(own := new_id()),
            path=self._writer.path_for(claim.type, f"{claim.key} {action[:-1]}ed", own),
            action=action,
            target=id,
            recorded=slot.tick(),
            key=claim.key,
            scope=claim.scope,
            by=self.change.vault.actor,
            restore=restore,
            reason=" ".join(printable(reason).split()),
        )
        slot.rule(verdict)
        self._writer.add(verdict, claim)
        return verdict

    def write(self, file_note: FileNote | None = None) -> None:
        """Puts the pages into the change. `file_note` is needed if a draft had no source."""
        self._writer.write(file_note)

    def open(self, key: str, scope: str) -> OpenSlot:
        """Return the slot for adding to, or refuse one that is broken or partly hidden."""
        address = self.ledger.address(key, scope)
        if address not in self._slots:
            slot = self.ledger.exact_slot(*address)
            records = self.ledger.record_index.records(address.key).get(address.scope, [])
            if any(self.change.hides(record.path) for record in records):
                actor = self.change.vault.actor
                raise Refused("denied", f"{actor} may not change this. See [access] in wiki.toml.")
            guards.check_sound(slot)
            self._slots[address] = OpenSlot(slot, self.ledger.clock.now)
        return self._slots[address]

    def find(self, id: str) -> tuple[OpenSlot, Claim]:
        """Return a claim of the vault or of this change, with its slot."""
        if not (slot := self._slot_by_id.get(id)):
            if not (found := self.ledger.claim_by_id(id)):
                raise guards.unknown_id(id)
            slot = self.open(*found[0].address)
        return slot, slot.claims[id]

    def may_write(self, claim: Claim) -> bool:
        path = claim.path or self._writer.path_for(claim.type, claim.key, claim.id)
        return guards.may_write(self.change.vault, Subject(path, claim.type, claim.scope))

    def _source(self, path: str) -> Source | None:
        if path not in self._sources:
            self._sources[path] = source_at(self.ledger.view, path)
        return self._sources[path]

    def _check_premise(self, id: str) -> None:
        slot, premise = self.find(id)
        state = slot.states[id]
        restated = any(slot.states[other.id] in LIVE for other in slot.by_value[premise.folded])
        if state not in (*LIVE, "scheduled", "expired") and not restated:
            raise Refused(
                "not-live",
                f"The premise {guards.named([premise])} is {state}. "
                f"Look again with `wiki current {premise.key}`.",
            )

    def _duplicate(self, slot: OpenSlot, claim: Claim, draft: ClaimDraft) -> Claim | None:
        """Return an earlier claim that already says this, on the same evidence."""
        source = self._source(draft.source) if draft.source else None
        shas = {version.sha256 for version in source.versions} if source else set()
        dates = claim.valid_from, claim.valid_until
        # Naming what to replace is deliberate: it may well go back to an earlier value.
        deliberate = bool(claim.supersedes) and not draft.extracted
        if deliberate and not claim.proposed:
            return None
        for other in reversed(slot.by_value.get(claim.folded, ())):
            if any(dates) and dates != (other.valid_from, other.valid_until):
                continue
            state = slot.states[other.id]
            if state == "proposed":
                stands = (draft.extracted or claim.proposed) and not slot.is_stale(other)
            elif deliberate:
                stands = False
            elif source:
                stands = draft.extracted or state not in ("retracted", "rejected")
            else:
                stands = state in LIVE or (any(dates) and state in ("scheduled", "expired"))
            same = other.source_sha256 in shas if source else other.by == self.change.vault.actor
            if stands and same and set(claim.depends_on) <= set(other.depends_on):
                return other
        return None

    def _outdated_by(self, duplicate: Claim, slot: OpenSlot, claim: Claim) -> bool:
        """Whether the claim gives fresh evidence for a duplicate whose source has changed."""
        judged = slot.before.by_id.get(duplicate.id)
        causes = {doubt.cause for doubt in judged.doubts} if judged else set()
        fresh = claim.source_sha256 != duplicate.source_sha256
        return causes == {"source"} and fresh and slot.states[duplicate.id] == "review"

    def _drafted(self, slot: OpenSlot, claim: Claim, outcome: str) -> Drafted:
        state = slot.states[claim.id]
        state = "conflict" if outcome == "conflict" and state == "current" else state
        return Drafted(claim.id, claim.path, outcome, state, slot.before.address, slot.token)
