"""The `gaps` command."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

from wikiagent.cli.options import Option
from wikiagent.cli.run import Run
from wikiagent.cli.terminal import Terminal, bold, dim, yellow

if TYPE_CHECKING:
    from wikiagent.operations.gaps.gap import Gaps

_HEADINGS = {
    "unread": "Read",
    "behind": "Rewrite",
    "uncovered": "Start a page on",
    "old": "Check",
}


def gaps(
    run: Run,
    kind: Annotated[
        list[str] | None,
        Option("--kind", metavar="K", help="unread, behind, uncovered or old. Repeatable."),
    ] = None,
    scope: Annotated[str | None, Option(metavar="PATH", help="Only within this scope.")] = None,
    limit: Annotated[int, Option(metavar="N", help="How many to list or close; 0 for all.")] = 10,
    model: Annotated[
        str | None, Option(metavar="M", help="Have this model close them, one operation a step.")
    ] = None,
    budget: Annotated[
        int | None, Option(metavar="TOKENS", help="With --model, start no step beyond this.")
    ] = None,
) -> None:
    """Rank what to do next: sources to read, pages that are behind, subjects with no page.

    Example:
      wiki gaps
      wiki gaps --model claude --limit 0 --budget 200000
    """
    found = run.wiki.gaps(kinds=kind or (), scope=scope, limit=limit, model=model, budget=budget)
    run.finish(found, _print_gaps)


def _print_gaps(out: Terminal, found: Gaps) -> None:
    for step in found.steps:
        done = f"undo: {', '.join(step.ops)}" if step.ops else "no change"
        out.line(f"{_HEADINGS[step.gap.kind]} ", bold(step.gap.title), dim(f" ({done})"))
        if step.error:
            out.line(yellow(step.error), indent=3)
    if found.tokens:
        out.line(f"Used {found.tokens.input:,} tokens in and {found.tokens.output:,} out.")
    for number, gap in enumerate(found.gaps if found.tokens is None else (), 1):
        size = f"; about {gap.tokens:,} tokens" if gap.tokens else ""
        stop = "" if gap.title.endswith(("?", "!", ".")) else "."
        out.line(f"{number}. {_HEADINGS[gap.kind]} ", bold(gap.title), f"{stop} {gap.why}{size}.")
        for new in gap.new:
            out.line(f"- {new}", indent=3)
        out.line(dim(gap.command), indent=3)
    counts = ", ".join(f"{count:,} {kind}" for kind, count in sorted(found.counts.items()))
    out.line(f"In all: {counts}." if counts else "There are no gaps.")
    if found.later:
        claims = "1 claim has" if found.later == 1 else f"{found.later:,} claims have"
        out.line(yellow(f"{claims} later evidence. Run `wiki reconcile`."))
