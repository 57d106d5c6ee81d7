"""An index of every source's names and keywords, for finding the sources that share them."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from wikiagent.catalog.incremental import extend, writable_tables
from wikiagent.catalog.sources import REREAD, Source, source_at, sources
from wikiagent.catalog.view import View
from wikiagent.errors import WikiError
from wikiagent.operations.ingest.builtin.names import Name, names_in
from wikiagent.operations.ingest.builtin.subjects import identifiers_in, terms_in, words_in
from wikiagent.sources.text import SourceText
from wikiagent.text.plurals import singular
from wikiagent.text.stopwords import STOP_WORDS
from wikiagent.text.words import is_unspaced, split

_SCHEMA = """
CREATE TABLE subject_versions(page TEXT PRIMARY KEY, sha256 TEXT);
CREATE TABLE subject_names(page TEXT, key TEXT, spelling TEXT, type TEXT, alias TEXT,
    uses INTEGER, strength INTEGER, kind TEXT, title TEXT);
CREATE INDEX subject_names_key ON subject_names(key);
CREATE INDEX subject_names_page ON subject_names(page);
CREATE TABLE subject_words(page TEXT, word TEXT);
CREATE INDEX subject_words_word ON subject_words(word);
CREATE INDEX subject_words_page ON subject_words(page)
"""
_MOST_NAMES = 300
_KEYWORDS = 15
_COMMON = 40
"""A keyword of more sources than this says nothing of how two are related."""


class Terms:
    """Looks up names and related sources. Hidden sources are indexed, but never returned."""

    def __init__(self, view: View, at_hand: dict[str, SourceText]) -> None:
        self._view, self._at_hand = view, at_hand
        extend(
            view, "source-subjects", _SCHEMA, lambda p: view.layout.kind(p) == "page", self._update
        )

    def names(self, page: str) -> list[Name]:
        rows = self._view.select("SELECT * FROM subject_names WHERE page = ?", page)
        return [Name._make(fields) for _, *fields in rows]

    def naming(self, key: str) -> Iterator[tuple[str, Name]]:
        """Each source that uses a name, those that use it most first."""
        sql = "SELECT * FROM subject_names WHERE key = ? ORDER BY uses DESC, page"
        for page, *fields in self._view.select(sql, key):
            yield page, Name._make(fields)

    @cached_property
    def source_count(self) -> int:
        return len(self._view.select("SELECT page FROM subject_versions"))

    def recurring(self, fewest: int) -> list[str]:
        """Return the keys of the names that at least so many sources use, hidden ones too."""
        sql = "SELECT key FROM subject_names GROUP BY key HAVING count(*) >= ? AND max(strength)"
        return [key for (key,) in self._view.whole.select(sql, fewest)]

    def alike(self, page: str) -> list[str]:
        """The sources that share the most keywords with this one, if they share enough."""
        shared = Counter[str]()
        words = self._view.select("SELECT page, word FROM subject_words WHERE page = ?", page)
        for _, word in words:
            sql = "SELECT page FROM subject_words WHERE word = ? LIMIT ?"
            others = [other for (other,) in self._view.whole.select(sql, word, _COMMON + 1)]
            shared.update(others if len(others) <= _COMMON else ())
        kin = [p for p, n in shared.items() if n >= 3 + len(words) // 12 and p != page]
        return sorted(self._view.visible(kin), key=lambda other: (-shared[other], other))

    def _update(self, view: View, changed: set[str] | None) -> None:
        db = writable_tables(view)
        indexed = dict(db.execute("SELECT * FROM subject_versions"))
        now: dict[str, Source | None] = dict.fromkeys(indexed if changed is None else ())
        now |= {s.page: s for s in sources(view)} if changed is None else {}
        now |= {path: source_at(view, path) for path in changed or ()}
        for page, source in now.items():
            version = source and f"{source.latest.sha256} {view.meta(page).get(REREAD)}"
            if indexed.get(page) == version:
                continue
            for table in ("subject_versions", "subject_names", "subject_words"):
                db.execute(f"DELETE FROM {table} WHERE page = ?", (page,))
            if source:
                names, words = self._of(view, source)
                db.execute("INSERT INTO subject_versions VALUES (?, ?)", (page, version))
                rows = [(page, *name) for name in names]
                db.executemany("INSERT INTO subject_names VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", rows)
                db.executemany(
                    "INSERT INTO subject_words VALUES (?, ?)", [(page, w) for w in words]
                )

    def _of(self, view: View, source: Source) -> tuple[list[Any], list[str]]:
        try:
            stored = self._at_hand.get(source.page) or SourceText(view, source)
        except WikiError:
            return [], []
        names = names_in(stored.title, stored.statements, view.settings.languages)
        names.sort(key=lambda name: -name.uses)
        others = [
            *identifiers_in(stored)[:_MOST_NAMES],
            *terms_in(stored.title, stored.statements),
            *words_in(stored),
        ]
        # A term that the source also writes as a name is that name.
        unique = {name.key: name for name in (*others, *names[:_MOST_NAMES])}
        return sorted(unique.values(), key=lambda name: -name.uses), _keywords(stored)


def _keywords(source: SourceText) -> list[str]:
    counts = Counter(split(" ".join([source.title, *(s.text for s in source.statements)])))
    merged: Counter[str] = Counter()
    for word, count in counts.items():
        if (
            word not in STOP_WORDS
            and word.isalpha()
            and len(word) > (1 if is_unspaced(word) else 4)
        ):
            merged[singular(word) if word.isascii() else word[:6]] += count
    return [word for word, _ in merged.most_common(_KEYWORDS)]
