"""The files in the raw folder that still wait for a page."""

from wikiagent.catalog.view import View

# Obsidian drops pasted pictures under raw/; they belong to the page that embeds them.
_ATTACHMENTS = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".svg", ".avif", ".bmp")
_LITTER = ("thumbs.db", "desktop.ini")


def pending(view: View) -> list[str]:
    """Raw files that no source page links, and whose bytes no source has."""
    unclaimed = [
        path
        for path in view.whole.unlinked_raw()
        if path not in view.hidden
        and not path.lower().endswith(_ATTACHMENTS)
        and path.rpartition("/")[2].lower() not in _LITTER
    ]
    known = view.whole.having
    shas = view.shas(unclaimed)
    return [
        path
        for path in unclaimed
        if not (
            path in shas and (known("sha256", shas[path]) or known("earlier_sha256", shas[path]))
        )
    ]
