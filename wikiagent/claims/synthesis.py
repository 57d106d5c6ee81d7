"""Remembers what a page's synthesis was written from, and tells what has come since.

The page's `written_from` lists a short hash for each source and claim that bore on it then.
"""

from collections.abc import Iterator
from hashlib import sha256
from typing import NamedTuple

from wikiagent.catalog.change import Change
from wikiagent.catalog.dates import Dates
from wikiagent.catalog.readers import shared_view
from wikiagent.catalog.sources import source_at
from wikiagent.catalog.view import View
from wikiagent.claims.ledger import Ledger
from wikiagent.claims.state import Slot
from wikiagent.claims.subjects import Subjects
from wikiagent.markdown.citations import WRITTEN_FROM, cited_lines
from wikiagent.markdown.escape import one_line
from wikiagent.markdown.frontmatter import strings
from wikiagent.markdown.sections import lead_span
from wikiagent.text.dates import is_later

OVERVIEWS = ("analysis", "topic")
"""Types of page that are a synthesis, whoever wrote them."""
_TOLD = {"current": "is", "conflict": "is disputed:", "review": "needs review:"}


class Ground(NamedTuple):
    """A source, or a claim in one state, that bears on a page."""

    token: str
    path: str
    words: str
    day: str
    """When it came into the vault."""
    held: tuple[str, ...] = ()
    """For a claim that has ended, the tokens that it may have had while it held."""


class Syntheses:
    """Compares pages with what bears on them, as far as a view's reader may know."""

    def __init__(self, view: View) -> None:
        self._view, self._ledger = view, Ledger(view)
        self._subjects, self._dates = Subjects(self._ledger), Dates(view)

    def news(self, path: str) -> list[Ground]:
        """Return what bears on a page and came after its synthesis was written."""
        view, page = self._view, self._view.page(path)
        if not page:
            return []
        listed = view.meta(path).get(WRITTEN_FROM)
        if listed is None:
            # Written by hand or by an earlier release, it remembers only its day.
            return [g for g in self.grounds(path) if page.updated and g.day > page.updated[:10]]
        known, shared = set(" ".join(strings(listed)).split()), shared_view(view)
        grounds = self.grounds(path)
        # A page that all can read is never written from what they cannot.
        usable = (g for g in grounds if shared.hides(path) or not shared.hides(g.path))
        new = [g for g in usable if g.token not in known and _tells_more(g, known)]
        return [g for g in new if not self._is_background(g, grounds, known)]

    def _is_background(self, ground: Ground, grounds: list[Ground], known: set[str]) -> bool:
        """Tell whether all of a new source was written before one that the page drew on."""
        source = source_at(self._view, ground.path)
        if not source or any(version.sha256[:6] in known for version in source.earlier):
            return False
        used = filter(None, (source_at(self._view, g.path) for g in grounds if g.token in known))
        dates, text = self._dates, source.latest.text
        last = dates.at(text, 0) and dates.last(text)
        return any(is_later(dates.at(each.latest.text, 0), last) for each in used)

    def grounds(self, path: str) -> list[Ground]:
        """Return a page's claims and sources. An overview also has those of the pages it links."""
        view, ledger = self._view, self._ledger
        linked = dict.fromkeys(edge.dest for edge in view.links_from(path) if edge.dest)
        slots = self._subjects.slots(path)
        slots += [found[0] for found in map(ledger.claim_at, linked) if found]
        if self._is_freehand(path):
            for other in [p for p in linked if view.meta(p).keys().isdisjoint(("sha256", "seal"))]:
                slots += self._subjects.slots(other)
                linked |= {e.dest: None for e in view.links_from(other) if e.dest and e.prop}
        found = [ground for slot in slots for ground in _of_slot(slot)]
        for source in filter(None, (source_at(view, other) for other in linked)):
            if (page := view.page(source.page)) and source.origin != "statement":
                day = str(view.meta(page.path).get("created", ""))[:10]
                found.append(Ground(source.latest.sha256[:6], page.path, page.title, day))
        return list({ground.token: ground for ground in found}.values())

    def _is_freehand(self, path: str) -> bool:
        """Tell whether a page is an overview that draws on other pages, not on cited lines."""
        page, text = self._view.page(path), self._view.text(path) or ""
        is_overview = page and page.type in OVERVIEWS and "question" not in self._view.meta(path)
        return bool(is_overview) and not has_lead(text)


def _tells_more(ground: Ground, known: set[str]) -> bool:
    """Tell news from an old value that was filed afterwards, and that the page never gave."""
    return not ground.held or not known.isdisjoint(ground.held)


def has_lead(text: str) -> bool:
    """Tell whether a page opens with cited prose."""
    return any(cited_lines(text[slice(*lead_span(text))]))


def remember_grounds(change: Change, paths: list[str]) -> None:
    """Note on each page that its synthesis takes account of all that bears on it now."""
    view = change.view
    shared, own = shared_view(view), Syntheses(view)
    tokens = {
        path: " ".join(
            sorted(
                ground.token
                for ground in own.grounds(path)
                if shared.hides(path) or not shared.hides(ground.path)
            )
        )
        for path in paths
        if view.meta(path)
    }
    for path, listed in tokens.items():
        if listed or WRITTEN_FROM in change.view.meta(path):
            # A list, so that two clones' values merge.
            change.revise(path, properties={WRITTEN_FROM: [listed or "none"]})


def _of_slot(slot: Slot) -> Iterator[Ground]:
    """Yield each value of a slot once for its state, so that corroboration is no news."""
    seen = set()
    for judged in slot.history:
        claim, state = judged.claim, judged.state
        is_restated = not judged.live and slot.upholders(claim)
        if state in ("proposed", "rejected") or is_restated or (claim.value, state) in seen:
            continue
        seen.add((claim.value, state))
        value = one_line(claim.value, 80)
        told = f"{_TOLD[state]} {value}" if state in _TOLD else f"{value} is {state}"
        held = tuple(_token(claim.id, each) for each in _TOLD if state == "expired")
        day = max([claim.recorded, *(verdict.recorded for verdict in judged.verdicts)])[:10]
        words = f"{claim.key}{' ' if state in _TOLD else ': '}{told}"
        yield Ground(_token(claim.id, state), claim.path, words, day, held)


def _token(id: str, state: str) -> str:
    return sha256(f"{id} {state}".encode()).hexdigest()[:6]
