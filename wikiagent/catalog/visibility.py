"""Which files a view leaves out: those that a rule hides, and those that would give them away."""

import json
import os
import re
from collections.abc import Iterable
from pathlib import Path

from wikiagent.catalog.lost import GONE, broken_targets, links_to_gone, lost, undescribed
from wikiagent.catalog.sources import source_at, source_with, sources
from wikiagent.catalog.view import Page, View
from wikiagent.markdown.frontmatter import strings
from wikiagent.markdown.resolve import link_key
from wikiagent.vault import access
from wikiagent.vault.access import GENERATED, Rights, Subject
from wikiagent.vault.layout import HANDOFFS, Kind
from wikiagent.vault.settings import CLAIM_TYPES

RECORD_TYPES = (*CLAIM_TYPES, "verdict", "relation")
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
    denied = _denied(whole, rights)
    hidden = with_dependants(whole, denied if rights.everywhere else denied | lost(whole).paths)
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
    """Return `hidden` with the symbolic links to those files, which show the same text.

    A broken link that names only hidden pages, as after a rename, gets a stand-in too.
    """
    links = {path for path, real in symbolic_links(whole).items() if real in hidden} - hidden
    if any(whole.layout.kind(path) == "page" for path in hidden):
        for key in {link_key(target) for target in broken_targets(whole)}:
            if (named := whole.named(key)) and hidden.issuperset(named):
                links.add(GONE + key)
    return with_dependants(whole, hidden | links) if links else hidden


def with_dependants(whole: View, paths: Iterable[str]) -> frozenset[str]:
    """Return `paths` with every file that holds their words or exists only for their sake."""
    hidden = set(paths)
    fresh = set(hidden)
    while fresh:
        linked = {edge.dest for path in fresh for edge in whole.links_from(path) if edge.dest}
        linking = {edge.source for path in fresh for edge in whole.links_to(path)}
        linking.update(edge.source for edge in links_to_gone(whole, fresh))
        found = {file for path in fresh for file in _own_files(whole, path)}
        found.update(path for path in linking - hidden if _rests_on(whole, path, hidden))
        found.update(path for path in linked - hidden if _attached_to(whole, path, hidden))
        fresh = found - hidden or _copies(whole, hidden) - hidden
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
        # One that was made from a page goes with that page's folder, also once the page has left.
        copied = [source.origin] if source.origin.startswith(whole.layout.pages + "/") else []
        if not all(rights.ceiling(Subject(raw)) for raw in (*raws, *copied)):
            denied.add(source.page)
    for path in (*whole.files("raw"), *whole.files("other")):
        if path in described or rights.level(Subject(path)):
            continue
        if not rights.ceiling(Subject(path)) or denied.issuperset(_linking_pages(whole, path)):
            denied.add(path)
    return denied


def _own_files(whole: View, path: str) -> set[str]:
    """Return a source's raw files, their text and the claims that quote it.

    For any page, also the sources that were made from it; for a claim, the note that states it.
    """
    found = set(whole.having("origin", path) if whole.layout.kind(path) == "page" else ())
    quoted = whole.meta(path).get("source_sha256")
    # By its hash, as the note may have been renamed behind the claim's link.
    note = source_with(whole, quoted) if isinstance(quoted, str) else None
    found.update([note.page] if note and note.origin == "statement" else ())
    if source := source_at(whole, path):
        for version in source.versions:
            found.update((version.raw, version.text))
            found.update(whole.having("source_sha256", version.sha256))
    elif sha := _text_hash(whole, path):
        found.update(() if source_with(whole, sha) else whole.having("source_sha256", sha))
    elif whole.layout.kind(path) == "raw" and whole.exists(path):
        sha = whole.sha(path)
        if sha and not source_with(whole, sha):
            found.update((whole.layout.text_path(sha), *whole.having("source_sha256", sha)))
    return found


def _text_hash(whole: View, path: str) -> str | None:
    """Return the hash of the version whose text this is, if it is one's."""
    sha = path.rpartition("/")[2].removesuffix(".txt")
    return sha if path == whole.layout.text_path(sha) else None


def _copies(whole: View, hidden: set[str]) -> set[str]:
    """Return the files that have the very bytes of a hidden source, wherever they were put."""
    if not (shas := {sha for path in hidden if (sha := _text_hash(whole, path))}):
        return set()
    sql = "SELECT path FROM files WHERE sha IN (SELECT value FROM json_each(?))"
    found = {path for (path,) in whole.select(sql, json.dumps(list(shas)))}
    # Attachments can be many and large, so only those that are named like an original are read.
    starts = {sha[:8] for sha in shas}
    named = (p for p in undescribed(whole, "other") if starts & {*re.findall(r"\.(\w{8})", p)})
    files = whole.shas([*undescribed(whole, "raw"), *named])
    found.update(path for path, sha in files.items() if sha in shas)
    # A page that a hidden source was made from, or that a hidden claim quotes, is no copy.
    quoted = {edge.dest for path in found for edge in whole.links_to(path, ("sources",))}
    return {
        p for p in found if p not in quoted and not (whole.page(p) and whole.having("origin", p))
    }


def _rests_on(whole: View, path: str, hidden: set[str]) -> bool:
    """Return whether a page is a record about a hidden file, or draws only on hidden sources.

    A summary that was taken from a hidden source is enough.
    """
    page = whole.page(path)
    if not page or page.kind != "page":
        return False
    meta = whole.meta(path)
    edges = [
        e if e.dest else e._replace(dest=GONE + link_key(e.target)) for e in whole.links_from(path)
    ]
    if page.type in ("verdict", "relation"):
        return any(edge.prop and edge.dest in hidden for edge in edges)
    if page.type in RECORD_TYPES and any(e.prop == "about" and e.dest in hidden for e in edges):
        return True
    if mark := "".join(strings(meta.get("summary_from"))).partition(".")[0]:
        if any(edge.dest in hidden and str(edge.dest).startswith(GONE) for edge in edges):
            return True
        drawn_on = (source_at(whole, edge.dest) for edge in edges if edge.dest in hidden)
        if any(v.sha256.startswith(mark) for s in drawn_on if s for v in s.versions):
            return True
    key = whole.settings.property_in(meta, "sources")
    cited = [edge for edge in edges if edge.prop == key and edge.dest in hidden]
    return bool(cited) and len(cited) == len(strings(meta.get(key)))


def _attached_to(whole: View, path: str, hidden: set[str]) -> bool:
    """Return whether this is an attachment of hidden pages only."""
    is_attachment = whole.layout.kind(path) in ("raw", "other")
    return is_attachment and hidden.issuperset(_linking_pages(whole, path))


def _linking_pages(whole: View, path: str) -> set[str]:
    """Return the pages that link a file."""
    linking = {edge.source for edge in whole.links_to(path)}
    return {source for source in linking if whole.layout.kind(source) in _PAGE_KINDS}
