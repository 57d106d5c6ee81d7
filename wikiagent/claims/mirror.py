"""Copies each claim's state into its page, current.md and review.md, for people to read.

These copies are called mirrors. No state is ever decided from them.
"""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache, partial

from wikiagent.catalog.change import Change, link_to
from wikiagent.catalog.readers import shared_view
from wikiagent.catalog.view import View
from wikiagent.claims import generated_pages, page
from wikiagent.claims.key_summary import KeySummary, stale_mirrors
from wikiagent.claims.ledger import Ledger
from wikiagent.claims.writer import claim_link
from wikiagent.errors import WikiError
from wikiagent.markdown import frontmatter
from wikiagent.markdown.links import WIKILINK, parse_link
from wikiagent.markdown.sections import generated, with_generated
from wikiagent.templates import template
from wikiagent.vault.names import stem


def refresh(change: Change) -> None:
    """Updates claims' mirror properties, current.md and review.md."""
    view = change.view.whole
    ledger = Ledger(view)
    shared = _shared(ledger)
    summary = KeySummary(shared)
    fixes = {}
    for key in summary.flagged("stale"):
        for slot in (slot for slot in ledger.slots_of_key(key) if not slot.problems):
            # The clone that has the withheld record knows better.
            for judged in (judged for judged in slot.history if not judged.withheld):
                stale = stale_mirrors(ledger, slot, judged, partial(claim_link, change, ledger))
                if stale:
                    text = view.text(judged.claim.path) or ""
                    text = (page.unmerged(text) if "\n<<<<<<< " in text else None) or text
                    # YAML that cannot be patched must not stop every write to the vault.
                    with suppress(WikiError):
                        fixes[judged.claim.path] = frontmatter.patch(text, stale)

    for name, path, body in _pages(shared, summary):
        old = view.text(path)
        new = with_generated(template(f"vault/{name}.md") if old is None else old, name, body)
        if new != old:
            fixes[path] = new
    for path, text in fixes.items():
        change.write(path, text)


def outdated_pages(ledger: Ledger) -> list[str]:
    """Return those of current.md and review.md that are gone, or list the wrong claims."""
    view, shared = ledger.view.whole, _shared(ledger.whole)
    return [
        path
        for name, path, body in _pages(shared, KeySummary(shared))
        if (old := generated(view.text(path) or "", name)) is None
        or _gist(view, path, old) != _gist(view, path, body)
    ]


def _shared(whole: Ledger) -> Ledger:
    view = shared_view(whole.view)
    return Ledger(view, whole.clock, whole.record_index) if view.restricted else whole


def _pages(shared: Ledger, summary: KeySummary) -> Iterator[tuple[str, str, str]]:
    """Yield the name, path and right generated text of each page that can be written."""
    view = shared.view.whole
    bodies = generated_pages.bodies(shared, summary, cache(partial(link_to, view)))
    paths = {"current": view.layout.current, "review": view.layout.review}
    for (name, path), body in zip(paths.items(), bodies, strict=True):
        if not ((about := view.page(path)) and about.unreadable):
            yield name, path, body


def _gist(view: View, path: str, body: str) -> list[tuple[str, str | None, str]]:
    """Return each line up to its first link, so that an older wording is no fault."""
    gist = []
    for line in filter(None, map(str.strip, body.split("\n"))):
        found = WIKILINK.search(line)
        if found and (link := parse_link(found[0])):
            label = "" if link.label == stem(link.target) else link.label
            gist.append((line[: found.start()], view.resolve(link.target, path), label))
        else:
            gist.append((line, None, ""))
    return gist
