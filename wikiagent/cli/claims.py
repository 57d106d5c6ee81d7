"""The commands that record, read and settle decisions and facts."""

from __future__ import annotations

from functools import partial
from typing import Annotated

from wikiagent.cli import claim_text, claim_write_text
from wikiagent.cli.options import Argument, Option
from wikiagent.cli.run import AllowSecret, DryRun, Run, read_text
from wikiagent.errors import WikiError

Key = Annotated[str, Argument(metavar="KEY", help="Such as app/database.")]
Scope = Annotated[str | None, Option(metavar="PATH", help="Such as acme/prod.")]
Reason = Annotated[str, Option(metavar="TEXT", help="Why.", show_default=False)]
Expect = Annotated[
    str | None, Option(metavar="TOKEN", help="Refuse if the slot changed since this token.")
]
Proposed = Annotated[bool, Option("--proposed", help="No effect until it is accepted.")]
Ids = Annotated[list[str] | None, Argument(metavar="[ID]...", help="From `wiki proposals`.")]
Everything = Annotated[bool, Option("--all", help="Every proposal.")]


def claim(
    run: Run,
    key: Annotated[str | None, Argument(metavar="KEY", help="Such as app/database.")] = None,
    value: Annotated[str | None, Argument(metavar="VALUE", help="Kept as typed.")] = None,
    decision: Annotated[bool, Option("--decision", help="A decision, not a fact.")] = False,
    scope: Scope = None,
    source: Annotated[
        str | None,
        Option(metavar="PAGE|FILE", help="The evidence. Without it, your statement is filed."),
    ] = None,
    quote: Annotated[str | None, Option(metavar="TEXT", help="The source's own words.")] = None,
    reason: Reason = "",
    valid_from: Annotated[
        str | None, Option("--from", metavar="DATE", help="When it starts; now by default.")
    ] = None,
    valid_until: Annotated[
        str | None, Option("--until", metavar="DATE", help="When it stops being true.")
    ] = None,
    proposed: Proposed = False,
    about: Annotated[list[str] | None, Option(metavar="PAGE", help="A page it concerns.")] = None,
    depends_on: Annotated[
        list[str] | None, Option(metavar="ID", help="A premise. Repeatable.")
    ] = None,
    supersedes: Annotated[
        list[str] | None, Option(metavar="ID", help="A claim that it replaces. Repeatable.")
    ] = None,
    expect: Expect = None,
    was: Annotated[
        list[str] | None, Option(metavar="OLD", help="Replace what holds, if that is its value.")
    ] = None,
    corrects: Annotated[bool, Option("--corrects", help="The old value was never true.")] = False,
    add: Annotated[
        list[str] | None, Option(metavar="MEMBER", help="Add to the key's set. Repeatable.")
    ] = None,
    drop: Annotated[
        list[str] | None, Option(metavar="MEMBER", help="Take from the key's set. Repeatable.")
    ] = None,
    said_by: Annotated[
        str | None, Option(metavar="WHO", help="Whose statement it is, such as 'the lease'.")
    ] = None,
    batch: Annotated[
        str | None, Option(metavar="FILE", help="JSON Lines, or - for standard input.")
    ] = None,
    allow_secret: AllowSecret = False,
    dry_run: DryRun = False,
) -> None:
    """Record a decision or a fact, with its source.

    Example:
      wiki claim app/database SQLite --decision --reason "One user."
      wiki claim backup/time 02:00 --source runbook.md --quote "runs at 02:00"
      wiki claim app/database PostgreSQL --was SQLite --reason "Many writers."
      wiki claim app/platforms --add Android --drop Windows
    """
    if batch is not None:
        texts = (key, value, scope, source, quote, reason, valid_from, valid_until, expect)
        lists = (about, depends_on, supersedes, was, add, drop)
        if any((*texts, *lists, said_by, decision, proposed, corrects)):
            raise WikiError("usage", "With --batch, each line has its own key, value and options.")
        many = run.wiki.claim_batch(read_text(batch), allow_secret=allow_secret, dry_run=dry_run)
        run.finish(many, claim_write_text.print_batch)
        return
    if key is None or (value is None and not (add or drop or about)):
        raise WikiError("usage", "Give a KEY and a VALUE, or --batch FILE.")
    claimed = run.wiki.claim(
        key,
        value or "",
        decision=decision,
        scope=scope or "",
        source=source,
        quote=read_text("-") if quote == "-" else quote or "",
        reason=reason,
        valid_from=valid_from,
        valid_until=valid_until,
        proposed=proposed,
        about=about or (),
        depends_on=depends_on or (),
        supersedes=supersedes or (),
        expect=expect,
        was=was or (),
        corrects=corrects,
        add=add or (),
        drop=drop or (),
        said_by=said_by or "",
        allow_secret=allow_secret,
        dry_run=dry_run,
    )
    run.finish(claimed, claim_write_text.print_claimed)


def current(
    run: Run,
    key: Annotated[
        str | None, Argument(metavar="[KEY]", help="Or a pattern with *. Every key by default.")
    ] = None,
    scope: Scope = None,
    as_of: Annotated[str | None, Option(metavar="DATE", help="What was true then.")] = None,
    known_at: Annotated[
        str | None, Option(metavar="DATE", help="By what had been recorded then.")
    ] = None,
    table: Annotated[bool, Option("--table", help="Print a cited Markdown table.")] = False,
) -> None:
    """Say what holds now, and what it replaced. Exits 1 unless KEY is simply current.

    Example:
      wiki current app/database --scope acme/prod
      wiki current app/database --as-of 2026-03
      wiki current "*/memory-saving" --table
    """
    # A key may itself have a star in it.
    if table or (key and "*" in key and not run.wiki.history(key).claims):
        found = run.wiki.in_force(key or "*", scope=scope, as_of=as_of, known_at=known_at)
        unsettled = not found.answers or any(each.state != "current" for each in found.answers)
        run.finish(found, partial(claim_text.print_matching, table), unsettled)
        return
    if key is None:
        run.finish(
            run.wiki.in_force(scope=scope, as_of=as_of, known_at=known_at), claim_text.print_listing
        )
        return
    answer = run.wiki.current(key, scope=scope or "", as_of=as_of, known_at=known_at)
    run.finish(answer, partial(claim_text.print_current, run.wiki.root), answer.state != "current")


def history(run: Run, key: Key, scope: Scope = None) -> None:
    """List every claim about a key, oldest first.

    Example:
      wiki history app/database
    """
    found = run.wiki.history(key, scope=scope)
    attention = bool(found.problems) or not found.claims
    run.finish(found, partial(claim_text.print_history, run.wiki.root), attention)


def conflicts(run: Run) -> None:
    """List what is disputed, with each side's source.

    Example:
      wiki conflicts
    """
    run.finish(run.wiki.conflicts(), partial(claim_text.print_conflicts, run.wiki.root))


def resolve(
    run: Run,
    key: Key,
    keep: Annotated[str, Option(metavar="ID", help="The claim that is right.")],
    reason: Reason,
    scope: Scope = None,
    expect: Expect = None,
    dry_run: DryRun = False,
) -> None:
    """Settle a conflict in favour of one claim. Both sides stay in the history.

    Example:
      wiki resolve backup/time --keep k7m2q9xw --reason "Checked the crontab."
    """
    done = run.wiki.resolve(
        key, keep=keep, reason=reason, scope=scope, expect=expect, dry_run=dry_run
    )
    run.finish(done, claim_write_text.print_claimed)


def supersede(
    run: Run,
    old: Annotated[str, Argument(metavar="OLD", help="A page, a source or a claim's id.")],
    new: Annotated[str, Argument(metavar="NEW", help="What replaces it.")],
    proposed: Proposed = False,
    reason: Reason = "",
    dry_run: DryRun = False,
) -> None:
    """Record that one page or source replaces another.

    Example:
      wiki supersede "Runbook 2025" "Runbook 2026"
    """
    done = run.wiki.supersede(old, new, proposed=proposed, reason=reason, dry_run=dry_run)
    run.finish(done, claim_write_text.print_related)


def contradict(
    run: Run,
    a: Annotated[str, Argument(metavar="A", help="A page, a source or a claim's id.")],
    b: Annotated[str, Argument(metavar="B", help="What it disagrees with.")],
    proposed: Proposed = False,
    reason: Reason = "",
    dry_run: DryRun = False,
) -> None:
    """Record that two pages or sources disagree.

    Example:
      wiki contradict Runbook "Incident review"
    """
    done = run.wiki.contradict(a, b, proposed=proposed, reason=reason, dry_run=dry_run)
    run.finish(done, claim_write_text.print_related)


def proposals(run: Run) -> None:
    """List proposals, and claims that need a second look. On a terminal, decide by key press.

    Example:
      wiki proposals
    """
    from wikiagent.cli.review import print_waiting, review

    found = run.wiki.proposals()
    if (found.proposals or found.relations or found.reviews) and (out := run.dialogue):
        review(run, out, found)
    else:
        run.finish(found, partial(print_waiting, run.wiki.root))


def accept(
    run: Run,
    ids: Ids = None,
    everything: Everything = False,
    reason: Reason = "",
    dry_run: DryRun = False,
) -> None:
    """Accept proposals, or confirm claims that are under review.

    Example:
      wiki accept k7m2q9xw c4t8r1zd
    """
    chosen = _chosen(ids, everything)
    if everything and not dry_run and (out := run.dialogue):
        from wikiagent.cli.review import agrees_despite_warnings

        if not agrees_despite_warnings(out, run.wiki.proposals()):
            return
    done = run.wiki.accept(chosen, reason=reason, dry_run=dry_run)
    run.finish(
        done, claim_write_text.print_ruled, any(r.outcome == "skipped" for r in done.rulings)
    )


def reject(
    run: Run,
    ids: Ids = None,
    everything: Everything = False,
    reason: Reason = "",
    dry_run: DryRun = False,
) -> None:
    """Reject proposals. They stay in the history.

    Example:
      wiki reject k7m2q9xw --reason "Too costly."
    """
    done = run.wiki.reject(_chosen(ids, everything), reason=reason, dry_run=dry_run)
    run.finish(
        done, claim_write_text.print_ruled, any(r.outcome == "skipped" for r in done.rulings)
    )


def retract(
    run: Run,
    id: Annotated[str, Argument(metavar="ID", help="The claim.")],
    restore: Annotated[bool, Option("--restore", help="What it replaced holds again.")] = False,
    unknown: Annotated[bool, Option("--unknown", help="What it replaced stays ended.")] = False,
    reason: Reason = "",
    dry_run: DryRun = False,
) -> None:
    """Say that a claim was never true.

    Example:
      wiki retract k7m2q9xw --restore --reason "Misread the minutes."
    """
    if restore and unknown:
        raise WikiError("usage", "Choose --restore or --unknown, not both.")
    choice = restore if restore or unknown else None
    run.finish(
        run.wiki.retract(id, restore=choice, reason=reason, dry_run=dry_run),
        claim_write_text.print_ruled,
    )


def _chosen(ids: list[str] | None, everything: bool) -> list[str] | None:
    if bool(ids) == everything:
        raise WikiError("usage", "Give ids from `wiki proposals`, or --all.")
    return ids or None
