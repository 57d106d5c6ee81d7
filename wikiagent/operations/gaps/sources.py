"""The gaps that sources leave: those that nobody has read, and subjects without a page."""

import math
from collections.abc import Iterator

from wikiagent.catalog.dates import Dates
from wikiagent.catalog.sources import Source, sources
from wikiagent.catalog.view import View
from wikiagent.claims.ledger import Ledger
from wikiagent.markdown.citations import OVERVIEW, cited_lines
from wikiagent.markdown.sections import generated
from wikiagent.operations.gaps.gap import Gap, command, counted
from wikiagent.operations.ingest.builtin.terms import Terms
from wikiagent.operations.ingest.plan.page_index import PageIndex
from wikiagent.text.cues import settles

_CHARS_A_TOKEN = 4
_FEWEST_SOURCES = 4


def unread(view: View, ledger: Ledger) -> Iterator[Gap]:
    """Yield the sources that only the built-in planner has seen, or no planner at all.

    One weighs more for each change that it reports and each page that quotes it, and for being
    recent, since a later source may have overtaken an old one.
    """
    planned = _planned_versions(view)
    due = [s for s in sources(view) if _is_unread(view, s, planned)]
    measures = view.derive("source-changes", _measure, [s.latest.text for s in due])
    dates = Dates(view)
    dated = {s.page: dates.at(s.latest.text, 0) or "" for s in due if s.latest.text in measures}
    places = {date: n for n, date in enumerate(sorted(set(dated.values()) - {""}), 1)}
    for source in due:
        if source.page not in dated or not (page := view.page(source.page)):
            continue
        changes, size = measures[source.latest.text]
        quoting = {e.source for e in view.links_to(page.path) if e.prop == "sources"}
        date = dated[page.path]
        recency = places[date] / len(places) if date else 0.5
        worth = (1 + math.log1p(changes) + math.log1p(len(quoting))) * (0.5 + recency)
        worth *= 1 if ledger.relations.state(page.path) in ("current", "conflict") else 0.2
        why = f"reports {counted(changes, 'change')}, and bears on {counted(len(quoting), 'page')}"
        yield Gap(
            "unread",
            page.title,
            page.path,
            f"Of {date}; {why}" if date else why.capitalize(),
            round(worth, 2),
            command("ingest", page.path, "--brief"),
            tokens=size // _CHARS_A_TOKEN,
            scope=page.scope,
            private=page.private,
        )


def uncovered(view: View) -> Iterator[Gap]:
    """Yield the names and terms that several sources dwell on, and that no page has."""
    terms, pages = Terms(view, {}), PageIndex(view)
    for key in terms.recurring(_FEWEST_SOURCES):
        if any("sha256" not in view.meta(path) for path in pages.with_key(key)):
            continue
        circles: dict[tuple[str, bool], list[tuple[str, int, int]]] = {}
        for path, name in terms.naming(key):
            if page := view.page(path):
                use = name.spelling, name.uses, name.strength
                circles.setdefault((page.scope, page.confidential), []).append(use)
        for (scope, private), uses in circles.items():
            total = sum(count for _, count, _ in uses)
            sure = [spelling for spelling, _, strength in uses if strength]
            # What no source dwells on is a footer or a standing item.
            if len(sure) < _FEWEST_SOURCES or max(count for _, count, _ in uses) < 4:
                continue
            options = [*(["--scope", scope] if scope else []), *["--private"] * private]
            yield Gap(
                "uncovered",
                sure[0],
                "",
                f"{counted(len(uses), 'source')} name it, in {counted(total, 'statement')}",
                round(1 + math.log(total), 2),
                command("gather", sure[0], *options),
                scope=scope,
                private=private,
            )


def _planned_versions(view: View) -> set[str]:
    """Return the start of the hash of each version from which a plan has written a line."""
    sql = "SELECT path FROM texts JOIN files ON id = file WHERE instr(text, '<!-- from:')"
    paths = [path for (path,) in view.select(sql)]
    return set().union(*view.derive("planned-from", _planned_from, paths).values())


def _planned_from(text: str) -> list[str]:
    return sorted({c.source for c in cited_lines(text) if not (c.is_quotation or c.edited)})


def _is_unread(view: View, source: Source, planned: set[str]) -> bool:
    if source.origin == "statement" or source.latest.sha256[:8] in planned:
        return False
    is_outdated = any(version.sha256[:8] in planned for version in source.earlier)
    return is_outdated or not generated(next(view.texts([source.page])), OVERVIEW)


def _measure(text: str) -> tuple[int, int]:
    """Count a text's lines that report a change or an outcome, and its characters."""
    lines = set(text[:400_000].split("\n"))
    return sum(map(settles, lines)), len(text)
