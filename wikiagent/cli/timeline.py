"""The `timeline` command."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from wikiagent.cli.options import Argument, Option
from wikiagent.cli.run import Run
from wikiagent.cli.search import print_corrections, print_notices
from wikiagent.cli.terminal import Part, Terminal, bold, dim, place, yellow

if TYPE_CHECKING:
    from wikiagent.operations.query.timeline import Timeline
    from wikiagent.timeline.entry import TimelineEntry


def timeline(
    run: Run,
    subject: Annotated[
        list[str] | None,
        Argument(metavar="[SUBJECT]", help="With none, what was learned, replaced and disputed."),
    ] = None,
    since: Annotated[str | None, Option(metavar="DATE", help="Only from this date on.")] = None,
    until: Annotated[str | None, Option(metavar="DATE", help="Only up to this date.")] = None,
    scope: Annotated[str | None, Option(metavar="PATH", help="What applies in this scope.")] = None,
    limit: Annotated[int, Option(metavar="N", help="How many of the newest entries.")] = 30,
) -> None:
    """List the dated statements and claims about a subject, oldest first.

    Example:
      wiki timeline "RFC 41"
      wiki timeline --since 2026-03
    """
    text = " ".join(subject or ())
    found = run.wiki.timeline(text, since=since, until=until, scope=scope, limit=limit)
    print_notices(found.notices)
    run.finish(found, partial(_print_timeline, run.wiki.root))


def _print_timeline(root: Path, out: Terminal, found: Timeline) -> None:
    print_corrections(out, found.corrections)
    if not found.entries:
        out.line("Nothing dated matches. `wiki search` also finds what has no date.")
    if found.more:
        out.line(dim("There are earlier entries; raise --limit to see them."))
    date = ""
    for entry in found.entries:
        if entry.date != date:
            out.line(bold(date := entry.date))
        out.line("- ", *_words(entry, out.interactive), indent=2)
        title = f"{entry.title}, " if entry.title else ""
        shows_lines = not entry.key and "/.text/" not in entry.path
        where = place(root, entry.path, entry.line) if shows_lines else place(root, entry.page)
        out.line(dim(title), where, indent=4)


def _words(entry: TimelineEntry, for_a_person: bool) -> list[Part]:
    state = "" if entry.state in ("current", entry.event) else f" ({entry.state})"
    if not entry.key:
        text = " ".join(entry.text.split())
        if for_a_person:
            from wikiagent.sources.statements import plain

            text = plain(text)
        return [text.removeprefix("- ").removeprefix("* "), yellow(state)]
    scope = f" in {entry.scope}" if entry.scope else ""
    others = f", in place of {' and '.join(entry.replaces)}" if entry.replaces else ""
    others += f", against {' and '.join(entry.disputes)}" if entry.disputes else ""
    said = f": {entry.key}{scope} is {entry.text}{others}"
    return [bold(entry.event.capitalize()), said, yellow("" if entry.disputes else state)]
