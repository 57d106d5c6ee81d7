"""A log entry that was edited or removed."""

from collections.abc import Iterator

from wikiagent.operations.lint.inspection import Inspection
from wikiagent.operations.lint.problem import Problem
from wikiagent.vault import log

_STEP = "The log is append-only: restore it from git or a backup."


def check(run: Inspection) -> Iterator[Problem]:
    view, path = run.view, run.view.layout.log
    page = run.files.get(path)
    if page and page.unreadable:
        return
    text = view.text(path) or ""
    faults = view.memo(
        "lint log",
        (page and page.sha) or "",
        lambda: [(f.line, f.message) for f in log.verify(text)],
    )
    for line, message in faults:
        yield Problem(path, line, f"{message}. {_STEP}")
    if op := log.lost_last_entry(view.vault.root, text):
        last_line = max(text.count("\n"), 1)
        yield Problem(path, last_line, f"The entry of the last operation, {op}, is gone. {_STEP}")
