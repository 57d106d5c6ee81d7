"""Tells what a document's status means."""

import re

from wikiagent.formats.adr_words import LEADING, STANDINGS
from wikiagent.formats.document import Standing
from wikiagent.formats.plain import strip_markup
from wikiagent.markdown.struck import without_struck

_STAGES = {"unknown": 0, "proposed": 1, "accepted": 2}
_BADGE = r"\[?!\[[^\[\]]*\]\([^()]*/badge/(?i:status|adr)[-/]([^-/()]+)[^()]*\)(?:\]\([^()]*\))?"
_DATE = r"\d[\d./-]*(?:st|nd|rd|th)?(?: \w+,? \d{4})?"
_CHOICES = r" ?[|/] ?|, | or "
# After the first step, "Rejected options are listed below" is prose and not a status.
_LATER_STEP = (
    r"\W*(?:$|\d|(?:on|in|as of|since|because|see|le|am|el|em)\b|by\W*(?!n/?a\b|none\b)\w)"
)


def stated(text: str) -> str:
    """Return a status without what is struck out or unticked, or only the choice that is bold."""
    text = re.sub(_BADGE, r"\1", without_struck(text[:3000]))
    text = re.sub(r"(?m)^\W*\[ \].*$|\[[xX]\] ", "", text).strip()
    chosen = re.findall(r"\*\*([^*]+)\*\*", text.partition("\n")[0])
    return str(chosen[0]) if len(chosen) == 1 and lists_choices(text.partition("\n")[0]) else text


def lists_choices(status: str) -> bool:
    """Tell whether a status is a template's list of choices, left unfilled."""
    first = status.partition("\n")[0]
    in_line = {_opening(each)[0] for each in re.split(_CHOICES, first)} - {"unknown"}
    in_lines = {_opening(each)[0] for each in status.split("\n")}
    barred = "|" in first and len(in_line) > 1
    undated = not re.search(r"\d{4}-\d\d", status)
    return barred or (undated and max(len(in_line), len(in_lines - {"unknown"})) > 2)


def standing_of(status: str) -> Standing:
    """Return what a status means.

    Only its opening word counts, so "Not accepted" and "Stopped after review" are unknown. Of
    several steps, as in "Accepted, later reverted", the furthest counts.
    """
    if lists_choices(status):
        return "unknown"
    last = re.split(r"->|→|=>", status)[-1]
    first, *later = re.split(r"\n|[,;(]|\. | [-–—] | (?:and|but) ", last.strip())
    # A step may open with its date.
    while later and not re.search(r"[^\W\d_]", first):
        first, *later = later
    found = [_opening(first)[0]]
    for standing, rest in map(_opening, later):
        # Who supersedes it is read elsewhere, since that may be only in part.
        named = standing == "superseded" and re.search(r"[^\W\d]", rest)
        if re.match(_LATER_STEP, rest) and not named and found[0] != "unknown":
            found.append(standing)
    return max(found, key=lambda standing: _STAGES.get(standing, 3))


def _opening(step: str) -> tuple[Standing, str]:
    """Return the meaning of the status that a step opens with, and what follows it."""
    words = strip_markup(re.sub(r":\w+:", "", step)).lower()
    lead = rf"(?:[\W_]|{_DATE}|{LEADING}\b)*+"
    for standing, pattern in STANDINGS.items():
        if found := re.match(rf"{lead}{pattern}(?![^\W\d_])", words):
            return standing, words[found.end() :]
    return "unknown", ""
