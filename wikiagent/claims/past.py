"""Tells a sentence that places a value in the past from one that states it."""

import re
from collections.abc import Iterator, Sequence

from wikiagent.claims.evidence import mentions
from wikiagent.claims.state import JudgedClaim
from wikiagent.markdown.citations import without_citations
from wikiagent.markdown.links import WIKILINK, links_to_words
from wikiagent.markdown.passages import sentences
from wikiagent.text.dates import find_dates

_YEAR = re.compile(r"(?<![\w.:/-])(?:19|20)\d\d(?![^\W年]|[.:/]\d)|(?<=\d{4}[-–])(?:19|20)\d\d\b")
_ENDS = r"until|till|before|through|up to|prior to|to|and|bis|vor|do|przed|до|hasta|jusqu\S*|\d-|–"
_WITHIN = r"in|on|during|as of|at|around|between|im|am|w|в|en|em"
_ONWARD = r"since|from|starting|after|effective|seit|ab|od|с|desde|depuis"
_FILLER = r"(?:\s+(?:the|early|late|mid|end|start|of|spring|summer|autumn|fall|winter|q[1-4]))*"
_LEAD = re.compile(
    rf"(?:(?<![^\W\d])(?:(?P<ends>{_ENDS})|(?P<within>{_WITHIN})|(?P<onward>{_ONWARD})){_FILLER}"
    r"|(?P<first>^[\W_]*))[\s*_-]*$",
    re.IGNORECASE,
)
_PRESENT = re.compile(r"(?i)\b(?:still|now|currently|today|ever since|has been|have been)\b")
_PRESENT_TENSE = re.compile(r"(?i)\b(?:is|are|use|uses|runs?|has|have)\b")


def tells_of_past(line: str, old: JudgedClaim, languages: Sequence[str]) -> bool:
    """Return whether the line says that the claim held at a time, and it may well have.

    A retracted claim never held, and "since 2021" reaches to the present.
    """
    if old.state == "retracted":
        return False
    # The name of a source often has a date, which says nothing of the sentence.
    line = WIKILINK.sub(lambda m: "" if _YEAR.search(m[0]) else m[0], without_citations(line))
    said = [each.text for each in sentences(links_to_words(line))]
    about = [text for text in said if mentions(text, old.claim.value)] or said[:1]
    return bool(about) and all(_is_dated(text, old, languages) for text in about)


def _is_dated(sentence: str, old: JudgedClaim, languages: Sequence[str]) -> bool:
    if _PRESENT.search(sentence):
        return False
    own = f"{old.claim.value} {old.claim.quote}"
    for start, end, period in _periods(sentence, languages):
        lead = _LEAD.search(sentence[max(0, start - 60) : start])
        if not lead or lead["onward"] or sentence[start:end] in own:
            continue
        # In "We use SQLite, chosen in 2021" the date belongs to another verb.
        if _PRESENT_TENSE.search(sentence[:start]):
            continue
        if period <= old.end[: len(period)]:
            return True
    return False


def _periods(sentence: str, languages: Sequence[str]) -> Iterator[tuple[int, int, str]]:
    """Yield the place and the period of each date, lone years included."""
    dates = find_dates(sentence, languages)
    yield from ((d.start, d.end, d.period or str(d.year)) for d in dates if d.year)
    for year in _YEAR.finditer(sentence):
        if not any(date.start <= year.start() < date.end for date in dates):
            yield year.start(), year.end(), year[0]
