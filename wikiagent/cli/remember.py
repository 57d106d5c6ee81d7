"""The `remember` command."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

from wikiagent.cli.options import Argument, Option
from wikiagent.cli.run import DryRun, Run
from wikiagent.cli.terminal import Terminal, bold, yellow
from wikiagent.errors import WikiError

if TYPE_CHECKING:
    from wikiagent.operations.memory.remember import Memories, Remembered

_OUTCOMES = {
    "added": "Remembered {}.",
    "updated": "Updated {}.",
    "unchanged": "Already remembered: {}.",
    "observed": "Noted {}. It enters the profile when another conversation observes it too.",
    "forgotten": "Forgot {}.",
}


def remember(
    run: Run,
    key: Annotated[
        str | None, Argument(metavar="[KEY]", help="What it is about, such as editor.")
    ] = None,
    text: Annotated[str | None, Argument(metavar="[TEXT]", help="One sentence.")] = None,
    kind: Annotated[
        str | None,
        Option("--kind", metavar="KIND", help="preference (the default), manner or profile."),
    ] = None,
    forget: Annotated[bool, Option("--forget", help="Remove the key.")] = False,
    dry_run: DryRun = False,
) -> None:
    """Keep, list or forget your preferences, rules for the agent, and habits.

    A preference counts at once. So does a rule for the agent's manner. A habit enters the
    profile when two conversations have observed it. With no key, all are listed.

    Example:
      wiki remember editor "Uses Neovim."
      wiki remember summaries "End without a recap." --kind manner
      wiki remember editor --forget
    """
    if key is None and not forget:
        run.finish(run.wiki.memories(kind=kind), _print_memories)
    elif key is not None and forget and text is None:
        run.finish(run.wiki.forget(key, kind=kind, dry_run=dry_run), _print_remembered)
    elif key is not None and text is not None and not forget:
        kept = run.wiki.remember(key, text, kind=kind or "preference", dry_run=dry_run)
        run.finish(kept, _print_remembered)
    else:
        raise WikiError(
            "usage", "Give a KEY and a TEXT, or a KEY and --forget, or nothing to list."
        )


def _print_remembered(out: Terminal, kept: Remembered) -> None:
    out.line(_OUTCOMES[kept.outcome].format(kept.key))
    for rival in kept.disagrees:
        out.line(yellow(f"The {rival.kind} entry disagrees: "), rival.text)
    if kept.disagrees:
        out.line("Ask the user which holds, and forget the other with --forget --kind KIND.")


def _print_memories(out: Terminal, found: Memories) -> None:
    if not found.entries:
        out.line('Nothing is remembered yet. Try: wiki remember editor "Uses Neovim."')
    for kind in dict.fromkeys(entry.kind for entry in found.entries):
        out.line(bold(kind.capitalize()))
        own = [entry for entry in found.entries if entry.kind == kind]
        out.table([(e.key, e.text + ("" if e.confirmed else " (seen once)")) for e in own], 2)
    if found.disputed:
        out.line(yellow("These disagree; ask the user which holds: "), ", ".join(found.disputed))
