"""Reads the size that an embed asks for, and renders a picture that a page names by address."""

import re
from html import escape

from wikiagent.markdown.links import Link, markdown_link
from wikiagent.operations.export.site.body.marks import is_allowed, leaves_vault, whole_mark

_SIZE = re.compile(r"(?s)(?:(.*)\|)?\s*(\d{1,5})(?:x(\d{1,5}))?")


def sized(label: str) -> tuple[str, str]:
    """Split an embed's label, such as `A map|640x480`, into its words and HTML attributes."""
    if not (found := _SIZE.fullmatch(label)):
        return label, ""
    words, width, height = found.groups("")
    shape = height and f' height="{height}" style="aspect-ratio:{width}/{height}"'
    return words.removesuffix("\\"), f' width="{width}"{shape}'


def picture(links: list[Link], url: str, label: str) -> str:
    """Return the mark of an embed. What is on the web becomes a link, so that nothing loads."""
    if leaves_vault(url):
        return on_the_web(url, sized(label)[0] or "Picture")
    link = markdown_link(url, label, 0, 0, 0, True)
    return whole_mark(links, link) if link else escape(label)


def on_the_web(url: str, words: str) -> str:
    host = re.sub(r"^[^/]*//|[/?#].*", "", url)
    if not (is_allowed(url) and leaves_vault(url)):
        return f'<span class="fault">Not shown: {escape(words)}</span>'
    return f'<a class="remote" href="{escape(url)}">{escape(words)} at {escape(host)}</a>'
