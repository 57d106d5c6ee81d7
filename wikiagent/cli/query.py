"""The `query` command."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from wikiagent.cli.options import Argument, Option
from wikiagent.cli.run import DryRun, Run, read_text
from wikiagent.cli.search import Semantic, print_corrections, print_notices
from wikiagent.cli.terminal import Terminal, bold, dim, place, yellow

if TYPE_CHECKING:
    from wikiagent.operations.query.query import Answered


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
    as_of: Annotated[
        str | None, Option(metavar="DATE", help="Leave out what was written after this date.")
    ] = None,
    semantic: Semantic = None,
    dry_run: DryRun = False,
) -> None:
    """Answer a question: what holds or was said last, then what came before, cited.

    Example:
      wiki query "Which database do we use?" --budget 800
    """
    from wikiagent.operations.memory.project import scope_here
    from wikiagent.vault.folders import state_folder

    root = str(run.wiki.root)
    answered = run.wiki.query(
        read_text("-").strip() if question == ["-"] else " ".join(question),
        scope=scope,
        as_of=as_of,
        project="" if scope else scope_here(root, state_folder(root)),
        limit=limit,
        budget=budget,
        semantic=semantic,
        model=model,
        save=save,
        dry_run=dry_run,
    )
    print_notices(answered.notices)
    model_failed = bool(model and answered.citations and not answered.model)
    run.finish(answered, _print_answer, attention=model_failed)


def _print_answer(out: Terminal, answered: Answered) -> None:
    from wikiagent.operations.query.citations import captions, excerpt, titled, where

    quoted = excerpt
    if out.interactive:
        from wikiagent.operations.query.passage_text import as_prose as quoted

    root = Path(answered.vault)
    print_corrections(out, answered.corrections)
    if answered.lead:
        out.line(answered.lead)
    above = captions(answered.citations)
    for cited in answered.citations:
        if answered.lead or cited.number > 1:
            out.line()
        if cited.number in above:
            out.line(above[cited.number])
        location = place(root, cited.path, cited.line)
        if cited.pdf_page and cited.raw:
            location = place(root, cited.raw)
        out.line(
            bold(titled(cited)),
            ", ",
            location,
            yellow(where(cited, raw_named=True)),
        )
        for line in [] if cited.stated else quoted(cited).split("\n"):
            out.line(dim("> " if line else ">"), line)
    if answered.also:
        out.line()
        out.line(answered.also)
    if answered.hint:
        out.line()
        out.line(dim(answered.hint), wrap=False)
    if usage := answered.usage:
        out.line()
        out.line(dim(f"{usage.input_tokens:,} tokens in, {usage.output_tokens:,} out"))
    if answered.saved and not answered.dry_run:
        out.line()
        out.line("Saved as ", place(root, answered.saved))
