"""HTML to Markdown, for every format that holds HTML."""

import re
from typing import Any

from wikiagent.formats.limits import MAX_DEPTH, too_deep
from wikiagent.formats.plain import tidy

_UNSEEN = (
    "//script|//style|//template|//noscript|//svg|//iframe|//button|//select|//head"
    "|//*[contains(translate(@style,' ',''),'display:none')]"
)


def parse(html: str) -> Any:
    """The lxml tree of a page or a fragment."""
    import lxml.html

    parser = lxml.html.HTMLParser(encoding="utf-8", remove_comments=True, huge_tree=True)
    html = re.sub(r"^\s*<\?xml[^>]*>", "", html)
    # XHTML may close these in place, which in HTML would swallow the rest of the page.
    html = re.sub(r"<(title|script|style)\b[^<>]*/>", "", html)
    root = lxml.etree.fromstring(html.encode("utf-8", "replace") or b" ", parser)
    if root is None:
        return lxml.html.Element("html")
    if root.xpath("/*" * (MAX_DEPTH + 1)):
        raise too_deep()
    return root


def drop_unseen(root: Any) -> None:
    for element in root.xpath(_UNSEEN):
        if element.tag not in ("html", "body"):
            element.drop_tree()


def to_markdown(root: Any) -> str:
    """All the text that a reader of the page sees. Links keep only their words."""
    import lxml.html
    from markdownify import markdownify

    drop_unseen(root)
    try:
        text = markdownify(
            lxml.html.tostring(root, encoding="unicode", with_tail=False),
            heading_style="ATX",
            bullets="-",
            strip=["a", "img", "b", "strong", "i", "em"],
            escape_asterisks=False,
            escape_underscores=False,
            table_infer_header=True,
            wrap=True,
            wrap_width=None,
        )
    except RecursionError:
        raise too_deep() from None
    return tidy(text)
