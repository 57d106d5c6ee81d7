"""Files an actor's own statement as a source, for a claim that has no other."""

from functools import partial

from wikiagent.catalog.change import Change
from wikiagent.claims.writer import FileNote


def notes(change: Change) -> FileNote:
    """Return the function with which a drafter files the actor's statement as a source."""
    return partial(_file_note, change)


def _file_note(change: Change, title: str, text: str, scope: str, private: bool) -> str:
    from wikiagent.sources.add import Filing, add_source
    from wikiagent.sources.incoming import from_bytes

    name = f"note-{change.today}.md"
    # The words were checked for credentials when they were given.
    incoming = from_bytes(text.encode(), name, origin="statement", allow_secret=True)
    filing = Filing(title, scope or None, private=private, new=True)
    page = add_source(change, incoming, filing).page
    # The index shows a summary with no state, so this one must not assert the value.
    change.revise(
        page, properties={"summary": f"What {change.vault.actor} stated on {change.today}."}
    )
    return page
