"""Reads what a hand-written index says of each page, which `--fix` copies as its summary."""

import re
from collections import defaultdict

from wikiagent.markdown.links import WIKILINK
from wikiagent.markdown.tables import cells_of
from wikiagent.operations.lint.inspection import Inspection

_ITEM_START = re.compile(r"\s*(?:[-*+]|\d+[.)]|\|)\s+\**")
_AFTER_LINK = re.compile(r"\**\s*(?:[:：—–]+|-{1,2}(?= ))\s*(.+)")
_DESCRIBES = re.compile(r"(?i)summary|description|about|摘要|描述|简介|说明|описание|opis")


def descriptions(run: Inspection) -> dict[str, str]:
    """Return what a person's index says of each page that it describes in just one way."""
    view, index = run.view, run.view.layout.index_page
    if index not in run.files or run.files[index].unreadable:
        return {}
    if not (rows := view.derive("lint descriptions", _described_targets, [index]).get(index)):
        return {}
    reached = {edge.target: edge.dest for edge in view.links_from(index)}
    said = defaultdict(set)
    for target, words in rows:
        said[reached.get(target)].add(words)
    return {path: texts.pop() for path, texts in said.items() if path and len(texts) == 1}


def _described_targets(text: str) -> list[tuple[str, str]]:
    """Return the target of each link that opens an item or a row, with its description."""
    from wikiagent.markdown.scan import scan
    from wikiagent.markdown.sections import generated_span

    ours = generated_span(text, "index") or (0, 0)
    lines = text.split("\n")
    columns = _description_columns(lines)
    said = []
    for link in scan(text).links:
        first = text.rfind("\n", 0, link.start) + 1
        if (
            link.anchor
            or ours[0] <= first < ours[1]
            or not _ITEM_START.fullmatch(text, first, link.start)
        ):
            continue
        line = lines[link.line - 1].rstrip()
        following = lines[link.line] if link.line < len(lines) else ""
        if column := columns.get(link.line):
            words = "".join(cells_of(line)[column : column + 1]).replace("\\|", "|")
        elif (after := _AFTER_LINK.fullmatch(line, link.end - first)) and "|" not in line[:2]:
            # A description that runs on to the next line would be cut short.
            words = "" if re.match(r"\s+[^-*+\s]", following) else after[1]
        else:
            continue
        if re.search(r"[^\W\d]{2}", WIKILINK.sub("", words)):
            said.append((link.target, " ".join(words.split())))
    return said


def _description_columns(lines: list[str]) -> dict[int, int]:
    """Map each line of a table that has a column of descriptions to that column."""
    columns, column = {}, None
    for number, line in enumerate(lines, 1):
        if not line.startswith("|"):
            column = None
        elif column is None:
            column = next(
                (n for n, cell in enumerate(cells_of(line)) if _DESCRIBES.search(cell)), 0
            )
        elif column:
            columns[number] = column
    return columns
