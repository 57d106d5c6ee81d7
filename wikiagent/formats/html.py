"""Reads a web page's article, without the menus around it."""

import json
import re
import warnings
from collections import Counter
from copy import deepcopy
from dataclasses import replace
from typing import Any

from wikiagent.errors import WikiError
from wikiagent.formats import markup, outline
from wikiagent.formats.document import Document
from wikiagent.formats.html_tables import cell_text
from wikiagent.formats.metadata import document_with_fields, iso_date, unless_placeholder
from wikiagent.formats.plain import read_text

_CHARSET = re.compile(rb"""(?i)<(?:meta[^>]+charset|\?xml[^>]+encoding)\s*=\s*["']?([\w-]+)""")
_META = {
    "title": "citation_title og:title twitter:title dc.title ld:headline",
    "description": "citation_abstract description og:description ld:description",
    "author": "citation_author author dc.creator ld:author article:author marked:author",
    "published": "citation_publication_date citation_date article:published_time "
    "ld:datepublished dc.date date",
    "modified": "article:modified_time ld:datemodified",
    "url": "canonical og:url",
    "doi": "citation_doi dc.identifier",
    "tags": "article:tag keywords",
    "site": "og:site_name",
}
_MENUS = "//nav|//*[@role='navigation' or @role='banner' or @role='contentinfo']"
_CLUTTER = (
    "//sup[contains(@class,'reference')]|//*[contains(@class,'mw-editsection')]"
    "|//*[@class='mw-cite-backlink']"
    "|//a[contains(@class,'headerlink') or contains(@class,'hash-link') or .='#' or .='¶']"
)
_CHROME = re.compile(
    r"(?i)\b(?:nav(?:bar|igation)?|menu|sidebar|footer|cookies?|comments|ads?|related|newsletter)\b"
)


def declared_charset(data: bytes) -> str:
    """Return the charset that a page says it is in, or ""."""
    found = _CHARSET.search(data[:4096])
    return found[1].decode() if found else ""


def read(data: bytes, name: str) -> Document:
    root = markup.parse(read_text(data))
    fields = _fields(root)
    scripted = bool(root.xpath("//script"))
    tab = unless_placeholder(" ".join(root.xpath("string(//head/title)").split()))
    for element in root.xpath(f"{_MENUS}|{_CLUTTER}"):
        element.drop_tree()
    markup.write_out(root)
    headings = [" ".join(h.text_content().split()) for h in root.xpath("//h1")]
    text, left_out = _article(root)
    left_out["paragraph(s) outside the article"] = _paragraphs_missing(root, text)
    if scripted and not text.strip():
        raise WikiError(
            "empty", "its text is made by scripts; save it from a browser, or clip it as Markdown"
        )
    document = document_with_fields(text, fields)
    parts = outline.markdown_parts(text)
    return replace(
        document,
        title=_title(document.title or tab, headings, "".join(fields.get("site", []))),
        # Site generators fill the description with whatever comes first, such as a caption.
        summary=document.summary if len(document.summary) >= 25 else outline.abstract(parts),
        body=outline.body(parts),
        left_out=left_out,
    )


def _article(root: Any) -> tuple[str, Counter[str]]:
    """Return the content that the page marks out, or else trafilatura's guess, as Markdown.

    With it comes a count of the pictures and the like that are in it.
    """
    # A page that Notion exported has no site around it, however many links it has.
    for page in root.xpath("/html/body/article[div[@class='page-body']]"):
        return markup.render(page), markup.not_text(page)
    for path in ("//article", "//main|//*[@role='main']", "//body[not(.//footer|.//aside)]"):
        marked = root.xpath(path)
        if len(marked) == 1 and _is_content(marked[0], root):
            return markup.render(marked[0]), markup.not_text(marked[0])
    with warnings.catch_warnings():
        # Importing it makes urllib3 warn about a proxy library that nothing here needs.
        warnings.simplefilter("ignore")
        import trafilatura
    page = deepcopy(root)
    # It would take a list of links in a fact box, such as a company's founders, for a menu.
    for cell in page.xpath("//tr[th]/td[not(.//table)]|//tr[td]/th"):
        for item in cell.xpath(".//li[following-sibling::li]|.//br"):
            item.tail = ", " + (item.tail or "")
        text = cell_text(cell).replace(" ,", ",")
        cell.clear(keep_tail=True)
        cell.text = text
    article = trafilatura.extract(page, output_format="html", include_comments=False)
    return markup.render(markup.parse(article) if article else root), markup.not_text(root)


def _paragraphs_missing(root: Any, text: str) -> int:
    """Count the page's paragraphs of prose that its text lacks, such as comments on it."""
    words = re.findall(r"[^\W\d_]+", text)
    kept = set(map(hash, zip(words, words[1:], words[2:], strict=False)))
    missing = 0
    for paragraph in root.iter("p"):
        own = re.findall(r"[^\W\d_]+", paragraph.text_content())
        found = [hash(three) in kept for three in zip(own, own[1:], own[2:], strict=False)]
        missing += len(found) > 10 and sum(found) * 2 < len(found)
    return missing


def _is_content(element: Any, root: Any) -> bool:
    """Tell whether an element holds most of the page's prose, and none of the site's menus."""

    def size(within: Any, path: str) -> int:
        return len("".join("".join(within.xpath(path)).split()))

    return (
        size(element, ".//p//text()") >= size(root, ".//p//text()") / 2
        and size(element, ".//a//text()") < size(element, ".//text()") / 4
        and not _CHROME.search(" ".join(element.xpath(".//*/@class|.//div/@id")))
    )


def _fields(root: Any) -> dict[str, Any]:
    """Return the metadata that the page states. Guessing it from the text goes wrong."""
    stated: dict[str, list[str]] = {"canonical": root.xpath("//link[@rel='canonical']/@href")}
    for meta in root.xpath("//meta[@content]"):
        key = (meta.get("property") or meta.get("name") or "").lower()
        stated.setdefault(key, []).append(meta.get("content").strip())
    for item in _linked_data(root):
        for key, value in item.items():
            values = value if isinstance(value, list) else [value]
            names = [v.get("name") if isinstance(v, dict) else v for v in values]
            stated.setdefault(f"ld:{key.lower()}", [n for n in names if isinstance(n, str)])
    stated["marked:author"] = root.xpath("//*[@itemprop='author']//*[@itemprop='name']/text()")
    fields: dict[str, Any] = {}
    for field, keys in _META.items():
        for key in keys.split():
            values = [str(value) for value in stated.get(key, []) if value]
            if field == "author":
                values = [value for value in values if not value.startswith("http")]
            if values:
                fields[field] = values if field in ("author", "tags") else values[0]
                break
    return fields | {"modified": iso_date(fields.get("modified", ""))}


def _linked_data(root: Any) -> list[dict[str, Any]]:
    """Return the page's schema.org records of an article."""
    items: list[Any] = []
    for script in root.xpath("//script[@type='application/ld+json']/text()"):
        try:
            value = json.loads(script)
        except (ValueError, RecursionError):
            continue
        value = value.get("@graph", value) if isinstance(value, dict) else value
        items += value if isinstance(value, list) else [value]
    return [
        item
        for item in items
        if isinstance(item, dict) and re.search("Article|Posting|Report", str(item.get("@type")))
    ]


def _title(stated: str, headings: list[str], site: str) -> str:
    """Return the stated title without the site's name, found by comparing it with the headings."""
    headings = [heading for heading in headings if heading and heading != site]
    for heading in sorted(headings, key=len, reverse=True):
        if stated.startswith(heading) or (
            stated.endswith(heading) and len(heading) * 2 > len(stated)
        ):
            rest = stated.replace(heading, "", 1)
            if not rest or re.search(r"^ [-|–—·•:»]+ |[-|–—·•:»] $", rest):
                return heading
    if site:
        stated = re.sub(rf" [-|–—·•:»]+ {re.escape(site)}$", "", stated)
    return stated.partition(" | ")[0] or "".join(headings[:1])
