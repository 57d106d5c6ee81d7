"""Lists what happened in order of date: a page's timeline, and what changed in the whole wiki.

Every entry is made of what the site publishes anyway. `wiki timeline` also quotes the parts of a
source that no page cites, and so cannot be used here.
"""

from collections.abc import Iterable, Iterator
from heapq import nlargest
from html import escape
from itertools import groupby

from wikiagent.catalog.dates import Dates
from wikiagent.claims.report import ClaimInfo
from wikiagent.markdown.escape import one_line
from wikiagent.operations.export.linking import Linker, url_escape
from wikiagent.operations.export.publication import Publication, PublishedPage
from wikiagent.operations.export.site.citations import Citations
from wikiagent.operations.export.site.decisions import Decisions, day, name
from wikiagent.operations.export.site.parts import badge, link

PAGE = "changes.html"

_Event = tuple[str, str]
"""A date, and HTML that says what happened."""


class Events:
    def __init__(
        self, publication: Publication, linker: Linker, citations: Citations, decisions: Decisions
    ) -> None:
        self._publication, self._linker = publication, linker
        self._citations, self._decisions = citations, decisions
        self._dates = Dates(publication.view)
        self._by_id = {claim.id: claim for claim in publication.claims.values()}

    def timeline(self, path: str, folder: str) -> str:
        """Render a page's claims and the passages that it cites, if they span several dates."""
        slots = self._decisions.about.get(path, ())
        events = [self._claim(claim, folder) for slot in slots for claim in reversed(slot.claims)]
        events += self._passages(path, folder)
        return _by_date(events) if len({date for date, _ in events if date}) > 1 else ""

    def lately(self, most: int) -> str:
        """Render the latest changes: claims when recorded, and pages when last updated."""
        claims = nlargest(most, self._by_id.values(), key=lambda claim: claim.recorded or "")
        events = [((c.recorded or "")[:10], self._claim(c, "", dated=True)[1]) for c in claims]
        pages = (e for e in self._publication.entries.values() if not e.is_record)
        newest = nlargest(most, pages, key=lambda entry: (entry.updated, entry.type == "source"))
        events += map(self._update, newest)
        return _by_date(nlargest(most, events, key=lambda event: event[0]))

    def _claim(self, claim: ClaimInfo, folder: str, *, dated: bool = False) -> _Event:
        decisions = self._decisions
        older = (self._by_id[id] for id in claim.supersedes if id in self._by_id)
        replaced = ", ".join(decisions.value(c, folder) for c in older if c.value != claim.value)
        broken = decisions.slot_of[claim.path].state == "broken"
        return day(claim), (
            f'{name(claim)} <span class="value">{decisions.value(claim, folder)}</span>'
            + (f", replacing {replaced}" if replaced else "")
            + (
                f", from {day(claim)}"
                if dated and day(claim) != (claim.recorded or "")[:10]
                else ""
            )
            + f" {badge('broken' if broken else claim.state)}"
        )

    def _passages(self, path: str, folder: str) -> Iterator[_Event]:
        view, entries = self._publication.view, self._publication.entries
        for passage in self._citations.cited_by.get(path, ()):
            date = self._dates.at(view.layout.text_path(passage.version), passage.line)
            url = f"{self._linker.url(passage.source, folder)}#{url_escape(passage.id)}"
            source = link(url, entries[passage.source].title)
            state = self._citations.state(passage)
            words = f"<q>{escape(one_line(passage.words, 240))}</q> <small>{source}</small>"
            yield date or "", words + ("" if state == "current" else f" {badge(state)}")

    def _update(self, entry: PublishedPage) -> _Event:
        created = "".join(self._publication.words(entry.path, "created"))[:10]
        what = f"New {entry.type or 'page'}" if created == entry.updated else "Updated"
        page = link(self._linker.url(entry.path, ""), entry.title)
        return entry.updated, f"{page} <small>{escape(what)}</small>"


def _by_date(events: Iterable[_Event]) -> str:
    """Render the events that have a date, newest first."""
    ordered = sorted((e for e in events if e[0]), key=lambda event: event[0], reverse=True)
    days = "".join(
        f"<dt>{escape(date)}</dt>" + "".join(f"<dd>{html}</dd>" for _, html in group) + "\n"
        for date, group in groupby(ordered, key=lambda event: event[0])
    )
    return days and f'<dl class="events">\n{days}</dl>\n'
