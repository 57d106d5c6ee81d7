"""Checks for the six errors that show in one page and the files that it links.

The rules of the same names call these with what the catalog holds. The `edited` hook calls them
with one page that it has just read, so this module must not import the catalog.
"""

from __future__ import annotations

import os
import posixpath
import re
from collections.abc import Callable, Iterable, Iterator
from fnmatch import translate
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from wikiagent.markdown.citations import is_passage_anchor
from wikiagent.markdown.resolve import has_anchor, heading_key
from wikiagent.operations.lint.content import Content
from wikiagent.operations.lint.problem import MISNAMED, Problem
from wikiagent.vault.layout import Kind
from wikiagent.vault.names import loose

if TYPE_CHECKING:
    from pathlib import Path

    from wikiagent.catalog.view import Edge, Outline
    from wikiagent.markdown.scan import Scan


class ResolvedLink(NamedTuple):
    """The fields of an `Edge` that these checks read, for a caller that has no catalog."""

    source: str
    dest: str | None
    line: int
    target: str
    anchor: str


def ignore_test(globs: Iterable[str]) -> Callable[[str], object]:
    """Return a test of whether `lint.ignore` covers a path, by a glob or by a folder above it."""
    globs = [glob.strip("/") for glob in globs]
    globs += [glob.removeprefix("**/") for glob in globs]
    patterns = [translate(each) for glob in globs for each in (glob, f"{glob}/*")]
    return re.compile("|".join(patterns) or "(?!)").match


def unreadable_page(path: str, cause: str) -> Problem:
    return Problem(path, 1, f"It cannot be read: {cause.rstrip('.')}. Mend it or move it away.")


def merge_markers(path: str, kind: Kind, content: Content) -> Iterator[Problem]:
    for line in content.marker_lines:
        if kind in ("index", "log", "mirror"):
            step = "Run `wiki lint --fix`"
        else:
            step = "Try `wiki lint --fix`, or keep the right text and drop the markers"
        yield Problem(path, line, f"A merge conflict was left here. {step}.")


def secrets(path: str, content: Content) -> Iterator[Problem]:
    for kind, line in content.secrets:
        yield Problem(path, line, f"This holds a credential ({kind}). Remove it and revoke it.")


def bad_frontmatter(path: str, line: int, cause: str) -> Problem:
    message = f"Invalid YAML: {cause}. Correct it, or try `wiki lint --fix`."
    return Problem(path, line, message, "yaml")


def in_dot_folder(root: Path, link: Edge | ResolvedLink) -> bool:
    """Return whether a link reaches a file that is there, but that Obsidian and wiki do not list.

    Editors and git hosts follow such a link, so it is not broken.
    """
    if "." not in link.target:
        return False
    ways = (posixpath.join(posixpath.dirname(link.source), link.target), link.target.lstrip("/"))
    paths = (
        path for path in map(posixpath.normpath, ways) if path[:1] != "/" and "/." in f"/{path}"
    )
    return any(
        os.path.isfile(f"{root}/{path}{ending}")
        for path in paths
        if not path.startswith("../")
        for ending in ("", ".md")
    )


def broken_link(
    link: Edge | ResolvedLink, similar: Iterable[str] = (), *, repair: str = ""
) -> Problem:
    """Report a link that leads nowhere. `repair` is the page that `--fix` would point it at."""
    if repair:
        step = f"It means {repair}: run `wiki lint --fix`."
    elif others := [path for path in similar if path != link.source]:
        step = f"Did you mean {' or '.join(others)}?"
    else:
        step = "Create it, or correct the link."
    message = f"No file is named '{link.target}'. {step}"
    return Problem(link.source, link.line, message, link.target, "", MISNAMED if repair else "")


def broken_anchors(
    links: Iterable[Edge | ResolvedLink], outline_of: Callable[[str], Outline | Scan | None]
) -> Iterator[Problem]:
    """Report the links to a heading or block that is missing. A note with no outline passes."""
    outline_of = cache(outline_of)

    @cache
    def fault(dest: str, anchor: str) -> str:
        outline = outline_of(dest)
        # A source's page lists no passage for a page that fewer people may read.
        if outline is None or is_passage_anchor(anchor) or outline_has(outline, anchor):
            return ""
        what = "block" if anchor.startswith("^") else "heading"
        return f"{dest} has no {what} '{anchor}'. {_anchor_advice(outline, anchor)}"

    for link in links:
        if not (link.anchor and link.dest and link.dest[-3:].lower() == ".md"):
            continue
        if message := fault(link.dest, link.anchor):
            yield Problem(link.source, link.line, message, f"{link.target}#{link.anchor}")


def outline_has(outline: Outline | Scan, anchor: str) -> bool:
    return has_anchor(anchor, [heading[:2] for heading in outline.headings], outline.blocks)


def _anchor_advice(outline: Outline | Scan, anchor: str) -> str:
    wanted = loose(heading_key(anchor))
    for _, text, _ in outline.headings:
        if wanted and wanted in loose(heading_key(text)):
            return f"Did you mean '{text}'?"
    return "Add it, or correct the link."
