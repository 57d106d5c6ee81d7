"""Prints what waits for a person and, on a terminal, takes a decision on each by key press."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from wikiagent.cli.claim_text import print_command, print_evidence, subject
from wikiagent.cli.claim_write_text import print_ruled
from wikiagent.cli.run import Run
from wikiagent.cli.terminal import Terminal, bold, dim, place, red, yellow
from wikiagent.errors import WikiError

if TYPE_CHECKING:
    from wikiagent.claims.relations import ProposedRelation
    from wikiagent.claims.report import ClaimInfo
    from wikiagent.operations.claims.queue import Proposal, Waiting

_KEYS = {"a": "accept", "r": "reject", "s": "skip", "q": "quit"}


class _Matter(NamedTuple):
    """One thing to decide."""

    id: str
    show: Callable[[Terminal], None]
    keys: dict[str, str]
    follows: tuple[str, ...] = ()
    """The proposals that must be accepted with it."""


def print_waiting(root: Path, out: Terminal, found: Waiting) -> None:
    matters = list(_matters(root, found))
    for matter in matters:
        matter.show(out)
    for problem in found.problems:
        out.line(red("Broken: "), problem)
    if matters:
        out.line()
        out.line("Decide with `wiki accept ID...` or `wiki reject ID...`; either takes --all.")
    elif not found.problems:
        out.line("Nothing waits.")


def agrees_despite_warnings(out: Terminal, found: Waiting) -> bool:
    """Show the proposals that have warnings, if any, and ask whether to accept all the same."""
    from wikiagent.cli.prompts import choose

    warned = [each for each in found.proposals if each.warnings]
    for each in warned:
        out.line(bold(f"{each.claim.key} = {each.claim.value} "), yellow(" ".join(each.warnings)))
    return not warned or choose(out, {"a": "accept all", "q": "quit"}) == "a"


def review(run: Run, out: Terminal, found: Waiting) -> None:
    """Show one matter at a time, and record each decision at once."""
    from wikiagent.cli.prompts import choose

    matters, settled = list(_matters(run.wiki.root, found)), set[str]()
    for problem in found.problems:
        out.line(red("Broken: "), problem)
    for number, matter in enumerate(matters, 1):
        if matter.id in settled:
            continue
        out.line(dim(f"{number} of {len(matters)}"))
        matter.show(out)
        if (key := choose(out, matter.keys)) == "q":
            return
        try:
            if key != "s":
                ids = [*matter.follows, matter.id] if key == "a" else [matter.id]
                run.finish((run.wiki.accept if key == "a" else run.wiki.reject)(ids), print_ruled)
                settled.update(ids)
        except WikiError as error:
            out.line(red("Not recorded: "), error.message)
        out.line()


def _matters(root: Path, found: Waiting) -> Iterator[_Matter]:
    """Yield changes to claims, then to whole pages, then first values and claims under review."""
    replaced = {each.claim.id: [older.id for older in each.replaces] for each in found.proposals}

    def of(proposal: Proposal) -> _Matter:
        chain = [proposal.claim.id]
        for id in chain:
            chain += [older for older in replaced[id] if older in replaced and older not in chain]
        keys = {k: v for k, v in _KEYS.items() if k != "a" or not proposal.stale}
        keys |= {"a": "accept, with what it follows"} if chain[1:] and "a" in keys else {}
        return _Matter(chain[0], partial(_print_proposal, root, proposal), keys, tuple(chain[1:]))

    yield from (of(each) for each in found.proposals if each.replaces and not each.stale)
    yield from (_Matter(r.id, partial(_print_relation, root, r), _KEYS) for r in found.relations)
    yield from (of(each) for each in found.proposals if not each.replaces or each.stale)
    confirming = {"a": "it still holds", "s": "skip", "q": "quit"}
    yield from (_Matter(c.id, partial(_print_doubted, root, c), confirming) for c in found.reviews)


def _print_proposal(root: Path, proposal: Proposal, out: Terminal) -> None:
    def print_side(claim: ClaimInfo, indent: int) -> None:
        print_evidence(out, root, claim, indent)
        date, status = proposal.dates.get(claim.id), proposal.statuses.get(claim.id)
        facts = [date and f"Evidence of {date}.", status and f"The document's status: {status}."]
        if date or status:
            out.line(" ".join(filter(None, facts)), indent=indent)

    claim = proposal.claim
    out.line(yellow("Proposed: "), subject(claim), " is ", bold(claim.value))
    print_side(claim, 2)
    for older in proposal.replaces:
        out.line("Would replace ", older.value, dim(f" ({older.id})"), indent=2)
        print_side(older, 4)
    for warning in proposal.warnings:
        out.line(yellow("Warning: "), warning, indent=2)
    if proposal.stale:
        stale = "the key has changed since. Reject it and, if it is right, propose it again:"
        out.line(red("Stale: "), stale, indent=2)
        print_command(out, "reject", claim.id, indent=4)
        print_command(out, *_proposal_command(claim), indent=4)


def _print_relation(root: Path, relation: ProposedRelation, out: Terminal) -> None:
    related = (place(root, relation.page), f" {relation.relation} ", place(root, relation.other))
    out.line(yellow("Proposed: "), *related)
    reason = f". {relation.reason}" if relation.reason else ""
    out.line(dim(f"{relation.id}, by {relation.by}"), reason, indent=2)


def _print_doubted(root: Path, claim: ClaimInfo, out: Terminal) -> None:
    out.line(yellow("To review: "), subject(claim), " is ", bold(claim.value))
    print_evidence(out, root, claim, 2)


def _proposal_command(claim: ClaimInfo) -> list[str]:
    """Return the arguments of the command that makes a proposal again."""
    options = {
        "--scope": claim.scope,
        "--from": claim.start,
        "--until": claim.end,
        "--source": claim.sources[0] if claim.sources else "",
        "--quote": claim.quote if claim.sources else "",
        "--reason": claim.reason,
        "--said-by": claim.said_by,
    }
    given = [*options.items(), *(("--depends-on", id) for id in claim.depends_on)]
    flags = ["--proposed", "--decision"] if claim.type == "decision" else ["--proposed"]
    return [
        "claim",
        claim.key,
        claim.value,
        *flags,
        *(w for pair in given if pair[1] for w in pair if w),
    ]
