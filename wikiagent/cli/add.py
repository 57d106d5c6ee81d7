"""`ingest`, `apply` and `gather`."""

from __future__ import annotations

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from wikiagent.cli.run import AllowSecret, DryRun, Run, read_bytes, read_text
from wikiagent.cli.terminal import Terminal, dim, green, place, plural, progress, red, yellow
from wikiagent.errors import WikiError

if TYPE_CHECKING:
    from wikiagent.ingest.run import Ingested

_LISTED = 30


def ingest(
    run: Run,
    inputs: Annotated[
        list[str] | None,
        Argument(metavar="[PATH|URL|-]...", help="With none, whatever waits in raw/."),
    ] = None,
    title: Annotated[str | None, Option(metavar="TEXT", help="The source's title.")] = None,
    scope: Annotated[
        str | None, Option(metavar="PATH", help="Keep it to pages of this scope.")
    ] = None,
    tag: Annotated[list[str] | None, Option("--tag", metavar="TAG", help="Repeatable.")] = None,
    private: Annotated[
        bool, Option("--private", help="Keep it out of the index, exports and shared pages.")
    ] = False,
    replaces: Annotated[
        str | None, Option(metavar="PAGE", help="It is a new version of this source.")
    ] = None,
    new: Annotated[
        bool, Option("--new", help="It is a source of its own, though its origin is known.")
    ] = False,
    text: Annotated[
        str | None, Option(metavar="FILE", help="A transcript, for a scan or an image.")
    ] = None,
    allow_secret: AllowSecret = False,
    dry_run: DryRun = False,
) -> None:
    """Add sources: keep their bytes, write their pages, and update the pages they concern.

    Example:
      wiki ingest notes/ paper.pdf https://example.com/post
    """
    given = [read_bytes(name) if name == "-" else name for name in inputs or ()]
    with progress("Ingesting") as tell:
        done = run.wiki.ingest(
            *given,
            title=title,
            scope=scope,
            tags=tag or (),
            private=private,
            replaces=replaces,
            new=new,
            text=read_text(text) if text else None,
            allow_secret=allow_secret,
            dry_run=dry_run,
            progress=tell,
        )
    run.finish(done, _ingested, any(source.error for source in done.sources))


def apply(run: Run) -> None:
    """Check a plan and land it.

    Example:
      wiki apply plan.json
    """
    raise WikiError("usage", "apply is being written.")


def gather(run: Run) -> None:
    """Make or extend a page from everything already ingested.

    Example:
      wiki gather PostgreSQL
    """
    raise WikiError("usage", "gather is being written.")


def _ingested(out: Terminal, done: Ingested) -> None:
    if not done.sources:
        out.line("Nothing waits in the raw folder. Name a file, a folder or a URL.")
    for number, source in enumerate(done.sources):
        if source.page and number < _LISTED:
            style = dim if source.outcome == "unchanged" else green
            out.line(style(f"{source.outcome:10}"), place(Path(done.vault), source.page))
        if source.error:
            out.line(red("failed    "), source.error)
        for warning in source.warnings:
            out.line(yellow("note      "), f"{source.input}: {warning}")
    if done.skipped:
        names = ", ".join(done.skipped[:3]) + ", …" * (len(done.skipped) > 3)
        out.line(dim(f"Skipped {plural(len(done.skipped), 'file')} of other kinds: {names}"))
    if len(done.sources) > 1:
        counts = Counter(source.outcome for source in done.sources)
        out.line(", ".join(f"{count:,} {outcome}" for outcome, count in counts.items()))
