"""Holds a change to the access matrix."""

from wikiagent.catalog.change import Change
from wikiagent.errors import Refused
from wikiagent.vault.access import Level, Subject, level


def check(change: Change) -> bool:
    """Refuses edits that the actor may not make. True if the log must not name the subject."""
    view, access = change.view, change.settings.access
    for path in change.edits if access.values else ():
        if change.layout.kind(path) == "page":
            page = view.whole.page(path)
            subject = Subject(path, page.type, page.scope) if page else Subject(path)
            if path in change.hidden or level(access, change.vault.actor, subject) < Level.WRITE:
                raise Refused(
                    "denied",
                    f"{change.vault.actor} may not make this change. See [access] in wiki.toml.",
                )
    return not view.shared.hidden.isdisjoint(change.edits)
