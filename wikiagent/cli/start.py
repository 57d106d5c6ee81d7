"""`init`."""

from typing import Annotated

from typer import Argument, Option

from wikiagent.api import Wiki
from wikiagent.cli.run import DryRun, Run
from wikiagent.cli.terminal import Terminal, bold
from wikiagent.start import Started


def init(
    run: Run,
    folder: Annotated[
        str | None, Argument(metavar="[DIR]", help="Where; this folder by default.")
    ] = None,
    lang: Annotated[str, Option(metavar="CODES", help="Its languages, such as en,pl.")] = "",
    dry_run: DryRun = False,
) -> None:
    """Make a vault.

    Safe to repeat: it adds what is missing and never overwrites a file.

    Example:
      wiki init ~/wiki --lang en,pl
    """
    languages = [code.strip().lower() for code in lang.split(",") if code.strip()]
    started = Wiki.init(
        folder or run.vault or ".", languages=languages, actor=run.actor, dry_run=dry_run
    )
    run.finish(started, _started)


def _started(out: Terminal, started: Started) -> None:
    if started.created:
        out.line("Made a vault. In its folder, add sources with ", bold("wiki ingest PATH"), ".")
    elif started.changed:
        out.line("Added what the vault lacked.")
    else:
        out.line(f"{started.vault} is a vault already; nothing was missing.")
