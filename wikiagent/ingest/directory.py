"""The pages by name, so that a near miss goes to the page that is there instead of to a twin."""

import re
from collections import defaultdict
from collections.abc import Iterable
from difflib import get_close_matches

from wikiagent.catalog.view import View
from wikiagent.ingest.inflection import roots, singular
from wikiagent.markdown.words import fold, spans, unaccented
from wikiagent.vault.names import loose

_COMPANY = ("inc", "corp", "corporation", "ltd", "llc", "gmbh", "plc")
_WITH_ACRONYM = re.compile(r"(.+) \(([A-Z][A-Za-z]?[A-Z0-9]+s?)\)")


class Directory:
    def __init__(self, view: View) -> None:
        self._paths: dict[str, list[str]] = defaultdict(list)
        self._spelled: dict[str, list[str]] = {}
        self._by_root: dict[tuple[str, ...], dict[str, list[str]]] = {}
        rows = view.db.execute(
            "SELECT value, path FROM properties JOIN files ON id = file WHERE name = 'name' "
            "AND kind = 'page' AND type NOT IN ('decision', 'fact', 'verdict', 'relation')"
        )
        for name, path in sorted(rows):
            if path not in view.hidden:
                self.add(name, path)

    def add(self, name: str, path: str) -> None:
        words = _words(name)
        if key := "".join(words):
            self._paths[key] += [path] if path not in self._paths[key] else []
            self._spelled[key] = words
            for languages, index in self._by_root.items():
                _enter(index, key, words, languages)

    def named(self, name: str) -> list[str]:
        """Whatever the case, spacing, accents and number, and with or without its acronym."""
        both = _WITH_ACRONYM.fullmatch(name.strip())
        names = (name, *(both.groups() if both else ()))
        return list(dict.fromkeys(p for n in names for p in self._paths.get(name_key(n), ())))

    def misspelt(self, name: str) -> list[str]:
        words, key = _words(name), name_key(name)
        near = (k for k in self._spelled if k[0] == key[:1] and abs(len(k) - len(key)) <= 3)
        return [path for k in near if _one_slip(words, self._spelled[k]) for path in self._paths[k]]

    def similar(self, name: str) -> list[str]:
        close = get_close_matches(name_key(name), self._spelled, 3, 0.7)
        return [path for key in close for path in self._paths[key]]

    def starting_with(self, found: Iterable[str], languages: tuple[str, ...]) -> list[str]:
        """The pages with a name whose every word has one of these roots."""
        if languages not in self._by_root:
            self._by_root[languages] = defaultdict(list)
            for key, words in self._spelled.items():
                _enter(self._by_root[languages], key, words, languages)
        index, there = self._by_root[languages], set(found)
        keys = {key for root in there & index.keys() for key in index[root]}
        whole = (k for k in keys if all(roots(w, languages) & there for w in self._spelled[k]))
        return sorted({path for key in whole for path in self._paths[key]})


def name_key(name: str) -> str:
    """Equal for names that only a pedant would tell apart."""
    return "".join(_words(name))


def _enter(
    index: dict[str, list[str]], key: str, words: list[str], languages: tuple[str, ...]
) -> None:
    for root in roots(max(words, key=len), languages):
        index[root].append(key)


def _words(name: str) -> list[str]:
    name = loose(name)
    words = [unaccented(fold(name[start:end])) for start, end in spans(name)] or name.split()
    if len(words) > 1 and words[0] == "the":
        del words[0]
    if len(words) > 1 and words[-1] in _COMPANY:
        del words[-1]
    # A number keeps its bounds, so that 1.11 is not 11.1.
    return [
        f"{word}." if word.isdigit() and after.isdigit() else singular(word)
        for word, after in zip(words, [*words[1:], ""], strict=False)
    ]


def _one_slip(first: list[str], second: list[str]) -> bool:
    """One long word is misspelt. A different last letter is as often another person or thing."""
    pairs = [(a, b) for a, b in zip(first, second, strict=False) if a != b]
    if len(first) != len(second) or len(pairs) != 1:
        return False
    short, long = sorted(pairs[0], key=len)
    if len(short) < 6 or not (short + long).isalpha() or not short.isascii():
        return False
    at = next((n for n, letter in enumerate(short) if letter != long[n]), len(short))
    if at in (0, len(short)):
        # Postgres and PostgreSQL, but not Daniel and Daniela.
        return at >= 7 and len(long) - at in (2, 3) and not set(long[at:]) & set("aeiouy")
    if len(short) != len(long):
        return short[at:] == long[at + 1 :]
    swapped = long[:at] + long[at : at + 2][::-1] + long[at + 2 :] == short
    alike = any({short[at], long[at]} <= set(sounds) for sounds in ("aeiouy", "sz", "ck"))
    return swapped or (alike and at < len(short) - 1 and short[at + 1 :] == long[at + 1 :])
