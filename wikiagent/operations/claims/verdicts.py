"""`accept`, `reject` and `retract`."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from wikiagent.claims import guards, relation_draft, report
from wikiagent.claims.draft import ClaimDraft, Drafter
from wikiagent.claims.ledger import Ledger
from wikiagent.claims.page import statement
from wikiagent.claims.record import Action, Claim
from wikiagent.claims.relations import ProposedRelation
from wikiagent.claims.report import ClaimInfo, Current
from wikiagent.claims.state import JudgedClaim
from wikiagent.errors import Refused, WikiError
from wikiagent.operations.claims.claim import dependants
from wikiagent.operations.claims.queue import waiting
from wikiagent.operations.claims.restate import check_permitted, restated
from wikiagent.sources.notes import notes
from wikiagent.text.secrets import refuse_secrets
from wikiagent.vault import Vault
from wikiagent.vault.names import stem
from wikiagent.write import land, writing
from wikiagent.write.result import Written


@dataclass(frozen=True)
class Ruling:
    id: str
    outcome: str
    """`accepted`, `confirmed`, `rejected`, `retracted`, `unchanged` or `skipped`."""
    subject: str
    note: str = ""


@dataclass(frozen=True, kw_only=True)
class Ruled(Written):
    rulings: list[Ruling]
    answers: list[Current]
    """What holds now in each slot that was ruled on."""
    dependants: list[ClaimInfo]


def rule_on(
    vault: Vault, action: Action, ids: Sequence[str] | None, *, reason: str, dry_run: bool
) -> Ruled:
    """Accept or reject the proposals with these ids or, given None, all that can be."""
    refuse_secrets(reason, optional=False)
    with writing(vault, dry_run=dry_run) as change:
        drafter = Drafter(change)
        relations = {proposal.id: proposal for proposal in drafter.ledger.relations.proposals}
        everything = ids is None
        warnings: dict[str, str] = {}
        if ids is None:
            found = waiting(drafter.ledger)
            if action == "accepts":
                warnings = {p.claim.id: " ".join(p.warnings) for p in found.proposals}
            ids = [*(p.claim.id for p in found.proposals), *(r.id for r in found.relations)]
        claims = [drafter.find(id)[1] for id in dict.fromkeys(ids) if id not in relations]
        # A chain of proposals is accepted from its start, in whatever order it was named.
        claims.sort(key=lambda claim: claim.recorded)
        rulings = []
        subjects: list[Claim | ProposedRelation] = [*claims]
        subjects += [relations[id] for id in dict.fromkeys(ids) if id in relations]
        for subject in subjects:
            said = _subject_text(subject)
            try:
                if isinstance(subject, Claim):
                    if everything and action == "accepts":
                        _check_uncontested(drafter, subject)
                    outcome = _rule_on_claim(drafter, action, subject, reason, ids)
                else:
                    outcome = _rule_on_relation(drafter, action, subject, reason)
                rulings.append(Ruling(subject.id, outcome, said, warnings.get(subject.id, "")))
            except WikiError as error:
                if not everything:
                    raise
                rulings.append(Ruling(subject.id, "skipped", said, error.message))
        return _land_rulings(drafter, action, rulings, claims)


def retract(vault: Vault, id: str, *, restore: bool | None, reason: str, dry_run: bool) -> Ruled:
    refuse_secrets(reason, optional=False)
    with writing(vault, dry_run=dry_run) as change:
        drafter = Drafter(change)
        slot, claim = drafter.find(id)
        check_permitted(drafter, claim)
        state = slot.states[id]
        if state in ("proposed", "rejected"):
            raise WikiError("not-live", f"{id} is {state}, and never held. Use `wiki reject {id}`.")
        if state == "retracted":
            return _land_rulings(
                drafter, "retracts", [Ruling(id, "unchanged", _subject_text(claim))], [claim]
            )
        if restore is None and claim.supersedes and state != "superseded":
            older = guards.named([slot.claims[i] for i in claim.supersedes])
            raise WikiError(
                "choice-needed",
                f"{id} replaced {older}. If that holds after all, pass --restore; "
                f"if nobody knows what {claim.key} is now, pass --unknown.",
            )
        drafter.rule("retracts", id, reason=reason, restore=bool(restore and claim.supersedes))
        same = [s.claim for s in slot.before.upholders(claim) if s.claim.id != id]
        note = f"The value still holds by {guards.named(same)}. If it is untrue, retract that too."
        ruling = Ruling(id, "retracted", _subject_text(claim), note if same else "")
        return _land_rulings(drafter, "retracts", [ruling], [claim])


def _check_uncontested(drafter: Drafter, proposal: Claim) -> None:
    """Refuse a proposal that has competitors, so that their order picks no winner."""
    slot, _ = drafter.find(proposal.id)
    if not slot.is_stale(proposal) and (others := slot.competitors(proposal)):
        message = f"It competes with {guards.named(others)}. Accept the right one by its id."
        raise Refused("contested", message)


def _rule_on_claim(
    drafter: Drafter, action: Action, claim: Claim, reason: str, named: Collection[str]
) -> str:
    slot, _ = drafter.find(claim.id)
    judged, state = slot.before.by_id[claim.id], slot.states[claim.id]
    check_permitted(drafter, claim)
    if state == "proposed":
        if action == "accepts" and (claim.edited or not claim.seal):
            drafter.put(_as_proposal(drafter, claim))
        return drafter.rule(action, claim.id, reason=reason).done
    if action == "rejects":
        if state == "rejected":
            return "unchanged"
        message = f"{claim.id} is {state}, not a proposal. If it is untrue, `wiki retract` it."
        raise WikiError("not-a-proposal", message)
    if judged.doubts and state != "superseded":
        return _confirm(drafter, judged, reason, named)
    if state in ("rejected", "retracted") or not claim.proposed:
        message = f"{claim.id} is {state}, not a proposal or under review. See `wiki proposals`."
        raise WikiError("not-a-proposal", message)
    return "unchanged"


def _as_proposal(drafter: Drafter, page: Claim) -> Claim:
    """Return a page that a person wrote or edited as a sealed proposal on that same page."""
    ledger = drafter.ledger
    cited = [] if page.edited else ledger.sources(page)
    source = next((path for path in cited if ledger.view.meta(path).get("sha256")), None)
    draft = ClaimDraft(
        page.key,
        page.value,
        scope=page.scope,
        decision=page.type == "decision",
        source=source,
        quote="" if page.edited else page.quote,
        reason=page.reason,
        depends_on=page.depends_on,
        supersedes=page.supersedes,
        said_by=page.said_by,
    )
    try:
        claim = drafter.checked(draft)
    except WikiError as error:
        raise type(error)(error.code, f"{page.path}: {error}") from None
    claim = replace(claim, id=page.id, path=page.path, proposed=True, periods=page.periods)
    return replace(
        claim, valid_from=page.valid_from, valid_until=page.valid_until, is_set=page.is_set
    )


def _confirm(drafter: Drafter, judged: JudgedClaim, reason: str, named: Collection[str]) -> str:
    """Restate a claim that is under review, on the premises that hold now."""
    claim, premises = judged.claim, []
    for slot, premise in filter(None, map(drafter.ledger.claim_by_id, claim.depends_on)):
        successors = slot.upholders(premise.claim) or slot.live
        unsettled = [
            s.claim for s in successors if s.state != "current" and s.claim.id not in named
        ]
        if unsettled:
            raise Refused(
                "not-live",
                f"{claim.id} rests on {guards.named(unsettled)}, which is not settled. "
                f"Start there: `wiki current {premise.claim.key}`.",
            )
        premises += [successors[-1].claim.id] if successors else []
    new = restated(drafter, judged, depends_on=tuple(premises), reason=reason or claim.reason)
    drafter.put(new, replaces_all=False)
    return "confirmed"


def _rule_on_relation(
    drafter: Drafter, action: Action, proposal: ProposedRelation, reason: str
) -> str:
    done = action.removesuffix("s") + "ed"
    if proposal.state == done:
        return "unchanged"
    if proposal.state == "accepted":
        raise WikiError(
            "not-a-proposal",
            f"{proposal.id} was accepted. To undo it, remove the relation from the properties of "
            f"{proposal.page} and {proposal.other}.",
        )
    relation_draft.rule(drafter.change, proposal, action, reason)
    return done


def _subject_text(subject: Claim | ProposedRelation) -> str:
    if isinstance(subject, Claim):
        return statement(subject.key, subject.scope, subject.value)
    return f"{stem(subject.page)} {subject.relation} {stem(subject.other)}"


def _land_rulings(
    drafter: Drafter, action: Action, rulings: list[Ruling], claims: list[Claim]
) -> Ruled:
    """Write the verdicts, and report what holds now in each slot."""
    change = drafter.change
    drafter.write(notes(change))
    ledger = Ledger(change.view)
    addresses = dict.fromkeys(ledger.address(claim.key, claim.scope) for claim in claims)
    slots = [ledger.exact_slot(*address) for address in addresses]
    answers = [report.answer(ledger, slot) for slot in slots]
    affected = [] if action == "rejects" else dependants(ledger, slots)
    done = [ruling for ruling in rulings if ruling.outcome not in ("unchanged", "skipped")]
    title = done[0].subject if len(done) == 1 else f"{len(done):,} proposals"
    written = land(change, action.removesuffix("s"), title)
    return Ruled(**vars(written), rulings=rulings, answers=answers, dependants=affected)
