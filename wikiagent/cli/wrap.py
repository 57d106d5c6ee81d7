"""The `wrap` command."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from wikiagent.cli.options import Option
from wikiagent.cli.run import AllowSecret, DryRun, Run, read_text
from wikiagent.cli.terminal import Terminal, place

if TYPE_CHECKING:
    from wikiagent.operations.memory.wrap import Wrapped


def wrap(
    run: Run,
    file: Annotated[
        str, Option("--file", metavar="NOTE", help="A Markdown file, or - for standard input.")
    ],
    feature: Annotated[
        str | None, Option(metavar="NAME", help="Also write docs/features/NAME.md.")
    ] = None,
    allow_secret: AllowSecret = False,
    dry_run: DryRun = False,
) -> None:
    """Leave a handoff for the next conversation in this project.

    The note is free Markdown: the goal, the state, the next steps and open questions.
    The branch, commit and changed files are added to it.

    Example:
      wiki wrap --file note.md --feature rate-limits
    """
    note = read_text(file)
    wrapped = run.wiki.wrap(note, feature=feature, allow_secret=allow_secret, dry_run=dry_run)
    run.finish(wrapped, _print_wrapped)


def _print_wrapped(out: Terminal, wrapped: Wrapped) -> None:
    out.line(f"The next conversation in {wrapped.project} gets this handoff:")
    out.line(place(Path(wrapped.vault), wrapped.path), indent=2)
    if wrapped.feature:
        out.line(f"The feature is described in {wrapped.feature}")
