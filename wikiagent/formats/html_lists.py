"""Gives the items of an HTML tree's lists the numbers and the nesting that a reader sees."""

import re
from collections.abc import Iterable
from itertools import groupby
from typing import Any

from wikiagent.formats.css import style_of
from wikiagent.formats.html_marks import prepend
from wikiagent.formats.notation import ordinal

LABEL = re.compile("⦃([0-9])?¦([^⦃⦄]*)⦄")
"""An item's label, carried in its text so that it survives the libraries which rebuild a list."""

_STYLES = {"lower-alpha": "a", "lower-latin": "a", "upper-alpha": "A", "upper-latin": "A",
           "lower-roman": "i", "upper-roman": "I", "decimal": "1"}  # fmt: skip
_FLAT_LEVEL = re.compile(r"lst-kix_\w+-(\d)|ql-indent-(\d)")  # Google Docs, and Quill


def labelled(label: str, level: int | None = None) -> str:
    """Return what starts an item with this label. With a level, it makes a paragraph an item."""
    return f"⦃{'' if level is None else level}¦{label}⦄"


def write_lists(root: Any) -> None:
    for stray in root.xpath("//ul/ul|//ul/ol|//ol/ul|//ol/ol"):
        if (item := stray.getprevious()) is not None and item.tag == "li":
            item.append(stray)
    for numbered in root.xpath("//ol"):
        _number(numbered)
    _nest((each, _level(each)) for each in root.xpath("//ul[contains(@class,'lst-kix_')]/li"))
    _nest((each, _level(each)) for each in root.xpath("//ul[li[contains(@class,'ql-indent-')]]/li"))
    _nest(
        (each, _paragraph_level(each))
        for each in root.xpath("//p[contains(., '¦') or contains(@style,'mso-list')]")
    )


def _number(numbered: Any) -> None:
    items = numbered.xpath("li|*[not(self::ol or self::ul or self::li)]/li")
    style = style_of(numbered)
    named = style.get("list-style-type") or style.get("list-style", "")
    kind = next(
        (_STYLES[word] for word in named.split() if word in _STYLES), numbered.get("type", "1")
    )
    if flat := _FLAT_LEVEL.search(numbered.get("class", "")):
        kind = "1ai"[int(flat[1] or 0) % 3]
    step = -1 if "reversed" in numbered.attrib else 1
    number = _integer(numbered.get("start"), len(items) if step < 0 else 1)
    for item in items:
        number = _integer(item.get("value"), number)
        if item.text_content().strip():
            prepend(item, labelled(f"{ordinal(number, item.get('type', kind))}."))
        number += step
    numbered.tag = "ul"


def _integer(text: str | None, default: int) -> int:
    return int(text) if text and re.fullmatch(r"\s*-?[0-9]{1,9}\s*", text) else default


def _level(item: Any) -> int:
    found = _FLAT_LEVEL.search(f"{item.get('class')} {item.getparent().get('class')}")
    return int(found[1] or found[2]) if found else 0


def _paragraph_level(paragraph: Any) -> int | None:
    """Return the level of a paragraph that Word made an item of, or None."""
    if (found := LABEL.match(paragraph.text_content())) and found[1]:
        return int(found[1])
    if not (word := re.search(r"level(\d)", style_of(paragraph).get("mso-list", ""))):
        return None
    for mark in paragraph.xpath(".//span[contains(@style,'Ignore')]")[:1]:
        label = mark.text_content().strip()
        mark.drop_tree()
        prepend(paragraph, labelled(label if len(label) > 1 else ""))
    return int(word[1])


def _nest(levels: Iterable[tuple[Any, int | None]]) -> None:
    """Make a nested list of each run of items that only state their level."""
    items = [(item, level) for item, level in levels if level is not None]
    runs, count = [], 0
    for previous, (item, _) in zip([None, *(item for item, _ in items)], items, strict=False):
        count += not _follows(item, previous)
        runs.append(count)
    for _, run in groupby(zip(runs, items, strict=True), key=lambda pair: pair[0]):
        members = [member for _, member in run]
        first = members[0][0]
        outer = first.makeelement("ul")
        (first.getparent() if first.tag == "li" else first).addprevious(outer)
        parents: list[tuple[int, Any]] = []
        for item, level in members:
            parents = [parent for parent in parents if parent[0] < level]
            within = parents[-1][1] if parents else None
            if within is not None and (not len(within) or within[-1].tag != "ul"):
                within.append(item.makeelement("ul"))
            item.tag = "li"
            (outer if within is None else within[-1]).append(item)
            parents.append((level, item))


def _follows(item: Any, previous: Any) -> bool:
    before = item.getprevious()
    if before is None and item.tag == "li":
        before = item.getparent().getprevious()
        before = before[-1] if before is not None and len(before) else None
    return previous is not None and before is previous
