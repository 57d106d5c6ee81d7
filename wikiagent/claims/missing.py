"""Finds the records that the log or the mirrors tell of, and that the vault no longer has.

A mirror never gives a value. Here it is only a witness that a record existed.
"""

import re
from collections.abc import Collection, Iterator
from hashlib import sha256
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from wikiagent.catalog.derived import Derived
from wikiagent.catalog.readers import shared_view
from wikiagent.catalog.view import View
from wikiagent.claims import page
from wikiagent.claims.record import DONE
from wikiagent.claims.roster import Listed, Roster
from wikiagent.vault.names import stem
from wikiagent.vault.settings import CLAIM_TYPES

_SEALED = "SELECT '', group_concat(value, char(10)) FROM properties WHERE name = 'sealed'"
_DEAD_LINKS = (
    "SELECT s.path, prop, target, label, line FROM links l CROSS JOIN files s ON s.id = l.source "
    "WHERE {} AND NOT EXISTS (SELECT 1 FROM properties WHERE name = 'sealed' AND file = l.dest)"
)
_IN_MIRRORS = "prop IN ('superseded_by', 'contradicted_by') AND "
_BROKEN = "l.dest IS NULL"
_FROM_ENDED = (
    "l.source IN (SELECT file FROM properties WHERE name = 'superseded_by' "
    "UNION SELECT file FROM properties WHERE name = 'status' AND value != 'current')"
)
_STATEMENT = re.compile(r"(?=(?: in (.+?))? is )")

_pending: WeakKeyDictionary[Derived, dict[str, bool]] = WeakKeyDictionary()
_reverts: WeakKeyDictionary[Derived, dict[str, bool]] = WeakKeyDictionary()


class Absence(NamedTuple):
    """A record that is not in the vault, with as much as can still be known of it."""

    record: Listed
    accepted: bool
    """The first release has written since it went, and so took its loss for meant."""
    withheld: bool
    """The log says that it is kept out of git, so another clone may have it."""


def sealed_ids(view: View) -> set[str]:
    """Return the ids of all pages that have a seal."""
    [(_, ids)] = view.whole.select(_SEALED)
    return set(ids.split("\n")) if ids else set()


def pending(view: View) -> dict[str, bool]:
    """Return, for filling in, whether the open change drops or restores each id.

    The log says so only once the change has landed, and its mirrors are made before that.
    """
    return _pending.setdefault(view.derived, {})


def absences(view: View) -> list[Absence]:
    """Return each record that is gone, unless an operation or a git revert took it away."""
    basis = view.mark + repr(view.settings.access.values)
    rows = view.memo("absent records", basis, lambda: _find(view.whole))
    found = [Absence(Listed(*record), *rest) for record, *rest in rows]
    changing = pending(view)
    return [each for each in found if not changing.get(each.record.id)]


def reverted_ids(view: View, records: Collection[Listed]) -> set[str]:
    """Return the ids of those that a git revert took away.

    Git keeps the log's later entries by keeping both sides, and so keeps the reverted one too.
    """
    from wikiagent.vault.git import Git, in_repository

    if not in_repository(view.vault.root):
        return set()
    if records and view.derived not in _reverts:
        folders = {view.settings.folder(type) or "." for type in CLAIM_TYPES}
        deleted = Git(view.vault.root).deletions(folders)
        _reverts[view.derived] = {stem(path)[-8:]: said for path, said in deleted.items()}
    commits = _reverts.get(view.derived, {})
    # A revert may have any message, but it also takes the record out of its targets' mirrors.
    return {r.id for r in records if r.id in commits and (commits[r.id] or _is_unmirrored(view, r))}


def meta_of(view: View, id: str) -> dict[str, Any]:
    """Return the properties of the sealed record with this id, or none."""
    paths = view.having("sealed", id)
    return view.meta(paths[0]) if paths else {}


def _find(view: View) -> list[tuple[tuple[Any, ...], bool, bool]]:
    roster, present = Roster(view), sealed_ids(view)
    listed = {id: r for id in roster.expected - present if (r := roster.listed(id))}
    listed = {id: r for id, r in listed.items() if not _is_guess(r) or _shows_in_status(view, r)}
    mirrored = _named_by_claims(view, present, complete=roster.complete)
    if not roster.complete:
        for id, row in _named_by_lists(view, present).items():
            mirrored[id] = mirrored.get(id, row)._replace(key=row.key, scope=row.scope)
    linked = dict(_linked_by_release(view, roster, roster.linked_ids - present))
    if not roster.complete:
        mirrored = dict(_shown_by_status(view, roster, linked, listed)) | mirrored
    found = []
    for id, record in sorted((linked | mirrored | listed).items()):
        if id in roster.dropped:
            continue
        seen = id in mirrored or (
            id in listed and (roster.complete or _shows_in_status(view, record))
        )
        link = roster.linked(id)
        if seen or not (link and roster.may_be_removed(link)):
            found.append((tuple(record), not seen, roster.is_withheld(id)))
    return found


def _named_by_claims(view: View, present: set[str], *, complete: bool) -> dict[str, Listed]:
    """Return the absent claims that a claim's `superseded_by` or `contradicted_by` names."""
    found: dict[str, Listed] = {}
    # A record that was emptied, unsealed or moved is still linked. A complete log tells of those.
    rows = view.select(_DEAD_LINKS.format(_IN_MIRRORS + (_BROKEN if complete else _FROM_ENDED)))
    for path, prop, target, label, _ in rows:
        meta, id = view.meta(path), _id_in(target, label)
        if not (id and id not in present and meta.get("seal") and meta.get("key")):
            continue
        record = found.get(id) or _beside(view, path, id, "states")
        own = (page.id_of(path, meta),)
        if prop == "superseded_by":
            # A rival may be of another key, but what it replaced is not.
            slot = _beside(view, path, id, "states")
            found[id] = slot._replace(targets=record.targets + own, rivals=record.rivals)
        else:
            found[id] = record._replace(rivals=record.rivals + own)
    return found


def _named_by_lists(view: View, present: set[str]) -> dict[str, Listed]:
    """Return the absent claims that the index lists, each under the words that state it."""
    found = {}
    among = "l.source IN (SELECT id FROM files WHERE kind = 'index') AND label LIKE '% is %'"
    for path, _, target, label, line in view.select(_DEAD_LINKS.format(among)):
        id = _id_in(target, "")
        if id and id not in present and (slot := _slot_in(label, stem(target))):
            row = (view.text(path) or "").split("\n")[line - 1].rstrip()
            action = "proposes" if row.endswith(("(proposed)", "(rejected)")) else "states"
            found[id] = Listed(id, action, *slot)
    return found


def _linked_by_release(view: View, roster: Roster, ids: set[str]) -> Iterator[tuple[str, Listed]]:
    """Yield the absent records that entries of the first release link."""
    keys = view.distinct("key") if ids else []
    slugs = {page.name_of(key, ""): key for key in keys}
    for id in ids:
        if not (link := roster.linked(id)):
            continue
        action = next((a for a, done in DONE.items() if link.name[:-9].endswith(f"-{done}")), None)
        name = link.name[:-9].removesuffix(f"-{DONE[action]}") + "-" if action else link.name[:-8]
        # An ordinary page can be named like a record, so the key must be borne out.
        slot = _slot_in(link.title, name + id) or (name in slugs and (slugs[name], ""))
        if slot and not view.meta(view.resolve(link.name) or "").get("sha256"):
            yield id, Listed(id, action or "states", *slot)


def _shown_by_status(
    view: View, roster: Roster, linked: dict[str, Listed], listed: dict[str, Listed]
) -> Iterator[tuple[str, Listed]]:
    """Yield the absent records that show only in a claim's `status`: verdicts and private ones.

    Anyone can type a status, so it counts only where the log leaves room for such a record.
    """
    verdicts = [record for record in linked.values() if record.action in DONE]
    known = {id for record in listed.values() for id in (*record.targets, *record.rivals)}
    unrecorded = roster.vague or not roster.has_entries
    for path in _with_telling_status(view) if verdicts or unrecorded else ():
        meta = view.meta(path)
        if (id := page.id_of(path, meta)) in known or not (action := _unexplained(view, meta)):
            continue
        key = page.name_of(page.text(meta, "key"), "")
        fitting = [v for v in verdicts if (v.action, page.name_of(v.key, "")) == (action, key)]
        if fitting or unrecorded:
            lost = verdicts.pop(verdicts.index(fitting[0])).id if fitting else _guessed_id(id)
            record = _beside(view, path, lost, action)
            disputed = meta["status"] == "conflict" and action == "states"
            yield (
                lost,
                record._replace(rivals=(id,)) if disputed else record._replace(targets=(id,)),
            )


def _with_telling_status(view: View) -> list[str]:
    states = ("retracted", "superseded", "conflict")
    paths = {path for state in states for path in view.having("status", state)}
    return sorted(paths.union(path for _, path in view.values("proposed")))


def _unexplained(view: View, meta: dict[str, Any]) -> str | None:
    """Return the action of the record that a claim's status needs, if there is no such record."""
    status, id = page.text(meta, "status"), page.text(meta, "id")
    if not (id and status and meta.get("seal") and meta.get("key")):
        return None

    def is_named_by(relation: str) -> bool:
        sql = (
            "SELECT path FROM properties JOIN files ON id = file "
            "WHERE name = ? AND kind = 'page' AND instr(value, ?) LIMIT 1"
        )
        edges = (e for path in view.having("id", id) for e in view.links_to(path, (relation,)))
        return any(view.layout.kind(e.source) == "page" for e in edges) or bool(
            view.select(sql, relation, id)
        )

    if status == "retracted":
        return None if is_named_by("retracts") else "retracts"
    if meta.get("proposed") and meta.get("basis") and status not in ("proposed", "rejected"):
        return None if is_named_by("accepts") else "accepts"
    if status == "superseded" and not meta.get("superseded_by"):
        return None if is_named_by("supersedes") else "states"
    if status == "conflict" and not (meta.get("contradicted_by") or meta.get("contradicts")):
        return None if is_named_by("contradicts") else "states"
    return None


def _shows_in_status(view: View, record: Listed) -> bool:
    """Return whether a claim that the record acted on has a status that only it explains."""
    metas = (meta_of(view, id) for id in (*record.targets, *record.rivals))
    return any(_unexplained(view, meta) == record.action for meta in metas)


def _is_unmirrored(view: View, record: Listed) -> bool:
    """Return whether the claims that it acted on are there, and show no trace of it."""
    metas = [meta_of(view.whole, id) for id in (*record.targets, *record.rivals)]
    named = any(record.id in str(meta.get(name)) for meta in metas for name in page.MIRRORS)
    return bool(metas) and all(metas) and not (named or _shows_in_status(view.whole, record))


def _beside(view: View, path: str, id: str, action: str) -> Listed:
    """Describe a record of the same slot as the claim at `path`."""
    meta = {} if shared_view(view).hides(path) else view.meta(path)
    return Listed(id, action, page.text(meta, "key"), page.text(meta, "scope"))


def _id_in(target: str, label: str) -> str:
    """Return the id in a link that wiki wrote to a record, or "" for any other link."""
    names = (name for name in (f"x-{label}", stem(target)) if page.RECORD_NAME.fullmatch(name))
    return next(names, "")[-8:]


def _slot_in(statement: str, name: str) -> tuple[str, str] | None:
    """Return the key and scope in the words that state a claim, if its file name agrees."""
    for found in _STATEMENT.finditer(statement):
        if page.name_of(key := statement[: found.start()], name[-8:]) == name:
            return key, found[1] or ""
    return None


def _guessed_id(target: str) -> str:
    """Return an id for a record that is known only by what it did to this claim."""
    return "x" + sha256(target.encode()).hexdigest()[:7]


def _is_guess(record: Listed) -> bool:
    return record.id in map(_guessed_id, (*record.targets, *record.rivals))
