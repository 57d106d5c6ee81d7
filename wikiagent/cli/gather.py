"""The `gather` command."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from wikiagent.cli.options import Argument, Option
from wikiagent.cli.run import DryRun, Run
from wikiagent.cli.terminal import Terminal, place, plural

if TYPE_CHECKING:
    from wikiagent.operations.ingest.gather import Gathered


def gather(
    run: Run,
    name: Annotated[str, Argument(metavar="NAME", help="A page, or what to make one about.")],
    type: Annotated[
        str | None, Option("--type", metavar="T", help="A new page's type: entity, concept, ...")
    ] = None,
    alias: Annotated[
        list[str] | None, Option("--alias", metavar="NAME", help="Another name; repeatable.")
    ] = None,
    scope: Annotated[str | None, Option(metavar="PATH", help="Gather in this scope.")] = None,
    private: Annotated[
        bool, Option("--private", help="Gather from private sources, into a private page.")
    ] = False,
    dry_run: DryRun = False,
) -> None:
    """Make or extend a page from everything already ingested.

    Example:
      wiki gather PostgreSQL --alias Postgres
    """
    gathered = run.wiki.gather(
        name, type=type, aliases=alias or (), scope=scope, private=private, dry_run=dry_run
    )
    run.finish(gathered, _print_gathered)


def _print_gathered(out: Terminal, done: Gathered) -> None:
    words = {"added": "Made ", "updated": "Added to ", "unchanged": "Nothing new for "}
    sources = plural(len(done.sources), "source")
    out.line(words[done.outcome], place(Path(done.vault), done.path), f", from {sources}")
