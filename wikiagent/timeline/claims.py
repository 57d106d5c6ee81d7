"""Adds to a timeline what was recorded: each claim at the date of its evidence."""

from collections.abc import Iterator

from wikiagent.catalog.dates import Dates
from wikiagent.claims import keys
from wikiagent.claims.evidence_date import evidence_date
from wikiagent.claims.key_summary import KeySummary
from wikiagent.claims.ledger import Ledger
from wikiagent.claims.quotes import bare
from wikiagent.claims.state import JudgedClaim, Slot
from wikiagent.claims.times import FOREVER
from wikiagent.search.filters import only_claims
from wikiagent.search.reader import Reader
from wikiagent.text import scopes
from wikiagent.timeline.entry import Event, Selection, TimelineEntry


def with_claims(
    statements: list[TimelineEntry],
    dates: Dates,
    reader: Reader,
    selection: Selection,
    ledger: Ledger,
) -> list[TimelineEntry]:
    """Return the statements and the claims, less each statement that a claim quotes."""
    recorded: list[TimelineEntry] = []
    for latest, key in _keys(reader, selection, ledger):
        days = sorted(entry.date for entry in recorded)
        enough = len(days) >= selection.limit and days[-selection.limit] >= latest
        if enough or latest < selection.since:
            break
        for slot in ledger.slots_of_key(key):
            if _applies(slot, selection):
                entries = (e for each in slot.history for e in _entries(dates, ledger, slot, each))
                recorded += [entry for entry in entries if selection.covers(entry.date)]

    def is_recorded(said: TimelineEntry) -> bool:
        same = (e for e in recorded if e.quote and (e.date, e.title) == (said.date, said.title))
        return any(bare(entry.quote) in bare(said.text) for entry in same)

    return [said for said in statements if not is_recorded(said)] + recorded


def _keys(reader: Reader, selection: Selection, ledger: Ledger) -> list[tuple[str, str]]:
    """Return the keys that may have entries, newest first, each with its last possible date."""
    summary = KeySummary(ledger)
    latest = dict.fromkeys(ledger.all_keys(), "")
    for row in summary.rows():
        key = ledger.record_index.canonical(row.key)
        if key in latest:
            latest[key] = max(latest[key], row.recorded[:10], row.start)
    # Only live claims have rows.
    unsure = {*summary.flagged("proposed", "ended"), *(k for k, day in latest.items() if not day)}
    wanted = set(latest)
    if selection.subject:
        matches = reader.every([*selection.conditions(), only_claims()])
        pages = (match.read().page for match in {m.page: m for m in matches}.values())
        wanted.intersection_update(map(ledger.record_index.key_at, pages))
    return sorted(
        ((FOREVER if key in unsure else latest[key], key) for key in wanted), reverse=True
    )


def _applies(slot: Slot, selection: Selection) -> bool:
    """Tell whether a slot is of the scope, or one above or within it, and on the subject."""
    asked, own = keys.identity(selection.scope), slot.address.scope
    if not scopes.are_related(own, asked):
        return False
    claims = (judged.claim for judged in slot.history)
    texts = (" ".join((c.key, c.scope, c.value, c.quote, *c.about)) for c in claims)
    return any(selection.is_named_in([text]) for text in texts)


def _entries(
    dates: Dates, ledger: Ledger, slot: Slot, judged: JudgedClaim
) -> Iterator[TimelineEntry]:
    """Yield a claim's entry, and one for each verdict that turned it down."""
    view, claim = ledger.view, judged.claim

    def values(ids: tuple[str, ...]) -> list[str]:
        return list(dict.fromkeys(slot.by_id[id].claim.value for id in ids if id in slot.by_id))

    took_effect = judged.start != FOREVER
    replaces = [v for v in values(claim.supersedes) if v != claim.value and took_effect]
    disputes = values(judged.contradicted_by)
    event: Event = "disputed" if disputes else "replaced" if replaces else "learned"
    source = next(filter(None, map(view.page, ledger.sources(claim))), None)
    entry = TimelineEntry(
        evidence_date(dates, claim),
        event if took_effect else "proposed",
        claim.value,
        claim.path,
        view.property_line(claim.path, "value"),
        claim.path,
        source.title if source else "",
        state=judged.state,
        key=claim.key,
        scope=claim.scope,
        quote=claim.quote if source else "",
        replaces=replaces,
        disputes=disputes,
    )
    yield entry
    for verdict in judged.verdicts:
        if verdict.done != "accepted":
            yield TimelineEntry(
                verdict.recorded[:10], verdict.done, claim.value, verdict.path, 1, verdict.path, "",
                state=judged.state, key=claim.key, scope=claim.scope,
            )  # fmt: skip
