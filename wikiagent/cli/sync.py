"""`sync` and `merge-driver`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from wikiagent.cli.options import Argument, Option
from wikiagent.cli.run import AllowSecret, Run
from wikiagent.cli.terminal import Terminal, dim, place, plural, yellow

if TYPE_CHECKING:
    from wikiagent.operations.sync.sync import Synced


def sync(
    run: Run,
    dry_run: Annotated[
        bool, Option("--dry-run", help="Count what would be committed and pulled.")
    ] = False,
    allow_secret: AllowSecret = False,
) -> None:
    """Commit, pull, merge and push the vault's git repository.

    Example:
      wiki sync
    """
    synced = run.wiki.sync(dry_run=dry_run, allow_secret=allow_secret)
    run.finish(synced, _print_synced, attention=bool(synced.clashes))


def merge_driver(
    run: Run,
    base: Annotated[str, Argument(metavar="BASE", help="The common ancestor.")],
    ours: Annotated[str, Argument(metavar="OURS", help="Our version; the result replaces it.")],
    theirs: Annotated[str, Argument(metavar="THEIRS", help="Their version.")],
) -> None:
    """Merge two versions of a page. git runs this, once `init --git` or `sync` has set it up.

    Example:
      wiki merge-driver base.md ours.md theirs.md
    """
    from wikiagent.operations.sync.driver import drive

    driven = drive(Path(base), Path(ours), Path(theirs))
    run.finish(driven, lambda out, result: None, attention=not driven.clean)


def _print_synced(out: Terminal, synced: Synced) -> None:
    root = Path(synced.vault)
    verbs = ("Would commit", "Would pull") if synced.dry_run else ("Committed", "Pulled")
    for verb, paths in zip(verbs, (synced.committed, synced.pulled), strict=True):
        if paths:
            out.line(f"{verb} {plural(len(paths), 'file')}")
    if synced.withheld:
        out.line(f"Left out {plural(synced.withheld, 'private file')}: git is no backup of them")
    if synced.private:
        out.line(
            yellow(f"The remote gets {plural(synced.private, 'private page')}"),
            ". To keep them out of git, set push_private = false under [sync] in wiki.toml.",
        )
    for path in synced.kept:
        out.line(yellow("Kept "), place(root, path), ", which the other side deleted or replaced")
    if synced.clashes:
        out.line(yellow("Both sides changed the same text, so nothing was pushed:"))
        for path in synced.clashes:
            out.line(place(root, path), indent=2)
        out.line("Both texts are there, between <<<<<<< and >>>>>>>.")
        out.line("Keep what is right, delete the marker lines, and run `wiki sync` again.")
        return
    if synced.conflicts:
        out.line(yellow(plural(synced.conflicts, "open conflict")), ": see `wiki conflicts`")
    if not synced.dry_run:
        done = "Pushed to" if synced.pushed else "Up to date with"
        out.line(f"{done} {synced.remote}", dim(f" ({synced.vault})"))
