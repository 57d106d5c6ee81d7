"""Says when a claim's evidence was written. That, not the claim's start, decides what is later."""

from wikiagent.catalog.dates import Dates
from wikiagent.catalog.quoting import quotable_or_empty
from wikiagent.catalog.sources import source_at
from wikiagent.claims import times
from wikiagent.claims.quotes import Quotable
from wikiagent.claims.record import Claim
from wikiagent.claims.relations import page_of


def evidence_date(dates: Dates, claim: Claim) -> str:
    """Return the date of a claim's `--from`, else of the passage that it quotes, else its own."""
    if claim.valid_from:
        return times.day(claim.valid_from, claim.periods)
    return quote_date(dates, claim) or claim.recorded[:10]


def quote_date(dates: Dates, claim: Claim) -> str | None:
    """Return the date of the passage that a claim quotes or, with no quote, of its source.

    Words that a source repeats, as running minutes do, have the date of their last saying.
    """
    view = dates.view
    found: list[str | None] = []
    for target in claim.sources:
        if not (path := view.resolve(target.partition("#")[0], claim.path)):
            continue
        if source := source_at(view, page_of(view, path)):
            quoted = (v for v in source.versions if v.sha256 == claim.source_sha256)
            path = next(quoted, source.latest).text
        if claim.quote:
            places = Quotable(quotable_or_empty(view, path)).find_all(claim.quote)
            found += [dates.at(path, place.first) for place in places]
        else:
            found.append(dates.at(path, 0))
    return max(filter(None, found), default=None)
