"""`wrap`, `handoff` and `remember`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from wikiagent.cli.options import Argument, Option
from wikiagent.cli.run import AllowSecret, DryRun, Run, read_text
from wikiagent.cli.terminal import Terminal, bold, dim, place, yellow
from wikiagent.errors import WikiError

if TYPE_CHECKING:
    from wikiagent.operations.memory.remember import Memories, Remembered
    from wikiagent.operations.memory.wrap import Handoff, Wrapped

_LISTED = 10
_OUTCOMES = {
    "added": "Remembered {}.",
    "updated": "Updated {}.",
    "unchanged": "Already remembered: {}.",
    "observed": "Noted {}. It enters the profile when another conversation observes it too.",
    "forgotten": "Forgot {}.",
}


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
    run.finish(wrapped, _wrapped)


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
    run.finish(run.wiki.handoff(number), _handoff)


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
        run.finish(run.wiki.memories(kind=kind), _memories)
    elif key is not None and forget and text is None:
        run.finish(run.wiki.forget(key, kind=kind, dry_run=dry_run), _remembered)
    elif key is not None and text is not None and not forget:
        kept = run.wiki.remember(key, text, kind=kind or "preference", dry_run=dry_run)
        run.finish(kept, _remembered)
    else:
        raise WikiError(
            "usage", "Give a KEY and a TEXT, or a KEY and --forget, or nothing to list."
        )


def _wrapped(out: Terminal, wrapped: Wrapped) -> None:
    out.line(f"The next conversation in {wrapped.project} gets this handoff:")
    out.line(place(Path(wrapped.vault), wrapped.path), indent=2)
    if wrapped.feature:
        out.line(f"The feature is described in {wrapped.feature}")


def _handoff(out: Terminal, found: Handoff) -> None:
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


def _remembered(out: Terminal, kept: Remembered) -> None:
    out.line(_OUTCOMES[kept.outcome].format(kept.key))
    for rival in kept.disagrees:
        out.line(yellow(f"The {rival.kind} entry disagrees: "), rival.text)
    if kept.disagrees:
        out.line("Ask the user which holds, and forget the other with --forget --kind KIND.")


def _memories(out: Terminal, found: Memories) -> None:
    if not found.entries:
        out.line('Nothing is remembered yet. Try: wiki remember editor "Uses Neovim."')
    for kind in dict.fromkeys(entry.kind for entry in found.entries):
        out.line(bold(kind.capitalize()))
        own = [entry for entry in found.entries if entry.kind == kind]
        out.table([(e.key, e.text + ("" if e.confirmed else " (seen once)")) for e in own], 2)
    if found.disputed:
        out.line(yellow("These disagree; ask the user which holds: "), ", ".join(found.disputed))
