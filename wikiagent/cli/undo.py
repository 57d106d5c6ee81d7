"""The `undo` command."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

from wikiagent.cli.options import Argument
from wikiagent.cli.run import DryRun, Run
from wikiagent.cli.terminal import Terminal, bold

if TYPE_CHECKING:
    from wikiagent.operations.undo import Undone


def undo(
    run: Run,
    op: Annotated[
        str | None, Argument(metavar="[OP]", help="An id from `wiki log`; your last by default.")
    ] = None,
    dry_run: DryRun = False,
) -> None:
    """Reverse an operation, to the exact bytes.

    Run it again to go further back. It refuses where a later edit would be lost.

    Example:
      wiki undo --dry-run
    """
    run.finish(run.wiki.undo(op, dry_run=dry_run), _print_undone)


def _print_undone(out: Terminal, undone: Undone) -> None:
    out.line(f"Undid {undone.undone}: {undone.verb} ", bold(undone.title))
