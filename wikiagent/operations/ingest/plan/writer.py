"""Puts checked plans into a change, editing each page once."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from wikiagent.catalog.change import Change
from wikiagent.claims.synthesis import remember_grounds
from wikiagent.errors import WikiError
from wikiagent.markdown import frontmatter, sections
from wikiagent.markdown.citations import LINKS, NOW, OVERVIEW, cited_lines, summary_source
from wikiagent.markdown.links import parse_link
from wikiagent.operations.ingest.plan.checker import Checker
from wikiagent.operations.ingest.plan.edits import PageEdit, SourceEdit, with_additions
from wikiagent.sources import source_page
from wikiagent.vault.names import loose

Revision = tuple[str, str, dict[str, Any]]
"""A page's path, its new text, and the properties to set."""


def write(checker: Checker, edits: Sequence[SourceEdit]) -> dict[str, list[str]]:
    """Apply the edits, and return for each source's page the pages that it has lines on.

    A page that cannot be edited, say for its encoding, is left as it is and makes a fault.
    """
    change = checker.change
    by_page: dict[str, list[tuple[SourceEdit, PageEdit]]] = defaultdict(list)
    by_source: dict[str, list[SourceEdit]] = defaultdict(list)
    redone: dict[str, dict[str, set[str]]] = defaultdict(dict)
    for edit in edits:
        source = edit.source.source
        by_source[source.page].append(edit)
        for page in edit.pages:
            by_page[page.path].append((edit, page))
        for path in pages_citing(checker, source.page) if edit.redo else ():
            redone[path][source.page] = {version.sha256[:8] for version in source.versions}

    touched: dict[str, dict[str, None]] = defaultdict(dict)
    revised = [_page(checker, path, by_page[path], redone[path]) for path in {**by_page, **redone}]
    for path, text, properties in revised:
        try:
            change.revise(path, text, properties)
        except WikiError as error:
            checker.add_fault("pages", "closed-page", error.message)
            for edit, _ in by_page[path]:
                checker.warn(edit.source, f"{error} Then ingest this again with --redo.")
            continue
        for addition in (addition for _, page in by_page[path] for addition in page.additions):
            for cited, _ in addition.lines:
                touched[cited][path] = None
    sources = dict.fromkeys([*by_source, *touched])
    for revision in [_source(checker, p, by_source[p], list(touched[p])) for p in sources]:
        change.revise(*revision)
    for path in (path for path in redone if redone[path] and _is_left_empty(change, path)):
        change.delete(path)
    led = [
        page.path
        for edit in edits
        for page in edit.pages
        if any(not a.heading for a in page.additions)
    ]
    if led:
        remember_grounds(change, led)
    return {source: list(pages) for source, pages in touched.items()}


def pages_citing(checker: Checker, source: str) -> list[str]:
    """The pages that link to a source, and that it may change."""
    linking = dict.fromkeys(edge.source for edge in checker.change.view.links_to(source))
    return [path for path in linking if not checker.audiences.obstacle(source, path)]


def _page(
    checker: Checker,
    path: str,
    edits: list[tuple[SourceEdit, PageEdit]],
    redone: dict[str, set[str]],
) -> Revision:
    """Work out a page's new text, summary, aliases and list of sources."""
    change, view = checker.change, checker.change.view
    page, meta, is_new = view.page(path), view.meta(path), path in checker.created
    assert page
    additions = [addition for _, edit in edits for addition in edit.additions]
    text = with_additions(view.text(path) or "", additions, set().union(*redone.values()))
    properties: dict[str, Any] = {}
    offered = [(source, edit.summary) for source, edit in edits if edit.summary]
    if offered and (is_new or (meta and not page.summary) or summary_source(meta, page.summary)):
        source, summary = offered[0 if is_new else -1]
        if summary != page.summary or is_new:
            properties |= source_page.summarised(source.source.sha256, summary)

    # An alias that another page has would make that name ambiguous.
    aliases = {loose(alias): alias for _, edit in edits for alias in edit.aliases}
    fresh = [source_page.as_text(a) for key, a in aliases.items() if key and not view.named(a)]
    if fresh and meta:
        had = frontmatter.strings(meta.get(change.settings.property_in(meta, "aliases")))
        properties["aliases"] = [*had, *fresh]

    listed = meta.get(change.settings.property_in(meta, "sources"))
    if is_new or (isinstance(listed, list) and frontmatter.strings(listed) == listed):
        there = {line.source for line in cited_lines(text)}
        gone = {source for source, versions in redone.items() if not versions & there}
        links = {view.follow(link, path) or link: link for link in listed or ()}
        for cited in (cited for addition in additions for cited, _ in addition.lines):
            links[cited] = links.get(cited) or change.link(cited)
        if (kept := [links[source] for source in links if source not in gone]) != listed:
            properties["sources"] = kept
    return path, text, properties


def _source(checker: Checker, path: str, edits: list[SourceEdit], touched: list[str]) -> Revision:
    """Work out the new summary, overview and list of related pages on a source's own page."""
    change, view = checker.change, checker.change.view
    text, page, meta = view.text(path) or "", view.page(path), view.meta(path)
    assert page
    properties: dict[str, Any] = {}
    overview = sections.generated(text, OVERVIEW) or ""
    for edit in edits:
        if edit.summary and (not page.summary or summary_source(meta, page.summary)):
            properties = source_page.summarised(edit.source.sha256, edit.summary)
        if edit.overview and not (edit.continues and edit.overview in overview):
            overview = f"{overview}\n\n{edit.overview}" if edit.continues else edit.overview
    if overview:
        if sections.generated(text, OVERVIEW) is None:
            # It reads first, before the key passages.
            block = sections.with_generated("", OVERVIEW, "") + "\n"
            block = block.replace("\n", frontmatter.newline_of(text))
            text = re.sub(rf"(?m)^(?=<!-- wiki:{source_page.BLOCK} -->)", block, text, count=1)
        text = sections.with_generated(text, OVERVIEW, overview)

    old = [] if any(edit.redo for edit in edits) else _listed(change, path, text)
    linked = dict.fromkeys([*old, *touched, *(other for edit in edits for other in edit.related)])
    own = checker.audiences.of(path)
    groups: dict[str, list[str]] = {"Pages": [], "Related sources": []}
    for other in linked:
        if other in old or own.within(checker.audiences.of(other)):
            group = "Related sources" if "sha256" in view.whole.meta(other) else "Pages"
            groups[group].append(f"- {change.link(other)}")
    body = "\n\n".join(f"## {k}\n\n" + "\n".join(sorted(v)) for k, v in groups.items() if v)
    if body or sections.generated(text, LINKS):
        text = sections.with_generated(text, LINKS, body)
    return path, text, properties


def _listed(change: Change, path: str, text: str) -> list[str]:
    """Return the pages that a source's page lists as related already."""
    view = change.view.whole
    links = (parse_link(row[2:]) for row in (sections.generated(text, LINKS) or "").split("\n"))
    reached = (view.resolve(link.target, path) for link in links if link)
    return [other for other in reached if other and view.page(other)]


def _is_left_empty(change: Change, path: str) -> bool:
    """Tell whether a page that ingest made now has only its title, and no link to it."""
    view = change.view.whole
    text, page = view.text(path) or "", view.page(path)
    body = sections.without_generated(text, NOW)[frontmatter.read(text).body_start :].strip()
    ours = page and summary_source(view.meta(path), page.summary)
    linked = any(view.layout.kind(edge.source) != "index" for edge in view.links_to(path))
    return bool(ours) and body.startswith("# ") and "\n" not in body and not linked
