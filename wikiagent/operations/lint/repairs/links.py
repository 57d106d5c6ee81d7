"""Repairs links. What a reader sees of a link stays as it was."""

import posixpath
import re
from collections import defaultdict

from wikiagent.catalog.view import Edge, View
from wikiagent.markdown import rewrite_link
from wikiagent.markdown.links import WIKILINK, Link
from wikiagent.markdown.resolve import heading_key, path_key
from wikiagent.markdown.scan import Scan, code_spans, scan
from wikiagent.markdown.tables import escape_bars
from wikiagent.operations.lint.captured import captured_links
from wikiagent.operations.lint.finding import Repair
from wikiagent.operations.lint.inspection import Inspection
from wikiagent.operations.lint.repairs.draft import RepairDraft
from wikiagent.vault.names import stem

_Key = tuple[int, str, str, bool]


def join_split_links(draft: RepairDraft) -> None:
    """Escape the bars on a table's row, if every link that this restores leads to a page."""
    run = draft.run
    for path, numbers in run.split_links.items() if "split-link" in run.rules else ():
        old = (run.view.text(path) or "").split("\n")
        new = list(old)
        for number in set(numbers):
            new[number - 1] = _escape_bars(old[number - 1])
        for link in scan("\n".join(new)).links:
            if link.line in numbers and run.view.resolve(link.target, path) is None:
                meant = run.names.meant(link.target)
                edge = Edge(path, None, link.line, link.target, "", "", "wiki", False, "", False)
                if not (
                    "broken-link" in run.rules
                    and len(meant) == 1
                    and run.repairable(edge, meant[0])
                ):
                    new[link.line - 1] = old[link.line - 1]
        message = "Escaped the bar of a link in a table."
        changed = [number for number in numbers if new[number - 1] != old[number - 1]]
        draft.write(path, "\n".join(new), [Repair("split-link", path, n, message) for n in changed])


def retarget(draft: RepairDraft) -> None:
    """Point broken and captured links at the one page that they mean."""
    run = draft.run
    plans: dict[str, dict[_Key, tuple[str, str]]] = defaultdict(dict)
    if "broken-link" in run.rules:
        for edge, page in zip(run.broken, run.retargets, strict=True):
            if page:
                plans[edge.source][_key(edge)] = "broken-link", page
    for edge, pages in captured_links(run) if "ambiguous-link" in run.rules else ():
        if len(pages) == 1:
            plans[edge.source][_key(edge)] = "ambiguous-link", pages[0]
    for path, plan in plans.items():
        draft.write(path, *_retarget_page(run, path, plan))


def _key(link: Edge | Link) -> _Key:
    return link.line, link.target, link.anchor, bool(link.embed)


def _retarget_page(
    run: Inspection, path: str, plan: dict[_Key, tuple[str, str]]
) -> tuple[str, list[Repair]]:
    """Return a page's new text and its repairs. `plan` gives each link's rule and new page."""
    view = run.view
    text = view.text(path) or ""
    before = scan(text, definitions=True)
    anchored = _linked_heading_lines(view, path, before)
    pieces: list[str] = []
    done, repairs, expected = 0, [], []
    for link in before.links:
        rule, page = plan.get(_key(link), ("", ""))
        if not page or link.line in anchored or link.start < done:
            expected.append(link.target)
            continue
        written = text[link.start : link.end]
        target = (_shortest_target if link.kind == "wiki" else _relative_target)(view, page, path)
        # Obsidian shows `[[a#b]]` as `a > b`.
        inner = rewrite_link.unquoted(path, text, link)[0][2:-2]
        shown = " > ".join(part.strip() for part in inner.split("#"))
        splice = rewrite_link.retargeted(path, text, link, target, link.anchor, shown)
        new = text[link.start : splice[0]] + splice[2] if splice else written
        pieces += text[done : link.start], new
        done = link.end
        expected.append(target)
        repairs.append(Repair(rule, path, link.line, f"{written} is now {new}"))
    result = "".join(pieces) + text[done:]
    # Read it back: a repair that would change any other link is not made.
    after = [link.target for link in rewrite_link.links_in(path, result)]
    same = list(map(path_key, after)) == list(map(path_key, expected))
    return (result, repairs) if same else (text, [])


def _linked_heading_lines(view: View, path: str, page: Scan) -> set[int]:
    """Return the lines of headings that are linked to and hold a link.

    A heading's text is its anchor, so those lines must stay as they are.
    """
    headings = [heading for heading in page.headings if "[" in heading.text]
    edges = view.whole.links_to(path) if headings else []
    anchors = {heading_key(part) for edge in edges for part in edge.anchor.split("#")}
    return {heading.line for heading in headings if heading_key(heading.text) in anchors}


def _shortest_target(view: View, page: str, source: str) -> str:
    """Return the page's bare name if no other file has it, and else its path."""
    if view.whole.candidates(path_key(page)) == [page]:
        return stem(page)
    short = page[:-3]
    return short if view.resolve(short, source) == page else page


def _relative_target(view: View, page: str, source: str) -> str:
    relative = posixpath.relpath(f"/{page}", posixpath.dirname(f"/{source}"))
    return relative if view.resolve(relative, source) == page else f"./{relative}"


def _escape_bars(row: str) -> str:
    """Return a row with the bars in its links escaped, except in code."""
    code = code_spans(row.lstrip())
    indent = len(row) - len(row.lstrip())

    def escaped(link: re.Match[str]) -> str:
        if any(start <= link.start() - indent < end for start, end in code):
            return link[0]
        return escape_bars(link[0])

    return WIKILINK.sub(escaped, row)
