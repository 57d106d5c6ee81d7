"""The `apply` command."""

from __future__ import annotations

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from wikiagent.api import Wiki
from wikiagent.cli.options import Argument, Option
from wikiagent.cli.run import AllowSecret, DryRun, Run, read_text
from wikiagent.cli.terminal import Terminal, dim, green, place, yellow
from wikiagent.errors import WikiError

if TYPE_CHECKING:
    from wikiagent.operations.ingest.apply import Applied

_NEXT = {
    "conflict": "Another source gives another value. Both stay; see `wiki current {key}`.",
    "proposed": "It has no effect until a person accepts it; see `wiki proposals`.",
}


def apply(
    run: Run,
    plan: Annotated[
        str | None, Argument(metavar="PLAN", help="A JSON file, or - for standard input.")
    ] = None,
    schema: Annotated[bool, Option("--schema", help="Print a plan's JSON Schema.")] = False,
    allow_secret: AllowSecret = False,
    dry_run: DryRun = False,
) -> None:
    """Check a plan that was written from `ingest --brief`, and land it.

    Example:
      wiki apply plan.json
    """
    if schema:
        sys.stdout.write(json.dumps(Wiki.plan_schema(), indent=2) + "\n")
    elif plan is None:
        raise WikiError("usage", "Name the plan's file, or - for standard input.")
    else:
        applied = run.wiki.apply(read_text(plan), allow_secret=allow_secret, dry_run=dry_run)
        run.finish(applied, print_applied)


def print_applied(out: Terminal, done: Applied) -> None:
    root = Path(done.vault)
    if not done.changed:
        out.line("The wiki already says all of that.")
    for word, paths in (("made", done.created), ("updated", done.updated)):
        for path in paths:
            out.line(green(f"{word:10}"), place(root, path))
    for name, path in done.redirected.items():
        out.line(yellow("note      "), f"'{name}' was taken to mean {path}")
    for claim in done.claims:
        word = "proposed" if claim.state == "proposed" else claim.outcome
        word = "history" if claim.state == "expired" else "now" if word == "superseded" else word
        style = yellow if word in ("proposed", "conflict") else green
        replaces = f", to replace {' and '.join(claim.supersedes)}" if claim.supersedes else ""
        said = f"{claim.key} = {claim.value} "
        out.line(style(f"{word:9} "), said, dim(f"({claim.id}{replaces})"))
        if word in _NEXT:
            out.line(dim(_NEXT[word].format(key=claim.key)), indent=10)
        if claim.similar:
            out.line(yellow("note      "), f"{claim.key} is like {', '.join(claim.similar)}")
    for warning in done.warnings:
        out.line(yellow("note      "), warning)
