"""Exports a static site that works from a folder, with no server and no network."""

from collections.abc import Iterator

from wikiagent.operations.export.linking import Linker
from wikiagent.operations.export.publication import Publication, PublishedPage
from wikiagent.operations.export.site import decisions, events
from wikiagent.operations.export.site.bodies import Bodies
from wikiagent.operations.export.site.citations import Citations
from wikiagent.operations.export.site.layout import GRAPH, HOME, Frame
from wikiagent.operations.export.site.page import PageLayout
from wikiagent.operations.export.site.parts import (
    count,
    head,
    link,
    listing,
    section,
    section_id,
    to_json,
)
from wikiagent.templates import template
from wikiagent.text.words import Analyser

_ASSETS = ("site.css", "page.js", "search.js", "graph.js")
_HOME_NOTES = ("home", "index", "readme")
_ON_HOME = 6
_CHANGES_LISTED = 200


def files(publication: Publication) -> Iterator[tuple[str, bytes]]:
    site = _Site(publication)
    yield from site.pages()
    for path, text in site.others():
        yield path, text.encode()
    yield from site.linker.files()


class _Site:
    def __init__(self, publication: Publication) -> None:
        self._publication = publication
        places = {path: f"pages/{e.name}.html" for path, e in publication.entries.items()}
        self.linker = linker = Linker(publication, places)
        citations = Citations(publication, linker)
        bodies = Bodies(publication, linker, citations)
        self._decisions = decisions.Decisions(publication, linker, citations, bodies)
        self._events = events.Events(publication, linker, citations, self._decisions)
        self._changes = self._events.lately(_CHANGES_LISTED)
        self._has_decisions = bool(self._decisions.slots or self._decisions.conflicts)
        self._frame = Frame(publication, list(self._views()))
        self._layout = PageLayout(
            publication, linker, citations, bodies, self._decisions, self._events, self._frame
        )

    def pages(self) -> Iterator[tuple[str, bytes]]:
        """Yield the vault's pages, and then the search data, which is collected on the way."""
        stop_words = sorted(Analyser(self._publication.view.settings.languages).stop_words)
        searchable = [f"wikiPages({to_json(stop_words)}, [\n".encode()]
        for path, entry in self._publication.entries.items():
            html, row = self._layout.render(entry, self.linker.places[path])
            searchable.append(f"{row},\n".encode())
            yield self.linker.places[path], html.encode()
        yield "assets/search-data.js", b"".join([*searchable, b"]);\n"])

    def others(self) -> Iterator[tuple[str, str]]:
        frame = self._frame
        yield "assets/graph-data.js", f"const wikiGraph = {to_json(self._graph())};\n"
        for name in _ASSETS:
            yield f"assets/{name}", template(f"site/{name}")
        yield self._home()
        if self._has_decisions:
            yield frame.around(decisions.PAGE, "Decisions", self._decisions.page())
        if self._changes:
            title = head("Changes", template("site/changes.txt").strip())
            yield frame.around(events.PAGE, "Changes", title + self._changes)
        yield frame.around(GRAPH, "Graph", template("site/graph.html"))
        for heading, group in self._publication.groups.items():
            main = head(heading, count(len(group), "page")) + listing(group, self.linker, "lists")
            yield frame.around(frame.lists[heading], heading, main)

    def _views(self) -> Iterator[tuple[str, str, int]]:
        yield HOME, "Home", 0
        if self._has_decisions:
            yield decisions.PAGE, "Decisions", len(self._decisions.slots)
        if conflicts := self._decisions.conflicts:
            yield f"{decisions.PAGE}#{section_id(decisions.DISPUTED)}", "Disputed", conflicts
        if self._changes:
            yield events.PAGE, "Changes", 0
        yield GRAPH, "Graph", 0

    def _home(self) -> tuple[str, str]:
        """Render the vault's home note if it has one, and else an overview of its pages."""
        publication, known = self._publication, self._decisions
        disputed = known.holding(known.disputed[:_ON_HOME], "") + known.rival_pages()
        holding = known.holding(known.in_force[:_ON_HOME], "")
        news = (
            section("Disputed", disputed, link(decisions.PAGE, "Both sides"))
            + section("What holds now", holding, link(decisions.PAGE, "All decisions"))
            + section(
                "What changed lately", self._events.lately(_ON_HOME), link(events.PAGE, "More")
            )
        )
        if note := self._home_note():
            return HOME, self._layout.render(note, HOME, news)[0]
        totals = [
            count(sum(map(len, publication.groups.values())), "page"),
            f"{count(len(known.in_force), 'claim')} in force" if known.in_force else "",
            count(known.conflicts, "open conflict") if known.conflicts else "",
        ]
        main = head(publication.title, " · ".join(filter(None, totals))) + news
        for heading, group in sorted(publication.groups.items(), key=lambda g: g[0] == "Sources"):
            ranked = sorted(group, key=lambda e: -len(publication.backlinks.get(e.path, ())))
            more = link(self._frame.lists[heading], f"All {len(group):,}") * bool(group[_ON_HOME:])
            main += section(heading, listing(ranked[:_ON_HOME], self.linker, "", "cards"), more)
        return self._frame.around(HOME, publication.title, main)

    def _home_note(self) -> PublishedPage | None:
        named = {entry.name.lower(): entry for entry in self._publication.entries.values()}
        return next((named[name] for name in _HOME_NOTES if name in named), None)

    def _graph(self) -> dict[str, object]:
        groups = self._publication.groups
        members = [(e, number) for number, group in enumerate(groups.values()) for e in group]
        numbers = {entry.path: number for number, (entry, _) in enumerate(members)}
        nodes = [[self.linker.url(entry.path, ""), entry.title, group] for entry, group in members]
        edges = {
            (min(numbers[a], numbers[b]), max(numbers[a], numbers[b]))
            for a, linking in self._publication.backlinks.items()
            for b in linking
            if a in numbers and b in numbers
        }
        return {"groups": list(groups), "nodes": nodes, "edges": sorted(edges)}
