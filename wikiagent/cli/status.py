"""The `status` command."""

from __future__ import annotations

from typing import TYPE_CHECKING

from wikiagent.cli.log import print_entries
from wikiagent.cli.run import Run
from wikiagent.cli.terminal import Terminal, bold, dim, plural, yellow

if TYPE_CHECKING:
    from wikiagent.operations.status import Status

_LISTED = 10
_TYPES_LISTED = 14


def status(run: Run) -> None:
    """Count the pages, and list recent activity and what waits.

    Example:
      wiki status
    """
    run.finish(run.wiki.status(), _print_status)


def _print_status(out: Terminal, status: Status) -> None:
    out.line(bold(plural(sum(status.pages.values()), "page")), f" in {status.vault}")
    types = list(status.pages.items())
    if len(types) > _TYPES_LISTED + 1:
        rest = types[_TYPES_LISTED:]
        types[_TYPES_LISTED:] = [(f"{len(rest)} other types", sum(n for _, n in rest))]
    out.table([(type, f"{count:>6,}") for type, count in types], 2)
    waiting = [
        (status.conflicts, "open conflict", "open conflicts", "wiki conflicts"),
        (status.reviews, "claim to review", "claims to review", "wiki proposals"),
        (status.proposals, "proposal", "proposals", "wiki proposals"),
        (
            status.later_evidence,
            "claim with later evidence",
            "claims with later evidence",
            "wiki reconcile",
        ),
        (len(status.pending), "source to ingest", "sources to ingest", "wiki ingest"),
    ]
    out.line()
    if rows := [(yellow(plural(n, one, many)), dim(how)) for n, one, many, how in waiting if n]:
        out.line(bold("Waiting"))
        out.table(rows, 2)
    else:
        out.line("Nothing waits. ", dim("`wiki gaps` lists what would add most."))
    for path in status.pending[:_LISTED]:
        out.line(path, indent=4)
    if len(status.pending) > _LISTED:
        out.line(dim(f"and {len(status.pending) - _LISTED:,} more"), indent=4)
    out.line()
    out.line(bold("Recent"))
    print_entries(out, status.recent, 2)
