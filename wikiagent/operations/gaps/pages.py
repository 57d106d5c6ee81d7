"""The gaps in what is written: syntheses that are behind, and claims on one old source."""

import math
import time
from collections import defaultdict
from collections.abc import Iterator

from wikiagent.catalog.dates import Dates
from wikiagent.catalog.sources import source_at, sources
from wikiagent.catalog.view import Page, View
from wikiagent.claims.evidence_date import evidence_date
from wikiagent.claims.key_summary import KeySummary, Row
from wikiagent.claims.ledger import Ledger
from wikiagent.claims.synthesis import OVERVIEWS, Syntheses, has_lead
from wikiagent.markdown.citations import SUMMARY_FROM, WRITTEN_FROM
from wikiagent.markdown.escape import unescape
from wikiagent.markdown.frontmatter import strings
from wikiagent.operations.gaps.gap import Gap, command, counted
from wikiagent.operations.query.answer import Question
from wikiagent.operations.query.query import query
from wikiagent.text.dates import is_later, parse_period

_MOST_NEW = 8
_WORTH_A_LEAD = 4
"""With so many sources, a page that only quotes them needs a synthesis."""
_OLD_YEARS = 2


def behind(view: View) -> Iterator[Gap]:
    """Yield the syntheses that sources or claims have overtaken, and long pages that have none."""
    syntheses = Syntheses(view)
    for page in view.pages():
        meta = view.meta(page.path)
        if "sha256" in meta or "seal" in meta or page.error:
            continue
        if WRITTEN_FROM in meta or page.type in OVERVIEWS:
            news = syntheses.news(page.path)
            claims = [each.words for each in news if "seal" in view.meta(each.path)]
            new = claims + [f"Source: {each.words}" for each in news if each.words not in claims]
            question = meta.get("question")
            if isinstance(question, str):
                new += _new_in_answer(view, page, unescape(question))
            if new:
                yield _behind(page, question, list(dict.fromkeys(new)), len(claims))
                continue
        count = len(strings(meta.get("sources")))
        if (
            SUMMARY_FROM in meta
            and count >= _WORTH_A_LEAD
            and not has_lead(view.text(page.path) or "")
        ):
            why = f"It draws on {counted(count, 'source')}, and has no lead"
            worth = round(1 + math.log(count), 2)
            yield Gap("behind", page.title, page.path, why, worth, command("show", page.path))


def old(view: View, ledger: Ledger) -> Iterator[Gap]:
    """Yield the claims in force whose only source is old, by the calendar and by the vault."""
    backing: dict[tuple[str, str], list[Row]] = defaultdict(list)
    for row in KeySummary(ledger).rows():
        backing[row.key, row.scope].append(row)
    dates, year = Dates(view), time.gmtime().tm_year
    newest = max((dates.at(s.latest.text, 0) or "" for s in sources(view) if backing), default="")
    # In an archive all is old, and only what is older than the rest is worth a look.
    limit = f"{int(newest[:4] or year) - _OLD_YEARS}{newest[4:] or time.strftime('-%m-%d')}"
    for (key, scope), rows in backing.items():
        if len({row.source for row in rows}) > 1 or rows[0].state != "current":
            continue
        found, source = ledger.claim_at(rows[-1].path), view.page(rows[0].source)
        if not (found and source) or (date := evidence_date(dates, found[1].claim)) >= limit:
            continue
        claim = found[1].claim
        # The date of what had already happened does not age, though that of a plan does.
        when = parse_period(claim.value, view.settings.languages)
        if when and not is_later(when, date):
            continue
        question = f"{key.replace('/', ' ').replace('-', ' ')} {claim.value}"
        yield Gap(
            "old",
            key,
            claim.path,
            f"“{claim.value}” rests only on {source.title}, of {date}",
            round(1 + min(int(limit[:4]) - int(date[:4]), 10) / 10, 2),
            command("reconcile", "--question", question, *(["--scope", scope] if scope else [])),
            scope=scope,
        )


def _behind(page: Page, question: object, new: list[str], claims: int) -> Gap:
    is_answer = isinstance(question, str)
    step = ("query", unescape(str(question)), "--save") if is_answer else ("show", page.path)
    why = f"{counted(len(new), 'thing')} came after it was written"
    # A page that states a replaced value misleads, and so comes before one that only lacks.
    worth = round(4 + 5 * bool(claims) + math.log(len(new)), 2)
    shown = new[:_MOST_NEW]
    return Gap("behind", page.title, page.path, why, worth, command(*step), shown, scope=page.scope)


def _new_in_answer(view: View, page: Page, question: str) -> list[str]:
    """Ask a saved question again, and return the newer sources and claims that it now draws on."""
    answer = query(view.vault, Question(question), model=None, save=False, dry_run=True)
    known = {edge.dest for edge in view.links_from(page.path)}
    # A model cites only some of what it was shown, so only a later day proves a source new to it.
    since = page.updated[:10] + "~" * ("answered_by" in view.meta(page.path))
    leading = answer.claims[:1] if answer.basis == "claim" else []
    new = [
        f"{c.key} is {'disputed: ' * (c.state == 'conflict')}{c.value}"
        for c in leading
        if c.path not in known and (c.recorded or "")[:10] >= since
    ]
    return new + [
        f"Source: {each.title}"
        for each in answer.citations
        if each.page not in known and source_at(view, each.page)
        if str(view.meta(each.page).get("created", "")) >= since
    ]
