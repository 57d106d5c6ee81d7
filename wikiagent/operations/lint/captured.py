"""Finds the links that a raw or schema file has captured, and that `--fix` can give back.

The rules ask too, so that they promise only what `--fix` does. This is not in `repairs/`, which
runs the rules and so must not be imported by them.
"""

from collections.abc import Iterator

from wikiagent.catalog.view import Edge
from wikiagent.markdown.resolve import link_key
from wikiagent.operations.lint.inspection import Inspection
from wikiagent.operations.lint.page_checks import outline_has


def captured_links(run: Inspection) -> Iterator[tuple[Edge, list[str]]]:
    """Yield the bare links that land on a raw or schema file, each with the pages of that name."""
    view = run.view
    for key in sorted(view.shared_keys()):
        files = view.candidates(key)
        pages = [path for path in files if path in run.files and run.files[path].kind == "page"]
        for other in [path for path in files if path not in run.files] if pages else ():
            for edge in view.links_to(other):
                bare = "/" not in edge.target and link_key(edge.target) == key
                if not bare or edge.source not in run.files or edge.source in pages:
                    continue
                if edge.embed or other[-3:].lower() != ".md" or not run.repairable(edge, pages[0]):
                    continue
                # An anchor that only the raw file has shows that the raw file is meant.
                outlines = map(view.outline, pages)
                if not edge.anchor or any(outline_has(each, edge.anchor) for each in outlines):
                    yield edge, pages
