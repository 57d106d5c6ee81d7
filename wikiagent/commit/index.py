"""Generates the index. It is a pure function of the pages, so that every clone writes the same."""

import re
from collections import defaultdict
from zlib import crc32

from wikiagent.catalog.change import Change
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
_WIKILINK = re.compile(r"!?\[\[(?:[^\[\]|]*\|)?([^\[\]|]*)\]\]")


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


def _bodies(view: View) -> dict[str, str]:
    layout = view.layout
    by_hand = _listed_by_hand(view)
    groups = defaultdict(list)
    for page in view.pages():
        if page.path not in by_hand and linkable(page.path):
            groups[page.type if page.type in view.settings.types else ""].append(page)
    shared_keys = view.shared_keys()
    split = sum(map(len, groups.values())) > ONE_PAGE_LIMIT
    bodies, sections = {}, []
    for type in (*view.settings.types, ""):
        if not (pages := sorted(groups[type], key=lambda p: (stem(p.path).casefold(), p.path))):
            continue
        heading = _heading(view, type)
        lines = []
        for number, part in enumerate(_parts(pages) if split else [pages]):
            listing = [_line(page, shared_keys) for page in part]
            if not split:
                lines = listing
                continue
            # Named after its first page, so that a new part renames no other.
            suffix = f" {crc32(part[0].path.encode()):08x}" if number else ""
            path = f"{layout.index_parts}/{legal_name(type or 'other')} index{suffix}.md"
            bodies[path] = "\n".join([f"# {heading}", "", *listing])
            span = f"{one_line(stem(part[0].path), 40)} to {one_line(stem(part[-1].path), 40)}"
            lines.append(f"- {wikilink(path.removesuffix('.md'), span)} ({len(part)})")
        sections.append("\n".join([f"## {heading}", "", *lines]))
    return bodies | {layout.index_page: "\n\n".join(sections)}


def _parts(pages: list[Page]) -> list[list[Page]]:
    """Cuts before pages picked by their own name, so that one new page changes one part."""
    if len(pages) <= ONE_PAGE_LIMIT:
        return [pages]
    parts: list[list[Page]] = []
    for page in pages:
        if not parts or crc32(page.path.encode()) % _PART_SIZE == 0:
            parts.append([])
        parts[-1].append(page)
    return parts


def _line(page: Page, shared_keys: set[str]) -> str:
    bare = path_key(page.path) not in shared_keys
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
