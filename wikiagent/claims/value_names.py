"""Decides whether a text names a value, as "Stripe retries for us" names `Stripe Checkout`.

A value that is short, common or a number means little alone, so the text must also have a word of
its key: "the Tuesday import" names `import/day`, and "Tuesday is busy" does not.
"""

import re
from collections import defaultdict
from functools import cache, lru_cache
from typing import NamedTuple

from wikiagent.text.common_words import COMMON_WORDS, NAMES_IF_CAPITALISED
from wikiagent.text.plurals import singular
from wikiagent.text.stopwords import BY_LANGUAGE
from wikiagent.text.values import members
from wikiagent.text.words import is_unspaced, spans, split

_LONGEST = 200
_ROLES = frozenset(("owner", "lead", "contact", "manager", "maintainer", "assignee", "reviewer"))
_VAGUE = frozenset(("app", "project", "default", "max", "min", "day", "time", "date", "name"))
_MAKERS = frozenset(("amazon", "apache", "github", "gitlab", "google", "microsoft"))
"""They make too many things for their name to mean one."""
_TURNED_DOWN = r"(?i)\b(?:instead of|than|unlike|not|no|without|away from)\s+$"


class ValueName(NamedTuple):
    """Words by which a text may refer to a value."""

    words: str
    """As `plain` gives them."""
    written: str
    telling: bool
    """It can be enough without a word of the key."""
    within: str = ""
    """The value, as `plain` gives it, if this is just a name inside it."""


ValuesByWord = dict[str, list[tuple[str, str]]]
"""Keys and values, under each of their `index_words`."""


class NameIndex:
    """Finds the keys whose values a text names, without trying each."""

    def __init__(self, values: ValuesByWord) -> None:
        self._values = values
        self._names = cache(self._names_by_topic)

    def keys_in(self, text: str) -> set[str]:
        if not (found := self._values and self._values.keys() & plain(text).split()):
            return set()
        topics = {"", *map(_root, plain(text).split())}
        tried = (self._names(word).get(topic, ()) for word in found for topic in topics)
        return {key for some in tried for key, name in some if is_named(key, name, text)}

    def _names_by_topic(self, word: str) -> dict[str, list[tuple[str, ValueName]]]:
        found = defaultdict(list)
        for key, value in self._values[word]:
            for name in (name for name in names_of(key, value) if _index_word(name) == word):
                for topic in ("",) if name.telling else _topics(key):
                    found[topic].append((key, name))
        return found


def index_words(key: str, value: str) -> tuple[str, ...]:
    """Return words of which a text has at least one, if it names this value."""
    return tuple(sorted(set(map(_index_word, names_of(key, value)))))


def _index_word(name: ValueName) -> str:
    # Many values share their longest word, as releases do, and few their number.
    return max(name.words.split(), key=lambda word: (word.isdigit(), len(word)))


@lru_cache(maxsize=4096)
def plain(text: str) -> str:
    """Return a text's words, folded and singular, each between two spaces."""
    return f" {' '.join(map(singular, split(text)))} "


def names_of(key: str, value: str) -> list[ValueName]:
    """Return the value itself, what it lists, and the proper names in it."""
    if len(value) > _LONGEST:
        return []
    # People have several jobs, so to lose one says nothing of the others.
    personal = not _ROLES.isdisjoint(plain(key).split())
    found = {}
    for part in dict.fromkeys([value, *members(value)]):
        words = [part[start:end] for start, end in spans(part)]
        for before, word in zip(["", *words], words, strict=False):
            begins = before == before.lower() or before.lower() in _MAKERS or not _is_rare(before)
            proper = word != word.lower() and word.lower() not in _MAKERS and _is_rare(word)
            if words[1:] and begins and proper:
                found[plain(word)] = ValueName(plain(word), word, not personal, plain(part))
        if words:
            rare = is_unspaced(words[0]) and len(words) > 1
            rare |= any(map(_is_rare, words)) and not words[0][0].isdigit()
            found[plain(part)] = ValueName(plain(part), part, rare and not personal)
    return [name for name in found.values() if name.words.strip()]


def is_named(key: str, name: ValueName, text: str) -> bool:
    """Return whether a text refers to the key's value by this name."""
    if name.words not in plain(text):
        return False
    first = re.escape(name.written.split()[0].rstrip(".,"))
    places = list(re.finditer(rf"(?i)(?<!\w){first}", text))
    uses = [at for at in places if not re.search(_TURNED_DOWN, text[: at.start()][-20:])]
    if places and not uses:
        return False
    rest = plain(text).replace(name.words, " ").split()
    if not _topics(key).isdisjoint(map(_root, rest)):
        return True
    return name.telling and (not uses or any(_stands_alone(name, use) for use in uses))


def _stands_alone(name: ValueName, use: re.Match[str]) -> bool:
    """Return whether the name is neither an ordinary word here, nor the start of another name."""
    if " " in name.written:
        return True
    if use[0].islower() and name.words.strip() in NAMES_IF_CAPITALISED:
        return False
    following = re.match(r" [A-Z][a-z]+", use.string[use.end() :])
    return not (name.within and following and plain(following[0]) not in name.within)


def _is_rare(word: str) -> bool:
    folded = plain(word).strip()
    if folded in COMMON_WORDS or folded in BY_LANGUAGE["en"] or word[0].isdigit():
        return False
    if word[1:].islower() and re.fullmatch(r"\w{4,}(?:ed|ing|al|ly|ive|tion|ment|able)", folded):
        return False
    # S3 and C# are names, and v2 and Q3 are not.
    coded = not word.isalpha() and not re.fullmatch(r"(?i)[vqhp]\d+", word)
    return coded or (word.isalpha() and len(word) > 2)


@lru_cache(maxsize=4096)
def _topics(key: str) -> frozenset[str]:
    words = [word for word in plain(key).split() if not word.isdigit()]
    telling = [word for word in words if word not in _VAGUE and word not in BY_LANGUAGE["en"]]
    return frozenset(map(_root, telling or words))


def _root(word: str) -> str:
    """Return enough of a word to stand for it in any inflection."""
    return word[:5]
