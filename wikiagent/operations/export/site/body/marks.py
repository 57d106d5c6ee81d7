"""The marks that stand for a page's links in its HTML, until it is known where they lead.

They are made of noncharacters, which `printable` has taken out of the page, so no text is one.
"""

import re

from wikiagent.markdown.links import Link, markdown_link

MARK = re.compile(' href="\ufdd0(\\d+)"|\ufdd0(\\d+)\ufdd1')
"""Group 1 numbers a link that only lacks its address, and group 2 one that is missing whole."""

SCHEMES = frozenset(
    ("http", "https", "ftp", "mailto", "tel", "sms", "geo", "xmpp", "obsidian", "zotero")
)
_ELSEWHERE = re.compile(r"([^/?#]*):|//")


def whole_mark(links: list[Link], link: Link) -> str:
    """Add a link or embed to a page's list, and return the mark that stands for all of it."""
    links.append(link)
    return f"\ufdd0{len(links) - 1}\ufdd1"


def address_mark(links: list[Link], url: str) -> str:
    """Add a link within the vault to a page's list, and return the mark for its address."""
    if leaves_vault(url) or not (link := markdown_link(url, "", 0, 0, 0, False)):
        return url
    return whole_mark(links, link)[:-1]


def leaves_vault(url: str) -> bool:
    return bool(_ELSEWHERE.match(url))


def is_allowed(url: str) -> bool:
    """Return whether an address may be a link: it is in the vault, or has a harmless scheme."""
    found = _ELSEWHERE.match(url)
    return not found or (found[1] or "").lower() in SCHEMES
