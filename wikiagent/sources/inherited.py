"""Keeps a source from becoming more public than it was, or than the page that it is made from."""

from wikiagent.catalog.lost import mark, may_be_restricted, memory
from wikiagent.catalog.view import View
from wikiagent.errors import WikiError
from wikiagent.markdown.resolve import path_key
from wikiagent.sources.incoming import Original


def inherited(
    view: View, original: Original, *, scope: str | None, anew: bool
) -> tuple[str | None, bool]:
    """Return the scope and the privacy for bytes that no source has.

    `scope` is the one that the user gave, and `anew` whether a page that is gone does not count.
    """
    whole, sha = view.whole, original.sha256
    if page := whole.page(original.origin):
        return scope or page.scope or None, page.confidential
    in_raw = whole.layout.kind(original.origin) == "raw"
    # By its name too, as a raw file may have been edited since.
    keys = (sha, path_key(original.origin)) if in_raw else (sha,)
    marked = not memory(whole).marks.isdisjoint(map(mark, keys))
    had_page = (in_raw and (marked or f".{sha[:8]}" in original.name)) or whole.sha(
        whole.layout.text_path(sha)
    )
    if anew or not had_page or not (marked or may_be_restricted(whole, sha)):
        return scope, False
    if whole.settings.access.values and not scope:
        # Privacy keeps nothing from an actor, and the scope that did is not known.
        raise WikiError(
            "lost-restriction",
            "its page is gone, and said who may read it; restore the page, or give --scope, "
            "or --new to file it for everyone",
        )
    return scope, marked or not whole.settings.access.values
