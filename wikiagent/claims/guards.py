"""The checks that stop a write to a slot, each with a message that says what to do instead."""

from collections.abc import Sequence

from wikiagent.catalog.sources import source_at
from wikiagent.claims.ledger import Ledger
from wikiagent.claims.open_slot import OpenSlot
from wikiagent.claims.quotes import STRUCK_OUT, Lines, Quotable
from wikiagent.claims.record import Claim, token_of, token_with
from wikiagent.claims.relations import page_of
from wikiagent.claims.state import Slot
from wikiagent.errors import Refused, WikiError
from wikiagent.markdown.escape import one_line
from wikiagent.vault import Vault
from wikiagent.vault.access import Level, Subject, rights

MAX_ALONGSIDE = 200
_NAMED = 5


def named(claims: Sequence[Claim]) -> str:
    """List claims by id and value, for a message."""
    shown = [f'{claim.id} ("{one_line(claim.value, 60)}")' for claim in claims[:_NAMED]]
    return ", ".join(shown) + (f" and {len(claims) - _NAMED} more" if claims[_NAMED:] else "")


def where(key: str, scope: str) -> str:
    return f"{key} in {scope}" if scope else key


def unknown_id(id: str) -> WikiError:
    return WikiError(
        "unknown-id",
        f"No claim has the id {one_line(id, 60)!r}. "
        "`wiki history KEY` and `wiki proposals` list ids.",
    )


def not_evidence(ledger: Ledger, path: str) -> WikiError:
    """Return the error for citing a wiki page, naming the sources that it draws on."""
    view = ledger.view
    linked = dict.fromkeys(page_of(view, edge.dest) for edge in view.links_from(path) if edge.dest)
    cited = [each for each in linked if not view.hides(each) and source_at(view, each)]
    listed = f" ({', '.join(cited[:_NAMED])})" if cited else ""
    return WikiError(
        "not-a-source",
        f"{path} is a page of the wiki, and so is not evidence. Name a source that it draws "
        f"on{listed}, or leave out --source to file your own statement.",
    )


def may_write(vault: Vault, subject: Subject) -> bool:
    """Whether the actor may write this, and not merely propose it."""
    granted = rights(vault.settings, vault.actor)
    return granted is None or granted.level(subject) == Level.WRITE


def check_sound(slot: Slot) -> None:
    """Refuse a slot that is broken."""
    if slot.problems:
        problem = slot.problems[0]
        raise WikiError(
            "broken-slot",
            f"{where(*slot.address)} is broken, so nothing can be added to it: "
            f"{problem.path} {problem.message}.",
        )


def check_token(slot: OpenSlot, expected: str | None) -> None:
    """Refuse a write if the slot has changed since the caller read it."""
    if expected is not None and expected != slot.token:
        raise Refused(
            "stale-token",
            f"{where(*slot.before.address)} has changed since that token was given"
            f"{_changes(slot.before, expected)}. Look again with `wiki current`, "
            "and use the token that it gives.",
        )


def check_basis(slot: OpenSlot, proposal: Claim) -> None:
    """Refuse to accept a proposal if the slot has changed since it was made."""
    if first := [slot.claims[i] for i in proposal.supersedes if slot.states[i] == "proposed"]:
        raise Refused(
            "stale-proposal",
            f"{proposal.id} follows the proposal {named(first)}. Accept that first, or with it.",
        )
    if slot.token != proposal.basis == slot.before.token:
        raise Refused(
            "stale-proposal",
            f"{proposal.id} and another of these both change "
            f"{where(proposal.key, proposal.scope)}. Accept one of them, and reject the other.",
        )
    if proposal.basis != slot.token:
        raise Refused(
            "stale-proposal",
            f"{where(proposal.key, proposal.scope)} has changed since {proposal.id} was proposed"
            f"{_changes(slot.before, proposal.basis)}. Reject it, or propose it again.",
        )


def check_replaceable(ledger: Ledger, slot: OpenSlot, id: str, *, proposed: bool) -> None:
    """Refuse to supersede a claim that is unknown, in another slot, or never held."""
    if id not in slot.claims:
        if not (found := ledger.claim_by_id(id)):
            raise unknown_id(id)
        other = found[1].claim
        raise WikiError(
            "other-slot",
            f"{id} is a claim about {where(other.key, other.scope)}, and one about "
            f"{where(*slot.before.address)} cannot supersede it. Claims with another key or "
            "scope both stand; retract the one that is wrong.",
        )
    state = slot.states[id]
    chained = proposed and state == "proposed" and slot.claims[id].seal
    if state in ("retracted", "rejected", "proposed") and not chained:
        raise Refused(
            "not-live",
            f"{id} is {state}, so there is nothing to supersede. Look again with `wiki current`.",
        )


def check_all_named(claim: Claim, alongside: Sequence[Claim]) -> None:
    """Refuse a successor that leaves other claims live, or a slot that is full."""
    if claim.supersedes and alongside:
        raise Refused(
            "unnamed-claims",
            f"{where(claim.key, claim.scope)} also has {named(alongside)}, which would stay live "
            "beside the new claim. To replace that too, add it to --supersedes.",
        )
    if len(alongside) >= MAX_ALONGSIDE:
        raise WikiError(
            "crowded-slot",
            f"{where(claim.key, claim.scope)} already has {MAX_ALONGSIDE} claims live at once, "
            "which is the limit. Give each its dates, or supersede them.",
        )


def check_quote(ledger: Ledger, source: str, text_path: str, quote: str) -> Lines:
    """Return the quote's lines in the source, or refuse it with the nearest passage."""
    if not (text := ledger.unrestricted_text(text_path)):
        raise WikiError(
            "no-text", f"The text of {source} is missing. Restore {text_path}, or ingest it again."
        )
    if lines := text.find(quote):
        return lines
    if text.is_struck(quote):
        raise WikiError(
            "bad-quote", f'The quote "{one_line(quote, 120)}" {STRUCK_OUT}. Quote what stands.'
        )
    hint = "Nothing there is like it."
    if near := text.nearest(quote):
        hint = f'The nearest passage, at line {near.line}, is: "{near.text}"'
    raise WikiError(
        "bad-quote",
        f'The quote "{one_line(quote, 120)}" is not in {source}; copy it word for word. {hint}',
    )


def check_value_stands(quote: str, value: str) -> None:
    """Refuse a value that its quote has only among struck-out words."""
    if Quotable(quote.casefold()).is_struck(value.casefold()):
        raise WikiError("bad-quote", f'The value "{one_line(value, 120)}" {STRUCK_OUT}.')


def _changes(slot: Slot, token: str) -> str:
    """Say what happened after the slot had this token, or else what it holds now."""
    events = []
    for judged in slot.history:
        claim, verdicts = judged.claim, judged.verdicts
        what = f'"{one_line(claim.value, 60)}" ({claim.id})'
        if accepted := next((v for v in verdicts if v.action == "accepts"), None):
            events.append((accepted.recorded, claim.meaning, f"{accepted.by} accepted {what}"))
        elif claim.seal and not claim.proposed:
            events.append((claim.recorded, claim.meaning, f"{claim.by} recorded {what}"))
        retractions = (v for v in verdicts if v.action == "retracts")
        events += [(v.recorded, v.meaning, f"{v.by} retracted {what}") for v in retractions]
    events.sort()
    then = token_of(slot.address)
    for at, (_, meaning, _) in enumerate(events):
        if then == token:
            return ": " + "; ".join(event[2] for event in events[at:][-_NAMED:])
        then = token_with(then, [meaning])
    live = [judged.claim for judged in slot.live]
    return f": it now holds {named(live)}" if live else ""
