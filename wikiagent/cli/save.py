"""The `save` command."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from wikiagent.cli.options import Argument, Option
from wikiagent.cli.run import AllowSecret, DryRun, Run, read_text
from wikiagent.cli.terminal import Terminal, place, yellow
from wikiagent.errors import WikiError

if TYPE_CHECKING:
    from wikiagent.operations.pages.save import Saved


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
    replace: Annotated[
        bool, Option("--replace", help="Renew the section. What a person wrote in it stays.")
    ] = False,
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
        replace=replace,
        summary=summary,
        tags=tag or (),
        scope=scope,
        private=private,
        allow_secret=allow_secret,
        dry_run=dry_run,
    )
    run.finish(saved, lambda out, _: _print_saved(out, saved, replace))


def _print_saved(out: Terminal, saved: Saved, replace: bool) -> None:
    updated = "Renewed the section in " if replace else "Added to "
    words = {"added": "Made ", "updated": updated, "unchanged": "That is already in "}
    root, scope = Path(saved.vault), f", in scope {saved.scope}" if saved.scope else ""
    out.line(words[saved.outcome], place(root, saved.path), scope)
    if saved.unresolved:
        out.line(yellow("No page has these names yet: "), ", ".join(saved.unresolved))
    for path in saved.similar:
        out.line("Did you mean ", place(root, path), "?", indent=2)
    for path in saved.foreign:
        out.line(yellow("It links a page of another scope: "), place(root, path))
