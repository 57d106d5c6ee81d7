"""The `handoff` command."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

from wikiagent.cli.options import Argument
from wikiagent.cli.run import Run
from wikiagent.cli.terminal import Terminal, bold, dim

if TYPE_CHECKING:
    from wikiagent.operations.memory.wrap import Handoff

_LISTED = 10


def handoff(
    run: Run,
    number: Annotated[
        int | None, Argument(metavar="[NUMBER]", help="Which one; 1 is the newest.")
    ] = None,
) -> None:
    """Show this project's handoff, and list the older ones.

    Example:
      wiki handoff
    """
    run.finish(run.wiki.handoff(number), _print_handoff)


def _print_handoff(out: Terminal, found: Handoff) -> None:
    if found.number is None:
        out.line(f"{found.project} has no handoff yet. Leave one with `wiki wrap --file NOTE`.")
        return
    out.line(bold(f"Handoff for {found.project}, {found.handoffs[found.number - 1].time} UTC"))
    out.line()
    out.line(found.text or "")
    if others := [each for each in found.handoffs if each.number != found.number]:
        out.line()
        out.line(bold("Others"), dim(" (wiki handoff NUMBER)"))
        out.table([(str(h.number), dim(h.time), h.summary) for h in others[:_LISTED]], 2)
    if len(others) > _LISTED:
        out.line(dim(f"and {len(others) - _LISTED:,} more"), indent=2)
