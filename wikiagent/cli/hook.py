"""The `hook` command."""

from __future__ import annotations

from typing import Annotated

from wikiagent.cli.options import Argument
from wikiagent.cli.run import Run


def hook(
    run: Run,
    event: Annotated[
        str, Argument(metavar="EVENT", help="start, prompt, guard, edited, stop, end or digest.")
    ],
) -> None:
    """Answer one of an agent's hooks, which `install` sets up.

    Each reads the client's JSON on standard input, and always exits 0. `digest` reads nothing,
    and prints what an agent is told of this project.

    Example:
      wiki hook digest
    """
    from wikiagent.agents.hooks import run_hook

    common = {"--vault": run.vault, "--actor": run.actor}
    options = [f"{name}={value}" for name, value in common.items() if value]
    if run.as_json:
        options.append("--json")
    run_hook([event, *options])
