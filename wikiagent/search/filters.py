"""Narrow a search by type, tag, scope, date or state."""

import time
from collections.abc import Sequence
from typing import NamedTuple

from tantivy import FieldType, Occur, Query

from wikiagent.errors import WikiError
from wikiagent.search import store
from wikiagent.vault.settings import CLAIM_TYPES, Settings

STATES = (
    "current", "superseded", "conflict", "proposed", "rejected", "scheduled", "expired",
    "retracted", "review",
)  # fmt: skip

Condition = tuple[Occur, Query]


class Filters(NamedTuple):
    """The limits that a caller puts on a search.

    A page must have one of `types` and all of `tags`. `since` and `until` are inclusive.
    """

    types: Sequence[str] = ()
    tags: Sequence[str] = ()
    scope: str | None = None
    since: str | None = None
    until: str | None = None
    states: Sequence[str] = ()


def conditions(filters: Filters, settings: Settings) -> list[Condition]:
    """Checks the filters, and turns them into conditions for the index.

    States are left to the caller, since they depend on other pages and on the time.
    """
    for state in filters.states:
        if state not in STATES:
            raise WikiError("usage", f"'{state}' is not a state. Use one of {', '.join(STATES)}.")
    wanted = [[store.label("tag", "".join(store.levels(tag)[-1:]))] for tag in filters.tags]
    wanted += [[store.label("scope", level)] for level in store.levels(filters.scope or "")[-1:]]
    if filters.types:
        words = {type.lower() for type in filters.types}
        spellings = (*settings.types.items(), *settings.type_names.items())
        words |= {type for type, word in spellings if word.lower() in words}
        wanted.append([store.label("type", word) for word in sorted(words)])
    queries = [store.any_of("labels", labels) for labels in wanted]
    if filters.since or filters.until:
        since, until = periods(filters.since, filters.until, settings)
        first, last = store.day_number(since) or 1, _last_day(until)
        queries.append(_written_between(first, last))
    return [(Occur.Must, query) for query in queries]


def periods(since: str | None, until: str | None, settings: Settings) -> tuple[str, str]:
    """Checks `--since` and `--until`, and returns each as a year, a month, a day or ""."""
    first, last = _period(since, settings), _period(until, settings)
    if first[: len(last)] > last:
        raise WikiError("usage", f"--since {since} is after --until {until}.")
    return first, last


def not_after(period: str) -> Condition:
    """Returns the condition that a passage is undated, or has a line of this period or earlier."""
    last = _last_day(period)
    only_later = [
        (Occur.Must, _between("day", last + 1, max(last + 1, _today()))),
        (Occur.MustNot, _between("day", 1, last)),
    ]
    return Occur.MustNot, Query.boolean_query(only_later)


def dated_since(period: str, *, after: bool = False) -> Condition:
    """Returns the condition that a passage has a line of this period or later, or `after` it."""
    first = _last_day(period) + 1 if after else store.day_number(period)
    return Occur.Must, _between("day", first, max(first, _today()))


def _written_between(first: int, last: int) -> Query:
    """Builds the query for passages of these days. An undated one goes by its page's date."""
    today = _today()
    undated = [
        (Occur.Must, _between("else_day", first, last)),
        (Occur.MustNot, _between("day", 1, today)),
    ]
    either = [Query.boolean_query(undated)]
    either += [_between("day", first, min(last, today))] if first <= today else []
    return Query.boolean_query([(Occur.Should, query) for query in either])


def _between(field: str, first: int, last: int) -> Query:
    return Query.range_query(store.schema(), field, FieldType.Integer, first, last)


def _last_day(period: str) -> int:
    """Returns a period's end as the index numbers days. Padding takes in all of a month or year."""
    return int(period.replace("-", "").ljust(8, "9"))


def _today() -> int:
    return int(time.strftime("%Y%m%d"))


def applying_in(scope: str) -> Condition:
    """Returns the condition that a page has no scope, or one above or within `scope`."""
    levels = store.levels(scope)
    labels = [store.label("in", level) for level in ("", *levels)]
    return Occur.Must, store.any_of(
        "labels", labels + [store.label("scope", s) for s in levels[-1:]]
    )


def not_quoting() -> Condition:
    """Returns the condition that a passage does more than quote another file."""
    return Occur.MustNot, store.any_of("labels", [store.REPEATS])


def only_claims() -> Condition:
    """Returns the condition that a passage belongs to a decision or a fact."""
    return Occur.Must, store.any_of("labels", [store.label("type", t) for t in CLAIM_TYPES])


def among(pages: Sequence[str]) -> Condition:
    """Returns the condition that a passage belongs to one of these pages."""
    return Occur.Must, store.any_of("page", list(map(store.digest, pages)))


def _period(text: str | None, settings: Settings) -> str:
    """Returns a year, a month or a day in ISO form."""
    from wikiagent.text.dates import parse_period

    if not text or (len(text) == 4 and text.isdecimal()):
        return text or ""
    period = parse_period(text, settings.languages)
    if period is None:
        raise WikiError("bad-date", f"'{text}' is not a date. Write 2026-03-04, 2026-03 or 2026.")
    return period
