"""Holds one run of lint, and works out once what several rules need."""

import marshal
from collections.abc import Callable, Collection
from datetime import date
from functools import cached_property
from hashlib import sha256
from typing import Any

from wikiagent.catalog.incremental import Table, cached_table
from wikiagent.catalog.lost import without_kept_elsewhere
from wikiagent.catalog.sources import Source, sources
from wikiagent.catalog.view import Edge, Page, View
from wikiagent.operations.lint.content import Content, examine, examine_all
from wikiagent.operations.lint.names import PageNames
from wikiagent.operations.lint.page_checks import ignore_test, in_dot_folder
from wikiagent.vault.layout import Kind
from wikiagent.vault.names import linkable

_LINTED: tuple[Kind, ...] = ("page", "index", "log", "mirror", "canvas")
_ALL_NAMES = """
SELECT (SELECT group_concat(id || '/' || path, '//') FROM files),
    group_concat(file || '/' || value, '//') FROM properties WHERE name = 'name'
"""
_RAW_PROPERTIES = ("raw", "earlier")


class Inspection:
    """One run of lint: the view, the day and the chosen rules."""

    def __init__(
        self, view: View, today: date, rules: frozenset[str], *, suggest: bool = False
    ) -> None:
        self.view = view
        self.today = today
        self.rules = rules
        self.suggest = suggest
        """Whether to make the suggestions that take a reading of every page."""

    @cached_property
    def ignored(self) -> Callable[[str], object]:
        """The test of whether `lint.ignore` covers a path."""
        return ignore_test(self.view.settings.lint_ignore)

    @cached_property
    def files(self) -> dict[str, Page]:
        """Pages, canvases, the index, the log and the other generated files."""
        return {page.path: page for page in self.view.pages(kinds=_LINTED)}

    @cached_property
    def pages(self) -> list[Page]:
        return [page for page in self.files.values() if page.kind == "page"]

    @cached_property
    def records(self) -> set[str]:
        """The pages of claims and of verdicts on them, which have rules of their own."""
        keyed = {path for _, path in self.view.values("id")}
        folder = self.view.settings.folder("decision") + "/"
        return {
            path
            for path in keyed & self.files.keys()
            if path.startswith(folder) or self.view.meta(path).get("seal")
        }

    @cached_property
    def has_history(self) -> bool:
        """Whether any page, hidden or not, may be a record or may replace or dispute another."""
        whole = self.view.whole
        folders = whole.settings.claim_folders
        paths = (*self.files, *self.view.paths_to_withhold())
        if whole.may_have_records() or any(path.startswith(folders) for path in paths):
            return True
        # Every record may be gone.
        log = next(whole.texts([whole.layout.log]))
        return '"records":' in log or "] claim | " in log

    @cached_property
    def superseded(self) -> set[str]:
        """Pages that another has replaced, by a property on either."""
        view = self.view
        replaced = {path for _, path in view.values("superseded_by")}
        for value, path in view.values("supersedes"):
            if path not in self.records and (old := view.follow(value, path)):
                replaced.add(old)
        return replaced

    @cached_property
    def broken(self) -> list[Edge]:
        """The links that lead to no file."""
        edges = (edge for edge in self.view.links("broken") if edge.source in self.files)
        broken = [edge for edge in edges if not in_dot_folder(self.view.vault.root, edge)]
        return without_kept_elsewhere(self.view.whole, broken)

    @cached_property
    def anchored(self) -> list[Edge]:
        """The links that name a heading or a block."""
        return [edge for edge in self.view.links("anchored") if edge.source in self.files]

    @cached_property
    def names(self) -> PageNames:
        pages = {page.path for page in self.pages}
        return PageNames([row for row in self.view.values("name") if row[1] in pages])

    @cached_property
    def names_digest(self) -> str:
        """A hash that differs whenever `names` does, and takes a fifth of the time to get."""
        return digest(self.view.whole.select(_ALL_NAMES), self.view.restriction_key)

    @cached_property
    def near_names(self) -> dict[str, tuple[list[str], list[str]]]:
        """For each broken link's target, the pages that it means, or else those that it might."""
        derived, name, basis = self.view.derived, "lint near names", self.names_digest
        # One row for all, since a row for each of many targets takes five times as long to read.
        known = derived.get(name, {"": basis}).get("", {})
        targets = {edge.target for edge in self.broken}
        if not targets <= known.keys():
            known = {each: known.get(each) or self.names.near(each) for each in targets}
            derived.put(name, [("", basis, known)])
        return known  # type: ignore[no-any-return]

    @cached_property
    def retargets(self) -> list[str]:
        """For each of `broken`, the page that `--fix` would point it at, or else nothing."""
        meanings = (self.near_names[edge.target][0] for edge in self.broken)
        return [
            meant[0] if len(meant) == 1 and self.repairable(edge, meant[0]) else ""
            for edge, meant in zip(self.broken, meanings, strict=True)
        ]

    def repairable(self, edge: Edge, page: str) -> bool:
        """Return whether a link that matches only this page may be pointed at it."""
        # A raw file may be absent, and its summary page often has its name.
        means_raw = edge.prop in _RAW_PROPERTIES or (
            "/" in edge.target
            and not {self.view.layout.raw, "raw", "_raw"}.isdisjoint(
                edge.target.lower().split("/")[:-1]
            )
        )
        return (
            self.files[edge.source].kind in ("page", "index")
            and edge.source not in self.records
            and page != edge.source
            and not means_raw
            and linkable(page)
        )

    @cached_property
    def sources(self) -> list[Source]:
        """Ingested sources. Another tool's `sha256`, with no `raw` beside it, is not one."""
        return [s for s in sources(self.view) if s.latest.raw and s.page in self.files]

    @cached_property
    def split_links(self) -> dict[str, list[int]]:
        """The lines where a bar splits a link in a table, for the files that have any."""
        likely = [path for path, content in self.contents.items() if content.may_split_links]
        return {path: lines for path in likely if (lines := self.view.outline(path).split_links)}

    @cached_property
    def contents(self) -> dict[str, Content]:
        """All that the rules need from the files' text, taken in one pass and cached by content."""
        view, (name, function) = self.view, examiner(self.rules)

        def update(earlier: Table | None, changed: set[str]) -> Table:
            paths = view.whole.files() if earlier is None else changed
            linted = [path for path in paths if view.layout.kind(path) in _LINTED]
            return dict.fromkeys(changed) | view.whole.derive(name, function, linted)

        # The table is read four times as fast as a row for each file.
        rows = cached_table(view, f"{name} table", update)
        rows |= view.derive(name, function, view.redacted_paths & self.files.keys())
        paths = [path for path in self.files if path in rows]
        return dict(zip(paths, map(Content._make, map(rows.__getitem__, paths)), strict=True))


def examiner(rules: Collection[str]) -> tuple[str, Callable[[str], tuple[Any, ...]]]:
    """Return the function that gives what these rules need of a text, after its cache's name."""
    function = examine_all if "possible-contradiction" in rules else examine
    return f"lint {function.__name__}", function


def digest(*parts: Any) -> str:
    """Return a hash of built-in values, as the basis of something cached."""
    # Version 2 writes equal values alike, whether or not they are one object.
    return sha256(marshal.dumps(parts, 2)).hexdigest()
