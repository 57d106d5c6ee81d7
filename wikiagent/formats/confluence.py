"""Reads a Confluence page: in its storage format, or as a space's HTML export writes it."""

import re
from collections import Counter
from dataclasses import replace
from html import escape
from typing import Any

from wikiagent.formats import markdown, markup
from wikiagent.formats.document import Document
from wikiagent.formats.html import declared_charset
from wikiagent.formats.html_marks import prepend, replace_with_text
from wikiagent.formats.metadata import as_private
from wikiagent.formats.notation import box
from wikiagent.formats.plain import read_text
from wikiagent.text.dates import find_dates

__all__ = ["declared_charset", "read"]

_PANELS = ("info", "note", "tip", "warning")
# These only help to get around a page.
_NAVIGATION = ("toc", "anchor")
_AS_HTML = {
    "ac-task-list": "ul",
    "ac-task": "li",
    "ac-layout": "div",
    "ac-layout-section": "div",
    "ac-layout-cell": "div",
    "ac-rich-text-body": "div",
    "ac-adf-content": "div",
    "ac-plain-text-body": "pre",
}
_UNSEEN = (
    "//ac-parameter|//ac-default-parameter|//ac-task-id|//ac-task-uuid|//ac-task-status"
    "|//ac-placeholder|//ac-adf-attribute|//ac-adf-node[../ac-adf-fallback]"
)


def read(data: bytes, name: str) -> Document:
    text = re.sub(
        r"(?s)<!\[CDATA\[(.*?)(?:\]\] ?>|\Z)", lambda m: escape(m[1], False), read_text(data)
    )
    text = re.sub(r"(</?(?:ac|ri)):", r"\1-", text)
    root = markup.parse(markup.with_end_tags(text, "ac-|ri-|time"))
    fields = {meta.get("name"): meta.get("content") for meta in root.xpath("//meta[@name]")}
    title = " ".join(root.xpath("string(//head/title)").split())
    if exported := root.xpath("//div[@id='main-content']"):
        title = title.partition(" : ")[2] or title
        fields = _byline(root)
        root = _content_of(exported[0])
    left_out = Counter[str]()
    _write_out(root, left_out)
    text = markup.to_markdown(root, left_out)
    known = {k: fields.get(k) or "" for k in ("author", "date", "created", "updated", "space")}
    text = f"# {title}\n\n{text}" if title else text
    document = replace(markdown.described(text, name, known | {"title": title}), left_out=left_out)
    return as_private(document) if fields.get("private") else document


def _byline(root: Any) -> dict[str, str]:
    """Return the author and the last date of "Created by Ada, last modified on Mar 03, 2026"."""
    line = " ".join(root.xpath("string(//div[@class='page-metadata'])").split())
    day = max((found.period or "" for found in find_dates(line)), default="")
    author = root.xpath("string(//div[@class='page-metadata']//*[@class='author'])")
    return {"author": author, "date": day, "updated": day}


def _content_of(main: Any) -> Any:
    """Return an exported page's text and its comments, without the frame around them."""
    page = markup.parse("<body></body>")
    comments = main.xpath("//div[contains(@class,'pageSection')][.//*[@id='comments']]")[:1]
    page[0].extend([main, *comments])
    return page


def _write_out(root: Any, left_out: Counter[str]) -> None:
    """Rewrite Confluence's own elements as the HTML that they show."""
    for link in root.xpath("//ac-link"):
        replace_with_text(link, link.text_content().strip() or _target(link))
    for moment in root.xpath("//time[@datetime][not(normalize-space())]"):
        replace_with_text(moment, moment.get("datetime"))
    for face in root.xpath("//ac-emoticon"):
        replace_with_text(face, face.get("ac:emoji-fallback") or f"({face.get('ac:name', '')})")
    for picture in root.xpath("//ac-image"):
        left_out["picture(s)"] += 1
        replace_with_text(picture, picture.xpath("string(ac-caption)"))
    for task in root.xpath("//ac-task"):
        done = task.findtext("ac-task-status", "").strip() == "complete"
        for body in task.findall("ac-task-body"):
            prepend(body, f"{box(done)} ")
    for macro in reversed(root.xpath("//ac-structured-macro|//ac-macro")):
        _write_macro(macro, left_out)
    for element in root.xpath(_UNSEEN):
        element.drop_tree()
    for element in list(root.iter(*_AS_HTML)):
        element.tag = _AS_HTML[element.tag]


def _target(link: Any) -> str:
    """Return the name of the page, file, space or person that a link with no words leads to."""
    for each in link:
        if each.tag == "ri-user":
            keys = ("ri:display-name", "ri:username", "ri:userkey", "ri:account-id")
            return "@" + next(filter(None, map(each.get, keys)), "")
        for key in ("ri:content-title", "ri:filename", "ri:space-key", "ri:value"):
            if each.get(key):
                return str(each.get(key))
    return str(link.get("ac:anchor", ""))


def _write_macro(macro: Any, left_out: Counter[str]) -> None:
    name = macro.get("ac:name", "")
    given = {p.get("ac:name"): p.text_content().strip() for p in macro.findall("ac-parameter")}
    label = given.get("title", "")
    if macro.xpath("ac-rich-text-body|ac-plain-text-body"):
        macro.tag = "div"
        if label := ": ".join(filter(None, (name.title() * (name in _PANELS), label))):
            macro.insert(0, heading := macro.makeelement("p"))
            heading.text = label
    elif words := label if name == "status" else given.get("key") if name == "jira" else "":
        replace_with_text(macro, words)
        macro.set("class", "lozenge")  # which keeps it apart from its neighbours
    else:
        # What it shows is fetched when the page is viewed.
        left_out[f"{name[:40]} macro(s)"] += name not in _NAVIGATION
        replace_with_text(macro, "")
