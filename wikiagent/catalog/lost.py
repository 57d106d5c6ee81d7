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
from wikiagent.markdown.resolve import link_key, path_key

UNSHARED, RESHARED = "unshared", "reshared"
GONE = "(gone)/"
"""With a page's `path_key` after it, this stands for that page in a set of hidden paths."""

_FACT = re.compile(rf'"({UNSHARED}|{RESHARED})":"([0-9a-f ]*)"')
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

    @property
    def paths(self) -> set[str]:
        return {*self.originals, *self.blank, *self.gone}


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
        return Lost({}, [], set())
    originals = {p: sha for p, sha in _orphans(whole, known) if may_be_restricted(whole, sha)}
    if not known.marks:
        return Lost(originals, [], set())
    bare = whole.select("SELECT path, key FROM files WHERE kind = 'page' AND NOT frontmatter")
    bare = [path for path, key in bare if mark(key) in known.marks]
    blank = [path for path, text in zip(bare, whole.texts(bare), strict=True) if not text.strip()]
    targets = whole.select("SELECT DISTINCT target FROM links WHERE dest IS NULL")
    keys = {link_key(target) for (target,) in targets}
    return Lost(originals, blank, {GONE + key for key in keys if mark(key) in known.marks})


def links_to_gone(whole: View, hidden: Iterable[str]) -> list[Edge]:
    """Return the broken links that mean a page whose stand-in is among these paths."""
    keys = {path.removeprefix(GONE) for path in hidden if path.startswith(GONE)}
    return [edge for edge in whole.links("broken") if link_key(edge.target) in keys] if keys else []


def undescribed(whole: View, kind: str) -> list[str]:
    """Return the files of a kind that are no source's original."""
    return [path for (path,) in whole.select(_UNDESCRIBED, kind)]


def marks_of(whole: View, path: str) -> Iterator[str]:
    """Yield the marks of a page: that of its name and, for a source, those of its versions."""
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
    unmarked = re.search(r"\] (?:ingest|claim) \| \(restricted\)\s*\n.*", text)
    vague = bool(unmarked) and not _FACT.search(text, 0, unmarked.end() if unmarked else 0)
    return sorted(marks), vague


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
