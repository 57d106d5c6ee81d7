"""Copies each claim's state into its page, current.md and review.md, for people to read.

These copies are called mirrors. No state is ever decided from them.
"""

from contextlib import suppress
from functools import cache, partial

from wikiagent.catalog.change import Change
from wikiagent.catalog.readers import shared_view
from wikiagent.claims import generated_pages, page
from wikiagent.claims.key_summary import KeySummary, stale_mirrors
from wikiagent.claims.ledger import Ledger
from wikiagent.claims.writer import record_link
from wikiagent.errors import WikiError
from wikiagent.markdown import frontmatter
from wikiagent.markdown.sections import with_generated
from wikiagent.templates import template


def refresh(change: Change) -> None:
    """Updates claims' mirror properties, current.md and review.md."""
    view = change.view.whole
    ledger = Ledger(view)
    shared = (
        Ledger(shared_view(view), ledger.clock, ledger.record_index)
        if shared_view(view).restricted
        else ledger
    )
    summary = KeySummary(shared)
    fixes = {}
    for key in summary.flagged("stale"):
        for slot in (slot for slot in ledger.slots_of_key(key) if not slot.problems):
            for judged in slot.history:
                stale = stale_mirrors(ledger, slot, judged, partial(_link, change, ledger))
                if stale:
                    text = view.text(judged.claim.path) or ""
                    text = (page.unmerged(text) if "\n<<<<<<< " in text else None) or text
                    # YAML that cannot be patched must not stop every write to the vault.
                    with suppress(WikiError):
                        fixes[judged.claim.path] = frontmatter.patch(text, stale)

    current, review = generated_pages.bodies(shared, summary, cache(change.link))
    for name, path, body in (
        ("current", view.layout.current, current),
        ("review", view.layout.review, review),
    ):
        if (about := view.page(path)) and about.unreadable:
            continue
        old = view.text(path)
        new = with_generated(template(f"vault/{name}.md") if old is None else old, name, body)
        if new != old:
            fixes[path] = new
    for path, text in fixes.items():
        change.write(path, text)


def _link(change: Change, ledger: Ledger, id: str) -> str:
    found = ledger.unrestricted_claim(id)
    return record_link(change, found[1].claim.path, id) if found else id
