"""Keys, scopes and values: how they are compared, and which keys look alike."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable

from wikiagent.errors import WikiError
from wikiagent.text.plurals import is_plural
from wikiagent.text.scopes import identity as identity
from wikiagent.text.scopes import levels as levels
from wikiagent.text.scopes import tidy as tidy
from wikiagent.text.typos import close_matches, one_slip_apart

MAX_KEY = 200

_WORD = re.compile(r"\d+|[^\W\d_]+")


def fold(text: str) -> str:
    """Return a value without its case, spacing and Unicode form.

    Stored seals are hashes of this, so it must never change, nor share code with other foldings.
    """
    if not text.isascii():
        # Not NFKC: 10² and 102 are different values.
        text = unicodedata.normalize("NFC", unicodedata.normalize("NFD", text).casefold())
    return "".join(text.lower().split())


def checked(path: str, what: str) -> str:
    """A key or a scope that someone gave, tidied."""
    path = tidy(path)
    if len(path) > MAX_KEY:
        problem = f"is longer than {MAX_KEY} characters"
    elif any(unicodedata.category(c) in ("Cc", "Cs") or c in "[]" for c in path):
        problem = "holds a control code or a square bracket"
    elif not path and what == "key":
        problem = "is empty"
    else:
        return path
    example = "app/database" if what == "key" else "acme/prod"
    raise WikiError(f"bad-{what}", f"The {what} {path[:60]!r} {problem}. Use one like {example}.")


def words(key: str) -> list[str]:
    return _WORD.findall(_plain(key.lower()))


def alike(a: str, b: str) -> bool:
    """Whether two keys may be one key spelled two ways, as app/db and app/database are."""
    first, second = words(a), words(b)
    if not first or not second:
        return False
    if "".join(first) == "".join(second) or sorted(first) == sorted(second):
        return True
    if len(first) != len(second):
        return False
    differing = [(x, y) for x, y in zip(first, second, strict=True) if x != y]
    return len(differing) == 1 and _one_word(*sorted(differing[0], key=len))


def similar_pairs(keys: Iterable[str]) -> list[tuple[str, str]]:
    families = defaultdict(list)
    for key in sorted(keys):
        for label in _families(key):
            families[label].append(key)
    # Sorted, a key's likely twins are its neighbours, which keeps a huge family linear.
    near = ((a, b) for f in families.values() for n, a in enumerate(f, 1) for b in f[n : n + 30])
    return sorted(pair for pair in set(near) if alike(*pair))


def _families(key: str) -> set[str]:
    """Labels of which any two `alike` keys share one, so that few pairs need comparing."""
    parts = words(key)
    labels = {"".join(parts), "=" + " ".join(sorted(parts))}
    for at, word in enumerate(parts):
        if not word.isdigit():
            labels.add(" ".join([*parts[:at], word[0] + "*", *parts[at + 1 :]]))
    return labels


def similar(key: str, known: Iterable[str]) -> list[str]:
    """The other keys that are `alike` to this one. All are identities."""
    parts = words(key)
    # Cheap tests first: there may be thousands. Numbers must agree, and most words must.
    near = list(known)
    for number in filter(str.isdigit, parts):
        near = [other for other in near if number in other]
    if len(parts) > 1:
        first, last = parts[0], parts[-1]
        near = [
            k for k in near if first[0] in (text := _plain(k)) and (first in text or last in text)
        ]
    return sorted(other for other in near if other != key and alike(key, other))


def suggestions(wanted: str, known: Iterable[str], limit: int = 5) -> list[str]:
    """The keys that someone who typed `wanted` may have meant, best first."""
    keys, parts = sorted(known), set(words(wanted))
    found = similar(wanted, keys)
    found += [key for key in keys if parts and parts <= set(words(key))]
    found += close_matches(wanted, keys, limit, 0.8) if not found else []
    return list(dict.fromkeys(found))[:limit]


def _plain(key: str) -> str:
    """People leave accents out: `budzet` for `budżet`, `объем` for `объём`."""
    if key.isascii():
        return key
    from wikiagent.text.words import unaccented

    return unaccented(key)


def _one_word(short: str, long: str) -> bool:
    if short[0] != long[0] or short.isdigit() or len(short) < 2:
        return False
    if is_plural(long, of=short):
        return True
    if len(short) <= 4 and len(long) >= len(short) + 3:
        # An abbreviation is the word's start (env) or some of its consonants (db, cfg).
        rest = iter(long)
        consonants = not set(short[1:]) & set("aeiou") and all(c in rest for c in short)
        return consonants or long.startswith(short)
    if len(short) >= 5 and len(long) >= len(short) + 6:
        return long.startswith(short)
    return len(short) >= 6 and one_slip_apart(short, long)
