"""The `mv` command."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from wikiagent.cli.options import Argument
from wikiagent.cli.run import DryRun, Run
from wikiagent.cli.terminal import Terminal, bold, place, plural, yellow

if TYPE_CHECKING:
    from wikiagent.operations.pages.move import Moved

_LISTED = 20


def mv(
    run: Run,
    old: Annotated[str, Argument(metavar="OLD", help="A page's path, name, title or alias.")],
    new: Annotated[str, Argument(metavar="NEW", help="A new name, a path, or a folder/.")],
    dry_run: DryRun = False,
) -> None:
    """Rename or move a page, and rewrite every link to it.

    Every other link still leads where it did.

    Example:
      wiki mv Backups "Backup plan"
    """
    run.finish(run.wiki.mv(old, new, dry_run=dry_run), _print_moved)


def _print_moved(out: Terminal, moved: Moved) -> None:
    if moved.old == moved.path:
        out.line(f"{moved.path} is there already.")
        return
    path = place(Path(moved.vault), moved.path)
    out.line(f"Moved {moved.old} to ", path, f" and rewrote {plural(moved.links, 'link')}.")
    if moved.title:
        out.line("Its title is now ", bold(moved.title), ".")
    if moved.unread:
        names = ", ".join(moved.unread[:_LISTED])
        out.line(yellow("These cannot be read, and may still link the old name: "), names)
