"""`search`, `query` and `embed`."""

from __future__ import annotations

import re
import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from wikiagent.cli.options import Argument, Option
from wikiagent.cli.run import DryRun, Run, read_text
from wikiagent.cli.terminal import Part, Terminal, bold, dim, place, plural, progress, yellow
from wikiagent.errors import WikiError

if TYPE_CHECKING:
    from wikiagent.api import SearchOptions
    from wikiagent.operations.query.embed import Embedded
    from wikiagent.operations.query.hits import Hit
    from wikiagent.operations.query.query import Answered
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
    _warn(results[0].notices if results else ())
    for found in results:
        run.finish(found, partial(_found, run.wiki.root))


def query(
    run: Run,
    question: Annotated[
        list[str], Argument(metavar="QUESTION", help="A question, or - for standard input.")
    ],
    model: Annotated[
        str | None, Option(metavar="M", help="Have this model write prose, with checked citations.")
    ] = None,
    save: Annotated[bool, Option("--save", help="File the answer as an analysis.")] = False,
    budget: Annotated[int | None, Option(metavar="N", help="At most about N tokens.")] = None,
    limit: Annotated[
        int | None, Option(metavar="N", help="At most N passages; 5 by default.")
    ] = None,
    scope: Annotated[str | None, Option(metavar="PATH", help="Answer for this scope.")] = None,
    semantic: Semantic = None,
    dry_run: DryRun = False,
) -> None:
    """Answer a question: what holds now, then the best passages, cited.

    Example:
      wiki query "Which database do we use?" --budget 800
    """
    answered = run.wiki.query(
        read_text("-").strip() if question == ["-"] else " ".join(question),
        scope=scope,
        limit=limit,
        budget=budget,
        semantic=semantic,
        model=model,
        save=save,
        dry_run=dry_run,
    )
    _warn(answered.notices)
    model_failed = bool(model and answered.citations and not answered.model)
    run.finish(answered, _answered, attention=model_failed)


def embed(run: Run) -> None:
    """Prepare for searching by meaning. Downloads a model the first time.

    Example:
      wiki embed && wiki search "keeping data safe" --semantic
    """
    with progress("Embedding") as tell:
        embedded = run.wiki.embed(progress=tell)
    run.finish(embedded, _embedded)


def _warn(notices: Sequence[str]) -> None:
    for notice in notices:
        Terminal(sys.stderr).line(yellow(notice))


def _corrected(out: Terminal, corrections: dict[str, str]) -> None:
    for typed, word in corrections.items():
        out.line(dim(f"Read '{typed}' as '{word}'."))


def _found(root: Path, out: Terminal, found: SearchResults) -> None:
    _corrected(out, found.corrections)
    if not found.results:
        out.line("Nothing matches.")
    for at, hit in enumerate(found.results):
        if at:
            out.line()
        out.line(bold(hit.title), yellow("" if hit.state == "current" else f" ({hit.state})"))
        if hit.pdf_page and hit.raw:
            out.line(place(root, hit.raw), f", page {hit.pdf_page}", indent=2)
        elif hit.path in (hit.page, hit.raw):
            out.line(place(root, hit.path, hit.snippet.line), indent=2)
        else:
            out.line(place(root, hit.page), indent=2)
        if hit.snippet.text:
            out.line(*_highlighted(hit, out.interactive), indent=2)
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


def _answered(out: Terminal, answered: Answered) -> None:
    from wikiagent.operations.query.citations import excerpt, where

    quoted = excerpt
    if out.interactive:
        from wikiagent.operations.query.passage_text import as_prose as quoted

    root = Path(answered.vault)
    _corrected(out, answered.corrections)
    if answered.lead:
        out.line(answered.lead)
    for cited in answered.citations:
        if answered.lead or cited.number > 1:
            out.line()
        location = place(root, cited.path, cited.line)
        if cited.pdf_page and cited.raw:
            location = place(root, cited.raw)
        out.line(
            bold(f"[{cited.number}] {cited.title}"),
            ", ",
            location,
            yellow(where(cited, raw_named=True)),
        )
        for line in quoted(cited).split("\n"):
            out.line(dim("> " if line else ">"), line)
    if answered.also:
        out.line()
        out.line(answered.also)
    if usage := answered.usage:
        out.line()
        out.line(dim(f"{usage.input_tokens:,} tokens in, {usage.output_tokens:,} out"))
    if answered.saved and not answered.dry_run:
        out.line()
        out.line("Saved as ", place(root, answered.saved))


def _embedded(out: Terminal, embedded: Embedded) -> None:
    from wikiagent.vault.user import user_file

    total = plural(embedded.passages, "passage")
    out.line(f"{total} ready, {embedded.embedded:,} of them new, with {embedded.model}.")
    out.line(
        dim(f"Search with --semantic, or set `semantic = true` under [search] in {user_file()}.")
    )
