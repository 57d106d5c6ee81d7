"""`save`, `show`, `log` and `status`."""

from __future__ import annotations

import re
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from wikiagent.cli.options import Argument, Option
from wikiagent.cli.run import AllowSecret, DryRun, Run, read_text
from wikiagent.cli.terminal import Terminal, bold, dim, place, plural, yellow
from wikiagent.errors import WikiError

if TYPE_CHECKING:
    from wikiagent.operations.log import Logged
    from wikiagent.operations.pages.save import Saved
    from wikiagent.operations.pages.show import Shown
    from wikiagent.operations.status import Status

_LISTED = 10
_TYPES_LISTED = 14
# The hashes and markers that wiki writes for itself. Piped, a page is printed whole.
_BOOKKEEPING = (
    r"(?m) ?<!-- from:[0-9a-f.]{13} -->|^<!-- /?wiki:[\w-]+ -->$\n{0,2}"
    r'|^(?:(?:source_)?sha256: "?[0-9a-f]{64}|summary_from: "?[0-9a-f.]{13})"?\n'
)


def save(
    run: Run,
    to: Annotated[str, Option(metavar="PAGE", help="The page to add to, or to make.")],
    text: Annotated[
        str | None, Argument(metavar="[TEXT]", help="Markdown, or - for standard input.")
    ] = None,
    file: Annotated[
        str | None, Option("--file", metavar="PATH", help="Read the text here.")
    ] = None,
    type: Annotated[
        str | None, Option("--type", metavar="T", help="A new page's type; topic by default.")
    ] = None,
    section: Annotated[
        str | None, Option(metavar="HEADING", help="Add under this heading.")
    ] = None,
    summary: Annotated[str | None, Option(metavar="LINE", help="The page's summary.")] = None,
    tag: Annotated[list[str] | None, Option("--tag", metavar="TAG", help="Repeatable.")] = None,
    scope: Annotated[str | None, Option(metavar="PATH", help="Use this scope's page.")] = None,
    private: Annotated[
        bool, Option("--private", help="Keep the page out of the index and of exports.")
    ] = False,
    allow_secret: AllowSecret = False,
    dry_run: DryRun = False,
) -> None:
    """Add a note to a page, making the page if need be.

    Example:
      wiki save "Restores take 40 minutes." --to Backups --type concept
    """
    if (text is None) == (file is None):
        raise WikiError("usage", "Give the text, or - for standard input, or --file PATH.")
    saved = run.wiki.save(
        text if text is not None and text != "-" else read_text(file or "-"),
        to=to,
        type=type,
        section=section,
        summary=summary,
        tags=tag or (),
        scope=scope,
        private=private,
        allow_secret=allow_secret,
        dry_run=dry_run,
    )
    run.finish(saved, _saved)


def show(
    run: Run, page: Annotated[str, Argument(metavar="PAGE", help="A path, name, title or alias.")]
) -> None:
    """Print a page, with its state and the pages that link to it.

    Example:
      wiki show Backups
    """
    run.finish(run.wiki.show(page), partial(_shown, run.wiki.root))


def log(
    run: Run,
    limit: Annotated[int, Option(min=0, metavar="N", help="How many; 0 for all.")] = 20,
    verb: Annotated[str | None, Option(metavar="WORD", help="Only these, such as ingest.")] = None,
    by: Annotated[str | None, Option(metavar="NAME", help="Only this actor's.")] = None,
) -> None:
    """List what happened, newest first.

    Example:
      wiki log --verb ingest --limit 5
    """
    activity = run.wiki.log(limit=limit, verb=verb, by=by)
    run.finish(activity, lambda out, found: _entries(out, found.entries, 0))


def status(run: Run) -> None:
    """Count the pages, and list recent activity and what waits.

    Example:
      wiki status
    """
    run.finish(run.wiki.status(), _status)


def _saved(out: Terminal, saved: Saved) -> None:
    words = {"added": "Made ", "updated": "Added to ", "unchanged": "That is already in "}
    root, scope = Path(saved.vault), f", in scope {saved.scope}" if saved.scope else ""
    out.line(words[saved.outcome], place(root, saved.path), scope)
    if saved.unresolved:
        out.line(yellow("No page has these names yet: "), ", ".join(saved.unresolved))
    for path in saved.similar:
        out.line("Did you mean ", place(root, path), "?", indent=2)
    for path in saved.foreign:
        out.line(yellow("It links a page of another scope: "), place(root, path))


def _shown(root: Path, out: Terminal, shown: Shown) -> None:
    from wikiagent.cli.claim_text import page_state

    out.line(place(root, shown.path))
    page_state(out, root, shown)
    out.line()
    text = shown.text.replace("\r\n", "\n")
    if out.interactive:
        text = re.sub(_BOOKKEEPING, "", text)
    out.line(text.strip("\n").rstrip() or dim("It is empty."))
    out.line()
    out.line(bold("Linked from") if shown.backlinks else dim("No page links here."))
    for link in shown.backlinks:
        out.line(place(root, link.path, link.line), indent=2)


def _entries(out: Terminal, entries: list[Logged], indent: int) -> None:
    if not entries:
        out.line("No entries.", indent=indent)
    rows = [
        (dim(e.time), dim(e.op or ""), e.verb, e.title + (f" ({e.actor})" if e.actor else ""))
        for e in entries
    ]
    out.table(rows, indent)


def _status(out: Terminal, status: Status) -> None:
    out.line(bold(plural(sum(status.pages.values()), "page")), f" in {status.vault}")
    types = list(status.pages.items())
    if len(types) > _TYPES_LISTED + 1:
        rest = types[_TYPES_LISTED:]
        types[_TYPES_LISTED:] = [(f"{len(rest)} other types", sum(n for _, n in rest))]
    out.table([(type, f"{count:>6,}") for type, count in types], 2)
    waiting = [
        (status.conflicts, "open conflict", "open conflicts", "wiki conflicts"),
        (status.reviews, "claim to review", "claims to review", "wiki proposals"),
        (status.proposals, "proposal", "proposals", "wiki proposals"),
        (len(status.pending), "source to ingest", "sources to ingest", "wiki ingest"),
    ]
    out.line()
    if rows := [(yellow(plural(n, one, many)), dim(how)) for n, one, many, how in waiting if n]:
        out.line(bold("Waiting"))
        out.table(rows, 2)
    else:
        out.line("Nothing waits.")
    for path in status.pending[:_LISTED]:
        out.line(path, indent=4)
    if len(status.pending) > _LISTED:
        out.line(dim(f"and {len(status.pending) - _LISTED:,} more"), indent=4)
    out.line()
    out.line(bold("Recent"))
    _entries(out, status.recent, 2)
