"""Lets a page's title follow its name, where the two were the same."""

import re

from wikiagent.catalog.change import Change
from wikiagent.errors import WikiError
from wikiagent.markdown import frontmatter
from wikiagent.markdown.escape import inline, unescape
from wikiagent.markdown.resolve import heading_key
from wikiagent.markdown.sections import sections
from wikiagent.vault.names import folded, stem


def retitle(change: Change, path: str, name: str) -> str | None:
    """Draft the title `name` for a page titled like its file. Return it, or None if unchanged."""
    view = change.view.whole
    page = view.page(path)
    if not page or page.kind != "page" or page.error or name in (stem(path), page.title):
        return None
    # `Title (acme)` is how a second page of one title is named.
    if not re.fullmatch(re.escape(page.title) + r"( \([^()]+\))?", stem(path)):
        return None
    text, meta = view.text(path) or "", view.meta(path)
    if change.settings.property_in(meta, "type") not in meta:
        return None  # A plain note's heading is its writer's own text.
    title, aliases = (change.settings.property_in(meta, key) for key in ("title", "aliases"))
    anchors = {heading_key(part) for e in view.links_to(path) for part in e.anchor.split("#")}
    new, properties = text, dict[str, str | list[str]]({title: name} if title in meta else {})
    for first in sections(text)[:1]:
        plain = first.level == 1 and unescape(first.title) == page.title
        if plain and heading_key(first.title) not in anchors:
            heading = text[first.start : first.body_start].replace(first.title, inline(name), 1)
            new = text[: first.start] + heading + text[first.body_start :]
    if new == text and not properties:
        return None
    # Sources still use the old name, and ingest finds the page by it.
    known = frontmatter.strings(meta.get(aliases))
    if folded(page.title) not in map(folded, [name, *known]):
        properties[aliases] = [*known, page.title]
    try:
        change.write(path, frontmatter.patch(new, properties) if properties else new)
    except WikiError:
        # Such as a name that the page's encoding cannot hold. The move itself may still be made.
        return None
    return name
