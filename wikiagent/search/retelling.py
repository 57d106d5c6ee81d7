"""Tells the pages and the lines that only say again what is written elsewhere."""

from collections.abc import Mapping

from wikiagent.catalog.sources import source_at
from wikiagent.catalog.view import Page, View
from wikiagent.markdown.citations import cited_lines, cited_places
from wikiagent.search.store import IndexedPassage
from wikiagent.vault.settings import CLAIM_TYPES


def retells(page: Page, meta: Mapping[str, object]) -> bool:
    """Return whether a page is a claim or a saved answer.

    The property alone does not tell: a note on a call may well say when it was `recorded`.
    """
    is_claim = page.type in CLAIM_TYPES and "recorded" in meta
    return is_claim or (page.type == "analysis" and "question" in meta)


def retold_in(view: View, path: str, line: str) -> IndexedPassage | None:
    """Return the place in a source that a planner's line on a page retells. It has no text.

    A line that a person has changed is their own, and one from an older version has no place.
    """
    cited = next(cited_lines(line), None)
    for link, number in cited_places(line)[-1:] if cited and not cited.edited else ():
        source = source_at(view, view.follow(link, path) or "")
        page = source and view.page(source.page)
        if cited and source and page and source.latest.sha256.startswith(cited.source):
            place = page.path, source.latest.text, number
            return IndexedPassage(*place, 0, 0, False, page.title, page.title, "", "", "")
    return None
