"""Whether two sentences that differ are about the same thing, going by the pages around them."""

import re
from collections.abc import Mapping

from wikiagent.catalog.view import Page
from wikiagent.lint.contradictions import words
from wikiagent.lint.contradictions.candidates import Said
from wikiagent.lint.contradictions.compare import difference
from wikiagent.vault.names import loose, stem

_SETTINGS = words.word_set("staging production prod test testing development dev local legacy")
_PAST = re.compile(r"\b(?:was|were|had|took|did)\b")
_PASSIVE = re.compile(r"\b(?:is|are|be|been)\b")
_NUMBER = re.compile(r"\d+")


def disagree(first: Said, second: Said, pages: Mapping[str, Page]) -> bool:
    differing = difference(first.sentence, second.sentence)
    if differing is None:
        return False
    titles = [f"{pages[said.page].title} {stem(said.page)}" for said in (first, second)]
    around = [
        set(loose(f"{title} {said.heading}").split())
        for title, said in zip(titles, (first, second), strict=True)
    ]
    # Under `Staging` and under `Production`, one sentence says two things.
    settings = [each & _SETTINGS for each in around]
    if all(settings) and settings[0] != settings[1]:
        return False
    # `Import from Bear` and `Import from Notion`: the name is the page's subject, not a value.
    names = [set(loose(value).split()) for value in (differing.first, differing.second)]
    if differing.kind == "name" and names[0] <= around[0] and names[1] <= around[1]:
        return False
    # Two days' notes each tell of their own day.
    series = len({_NUMBER.sub("", pages[said.page].title) for said in (first, second)}) == 1
    series &= pages[first.page].title != pages[second.page].title
    return not (series and _tells_of_the_past(first.sentence))


def _tells_of_the_past(sentence: str) -> bool:
    regular = re.search(r"[^e]ed\b", sentence) and not _PASSIVE.search(sentence)
    return bool(regular or _PAST.search(sentence))
