"""Drafts claims and verdicts into a change. Whatever records a claim goes through here."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from wikiagent.catalog.change import Change, new_id
from wikiagent.catalog.sources import Source, source_at
from wikiagent.claims import guards, keys, times
from wikiagent.claims.earlier import as_history
from wikiagent.claims.ledger import Ledger
from wikiagent.claims.open_slot import OpenSlot
from wikiagent.claims.record import Action, Address, Claim, Verdict, agree
from wikiagent.claims.replacing import Holding, in_place_of, mistaken
from wikiagent.claims.state import clash
from wikiagent.claims.state_types import LIVE, ClaimState
from wikiagent.claims.writer import FileNote, Writer, stated
from wikiagent.errors import Refused, WikiError
from wikiagent.markdown.escape import printable
from wikiagent.text.values import listed
from wikiagent.vault.access import Subject

MAX_VALUE = 2_000
MAX_QUOTE = 10_000
MAX_SAID_BY = 200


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
    was: Sequence[str] = ()
    """The value that holds, which this replaces. Of a dispute, each side."""
    corrects: bool = False
    """What holds was never true."""
    add: Sequence[str] = ()
    drop: Sequence[str] = ()
    """With `add`, the change to a set. They take the place of `value`."""
    said_by: str = ""
    question: str = ""
    replaced_by: str = ""
    """The id of the claim that took its place, so that it only joins the history."""

    @property
    def texts(self) -> tuple[str, ...]:
        """All the words that it would put into the vault."""
        remarks = self.reason, self.said_by, self.question
        return self.key, self.scope, self.value, self.quote, *remarks, *self.add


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
    linked: Sequence[str] = ()
    """The pages that an earlier claim is now also about."""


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
        _check_options(draft)
        if draft.about and not (draft.value or draft.add or draft.drop):
            return self._link_what_holds(draft)
        claim = self._changed_set(draft) if draft.add or draft.drop else self.checked(draft)
        slot = self.open(claim.key, claim.scope)
        guards.check_token(slot, draft.expect)
        if draft.was or draft.corrects:
            holding = self._holding(draft)
            holding.check_was(draft.was, claim)
            if draft.corrects:
                return self._correct(slot, holding, claim)
            claim = replace(claim, supersedes=holding.ids_with(claim))
        if draft.replaced_by:
            return self._add_to_history(slot, claim, draft)
        proposed = draft.proposed or (draft.extracted and bool(claim.supersedes))
        claim = replace(claim, proposed=proposed or not self.may_write(claim))
        if duplicate := self._duplicate(slot, claim, draft):
            if not self._outdated_by(duplicate, slot, claim):
                linked = self._writer.link(duplicate, claim.about)
                return replace(self._drafted(slot, duplicate, "unchanged"), linked=linked)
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
        if len(said_by := " ".join(printable(draft.said_by).split())) > MAX_SAID_BY:
            raise WikiError("usage", f"Shorten --said-by to {MAX_SAID_BY} characters.")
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
            said_by=said_by,
            question=" ".join(printable(draft.question).split()),
            read_as=self.change.settings.languages or ("en",),
        )
        if draft.source is None:
            if quote:
                raise WikiError("usage", "A quote needs its source. Add --source PAGE or FILE.")
            return replace(claim, quote=stated(claim))
        if not (source := self._source(draft.source)):
            raise guards.not_evidence(self.ledger, draft.source)
        if quote:
            guards.check_quote(self.ledger, source.page, source.latest.text, quote)
            guards.check_value_stands(quote, claim.value)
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
            is_set = claim.is_set or any(slot.claims[id].is_set for id in claim.supersedes)
            claim = replace(claim, key=key, scope=last.scope, type=type, is_set=is_set)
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

    def _holding(self, draft: ClaimDraft) -> Holding:
        """Return what holds when the draft takes effect, at the nearest level of its scope."""
        key, scope = keys.checked(draft.key, "key"), keys.checked(draft.scope, "scope")
        start, end = times.interval(draft.valid_from, draft.valid_until)
        now = self.ledger.clock.now
        moment = start if start and (start > now or (end and end <= now)) else now
        for level in keys.levels(scope):
            if held := self.open(key, level).live_at(moment):
                return Holding(self.ledger, key, scope, held, inherited=level != scope)
        return Holding(self.ledger, key, scope, [], inherited=False)

    def _changed_set(self, draft: ClaimDraft) -> Claim:
        """Return the claim that the set is, once the draft's members are added and dropped."""
        holding = self._holding(draft)
        value = listed(holding.members_after(draft.add, draft.drop))
        claim = replace(self.checked(replace(draft, value=value)), is_set=True)
        if holding.claims and agree(holding.claims[-1], claim):
            return claim
        targets = ((target, old.path) for old in holding.claims for target in old.about)
        about = [*filter(None, (self.ledger.view.resolve(*each) for each in targets)), *claim.about]
        ids = holding.ids_with(claim)
        return replace(claim, supersedes=ids, about=tuple(dict.fromkeys(about)))

    def _correct(self, slot: OpenSlot, holding: Holding, claim: Claim) -> Drafted:
        """Put a claim in the place of what holds, and retract that."""
        if holding.inherited:
            scope = holding.claims[-1].scope
            raise holding.refusal(
                "", f"To correct it, give {f'--scope {scope}' if scope else 'no --scope'}."
            )
        if not (untrue := mistaken(slot, holding.claims, claim)):
            raise holding.refusal(" already", "There is nothing to correct.")
        if not self.may_write(claim):
            message = f"{self.change.vault.actor} may only propose here. Leave out --corrects."
            raise Refused("denied", message)
        claim = in_place_of(slot, untrue, claim)
        if claim.valid_until and claim.valid_until <= slot.start_of(claim):
            message = "The value that this corrects ends before --from. Give --until too."
            raise WikiError("reversed-interval", message)
        drafted = self.put(replace(claim, supersedes=holding.ids_with(claim)))
        for old in untrue:
            self.rule("retracts", old.id, reason=claim.reason)
        return replace(drafted, token=slot.token)

    def _add_to_history(self, slot: OpenSlot, claim: Claim, draft: ClaimDraft) -> Drafted:
        if draft.replaced_by not in slot.claims:
            guards.check_replaceable(self.ledger, slot, draft.replaced_by, proposed=False)
        claim = as_history(slot, claim, slot.claims[draft.replaced_by])
        if duplicate := self._duplicate(slot, replace(claim, supersedes=()), draft):
            return self._drafted(slot, duplicate, "unchanged")
        drafted = self.put(replace(claim, proposed=not self.may_write(claim)), replaces_all=False)
        return drafted if drafted.outcome == "conflict" else replace(drafted, outcome="added")

    def _link_what_holds(self, draft: ClaimDraft) -> Drafted:
        if not (holding := self._holding(draft)).claims:
            raise holding.refusal("", "")
        slot, last = self.find(holding.claims[-1].id)
        guards.check_token(slot, draft.expect)
        linked = [path for held in holding.claims for path in self._writer.link(held, draft.about)]
        return replace(self._drafted(slot, last, "unchanged"), linked=list(dict.fromkeys(linked)))

    def _source(self, path: str) -> Source | None:
        if path not in self._sources:
            self._sources[path] = source_at(self.ledger.view, path)
        return self._sources[path]

    def _check_premise(self, id: str) -> None:
        slot, premise = self.find(id)
        state = slot.states[id]
        if state in (*LIVE, "scheduled", "expired"):
            return
        if not any(slot.states[other.id] in LIVE for other in slot.agreeing(premise)):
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
        for other in reversed(slot.agreeing(claim)):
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
            same &= keys.fold(claim.said_by) in ("", keys.fold(other.said_by))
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


def _check_options(draft: ClaimDraft) -> None:
    """Refuse options that cannot go together."""
    by_value = draft.was or draft.corrects or draft.add or draft.drop
    if draft.value and (draft.add or draft.drop):
        problem = "Give either the whole VALUE, or the members to --add and --drop."
    elif draft.corrects and draft.proposed:
        problem = "A correction cannot be proposed. Propose the value with --was alone."
    elif draft.replaced_by and (by_value or draft.supersedes):
        problem = "A value that was already replaced replaces nothing. Leave out `supersedes`."
    elif by_value and not (draft.value or draft.add or draft.drop):
        problem = "Give the new VALUE too."
    else:
        return
    raise WikiError("usage", problem)
