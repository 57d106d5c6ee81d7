"""A page that no other page links. The index and the log do not count."""

from collections.abc import Iterator

from wikiagent.operations.lint.inspection import Inspection
from wikiagent.operations.lint.problem import MISNAMED, Problem


def check(run: Inspection) -> Iterator[Problem]:
    orphans = [path for path in run.view.unlinked() if path not in run.records]
    mentions = {}
    if run.suggest and orphans:
        from wikiagent.operations.lint.mentions import mentions_of

        mentions = mentions_of(run, orphans)
    meant = _meant_by_broken_links(run) if orphans and "broken-link" in run.rules else set()
    usual = "No page links here. Link it from a related page, or remove it."
    for path in orphans:
        message = usual
        if mentions.get(path):
            places = ", ".join(f"{source}:{line}" for source, line in mentions[path])
            message = f"No page links here. Link it where it is mentioned: {places}."
        yield Problem(path, 1, message, "orphan", "", MISNAMED if path in meant else "")


def _meant_by_broken_links(run: Inspection) -> set[str]:
    """Return the pages that another will link, once `--fix` has mended its links."""
    return {
        page
        for edge, page in zip(run.broken, run.retargets, strict=True)
        if page and run.files[edge.source].kind == "page" and not run.ignored(edge.source)
    }
