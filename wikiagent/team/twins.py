"""Sources that two people ingested apart: the same bytes twice, or one name for different ones."""

import re
from collections import defaultdict
from collections.abc import Collection
from contextlib import suppress

from wikiagent.catalog.change import Change
from wikiagent.catalog.sources import Source, source_at, sources
from wikiagent.commit.git import Git
from wikiagent.commit.merging import merge
from wikiagent.edit.move import move_file
from wikiagent.edit.relink import repoint
from wikiagent.errors import WikiError
from wikiagent.ingest import cited
from wikiagent.markdown import frontmatter
from wikiagent.markdown.encoding import decode
from wikiagent.vault import Vault
from wikiagent.vault.names import stem

_TITLE = re.compile(r"(?m)^# .*\n")


def namesakes(vault: Vault, git: Git, theirs: str) -> list[str]:
    """Our new source pages whose path the other side has given to another source."""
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


def make_way(change: Change, paths: Collection[str]) -> None:
    """Before the merge, while it is still known which links mean our source."""
    for path in paths:
        if source := source_at(change.view.whole, path):
            name = f"{stem(path)[:100]} {source.latest.sha256[:8]}"
            move_file(change, path, change.new_path(path.rpartition("/")[0], name))


def unite(change: Change, published: Collection[str]) -> None:
    """Leaves one page and one file for each source: the `published` ones, which others link."""
    view = change.view.whole
    groups = defaultdict(list)
    for source in sources(view):
        if (page := view.page(source.page)) and page.kind == "page":
            groups[source.latest.sha256, page.scope].append(source)
    copies = defaultdict(list)
    for raw in view.files("raw"):
        for mark in re.findall(r"\.([0-9a-f]{8})(?=\.|$)", raw):
            copies[mark].append(raw)
    for (sha, _), group in groups.items():
        kept, *others = sorted(group, key=lambda s: (s.page not in published, s.page))
        for other in others:
            _join_pages(change, kept.page, other.page)
        if copies[sha[:8]] not in ([], [kept.latest.raw]):
            _join_files(change, kept, copies[sha[:8]])


def _join_pages(change: Change, kept: str, other: str) -> None:
    view = change.view.whole
    ours, theirs = (view.text(path) or "" for path in (kept, other))
    if not merge("", ours, theirs).clean:
        return
    repoint(change, other, kept, merging=False)
    view = change.view.whole
    ours, theirs = (view.text(path) or "" for path in (kept, other))
    change.write(kept, merge("", ours, _TITLE.sub("", theirs, count=1)).text)
    change.delete(other)
    for path in {edge.source for edge in change.view.whole.links_to(kept)}:
        if change.layout.kind(path) == "page":
            _cite_once(change, path)


def _cite_once(change: Change, path: str) -> None:
    """What was taken from the two copies now reads the same."""
    view = change.view.whole
    text, meta = view.text(path) or "", view.meta(path)
    lines = list(cited.cited_lines(text))
    first = {line.text: line for line in reversed(lines)}
    text = cited.cut(text, [line for line in lines if first[line.text] != line])
    key = change.settings.property_in(meta, "sources")
    listed = frontmatter.strings(meta.get(key))
    once = list(dict.fromkeys(listed))
    change.revise(path, text, {key: once} if once != listed else None)


def _join_files(change: Change, source: Source, copies: list[str]) -> None:
    """`copies` were named by wiki after this source's hash. A file that a person named stays."""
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
