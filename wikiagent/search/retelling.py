"""Tells the pages that only say again what is written elsewhere."""

from collections.abc import Mapping

from wikiagent.catalog.view import Page


def retells(page: Page, meta: Mapping[str, object]) -> bool:
    """Return whether a page is a claim or a saved answer.

    The property alone does not tell: a note on a call may well say when it was `recorded`.
    """
    is_claim = page.type in ("decision", "fact") and "recorded" in meta
    return is_claim or (page.type == "analysis" and "question" in meta)
