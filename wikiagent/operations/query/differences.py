"""Finds statements that give different values for one thing, where none reports a change."""

import re
from collections import defaultdict
from collections.abc import Sequence

from wikiagent.search.likelihood import names_in
from wikiagent.search.question import Asked
from wikiagent.search.statements import FoundStatement
from wikiagent.text import cues
from wikiagent.text.dates import find_dates, is_later
from wikiagent.text.values import figures
from wikiagent.text.words import split
from wikiagent.vault.settings import Settings

_SPEAKS_OF = 0.6  # The share of the question, and of the lead's share, that each side needs.
_SHORT = 14  # Only in so few words is a lone name surely the value.
_SENTENCE = 30
_MOST_SIDES, _WORDS_APART = 4, 4


def differing(
    asked: Asked, lead: FoundStatement, others: Sequence[FoundStatement], settings: Settings
) -> list[FoundStatement]:
    """Return those of `others` that give another value than the lead for what is asked."""
    if lead.replaces or not others or not _gives_a_value(asked, lead, lead):
        return []
    found = []
    for other in others:
        apart = other.passage.path != lead.passage.path or other.date != lead.date
        if not apart or not _gives_a_value(asked, other, lead):
            continue
        # A change that is reported by the earlier of two says nothing of how they stand.
        if any(
            cues.settles(one.own.words) and not is_later(two.date, one.date)
            for one, two in ((lead, other), (other, lead))
        ):
            continue
        own, theirs = (_values(asked, each, settings.languages) for each in (lead, other))
        kinds = [kind for kind in own if kind in theirs]
        differ = {kind for kind in kinds if own[kind].isdisjoint(theirs[kind])}
        # Figures that come with different names are about different things.
        if "name" in differ and (len(own | theirs) > 1 or not _alike(asked, lead, other)):
            continue
        if differ and differ >= set(kinds) - {"name"}:
            found.append(other)
    return found[: _MOST_SIDES - 1]


def _gives_a_value(asked: Asked, statement: FoundStatement, lead: FoundStatement) -> bool:
    words = statement.own.words
    # Where the question asks for no kind of value, only a short sentence is surely about a figure.
    is_figure = re.search(r"\d", words) and (asked.figure or statement.own.length <= _SENTENCE)
    if not (asked.wants_name or is_figure) or words.count("$") > 1 or statement.item.kind == "code":
        return False
    if statement.elsewhere or not statement.names_the_thing or statement.own.length > 60:
        return False
    if (
        asked.weight(statement.own.shares) < 0.3
        or cues.is_tentative(words)
        or cues.only_mentions(words)
    ):
        return False
    spoken, leads = asked.weight(statement.shares), asked.weight(lead.shares)
    return spoken >= _SPEAKS_OF and spoken >= 0.7 * leads


def _alike(asked: Asked, one: FoundStatement, other: FoundStatement) -> bool:
    """Tell whether two statements say little but the question's words and a name each."""
    apart = set(split(one.own.words)) ^ set(split(other.own.words))
    return len(apart - asked.meanings.keys() - asked.request.stop_words) <= _WORDS_APART


def _values(
    asked: Asked, statement: FoundStatement, languages: Sequence[str]
) -> dict[str, set[str]]:
    """Return the values in a statement that the question does not have, by their kind."""
    words = re.sub(r"^\W*\d{1,3}[.)] ", "", statement.own.words)
    found: dict[str, set[str]] = defaultdict(set)
    wants_date = re.match(r"(?i)\W*when\b|.*\b(?:date|deadline|day)\b", asked.request.text)
    for date in reversed(find_dates(words, languages)):
        if wants_date and not asked.wants_name:
            found["date"].add(f"{date.month}-{date.day}")
        words = words[: date.start] + words[date.end :]
    for kind, value in () if asked.wants_name else figures(words, languages):
        if not asked.meanings.keys() >= set(split(value)):
            found[kind].add(value)
    if asked.figure == "time":
        return {"time": found["time"]} if found["time"] else {}
    names = {name.lower() for name in names_in(asked, words)}
    if names and (found or (asked.wants_name and len(names) == 1 and len(split(words)) <= _SHORT)):
        found["name"] = names
    return dict(found)
