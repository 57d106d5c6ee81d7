"""A page that has gone longer without an update than its type allows."""

from collections.abc import Iterator
from functools import cache

from wikiagent.operations.lint.inspection import Inspection
from wikiagent.operations.lint.problem import Problem
from wikiagent.text.dates import parse_date

# 0 is never: these types record a moment, and do not age.
_TIMELESS = {"source": 0, "analysis": 0, "decision": 0, "fact": 0}
_DAYS = {"project": 90, "default": 180}


def check(run: Inspection) -> Iterator[Problem]:
    view = run.view
    own = view.settings.stale_days
    limits = _TIMELESS | ({} if "default" in own else _DAYS) | dict(own)
    parse = cache(parse_date)
    for page in run.pages:
        limit = limits.get(page.type, limits["default"])
        if (
            not page.updated
            or limit <= 0
            or page.path in run.superseded
            or page.path in run.records
        ):
            continue
        if (day := parse(page.updated)) is None:
            message = f"'{page.updated[:40]}' is not a clear date. Write it as year-month-day."
        elif (age := (run.today - day).days) > limit:
            message = (
                f"Last updated {day}, {age} days ago (limit {limit}). Check that it still holds."
            )
        else:
            continue
        key = view.settings.property_in(view.meta(page.path), "updated")
        yield Problem(page.path, view.property_line(page.path, key), message, page.updated)
