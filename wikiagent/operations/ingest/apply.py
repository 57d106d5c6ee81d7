"""`apply`: checks a plan and lands it as one transaction."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from wikiagent.catalog.dates import Dates
from wikiagent.claims import dated, keys
from wikiagent.claims.draft import ClaimDraft, Drafted, Drafter
from wikiagent.claims.state import LIVE
from wikiagent.claims.state_types import ClaimState
from wikiagent.errors import WikiError
from wikiagent.operations.ingest.plan.check_plan import check_plan
from wikiagent.operations.ingest.plan.checker import Checker
from wikiagent.operations.ingest.plan.schema import Plan, PlanFault, parse_plan, refusal
from wikiagent.operations.ingest.plan.writer import write
from wikiagent.sources.text import SourceText
from wikiagent.vault import Vault
from wikiagent.write import land, writing
from wikiagent.write.result import Written


@dataclass(frozen=True)
class AppliedClaim:
    id: str
    path: str
    key: str
    value: str
    outcome: str
    state: ClaimState
    supersedes: list[str]
    """What it would replace, which may be more than the plan named."""
    similar: list[str]
    """Other keys that may be this one under another name."""


@dataclass(frozen=True, kw_only=True)
class Applied(Written):
    source: str
    created: list[str]
    updated: list[str]
    redirected: dict[str, str]
    """Names in the plan that went to an existing page instead of making a twin."""
    claims: list[AppliedClaim]
    warnings: list[str]


class AppliedPlans(NamedTuple):
    pages: list[str]
    claims: list[AppliedClaim]


def apply(
    vault: Vault, given: str | dict[str, Any], *, allow_secret: bool, dry_run: bool
) -> Applied:
    plan = parse_plan(given)
    with writing(vault, dry_run=dry_run) as change:
        checker = Checker(change, allow_secret=allow_secret)
        try:
            source = checker.source_text(plan.source)
        except WikiError as error:
            raise refusal([PlanFault("source", error.code, error.message)]) from None
        claims = apply_plans(checker, source, [plan]).claims
        if checker.faults:
            raise refusal(checker.faults)
        own = {source.path, *checker.created, *(claim.path for claim in claims)}
        updated = [p for p in change.edits if p not in own and change.view.page(p)]
        written = land(change, "apply", source.title)
    return Applied(
        **vars(written),
        source=source.path,
        created=checker.created,
        updated=updated,
        redirected=checker.redirected,
        claims=claims,
        warnings=checker.warnings.get(source.path, []),
    )


def apply_plans(checker: Checker, source: SourceText, plans: Sequence[Plan]) -> AppliedPlans:
    """Check one source's plans and put them into the change. Drop the change after any fault."""
    edits, drafts = [], []
    for plan in plans:
        edits.append(check_plan(checker, plan, source))
        drafts += _drafts(checker, source, plan)
    claims = _record(checker, source, drafts) if drafts else []
    touched = {} if checker.faults else write(checker, edits)
    return AppliedPlans(touched.get(source.path, []), claims)


def _drafts(checker: Checker, source: SourceText, plan: Plan) -> list[tuple[str, ClaimDraft]]:
    """Check a plan's claims, and return each one's place in the plan with its draft.

    A claim is always in its source's scope, and can only propose to replace another.
    """
    page = checker.change.view.page(source.path)
    assert page
    drafts = []
    for number, claim in enumerate(plan.claims):
        at = f"claims[{number}]"
        texts = claim.key, claim.value, claim.quote, claim.reason, claim.question
        checker.check_secrets(at, "\n".join(filter(None, texts)))
        about = claim.about and checker.resolve_link(f"{at}.about", claim.about, source)
        if checker.check_quote(f"{at}.quote", claim.quote, source):
            draft = ClaimDraft(
                claim.key,
                claim.value,
                scope=page.scope,
                decision=claim.decision,
                source=source.path,
                quote=claim.quote,
                reason=claim.reason or "",
                question=claim.question or "",
                valid_from=claim.valid_from or None,
                valid_until=claim.valid_until or None,
                about=[about] if about else [],
                supersedes=claim.supersedes,
                replaced_by=claim.replaced_by or "",
            )
            drafts.append((at, draft))
    return drafts


def add_extracted(drafter: Drafter, draft: ClaimDraft) -> Drafted:
    """Add a claim that a program read from a source, unless a waiting proposal has its value.

    To agree with a waiting proposal neither replaces it nor disputes what it would replace.
    """
    draft = replace(draft, extracted=True)
    claim = drafter.checked(draft)
    slot = drafter.open(claim.key, claim.scope)
    same = slot.agreeing(claim)
    waiting = [c for c in same if slot.states[c.id] == "proposed" and not slot.is_stale(c)]
    if not waiting or draft.replaced_by or any(slot.states[each.id] in LIVE for each in same):
        return drafter.add(draft)
    last = waiting[-1]
    return Drafted(last.id, last.path, "unchanged", "proposed", slot.before.address, slot.token)


def _add_planned(drafter: Drafter, source: SourceText, draft: ClaimDraft) -> Drafted:
    """Add a plan's claim. Under `accept = "dated"`, later evidence replaces at once."""
    if draft.replaced_by or (draft.supersedes and drafter.change.settings.accepts_dated):
        slot = drafter.open(draft.key, draft.scope)
        live = slot.live_at(drafter.ledger.clock.now)
        place = source.quotable.find(draft.quote)
        date = Dates(drafter.ledger.view).at(source.source.latest.text, place.first if place else 0)
        is_whole = set(draft.supersedes) == {claim.id for claim in live}
        if draft.replaced_by:
            draft = replace(draft, valid_from=draft.valid_from or date)
        elif is_whole and dated.may_replace(drafter.ledger, date, live):
            return drafter.add(draft)
    return add_extracted(drafter, draft)


def _record(
    checker: Checker, source: SourceText, drafts: Sequence[tuple[str, ClaimDraft]]
) -> list[AppliedClaim]:
    """Write the drafted claims into the change, unless there are faults."""
    drafter, claims = Drafter(checker.change), []
    known = drafter.ledger.all_keys()
    for at, draft in drafts:
        try:
            done = _add_planned(drafter, source, draft)
        except WikiError as error:
            checker.add_fault(at, error.code, error.message)
            continue
        key = done.address.key
        similar = [] if key in known else keys.similar(key, known)
        waits = done.state == "proposed"
        ids = list(drafter.find(done.id)[1].supersedes) if waits else []
        if set(ids) != set(draft.supersedes) and done.outcome != "superseded":
            checker.warn(source, _retarget_warning(done, ids, draft.supersedes))
        claims.append(
            AppliedClaim(
                done.id, done.path, key, draft.value, done.outcome, done.state, ids, similar
            )
        )
    if not checker.faults:
        drafter.write()
    return claims


def _retarget_warning(done: Drafted, ids: Sequence[str], asked: Sequence[str]) -> str:
    """Word the warning for a claim that would replace other claims than its plan named."""
    would, named = (" and ".join(each) or "nothing" for each in (ids, asked))
    why = "was recorded before" if done.outcome == "unchanged" else "must name all that holds"
    return f"{done.id} {why}, and would replace {would}; the plan named {named}"
