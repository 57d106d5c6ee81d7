"""Fits a value that was already replaced into a slot's history, where it disputes nothing."""

from dataclasses import replace

from wikiagent.claims import guards
from wikiagent.claims.open_slot import OpenSlot
from wikiagent.claims.record import Claim, agree
from wikiagent.errors import Refused, WikiError


def as_history(slot: OpenSlot, old: Claim, successor: Claim) -> Claim:
    """Return a claim that ends no later than its successor begins. What holds stays as it is."""
    named = guards.named([successor])
    if (state := slot.states[successor.id]) in ("proposed", "rejected", "retracted", "scheduled"):
        raise Refused("not-live", f"{named} is {state}, so it has replaced nothing.")
    if agree(old, successor):
        raise WikiError("same-value", f"{named} has this very value, so it did not replace it.")
    last = slot.began(successor.id)
    if not old.valid_from or old.valid_from >= last:
        # With no start that fits, it answers for no time at all.
        return replace(old, valid_from=None, valid_until=last, periods=successor.periods)
    start = old.valid_from
    following = [(begun, c) for c in slot.effective() if (begun := slot.began(c.id)) > start]
    end, ending = min(following, key=lambda pair: pair[0])
    standing = {claim.id for claim in slot.live_at(last)}
    before = [c.id for c in slot.live_at(start) if not agree(c, old) and c.id not in standing]
    return replace(
        old,
        valid_until=min(end, old.valid_until or end),
        periods=tuple(dict.fromkeys([*old.periods, *ending.periods])),
        supersedes=tuple(before),
    )
