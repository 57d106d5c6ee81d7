"""Generates the index. It is a pure function of the pages, so that every clone writes the same."""

from collections.abc import Iterable, Set
from itertools import compress, count, pairwise
from zlib import crc32

from wikiagent.catalog.change import Change
from wikiagent.catalog.incremental import extend, writable_tables
from wikiagent.catalog.readers import shared_view
from wikiagent.catalog.view import Page, View
from wikiagent.markdown.escape import inline, one_line
from wikiagent.markdown.links import wikilinks_to_words
from wikiagent.markdown.resolve import path_key
from wikiagent.markdown.sections import generated, generated_span, with_generated
from wikiagent.templates import template
from wikiagent.vault.disk import digest
from wikiagent.vault.names import legal_name, linkable, stem, wikilink
from wikiagent.vault.settings import CLAIM_TYPES

MARKER = "index"
ONE_PAGE_LIMIT = 500
_PART_SIZE = 256
_NOT_IN_FORCE = frozenset(
    (
        "superseded",
        "conflict",
        "proposed",
        "rejected",
        "withdrawn",
        "expired",
        "retracted",
        "scheduled",
        "review",
    )
)
_SCHEMA = """
CREATE TABLE index_rows(
    type TEXT, name TEXT, path TEXT UNIQUE, line TEXT, starts_part INTEGER,
    PRIMARY KEY(type, name, path)) WITHOUT ROWID;
CREATE INDEX index_starts ON index_rows(path) WHERE starts_part
"""
_ROWS = """
SELECT group_concat(path, '\n'), group_concat(line, '\n')
FROM (SELECT path, line FROM index_rows WHERE type = ? ORDER BY name, path)
"""


def refresh(change: Change) -> None:
    """Draft the edits that bring the index up to date."""
    for path, text in outdated(change.view).items():
        if text is None:
            change.delete(path)
        else:
            change.write(path, text)


def outdated(view: View) -> dict[str, str | None]:
    """Map each outdated index file to its right text, or to None if it should be deleted."""
    whole, layout = view.whole, view.layout
    bodies = _bodies(shared_view(view))
    fixes: dict[str, str | None] = {}
    for path in sorted({*bodies, *whole.files("index")}):
        if (page := whole.page(path)) and page.unreadable:
            continue
        body = bodies.get(path, "")
        if body and page and page.sha == digest(with_generated("", MARKER, body).encode()):
            continue
        old = whole.text(path)
        if old is not None and not body and generated(old, MARKER) is None:
            continue
        start = old or (template("vault/index.md") if path == layout.index_page else "")
        new = with_generated(start, MARKER, body)
        if path not in bodies and new.strip() == with_generated("", MARKER, "").strip():
            fixes[path] = None
        elif new != old:
            fixes[path] = new
    return fixes


def is_listed(view: View, page: Page) -> bool:
    """Return whether a page belongs in the index. Verdicts and relations do not."""
    about_records = page.type in ("verdict", "relation") and "recorded" in view.meta(page.path)
    return linkable(page.path) and not about_records


def _bodies(view: View) -> dict[str, str]:
    """Return the generated text of the index and, in a large vault, of each of its parts."""
    layout = view.layout
    extend(view, "index", _SCHEMA, lambda path: layout.kind(path) != "log", _update_rows)
    left_out = _listed_by_hand(view) | view.paths_to_withhold()
    groups = {type: _rows(view, type, left_out) for type in (*view.settings.types, "")}
    split = sum(len(paths) for paths, _ in groups.values()) > ONE_PAGE_LIMIT
    starts = {path for (path,) in view.select("SELECT path FROM index_rows WHERE starts_part")}
    bodies, sections = {}, []
    for type, (paths, lines) in groups.items():
        if not paths:
            continue
        heading = _heading(view, type)
        listed = [] if split else lines
        for start, end in _parts(paths, starts) if split else []:
            first, last = paths[start], paths[end - 1]
            # Named after its first page, so that a new part renames no other.
            suffix = f" {crc32(first.encode()):08x}" if start else ""
            path = f"{layout.index_parts}/{legal_name(type or 'other')} index{suffix}.md"
            bodies[path] = "\n".join([f"# {heading}", "", *lines[start:end]])
            span = f"{one_line(stem(first), 40)} to {one_line(stem(last), 40)}"
            listed.append(f"- {wikilink(path.removesuffix('.md'), span)} ({end - start})")
        sections.append("\n".join([f"## {heading}", "", *listed]))
    return bodies | {layout.index_page: "\n\n".join(sections)}


def _rows(view: View, type: str, left_out: Set[str | None]) -> tuple[list[str], list[str]]:
    """Return the paths and index lines of one type's pages."""
    # One joined row is five times as fast to fetch as a row for each page.
    joined: tuple[str | None, str | None] = view.whole.select(_ROWS, type)[0]
    paths, lines = (column.split("\n") if column else [] for column in joined)
    if left_out:
        kept = [path not in left_out for path in paths]
        paths, lines = list(compress(paths, kept)), list(compress(lines, kept))
    # A stored line may repeat the name of a page that not everyone may read.
    redacted = view.redacted_paths
    for number, path in enumerate(paths if redacted else ()):
        if path in redacted and (page := view.page(path)):
            lines[number] = _line(view, page, bare=len(view.whole.candidates(path_key(path))) == 1)
    return paths, lines


def _parts(paths: list[str], starts: set[str]) -> Iterable[tuple[int, int]]:
    """Cut a list into ranges at pages picked by a hash, so that a new page changes one part."""
    cuts = compress(count(), map(starts.__contains__, paths)) if len(paths) > ONE_PAGE_LIMIT else ()
    return pairwise(sorted({0, *cuts, len(paths)}))


def _update_rows(view: View, changed: set[str] | None) -> None:
    """Store each page's line in the catalog, so that a write does not render them all."""
    db = writable_tables(view)
    if changed is None:
        db.execute("DELETE FROM index_rows")
        pages, shared_keys = view.pages(), view.shared_keys()
    else:
        # A file of any kind can make a page's bare name unsafe, or safe again.
        namesakes = {key: view.candidates(key) for key in set(map(path_key, changed))}
        paths = changed.union(*namesakes.values())
        db.executemany("DELETE FROM index_rows WHERE path = ?", [(path,) for path in paths])
        pages = [page for page in map(view.page, paths) if page and page.kind == "page"]
        shared_keys = {key for key, files in namesakes.items() if len(files) > 1}
    db.executemany(
        "INSERT INTO index_rows VALUES (?, ?, ?, ?, ?)",
        (
            (
                page.type if page.type in view.settings.types else "",
                stem(page.path).casefold(),
                page.path,
                _line(view, page, bare=path_key(page.path) not in shared_keys),
                crc32(page.path.encode()) % _PART_SIZE == 0,
            )
            for page in pages
            if is_listed(view, page)
        ),
    )


def _line(view: View, page: Page, *, bare: bool) -> str:
    # A claim's name is an id, and its summary is what it says.
    if page.type in CLAIM_TYPES and page.summary and "key" in view.meta(page.path):
        page = page._replace(title=one_line(page.summary, 300), summary="")
    link = wikilink(
        stem(page.path) if bare else page.path.removesuffix(".md"), wikilinks_to_words(page.title)
    )
    if page.status in _NOT_IN_FORCE:
        link += f" ({page.status})"
    if not page.summary or page.summary == page.title:
        return f"- {link}"
    return f"- {link}: {inline(one_line(wikilinks_to_words(page.summary), 300))}"


def _heading(view: View, type: str) -> str:
    folder = view.settings.types.get(type, "other pages")
    alone = list(view.settings.types.values()).count(folder) < 2
    return inline((folder.rpartition("/")[2] if folder and alone else f"{type}s").capitalize())


def _listed_by_hand(view: View) -> set[str | None]:
    """Return the pages that a person's own text in the index links, which are not listed again."""
    index = view.layout.index_page
    text = view.whole.text(index) or ""
    first, last = (text.count("\n", 0, at) + 1 for at in generated_span(text, MARKER) or (0, 0))
    return {edge.dest for edge in view.whole.links_from(index) if not first <= edge.line < last}
