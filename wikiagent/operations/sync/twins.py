"""Handles sources that two people ingested apart: the same bytes twice, or one name for two."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Collection
from contextlib import suppress

from wikiagent.catalog.change import Change
from wikiagent.catalog.sources import Source, source_at, sources
from wikiagent.catalog.view import View
from wikiagent.errors import WikiError
from wikiagent.markdown import citations, frontmatter
from wikiagent.markdown.sections import generated, with_generated
from wikiagent.merging import merge
from wikiagent.operations.lint.finding import Repair
from wikiagent.operations.lint.repairs.draft import RepairDraft
from wikiagent.operations.pages.move import move_file
from wikiagent.operations.pages.relink import repoint
from wikiagent.sources.source_page import BLOCK
from wikiagent.text.encoding import decode
from wikiagent.vault import Vault
from wikiagent.vault.access import Level
from wikiagent.vault.git import Git
from wikiagent.vault.names import stem
from wikiagent.write import access_check

_RULE = "duplicate-page"
_TITLE = re.compile(r"(?m)^# .*\n")


def name_collisions(vault: Vault, git: Git, theirs: str) -> list[str]:
    """Return our new source pages whose path the other side has given to another source."""
    listing = ("diff", "--name-only", "--relative", "--no-renames", "--diff-filter=A", "-z")
    added = [git.attempt(*listing, span) for span in (f"HEAD...{theirs}", f"{theirs}...HEAD")]
    both = set(added[0].names).intersection(added[1].names)

    def differs(path: str) -> bool:
        with suppress(WikiError):
            texts = (decode(git.blob(side, path) or b"") for side in ("HEAD", theirs))
            ours, other = (frontmatter.read(text).data.get("sha256") for text in texts)
            return bool(ours and other and ours != other)
        return False

    return sorted(p for p in both if vault.layout.kind(p) == "page" and differs(p))


def rename_ours(change: Change, paths: Collection[str]) -> None:
    """Rename our source pages before the merge, while it is known which links mean them."""
    for path in paths:
        if source := source_at(change.view.whole, path):
            name = f"{stem(path)[:100]} {source.latest.sha256[:8]}"
            move_file(change, path, change.new_path(path.rpartition("/")[0], name))


def make_way(change: Change, paths: Collection[str]) -> None:
    """Rename files that git does not track, where a merge would write over them."""
    for path in paths:
        folder, _, name = path.rpartition("/")
        if change.layout.kind(path) == "page":
            move_file(change, path, change.new_path(folder, stem(path), "private"))
        elif "/.text/" not in path:
            base, suffix = posixpath.splitext(name)
            mark = (change.view.whole.sha(path) or "")[:8]
            move_file(change, path, posixpath.join(folder, f"{base}.{mark}{suffix}"))


def join_duplicates(change: Change, published: Collection[str]) -> None:
    """Leave one page and one file for each source, preferring the `published` ones."""
    view = change.view.whole
    copies = defaultdict(list)
    for raw in view.files("raw"):
        for mark in re.findall(r"\.([0-9a-f]{8})(?=\.|$)", raw):
            copies[mark].append(raw)
    for kept, *others in _duplicate_groups(view, published):
        sha = kept.latest.sha256
        for other in others:
            _join_pages(change, kept.page, other.page)
        if copies[sha[:8]] not in ([], [kept.latest.raw]):
            _join_files(change, kept, copies[sha[:8]])


def repair(draft: RepairDraft) -> None:
    """Join duplicate source pages, for `lint --fix` after a plain merge.

    It joins only what ingest wrote, and leaves `raw/` alone.
    """
    change, run = draft.change, draft.run
    if _RULE not in run.rules or change.restricted:
        return
    for group in _duplicate_groups(run.view, ()):
        pages = [source.page for source in group] if group[1:] else []
        pages = [p for p in pages if not run.ignored(p) and _is_ingested(change.view, p)]
        for other in pages[1:]:
            linking = {edge.source for edge in change.view.links_to(other)}
            touched = [p for p in {pages[0], other, *linking} if change.layout.kind(p) == "page"]
            allowed = all(access_check.level(change.view, path) >= Level.WRITE for path in touched)
            if allowed and _join_pages(change, pages[0], other):
                message = f"Joined with {pages[0]}, which is the same source."
                draft.repairs.append(Repair(_RULE, other, 1, message))


def _duplicate_groups(view: View, published: Collection[str]) -> list[list[Source]]:
    """Group the sources by bytes, scope and privacy, with the one to keep first in each group."""
    groups = defaultdict(list)
    for source in sorted(sources(view), key=lambda s: (s.page not in published, s.page)):
        if (page := view.page(source.page)) and page.kind == "page":
            groups[source.latest.sha256, page.scope, page.private].append(source)
    return list(groups.values())


def _is_ingested(view: View, path: str) -> bool:
    return generated(view.text(path) or "", BLOCK) is not None


def _join_pages(change: Change, kept: str, other: str) -> bool:
    """Merge the page `other` into `kept`. Return False, changing nothing, if they clash."""
    view = change.view.whole
    ours, theirs = (view.text(path) or "" for path in (kept, other))
    if not merge("", ours, theirs).clean:
        return False
    repoint(change, other, kept, merging=False)
    view = change.view.whole
    ours, theirs = (view.text(path) or "" for path in (kept, other))
    change.write(kept, merge("", ours, _with_our_summary(theirs, ours)).text)
    change.delete(other)
    for path in {edge.source for edge in change.view.whole.links_to(kept)}:
        if change.layout.kind(path) == "page":
            _cite_once(change, path)
    return True


def _with_our_summary(theirs: str, ours: str) -> str:
    """Give their page our title and generated summary, so only what a person added differs."""
    if title := _TITLE.search(ours):
        theirs = _TITLE.sub(lambda _: title[0], theirs, count=1)
    block = generated(ours, BLOCK)
    return with_generated(theirs, BLOCK, block) if block and generated(theirs, BLOCK) else theirs


def _cite_once(change: Change, path: str) -> None:
    """Remove a page's repeated cited lines and `sources`, left by joining two copies."""
    view = change.view.whole
    text, meta = view.text(path) or "", view.meta(path)
    lines = list(citations.cited_lines(text))
    # Each copy's citation is labelled with the name that the copy had.
    said = {line: re.sub(r"\|[^\[\]]*(?=\]\], )", "", line.text) for line in lines}
    first = {said[line]: line for line in reversed(lines)}
    text = citations.cut(text, [line for line in lines if first[said[line]] != line])
    key = change.settings.property_in(meta, "sources")
    listed = frontmatter.strings(meta.get(key))
    once = list(dict.fromkeys(listed))
    text = frontmatter.patch(text, {key: once}) if once != listed else text
    if text != view.text(path):
        change.write(path, text)


def _join_files(change: Change, source: Source, copies: list[str]) -> None:
    """Remove the copies of a source's raw file that wiki named after its hash.

    A file that a person named stays.
    """
    view, sha, raw = change.view.whole, source.latest.sha256, source.latest.raw
    if view.sha(raw) != sha:
        # The other side's file took the name, and ours was kept beside it.
        if ours := next((copy for copy in copies if view.sha(copy) == sha), None):
            change.revise(source.page, properties={"raw": change.link(ours)})
        return
    for copy in copies:
        view = change.view.whole
        owned = any(e.prop in ("raw", "earlier") for e in view.links_to(copy))
        if copy != raw and not owned and view.sha(copy) == sha:
            repoint(change, copy, raw, merging=False)
            change.delete(copy)
