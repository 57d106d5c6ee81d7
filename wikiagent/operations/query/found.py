"""Judges whether the wiki has an answer, and words the first line if it has not."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from wikiagent.operations.query.hits import Hit, with_headings
from wikiagent.search.question import Asked
from wikiagent.search.statements import read
from wikiagent.text.words import is_unspaced, split

Found = Literal["answer", "partial", "nothing"]

NOTHING = "The wiki holds nothing on this."
_NEAREST = "The nearest passages follow."
_COVERED = 0.48  # The share of the question that one passage must speak of.
_RELEVANT = -0.5  # The log odds that the reranker must give one passage.


class Confidence(NamedTuple):
    found: Found
    caveat: str = ""


def unmentioned(asked: Asked, texts: Sequence[str]) -> list[str]:
    """Return the question's identifiers that no text has, and its names that no page has."""
    absent = {term.word for term in asked.request.terms if not term.found}
    lacking = [i.text for i in asked.identifiers if not any(map(i.occurs_in, texts))]
    named = set(split(" ".join(lacking)))
    names = (word for name in asked.names for word in split(name))
    return lacking + [name for name in dict.fromkeys(names) if name in absent - named]


def coverage(asked: Asked, hits: Sequence[Hit]) -> float:
    """Return the largest share of the question that one passage speaks of."""
    texts = (with_headings(hit) for hit in hits)
    return max((asked.weight(read(asked, text).shares) for text in texts), default=0)


def rarest_name(asked: Asked) -> int | None:
    """Return the index of the term that is the rarest name in the question, if it has a name."""
    return max(asked.named_terms, key=asked.weights.__getitem__, default=None)


def has_the_name(asked: Asked, hits: Sequence[Hit]) -> bool:
    """Return whether a passage has the rarest name in the question, or the question has none."""
    rarest = rarest_name(asked)
    texts = (with_headings(hit) for hit in hits)
    return rarest is None or any(rarest in read(asked, text).shares for text in texts)


def judge(asked: Asked, missing: list[str], covered: float, relevance: float | None) -> Confidence:
    """Say whether passages answer: by the reranker's `relevance` if known, else by `covered`."""
    enough = covered >= _COVERED if relevance is None else relevance >= _RELEVANT
    if missing:
        is_the_thing = any(each.text in missing for each in asked.identifiers)
        found: Found = "partial" if enough and not is_the_thing else "nothing"
        return Confidence(found, f"The wiki never mentions: {', '.join(missing[:6])}. {_NEAREST}")
    if enough:
        return Confidence("answer")
    absent = [t.word for t in asked.request.terms if not t.found and not is_unspaced(t.word)]
    lacks = f" It never mentions: {', '.join(absent[:6])}." if absent else ""
    return Confidence("partial", f"The wiki may not answer this.{lacks} {_NEAREST}")
