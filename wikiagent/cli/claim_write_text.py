"""Prints the results of the commands that write claims, verdicts and relations."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from wikiagent.cli.claim_text import (
    period,
    print_command,
    print_sides,
    print_ways_to_resolve,
    state,
    subject,
)
from wikiagent.cli.terminal import Terminal, bold, dim, place, plural, yellow
from wikiagent.markdown.escape import one_line

if TYPE_CHECKING:
    from wikiagent.claims.report import ClaimInfo
    from wikiagent.operations.claims.batch import ClaimBatch
    from wikiagent.operations.claims.claim import Claimed
    from wikiagent.operations.claims.relate import Related
    from wikiagent.operations.claims.verdicts import Ruled

_LISTED = 10


def print_claimed(out: Terminal, done: Claimed) -> None:
    claim = done.claim
    words = {"unchanged": "Already recorded: ", "corroborated": "Corroborated: "}
    word = words.get(done.outcome, "Proposed: " if claim.state == "proposed" else "Recorded: ")
    timing = [claim.state, period(claim)] if claim.state not in ("current", "proposed") else []
    facts = ", ".join([claim.id, *([] if done.rivals else filter(None, timing))])
    out.line(word, subject(claim), " is ", bold(claim.value), dim(f" ({facts})"))
    for older in done.replaced:
        verb = "Would replace " if claim.state == "proposed" else "Replaces "
        verb = "Restates " if older.value == claim.value and claim.state != "proposed" else verb
        verb = "Corrects " if older.state == "retracted" else verb
        out.line(verb, older.value, dim(f" ({older.id})"), indent=2)
    for path in done.linked:
        out.line("Now also about ", place(Path(done.vault), path), indent=2)
    if done.outcome == "unchanged" and claim.state == "superseded":
        out.line("That source was already heard, and replaced. To go back, use --was.")
    if done.outcome == "superseded" and done.state == "unknown":
        out.line(yellow("No value is in force now: "), "what it replaced does not come back.")
    if done.rivals:
        out.line("It is in ", state("conflict"), " with:")
        print_sides(out, Path(done.vault), done.rivals)
        if not done.dry_run:
            print_ways_to_resolve(out, [*done.rivals, claim])
            if len(done.rivals) == 1 and subject(done.rivals[0]) == subject(claim):
                out.line("If it changed, give the same command again with --was and the old value.")
    elif claim.state == "proposed" and not done.dry_run:
        out.line("It has no effect until it is accepted:")
        print_command(out, "accept", claim.id)
    for other in done.overrides[:_LISTED]:
        how = f"To change that, pass --scope {other.scope} --supersedes {other.id}"
        out.line(yellow(f"In {other.scope} it stays {one_line(other.value, 80)}. "), how)
    _print_dependants(out, done.dependants)
    if done.similar:
        out.line(yellow("A new key. Similar ones exist: "), ", ".join(done.similar[:_LISTED]))
        out.line("If it is the same thing, use that key, or add [claims.aliases] to wiki.toml.")
    if done.dry_run:
        out.line(f"To record it only if nothing changes meanwhile, add --expect {done.token}")


def print_batch(out: Terminal, done: ClaimBatch) -> None:
    counts = Counter(line.outcome for line in done.claims)
    parts = ", ".join(f"{count:,} {outcome}" for outcome, count in counts.most_common())
    out.line(bold(plural(len(done.claims), "claim")), f": {parts}")
    if counts["conflict"]:
        out.line("See the conflicts with `wiki conflicts`.")


def print_ruled(out: Terminal, done: Ruled) -> None:
    if not done.rulings:
        out.line("There are no proposals.")
    for ruling in done.rulings:
        word = yellow if ruling.outcome == "skipped" else str
        said = one_line(ruling.subject, 200)
        out.line(word(f"{ruling.outcome.capitalize()}: "), said, dim(f" ({ruling.id})"))
        if ruling.note and ruling.outcome != "accepted":
            out.line(ruling.note, indent=2)
    # After a long list, that each accepted value now holds would only say it all again.
    repeats = sum(each.outcome == "accepted" for each in done.rulings) > _LISTED
    for answer in [a for a in done.answers if not (repeats and a.state == "current")][:_LISTED]:
        now = {"conflict": "in conflict", "unknown": "unknown"}.get(answer.state, answer.value)
        out.line(f"Now {subject(answer)} is ", bold(now or ""))
    _print_dependants(out, done.dependants)
    if doubtful := [each for each in done.rulings if each.outcome == "accepted" and each.note]:
        out.line(yellow("Warning: "), "these were accepted too. `wiki undo` takes it all back.")
        for ruling in doubtful:
            out.line(f"{one_line(ruling.subject, 80)} ({ruling.id}). {ruling.note}", indent=2)


def print_related(out: Terminal, done: Related) -> None:
    root = Path(done.vault)
    word = {"added": "Recorded: ", "proposed": "Proposed: ", "unchanged": "Already recorded: "}
    pages = (place(root, done.page), f" {done.relation} ", place(root, done.other))
    out.line(word[done.outcome], *pages, dim(f" (proposal {done.id})" if done.id else ""))


def _print_dependants(out: Terminal, claims: Sequence[ClaimInfo]) -> None:
    if claims:
        out.line(yellow("What rested on this now needs review:"))
    for claim in claims[:_LISTED]:
        said = f"{subject(claim)} is {one_line(claim.value, 80)}"
        why = f". Reason: {one_line(claim.reason, 160)}" if claim.reason else ""
        out.line(said, dim(f" ({claim.id})"), why, indent=2)
    if claims[_LISTED:]:
        out.line(dim("and more: see `wiki proposals`"), indent=2)
    if claims:
        out.line("Its owner decides whether each still holds. `wiki accept ID` confirms one.")
