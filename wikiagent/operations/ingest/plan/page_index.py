"""An index of pages by name, so that a near miss finds the existing page and makes no duplicate."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable
from functools import partial
from typing import NamedTuple

from wikiagent.catalog.incremental import extend, writable_tables
from wikiagent.catalog.view import View
from wikiagent.text.inflection import roots
from wikiagent.text.names import name_key, name_words
from wikiagent.text.typos import close_matches, one_slip_apart

_WITH_ACRONYM = re.compile(r"(.+) \(([A-Z][A-Za-z]?[A-Z0-9]+s?)\)")
_SCHEMA = """
CREATE TABLE IF NOT EXISTS page_names(
    languages TEXT, root TEXT, key TEXT, name TEXT, path TEXT, words TEXT);
CREATE INDEX IF NOT EXISTS page_names_root ON page_names(languages, root);
CREATE INDEX IF NOT EXISTS page_names_key ON page_names(languages, key);
CREATE INDEX IF NOT EXISTS page_names_path ON page_names(path)
"""
_NAMES = (
    "SELECT value, path FROM properties JOIN files ON id = file WHERE name = 'name' "
    "AND kind = 'page' AND type NOT IN ('decision', 'fact', 'verdict', 'relation')"
)


class _Name(NamedTuple):
    key: str
    path: str
    words: list[str]


class PageIndex:
    """Finds pages by name. The index is kept in the catalog, so it is built only once."""

    def __init__(self, view: View) -> None:
        self._view = view
        self._added: dict[str, list[_Name]] = defaultdict(list)
        self.new_names: dict[str, list[str]] = defaultdict(list)
        """By path, the names that plans have given a page, which it may not have yet."""
        self._refreshed_for: set[tuple[str, ...]] = set()
        self._refresh(())

    def add(self, name: str, path: str) -> None:
        words = name_words(name)
        if (key := "".join(words)) and (key, path, words) not in self._added[key]:
            self._added[key].append(_Name(key, path, words))
            self.new_names[path].append(name)

    def named(self, name: str) -> list[str]:
        """Find the pages of this name, whatever its case, spacing, accents, plural or acronym."""
        both = _WITH_ACRONYM.fullmatch(name.strip())
        return self._paths(map(name_key, (name, *(both.groups() if both else ()))))

    def with_key(self, key: str) -> list[str]:
        """Find the pages with a name whose `name_key` this is."""
        return self._paths([key])

    def misspelt(self, name: str) -> list[str]:
        words, key = name_words(name), name_key(name)
        alike = "key BETWEEN ?2 AND ?2 || char(1114111) AND abs(length(key) - ?3) <= 3"
        near = self._stored(alike, key[:1], len(key))
        near += [n for k, added in self._added.items() if k[0] == key[:1] for n in added]
        return list(dict.fromkeys(each.path for each in near if _is_misspelling(words, each.words)))

    def similar(self, name: str) -> list[str]:
        keys = {each.key for each in self._stored("1")}.union(self._added)
        return self._paths(close_matches(name_key(name), keys, 3, 0.7))

    def starting_with(self, found: Iterable[str], languages: tuple[str, ...]) -> list[str]:
        """The pages with a name whose every word has one of these roots."""
        self._refresh(languages)
        there = set(found)
        among = "root IN (SELECT value FROM json_each(?2))"
        names = self._stored(among, json.dumps(list(there)), languages=languages)
        names += [each for added in self._added.values() for each in added]
        return sorted({n.path for n in names if all(roots(w, languages) & there for w in n.words)})

    def _paths(self, keys: Iterable[str]) -> list[str]:
        names = (n for k in keys for n in (*self._stored("key = ?2", k), *self._added.get(k, ())))
        return list(dict.fromkeys(each.path for each in names))

    def _stored(self, where: str, *values: object, languages: tuple[str, ...] = ()) -> list[_Name]:
        select = "SELECT DISTINCT path, name, key, words FROM page_names WHERE languages = ?1"
        rows = self._view.select(f"{select} AND {where}", " ".join(languages), *values)
        shown = sorted((name, path, key, words) for path, name, key, words in rows)
        return [_Name(key, path, words.split("\n")) for _, path, key, words in shown]

    def _refresh(self, languages: tuple[str, ...]) -> None:
        """Bring the catalog's table of names for these languages up to date, once."""
        if languages not in self._refreshed_for:
            self._refreshed_for.add(languages)
            view, update = self._view, partial(_update, languages)
            name = f"page-names-2 {languages}"
            extend(view, name, _SCHEMA, lambda path: view.layout.kind(path) == "page", update)


def _update(languages: tuple[str, ...], view: View, changed: set[str] | None) -> None:
    db, code = writable_tables(view), " ".join(languages)
    if changed is None:
        db.execute("DELETE FROM page_names WHERE languages = ?", (code,))
        names = db.execute(_NAMES).fetchall()
    else:
        delete = "DELETE FROM page_names WHERE +languages = ? AND path = ?"
        db.executemany(delete, [(code, path) for path in changed])
        names = [row for path in changed for row in db.execute(f"{_NAMES} AND path = ?", (path,))]
    db.executemany(
        "INSERT INTO page_names VALUES (?, ?, ?, ?, ?, ?)",
        (
            (code, root, "".join(words), name, path, "\n".join(words))
            for name, path in names
            if any(words := name_words(name))
            for root in roots(max(words, key=len), languages)
        ),
    )


def _is_misspelling(first: list[str], second: list[str]) -> bool:
    """Tell whether two names differ by a slip in one long word, of a kind that keeps the name."""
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
    if not one_slip_apart(short, long):
        return False
    if len(short) != len(long) or sorted(short) == sorted(long):
        return True
    # A replaced letter counts only inside the word, and only if the two sound alike.
    alike = any({short[at], long[at]} <= set(sounds) for sounds in ("aeiouy", "sz", "ck"))
    return alike and at < len(short) - 1
