"""Keeps what people see in Obsidian in step with the rules. Nothing is ever decided by it."""

from contextlib import suppress
from functools import cache, partial

from wikiagent.catalog.change import Change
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
    shared = Ledger(view.shared, ledger.clock, ledger.register) if view.shared.hidden else ledger
    survey = KeySummary(shared)
    fixes = {}
    for key in survey.flagged("stale"):
        for slot in (slot for slot in ledger.slots(key) if not slot.problems):
            for standing in slot.standings:
                stale = stale_mirrors(ledger, slot, standing, partial(_link, change, ledger))
                if stale:
                    text = view.text(standing.claim.path) or ""
                    text = (page.unmerged(text) if "\n<<<<<<< " in text else None) or text
                    # YAML that cannot be patched must not stop every write to the vault.
                    with suppress(WikiError):
                        fixes[standing.claim.path] = frontmatter.patch(text, stale)

    current, review = generated_pages.bodies(shared, survey, cache(change.link))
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
    found = ledger.locate(id)
    return record_link(change, found[1].claim.path, id) if found else id
