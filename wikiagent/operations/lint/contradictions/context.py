"""Decides whether two sentences that differ are about one thing, by the pages around them."""

import re
from collections.abc import Iterable, Mapping
from itertools import combinations

from wikiagent.catalog.view import Page
from wikiagent.operations.lint.contradictions import Occurrence, Pair, words
from wikiagent.operations.lint.contradictions.compare import difference
from wikiagent.vault.names import loose, stem

_SETTINGS = words.word_set("staging production prod test testing development dev local legacy")
_PAST = re.compile(r"\b(?:was|were|had|took|did)\b")
_PASSIVE = re.compile(r"\b(?:is|are|be|been)\b")
_NUMBER = re.compile(r"\d+")


def disagreements(
    groups: Iterable[list[tuple[int, Occurrence]]], pages: Mapping[str, Page]
) -> list[Pair]:
    """Return each pair that disagrees, once. A group has the entries and sentences of one key."""
    found: dict[frozenset[str], Pair] = {}
    for group in groups:
        # A sentence that its own page repeats with another value is one of a list of cases.
        cases = {
            said
            for (x, first), (y, second) in combinations(group, 2)
            if x != y and first.page == second.page
            if (differing := difference(first.sentence, second.sentence))
            and differing.kind != "figure"
            for said in (first, second)
        }
        # A page that also gives the other's value does not dispute it.
        given = {(entry, said.page) for entry, said in group}
        for (x, first), (y, second) in combinations(group, 2):
            if given & {(x, second.page), (y, first.page)} or first.page == second.page:
                continue
            if first in cases or second in cases:
                continue
            sentences = frozenset((loose(first.sentence), loose(second.sentence)))
            if sentences not in found and _disagree(first, second, pages):
                found[sentences] = Pair(first, second)
    return list(found.values())


def _disagree(first: Occurrence, second: Occurrence, pages: Mapping[str, Page]) -> bool:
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
    # On two pages, `the timeout` is likely to be each page's own.
    if differing.vague and differing.kind != "time":
        sources = all("source" in pages[said.page].type for said in (first, second))
        subject = {words.stem(word) for word in loose(first.sentence).split()[:2] if len(word) > 3}
        if not sources and subject.isdisjoint(map(words.stem, around[0] | around[1])):
            return False
    # Two days' notes each tell of their own day.
    series = len({_NUMBER.sub("", pages[said.page].title) for said in (first, second)}) == 1
    series &= pages[first.page].title != pages[second.page].title
    return not (series and _tells_of_the_past(first.sentence))


def _tells_of_the_past(sentence: str) -> bool:
    regular = re.search(r"[^e]ed\b", sentence) and not _PASSIVE.search(sentence)
    return bool(regular or _PAST.search(sentence))
