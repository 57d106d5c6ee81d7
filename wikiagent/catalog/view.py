"""The view: one snapshot of a vault, limited to what one actor may read."""

from __future__ import annotations

import builtins
import json
import marshal
import sqlite3
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from itertools import repeat
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Self, TypeVar

from wikiagent.catalog.derived import Derived
from wikiagent.errors import WikiError
from wikiagent.markdown.resolve import resolve
from wikiagent.progress import counted
from wikiagent.text.encoding import decode
from wikiagent.vault import Vault, disk
from wikiagent.vault.layout import Kind
from wikiagent.vault.names import loose

if TYPE_CHECKING:
    from wikiagent.catalog.privacy import Privacy
    from wikiagent.catalog.refresh import Overlay

T = TypeVar("T")
# Several readers hold a source's text at once, and one copy of it can take 200 MB.
_decoded = lru_cache(1)(decode)


class Page(NamedTuple):
    """What the catalog knows of a Markdown or canvas file."""

    path: str
    kind: Kind
    sha: str | None
    type: str
    """Our word for it: from the frontmatter, else from the folder, else empty."""
    title: str
    summary: str
    updated: str
    scope: str
    status: str
    """As written. A claim's is only a mirror."""
    privacy: Privacy
    """What its header asks for. See `catalog.privacy`."""
    personal: bool
    """Whether it has that type, or is in that folder."""
    frontmatter: bool
    error: str | None
    """Why the YAML is invalid or, if `error_line` is 0, why the file cannot be read."""
    error_line: int

    @property
    def private(self) -> bool:
        """Whether its header keeps it out of the index, the log and exports."""
        return bool(self.privacy)

    @property
    def confidential(self) -> bool:
        """Whether it is private or personal, so that its words may go only to such pages."""
        return bool(self.privacy or self.personal)

    @property
    def unreadable(self) -> bool:
        return bool(self.error) and not self.error_line


class Edge(NamedTuple):
    """One occurrence of a link, and the file that it reaches."""

    source: str
    dest: str | None
    line: int
    target: str
    anchor: str
    label: str
    kind: str
    embed: bool
    prop: str
    tied: bool


class Outline(NamedTuple):
    """The places in a file that a link can point to, and the lines of links that are split."""

    headings: list[tuple[int, str, int]]
    """Level, text and line."""
    blocks: list[str]
    split_links: list[int]


_PAGES = f"SELECT {', '.join(Page._fields)} FROM files WHERE title IS NOT NULL"
_EDGES = (
    "SELECT s.path, d.path, line, target, anchor, label, l.kind, embed, prop, tied FROM links l "
    "CROSS JOIN files s ON s.id = l.source LEFT JOIN files d ON d.id = l.dest"
)
_ID = "(SELECT id FROM files WHERE path = ?)"


class View:
    """The look-ups through which every operation reads a vault. Lists are in path order.

    Every look-up treats a hidden file as if it were not there, so a caller need not filter. Only
    `whole`, `changed_since`, `shared_keys` and `paths_to_withhold` can name one.
    """

    def __init__(
        self,
        vault: Vault,
        db: sqlite3.Connection,
        derived: Derived,
        overlay: Overlay,
        hidden: frozenset[str] = frozenset(),
        *,
        draft: bool = False,
    ) -> None:
        self.draft = draft
        self.vault = vault
        self.settings = vault.settings
        self.layout = vault.layout
        self.derived = derived
        self._hidden = hidden
        self._db = db
        self._overlay = overlay

    @classmethod
    def hiding(cls, view: View, paths: Iterable[str]) -> Self:
        """Return the same state of the vault, with `paths` hidden as well as what `view` hides."""
        hidden = view._hidden.union(paths)
        return cls(view.vault, view._db, view.derived, view._overlay, hidden, draft=view.draft)

    @cached_property
    def whole(self) -> View:
        """The vault with nothing hidden. Use it to keep the vault sound, never for an answer."""
        return View(self.vault, self._db, self.derived, self._overlay, draft=self.draft)

    # What is hidden. The look-ups further down need none of these.

    @property
    def restricted(self) -> bool:
        """Whether any file is hidden."""
        return bool(self._hidden)

    def hides(self, path: str | None) -> bool:
        """Return whether the file is withheld, as opposed to visible or missing."""
        return path in self._hidden

    def hides_any(self, paths: Iterable[str]) -> bool:
        return not self._hidden.isdisjoint(paths)

    def visible(self, paths: Iterable[str]) -> list[str]:
        """Drop the hidden ones from paths that came from elsewhere, such as a shared cache."""
        return [path for path in paths if path not in self._hidden]

    @property
    def restriction_key(self) -> str:
        """A cache key that differs whenever the set of hidden files does."""
        return disk.digest(json.dumps(sorted(self._hidden)).encode()) or ""

    def paths_to_withhold(self) -> frozenset[str]:
        """Return every hidden path, for code that keeps those names out of other text."""
        return self._hidden

    @property
    def redacted_paths(self) -> frozenset[str]:
        """Visible files whose text is shown with the traces of hidden ones taken out."""
        return frozenset()

    def select(self, sql: str, *values: object) -> list[Any]:
        """Run a query whose first column is a path, and return the rows of visible files."""
        return [row for row in self._db.execute(sql, values) if row[0] not in self._hidden]

    # Files

    def files(self, kind: Kind | None = None) -> list[str]:
        """Return the paths of all files, or of those of one kind."""
        where, values = ("WHERE kind = ?", [kind]) if kind else ("", [])
        return self._paths(f"SELECT path FROM files {where}", *values)

    def exists(self, path: str) -> bool:
        return bool(self._paths("SELECT path FROM files WHERE path = ?", path))

    def page(self, path: str) -> Page | None:
        """Return what is known of a Markdown or canvas file, or None for any other path."""
        row = self._db.execute(f"{_PAGES} AND path = ?", (path,)).fetchone()
        return Page._make(row) if row and path not in self._hidden else None

    def pages(self, type: str | None = None, *, kinds: Sequence[Kind] = ("page",)) -> list[Page]:
        """Return ordinary pages, unless `kinds` also asks for the index, the log and the like."""
        sql = f"{_PAGES} AND kind IN ({', '.join('?' * len(kinds))})"
        rows = self._db.execute(
            *((sql, [*kinds]) if type is None else (f"{sql} AND type = ?", [*kinds, type]))
        )
        return _as_tuples(Page, [row for row in sorted(rows) if row[0] not in self._hidden])

    def counts(self) -> dict[str, int]:
        """Return the number of ordinary pages of each type."""
        sql = "SELECT type, count(*) FROM files WHERE kind = 'page' GROUP BY type"
        counts = dict(self._db.execute(sql))
        for path in self._hidden:
            if (page := self.whole.page(path)) and page.kind == "page":
                counts[page.type] -= 1
        return {type: count for type, count in counts.items() if count}

    def meta(self, path: str) -> dict[str, Any]:
        """Return the frontmatter, with scalars as text. It is empty if missing or invalid."""
        return self._detail("meta", path, ({}, {}))[0]  # type: ignore[no-any-return]

    def property_line(self, path: str, key: str) -> int:
        """Return the line on which a property is written, or 1 if there is none."""
        return int(self._detail("meta", path, ({}, {}))[1].get(key, 1))

    def outline(self, path: str) -> Outline:
        if found := self._detail("outline", path, None):
            return Outline(*found)
        # Raw notes can dwarf the pages, so they are scanned only when a link has an anchor.
        return Outline(*self.memo("outline", self.sha(path) or "", lambda: self._scan(path), path))

    def text(self, path: str) -> str | None:
        """Return any file's text, `raw/.text/` included, or None if there is no such file."""
        if path in self._hidden:
            return None
        row = self._db.execute(f"SELECT text FROM texts WHERE file = {_ID}", (path,)).fetchone()
        if row:
            return row[0]  # type: ignore[no-any-return]
        data = self.bytes(path)
        try:
            return None if data is None else _decoded(data)
        except WikiError as error:
            raise WikiError(error.code, f"{path} cannot be read: {error}.") from None

    def bytes(self, path: str) -> builtins.bytes | None:
        if path in self._hidden:
            return None
        return self._overlay[path] if path in self._overlay else disk.read(self.vault.root, path)

    def sha(self, path: str) -> str | None:
        """Return any file's SHA-256, or None if it is missing or unreadable."""
        return self.shas([path]).get(path)

    def shas(self, paths: Iterable[str]) -> dict[str, str]:
        """Return the SHA-256 of each readable file, hashing only those that have changed."""
        found, stamps = {}, {}
        for path in paths:
            if path in self._hidden:
                continue
            if path in self._overlay:
                found[path] = disk.digest(self._overlay[path])
            elif page := self.page(path):
                found[path] = page.sha
            else:
                with suppress(OSError, WikiError):
                    stamps[path] = disk.settled_stamp(disk.readable(self.vault.root, path))
        bases = {path: str(stamp) for path, stamp in stamps.items() if stamp != disk.UNSETTLED}
        stored = self.derived.get("sha", bases) if bases else {}
        for path in stamps.keys() - stored.keys():
            with suppress(OSError):
                found[path] = disk.digest_file(disk.file(self.vault.root, path))
        self.derived.put("sha", [(p, bases[p], found[p]) for p in bases.keys() & found.keys()])
        return {path: sha for path, sha in (found | stored).items() if sha}

    # Look-ups

    def having(self, name: str, value: str) -> list[str]:
        """Return the files whose property `name` is or lists `value`. See `parse.INDEXED`."""
        sql = "SELECT path FROM properties JOIN files ON id = file WHERE name = ? AND value = ?"
        return self._paths(sql, name, value)

    def values(self, name: str) -> list[tuple[str, str]]:
        """Return every `(value, path)` of an indexed property."""
        sql = "SELECT value, path FROM properties JOIN files ON id = file WHERE name = ?"
        return sorted(row for row in self._db.execute(sql, (name,)) if row[1] not in self._hidden)

    def distinct(self, name: str) -> list[str]:
        """Return the values that an indexed property takes."""
        if self._hidden:
            return sorted({value for value, _ in self.values(name)})
        sql = "SELECT DISTINCT value FROM properties WHERE name = ? ORDER BY value"
        return [value for (value,) in self._db.execute(sql, (name,))]

    def may_have_records(self) -> bool:
        """Tell whether any page, even a hidden one, has a key, or replaces or disputes another."""
        names = "'key', 'supersedes', 'superseded_by', 'contradicts'"
        sql = f"SELECT 1 FROM properties WHERE name IN ({names}) LIMIT 1"
        return bool(self._db.execute(sql).fetchone())

    def named(self, name: str) -> list[str]:
        """Return the pages with this file name, title or alias, ignoring case and punctuation."""
        return [p for p in self.having("name", loose(name)) if self.layout.kind(p) == "page"]

    # Links

    def candidates(self, key: str) -> list[str]:
        """Return the files that a link might mean: those whose `path_key` is `key`."""
        return self._paths("SELECT path FROM files WHERE key = ?", key)

    def shared_keys(self) -> set[str]:
        """Return the `path_key`s that several files have, so that a bare name is ambiguous."""
        sql = "SELECT key FROM files GROUP BY key HAVING count(*) > 1"
        return {key for (key,) in self._db.execute(sql)}

    def resolve(self, target: str, source: str = "") -> str | None:
        """Return the file that a link's target reaches from `source`, as in Obsidian."""
        path = resolve(target, source, self.whole.candidates).path if target else source
        return path if path and path not in self._hidden else None

    def follow(self, value: str, source: str) -> str | None:
        """Return the file that a property value reaches, if the value is a link."""
        from wikiagent.markdown.links import parse_link

        link = parse_link(value)
        return self.resolve(link.target, source) if link else None

    def links_from(self, path: str) -> list[Edge]:
        return self._edges(f"l.source = {_ID}", path)

    def links_to(self, path: str, props: Collection[str] = ()) -> list[Edge]:
        """Return the links that reach a file; with `props`, only those in these properties."""
        among = f" AND prop IN ({', '.join('?' * len(props))})" if props else ""
        return self._edges(f"l.dest = {_ID}{among}", path, *props)

    def links(self, which: Literal["all", "broken", "anchored", "tied"] = "all") -> list[Edge]:
        """Return the links in every parsed file but the log."""
        where = {"all": "1", "broken": "l.dest IS NULL", "anchored": "anchor != ''", "tied": "tied"}
        return self._edges(where[which])

    def unlinked(self) -> list[str]:
        """Return the pages that no other page or canvas links. Generated files do not count."""
        sql = (
            "SELECT path FROM files f WHERE kind = 'page' AND NOT EXISTS (SELECT 1 FROM links "
            "CROSS JOIN files s ON s.id = source WHERE dest = f.id AND source != f.id "
            "AND s.kind IN ('page', 'canvas') AND s.path NOT IN (SELECT value FROM json_each(?)))"
        )
        return self._paths(sql, json.dumps(list(self._hidden)))

    def unlinked_raw(self) -> list[str]:
        """Return the raw files that no source page links."""
        return self._paths(
            "SELECT path FROM files f WHERE kind = 'raw' AND NOT EXISTS (SELECT 1 FROM links CROSS "
            "JOIN files s ON s.id = source WHERE dest = f.id "
            "AND (s.type = 'source' OR prop = 'raw'))"
        )

    # Caches built on this one

    @property
    def mark(self) -> str:
        """An id for this state of the files, which differs after any change."""
        row = self._db.execute("SELECT mark FROM changes ORDER BY id DESC LIMIT 1").fetchone()
        return row[0] if row else ""

    def changed_since(self, mark: str) -> set[str] | None:
        """Return the paths changed since `mark`, hidden ones too, or None if that is unknown."""
        last = self._db.execute("SELECT max(id) FROM changes WHERE mark = ?", (mark,)).fetchone()[0]
        if last is None:
            return set() if mark == self.mark else None
        paths = {p for (p,) in self._db.execute("SELECT path FROM changes WHERE id > ?", (last,))}
        return None if None in paths else paths

    def derive(self, name: str, function: Callable[[str], T], paths: Iterable[str]) -> dict[str, T]:
        """Return `function(text)` for each readable file, cached by content and run in parallel."""
        from wikiagent.catalog.parallel import spread

        paths = list(paths)
        known = {}
        if len(paths) > 200:
            known = dict(self._db.execute("SELECT path, sha FROM files WHERE sha IS NOT NULL"))
        bases = {path: known[path] for path in paths if path in known and path not in self._hidden}
        bases |= self.shas(path for path in paths if path not in known)

        def compute(missing: list[str]) -> Iterable[T]:
            results = spread(function, self.texts(missing), len(missing))
            return counted("Checking pages", results, len(missing))

        values = self.derived.memo(name, bases, compute)
        return {path: values[path] for path in paths if path in bases}

    def memo(self, name: str, basis: str, compute: Callable[[], T], item: str = "") -> T:
        """Return `compute()`, cached while `basis` is the same. It must cover what is hidden."""
        return self.derived.memo(name, {item: basis}, lambda _: [compute()])[item]

    def texts(self, paths: Iterable[str]) -> Iterator[str]:
        """Yield each file's text, which is empty for one that is missing or unreadable."""
        for path in paths:
            try:
                yield self.text(path) or ""
            except WikiError:
                yield ""

    def _scan(self, path: str) -> tuple[list[tuple[int, str, int]], list[str], list[int]]:
        from wikiagent.markdown.scan import scan

        try:
            scanned = scan(next(self.texts([path])))
        except WikiError:
            return [], [], []
        return [(h.level, h.text, h.line) for h in scanned.headings], list(scanned.blocks), []

    def _detail(self, column: str, path: str, default: Any) -> Any:
        row = self._db.execute(
            f"SELECT {column} FROM details WHERE file = {_ID}", (path,)
        ).fetchone()
        return marshal.loads(row[0]) if row and path not in self._hidden else default

    def _paths(self, sql: str, *values: str) -> list[str]:
        return sorted(path for (path,) in self._db.execute(sql, values) if path not in self._hidden)

    def _edges(self, where: str, *values: str) -> list[Edge]:
        rows = self._db.execute(f"{_EDGES} WHERE {where} ORDER BY s.path, l.number", values)
        hidden = self._hidden
        return _as_tuples(
            Edge, [row for row in rows if row[0] not in hidden and row[1] not in hidden]
        )


def _as_tuples(kind: type[T], rows: list[tuple[Any, ...]]) -> list[T]:
    """Turn rows into named tuples, three times as fast as `_make` does."""
    return list(map(tuple.__new__, repeat(kind), rows))  # type: ignore[arg-type]
