"""Generates the index. It is a pure function of the pages, so that every clone writes the same."""

from itertools import pairwise
from zlib import crc32

from wikiagent import lazy
from wikiagent.catalog.change import Change
from wikiagent.catalog.extension import extend
from wikiagent.catalog.view import Page, View
from wikiagent.markdown.escape import inline, one_line
from wikiagent.markdown.resolve import path_key
from wikiagent.markdown.sections import generated, generated_span, with_generated
from wikiagent.prose import template
from wikiagent.vault.names import legal_name, linkable, stem, wikilink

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
_WIKILINK = lazy.pattern(r"!?\[\[(?:[^\[\]|]*\|)?([^\[\]|]*)\]\]")
_SCHEMA = """
CREATE TABLE index_rows(
    type TEXT, name TEXT, path TEXT UNIQUE, line TEXT, starts_part INTEGER,
    PRIMARY KEY(type, name, path)) WITHOUT ROWID
"""
_ROWS = "SELECT path, line, starts_part FROM index_rows WHERE type = ? ORDER BY name, path"
Row = tuple[str, str, int]


def refresh(change: Change) -> None:
    for path, text in outdated(change.view).items():
        if text is None:
            change.delete(path)
        else:
            change.write(path, text)


def outdated(view: View) -> dict[str, str | None]:
    """The index files that are not as they should be, each with its right text."""
    whole, layout = view.whole, view.layout
    bodies = _bodies(view.shared)
    fixes: dict[str, str | None] = {}
    for path in sorted({*bodies, *whole.files("index")}):
        if (page := whole.page(path)) and page.error and not page.error_line:
            continue
        old = whole.text(path)
        body = bodies.get(path, "")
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
    """Records about records are for `wiki history` and the review page."""
    about_records = page.type in ("verdict", "relation") and "recorded" in view.meta(page.path)
    return linkable(page.path) and not about_records


def _bodies(view: View) -> dict[str, str]:
    layout = view.layout
    extend(view, "index", _SCHEMA, lambda path: layout.kind(path) != "log", _update_rows)
    left_out = view.hidden | _listed_by_hand(view)
    groups = {
        type: [row for row in view.db.execute(_ROWS, (type,)) if row[0] not in left_out]
        for type in (*view.settings.types, "")
    }
    if view.veiled:
        groups = {type: [_veiled(view, row) for row in rows] for type, rows in groups.items()}
    split = sum(map(len, groups.values())) > ONE_PAGE_LIMIT
    bodies, sections = {}, []
    for type, rows in groups.items():
        if not rows:
            continue
        heading = _heading(view, type)
        lines = [] if split else [row[1] for row in rows]
        for number, part in enumerate(_parts(rows) if split else []):
            first, last = part[0][0], part[-1][0]
            # Named after its first page, so that a new part renames no other.
            suffix = f" {crc32(first.encode()):08x}" if number else ""
            path = f"{layout.index_parts}/{legal_name(type or 'other')} index{suffix}.md"
            bodies[path] = "\n".join([f"# {heading}", "", *(row[1] for row in part)])
            span = f"{one_line(stem(first), 40)} to {one_line(stem(last), 40)}"
            lines.append(f"- {wikilink(path.removesuffix('.md'), span)} ({len(part)})")
        sections.append("\n".join([f"## {heading}", "", *lines]))
    return bodies | {layout.index_page: "\n\n".join(sections)}


def _veiled(view: View, row: Row) -> Row:
    """The stored line may repeat the name of a page that not everyone may read."""
    if row[0] in view.veiled and (page := view.page(row[0])):
        bare = len(view.whole.candidates(path_key(page.path))) == 1
        return page.path, _line(view, page, bare=bare), row[2]
    return row


def _parts(rows: list[Row]) -> list[list[Row]]:
    """Cuts before pages picked by their own path, so that one new page changes one part."""
    if len(rows) <= ONE_PAGE_LIMIT:
        return [rows]
    cuts = [n for n, row in enumerate(rows) if row[2] or not n]
    return [rows[start:end] for start, end in pairwise([*cuts, len(rows)])]


def _update_rows(view: View, changed: set[str] | None) -> None:
    """Keeps each page's line in the catalog, so that a write does not render them all."""
    if changed is None:
        view.db.execute("DELETE FROM index_rows")
        pages, shared_keys = view.pages(), view.shared_keys()
    else:
        # A file of any kind can make a page's bare name unsafe, or safe again.
        namesakes = {key: view.candidates(key) for key in set(map(path_key, changed))}
        paths = changed.union(*namesakes.values())
        view.db.executemany("DELETE FROM index_rows WHERE path = ?", [(path,) for path in paths])
        pages = [page for page in map(view.page, paths) if page and page.kind == "page"]
        shared_keys = {key for key, files in namesakes.items() if len(files) > 1}
    view.db.executemany(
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
    if page.type in ("decision", "fact") and page.summary and "key" in view.meta(page.path):
        page = page._replace(title=one_line(page.summary, 300), summary="")
    link = wikilink(stem(page.path) if bare else page.path.removesuffix(".md"), _plain(page.title))
    if page.status in _NOT_IN_FORCE:
        link += f" ({page.status})"
    if not page.summary or page.summary == page.title:
        return f"- {link}"
    return f"- {link}: {inline(one_line(_plain(page.summary), 300))}"


def _plain(text: str) -> str:
    return _WIKILINK.sub(r"\1", text) if "[[" in text else text


def _heading(view: View, type: str) -> str:
    folder = view.settings.types.get(type, "other pages")
    alone = list(view.settings.types.values()).count(folder) < 2
    return inline((folder.rpartition("/")[2] if folder and alone else f"{type}s").capitalize())


def _listed_by_hand(view: View) -> set[str | None]:
    """Pages that a person's own text in the index links. Their descriptions stay theirs."""
    index = view.layout.index_page
    text = view.whole.text(index) or ""
    first, last = (text.count("\n", 0, at) + 1 for at in generated_span(text, MARKER) or (0, 0))
    return {edge.dest for edge in view.whole.links_from(index) if not first <= edge.line < last}
