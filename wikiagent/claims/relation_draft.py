"""Drafts a relation between two whole pages or sources into a change."""

from dataclasses import dataclass
from typing import Literal

from wikiagent.catalog.change import Change, new_id
from wikiagent.catalog.readers import shared_view
from wikiagent.claims import guards, page, times
from wikiagent.claims.ledger import Ledger
from wikiagent.claims.record import Action, Verdict
from wikiagent.claims.relations import ProposedRelation, page_of
from wikiagent.claims.writer import record_link, write_verdict
from wikiagent.errors import WikiError
from wikiagent.markdown.escape import inline, one_line
from wikiagent.markdown.frontmatter import strings
from wikiagent.vault.access import Subject
from wikiagent.vault.names import stem

Relation = Literal["supersedes", "contradicts"]


@dataclass(frozen=True)
class DraftedRelation:
    outcome: str
    """`added`, `proposed` or `unchanged`."""
    id: str | None = None
    """The proposal's, if there is one."""


def relate(
    change: Change,
    path: str,
    relation: Relation,
    other: str,
    *,
    proposed: bool = False,
    reason: str = "",
) -> DraftedRelation:
    """Records that `path` supersedes or contradicts `other`, on both pages, or proposes it.

    A proposal that was made before, even one that was rejected, is not made again.
    """
    ledger = Ledger(change.view)
    path, other = (_relatable(ledger, each) for each in (path, other))
    pages = ledger.relations
    if path == other:
        raise WikiError("bad-relation", f"{path} cannot be related to itself. Name two pages.")
    if relation == "supersedes" and pages.follows(other, path):
        raise WikiError(
            "bad-relation",
            f"{other} already supersedes {path}, so this would make a cycle. "
            "If that is wrong, remove it from the properties of both pages.",
        )
    if pages.follows(path, other) if relation == "supersedes" else pages.contradict(path, other):
        return DraftedRelation("unchanged")
    if proposed or not all(_may_write(change, each) for each in (path, other)):
        for earlier in pages.proposals:
            if (earlier.page, earlier.relation, earlier.other) == (path, relation, other):
                return DraftedRelation("unchanged", earlier.id)
        return DraftedRelation(
            "proposed", _write_record(change, path, relation, other, reason, proposed=True)
        )
    # A property has no room for a reason, and two pages rarely disagree on everything.
    filed = Subject(_path(change, "relation", new_id()), "relation")
    if reason and relation == "contradicts" and guards.may_write(change.vault, filed):
        _write_record(change, path, relation, other, reason, proposed=False)
    _append(change, path, relation, other)
    _append(change, other, "superseded_by" if relation == "supersedes" else relation, path)
    if relation == "supersedes" and not change.view.meta(other).get("status"):
        change.revise(other, properties={"status": "superseded"})
    return DraftedRelation("added")


def rule(change: Change, proposal: ProposedRelation, action: Action, reason: str = "") -> None:
    """Accepts or rejects a proposed relation."""
    if action == "accepts":
        relation: Relation = "supersedes" if proposal.relation == "supersedes" else "contradicts"
        relate(change, proposal.page, relation, proposal.other)
    id, actor = new_id(), change.vault.actor
    path = _path(change, f"relation {action[:-1]}ed", id)
    verdict = Verdict(id, action, proposal.id, times.now(), path, by=actor, reason=reason)
    link = record_link(change, proposal.path, proposal.id)
    said = f"{stem(proposal.page)} {proposal.relation} {stem(proposal.other)}"
    write_verdict(change, verdict, link, said, private=_private(change, proposal.path))
    change.revise(proposal.path, properties={"status": verdict.done})


def _relatable(ledger: Ledger, path: str) -> str:
    """Return the page that a path stands for, or raise if it cannot be related."""
    path = page_of(ledger.view, path)
    if ledger.record_index.is_record(path):
        raise WikiError(
            "bad-relation",
            f"{path} is a claim, and can be related only to another claim. "
            "To replace it, use `wiki claim KEY VALUE --supersedes ID`.",
        )
    if ledger.view.layout.kind(path) != "page" or not ledger.view.exists(path):
        raise WikiError(
            "bad-relation", f"{path} is not a page. If it is a source, ingest it first."
        )
    return path


def _may_write(change: Change, path: str) -> bool:
    about = change.view.page(path)
    subject = Subject(path, about.type, about.scope) if about else Subject(path)
    return guards.may_write(change.vault, subject)


def _append(change: Change, path: str, name: str, other: str) -> None:
    """Add a link to `other` to the property `name` of a page."""
    # The other page says it too, and a page that all can read must not name one that they cannot.
    shared = shared_view(change.view)
    if not shared.hides(other) or shared.hides(path):
        links = [*strings(change.view.meta(path).get(name)), change.link(other)]
        change.revise(path, properties={name: links})


def _write_record(
    change: Change, path: str, relation: str, other: str, reason: str, *, proposed: bool
) -> str:
    """Write the page that proposes a relation or gives its reason, and return its id."""
    id = new_id()
    links = change.link(path), change.link(other)
    properties = {
        "id": id,
        "page": links[0],
        "relation": relation,
        "other": links[1],
        "proposed": proposed or None,
        "status": "proposed" if proposed else None,
        "recorded": times.now(),
        "by": page.literal(change.vault.actor),
        "reason": page.literal(one_line(reason, 2000)) or None,
        "private": shared_view(change.view).hides_any((path, other)) or None,
    }
    word = "Proposed" if proposed else "Recorded"
    body = f"{word}: {links[0]} {relation} {links[1]}."
    body += f" Reason: {inline(reason)}" if reason else ""
    summary = f"{word}: {stem(path)} {relation} {stem(other)}"
    record = _path(change, "relation", id)
    change.create("relation", stem(record), summary, body, properties, path=record)
    return id


def _private(change: Change, path: str) -> bool:
    return shared_view(change.view).hides(path)


def _path(change: Change, words: str, id: str) -> str:
    return f"{change.settings.folder('decision')}/{page.name_of(words, id)}.md".lstrip("/")
