"""Reads a page, or a source's text, as it may be quoted."""

from wikiagent.catalog.sources import source_with
from wikiagent.catalog.view import View
from wikiagent.errors import WikiError
from wikiagent.markdown.comments import has_comment_syntax, without_comments


def quotable_text(view: View, path: str) -> str | None:
    """Like `View.text`, but without the comments of a page, or of a source that is a note."""
    text = view.text(path)
    if text and "<!-- wiki:now -->" in text and view.layout.kind(path) == "page":
        from wikiagent.markdown.citations import NOW
        from wikiagent.markdown.sections import blanked

        # It only mirrors claims, which speak for themselves.
        text = blanked(text, NOW)
    if not text or "%%" not in text:
        return text
    sha = path.rpartition("/")[2].removesuffix(".txt")
    if path == view.layout.text_path(sha) and (source := source_with(view.whole, sha)):
        path = next(v.raw for v in source.versions if v.sha256 == sha) or source.latest.raw
    return without_comments(text) if has_comment_syntax(path) else text


def quotable_or_empty(view: View, path: str) -> str:
    """Like `quotable_text`, but "" for a file that is missing or cannot be read."""
    try:
        return quotable_text(view, path) or ""
    except WikiError:
        return ""
