"""Which files a view leaves out: those that a rule hides, and those that would give them away."""

import os
from collections.abc import Iterable
from pathlib import Path

from wikiagent.catalog.sources import source_at, source_with, sources
from wikiagent.catalog.view import Page, View
from wikiagent.markdown.frontmatter import strings
from wikiagent.vault import access
from wikiagent.vault.access import GENERATED, Rights, Subject
from wikiagent.vault.layout import HANDOFFS, Kind

RECORD_TYPES = ("decision", "fact", "verdict", "relation")
GENERATED_KINDS: tuple[Kind, ...] = ("index", "log", "mirror")
_PAGE_KINDS: tuple[Kind, ...] = ("page", "note", "canvas")


def subject_of(page: Page) -> Subject:
    """Return what an access rule can see of a page."""
    return Subject(page.path, page.type, page.scope, bool(page.error))


def hidden_from(whole: View) -> frozenset[str]:
    """Return the files that the actor may not read. With no matrix, those are other actors' own."""
    if not whole.settings.access.values:
        owners = _owners(whole)
        own = access.actor_folder(whole.vault.actor) if owners else ""
        return frozenset(path for path, owner in owners.items() if owner != own)
    rights = access.rights(whole.settings, whole.vault.actor)
    assert rights
    hidden = with_dependants(whole, _denied(whole, rights))
    hidden = hidden if rights.everywhere else with_links(whole, hidden)
    # These leave out restricted pages, but only as of their last writing.
    if not _sees_generated(rights) or any(not access.owner(whole.layout, p) for p in hidden):
        return hidden.union(*map(whole.files, GENERATED_KINDS))
    return hidden


def unshared_paths(whole: View, private: Iterable[str]) -> frozenset[str]:
    """Return what generated files leave out: private pages, and what any reader may not read."""
    readers = filter(_sees_generated, access.matrix(whole.settings))
    return with_dependants(whole, {*private, *restricted_paths(whole, readers)})


def restricted_paths(whole: View, rows: Iterable[Rights]) -> set[str]:
    """Return what a rule keeps from any of these actors. One who may read nothing is ignored."""
    return {path for rights in rows if rights.reads for path in _denied(whole, rights)}


def symbolic_links(whole: View) -> dict[str, str]:
    """Map each symbolic link that stays in the vault to the file behind it."""
    root = whole.vault.root
    links = (path for path in whole.files() if os.path.islink(f"{root}/{path}"))
    real = {path: Path(os.path.realpath(root / path)) for path in links}
    return {p: r.relative_to(root).as_posix() for p, r in real.items() if r.is_relative_to(root)}


def with_links(whole: View, hidden: frozenset[str]) -> frozenset[str]:
    """Return `hidden` with the symbolic links to those files, which show the same text."""
    links = {path for path, real in symbolic_links(whole).items() if real in hidden} - hidden
    return with_dependants(whole, hidden | links) if links else hidden


def with_dependants(whole: View, paths: Iterable[str]) -> frozenset[str]:
    """Return `paths` with every file that holds their words or exists only for their sake."""
    hidden = set(paths)
    fresh = set(hidden)
    while fresh:
        linked = {edge.dest for path in fresh for edge in whole.links_from(path) if edge.dest}
        linking = {edge.source for path in fresh for edge in whole.links_to(path)}
        found = {file for path in fresh for file in _own_files(whole, path)}
        found.update(path for path in linking - hidden if _rests_on(whole, path, hidden))
        found.update(path for path in linked - hidden if _attached_to(whole, path, hidden))
        fresh = found - hidden
        hidden |= fresh
    return frozenset(hidden)


def _owners(whole: View) -> dict[str, str]:
    """Map each handoff and personal memory to the folder name of the actor who owns it."""
    # `0` follows `/`, so this reads two folders off the index.
    sql = "SELECT path FROM files WHERE path > ?1 || '/' AND path < ?1 || '0'"
    folders = (HANDOFFS, access.memory_folder(whole.layout))
    paths = [path for folder in folders for (path,) in whole.select(sql, folder)]
    return {path: owner for path in paths if (owner := access.owner(whole.layout, path))}


def _sees_generated(rights: Rights) -> bool:
    return rights.reads and rights.ceiling(Subject(rights.layout.index_page, GENERATED)) > 0


def _denied(whole: View, rights: Rights) -> set[str]:
    """Return the files that this row of the matrix does not let its actor read."""
    if rights.everywhere:
        return {path for path in _owners(whole) if not rights.level(Subject(path))}
    pages = whole.pages(kinds=_PAGE_KINDS)
    denied = rights.unreadable(map(subject_of, pages), _owners(whole))
    # A source's files go with its page, and an attachment with a page that shows it.
    described = set()
    for source in sources(whole):
        raws = [version.raw for version in source.versions]
        described.update(raws)
        if not all(rights.ceiling(Subject(raw)) for raw in raws):
            denied.add(source.page)
    for path in (*whole.files("raw"), *whole.files("other")):
        if path in described or rights.level(Subject(path)):
            continue
        if not rights.ceiling(Subject(path)) or denied.issuperset(_linking_pages(whole, path)):
            denied.add(path)
    return denied


def _own_files(whole: View, path: str) -> set[str]:
    """Return a source's raw files, their text and the claims that quote it."""
    found: set[str] = set()
    if source := source_at(whole, path):
        for version in source.versions:
            found.update((version.raw, version.text))
            found.update(whole.having("source_sha256", version.sha256))
    elif whole.layout.kind(path) == "raw" and whole.exists(path):
        sha = whole.sha(path)
        if sha and not source_with(whole, sha):
            found.update((whole.layout.text_path(sha), *whole.having("source_sha256", sha)))
    return found


def _rests_on(whole: View, path: str, hidden: set[str]) -> bool:
    """Return whether a page is a record about a hidden file, or draws only on hidden sources.

    A summary that was taken from a hidden source is enough.
    """
    page = whole.page(path)
    if not page or page.kind != "page":
        return False
    meta, edges = whole.meta(path), whole.links_from(path)
    if page.type in ("verdict", "relation"):
        return any(edge.prop and edge.dest in hidden for edge in edges)
    if page.type in RECORD_TYPES and any(e.prop == "about" and e.dest in hidden for e in edges):
        return True
    if mark := "".join(strings(meta.get("summary_from"))).partition(".")[0]:
        drawn_on = (source_at(whole, edge.dest) for edge in edges if edge.dest in hidden)
        if any(v.sha256.startswith(mark) for s in drawn_on if s for v in s.versions):
            return True
    key = whole.settings.property_in(meta, "sources")
    cited = [edge for edge in edges if edge.prop == key and edge.dest in hidden]
    return bool(cited) and len(cited) == len(strings(meta.get(key)))


def _attached_to(whole: View, path: str, hidden: set[str]) -> bool:
    """Return whether this is an attachment of hidden pages only, or a hidden claim's statement."""
    if whole.layout.kind(path) in ("raw", "other"):
        return hidden.issuperset(_linking_pages(whole, path))
    source = source_at(whole, path)
    if not source or source.origin != "statement":
        return False
    return not hidden.isdisjoint(whole.having("source_sha256", source.latest.sha256))


def _linking_pages(whole: View, path: str) -> set[str]:
    """Return the pages that link a file."""
    linking = {edge.source for edge in whole.links_to(path)}
    return {source for source in linking if whole.layout.kind(source) in _PAGE_KINDS}
