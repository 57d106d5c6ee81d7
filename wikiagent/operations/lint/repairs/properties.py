"""Repairs frontmatter: invalid YAML, a missing block, and a summary that the index holds."""

import re
from collections import defaultdict

from wikiagent.errors import WikiError
from wikiagent.markdown import frontmatter
from wikiagent.markdown.links import WIKILINK
from wikiagent.markdown.scan import scan
from wikiagent.markdown.sections import generated_span
from wikiagent.operations.lint.finding import Repair
from wikiagent.operations.lint.inspection import Inspection
from wikiagent.operations.lint.repairs.draft import RepairDraft
from wikiagent.operations.lint.repairs.yaml_lines import mend_frontmatter

# What another block of properties starts with: ours must not become a second one.
_BLOCK_LIKE = re.compile(r"\s*(?:---|\+\+\+|[a-z_]+: .*\n\s*(?:[a-z_]+:|---))")
_ITEM_START = re.compile(r"\s*(?:[-*+]|\d+[.)]|\|)\s+\**")
_AFTER_LINK = re.compile(r"\**\s*(?:[:：—–]+|-{1,2}(?= ))\s*(.+)")
_DESCRIBES = re.compile(r"(?i)summary|description|about|摘要|描述|简介|说明|описание|opis")


def mend_yaml(draft: RepairDraft) -> None:
    """Mend each page's invalid YAML, where it is clear what was meant."""
    run = draft.run
    for page in run.files.values() if "bad-frontmatter" in run.rules else ():
        if (
            page.error
            and page.error_line
            and (result := mend_frontmatter(run.view.text(page.path) or ""))
        ):
            text, notes = result
            repairs = [Repair("bad-frontmatter", page.path, line, f"{why}.") for line, why in notes]
            draft.write(page.path, text, repairs)


def add_missing(draft: RepairDraft) -> None:
    """Add missing frontmatter and summaries, from the page's folder and the index's words alone."""
    run = draft.run
    settings = run.view.settings
    lacking = [page for page in run.pages if not page.error and not page.summary]
    described = _descriptions(run) if lacking else {}
    for page in lacking:
        rule = "missing-summary" if page.frontmatter else "missing-frontmatter"
        summary = described.get(page.path)
        if rule not in run.rules or (page.frontmatter and not summary):
            continue
        text = run.view.text(page.path) or ""
        if page.frontmatter:
            if run.view.meta(page.path).get(settings.property_name("summary")):
                continue
            values: dict[str, object] = {"summary": summary}
            message = "Took the summary from the index."
        elif _BLOCK_LIKE.match(text):
            continue
        else:
            type = settings.type_names.get(page.type, page.type) or None
            values = {"type": type, "summary": summary, "tags": []}
            message = "Added frontmatter" + (", with the index's summary." if summary else ".")
        try:
            text = frontmatter.patch(
                text, {settings.property_name(k): v for k, v in values.items()}
            )
        except WikiError:
            continue
        draft.write(page.path, text, [Repair(rule, page.path, 1, message)])


def _descriptions(run: Inspection) -> dict[str, str]:
    """Return what a person's index says of each page that it describes in just one way."""
    index = run.view.layout.index_page
    if index not in run.files or run.files[index].unreadable:
        return {}
    text = run.view.text(index) or ""
    ours = generated_span(text, "index") or (0, 0)
    lines = text.split("\n")
    columns = _description_columns(lines)
    said = defaultdict(set)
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
            words = "".join(_cells(line)[column : column + 1]).replace("\\|", "|")
        elif (after := _AFTER_LINK.fullmatch(line, link.end - first)) and "|" not in line[:2]:
            # A description that runs on to the next line would be cut short.
            words = "" if re.match(r"\s+[^-*+\s]", following) else after[1]
        else:
            continue
        if re.search(r"[^\W\d]{2}", WIKILINK.sub("", words)):
            said[run.view.resolve(link.target, index)].add(" ".join(words.split()))
    return {path: texts.pop() for path, texts in said.items() if path and len(texts) == 1}


def _description_columns(lines: list[str]) -> dict[int, int]:
    """Map each line of a table that has a column of descriptions to that column."""
    columns, column = {}, None
    for number, line in enumerate(lines, 1):
        if not line.startswith("|"):
            column = None
        elif column is None:
            column = next((n for n, cell in enumerate(_cells(line)) if _DESCRIBES.search(cell)), 0)
        elif column:
            columns[number] = column
    return columns


def _cells(row: str) -> list[str]:
    return re.split(r"(?<!\\)\|", row)[1:]
