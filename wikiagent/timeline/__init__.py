"""Lists what was said and recorded about a subject, in order of date. It judges nothing."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from wikiagent.catalog.dates import Dates
from wikiagent.search.reader import Reader
from wikiagent.timeline.entry import Selection, TimelineEntry
from wikiagent.timeline.statements import statement_entries

if TYPE_CHECKING:
    from wikiagent.claims.ledger import Ledger


def timeline(
    dates: Dates, reader: Reader, selection: Selection, ledger: "Callable[[], Ledger]"
) -> list[TimelineEntry]:
    """Return the newest entries, oldest first. The ledger is loaded only if there are claims."""
    entries = statement_entries(dates, reader, selection)
    if dates.view.select("SELECT name FROM properties WHERE name = 'key' LIMIT 1"):
        from wikiagent.timeline.claims import with_claims

        entries = with_claims(entries, dates, reader, selection, ledger())
    # The sort is stable, so what has one date stays in the order in which it was written.
    return sorted(entries, key=lambda entry: entry.date)[-selection.limit :]
