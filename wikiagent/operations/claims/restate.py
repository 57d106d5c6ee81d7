"""Copies a claim into a new one that supersedes it, since a record is never edited."""

from dataclasses import replace
from typing import Any

from wikiagent.catalog.change import new_id
from wikiagent.claims.draft import Drafter
from wikiagent.claims.record import Claim
from wikiagent.claims.state import JudgedClaim
from wikiagent.claims.times import FOREVER
from wikiagent.claims.writer import stated
from wikiagent.errors import Refused


def restated(drafter: Drafter, judged: JudgedClaim, **changes: Any) -> Claim:
    """Return a successor with the claim's value, interval and sources, but for `changes`.

    If the sources no longer back the claim, the successor rests on the actor's own statement.
    """
    ledger, claim = drafter.ledger, judged.claim
    check_permitted(drafter, claim)
    accepted = [verdict.recorded for verdict in judged.verdicts if verdict.action == "accepts"]
    about = (ledger.view.resolve(target, claim.path) for target in claim.about)
    new = replace(
        claim,
        id=new_id(),
        path="",
        since=None if claim.valid_from else claim.since or min(accepted, default=claim.recorded),
        valid_until=None if judged.end == FOREVER else judged.end,
        supersedes=(claim.id,),
        contradicts=(),
        proposed=False,
        sources=tuple(ledger.sources(claim)),
        about=tuple(filter(None, about)),
    )
    if not new.sources or claim.edited or any(d.cause == "source" for d in judged.doubts):
        new = replace(new, sources=(), source_sha256="", said_by="", quote=stated(claim))
    return replace(new, **changes)


def check_permitted(drafter: Drafter, claim: Claim) -> None:
    if not drafter.may_write(claim):
        raise Refused(
            "denied",
            f"{drafter.change.vault.actor} may not decide on {claim.key}. "
            "Propose a value with `wiki claim`, or see [access] in wiki.toml.",
        )
