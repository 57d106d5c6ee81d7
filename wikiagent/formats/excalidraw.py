"""Reads the words of an Excalidraw drawing, as JSON or as a note of Obsidian's plugin."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import PurePosixPath
from typing import Any

from wikiagent.formats import chat, markdown
from wikiagent.formats.document import Document
from wikiagent.formats.plain import read_text, tidy
from wikiagent.markdown.comments import without_comments

_DATA = re.compile(r"(?m)^(?:%%\n+)?#{1,2} (?:Excalidraw Data|Text Elements|Drawing)$")
_BANNER = re.compile(r"(?m)^==⚠.*EXCALIDRAW VIEW.*")
_TEXTS = re.compile(
    r"(?ms)^#{1,2} Text Elements\n(.*?)(?=^(?:%%|#{1,2} (?:Element Links|Embedded [Ff]iles"
    r"|Drawing))$|\Z)"
)


def read(data: bytes, name: str) -> Document:
    text = read_text(data)
    title = re.sub(r"(?i)(?:\.excalidraw)?(?:\.\w+)?$", "", PurePosixPath(name).name, count=1)
    left_out = Counter[str]()
    with chat.expecting("an Excalidraw drawing"):
        if text.lstrip().startswith("{"):
            note, labels, elements = "", None, json.loads(text)["elements"]
        else:
            note, labels, elements = _of_plugin(text)
        shown = [each for each in elements or () if not each.get("isDeleted")]
        texts = [each for each in shown if each["type"] == "text"]
        texts.sort(key=lambda each: (each.get("y", 0), each.get("x", 0)))
        items = [*(map(_words, texts) if labels is None else labels), *_arrows(shown)]
        left_out["picture(s)"] = sum(each["type"] == "image" for each in shown)
    listed = "\n".join(f"- {item}" for item in items if item)
    document = markdown.read(tidy(f"{note}\n\n{listed}").encode(), name)
    packed = ["its shapes and arrows are compressed, so only its words were read"]
    return replace(
        document,
        title=document.title or title,
        properties={k: v for k, v in document.properties.items() if "excalidraw" not in k},
        left_out=left_out,
        warnings=(*document.warnings, *(packed if "```compressed-json" in text else ())),
    )


def _of_plugin(text: str) -> tuple[str, list[str] | None, list[Any] | None]:
    """Return the note above the drawing, the labels that it lists, and the drawing's elements."""
    note = _BANNER.sub("", _DATA.split(text, maxsplit=1)[0])
    listed, elements = _TEXTS.search(text), None
    labels = re.split(r"(?m) ?\^[\w!-]{8,}$", listed[1]) if listed else None
    if drawing := re.search(r"(?ms)^#{1,2} Drawing\n+```json\n(.*?)^```", text):
        with suppress(ValueError):
            elements = json.loads(drawing[1])["elements"]
    return without_comments(note), labels and [" ".join(each.split()) for each in labels], elements


def _words(element: dict[str, Any]) -> str:
    return " ".join((element.get("originalText") or element.get("text") or "").split())


def _arrows(elements: list[dict[str, Any]]) -> Iterator[str]:
    """Yield `Kiln → Dryer: heat` for each arrow between two things that have a label."""
    labels = {e.get("containerId") or e.get("id"): _words(e) for e in elements if "text" in e}
    for arrow in (each for each in elements if each["type"] == "arrow"):
        ends = [(arrow.get(f"{end}Binding") or {}).get("elementId", "") for end in ("start", "end")]
        if all(map(labels.get, ends)):
            heads = bool(arrow.get("startArrowhead")), bool(arrow.get("endArrowhead", "arrow"))
            sign = {(False, True): "→", (True, False): "←", (True, True): "↔"}.get(heads, "—")
            label = labels.get(arrow.get("id"), "")
            yield f"{labels[ends[0]]} {sign} {labels[ends[1]]}{label and ': '}{label}"
