"""The `remove` command."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from wikiagent.cli.options import Argument, Option
from wikiagent.cli.run import DryRun, Run, confirm
from wikiagent.cli.terminal import Terminal, bold, dim, place, plural, yellow

if TYPE_CHECKING:
    from wikiagent.operations.pages.remove import Removed
    from wikiagent.operations.pages.unlink import Affected

_LISTED = 20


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
    if not (yes or dry_run) and (out := run.dialogue):
        _print_affected(out, run.wiki.remove(page, purge=purge, dry_run=True))
        if not confirm("Purge? This cannot be undone." if purge else "Remove?"):
            out.line("Nothing was removed.")
            return
        show = _print_outcome
    else:
        show = _print_removed
    removed = run.wiki.remove(page, purge=purge, dry_run=dry_run)
    run.finish(removed, show, attention=bool(removed.remaining))


def _print_removed(out: Terminal, removed: Removed) -> None:
    _print_affected(out, removed)
    _print_outcome(out, removed)


def _print_affected(out: Terminal, removed: Removed) -> None:
    out.line(bold(f"{plural(len(removed.removed), 'file')} to go"))
    for path in removed.removed[:_LISTED]:
        out.line(path, indent=2)
    _print_more(out, len(removed.removed))
    _print_lines(out, removed, "to go with it", removed.lines)
    _print_lines(out, removed, "to stay, without the link", removed.unlinked)
    _print_lines(out, removed, "to check by hand: the words are still there", removed.remaining)
    if removed.answers:
        out.line(bold(f"{plural(len(removed.answers), 'key')} to answer otherwise"))
    for answer in removed.answers[:_LISTED]:
        name = f"{answer.key} ({answer.scope})" if answer.scope else answer.key
        out.line(f"{name}: {answer.value or 'no value'}, {answer.state}", indent=2)
    _print_more(out, len(removed.answers))


def _print_lines(out: Terminal, removed: Removed, fate: str, lines: list[Affected]) -> None:
    if lines:
        out.line(bold(f"{plural(len(lines), 'line')} {fate}"))
        root = Path(removed.vault)
        out.table([(place(root, each.path, each.line), each.text) for each in lines[:_LISTED]], 2)
        _print_more(out, len(lines))


def _print_more(out: Terminal, count: int) -> None:
    if count > _LISTED:
        out.line(dim(f"and {count - _LISTED:,} more; --json lists all"), indent=2)


def _print_outcome(out: Terminal, removed: Removed) -> None:
    if not removed.dry_run:
        out.line("Purged." if removed.purged else "Removed. `wiki undo` brings it back.")
    for note in removed.notes:
        out.line(yellow("Note: "), note)
