"""A log entry that was edited or removed."""

from collections.abc import Iterator

from wikiagent.catalog.view import View
from wikiagent.operations.lint.inspection import Inspection
from wikiagent.operations.lint.problem import Problem
from wikiagent.vault import log

_STEP = "The log is append-only: restore it from git or a backup."


def check(run: Inspection) -> Iterator[Problem]:
    view, path = run.view, run.view.layout.log
    if view.hides(path):
        return
    page = run.files.get(path)
    if page and page.unreadable:
        return
    text = view.text(path) or ""
    faults = view.memo(
        "lint log",
        (page and page.sha) or "",
        lambda: [(f.line, f.message) for f in log.verify(text)],
    )
    if faults:
        faults = _unexplained(view, text)
    for line, message in faults:
        yield Problem(path, line, f"{message}. {_STEP}")
    vault, last_line = view.vault, max(text.count("\n"), 1)
    op = log.lost_entries(vault.root, text, view.layout.current) if vault.initialised else None
    if op == log.WHOLE_LOG:
        yield Problem(path, last_line, f"All its entries are gone. {_STEP}")
    elif op:
        yield Problem(path, last_line, f"The entry of the last operation, {op}, is gone. {_STEP}")


def _unexplained(view: View, text: str) -> list[tuple[int, str]]:
    """Return the faults that neither a rename nor a git revert accounts for."""
    from wikiagent.operations.lint.renames import relinked_entries
    from wikiagent.vault.git import Git

    relinked = view.memo("lint relinked", view.mark, lambda: relinked_entries(view.whole, text))
    if faults := log.verify(text, relinked):
        faults = log.verify(text, relinked, Git(view.vault.root).reverted_lines(view.layout.log))
    return [(fault.line, fault.message) for fault in faults]
