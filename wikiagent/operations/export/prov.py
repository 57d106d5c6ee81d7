"""Exports W3C PROV-JSON: what rests on which source, what revised what, and who did it."""

import json
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import Any
from urllib.parse import quote

from wikiagent.catalog.sources import source_at
from wikiagent.claims.report import ClaimInfo
from wikiagent.markdown.links import WIKILINK, parse_link
from wikiagent.operations.export.publication import Publication, PublishedPage
from wikiagent.vault import log

_PREFIXES = {
    "wiki": "urn:wikiagent:term:",
    **{kind: f"urn:wikiagent:{kind}:" for kind in ("page", "claim", "actor", "op")},
    "sha256": "urn:sha256:",
}


def files(publication: Publication) -> Iterator[tuple[str, bytes]]:
    graph = _Graph(publication)
    for entry in publication.entries.values():
        if not entry.is_record:
            graph.add_page(entry)
    for history in publication.histories:
        for claim in history:
            graph.add_claim(claim)
    graph.add_operations()
    document = {"prefix": _PREFIXES, **graph.records}
    yield "prov.json", json.dumps(document, ensure_ascii=False, indent=1).encode() + b"\n"


class _Graph:
    def __init__(self, publication: Publication) -> None:
        self._publication = publication
        self.records: dict[str, dict[str, dict[str, Any]]] = defaultdict(dict)
        claims = [claim for history in publication.histories for claim in history]
        self._claims = {claim.id: _name("claim", claim.id) for claim in claims}
        self._names = {
            p: _name("page", p) for p, e in publication.entries.items() if not e.is_record
        }
        self._names |= {claim.path: self._claims[claim.id] for claim in claims}

    def add_page(self, entry: PublishedPage) -> None:
        publication, name = self._publication, self._names[entry.path]
        view = publication.view
        about = {"wiki:type": entry.type, "wiki:state": entry.state}
        self._add(
            "entity", name, {"prov:type": _term("wiki:Page"), "prov:label": entry.title, **about}
        )
        if source := source_at(view, entry.path):
            url = " ".join(publication.words(entry.path, "url"))
            versions = [f"sha256:{version.sha256}" for version in source.versions]
            for version in versions:
                facts = {"prov:label": entry.title, "prov:location": url}
                self._add("entity", version, {"prov:type": _term("wiki:Source"), **facts})
            for older, newer in pairwise(versions):
                self._derive(newer, older, "prov:Revision")
            self._derive(name, versions[-1], "prov:PrimarySource")
        edges = view.links_from(entry.path)
        cited = view.settings.property_in(view.meta(entry.path), "sources")
        for dest in sorted({e.dest for e in edges if e.prop == cited and e.dest in self._names}):
            self._derive(name, self._names[dest])
        for older in publication.ledger.relations.predecessors(entry.path)[:1]:
            self._derive(name, self._names.get(older), "prov:Revision")

    def add_claim(self, claim: ClaimInfo) -> None:
        name, ledger = self._claims[claim.id], self._publication.ledger
        fields = ("type", "key", "scope", "state", "quote", "reason", "start", "end")
        rivals = [_term(self._claims[id]) for id in claim.contradicted_by if id in self._claims]
        self._add(
            "entity",
            name,
            {
                "prov:type": _term("wiki:Claim"),
                "prov:label": self._publication.entries[claim.path].title,
                "prov:value": claim.value,
                **{f"wiki:{field}": getattr(claim, field) for field in fields},
                "wiki:contradicts": rivals,
            },
        )
        if claim.recorded:
            self._relate("wasGeneratedBy", entity=name, time=claim.recorded)
        if claim.by:
            self._relate("wasAttributedTo", entity=name, agent=self._add_actor(claim.by))
        for id in claim.supersedes:
            self._derive(name, self._claims.get(id), "prov:Revision")
        for id in claim.depends_on:
            self._derive(name, self._claims.get(id))
        for path in claim.sources:
            self._derive(name, self._names.get(path))
        found = ledger.claim_by_id(claim.id)
        if not found:
            return
        if (quoted := f"sha256:{found[1].claim.source_sha256}") in self.records["entity"]:
            self._derive(name, quoted, "prov:Quotation")
        for verdict in found[1].verdicts:
            activity = self._add_activity(
                verdict.id, verdict.action[:-1], verdict.recorded, verdict.by
            )
            relation = "used" if verdict.action == "accepts" else "wasInvalidatedBy"
            self._relate(relation, activity=activity, entity=name)

    def add_operations(self) -> None:
        """Adds the logged operations that touched only published pages, without titles."""
        view = self._publication.view
        for entry in log.entries(view.whole.text(view.layout.log) or ""):
            links = filter(None, (parse_link(m[0]) for m in WIKILINK.finditer(entry.detail)))
            paths = [view.resolve(link.target) or "" for link in links]
            if entry.op and entry.actor and paths and all(path in self._names for path in paths):
                time = entry.time.replace(" ", "T") + ":00Z"
                activity = self._add_activity(entry.op, entry.verb, time, entry.actor)
                for path in paths:
                    self._relate(
                        "wasInfluencedBy", influencee=self._names[path], influencer=activity
                    )

    def _add_activity(self, id: str, verb: str, time: str, actor: str) -> str:
        name = _name("op", id)
        self._add("activity", name, {"prov:label": verb, "prov:startTime": time})
        self._relate("wasAssociatedWith", activity=name, agent=self._add_actor(actor))
        return name

    def _add_actor(self, actor: str) -> str:
        self._add("agent", name := _name("actor", actor), {"prov:label": actor})
        return name

    def _derive(self, made: str, used: str | None, kind: str = "") -> None:
        if used:
            self._relate(
                "wasDerivedFrom", generatedEntity=made, usedEntity=used, type=kind and _term(kind)
            )

    def _relate(self, relation: str, **roles: object) -> None:
        name = f"_:{relation}{len(self.records[relation]) + 1}"
        self._add(relation, name, {f"prov:{role}": value for role, value in roles.items()})

    def _add(self, kind: str, name: str, attributes: dict[str, Any]) -> None:
        self.records[kind][name] = {key: value for key, value in attributes.items() if value}


def _name(prefix: str, local: str) -> str:
    return f"{prefix}:{quote(local)}"


def _term(name: str) -> dict[str, str]:
    return {"$": name, "type": "prov:QUALIFIED_NAME"}
