"""The `log` command."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

from wikiagent.cli.options import Option
from wikiagent.cli.run import Run
from wikiagent.cli.terminal import Terminal, dim

if TYPE_CHECKING:
    from wikiagent.operations.log import Logged


def log(
    run: Run,
    limit: Annotated[int, Option(min=0, metavar="N", help="How many; 0 for all.")] = 20,
    verb: Annotated[str | None, Option(metavar="WORD", help="Only these, such as ingest.")] = None,
    by: Annotated[str | None, Option(metavar="NAME", help="Only this actor's.")] = None,
) -> None:
    """List what happened, newest first.

    Example:
      wiki log --verb ingest --limit 5
    """
    activity = run.wiki.log(limit=limit, verb=verb, by=by)
    run.finish(activity, lambda out, found: print_entries(out, found.entries, 0))


def print_entries(out: Terminal, entries: list[Logged], indent: int) -> None:
    if not entries:
        out.line("No entries.", indent=indent)
    rows = [
        (dim(e.time), dim(e.op or ""), e.verb, e.title + (f" ({e.actor})" if e.actor else ""))
        for e in entries
    ]
    out.table(rows, indent)
