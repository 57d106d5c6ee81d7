"""`claim`: records one decision or fact."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from wikiagent.catalog.find import find
from wikiagent.catalog.view import View
from wikiagent.claims import keys, report
from wikiagent.claims.draft import ClaimDraft, Drafted, Drafter
from wikiagent.claims.ledger import Ledger
from wikiagent.claims.page import statement
from wikiagent.claims.premises import Premises
from wikiagent.claims.record import agree
from wikiagent.claims.report import ClaimInfo
from wikiagent.claims.state import Slot
from wikiagent.claims.state_types import SlotState
from wikiagent.errors import WikiError
from wikiagent.operations.claims.sources import Sources, scope_with
from wikiagent.sources.notes import notes
from wikiagent.text.secrets import refuse_secrets
from wikiagent.vault import Vault
from wikiagent.write import land, writing
from wikiagent.write.result import Written


@dataclass(frozen=True, kw_only=True)
class Claimed(Written):
    id: str
    path: str
    outcome: str
    """`added`, `unchanged`, `corroborated`, `conflict` or `superseded`."""
    token: str
    """The slot as it stands now: after a dry run, without the claim."""
    state: SlotState
    """The slot's, with the claim in it."""
    claim: ClaimInfo
    replaced: list[ClaimInfo]
    """What it superseded or, if it is a proposal, would supersede."""
    rivals: list[ClaimInfo]
    dependants: list[ClaimInfo]
    """Claims that now need review, since they rest on this key or name its old value."""
    overrides: list[ClaimInfo]
    """Other values of the key that go on holding in narrower scopes."""
    similar: list[str]
    """For a new key: existing keys that may mean the same."""
    linked: list[str] = field(default_factory=list)
    """The pages that a claim which was already recorded is now also about."""


def claim(vault: Vault, draft: ClaimDraft, *, allow_secret: bool, dry_run: bool) -> Claimed:
    """Record one claim. The draft names its source and pages as the user gave them."""
    if not allow_secret:
        refuse_secrets(*draft.texts)
    sources = Sources(vault, [draft], allow_secret=allow_secret)
    with writing(vault, dry_run=dry_run) as change:
        sources.add_to(change)
        drafter = Drafter(change)
        return land_claim(drafter, drafter.add(with_paths(draft, sources, drafter.ledger)), "claim")


def with_paths(draft: ClaimDraft, sources: Sources, ledger: Ledger) -> ClaimDraft:
    """Return the draft with paths for names, and its source's scope if it has none.

    A page from an unrelated scope is refused.
    """
    view = ledger.view
    source = None if draft.source is None else sources.page(draft)
    scope = draft.scope or (_scope_of(view, source) if source else "")
    about = [find(view, name, scope_with(view, name, scope)) for name in draft.about]
    for path in filter(None, (source, *about)):
        if not _on_one_branch(scope, theirs := _scope_of(view, path)):
            raise WikiError(
                "other-scope",
                f"{path} belongs to {theirs}, and this claim to {scope}. "
                "Give the path of a page in that scope, or change --scope.",
            )
    return replace(draft, source=source, scope=scope, about=about)


def _scope_of(view: View, path: str) -> str:
    page = view.page(path)
    return page.scope if page else ""


def _on_one_branch(a: str, b: str) -> bool:
    """Whether one scope is the other, or above it."""
    a, b = keys.identity(a), keys.identity(b)
    return a in keys.levels(b) or b in keys.levels(a)


def land_claim(drafter: Drafter, drafted: Drafted, verb: str) -> Claimed:
    """Write a change that is about one claim, and report what it did."""
    change, key = drafter.change, drafted.address.key
    new_key = not drafter.ledger.record_index.records(key)
    similar = keys.similar(key, drafter.ledger.all_keys()) if new_key else []
    before = drafter.open(*drafted.address).before.token
    drafter.write(notes(change))
    ledger = Ledger(change.view)
    slot = ledger.exact_slot(*drafted.address)
    judged = slot.by_id[drafted.id]
    info = report.claim(ledger, judged)
    replaced = _infos(ledger, info.supersedes if drafted.outcome != "unchanged" else ())
    rivals = _infos(ledger, info.contradicted_by)
    unsettled = drafted.outcome in ("superseded", "conflict")
    overriding = drafted.outcome == "added" and slot.address.scope and not new_key
    affected = dependants(ledger, [slot]) if unsettled or overriding else []
    narrower = [
        other
        for other in ledger.slots_of_key(key)
        if other is not slot and slot.address.scope in keys.levels(other.address.scope)
    ]
    differing = (s for o in narrower for s in o.live if not agree(s.claim, judged.claim))
    overrides = [report.claim(ledger, each) for each in differing]
    written = land(change, verb, statement(info.key, info.scope, info.value))
    return Claimed(
        **vars(written),
        id=drafted.id,
        path=drafted.path,
        outcome=drafted.outcome,
        token=before if change.dry_run else slot.token,
        state=slot.state,
        claim=info,
        replaced=replaced,
        rivals=rivals,
        dependants=affected,
        overrides=overrides,
        similar=similar,
        linked=list(drafted.linked),
    )


def dependants(ledger: Ledger, slots: Sequence[Slot]) -> list[ClaimInfo]:
    """Return the claims in doubt that rest on these slots, however far down, or name a value."""
    pending = [judged.claim.path for slot in slots for judged in slot.history]
    seen, found = set(pending), []
    for path in pending:
        for edge in ledger.view.links_to(path, ("depends_on",)):
            if edge.source not in seen and (at := ledger.claim_at(edge.source)):
                seen.add(edge.source)
                pending.append(edge.source)
                if any(doubt.cause == "premise" for doubt in at[1].doubts):
                    found.append(report.claim(ledger, at[1]))
    changed, listed = {slot.address.key for slot in slots}, {claim.id for claim in found}
    premises = Premises(ledger)
    for key in sorted(premises.keys_naming(changed)):
        for judged in (each for slot in ledger.slots_of_key(key) for each in slot.live):
            if judged.claim.id not in listed and premises.doubts(judged.claim, changed):
                found.append(report.claim(ledger, judged))
    return found


def _infos(ledger: Ledger, ids: Iterable[str]) -> list[ClaimInfo]:
    return [report.claim(ledger, found[1]) for id in ids if (found := ledger.claim_by_id(id))]
