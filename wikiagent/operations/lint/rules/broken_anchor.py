"""A link to a heading or a block that its page does not have."""

from collections.abc import Iterator
from functools import cache

from wikiagent.catalog.view import Outline
from wikiagent.markdown.resolve import has_anchor, heading_key
from wikiagent.operations.lint.finding import Problem
from wikiagent.operations.lint.inspection import Inspection
from wikiagent.vault.names import loose


def check(run: Inspection) -> Iterator[Problem]:
    @cache
    def outline_of(path: str) -> Outline:
        # The catalog does not scan the log, since its links are history.
        return _scanned(run, path) if path == run.view.layout.log else run.view.outline(path)

    @cache
    def advice(path: str, anchor: str) -> str | None:
        outline = outline_of(path)
        if has_anchor(anchor, [heading[:2] for heading in outline.headings], outline.blocks):
            return None
        return _advice(anchor, outline)

    for edge in run.anchored:
        if not edge.dest or edge.dest[-3:].lower() != ".md":
            continue
        if step := advice(edge.dest, edge.anchor):
            what = "block" if edge.anchor.startswith("^") else "heading"
            message = f"{edge.dest} has no {what} '{edge.anchor}'. {step}"
            yield Problem(edge.source, edge.line, message, f"{edge.target}#{edge.anchor}")


def _scanned(run: Inspection, path: str) -> Outline:
    from wikiagent.markdown.scan import scan

    scanned = scan(run.view.text(path) or "")
    return Outline(list(scanned.headings), scanned.blocks, [])


def _advice(anchor: str, outline: Outline) -> str:
    wanted = loose(heading_key(anchor))
    for _, text, _ in outline.headings:
        if wanted and wanted in loose(heading_key(text)):
            return f"Did you mean '{text}'?"
    return "Add it, or correct the link."
