"""Lays out one page of the vault: its text, and around it what the wiki knows about it."""

import posixpath
from functools import lru_cache
from html import escape

from wikiagent.catalog.sources import Source, source_at
from wikiagent.claims.excerpts import GAP
from wikiagent.claims.state_types import LIVE
from wikiagent.markdown.citations import CITED_HEADING
from wikiagent.operations.export.linking import Linker
from wikiagent.operations.export.publication import Publication, PublishedPage
from wikiagent.operations.export.site import decisions as decisions_page
from wikiagent.operations.export.site.bodies import Bodies
from wikiagent.operations.export.site.citations import Citations, CitedPassage
from wikiagent.operations.export.site.decisions import Decisions
from wikiagent.operations.export.site.events import Events
from wikiagent.operations.export.site.layout import GRAPH, Frame
from wikiagent.operations.export.site.parts import (
    badge,
    facts,
    head,
    link,
    root_from,
    section,
    section_id,
    to_json,
)

_LEVELS_LISTED = 3


class PageLayout:
    def __init__(
        self,
        publication: Publication,
        linker: Linker,
        citations: Citations,
        bodies: Bodies,
        decisions: Decisions,
        events: Events,
        frame: Frame,
    ) -> None:
        self._publication, self._linker, self._citations = publication, linker, citations
        self._bodies, self._decisions, self._events, self._frame = bodies, decisions, events, frame
        self._group = {e.path: h for h, entries in publication.groups.items() for e in entries}
        self._properties = publication.per_page(
            "properties",
            lambda path: [publication.words(path, name) for name in ("summary", "tags", "aliases")],
            publication.entries,
        )
        self._row = lru_cache(50_000)(self._render_row)

    def render(self, entry: PublishedPage, place: str, more: str = "") -> tuple[str, str]:
        """Return a page's HTML at this place in the site, and its row of the search data."""
        path, folder = entry.path, posixpath.dirname(place)
        body = self._bodies.body(path, folder)
        declared, tags, _ = self._properties[path]
        # A summary that the page does not declare was taken from its text.
        lead = entry.summary * bool(declared and not body.opening.startswith(entry.summary[:-1]))
        known = [entry.type.capitalize(), entry.updated and f"Updated {entry.updated}"]
        slots = self._decisions.about.get(path, ())
        holding = self._decisions.holding(
            (s for s in slots if s.state in (*LIVE, "broken")), folder
        )
        above = {"What holds now": holding}
        below = self._below(entry, folder)
        main = (
            facts(*map(escape, known), *(escape(f"#{tag.lstrip('#')}") for tag in tags))
            + head(entry.title, lead)
            + self._notice(entry, folder)
            + "".join(section(*part) for part in above.items())
            + f"<article>\n{body.html}</article>\n"
            + "".join(section(*part) for part in below.items())
            + more
        )
        under = decisions_page.PAGE if entry.is_record else self._frame.lists[self._group[path]]
        _, html = self._frame.around(
            place,
            entry.title,
            main,
            under=under if folder else "",
            contents=self._contents(path, above, below),
            aside=self._aside(entry, folder),
        )
        return html, self._search_row(entry, lead, body.sections)

    def _notice(self, entry: PublishedPage, folder: str) -> str:
        slot = self._decisions.slot_of.get(entry.path)
        if slot and slot.state == "broken":
            return f'<p class="notice broken">{decisions_page.BROKEN}</p>\n'
        if entry.state != "current":
            words, others = self._publication.state_notice(entry.path)
        elif slot:
            words, others = "In force. It replaced", [claim.path for claim in slot.previous]
        else:
            words, others = "Replaces", self._publication.ledger.relations.predecessors(entry.path)
        links = ", ".join(self._link(p, folder) for p in others if p in self._publication.entries)
        if entry.state == "current" and not links:
            return ""
        return f'<p class="notice {entry.state}"><strong>{escape(words)}</strong> {links}</p>\n'

    def _below(self, entry: PublishedPage, folder: str) -> dict[str, str]:
        """Return the sections that follow a page's text, by their headings."""
        if slot := self._decisions.slot_of.get(entry.path):
            return {"History": self._decisions.history(slot, folder) if slot.claims[1:] else ""}
        if entry.type == "source" or entry.path in self._citations.passages:
            source = source_at(self._publication.view, entry.path)
            return self._of_source(source, folder) if source else {}
        has_own = self._bodies.places(entry.path).find("Timeline")
        return {"Timeline": "" if has_own else self._events.timeline(entry.path, folder)}

    def _of_source(self, source: Source, folder: str) -> dict[str, str]:
        passages = self._citations.passages.get(source.page, ())
        shown = "".join(self._passage(passage, source, folder) for passage in passages)
        if source.latest.raw in self._linker.places:
            return {CITED_HEADING: shown}
        note = "The original is not part of this site, which has only the passages on this page."
        return {CITED_HEADING if shown else "Original": f'<p class="left-out">{note}</p>\n{shown}'}

    def _passage(self, passage: CitedPassage, source: Source, folder: str) -> str:
        context = not all(cited or text == GAP for text, cited in passage.stretches)
        words = "".join(
            f"<mark>{escape(text)}</mark>" if cited and context else escape(text)
            for text, cited in passage.stretches
        )
        place = escape(passage.place.capitalize())
        raw = next(v.raw for v in source.versions if v.sha256 == passage.version)
        if raw in self._linker.places:
            page = f"#page={passage.page}" * (bool(passage.page) and raw.lower().endswith(".pdf"))
            place = link(self._linker.url(raw, folder) + page, f"{place} of the original")
        earlier = "in an earlier version" * (passage.version != source.latest.sha256)
        citing = ", ".join(self._link(path, folder, badged=True) for path in passage.citing)
        return (
            f'<figure class="passage" id="{passage.id}"><blockquote dir="auto">{words}</blockquote>'
            f"<figcaption>{facts(place, earlier, f'cited by {citing}')}</figcaption></figure>\n"
        )

    def _contents(self, path: str, above: dict[str, str], below: dict[str, str]) -> str:
        title = self._publication.entries[path].title.casefold()
        own = [
            (level, id, words)
            for at, (level, _, id, words) in enumerate(self._bodies.places(path).headings)
            if at or level > 1 or words.casefold() != title
        ]
        levels = sorted({level for level, _, _ in own})[:_LEVELS_LISTED]
        rows = [
            *((0, section_id(heading), heading) for heading in above if above[heading]),
            *((levels.index(level), id, words) for level, id, words in own if level in levels),
            *((0, section_id(heading), heading) for heading in below if below[heading]),
        ]
        items = "".join(
            f'<li class="depth-{depth}">{link(f"#{id}", words)}</li>' for depth, id, words in rows
        )
        summary = "<summary>On this page<span></span></summary>"
        return f'<details class="contents">{summary}<ul>{items}</ul></details>' if rows[1:] else ""

    def _aside(self, entry: PublishedPage, folder: str) -> str:
        publication, root = self._publication, root_from(folder)
        rows = "".join(
            self._row(path, folder) for path in publication.backlinks.get(entry.path, ())
        )
        aside = section("Linked from", rows and f'<ul class="plain">\n{rows}</ul>\n')
        if slot := self._decisions.slot_of.get(entry.path):
            return f"{aside}<p>{link(decisions_page.url(slot, folder), 'Show in the timeline')}</p>"
        node = f"{root}{GRAPH}#{self._linker.url(entry.path, '')}"
        return f"{aside}<p>{'' if entry.is_record else link(node, 'Show in the graph')}</p>"

    def _render_row(self, path: str, folder: str) -> str:
        return f"<li>{self._link(path, folder, badged=True)}</li>\n"

    def _link(self, path: str, folder: str, *, badged: bool = False) -> str:
        entry = self._publication.entries[path]
        state = f" {badge(entry.state)}" if badged and entry.state != "current" else ""
        return link(self._linker.url(path, folder), entry.title) + state

    def _search_row(self, entry: PublishedPage, lead: str, sections: str) -> str:
        """Return what `search.js` reads: a page's names and state, then its sections."""
        publication = self._publication
        _, tags, aliases = self._properties[entry.path]
        slot = self._decisions.slot_of.get(entry.path)
        state = "broken" if slot and slot.state == "broken" else entry.state
        about = [
            self._linker.url(entry.path, ""),
            entry.title,
            entry.type,
            "" if state == "current" else state,
            aliases,
            " ".join(tags),
            lead,
            len(publication.backlinks.get(entry.path, ())),
        ]
        passages = self._citations.passages.get(entry.path, ())
        quoted = [(passage.id, "", passage.words) for passage in passages]
        return f"[{to_json(about)},{sections},{to_json(quoted)}]"
