"""Turns the links to files that go into plain text, so that none breaks or finds a namesake."""

import json
import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from wikiagent.catalog.change import Change
from wikiagent.catalog.view import View
from wikiagent.markdown import frontmatter, rewrite_link
from wikiagent.markdown.citations import LINKS
from wikiagent.markdown.escape import inline, one_line
from wikiagent.markdown.links import Link
from wikiagent.markdown.sections import generated_span
from wikiagent.operations.pages.relink import generated_part
from wikiagent.text.secrets import redact
from wikiagent.vault.names import stem

_ITEM_START = re.compile(r"\s*(?:[-*+]|\d+\.|\|) *\**")
_COMMENT = re.compile(r" ?<!--.*?-->")


@dataclass(frozen=True)
class Affected:
    """A line that a removal touches, shortened and with credentials hidden."""

    path: str
    line: int
    text: str


def affected(path: str, text: str, at: int) -> Affected:
    """Describe the line of `text` that holds the offset `at`."""
    start, end = _line_around(text, at)
    line = one_line(_COMMENT.sub("", redact(text[start : min(end, start + 2000)])), 120)
    return Affected(path, text.count("\n", 0, at) + 1, line)


def unlink(
    change: Change, files: Collection[str], instead: str | None
) -> tuple[list[Affected], list[Affected]]:
    """Take out the links to `files`. Return the lines that stay, and the list entries that go.

    A link becomes the words that it showed, or `instead` where those must not stay.
    """
    view = change.view.whole
    sources = {edge.source for file in files for edge in view.links_to(file)} - set(files)
    kept, dropped, texts = [], [], {}
    for path in sorted(p for p in sources if not (view.vault.root / p).is_symlink()):
        text = view.text(path) or ""
        canvas = rewrite_link.is_canvas(path)
        if not canvas:
            text = _without_properties(view, path, text, files)
        skipped = generated_part(view, path, text)
        links = [link for link in rewrite_link.links_in(path, text) if link.start not in skipped]
        going = [link for link in links if view.resolve(link.target, path) in files]
        listing = range(*generated_span(text, LINKS) or (0, 0))
        splices = []
        for link in going:
            start, end = _line_around(text, link.start)
            is_list = view.layout.kind(path) == "index" or link.start in listing
            listed = is_list and _ITEM_START.fullmatch(text, start, link.start)
            alone = listed and all(other in going for other in links if other.line == link.line)
            if link.kind == "reference":
                start, end = link.start, _line_around(text, link.end)[1]
            if alone or link.kind == "reference":
                splices.append((start, end, ""))
                dropped.append(affected(path, text, link.start))
                continue
            kept.append(affected(path, text, link.start))
            if not (canvas and link.prop == "file"):
                requote = rewrite_link.unquoted(path, text, link)[1]
                splices.append((link.start, link.end, requote(instead or _words(link))))
        text = rewrite_link.spliced(text, splices)
        cards = {link.target for link in going if canvas and link.prop == "file"}
        texts[path] = _without_cards(text, cards, instead) if cards else text
    for path, text in texts.items():
        change.write(path, text)
    return list(dict.fromkeys(kept)), list(dict.fromkeys(dropped))


def _words(link: Link) -> str:
    # An embed's label is its size.
    return link.label if link.label and not link.embed else inline(stem(link.target))


def _without_properties(view: View, path: str, text: str, files: Collection[str]) -> str:
    """Return `text` without the properties and list items that are links to these files."""
    patches: dict[str, Any] = {}
    for key, value in view.meta(path).items():
        values = value if isinstance(value, list) else [value]
        if all(isinstance(each, str) for each in values):
            kept = [each for each in values if view.follow(each, path) not in files]
            patches |= {key: kept or None} if kept != values else {}
    # `supersede` wrote the two together, and the status alone would keep the page replaced.
    if patches.get("superseded_by", True) is None and view.meta(path).get("status") == "superseded":
        patches["status"] = None
    return frontmatter.patch(text, patches) if patches else text


def _without_cards(text: str, targets: Collection[str], instead: str | None) -> str:
    """Return a canvas with each removed file's card made a text card, so that its arrows stay."""

    def text_card(match: re.Match[str]) -> str:
        try:
            card = json.loads(match[0])
        except ValueError:
            return match[0]
        if not isinstance(file := card.get("file"), str) or file not in targets:
            return match[0]
        rest = {key: value for key, value in card.items() if key not in ("file", "subpath")}
        card = rest | {"type": "text", "text": instead or inline(stem(file))}
        return json.dumps(card, ensure_ascii=False, separators=(",", ":"))

    return re.sub(r'\{(?:[^{}"]++|"(?:[^"\\]++|\\.)*+")*+\}', text_card, text)


def _line_around(text: str, at: int) -> tuple[int, int]:
    """Return the start and end of the line that holds the offset `at`, line end included."""
    return text.rfind("\n", 0, at) + 1, text.find("\n", at) + 1 or len(text)
