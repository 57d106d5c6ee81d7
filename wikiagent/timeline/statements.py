"""Finds the dated statements about a subject, reading the newest files first."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from tantivy import Occur

from wikiagent.catalog.dates import Dates
from wikiagent.catalog.quoting import quotable_or_empty
from wikiagent.catalog.sources import source_at
from wikiagent.catalog.view import Page
from wikiagent.markdown.items import ancestors, items
from wikiagent.markdown.links import links_to_words
from wikiagent.markdown.struck import without_struck
from wikiagent.search import store
from wikiagent.search.reader import Reader
from wikiagent.search.retelling import retells
from wikiagent.sources.text import body_of
from wikiagent.text import cues
from wikiagent.text.words import split
from wikiagent.timeline.entry import Selection, TimelineEntry

_A_DAY = 3
"""The most statements on a subject that one file gives for one date."""
_TELLING = 4
"""With fewer words, a statement is shown only for want of a longer one."""


class _Worth(NamedTuple):
    """Why a statement is chosen over others of its file and date. The earlier field counts more."""

    on_subject: bool = False
    """It names the subject, or stands under something that does, other than the title."""
    settles: bool = False
    names_it: bool = False
    touches_it: bool = False
    is_telling: bool = False


def statement_entries(dates: Dates, reader: Reader, selection: Selection) -> list[TimelineEntry]:
    """Return at least the newest `limit` statements. With no subject, one for a file and a date."""
    view = dates.view
    conditions = selection.conditions()
    if not selection.subject:
        conditions.append((Occur.Must, store.any_of("number", [0])))
    found: list[TimelineEntry] = []
    for last_day, match in reader.newest_pages(conditions, store.day_number(selection.since)):
        days = sorted(store.day_number(entry.date) for entry in found)
        if len(days) >= selection.limit and days[-selection.limit] >= last_day:
            break
        page = view.page(match.read().page)
        if page and not retells(page, view.meta(page.path)):
            found += _in_page(dates, page, selection)
    return sorted(found, key=lambda entry: (entry.page, entry.line))


def _in_page(dates: Dates, page: Page, selection: Selection) -> Iterator[TimelineEntry]:
    source = source_at(dates.view, page.path)
    path = source.latest.text if source else page.path
    text = without_struck(quotable_or_empty(dates.view, path))
    body = body_of(dates.view.meta(page.path) if source else {}, text)
    found = items(text)

    @cache
    def words(at: int) -> str:
        return links_to_words(found[at].text)

    by_date: dict[str, list[tuple[_Worth, int]]] = defaultdict(list)
    for at, item in enumerate(found):
        date = dates.at(path, item.line)
        if item.kind in ("heading", "code") or item.line not in body or item.text[:4] == "<!--":
            continue
        if not date or not selection.covers(date) or dates.is_cited(path, item.line):
            continue
        above, own = list(map(words, ancestors(found, item))), words(at)
        if selection.is_named_in([page.title, *above, own]) and split(own):
            by_date[date].append((_worth(selection, above, own), at))

    for date, candidates in by_date.items():
        ranked = sorted(candidates, key=lambda each: each[0], reverse=True)
        # Where only the title names the subject, one statement stands for the rest.
        chosen = [at for worth, at in ranked if worth.on_subject] or [ranked[0][1]]
        for at in chosen[:_A_DAY]:
            item = found[at]
            headings = (found[up] for up in ancestors(found, item) if found[up].kind == "heading")
            heading = next((each.text.partition("\n")[0].strip("# \r") for each in headings), "")
            yield TimelineEntry(
                date, "said", item.text, path, item.line, page.path, page.title, heading
            )


def _worth(selection: Selection, above: list[str], own: str) -> _Worth:
    is_telling = len(split(re.sub(r"https?://\S+|\d+", "", own))) >= _TELLING
    if not selection.subject:
        return _Worth(is_telling=is_telling)
    return _Worth(
        on_subject=selection.is_named_in([*above, own]),
        settles=any(map(cues.is_conclusion, [own, *above[:1]]))
        or (not cues.is_tentative(own) and cues.settles(own)),
        names_it=selection.is_named_in([own]),
        touches_it=selection.is_touched_by(own),
        is_telling=is_telling,
    )
