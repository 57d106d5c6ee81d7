"""The `search` command."""

from __future__ import annotations

import re
import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from wikiagent.cli.options import Argument, Option
from wikiagent.cli.run import Run, read_text
from wikiagent.cli.terminal import Part, Terminal, bold, dim, place, yellow
from wikiagent.errors import WikiError

if TYPE_CHECKING:
    from wikiagent.api import SearchOptions
    from wikiagent.operations.query.hits import Hit
    from wikiagent.operations.query.search import SearchResults

Semantic = Annotated[
    bool | None,
    Option("--semantic/--no-semantic", help="Also search by meaning; see `wiki embed`."),
]


def search(
    run: Run,
    text: Annotated[
        list[str] | None, Argument(metavar="[TEXT]", help='Words, and "exact phrases" in quotes.')
    ] = None,
    limit: Annotated[int, Option(metavar="N", help="How many results.")] = 10,
    batch: Annotated[
        str | None, Option(metavar="FILE", help="Search for each line; - is standard input.")
    ] = None,
    type: Annotated[
        list[str] | None, Option("--type", metavar="T", help="Only this type. Repeatable.")
    ] = None,
    tag: Annotated[
        list[str] | None, Option("--tag", metavar="TAG", help="Only with this tag. Repeatable.")
    ] = None,
    scope: Annotated[str | None, Option(metavar="PATH", help="Only within this scope.")] = None,
    since: Annotated[str | None, Option(metavar="DATE", help="Only from this date on.")] = None,
    until: Annotated[str | None, Option(metavar="DATE", help="Only up to this date.")] = None,
    state: Annotated[
        list[str] | None,
        Option("--state", metavar="STATE", help="Only current, superseded, ... Repeatable."),
    ] = None,
    semantic: Semantic = None,
) -> None:
    """Find pages and sources by their words.

    Example:
      wiki search "restore a backup" --type source --limit 5
    """
    if bool(text) == (batch is not None):
        raise WikiError("usage", "Give the text to search for, or --batch FILE.")
    options: SearchOptions = {
        "limit": limit,
        "types": type or (),
        "tags": tag or (),
        "scope": scope,
        "since": since,
        "until": until,
        "states": state or (),
        "semantic": semantic,
    }
    if batch is None:
        results = [run.wiki.search(" ".join(text or ()), **options)]
    else:
        lines = re.split("[\r\n]", read_text(batch).rstrip())
        texts = [line.strip() for line in lines] if any(lines) else []
        results = run.wiki.search_batch(texts, **options)
        # One document to a line is the only form in which a batch can be told apart.
        run.as_json = True
    print_notices(results[0].notices if results else ())
    for found in results:
        run.finish(found, partial(_print_results, run.wiki.root))


def print_notices(notices: Sequence[str]) -> None:
    for notice in notices:
        Terminal(sys.stderr).line(yellow(notice))


def print_corrections(out: Terminal, corrections: dict[str, str]) -> None:
    for typed, word in corrections.items():
        out.line(dim(f"Read '{typed}' as '{word}'."))


def _print_results(root: Path, out: Terminal, found: SearchResults) -> None:
    print_corrections(out, found.corrections)
    if not found.results:
        out.line("Nothing matches.")
    for at, hit in enumerate(found.results):
        if at:
            out.line()
        date = f" · {hit.date}" if hit.date and hit.date not in hit.title else ""
        state = "" if hit.state == "current" else f" ({hit.state})"
        out.line(bold(hit.title), dim(date), yellow(state))
        if hit.pdf_page and hit.raw:
            out.line(place(root, hit.raw), f", page {hit.pdf_page}", indent=2)
        elif hit.path in (hit.page, hit.raw):
            out.line(place(root, hit.path, hit.snippet.line), indent=2)
        else:
            out.line(place(root, hit.page), indent=2)
        if hit.snippet.text:
            out.line(*_highlighted(hit, out.interactive), indent=2)
        if hit.partial:
            out.line(dim(f"Partial match, without: {', '.join(hit.missing)}"), indent=2)
        for path in hit.superseded_by[-1:]:
            out.line(yellow("Now: "), place(root, path), indent=2)
        for path in hit.contradicted_by:
            out.line(yellow("Disputed by: "), place(root, path), indent=2)


def _highlighted(hit: Hit, for_a_person: bool) -> list[Part]:
    text = hit.snippet.text
    pieces = [" ".join(text.split())]
    if for_a_person:
        from wikiagent.operations.query.passage_text import snippet_as_prose

        pieces = snippet_as_prose(hit)
    before = "" if hit.text.startswith(text) else "… "
    after = "" if hit.text.endswith(text) else " …"
    return [before, *(bold(p) if at % 2 else p for at, p in enumerate(pieces)), after]
