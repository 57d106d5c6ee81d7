"""Renders claims: what holds under each key, and its history with conflicts side by side."""

from collections.abc import Iterable
from html import escape
from itertools import groupby
from typing import NamedTuple
from urllib.parse import quote

from wikiagent.claims import report
from wikiagent.claims.report import ClaimInfo
from wikiagent.claims.state_types import LIVE, ClaimState, SlotState
from wikiagent.claims.subjects import Subjects
from wikiagent.markdown.escape import unescape
from wikiagent.operations.export.linking import Linker
from wikiagent.operations.export.publication import Publication
from wikiagent.operations.export.site.bodies import Bodies
from wikiagent.operations.export.site.citations import Citations
from wikiagent.operations.export.site.parts import (
    badge,
    facts,
    head,
    link,
    listing,
    root_from,
    section,
)
from wikiagent.templates import template

PAGE = "decisions.html"
DISPUTED = "Open conflicts"
BROKEN = "A record under this key is damaged or missing, so it is not known what holds."


class SlotHistory(NamedTuple):
    claims: list[ClaimInfo]
    """Oldest first."""
    state: SlotState | ClaimState
    """The slot's or, where nothing holds, that of its last claim."""
    previous: list[ClaimInfo]
    """What the live claims replaced."""

    @property
    def live(self) -> list[ClaimInfo]:
        return [claim for claim in self.claims if claim.state in LIVE and self.state != "broken"]


def day(claim: ClaimInfo) -> str:
    return claim.start_date or (claim.recorded or "")[:10]


class Decisions:
    def __init__(
        self, publication: Publication, linker: Linker, citations: Citations, bodies: Bodies
    ) -> None:
        self._publication, self._linker = publication, linker
        self._citations, self._bodies = citations, bodies
        self.slots = sorted(
            map(self._slot, publication.histories),
            key=lambda slot: max((day(c), c.recorded or "") for c in slot.live or slot.claims),
            reverse=True,
        )
        """The one that changed last comes first."""
        self.slot_of = {claim.path: slot for slot in self.slots for claim in slot.claims}
        self.about = self._by_subject()
        """For a page, the slots that are about it."""
        self.disputed = [slot for slot in self.slots if slot.state == "conflict"]
        self.in_force = [slot for slot in self.slots if slot.state in ("current", "review")]
        entries = publication.entries
        pairs = publication.ledger.relations.disputes()
        self.disputed_pages = [
            (entries[a], entries[b]) for a, b in pairs if entries.keys() >= {a, b}
        ]
        self.conflicts = len(self.disputed) + len(self.disputed_pages)

    def page(self) -> str:
        """Render every slot's history, with the open conflicts first."""
        groups = {
            "Broken": [slot for slot in self.slots if slot.state == "broken"],
            "In force": self.in_force,
            "Not in force": [s for s in self.slots if s.state not in (*LIVE, "broken")],
        }
        conflicts = "".join(self.history(slot, "") for slot in self.disputed) + self.rival_pages()
        rest = (section(h, "".join(self.history(s, "") for s in groups[h])) for h in groups)
        lead = template("site/decisions.txt").strip()
        return head("Decisions", lead) + section(DISPUTED, conflicts) + "".join(rest)

    def rival_pages(self) -> str:
        return "".join(listing(pair, self._linker, "", "cards") for pair in self.disputed_pages)

    def holding(self, slots: Iterable[SlotHistory], folder: str) -> str:
        """Render a row for each slot: what holds, since when, what it replaced, and its source."""
        rows = []
        for slot in slots:
            values = {claim.value: claim for claim in slot.live}.values()
            said = " <i>or</i> ".join(self.value(claim, folder) for claim in values)
            replaced = ", ".join(self.value(claim, folder) for claim in slot.previous)
            since = min(map(day, slot.live), default="") if len(values) == 1 else ""
            sources = dict.fromkeys(self.sources(claim, folder) for claim in slot.live)
            rows.append(
                f'<li><a class="key" href="{escape(url(slot, folder))}">{name(slot.claims[-1])}</a>'
                f'<div><p class="value">{said or BROKEN}</p>'
                + facts(since and f"Since {since}", *sources, replaced and f"replaced {replaced}")
                + f"</div>{badge(slot.state)}</li>\n"
            )
        return f'<ul class="holding">{"".join(rows)}</ul>' if rows else ""

    def history(self, slot: SlotHistory, folder: str) -> str:
        """Render the claims of one slot, newest first."""
        steps, broken = [], slot.state == "broken"
        for state, claims in groupby(reversed(slot.claims), lambda claim: claim.state):
            cards = [self._card(claim, folder) for claim in claims]
            if state == "conflict":
                rivals = "".join(f"<div>{card}</div>" for card in reversed(cards))
                cards = [f'<div class="rivals">{rivals}</div>']
            steps += [f'<li class="{"" if broken else state}">{card}</li>' for card in cards]
        # In a page, an id could be that of a heading.
        id = "" if folder else f' id="{escape(_anchor(slot))}"'
        title = f"<h3>{name(slot.claims[-1])} {badge(slot.state)}</h3>"
        title += f'<p class="notice broken">{BROKEN}</p>' * broken
        return f'<div class="slot"{id}>{title}\n<ol class="timeline">{"".join(steps)}</ol></div>\n'

    def value(self, claim: ClaimInfo, folder: str) -> str:
        return link(self._linker.url(claim.path, folder), claim.value)

    def sources(self, claim: ClaimInfo, folder: str) -> str:
        """Render links to a claim's sources. That to the one it quotes goes to the quote."""
        entries = self._publication.entries
        quoted, anchor = self._citations.claims.get(claim.path, ("", ""))
        return ", ".join(
            link(self._bodies.url(path, anchor * (path == quoted), folder), entries[path].title)
            for path in claim.sources
            if path in entries
        )

    def _card(self, claim: ClaimInfo, folder: str) -> str:
        start, end = day(claim), claim.end_date
        stated = claim.quote.startswith(claim.key) and claim.value in unescape(claim.quote)
        lines = [
            f'<p class="value">{self.value(claim, folder)}'
            + ("" if claim.state in ("current", "conflict") else f" {badge(claim.state)}")
            + "</p>",
            f"<blockquote>{escape(claim.quote)}</blockquote>" if claim.quote and not stated else "",
            *(f"<p>{escape(note)}</p>" for note in (claim.reason, *claim.notes) if note),
            facts(
                escape(f"{start} to {end}" if end and end != start else start),
                escape(claim.said_by or claim.by),
                self.sources(claim, folder),
            ),
        ]
        return "".join(lines)

    def _slot(self, claims: list[ClaimInfo]) -> SlotHistory:
        slot = self._publication.ledger.exact_slot(claims[-1].key, claims[-1].scope)
        replaced = {j.claim.id for j in report.previous(slot)} if slot.live else set()
        previous = [claim for claim in claims if claim.id in replaced and not slot.problems]
        return SlotHistory(
            claims, claims[-1].state if slot.state == "unknown" else slot.state, previous
        )

    def _by_subject(self) -> dict[str, list[SlotHistory]]:
        ledger = self._publication.ledger
        subjects = Subjects(ledger)
        keys = {ledger.record_index.canonical(slot.claims[-1].key) for slot in self.slots}
        places = {claim.path: at for at, slot in enumerate(self.slots) for claim in slot.claims}
        found = {}
        for page in {page for key in keys for page in subjects.pages(key)}:
            slots = subjects.slots(page, any_page=True)
            paths = places.keys() & (judged.claim.path for slot in slots for judged in slot.history)
            found[page] = [self.slots[at] for at in sorted({places[path] for path in paths})]
        return found


def url(slot: SlotHistory, folder: str) -> str:
    return f"{root_from(folder)}{PAGE}#{quote(_anchor(slot))}"


def name(claim: ClaimInfo) -> str:
    scope = f' <span class="scope">in {escape(claim.scope)}</span>' if claim.scope else ""
    return f"<code>{escape(claim.key)}</code>{scope}"


def _anchor(slot: SlotHistory) -> str:
    return f"{slot.claims[-1].key}@{slot.claims[-1].scope}".removesuffix("@").replace(" ", "-")
