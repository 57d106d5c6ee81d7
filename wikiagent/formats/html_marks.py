"""Puts into an HTML tree's text what it shows by type alone: boxes, exponents, struck-out words."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from wikiagent.formats.css import style_of
from wikiagent.formats.notation import Shift, TextRun, box, footnote, with_boxes, written

BLOCKS = frozenset(
    """address article aside blockquote body br caption center dd details div dl dt fieldset
    figcaption figure footer form h1 h2 h3 h4 h5 h6 header hr legend li main ol p pre section
    summary table td th tr ul""".split()  # noqa: SIM905
)
_CONTROLS = "//input|//select|//*[@aria-checked or @data-checked or contains(@class,'check')]"
_TASKS = "//ul[contains(@class,'inline-task-list')]/li[not(@class)]"  # Confluence's open ones
_BOX_CLASS = {"checkbox-on": True, "checkbox-off": False}
_ITEM_CLASS = {"checked": True, "unchecked": False}
_STRUCK_CLASS = re.compile(
    r"(?<!\S)(?:line-through|strike(?:through)?|text-decoration-line-through)(?!\S)"
)
_LABEL_CLASS = re.compile(
    r"(?i)(?<![a-z])(?:label|tag|badge|chip|pill|lozenge|selected-value|user)s?\b"
)
_SHIFTS: dict[str, Shift] = {"sup": "up", "super": "up", "sub": "down"}
_SHORT_NUMBER = re.compile(r"[-−+]?\d{1,3}")
_MATH = {"msup": "<0>^<1>", "msub": "<0>_<1>", "msubsup": "<0>_<1>^<2>", "mfrac": "<0>/<1>",
         "msqrt": "√<*>", "mroot": "<0>^(1/<1>)", "semantics": "<0>"}  # fmt: skip


def replace_with_text(element: Any, text: str) -> None:
    element.clear(keep_tail=True)
    element.tag, element.text = "span", text


def write_controls(root: Any) -> None:
    """Write each box as `[x]` or `[ ]`, and each field of a form as what was entered in it."""
    for task in root.xpath(_TASKS):
        task.set("class", "unchecked")
    for element in root.xpath(_CONTROLS):
        kind, classes = element.get("type", "text").lower(), element.get("class", "").split()
        stated = element.get("aria-checked") or element.get("data-checked")
        ticked = [_BOX_CLASS[name] for name in classes if name in _BOX_CLASS]
        ticked += [stated == "true"] if stated else []
        ticked += [_ITEM_CLASS[n] for n in classes if n in _ITEM_CLASS and element.tag == "li"]
        if element.tag == "select":
            chosen = ", ".join(element.xpath(".//option[@selected]/text()"))
            replace_with_text(element, f" {chosen} ")
        elif element.tag == "input":
            # Sites open their menus with boxes that nobody sees.
            if kind in ("checkbox", "radio") and not element.get("aria-haspopup"):
                replace_with_text(element, f" {box('checked' in element.attrib)} ")
            elif kind in ("text", "number", "date", "time", "email", "tel", "url"):
                replace_with_text(element, f" {element.get('value', '')} ")
        elif ticked and not element.xpath("label/input|input|*[@aria-checked]"):
            element.tag = "span" if element.tag == "button" or ticked[1:] else element.tag
            if element.text_content().strip():
                prepend(element, f"{box(ticked[0])} ")
            else:
                replace_with_text(element, f" {box(ticked[0])} ")


def prepend(element: Any, text: str) -> None:
    """Put text before an element's first words, inside the paragraph that they may be in."""
    while not (element.text or "").strip() and len(element) and element[0].tag in ("p", "div"):
        element = element[0]
    element.text = text + (element.text or "").lstrip()


def write_formulas(root: Any) -> None:
    """Write MathML as its own LaTeX where it has that, and otherwise on one line."""
    for math in root.xpath("//math"):
        tex = math.get("alttext") or math.xpath("string(.//annotation[contains(@encoding,'tex')])")
        replace_with_text(math, f"${tex.strip()}$" if tex else _linear(math))
    for drawn in root.xpath("//*[@class='katex'][*[@class='katex-mathml']]/*[@class='katex-html']"):
        drawn.drop_tree()


def _linear(node: Any) -> str:
    parts = [_linear(child) for child in node]
    whole = (node.text or "").strip() + "".join(parts)

    def part(place: re.Match[str]) -> str:
        text = whole if place[1] == "*" else "".join(parts[int(place[1]) :][:1])
        return text if text.isalnum() or node.tag == "semantics" else f"({text})"

    return re.sub("<(.)>", part, _MATH[node.tag]) if node.tag in _MATH else whole


def write_footnotes(root: Any) -> None:
    """Write a raised link within the page as `[^1]`, and start the note that it leads to so too."""
    links = root.xpath("//a[contains(@href,'#')]")
    links = [link for link in links if _is_raised(link)]
    targets = (
        {e.get("id") or e.get("name"): e for e in root.xpath("//*[@id or @name]")} if links else {}
    )
    for link in links:
        label = link.text_content().strip(" []()\n")
        if not re.fullmatch(r"\w{1,4}|[*†‡§]+", label):
            continue
        note = targets.pop(link.get("href").partition("#")[2], None)
        # A note's link back to its mark is no mark.
        targets.pop(link.get("id") or link.get("name"), None)
        replace_with_text(link, footnote(label))
        if note is None:
            continue
        if note.text_content().strip(" []().\n") == label:
            replace_with_text(note, f"{footnote(label)}: ")
        elif note.tag in ("li", "aside"):
            for back in note.xpath(".//a[contains(@href,'#')]"):
                if back.text_content().strip("↑↩^\ufe0e\ufe0f ") in ("", label):
                    back.drop_tree()
            note.tag = "div"
            prepend(note, f"{footnote(label)}: ")


def _is_raised(link: Any) -> bool:
    if "noteref" in f"{link.get('epub:type')} {link.get('role')}":
        return True
    return any(_shift(each) == "up" for each in (link, link.getparent(), *link[:1]))


def _shift(element: Any) -> Shift:
    style = style_of(element)
    stated = style.get("vertical-align") or style.get("font-variant-position", "")
    if shift := _SHIFTS.get(element.tag) or _SHIFTS.get(stated, ""):
        return shift
    # Some editors move the digits by a distance instead.
    if style.get("position") == "relative" and _SHORT_NUMBER.fullmatch(element.text or ""):
        stated = style.get("bottom") or f"-{style.get('top', '')}".replace("--", "")
    elif element.tag != "span" or not _SHORT_NUMBER.fullmatch(element.text or ""):
        return ""
    distance = re.match(r"(-?)[\d.]*[1-9]", stated)
    return "" if not distance else "down" if distance[1] else "up"


def part_labels(root: Any) -> None:
    """Put a space between neighbours that only their boxes keep apart."""
    for element in root.iter("*"):
        if element.tail or (following := element.getnext()) is None:
            continue
        if element.tag in BLOCKS or following.tag in BLOCKS or not _are_apart(element, following):
            continue
        if not element.xpath("ancestor::pre|ancestor::code"):
            element.tail = " "
    for element in root.xpath("//span[contains(@style,'block')]|//a[contains(@style,'block')]"):
        if style_of(element).get("display") == "block":
            element.text, element.tail = f" {element.text or ''}", f" {element.tail or ''}"
    for reading in root.xpath("//ruby[not(rp)]/rt"):
        replace_with_text(reading, f"({reading.text_content()})")


def _are_apart(first: Any, second: Any) -> bool:
    left, right, parent = first.text_content(), second.text_content(), first.getparent()
    if not (left.strip() and right.strip()) or _shift(first) or _shift(second):
        return False
    if re.search("flex|grid", style_of(parent).get("display", "")):
        return True
    for element, side in ((first, "right"), (second, "left")):
        style = style_of(element)
        gaps = (style.get(f"{gap}-{side}", style.get(gap, "")) for gap in ("margin", "padding"))
        if (
            element.tag in ("label", "time")
            or _LABEL_CLASS.search(element.get("class", ""))
            or style.get("display", "inline") != "inline"
            or any(re.search(r"(?<![\d.-])[\d.]*[1-9]", gap) for gap in gaps)
        ) and right[0] not in ".,;:)":
            return True
    if first.tag == second.tag == "a":
        return bool(first.get("href") != second.get("href"))
    # A word processor cuts a word into spans too, but hardly just before a capital.
    named = "span" in (first.tag, second.tag) and not (parent.text or "").strip()
    return bool(named and left[-1].islower() and (right[0].isupper() or right[0].isdigit()))


def write_type(root: Any) -> None:
    """Rewrite raised, lowered and struck-out text in the notation of every format."""
    for marked, group in groupby(
        _slots(root, TextRun("")), lambda slot: slot[2][1:] != ("", False)
    ):
        slots = list(group)
        if marked:
            text = written(run for _, _, run in slots)
            for number, (element, place, _) in enumerate(slots):
                setattr(element, place, "" if number else with_boxes(text))
        else:
            for element, place, run in slots:
                if (text := with_boxes(run.text)) != run.text:
                    setattr(element, place, text)
    for element in root.xpath("//s|//del|//strike|//sup|//sub"):
        element.attrib.clear()
        element.tag = "span"


def _slots(element: Any, around: TextRun) -> Iterator[tuple[Any, str, TextRun]]:
    """Yield each place that holds text, with the text and its style. A block's edge is plain."""
    struck = (
        element.tag in ("s", "del", "strike")
        or "line-through" in style_of(element).get("text-decoration", "")
        or _STRUCK_CLASS.search(element.get("class", "")) is not None
    )
    # A list of tasks strikes out those that are done, which its boxes say already.
    struck = struck and "to-do-children-checked" not in element.get("class", "")
    style = TextRun("", _shift(element) or around.shift, struck or around.struck)
    edge = [(element, "text", TextRun(""))] if element.tag in BLOCKS else []
    yield from edge
    if element.text:
        yield element, "text", style._replace(text=element.text)
    for child in element:
        if isinstance(child.tag, str):
            yield from _slots(child, style)
        if child.tail:
            yield child, "tail", style._replace(text=child.tail)
    yield from edge
