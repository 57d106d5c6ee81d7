"""`timeline`: the dated statements and claims about a subject, or all those of a period."""

from dataclasses import dataclass, replace

from wikiagent.catalog.sources import readable_path
from wikiagent.operations.query.search import check_limit, corrections, scope_notices
from wikiagent.operations.query.session import Session, with_session
from wikiagent.search.filters import periods
from wikiagent.search.question import read_question
from wikiagent.timeline import timeline as entries_of
from wikiagent.timeline.entry import Selection, TimelineEntry
from wikiagent.vault import Vault


@dataclass(frozen=True)
class Timeline:
    subject: str
    entries: list[TimelineEntry]
    """Oldest first."""
    more: bool
    """Whether the limit left out earlier entries."""
    corrections: dict[str, str]
    notices: list[str]


def timeline(
    vault: Vault, subject: str, since: str | None, until: str | None, scope: str | None, limit: int
) -> Timeline:
    check_limit(limit)
    first, last = periods(since, until, vault.settings)

    def read(session: Session) -> Timeline:
        view, notices = session.view, scope_notices(session.view, scope)
        request = session.engine.parse(subject) if subject.strip() else None
        if request and not request.terms:
            return Timeline(subject, [], False, {}, notices)
        reader = session.engine.reader
        asked = read_question(request, reader, view.settings.languages) if request else None
        selection = Selection(asked, first, last, scope or "", limit + 1)
        found = entries_of(session.dates, reader, selection, lambda: session.states.ledger)
        shown = [each if each.key else _as_shown(session, each) for each in found[-limit:]]
        corrected = corrections(request) if request else {}
        return Timeline(subject, shown, len(found) > limit, corrected, notices)

    return with_session(vault, False, read)


def _as_shown(session: Session, said: TimelineEntry) -> TimelineEntry:
    """Return a statement with its state, and in the file that a person would open."""
    place = said.page, said.path, said.line
    state = session.states.state_of(*place, said.line + said.text.count("\n"))
    return replace(said, state=state, path=readable_path(session.view, *place, said.text))
