"""Gives a cited row the header of its table, without which its figures say nothing."""

import re
from dataclasses import replace

from wikiagent.catalog.quoting import quotable_or_empty
from wikiagent.catalog.sources import source_at
from wikiagent.catalog.view import View
from wikiagent.markdown.tables import is_table_rule, with_header
from wikiagent.operations.query.hits import Hit

_LONGEST_ROW = 1000


def under_header(view: View, hit: Hit) -> Hit:
    """Return a hit that starts below a table's header, with that row as its heading's last part."""
    if "|" not in (opening := hit.text.partition("\n")[0]):
        return hit
    source = source_at(view, hit.page) if hit.path != hit.page else None
    text = quotable_or_empty(view, source.latest.text if source else hit.path)
    rows = []
    for line in reversed(text.split("\n", hit.line)[: hit.line]):
        if not (row := line.strip()).startswith("|"):
            break
        rows.append(row)
    if not rows or opening.strip() not in rows[0]:
        return hit
    # A row that was cut at a full stop would stand under the wrong columns.
    cut = rows[0][: rows[0].index(opening.strip())]
    if len(cut) > _LONGEST_ROW:
        return hit
    hit = replace(hit, text=cut + hit.text)
    if len(rows) < 2 or not is_table_rule(rows[-2]) or len(rows[-1]) > _LONGEST_ROW:
        return hit
    header = re.sub(r"\s+", " ", rows[-1])
    return replace(hit, heading=with_header(heading_and_header(hit)[0], header))


def heading_and_header(hit: Hit) -> tuple[str, str]:
    """Return a hit's heading, and the header that `under_header` added to it or else ""."""
    found = re.fullmatch(r"(?:(.*?) > )??(\|.*)", hit.heading)
    return (found[1] or "", found[2]) if found else (hit.heading, "")
