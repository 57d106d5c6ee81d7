"""`mv`, `merge`, `remove` and `undo`."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from wikiagent.cli.options import Argument, Option
from wikiagent.cli.run import DryRun, Run, confirm
from wikiagent.cli.terminal import Terminal, bold, dim, place, plural, yellow

if TYPE_CHECKING:
    from wikiagent.operations.pages.merge import Merged
    from wikiagent.operations.pages.move import Moved
    from wikiagent.operations.pages.remove import Removed
    from wikiagent.operations.pages.unlink import Affected
    from wikiagent.operations.undo import Undone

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
    run.finish(run.wiki.mv(old, new, dry_run=dry_run), _moved)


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
    run.finish(run.wiki.merge(page, into, dry_run=dry_run), _merged)


def remove(
    run: Run,
    page: Annotated[
        list[str], Argument(metavar="PAGE...", help="Pages, or sources' pages or raw files.")
    ],
    purge: Annotated[
        bool, Option("--purge", help="For a secret: clear every copy. Cannot be undone.")
    ] = False,
    yes: Annotated[bool, Option("--yes", "-y", help="Do not ask on a terminal.")] = False,
    dry_run: DryRun = False,
) -> None:
    """Take out pages, or sources with all that rests only on them.

    What people wrote on other pages stays. On a terminal it shows what is affected, and asks.

    Example:
      wiki remove "Old draft" --dry-run
    """
    if not (yes or dry_run or run.as_json) and sys.stdin.isatty() and sys.stdout.isatty():
        _affected(Terminal(sys.stdout), run.wiki.remove(page, purge=purge, dry_run=True))
        if not confirm("Purge? This cannot be undone." if purge else "Remove?"):
            Terminal(sys.stdout).line("Nothing was removed.")
            return
        show = _outcome
    else:
        show = _removed
    removed = run.wiki.remove(page, purge=purge, dry_run=dry_run)
    run.finish(removed, show, attention=bool(removed.remaining))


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
    run.finish(run.wiki.undo(op, dry_run=dry_run), _undone)


def _moved(out: Terminal, moved: Moved) -> None:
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


def _merged(out: Terminal, merged: Merged) -> None:
    path = place(Path(merged.vault), merged.path)
    out.line(f"Merged {merged.old} into ", path, f" and rewrote {plural(merged.links, 'link')}.")
    if merged.differing:
        names = ", ".join(merged.differing)
        out.line(yellow("The pages differed in: "), f"{names}. The text notes the other values.")


def _removed(out: Terminal, removed: Removed) -> None:
    _affected(out, removed)
    _outcome(out, removed)


def _affected(out: Terminal, removed: Removed) -> None:
    out.line(bold(f"{plural(len(removed.removed), 'file')} to go"))
    for path in removed.removed[:_LISTED]:
        out.line(path, indent=2)
    _more(out, len(removed.removed))
    _lines(out, removed, "to go with it", removed.lines)
    _lines(out, removed, "to stay, without the link", removed.unlinked)
    _lines(out, removed, "to check by hand: the words are still there", removed.remaining)
    if removed.answers:
        out.line(bold(f"{plural(len(removed.answers), 'key')} to answer otherwise"))
    for answer in removed.answers[:_LISTED]:
        name = f"{answer.key} ({answer.scope})" if answer.scope else answer.key
        out.line(f"{name}: {answer.value or 'no value'}, {answer.state}", indent=2)
    _more(out, len(removed.answers))


def _lines(out: Terminal, removed: Removed, fate: str, lines: list[Affected]) -> None:
    if lines:
        out.line(bold(f"{plural(len(lines), 'line')} {fate}"))
        root = Path(removed.vault)
        out.table([(place(root, each.path, each.line), each.text) for each in lines[:_LISTED]], 2)
        _more(out, len(lines))


def _more(out: Terminal, count: int) -> None:
    if count > _LISTED:
        out.line(dim(f"and {count - _LISTED:,} more; --json lists all"), indent=2)


def _outcome(out: Terminal, removed: Removed) -> None:
    if not removed.dry_run:
        out.line("Purged." if removed.purged else "Removed. `wiki undo` brings it back.")
    for note in removed.notes:
        out.line(yellow("Note: "), note)


def _undone(out: Terminal, undone: Undone) -> None:
    out.line(f"Undid {undone.undone}: {undone.verb} ", bold(undone.title))
