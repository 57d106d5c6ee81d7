"""The `reconcile` command."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING, Annotated, Any

from wikiagent.cli.options import Argument, Option
from wikiagent.cli.run import AllowSecret, DryRun, Run, read_text
from wikiagent.cli.search import print_notices
from wikiagent.cli.terminal import Terminal, bold, dim, green, place, plural, red, yellow
from wikiagent.errors import WikiError

if TYPE_CHECKING:
    from wikiagent.operations.ingest.reconcile.verdicts import Reconciled
    from wikiagent.operations.ingest.reconcile.work_list import WorkList
    from wikiagent.reconcile.items import OfferedPassage

_NOTHING = "Nothing waits to be reconciled."
_KEYS = {
    "1": "1 replaces 2",
    "2": "2 replaces 1",
    "c": "conflict",
    "b": "both hold",
    "a": "the same",
    "s": "skip",
    "q": "quit",
}
_VERDICTS = {"1": "replaces", "2": "replaces", "c": "conflicts", "b": "both-hold", "a": "same"}


def reconcile(
    run: Run,
    source: Annotated[
        str | None, Argument(metavar="[SOURCE]", help="Only what this source touches.")
    ] = None,
    question: Annotated[
        str | None, Option(metavar="TEXT", help="Only what this question touches.")
    ] = None,
    limit: Annotated[int, Option(metavar="N", help="How many items.")] = 10,
    scope: Annotated[str | None, Option(metavar="PATH", help="What applies in this scope.")] = None,
    apply: Annotated[
        str | None, Option(metavar="FILE", help="Record verdicts from JSON; - is standard input.")
    ] = None,
    model: Annotated[str | None, Option(metavar="M", help="Have this model judge.")] = None,
    allow_secret: AllowSecret = False,
    dry_run: DryRun = False,
) -> None:
    """List passages that may replace or contradict others, and record verdicts on them.

    Example:
      wiki reconcile "Minutes, 28 August 2024"
      wiki reconcile --question "What is the status of RFC 41?"
      wiki reconcile --apply verdicts.json
    """
    if apply is not None:
        if model:
            raise WikiError("usage", "Give --apply or --model, not both.")
        done = run.wiki.judge(read_text(apply), allow_secret=allow_secret, dry_run=dry_run)
        run.finish(done, _print_reconciled)
    elif model:
        done = run.wiki.judge_by(
            model, source, question=question, scope=scope, limit=limit, dry_run=dry_run
        )
        run.finish(done, _print_reconciled, attention=bool(done.errors))
    else:
        work = run.wiki.reconcile(source, question=question, scope=scope, limit=limit)
        print_notices(work.notices)
        if work.items and (out := run.dialogue):
            _ask_about(run, out, work, dry_run)
        else:
            run.finish(work, _print_work)


def _print_work(out: Terminal, work: WorkList) -> None:
    from wikiagent.operations.ingest.reconcile.work_list import as_text

    if not work.items:
        out.line(_NOTHING)
        return
    out.line(f"{as_text(work.items)}\n", wrap=False)
    _print_more(out, work.more)
    out.line(work.instructions, wrap=False)


def _print_more(out: Terminal, more: int) -> None:
    if more:
        out.line(f"{plural(more, 'more item waits', 'more items wait')}.")


def _print_reconciled(out: Terminal, done: Reconciled) -> None:
    for pair in done.pairs:
        if pair.reason:
            out.line(dim("unchanged    "), f"{pair.item} and {pair.other}: {pair.reason}")
        for claim in pair.claims[-1:] if pair.outcome == "replaced" else pair.claims:
            style = yellow if pair.outcome in ("proposed", "conflict") else green
            word = "history" if claim.state == "expired" else pair.outcome
            word = "now" if word == "replaced" else word
            out.line(style(f"{word:13}"), f"{claim.key} = {claim.value} ", dim(f"({claim.id})"))
            if claim.similar:
                out.line(yellow("note         "), f"{claim.key} is like {', '.join(claim.similar)}")
    counts = Counter(p.verdict if p.outcome == "dismissed" else p.outcome for p in done.pairs)
    parts = ", ".join(f"{count:,} {outcome}" for outcome, count in counts.items())
    if parts or not done.errors:
        out.line(f"{plural(len(done.pairs), 'pair')}: {parts}" if parts else "No pair was judged.")
    if counts["proposed"]:
        out.line(dim("A proposal has no effect until a person accepts it; see `wiki proposals`."))
    if counts["conflict"]:
        out.line(dim("Both sides of a conflict stay; see `wiki conflicts`."))
    for error in done.errors:
        out.line(red("failed       "), error)
    _print_more(out, done.more)
    if done.tokens:
        out.line(dim(f"Tokens: {done.tokens.input:,} in, {done.tokens.output:,} out"))


def _ask_about(run: Run, out: Terminal, work: WorkList, dry_run: bool) -> None:
    """Show each pair, and record the person's verdict on it at once."""
    from wikiagent.cli.prompts import choose

    pairs = [(item.passage, other) for item in work.items for other in item.others]
    for place_in_list, (passage, other) in enumerate(pairs, 1):
        out.line(dim(f"Pair {place_in_list} of {len(pairs)}"))
        _print_passage(run, out, 1, passage)
        _print_passage(run, out, 2, other)
        while (key := choose(out, _KEYS)) in _VERDICTS:
            verdict = {"item": passage.id, "other": other.id, "verdict": _VERDICTS[key]}
            verdict |= {"holds": (passage if key == "1" else other).id} if key in "12" else {}
            given = {"verdicts": [verdict | (_values(passage, other) if key in "12c" else {})]}
            try:
                done = run.wiki.judge(given, by_person=True, dry_run=dry_run)
            except WikiError as error:
                out.line(red("Not recorded: "), error.message)
            else:
                run.finish(done, _print_reconciled)
                break
        if key == "q":
            return
        out.line()
    _print_more(out, work.more)


def _print_passage(run: Run, out: Terminal, number: int, passage: OfferedPassage) -> None:
    from wikiagent.reconcile.sides import as_read

    names = " > ".join(filter(None, [passage.title, passage.heading]))
    where = place(run.wiki.root, passage.path, passage.line)
    out.line(bold(f"[{number}] {passage.date or 'Undated'}"), f", {names}, ", where)
    for id, text in (passage.paragraph or {passage.id: passage.text}).items():
        out.line(f"> {as_read(text)}" if id == passage.id else dim(as_read(text)), indent=4)
    for claim in passage.claims:
        out.line(dim(f"Backs {claim.key} = {claim.value} ({claim.state})"), indent=4)


def _values(passage: OfferedPassage, other: OfferedPassage) -> dict[str, Any]:
    """Ask for the key, and for each side's value that no claim gives."""
    from wikiagent.cli.prompts import ask

    known = [claim.key for claim in (*other.claims, *passage.claims)]
    fields: dict[str, Any] = {"key": ask("Key, such as app/database", *known[:1])}
    for number, (name, side) in enumerate((("value", passage), ("other_value", other)), 1):
        if all(claim.key != fields["key"] for claim in side.claims):
            fields[name] = ask(f"Value in [{number}]")
    if fields["key"] not in known:
        fields["decision"] = ask("A decision (d) or a fact (f)", "d").lower().startswith("d")
    return fields
