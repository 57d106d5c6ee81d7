"""`supersede` and `contradict`: relate two whole pages or sources, or two claims."""

import os
from dataclasses import dataclass, replace
from pathlib import Path

from wikiagent.catalog.change import Change
from wikiagent.catalog.find import find
from wikiagent.claims import guards
from wikiagent.claims import relation_draft as pages
from wikiagent.claims.draft import Drafter
from wikiagent.claims.ledger import Ledger
from wikiagent.claims.relations import page_of
from wikiagent.claims.state import JudgedClaim
from wikiagent.errors import Refused, WikiError
from wikiagent.markdown.escape import one_line
from wikiagent.operations.claims.restate import restated
from wikiagent.sources.notes import notes
from wikiagent.text.secrets import refuse_secrets
from wikiagent.vault import Vault
from wikiagent.vault.names import stem
from wikiagent.write import land, writing
from wikiagent.write.result import Written


@dataclass(frozen=True, kw_only=True)
class Related(Written):
    page: str
    relation: str
    """`supersedes` or `contradicts`: what `page` does to `other`."""
    other: str
    outcome: str
    """`added`, `proposed` or `unchanged`."""
    id: str | None
    """A proposal's id."""


def relate(
    vault: Vault,
    name: str,
    relation: pages.Relation,
    other_name: str,
    *,
    proposed: bool,
    reason: str,
    dry_run: bool,
) -> Related:
    refuse_secrets(reason := one_line(reason, 2000), optional=False)
    with writing(vault, dry_run=dry_run) as change:
        ledger = Ledger(change.view)
        path, other = _path(ledger, name), _path(ledger, other_name)
        a, b = ledger.claim_at(path), ledger.claim_at(other)
        if a and b and proposed:
            raise WikiError("usage", "To propose a value, use `wiki claim KEY VALUE --proposed`.")
        if a and b and path != other:
            done = _relate_claims(change, a[1], relation, b[1], reason)
        else:
            done = pages.relate(change, path, relation, other, proposed=proposed, reason=reason)
        title = f"{stem(path)} {relation} {stem(other)}" + (f": {reason}" if reason else "")
        verb = "propose" if done.outcome == "proposed" else relation.removesuffix("s")
        written = land(change, verb, title)
    return Related(**vars(written), page=path, relation=relation, other=other, **vars(done))


def _path(ledger: Ledger, name: str) -> str:
    """Return the page meant by a claim's id, a page's name, or an ingested file's path."""
    view = ledger.view
    if found := ledger.claim_by_id(name):
        return found[1].claim.path
    if "\0" not in name and os.path.isfile(file := os.path.expanduser(name)):
        from wikiagent.sources.inputs import file_input

        if ingested := view.having("origin", file_input(view.vault, Path(file), name).origin):
            return ingested[-1]
    return page_of(view, find(view, name))


def _relate_claims(
    change: Change, a: JudgedClaim, relation: str, b: JudgedClaim, reason: str
) -> pages.DraftedRelation:
    """Relate two claims. A record is never edited, so the relation goes on a restatement."""
    drafter = Drafter(change)
    if b.claim.id in (a.claim.supersedes if relation == "supersedes" else a.contradicted_by):
        return pages.DraftedRelation("unchanged")
    for judged in (a, b):
        if not (judged.live or judged.state == "scheduled"):
            said = guards.named([judged.claim])
            raise Refused("not-live", f"{said} is {judged.state}. See `wiki history`.")
    first, second = (restated(drafter, s, reason=reason or s.claim.reason) for s in (a, b))
    if relation == "supersedes":
        drafter.put(replace(first, supersedes=(a.claim.id, b.claim.id)))
    else:
        for new, rival, old in ((first, second, a), (second, first, b)):
            disputed = replace(new, contradicts=(*old.claim.contradicts, rival.id))
            drafter.put(disputed, replaces_all=False)
    drafter.write(notes(change))
    return pages.DraftedRelation("added")
