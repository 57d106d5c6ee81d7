"""`resolve`: settles a conflict by restating the winner as the successor of all its rivals."""

from dataclasses import replace

from wikiagent.claims import guards, keys
from wikiagent.claims.draft import Drafter
from wikiagent.claims.record import agree
from wikiagent.claims.times import FOREVER
from wikiagent.errors import Refused, WikiError
from wikiagent.markdown.escape import one_line
from wikiagent.operations.claims.claim import Claimed, land_claim
from wikiagent.operations.claims.restate import restated
from wikiagent.text.secrets import refuse_secrets
from wikiagent.vault import Vault
from wikiagent.write import writing


def resolve(
    vault: Vault,
    key: str,
    *,
    keep: str,
    reason: str,
    scope: str | None,
    expect: str | None,
    dry_run: bool,
) -> Claimed:
    if not (reason := one_line(reason, 2000)):
        raise WikiError("usage", "Say why this value wins, with --reason TEXT.")
    refuse_secrets(reason, optional=False)
    with writing(vault, dry_run=dry_run) as change:
        drafter = Drafter(change)
        if not drafter.ledger.claim_by_id(keep):
            sides = [each.claim for each in drafter.ledger.exact_slot(key, scope or "").live]
            if sides[1:]:
                raise WikiError("unknown-id", f"--keep takes a side's id: {guards.named(sides)}.")
        slot, kept = drafter.find(keep)
        address = drafter.ledger.address(key, kept.scope if scope is None else scope)
        if address != slot.before.address:
            raise WikiError(
                "other-slot",
                f"{keep} is a claim about {guards.where(kept.key, kept.scope)}, not about "
                f"{guards.where(keys.tidy(key), address.scope)}. See `wiki conflicts`.",
            )
        guards.check_token(slot, expect)
        history = slot.before.by_id
        winner = history[keep]
        if not winner.contradicted_by:
            raise Refused(
                "no-conflict",
                f"{guards.named([kept])} is {winner.state}, and in no open conflict. "
                "See `wiki conflicts`.",
            )
        new = restated(drafter, winner, reason=reason)
        cluster = [history[claim.id] for claim in slot.alongside(replace(new, supersedes=()))]
        agreeing = (s.claim for s in cluster if agree(s.claim, kept))
        backing = [path for claim in agreeing for path in drafter.ledger.sources(claim)]
        drafted = drafter.put(
            replace(
                new,
                supersedes=tuple(judged.claim.id for judged in cluster),
                sources=tuple(dict.fromkeys([*new.sources, *backing])) if new.sources else (),
            )
        )
        # The dispute was only about the winner's time: what the others say of later times stands.
        end = new.valid_until or FOREVER
        for later in (judged for judged in cluster if judged.end > end):
            drafter.put(restated(drafter, later, valid_from=end, since=None, supersedes=()))
        for id in winner.contradicted_by:
            if id not in history:
                drafter.rule("retracts", id, reason=reason)
        return land_claim(drafter, drafted, "resolve")
