"""The `merge` command."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from wikiagent.cli.options import Argument
from wikiagent.cli.run import DryRun, Run
from wikiagent.cli.terminal import Terminal, place, plural, yellow

if TYPE_CHECKING:
    from wikiagent.operations.pages.merge import Merged


def merge(
    run: Run,
    page: Annotated[str, Argument(metavar="FROM", help="The page that goes.")],
    into: Annotated[str, Argument(metavar="INTO", help="The page that stays.")],
    dry_run: DryRun = False,
) -> None:
    """Join two pages about the same thing.

    The page that stays keeps both texts, their sources, and the old name as an alias.

    Example:
      wiki merge Postgres PostgreSQL
    """
    run.finish(run.wiki.merge(page, into, dry_run=dry_run), _print_merged)


def _print_merged(out: Terminal, merged: Merged) -> None:
    path = place(Path(merged.vault), merged.path)
    out.line(f"Merged {merged.old} into ", path, f" and rewrote {plural(merged.links, 'link')}.")
    if merged.differing:
        names = ", ".join(merged.differing)
        out.line(yellow("The pages differed in: "), f"{names}. The text notes the other values.")
