"""Knows which pages are records, and of which key, without reading them all."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any

from wikiagent.catalog.incremental import Table, cached_table
from wikiagent.catalog.view import View
from wikiagent.claims import page
from wikiagent.claims.keys import identity
from wikiagent.claims.missing import Absence, absences, meta_of, reverted_ids
from wikiagent.claims.record import DONE, Missing, Record, Unreadable
from wikiagent.claims.roster import Listed
from wikiagent.markdown import frontmatter
from wikiagent.vault.names import stem
from wikiagent.vault.settings import CLAIM_TYPES

PAGE_RELATIONS = ("supersedes", "superseded_by", "contradicts")

# What a page is to us when it is not a record with a key. No key starts with a slash.
_DAMAGED, _RELATED, _PROPOSED = "/mangled", "/related", "/proposed"


class RecordIndex:
    """Finds records by key, path or id, hidden ones too.

    A slot is judged on all its records, and filtered afterwards.
    """

    def __init__(self, view: View) -> None:
        self._view = view = view.whole
        self._aliases = {identity(a): identity(k) for a, k in view.settings.key_aliases.items()}
        self._folders = view.settings.claim_folders
        self._scans = 0
        self._records: dict[str, dict[str, list[Record]]] = {}
        self._roles: dict[str, str] = cached_table(view, "claim-register", self._updates)

    def canonical(self, key: str) -> str:
        """Return the identity of a key, or of the key that it is an alias of."""
        seen = [identity(key)]
        while (target := self._aliases.get(seen[-1])) and target not in seen:
            seen.append(target)
        # Aliases that go round in a circle all mean the same key.
        return min(seen[seen.index(target) :]) if target else seen[-1]

    def all_keys(self) -> list[str]:
        known = {*self._roles.values()} - {_DAMAGED, _RELATED, _PROPOSED}
        known |= self.incomplete.keys()
        return sorted(known | {self.canonical(r.key) for r in self._damaged.values() if r.key})

    def damaged(self) -> list[Unreadable]:
        """Return the pages that look like records, and whose properties cannot be read."""
        return [record for record in self._damaged.values() if isinstance(record, Unreadable)]

    def unplaced(self) -> list[Unreadable]:
        """Return the damaged records of which not even the key is known."""
        return [record for record in self.damaged() if not record.key]

    @cached_property
    def missing(self) -> list[Missing]:
        """The records that are gone, but not on purpose. One is listed for each slot it bore on."""
        return [gone for each in self._absences.values() for gone in self._placed(each)]

    @cached_property
    def incomplete(self) -> dict[str, list[Missing]]:
        """For each key that cannot answer without them, its missing records."""
        found: dict[str, list[Missing]] = {}
        for gone in self.missing:
            if gone.breaks:
                found.setdefault(self.canonical(gone.key), []).append(gone)
        return found

    @cached_property
    def reverted(self) -> set[str]:
        """The ids of the records that a git revert took away, while the log does not say so."""
        absent = [a.record for a in absences(self._view) if not (a.accepted or a.withheld)]
        return reverted_ids(self._view, absent) if absent else set()

    def key_at(self, path: str) -> str | None:
        """The key of the record at this path, if it is one."""
        role = self._roles.get(path, _RELATED)
        if role == _DAMAGED and (record := self._damaged.get(path)):
            return self.canonical(record.key) or None
        return None if role[0] == "/" else role

    def is_record(self, path: str) -> bool:
        return self._roles.get(path, _RELATED) != _RELATED

    def paths(self, key: str) -> list[str]:
        # Most commands ask about a few keys, and a scan is far cheaper than building the index.
        self._scans += 1
        if self._scans < 8:
            return [path for path, role in self._roles.items() if role == key]
        return self._paths.get(key, [])

    def related_pages(self) -> list[str]:
        """Ordinary pages that supersede or contradict, or say that they are superseded."""
        return sorted(self.paths(_RELATED))

    def relation_records(self) -> list[str]:
        """Proposals to relate two pages, and the verdicts on them."""
        return sorted(self.paths(_PROPOSED))

    def records(self, key: str) -> dict[str, list[Record]]:
        """A canonical key's records, by the identity of their scope."""
        if key not in self._records:
            self._records[key] = {}
            for record in self._load(key):
                self._records[key].setdefault(identity(record.scope), []).append(record)
        return self._records[key]

    def read(self, path: str) -> Record:
        return self._read(path, self.meta(path), set())

    def meta(self, path: str) -> dict[str, Any]:
        """The frontmatter, with the properties that a vault may rename under our names."""
        return self._with_standard_names(self._view.meta(path))

    def key_of_id(self, id: str) -> str | None:
        keys = [key for path in self._view.having("id", id) if (key := self.key_at(path))]
        keys += [self.canonical(r.key) for r in self._damaged.values() if r.id == id and r.key]
        if not keys and id.startswith("h"):
            keys = [k for p in self._roles if page.id_of(p, {}) == id and (k := self.key_at(p))]
        return keys[0] if keys else None

    def _load(self, key: str) -> list[Record]:
        metas = {path: self.meta(path) for path in self.paths(key)}
        ids = {page.id_of(path, meta) for path, meta in metas.items()}
        found = [self._read(path, meta, ids) for path, meta in metas.items()]
        for path, record in self._damaged.items():
            # Where nothing else tells, a record's file name still starts with its key.
            named = not record.key and stem(path)[:-8] == page.name_of(key, "")
            if named or self.canonical(record.key) == key:
                found.append(record)
        return [*found, *self.incomplete.get(key, ())]

    @cached_property
    def _absences(self) -> dict[str, Absence]:
        found = {each.record.id: each for each in absences(self._view)}
        return {id: each for id, each in found.items() if id not in self.reverted}

    def _placed(self, absence: Absence) -> Iterator[Missing]:
        """Yield the record for its own slot, and for that of each claim that it disputed."""
        listed, accepted, withheld = absence
        own = self._slot_of(listed)
        rivals = [self._slot_of(Listed(id, "states")) for id in listed.rivals]
        slots = {(self.canonical(k), identity(s)): (k, s) for k, s in (*rivals, own) if k}
        for damaged in (record for record in self._damaged.values() if record.id == listed.id):
            # It is there: readable after all, or breaking its slot with a more exact reason.
            if not isinstance(damaged, Unreadable):
                return
            if slots.pop((self.canonical(damaged.key), identity(damaged.scope)), 0) and not slots:
                return
        path, problem = self._describe(listed, own[0])
        for key, scope in slots.values() or [own]:
            decides = listed.decides or self._has_verdict(key, listed.id)
            yield Missing(
                path, problem, listed.id, key, scope,
                action=listed.action, targets=listed.targets, rivals=listed.rivals,
                shared=bool(listed.key), withheld=withheld, accepted=accepted,
                breaks=bool(key) and decides and not accepted,
            )  # fmt: skip

    def _has_verdict(self, key: str, id: str) -> bool:
        """Return whether a verdict that is still there rules on this record."""
        metas = map(self.meta, self.paths(self.canonical(key)))
        return any(id in str(meta.get(action, "")) for meta in metas for action in DONE)

    def _slot_of(self, listed: Listed) -> tuple[str, str]:
        """Return a record's key and scope, if need be from those that it acted on."""
        line = [listed]
        for record in line:
            meta = meta_of(self._view, record.id)
            if key := record.key or page.text(meta, "key"):
                return key, record.scope if record.key else page.text(meta, "scope")
            for id in (*record.targets, *record.rivals):
                older = self._absences[id].record if id in self._absences else Listed(id, "states")
                line += [] if older in line else [older]
        return "", ""

    def _describe(self, listed: Listed, key: str) -> tuple[str, str]:
        """Return where a missing record is or should be, and what is wrong with it."""
        view, id = self._view, listed.id
        words = f"{key} {done}" if (done := DONE.get(listed.action)) else key  # type: ignore[call-overload]
        name = page.name_of(words if key else "private", id) + ".md"
        path = f"{self._folders[0]}{name}".lstrip("/")
        otherwise = f"or let it go on purpose with `wiki remove {id}`"
        for place in view.having("id", id):
            if view.layout.kind(place) == "page":
                return place, f"has lost its `seal`; restore it from git or a backup, {otherwise}"
            return path, f"has been moved to {place}; move it back, {otherwise}"
        if (view.vault.root / path).with_name(f".{name}.icloud").exists():
            return path, f"is only in iCloud; download it, {otherwise}"
        state = "cannot be read" if view.exists(path) else "is missing"
        return path, f"{state}; restore it from the trash, git or a backup, {otherwise}"

    def _with_standard_names(self, meta: dict[str, Any]) -> dict[str, Any]:
        """Return the properties with `type` and `sources` under our names, not the vault's."""
        settings = self._view.settings
        word = page.text(meta, settings.property_in(meta, "type")).lower()
        type = next((t for t, name in settings.type_names.items() if name.lower() == word), word)
        return meta | {"type": type, "sources": meta.get(settings.property_in(meta, "sources"))}

    def _read(self, path: str, meta: dict[str, Any], neighbours: set[str]) -> Record:
        def identify(link: str) -> str:
            written = page.ids_in(link)
            for id in written:
                if id in neighbours or self._view.having("id", id):
                    return id
            target = page.target_of(link)
            reached = self._view.resolve(target, path)
            if reached and (other := self._view.meta(reached)).get("key"):
                return page.id_of(reached, other)
            return written[0] if written else target

        return page.read(path, meta, identify)

    @cached_property
    def _paths(self) -> dict[str, list[str]]:
        paths = defaultdict(list)
        for path, role in self._roles.items():
            paths[role].append(path)
        return paths

    @cached_property
    def _damaged(self) -> dict[str, Record]:
        """The records whose key cannot be read normally, each with the best guess at its slot."""
        return {path: self._salvage(path) for path in sorted(self.paths(_DAMAGED))}

    def _salvage(self, path: str) -> Record:
        """Work out what can still be known of a damaged record: its id, key and scope."""
        view = self._view
        about = view.page(path)
        assert about
        text = "" if about.unreadable else view.text(path) or ""
        if mended := page.unmerged(text):
            return self._read(path, self._with_standard_names(frontmatter.read(mended).data), set())
        # The damage may be in the key or the scope itself, so sound records of its slot come first.
        edges = [*view.links_to(path), *view.links_from(path)]
        own = ("supersedes", "superseded_by", *page.ACTIONS)
        linked = [e.source if e.dest == path else e.dest for e in edges if e.prop in own]
        meta = next((m for p in linked if (m := view.meta(p or "")).get("key")), {})
        legible = {n: page.text(meta, n) if meta else _legible(text, n) for n in ("key", "scope")}
        if self.canonical(legible["key"]) not in self._paths:
            named = (key for key in self._paths if page.name_of(key, "") == stem(path)[:-8])
            legible["key"] = min((key for key in named if key[0] != "/"), default=legible["key"])
        cause = about.error or ("it has no `key`" if about.frontmatter else "it has no properties")
        problem = f"cannot be read ({cause}); correct it, or restore it from git or a backup"
        return Unreadable(path, problem, _legible(text, "id") or stem(path)[-8:], **legible)

    def _updates(self, earlier: Table | None, changed: set[str]) -> Table:
        return {
            path: self._role(path) for path in (self._candidates() if earlier is None else changed)
        }

    def _candidates(self) -> Iterable[str]:
        view = self._view
        paths = {path for name in ("key", *PAGE_RELATIONS) for _, path in view.values(name)}
        return paths | {path for path in view.files("page") if path.startswith(self._folders)}

    def _role(self, path: str) -> str | None:
        """Return a record's key, a mark for another page of interest, or None for the rest."""
        about = self._view.page(path)
        if not about or about.kind != "page":
            return None
        meta, inside = self._view.meta(path), path.startswith(self._folders)
        sealed = page.text(meta, "seal").startswith("v1-")
        is_claim = about.type in CLAIM_TYPES and "value" in meta
        if (key := self.canonical(page.text(meta, "key"))) and (sealed or is_claim):
            return key
        if inside and about.type in ("relation", "verdict"):
            return _PROPOSED
        if inside and (sealed or (page.RECORD_NAME.fullmatch(stem(path)) and (key or not meta))):
            return _DAMAGED
        if inside and about.error_line and _legible(self._view.text(path) or "", "key"):
            return _DAMAGED
        return _RELATED if any(meta.get(name) for name in PAGE_RELATIONS) else None


def _legible(text: str, name: str) -> str:
    """Read one property from frontmatter that is not valid YAML."""
    found = re.search(rf"^{name}:(.*)", text, re.MULTILINE)
    return found[1].strip(" \t\r\"'[]{}") if found else ""
