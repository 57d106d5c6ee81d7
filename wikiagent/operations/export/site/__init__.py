"""Exports a static site that works from a folder, with no server and no network."""

import json
import posixpath
from collections.abc import Iterator
from html import escape

from wikiagent.catalog.parallel import spread
from wikiagent.claims.state_types import LIVE
from wikiagent.operations.export.linking import Linker, slug
from wikiagent.operations.export.publication import Publication, PublishedPage
from wikiagent.operations.export.site import timeline
from wikiagent.operations.export.site.parts import badge, count, link, listing, section
from wikiagent.operations.export.site.render import Rendered, render
from wikiagent.templates import template
from wikiagent.vault.names import legal_name

_ASSETS = ("site.css", "search.js", "graph.js")
_ON_HOME = 6


def files(publication: Publication) -> Iterator[tuple[str, bytes]]:
    site = _Site(publication)
    for path, text in site.texts():
        yield path, text.encode()
    yield from site.linker.files()


def _render_page(page: tuple[str, str]) -> Rendered:
    """Render a page, given as its Markdown and its title. Runs in a worker."""
    return render(*page)


class _Site:
    def __init__(self, publication: Publication) -> None:
        self._publication = publication
        self._entries = publication.entries
        self.linker = Linker(
            publication, {p: f"pages/{e.name}.html" for p, e in self._entries.items()}
        )
        self._lists: dict[str, str] = {}
        for heading in publication.groups:
            place = f"lists/{legal_name(heading, 'slug')}.html"
            while place in self._lists.values():
                place = place.removesuffix(".html") + "_.html"
            self._lists[heading] = place
        self._group = {e.path: h for h, entries in publication.groups.items() for e in entries}
        self._slots = {claim.path: h for h in publication.histories for claim in h}

    def texts(self) -> Iterator[tuple[str, str]]:
        entries, searchable = self._entries.values(), []
        bodies = ((self.linker.body(entry.path), entry.title) for entry in entries)
        rendered = spread(_render_page, bodies, len(entries))
        for body, entry in zip(rendered, entries, strict=True):
            yield self._page(entry, body)
            names = (
                w for name in ("aliases", "tags") for w in self._publication.words(entry.path, name)
            )
            state = "" if entry.state == "current" else entry.state
            row = [self.linker.url(entry.path, ""), entry.title, entry.type, state, " ".join(names)]
            lead = "" if entry.summary in body.words else f"{entry.summary} "
            searchable.append(_json([*row, lead + body.words]))
        yield "assets/search-data.js", "wikiPages([\n" + ",\n".join(searchable) + "\n]);\n"
        yield "assets/graph-data.js", f"const wikiGraph = {_json(self._graph())};\n"
        for name in _ASSETS:
            yield f"assets/{name}", template(f"site/{name}")
        yield self._home()
        yield self._decisions()
        yield self._in_layout("graph.html", "Graph", template("site/graph.html"), style="wide")
        for heading, group in self._publication.groups.items():
            head = _head(heading, count(len(group), "page"))
            yield self._in_layout(
                self._lists[heading], heading, head + listing(group, self.linker, "lists")
            )

    def _in_layout(
        self,
        place: str,
        title: str,
        main: str,
        aside: str = "",
        *,
        style: str = "",
        under: str = "",
    ) -> tuple[str, str]:
        """Wraps a page's content in the site's layout, and returns its path and HTML.

        `under` is the place in the navigation that the page belongs to.
        """
        publication, root = self._publication, "../" * place.count("/")

        def item(to: str, words: str, number: int = 0) -> str:
            here = ' aria-current="page"' if to == (under or place) else ""
            tally = f"<span>{number:,}</span>" if number else ""
            return f'<a href="{escape(root + to)}"{here}>{escape(words)}{tally}</a>'

        views = item("index.html", "Overview")
        views += item(timeline.PAGE, "Decisions", len(publication.histories)) + item(
            "graph.html", "Graph"
        )
        groups = (item(self._lists[h], h, len(group)) for h, group in publication.groups.items())
        return place, template(
            "site/page.html",
            language=publication.view.settings.languages[0]
            if publication.view.settings.languages
            else "",
            title=escape(title if title == publication.title else f"{title} · {publication.title}"),
            site=escape(publication.title),
            root=root,
            views=views,
            groups="".join(groups),
            style=style,
            main=main,
            aside=aside,
        )

    def _page(self, entry: PublishedPage, body: Rendered) -> tuple[str, str]:
        publication, linker = self._publication, self.linker
        place = linker.places[entry.path]
        folder, root = posixpath.dirname(place), "../" * place.count("/")
        facts = [entry.type.capitalize(), entry.updated and f"Updated {entry.updated}"]
        facts += [f"#{tag.lstrip('#')}" for tag in publication.words(entry.path, "tags")]
        lead = "" if body.words.startswith(entry.summary.rstrip("…")) else entry.summary
        main = f'<p class="facts">{escape(" · ".join(filter(None, facts)))}</p>\n'
        main += _head(entry.title, lead)
        if entry.state != "current":
            words, others = publication.state_notice(entry.path)
            links = ", ".join(link(linker.url(p, folder), self._entries[p].title) for p in others)
            main += (
                f'<p class="notice {entry.state}"><strong>{escape(words)}</strong> {links}</p>\n'
            )
        main += f"<article>\n{body.html}</article>\n"

        contents = "".join(
            f"<li>{link(f'#{anchor}', words)}</li>" for anchor, words in body.headings
        )
        aside = (
            section("On this page", f'<ul class="plain">{contents}</ul>')
            if body.headings[1:]
            else ""
        )
        linking = (self._entries[path] for path in publication.backlinks.get(entry.path, ()))
        aside += section("Linked from", listing(linking, linker, folder, "plain"))
        if history := self._slots.get(entry.path):
            aside += f"<p>{link(root + timeline.url(history[-1]), 'Show in the timeline')}</p>"
        elif not entry.is_record:
            node = f"{root}graph.html#{linker.url(entry.path, '')}"
            aside += f"<p>{link(node, 'Show in the graph')}</p>"
        under = timeline.PAGE if entry.is_record else self._lists[self._group[entry.path]]
        return self._in_layout(place, entry.title, main, aside, under=under)

    def _home(self) -> tuple[str, str]:
        publication, linker = self._publication, self.linker
        pages = [entry for entry in self._entries.values() if not entry.is_record]
        histories = sorted(publication.histories, key=lambda h: h[-1].recorded or "", reverse=True)
        disputed = [h for h in histories if timeline.state_of(h) == "conflict"]
        in_force = [h for h in histories if timeline.state_of(h) in ("current", "review")]
        totals = [
            count(len(pages), "page"),
            f"{count(len(in_force), 'claim')} in force" if in_force else "",
        ]
        totals.append(count(len(disputed), "open conflict") if disputed else "")
        main = _head(publication.title, " · ".join(filter(None, totals)))

        rows = []
        for history in disputed[:_ON_HOME] + in_force[:_ON_HOME]:
            values = dict.fromkeys(c.value for c in history if c.state in LIVE)
            old = [c.value for c in history if c.state == "superseded" and c.value not in values]
            rows.append(
                f'<li><a href="{escape(timeline.url(history[-1]))}">'
                f"<span>{timeline.name(history[-1])}</span>"
                f'<span class="value">{" <i>or</i> ".join(map(escape, values))}'
                + (f" <del>{escape(old[-1])}</del>" if old else "")
                + f"</span>{badge(timeline.state_of(history))}</a></li>\n"
            )
        table = f'<ul class="holding">{"".join(rows)}</ul>' if rows else ""
        main += section("What holds now", table, link(timeline.PAGE, "All timelines"))
        for heading, group in sorted(
            publication.groups.items(), key=lambda item: item[0] == "Sources"
        ):
            ranked = sorted(group, key=lambda e: -len(publication.backlinks.get(e.path, ())))
            more = link(self._lists[heading], f"All {len(group):,}") if group[_ON_HOME:] else ""
            main += section(heading, listing(ranked[:_ON_HOME], linker, "", "cards"), more)
        return self._in_layout("index.html", publication.title, main, style="wide")

    def _decisions(self) -> tuple[str, str]:
        publication = self._publication
        groups: dict[str, list[str]] = {"Open conflicts": [], "In force": [], "Not in force": []}
        for history in publication.histories:
            state = timeline.state_of(history)
            if state == "conflict":
                heading = "Open conflicts"
            else:
                heading = "In force" if state in LIVE else "Not in force"
            groups[heading].append(timeline.timeline(history, publication, self.linker))
        for pair in publication.ledger.relations.disputes():
            rivals = [self._entries[path] for path in pair if path in self._entries]
            groups["Open conflicts"].append(listing(rivals, self.linker, "", "cards"))
        main = _head("Decisions", template("site/decisions.txt").strip())
        main += (
            "".join(section(h, "".join(slots)) for h, slots in groups.items()) or "<p>None yet.</p>"
        )
        return self._in_layout(timeline.PAGE, "Decisions", main, style="wide")

    def _graph(self) -> dict[str, object]:
        groups = list(self._publication.groups)
        numbers = {path: number for number, path in enumerate(self._group)}
        nodes = [
            [self.linker.url(path, ""), self._entries[path].title, groups.index(group)]
            for path, group in self._group.items()
        ]
        edges = {
            (min(numbers[a], numbers[b]), max(numbers[a], numbers[b]))
            for a, linking in self._publication.backlinks.items()
            for b in linking
            if a in numbers and b in numbers
        }
        return {"groups": groups, "nodes": nodes, "edges": sorted(edges)}


def _head(title: str, lead: str) -> str:
    heading = f'<h1 id="{slug(title)}" dir="auto">{escape(title)}</h1>\n'
    return heading + (f'<p class="lead" dir="auto">{escape(lead)}</p>\n' if lead else "")


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")
