"""Takes claims out, leaving their slots as if those claims had never been recorded."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from typing import Any

from wikiagent.catalog.change import Change
from wikiagent.claims import page, report
from wikiagent.claims.guards import may_write
from wikiagent.claims.ledger import Ledger
from wikiagent.claims.record import Claim, Missing, Verdict
from wikiagent.claims.state_types import SlotState
from wikiagent.claims.writer import claim_link, stated
from wikiagent.errors import Refused
from wikiagent.markdown import frontmatter
from wikiagent.markdown.escape import blockquote
from wikiagent.vault.access import Subject
from wikiagent.vault.names import stem


@dataclass(frozen=True)
class KeyOutcome:
    """What `current` says of a key, once claims of it are gone."""

    key: str
    scope: str
    state: SlotState
    value: str | None


def outcomes(ledger: Ledger, keys: Collection[str]) -> list[KeyOutcome]:
    """Return what `current` says of each slot of these keys."""
    answers = (
        report.answer(ledger, slot) for key in sorted(keys) for slot in ledger.slots_of_key(key)
    )
    return [KeyOutcome(a.key, a.scope, a.state, a.value) for a in answers]


def missing_named(change: Change, names: Collection[str]) -> dict[str, Missing]:
    """Return the missing records that these names mean, by id, file name or path."""
    found = {}
    for gone in Ledger(change.view).missing():
        for name in {gone.id, gone.path, stem(gone.path)}.intersection(names):
            if not may_write(change.vault, Subject(gone.path, "decision", gone.scope)):
                actor = change.vault.actor
                raise Refused(
                    "denied", f"{actor} may not remove {name}. See [access] in wiki.toml."
                )
            found[name] = gone
    return found


def resting_on(
    ledger: Ledger, files: Collection[str], shas: Collection[str], lost: Collection[Missing]
) -> set[str]:
    """Return the records among these files or with no other source, and the verdicts on those.

    The verdicts on `lost` records go too.
    """
    view, register = ledger.view, ledger.record_index
    near = {path for sha in shas for path in view.having("source_sha256", sha)}
    near |= {edge.source for file in files for edge in view.links_to(file)}
    going = {path for path in files if register.is_record(path)}
    for path in filter(register.is_record, near):
        record = register.read(path)
        if path in register.relation_records():
            going.add(path)
        elif isinstance(record, Claim):
            sources = ledger.sources(record)
            if sources and all(source in files for source in sources):
                going.add(path)
    ids = {register.read(path).id for path in going} | {gone.id for gone in lost}
    for path in _possible_referrers(ledger, going, lost):
        record = register.read(path)
        if isinstance(record, Verdict) and record.target in ids:
            going.add(path)
    return going


def own_note(ledger: Ledger, path: str) -> str | None:
    """Return the note that was filed only as this claim's source, and so repeats its words."""
    claim = ledger.record_index.read(path) if ledger.record_index.is_record(path) else None
    if not isinstance(claim, Claim) or claim.quote != stated(claim):
        return None
    source = ledger.unrestricted_source(claim)
    return source.page if source and list(ledger.backers(source.page)) == [path] else None


def detach(
    change: Change, going: Collection[str], shas: Collection[str], lost: Collection[Missing]
) -> None:
    """Rewrites the claims that stay, so that none names one that goes or quotes these versions."""
    ledger = Ledger(change.view.whole)
    view, register = ledger.view, ledger.record_index
    gone = {c.id: c.supersedes for path in going if isinstance(c := register.read(path), Claim)}
    gone |= {record.id: record.targets for record in lost}
    quoting = {path for sha in shas for path in view.having("source_sha256", sha)}
    texts = {}
    for path in sorted((_possible_referrers(ledger, going, lost) | quoting) - set(going)):
        if not isinstance(old := register.read(path), Claim):
            continue
        new = replace(
            old,
            supersedes=tuple(dict.fromkeys(_inherited(old.supersedes, gone))),
            contradicts=tuple(id for id in old.contradicts if id not in gone),
            depends_on=tuple(id for id in old.depends_on if id not in gone),
        )
        patches: dict[str, Any] = {
            name: [claim_link(change, ledger, id) for id in getattr(new, name)]
            for name in page.RELATIONS
            if getattr(new, name) != getattr(old, name)
        }
        text = view.text(path) or ""
        if path in quoting:
            new = replace(new, quote="")
            patches |= {"quote": None, "source_sha256": None}
            text = text.replace(f"{blockquote(old.quote)}\n\n", "", 1) if old.quote else text
        # One that lost a premise keeps its old seal, and so reads `review` until accepted.
        if patches and old.seal and not old.edited and new.depends_on == old.depends_on:
            patches["seal"] = new.meaning
        texts[path] = frontmatter.patch(text, patches)
    for path, text in texts.items():
        change.write(path, text)


def _possible_referrers(
    ledger: Ledger, paths: Collection[str], lost: Collection[Missing]
) -> set[str]:
    """Return the records that may name these: those that link them or share their key."""
    register = ledger.record_index
    keys = {key for path in paths if (key := register.key_at(path))}
    linkers = {edge.source for path in paths for edge in ledger.view.links_to(path)}
    keys |= {register.canonical(gone.key) for gone in lost}
    if ids := {gone.id for gone in lost}:
        values = (each for name in page.RELATIONS for each in ledger.view.values(name))
        linkers |= {path for link, path in values if ids.intersection(page.ids_in(link))}
    return {*filter(register.is_record, linkers), *(p for k in keys for p in register.paths(k))}


def _inherited(ids: tuple[str, ...], gone: dict[str, tuple[str, ...]]) -> Iterator[str]:
    """Yield these ids, with each removed claim's id replaced by the ids that it had superseded."""
    queue, seen = list(ids), set(ids)
    for id in queue:
        if id not in gone:
            yield id
            continue
        older = [each for each in gone[id] if each not in seen]
        seen.update(older)
        queue += older
