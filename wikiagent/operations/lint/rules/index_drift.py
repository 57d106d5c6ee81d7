"""An index, current.md or review.md that no longer lists things as they are."""

from collections.abc import Iterator

from wikiagent.catalog.readers import shared_view
from wikiagent.catalog.view import View
from wikiagent.operations.lint.inspection import Inspection, digest
from wikiagent.operations.lint.problem import Problem


def check(run: Inspection) -> Iterator[Problem]:
    view, index = run.view, run.view.layout.index_page
    step = "Run `wiki lint --fix`."
    if view.vault.initialised and run.has_history:
        from wikiagent.claims.mirror import outdated_pages
        from wikiagent.operations.lint.claim_checks import ledger_of

        for path in outdated_pages(ledger_of(run)):
            fault = "does not show the claims as they stand" if path in run.files else "is missing"
            yield Problem(path, 1, f"It {fault}. {step}")
    if index not in run.files:
        if view.vault.initialised:
            yield Problem(index, 1, f"The index is missing. {step}")
        return
    shared = shared_view(view)
    pages = shared.pages() if shared.restricted or view.restricted else run.pages
    listed = [(p.path, p.type, p.title, p.summary, p.status) for p in pages]
    indexes = [(p.path, p.sha) for p in run.files.values() if p.kind == "index"]
    basis = digest(listed, indexes, sorted(shared.shared_keys()))
    unlisted, outdated = view.memo("lint index", basis, lambda: _drift(view))
    for path in unlisted:
        yield Problem(index, 1, f"{path} is not in the index. {step}", path)
    for path in [] if unlisted else outdated:
        yield Problem(path, 1, f"The index is out of date. {step}")


def _drift(view: View) -> tuple[list[str], list[str]]:
    """Return the pages that the index lacks, and the index files that are out of date."""
    from wikiagent.write.index import is_listed, outdated

    if not (files := list(outdated(view))):
        return [], []
    whole = view.whole
    linked = {edge.dest for path in whole.files("index") for edge in whole.links_from(path)}
    unlinked = [page for page in shared_view(view).pages() if page.path not in linked]
    return [page.path for page in unlinked if is_listed(view, page)], files
