"""Finds the statements of a source that mention a name, in any of its forms."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple, TypeVar

from wikiagent.sources.statements import FIGURE, Statement
from wikiagent.sources.summary import is_aside, is_telling
from wikiagent.text.cues import is_tentative, only_mentions, reports_change, reports_outcome
from wikiagent.text.inflection import roots
from wikiagent.text.languages import languages_of
from wikiagent.text.words import fold, spans, unaccented

T = TypeVar("T")

_DEFINING = re.compile(
    r"(?: Corporation| Inc\.?| Ltd\.?)?[\"”]?(?: ?[(（][^()（）]*[)）])?(?:,[^,]{1,60},)?"
    r"(?: (?:is|are|was|were) (?:an?|the|our|one of) | (?:refers to|means|—|это|ist eine?) "
    r"| (?:leads|runs|builds|owns|manages|heads|maintains|works (?:at|for|as)) "
    r"| jest \w+(?:em|ą|ym) |(?: –)? to (?=.*[ąćęłńóśźż])| ?是|とは)"
)


class Mention(NamedTuple):
    statement: Statement
    start: int
    end: int

    @property
    def leads(self) -> bool:
        """Whether the sentence is about the name, rather than naming it in passing."""
        before = self.statement.text[: self.start].rpartition(": ")[2]
        return before.strip(' "“').lower() in ("", "the", "a", "an")

    @property
    def defines(self) -> bool:
        text = self.statement.text
        # What a person runs is their role, but what a program runs is only one of its features.
        if " " not in text[self.start : self.end] and text.startswith(
            (" runs", " builds"), self.end
        ):
            return False
        return (
            self.end > 0
            and self.leads
            and _DEFINING.match(self.statement.text, self.end) is not None
        )


class Concordance:
    """An index of the words in a source's statements, for finding names in any inflection."""

    def __init__(
        self,
        statements: Sequence[Statement],
        vault_languages: tuple[str, ...],
        only: Sequence[str] = (),
    ) -> None:
        """Where `only` a few names will be looked for, giving them saves most of the work."""
        self.statements = [
            s for s in statements if (not only or may_mention(s.text, only)) and not is_aside(s)
        ]
        self.languages = languages_of(" ".join(s.text for s in statements[:40]), vault_languages)
        self._spans = [spans(statement.text) for statement in self.statements]
        self._places: dict[str, list[tuple[int, int]]] = defaultdict(list)
        for number, statement in enumerate(self.statements):
            for at, (start, end) in enumerate(self._spans[number]):
                for root in roots(statement.text[start:end], self.languages):
                    self._places[root].append((number, at))

    @property
    def roots(self) -> Iterable[str]:
        return self._places.keys()

    def find(self, name: str, *, proper: bool) -> list[Mention]:
        """Return the mentions of a name, at most one for each statement.

        One for each statement. A `proper` name keeps its capital, and an acronym all of them.
        """
        words = [name[start:end] for start, end in spans(name)]
        wanted = [roots(word, self.languages) for word in words]
        if not words or any(self._places.keys().isdisjoint(each) for each in wanted):
            return []
        found: dict[int, Mention] = {}
        for number, at in sorted({p for root in wanted[0] for p in self._places.get(root, ())}):
            text, there = self.statements[number].text, self._spans[number][at : at + len(words)]
            if number in found or len(there) < len(words):
                continue
            forms = [text[start:end] for start, end in there]
            same = (roots(f, self.languages) & w for f, w in zip(forms, wanted, strict=True))
            start, end = there[0][0], there[-1][1]
            if all(same) and _cased_alike(words, forms, proper) and _whole(name, text, start, end):
                found[number] = Mention(self.statements[number], start, end)
        return list(found.values())


def may_mention(text: str, names: Sequence[str]) -> bool:
    """Tell cheaply whether a text may mention one of the names. It errs on the side of yes."""
    text = _unmarked(text)
    for name in names:
        words = [_unmarked(name[start:end]) for start, end in spans(name)]
        starts = (word[: max(len(word) - 4, 3)] for word in words)
        if all(start in text for start in starts):
            return True
    return False


def best(mentions: Sequence[Mention], count: int) -> list[Mention]:
    """Return up to `count` mentions that say most about the name, best first."""

    def worth(pair: tuple[int, Mention]) -> float:
        order, mention = pair
        weight = 3 if mention.defines else 1.3 if mention.leads else 1
        weight *= 1.6 if is_telling(mention.statement) else 1
        return _substance(mention.statement) * weight * (1 + 1 / (1 + order))

    ranked = [mention for _, mention in sorted(enumerate(mentions), key=worth, reverse=True)]
    others = [
        m for m in ranked[1:] if m.statement.clarity > 0.6 or reports_outcome(m.statement.text)
    ]
    # A measured figure is what a reader compares between sources, so one of them comes second.
    others = [m for m in others if FIGURE.search(m.statement.text)][:1] + others
    return list({m.statement.text: m for m in (*ranked[:1], *others)}.values())[:count]


@lru_cache(2**13)
def _substance(statement: Statement) -> float:
    """Return a statement's clarity, raised if it settles something and lowered if it does not."""
    text, clarity = statement.text, statement.clarity
    if reports_outcome(text) or reports_change(text):
        # A decision is worth quoting even as a fragment.
        clarity = 2 * max(clarity, min(3 * clarity, 0.7))
    return clarity * (0.3 if only_mentions(text) or is_tentative(text) else 1)


def authority(found: Mapping[T, Sequence[Mention]]) -> T:
    """Of several sources, the one that defines the name, or else says most about it."""
    return max(found, key=lambda source: (best(found[source], 1)[0].defines, len(found[source])))


def _unmarked(text: str) -> str:
    text = fold(text)
    return text if text.isascii() else unaccented(f" {text}")[1:]


def _cased_alike(words: list[str], forms: list[str], proper: bool) -> bool:
    """Tell whether the capitals of the words found fit those of the name."""
    if len(words) > 1:
        return not proper or any(not form.islower() for form in forms) or words[0].islower()
    word, form = words[0], forms[0]
    if word.isupper() and len(word) <= 5:
        return form.removesuffix("s") == word
    plain = word.istitle() and (proper or len(word) < 4)
    # Kraków may lose its ending in another case, but Windows is never Window.
    return not plain or (form[0].isupper() and f"{form}s" != word)


def _whole(name: str, text: str, start: int, end: int) -> bool:
    """Tell whether a match is the name: not split by punctuation, nor part of a path or address."""
    if any(mark in text[start:end] and mark not in name for mark in ",;:.()，。"):
        return False
    before, after = text[max(start - 1, 0) : start], text[end : end + 2]
    joined = after[:1] in ("_", ".", "@") and after[1:].isalnum()
    return not joined and not (before in ("_", "@", ".") and start > 1)
