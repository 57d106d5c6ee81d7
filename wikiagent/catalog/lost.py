"""Finds what was restricted by a page that is now gone, emptied or damaged.

A restriction is written in a page's header, and would be lost with it. So the log keeps a short
hash of the name of each page, and of the bytes of each source, that not everyone may read: under
`unshared` when that begins, and under `reshared` when it is ended on purpose.
"""

import re
from collections.abc import Iterable, Iterator
from hashlib import sha256
from typing import NamedTuple

from wikiagent import hook_state
from wikiagent.catalog.view import Edge, View
from wikiagent.markdown.fences import without_fenced_code
from wikiagent.markdown.resolve import link_key, path_key

UNSHARED, RESHARED = "unshared", "reshared"
GONE = "(gone)/"
"""With a page's `path_key` after it, this stands for that page in a set of hidden paths."""

_FACT = re.compile(rf'"({UNSHARED}|{RESHARED})":"([0-9a-f ]*)"')
_RESTRICTED_ENTRY = r"\] (?:ingest|claim) \| \(restricted\)\s*\n.*"
_HEADER_RULE = r"(?m)^---\s*$"
_GENERATED = r'(?m)^<!-- wiki:(?:index|current|review) -->|<!-- wiki \{"op":'
_UNQUOTED_STATEMENTS = (
    "id IN (SELECT file FROM properties WHERE name = 'origin' AND value = 'statement') "
    "AND NOT EXISTS (SELECT 1 FROM properties own JOIN properties claim ON claim.value = own.value "
    "WHERE own.file = f.id AND own.name = 'sha256' AND claim.name = 'source_sha256')"
)
_UNDESCRIBED = (
    "SELECT path FROM files f WHERE kind = ? AND NOT EXISTS "
    "(SELECT 1 FROM links WHERE dest = f.id AND prop IN ('raw', 'earlier'))"
)


class LoggedMarks(NamedTuple):
    """What the log says of restrictions."""

    marks: frozenset[str]
    vague: bool
    """Whether it tells of a restricted source from before marks were kept."""


class Lost(NamedTuple):
    originals: dict[str, str]
    """The hash of each raw file and text whose source's page is gone, by its path."""
    blank: list[str]
    """Pages that were restricted, and are now empty or unreadable."""
    gone: set[str]
    """A stand-in for each such page that is gone, and still linked."""
    strays: list[str]
    """Other files that may hold restricted words, though nothing says so any more."""

    @property
    def paths(self) -> set[str]:
        return {*self.originals, *self.blank, *self.gone, *self.strays}


def mark(key: str) -> str:
    """Return what the log keeps of a `path_key`, or of a source's hash."""
    return sha256(key.encode(errors="replace")).hexdigest()[:10]


def memory(whole: View) -> LoggedMarks:
    log = whole.page(whole.layout.log)
    marks, vague = whole.memo("unshared", (log and log.sha) or "", lambda: _read_log(whole))
    return LoggedMarks(frozenset(marks), vague)


def may_be_restricted(whole: View, sha: str) -> bool:
    """Return whether a source whose page is gone may have been for some readers only."""
    known = memory(whole)
    return bool(whole.settings.access.values) or known.vague or mark(sha) in known.marks


def lost(whole: View) -> Lost:
    """Return what must stay hidden, though no header says so any more."""
    known = memory(whole)
    if not (known.marks or known.vague or whole.settings.access.values):
        return Lost({}, [], set(), [])
    originals = {p: sha for p, sha in _orphans(whole, known) if may_be_restricted(whole, sha)}
    strays = list(_generated_copies(whole))
    if not known.marks:
        return Lost(originals, [], set(), strays)

    def marked(condition: str) -> list[str]:
        rows = whole.select(f"SELECT path, key FROM files f WHERE {condition}")
        return [path for path, key in rows if mark(key) in known.marks]

    bare = marked("kind = 'page' AND (NOT frontmatter OR error != '')")
    texts = dict(zip(bare, whole.texts(bare), strict=True))
    blank = [path for path in bare if not texts[path].strip()]
    # A header that is damaged was not taken off on purpose.
    strays += (path for path in bare if re.search(_HEADER_RULE, texts[path][:4096]))
    # An attachment and a claim's statement are hidden for the sake of a page, which may go.
    strays += marked(
        "kind IN ('raw', 'other') AND NOT EXISTS (SELECT 1 FROM links WHERE dest = f.id)"
    )
    strays += marked(_UNQUOTED_STATEMENTS)
    keys = set(map(link_key, broken_targets(whole)))
    return Lost(originals, blank, {GONE + key for key in keys if mark(key) in known.marks}, strays)


def without_kept_elsewhere(whole: View, broken: list[Edge]) -> list[Edge]:
    """Drop the broken links that may mean a private page which another clone keeps out of git."""
    if not broken or whole.settings.push_private or not (marks := memory(whole).marks):
        return broken
    from wikiagent.vault.git import in_repository

    if not in_repository(whole.vault.root):
        return broken
    return [edge for edge in broken if mark(link_key(edge.target)) not in marks]


def broken_targets(whole: View) -> list[str]:
    return [t for (t,) in whole.select("SELECT DISTINCT target FROM links WHERE dest IS NULL")]


def links_to_gone(whole: View, hidden: Iterable[str]) -> list[Edge]:
    """Return the broken links that mean a page whose stand-in is among these paths."""
    keys = {path.removeprefix(GONE) for path in hidden if path.startswith(GONE)}
    return [edge for edge in whole.links("broken") if link_key(edge.target) in keys] if keys else []


def undescribed(whole: View, kind: str) -> list[str]:
    """Return the files of a kind that are no source's original."""
    return [path for (path,) in whole.select(_UNDESCRIBED, kind)]


def marks_of(whole: View, path: str) -> Iterator[str]:
    """Yield the marks of a file: that of its name and, for a source, those of its versions."""
    yield mark(path_key(path))
    meta = whole.meta(path)
    for value in (meta.get("sha256"), meta.get("earlier_sha256")):
        yield from (mark(s) for s in (value if isinstance(value, list) else [value]) if s)


def _read_log(whole: View) -> tuple[list[str], bool]:
    text = next(whole.texts([whole.layout.log]))
    marks: set[str] = set()
    for fact in _FACT.finditer(text) if 'shared":"' in text else ():
        (marks.update if fact[1] == UNSHARED else marks.difference_update)(fact[2].split())
    # An entry's marks are on the line after its heading.
    first = "(restricted)" in text and re.search(_RESTRICTED_ENTRY, text)
    return sorted(marks), bool(first and not _FACT.search(text, 0, first.end()))


def _generated_copies(whole: View) -> Iterator[str]:
    """Yield the copies of the log and of generated pages. They may be older than a restriction."""
    layout = whole.layout
    for own in (layout.index_page, layout.log, layout.current, layout.review):
        sql = "SELECT path FROM files WHERE key >= ?1 AND key < ?1 || '~' AND kind = 'page'"
        for (path,) in whole.select(sql, path_key(own)):
            if re.search(_GENERATED, without_fenced_code(next(whole.texts([path])))):
                yield path


def _orphans(whole: View, known: LoggedMarks) -> Iterator[tuple[str, str]]:
    """Yield the path and hash of each raw file and text that was ingested, and has no page."""
    layout = whole.layout
    described = {*whole.distinct("sha256"), *whole.distinct("earlier_sha256")}
    folder = whole.vault.root / layout.text_path("").rpartition("/")[0]
    texts = {name[:-4] for name in hook_state.listed(str(folder)) if name.endswith(".txt")}
    texts = {sha for sha in texts - described if whole.sha(layout.text_path(sha))}
    with_raw = set()
    for path, sha in whole.shas(undescribed(whole, "raw")).items():
        was_ingested = sha in texts or f".{sha[:8]}" in path or mark(sha) in known.marks
        if was_ingested and sha not in described:
            with_raw.add(sha)
            yield path, sha
    for sha in texts:
        # A claim that quotes an ordinary page keeps that page's text here too.
        edges = (e for claim in whole.having("source_sha256", sha) for e in whole.links_from(claim))
        if sha in with_raw or not any(edge.prop == "sources" and edge.dest for edge in edges):
            yield layout.text_path(sha), sha
