"""Judges, from how the sources use a name, whether it gets a page, and as what."""

import re
from collections import Counter

from wikiagent.operations.ingest.builtin.mentions import Mention
from wikiagent.operations.ingest.builtin.names import Name
from wikiagent.text.cues import reports_outcome

_MANY_SOURCES = 20


def deserves_page(name: Name, uses: list[Name], spread: int, statements: int, sources: int) -> bool:
    """Tell whether one source uses a name often enough, or several agree that it is one.

    `uses` are the chief ones of the `spread` sources that have it.
    """
    strong = any(use.strength == 2 for use in uses)
    total = sum(use.uses for use in uses)
    if name.kind == "number":
        return len(uses) >= 2 or total >= 3
    if name.kind == "word":
        signs = sum(use.strength for use in uses)
        # Among enough sources, eight dwell on any noun.
        is_dwelt_on = spread >= max(8, sources / 6) and total >= max(30, 3 * len(uses))
        return is_dwelt_on or (signs > 1 and len(uses) >= 3 and total >= 20)
    if name.kind == "term":
        as_noun = sum(use.strength > 0 for use in uses)
        if strong:
            return len(uses) >= 2 and total >= 5 and (len(uses) >= 3 or total >= 8)
        return as_noun >= 3 and total >= 2 * len(uses) >= 8
    dwelt_on = (3 if strong else 5) + min(statements // 150, 3) - (strong and statements < 25)
    # Among many sources, a name that only one of them has must weigh more in it.
    dwelt_on += 2 * (sources > _MANY_SOURCES)
    shared = len(uses) >= (2 if strong else 3) and total >= (3 if strong else 5)
    return any(use.strength for use in uses) and (name.uses >= dwelt_on or shared)


def says_enough(name: Name, found: list[list[Mention]], titles: list[str], sources: int) -> bool:
    """Tell whether what the sources say of a name, repeats apart, would make a page."""
    mentions = [mention for each in found for mention in each]
    # A footer changes its figures from one source to the next, and little else.
    said = [{re.sub(r"[\W\d]", "", m.statement.text)[-60:] for m in each} for each in found]
    counts = Counter(text for each in said for text in each)
    if name.kind == "number":
        return len(counts) >= 3 or any(
            m.defines or reports_outcome(m.statement.text) for m in mentions
        )
    is_footer = len(found) >= 4 and sum(n for n in counts.values() if n > 1) * 2 > counts.total()
    if is_footer and sum(n == 1 for n in counts.values()) < len(found):
        return False
    # Fragments alone, such as the labels of a diagram, are not worth a page.
    is_choosy = sources > _MANY_SOURCES and not (name.alias or any(m.defines for m in mentions))
    if is_choosy and len(found) == 1 and name.spelling.lower() not in titles[0].lower():
        return False
    enough = len(counts) >= (5 if is_choosy else 1 if name.kind == "name" else 4)
    return enough and any(m.statement.clarity > 0.2 for m in mentions)


def as_most_have_it(name: Name, uses: list[Name]) -> Name:
    """Return a name as most sources write it: with a capital, as `Rails`, or without."""
    kinds = Counter(use.kind for use in uses if use.strength)
    usual = max(kinds, key=lambda kind: (kinds[kind], kind == name.kind), default=name.kind)
    return name if usual == name.kind else next(u for u in uses if u.strength and u.kind == usual)


def type_of(uses: list[Name]) -> str:
    """Return the type that a name has where it has a capital, or else most often."""
    if named := [use.type for use in uses if use.kind == "name"]:
        return min(named)
    return Counter(use.type for use in uses).most_common(1)[0][0]
