"""Converts HTML to Markdown, for every format that holds HTML."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import Any

from wikiagent.formats import css, html_marks
from wikiagent.formats.html_lists import write_lists
from wikiagent.formats.html_tables import write_tables
from wikiagent.formats.limits import MAX_DEPTH, too_deep
from wikiagent.formats.plain import tidy

_UNSEEN = "//script|//style|//template|//noscript|//button|//head"
_HEAD = ("title", "meta", "link", "style", "script", "base", "noscript", "template", "xml")
_HIDDEN = "//*[contains(translate(@style,' ',''),'display:none')]"
_NOT_TEXT = {
    "img": "picture(s)",
    "svg": "drawing(s)",
    "canvas": "drawing(s)",
    "iframe": "embedded page(s)",
    "object": "embedded object(s)",
    "embed": "embedded object(s)",
    "video": "recording(s)",
    "audio": "recording(s)",
}
_ICON = 32  # in pixels: a picture this low or narrow holds no text
# markdownify would run these into their neighbours.
_BLOCKS = "address aside center details fieldset figure footer form header legend main summary"


def parse(html: str) -> Any:
    """Return the lxml tree of a page or a fragment."""
    import lxml.html

    parser = lxml.html.HTMLParser(encoding="utf-8", remove_comments=True, huge_tree=True)
    html = re.sub(r"^\s*<\?xml[^>]*>", "", html)
    # XHTML may close these in place, which in HTML would swallow the rest of the page.
    html = re.sub(r"<(title|script|style)\b[^<>]*/>", "", html)
    # lxml refuses to write back a text that has a control code.
    html = re.sub(
        "[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]|&#(?:[0-8]|1[124-9]|2\\d|3[01]);", " ", html
    )
    root = lxml.etree.fromstring(html.encode("utf-8", "replace") or b" ", parser)
    if root is None:
        return lxml.html.Element("html")
    if root.xpath("/*" * (MAX_DEPTH + 1)):
        raise too_deep()
    # With no <body> before it, lxml leaves in the head an element that it does not know.
    if strays := [each for each in root.xpath("head/*") if each.tag not in _HEAD]:
        if (body := root.find("body")) is None:
            root.append(body := root.makeelement("body"))
        strays[-1].tail, body.text = (strays[-1].tail or "") + (body.text or ""), ""
        body[:0] = strays
    return root


def with_end_tags(xml: str, names: str) -> str:
    """Write `<a/>` as `<a></a>` in tags that start with `names`, which HTML would leave open."""
    return re.sub(rf"""<((?:{names})[\w-]*+)((?:"[^"<]*+"|[^<>"/])*+)/>""", r"<\1\2></\1>", xml)


def to_markdown(root: Any, left_out: Counter[str] | None = None, sheets: Iterable[str] = ()) -> str:
    """Return all the text that a reader of the page sees. Links keep only their words.

    What is not text is counted in `left_out`. `sheets` are the style sheets that the page links.
    """
    write_out(root, sheets)
    if left_out is not None:
        left_out += not_text(root)
    return render(root)


def write_out(root: Any, sheets: Iterable[str] = ()) -> None:
    """Rewrite a tree so that its text alone says what a browser would show."""
    css.apply_sheets(root, sheets)
    html_marks.write_controls(root)
    html_marks.write_formulas(root)
    for element in root.xpath(_UNSEEN):
        element.drop_tree()
    for element in root.xpath(_HIDDEN):
        if element.tag not in ("html", "body"):
            words = len(element.text_content().split())
            _leave_out(element, "hidden passage(s)" if words > 3 else "")
    for element in list(root.iter(*_NOT_TEXT)):
        if "data-left-out" not in element.attrib:
            _leave_out(element, "" if _is_icon(element) else _NOT_TEXT[element.tag])
    html_marks.write_footnotes(root)
    html_marks.part_labels(root)
    html_marks.write_type(root)
    write_lists(root)
    write_tables(root)


def not_text(element: Any) -> Counter[str]:
    """Count what `write_out` took from within an element."""
    return Counter(map(str, element.xpath(".//img/@data-left-out")))


def _leave_out(element: Any, what: str) -> None:
    """Put in an element's place an empty picture that says what it was, or else nothing."""
    alt = element.get("alt", "")
    # A tick in a table, or an emoji, is often a picture of one character.
    if 0 < len(alt) < 3 and not alt.isascii():
        html_marks.replace_with_text(element, alt)
    elif element.getparent() is None:  # it was inside something else that is left out
        return
    elif what:
        # To the parser, whatever follows an unclosed `embed` is inside it.
        if element.tag != "embed":
            element.clear(keep_tail=True)
        element.addprevious(element.makeelement("img", {"data-left-out": what}))
        element.tag = "span"
    else:
        element.drop_tree()


def _is_icon(element: Any) -> bool:
    if element.tag == "embed":
        return False
    sizes = (re.match(r"\d{1,5}(?![\d%])", element.get(side, "")) for side in ("width", "height"))
    if [size for size in sizes if size and int(size[0]) < _ICON]:
        return True
    return bool(element.tag == "svg" and not element.xpath(".//text|.//image|.//foreignobject"))


def render(root: Any) -> str:
    """Return the Markdown of a tree that has been written out."""
    import lxml.html

    from wikiagent.formats.html_markdown import convert

    for element in list(root.iter(*_BLOCKS.split())):
        element.tag = "div"
    try:
        return tidy(convert(lxml.html.tostring(root, encoding="unicode", with_tail=False)))
    except RecursionError:
        raise too_deep() from None
