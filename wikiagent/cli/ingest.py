"""The `ingest` command."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from wikiagent.cli.options import Argument, Option
from wikiagent.cli.run import AllowSecret, DryRun, Run, read_bytes, read_text
from wikiagent.cli.terminal import Terminal, dim, green, place, plural, progress, red, yellow
from wikiagent.errors import WikiError
from wikiagent.markdown.escape import one_line
from wikiagent.vault.names import stem

if TYPE_CHECKING:
    from wikiagent.operations.ingest.outcome import ChangedLines, Ingested

_LISTED = 30
_CHANGES = 5
_LEFT_OUT = "left out of its text"


def ingest(
    run: Run,
    inputs: Annotated[
        list[str] | None,
        Argument(metavar="[PATH|URL|-]...", help="With none, whatever waits in raw/."),
    ] = None,
    model: Annotated[
        str | None, Option(metavar="M", help="Have this model write summaries and statements.")
    ] = None,
    brief: Annotated[
        bool, Option("--brief", help="File one source, and print what an agent needs to plan it.")
    ] = False,
    part: Annotated[int, Option(min=1, metavar="N", help="Which part of a long brief.")] = 1,
    size: Annotated[
        int | None, Option(metavar="CHARS", help="The most that a brief holds; 60000 by default.")
    ] = None,
    redo: Annotated[
        bool, Option("--redo", help="Plan known sources again; with no input, all of them.")
    ] = False,
    refresh: Annotated[
        bool, Option("--refresh", help="Fetch known URLs again; with no input, all of them.")
    ] = False,
    reread: Annotated[
        bool,
        Option("--reread", help="Read known sources again; with no input, those of older readers."),
    ] = False,
    trust_status: Annotated[
        bool, Option("--trust-status", help="Record, not just propose, what ADRs and PEPs declare.")
    ] = False,
    title: Annotated[str | None, Option(metavar="TEXT", help="The source's title.")] = None,
    date: Annotated[
        str | None, Option(metavar="DATE", help="When it was written: 2026-03-04, 2026-03 or 2026.")
    ] = None,
    scope: Annotated[
        str | None, Option(metavar="PATH", help="Keep it to pages of this scope.")
    ] = None,
    tag: Annotated[list[str] | None, Option("--tag", metavar="TAG", help="Repeatable.")] = None,
    private: Annotated[
        bool, Option("--private", help="Keep it out of the index, exports and shared pages.")
    ] = False,
    replaces: Annotated[
        str | None, Option(metavar="PAGE", help="It is a new version of this source.")
    ] = None,
    new: Annotated[
        bool, Option("--new", help="It is a source of its own, though its origin is known.")
    ] = False,
    text: Annotated[
        str | None, Option(metavar="FILE", help="A transcript, for a scan or an image.")
    ] = None,
    encoding: Annotated[
        str | None, Option(metavar="NAME", help="The encoding of text that is not UTF-8: cp1250.")
    ] = None,
    allow_secret: AllowSecret = False,
    dry_run: DryRun = False,
) -> None:
    """Add sources: keep their bytes, write their pages, and update the pages they concern.

    Example:
      wiki ingest notes/ paper.pdf https://example.com/post
      wiki ingest docs/adr --trust-status
      wiki ingest paper.pdf --brief
    """
    if not brief and (part != 1 or size):
        raise WikiError("usage", "--part and --size go with --brief.")
    given = [read_bytes(name) if name == "-" else name for name in inputs or ()]
    with progress("Ingesting") as tell:
        done = run.wiki.ingest(
            *given,
            model=model,
            brief=brief,
            part=part,
            size=size,
            redo=redo,
            refresh=refresh,
            reread=reread,
            trust_status=trust_status,
            title=title,
            date=date,
            scope=scope,
            tags=tag or (),
            private=private,
            replaces=replaces,
            new=new,
            text=read_text(text) if text else None,
            encoding=encoding,
            allow_secret=allow_secret,
            dry_run=dry_run,
            progress=tell,
        )
    if done.brief and not run.as_json:
        # The brief goes to a model as it is printed, so it gets no footer.
        done = replace(done, op=None)
    attention = any(source.error or source.review for source in done.sources)
    print_done = partial(_print_ingested, trusted=trust_status)
    run.finish(done, print_done if done.sources or not reread else _print_up_to_date, attention)


def _print_ingested(out: Terminal, done: Ingested, trusted: bool) -> None:
    if done.brief:
        out.line(done.brief.text, wrap=False)
    elif not done.sources:
        out.line(
            "There is nothing to ingest. Name a file, a folder or a URL, or put files in raw/."
        )
    root, many = Path(done.vault), len(done.sources) > _LISTED
    notes: dict[str, list[str]] = {}
    for source in done.sources:
        if source.error:
            out.line(red("failed    "), source.error)
        elif source.page and not many and not done.brief:
            style = dim if source.outcome == "unchanged" else green
            touched = f" (cited on {plural(len(source.pages), 'page')})" if source.pages else ""
            out.line(style(f"{source.outcome:10}"), place(root, source.page), dim(touched))
        if source.changes and not many:
            _print_changes(out, source.changes)
        for claim in source.review:
            out.line(yellow("review    "), place(root, claim), dim(" (the text no longer says it)"))
        for warning in source.warnings:
            notes.setdefault(warning, []).append(source.input)
    # Nearly every source of an export has a count of its own.
    if len(tallies := [note for note in notes if note.startswith(_LEFT_OUT)]) > _LISTED:
        each = f"{_LEFT_OUT}: what its page lists under 'How it was read'"
        notes[each] = [name for note in tallies for name in notes.pop(note)]
    for warning, inputs in notes.items():
        out.line(
            yellow("note      "), f"{_first_few(inputs, 1 if len(inputs) > 3 else 3)}: {warning}"
        )
    if len(done.sources) > 1:
        counts = Counter(source.outcome for source in done.sources)
        out.line(", ".join(f"{count:,} {outcome}" for outcome, count in counts.items()))
    if done.created:
        out.line("New pages: ", _first_few([stem(path) for path in done.created], _LISTED))
    if done.skipped:
        out.line(dim(f"Skipped, though you can name them to try: {_first_few(done.skipped, 3)}"))
    if done.proposals:
        out.line(yellow(plural(done.proposals, "proposal")), " to review with `wiki proposals`")
    if done.proposals and not trusted:
        out.line(dim("--trust-status records at once what ADRs and PEPs declare."))
    if done.later_evidence and not done.brief:
        count = plural(done.later_evidence, "claim has", "claims have")
        out.line(yellow(count), " later evidence here, to judge with `wiki reconcile`")
    elif sum(source.outcome == "added" for source in done.sources) > 1:
        out.line(dim("`wiki lint` looks for sources that disagree."))
    if done.tokens:
        out.line(dim(f"Tokens: {done.tokens.input:,} in, {done.tokens.output:,} out"))


def _print_up_to_date(out: Terminal, done: Ingested) -> None:
    out.line("No source has a text from an older reader.")


def _print_changes(out: Terminal, changes: list[ChangedLines]) -> None:
    """Print where the first few changes start."""
    from rapidfuzz.distance import Prefix

    for change in changes[:_CHANGES]:
        before, after = " ".join(change.before), " ".join(change.after)
        start = before.rfind(" ", 0, max(Prefix.similarity(before, after) - 40, 0)) + 1
        for sign, text, style in (("-", before, red), ("+", after, green)):
            if text:
                shown = "…" * bool(start) + one_line(text[start:], 120)
                out.line(dim(f"{change.line:>7} "), style(f"{sign} {shown}"))
    if more := len(changes[_CHANGES:]):
        out.line(dim(f"          {plural(more, 'more change')}; --json lists them all"))


def _first_few(names: list[str], count: int) -> str:
    more = f" and {len(names) - count:,} more" if len(names) > count else ""
    return ", ".join(names[:count]) + more
