"""`export`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from wikiagent.cli.options import Argument, Option
from wikiagent.cli.run import AllowSecret, Run
from wikiagent.cli.terminal import Terminal, dim, plural, yellow

if TYPE_CHECKING:
    from wikiagent.operations.export import Exported

_LISTED = 20


def export(
    run: Run,
    format: Annotated[str, Argument(metavar="FORMAT", help="html, markdown, llms or prov.")],
    out: Annotated[str, Option(metavar="DIR", help="The folder to write.")],
    scope: Annotated[
        str | None, Option(metavar="PATH", help="Only this scope and below; it is remembered.")
    ] = None,
    include: Annotated[
        list[str] | None,
        Option(
            metavar="WHAT", help="Also personal, private, restricted, raw or handoffs. Repeatable."
        ),
    ] = None,
    title: Annotated[
        str | None, Option(metavar="TEXT", help="The copy's title; it is remembered.")
    ] = None,
    check: Annotated[
        bool, Option("--check", help="Write nothing; exit 1 if the copy has drifted.")
    ] = False,
    allow_secret: AllowSecret = False,
    dry_run: Annotated[bool, Option("--dry-run", help="List the files that would change.")] = False,
) -> None:
    """Write a copy that is safe to publish: a site, Markdown, llms.txt or PROV.

    Example:
      wiki export html --out ../site
      wiki export html --out ../site --check
    """
    exported = run.wiki.export(
        format,
        out,
        scope=scope,
        include=[name.strip() for names in include or () for name in names.split(",")],
        title=title,
        check=check,
        allow_secret=allow_secret,
        dry_run=dry_run,
    )
    show = _print_comparison if check or dry_run else _print_written
    run.finish(exported, show, attention=exported.drifted and not dry_run)


def _print_written(out: Terminal, exported: Exported) -> None:
    out.line(f"Exported {plural(exported.pages, 'page')} to {Path(exported.out, exported.start)}")
    counts = f"{len(exported.added) + len(exported.changed):,} of {plural(exported.files, 'file')}"
    out.line(dim(f"Wrote {counts}, and removed {len(exported.removed):,}."))
    if exported.withheld:
        why = "personal, private or restricted"
        if exported.scope:
            why = f"outside {exported.scope}, {why}"
        out.line(dim(f"Left out {plural(exported.withheld, 'page')}: {why}."))
    if exported.scopes[1:] and not exported.scope:
        out.line(yellow("It holds several scopes: "), ", ".join(exported.scopes), ". See --scope.")
    for path in exported.left:
        out.line(yellow("Delete by hand: "), f"{path} is no longer exported, but was edited there.")


def _print_comparison(out: Terminal, exported: Exported) -> None:
    if not exported.drifted:
        out.line(f"{exported.out} matches the vault.")
        return
    out.line(yellow(f"{exported.out} differs from the vault:"))
    stale = exported.removed + exported.left
    kinds = {"withdrawn": stale, "differs": exported.changed, "missing": exported.added}
    rows = [(dim(word), path) for word, paths in kinds.items() for path in paths]
    out.table(rows[:_LISTED], 2)
    if rows[_LISTED:]:
        out.line(dim(f"and {len(rows) - _LISTED:,} more"), indent=2)
