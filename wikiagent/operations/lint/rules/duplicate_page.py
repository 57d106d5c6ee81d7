"""Pages that seem to be about one thing: by name, title or alias, or as copies."""

import re
from collections import defaultdict
from collections.abc import Iterator

from wikiagent.operations.lint.inspection import Inspection
from wikiagent.operations.lint.problem import Problem
from wikiagent.text.names import name_key
from wikiagent.vault.names import stem

# Every folder may have one of these.
_COMMON = {"index", "readme", "overview", "note", "todo", "log", "introduction", "untitled", "home"}
_SYNC_COPY = re.compile(r"(?: \([^()]*conflict[^()]*\)|\.sync-conflict-[\w-]+)\.md$", re.IGNORECASE)


def check(run: Inspection) -> Iterator[Problem]:
    # Ingested sources are told apart by their bytes, whatever their titles.
    apart = run.records | {source.page for source in run.sources}
    pages = {page.path: page for page in run.pages if page.path not in apart}
    twins: dict[str, tuple[str, str]] = {}
    for page in run.pages:
        original = _SYNC_COPY.sub(".md", page.path) if "onflict" in page.path else page.path
        if original != page.path and run.view.exists(original):
            twins[page.path] = original, "is a sync conflict's copy of"

    for name, paths in run.view.memo("lint same names", run.names_digest, lambda: _alike(run)):
        # A source may share its title with the concept that it explains, and each audience may
        # have its own page on a subject.
        groups = defaultdict(list)
        for page in filter(None, map(pages.get, paths)):
            groups["source" in page.type, page.scope, page.private].append(page)
        for group in groups.values():
            # An alias that several pages share is no sign, unless it is one page's own name.
            owners = [p for p in group if name in (name_key(stem(p.path)), name_key(p.title))]
            for page in group if owners else ():
                first = owners[0].path
                if page.path != first and twins.get(first, ("",))[0] != page.path:
                    twins.setdefault(page.path, (first, "shares a name, title or alias with"))

    for path, (other, why) in twins.items():
        if not {path, other} & run.superseded:
            message = f"It {why} {other}. If they are one subject, `wiki merge` them."
            yield Problem(path, 1, message, other)


def _alike(run: Inspection) -> list[tuple[str, list[str]]]:
    named = defaultdict(set)
    for name, path in run.names.rows:
        if key := name_key(name):
            named[key].add(path)
    return [(n, sorted(paths)) for n, paths in named.items() if len(paths) > 1 and n not in _COMMON]
