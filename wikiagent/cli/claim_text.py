"""Prints the results of `current`, `history`, `conflicts` and `proposals`, and single claims."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from wikiagent.cli.terminal import Part, Styled, Terminal, bold, dim, place, plural, red, yellow
from wikiagent.command_line import command_line
from wikiagent.markdown.escape import one_line, unescape

if TYPE_CHECKING:
    from wikiagent.claims.page_state import PageState
    from wikiagent.claims.report import ClaimInfo, Current
    from wikiagent.operations.claims.current import Conflicts, History, InForce

_COLOURS = {"current": "green", "conflict": "red", "broken": "red"}
_COLOURS |= dict.fromkeys(("review", "proposed", "scheduled"), "yellow")


def state(word: str) -> Styled:
    """Return a state's name in its colour."""
    return Styled(word, _COLOURS.get(word, "dim"))


def subject(about: Current | ClaimInfo) -> str:
    """Return the key, with its scope if it has one."""
    return f"{about.key} in {about.scope}" if about.scope else about.key


def print_command(out: Terminal, *words: str, then: str = "", indent: int = 2) -> None:
    """Print a `wiki` command that can be copied into a shell."""
    out.line(f"{command_line(['wiki', *words])} {then}".rstrip(), indent=indent, wrap=False)


def period(claim: ClaimInfo) -> str:
    """Return in words when a claim holds, such as `since 2026-03-04`."""
    start, end = claim.start_date, claim.end_date
    if claim.state in ("proposed", "rejected", "retracted") and not start:
        return ""
    if claim.state == "retracted" or (claim.start and claim.end and claim.end < claim.start):
        return f"recorded {(claim.recorded or '')[:10]}"
    if end:
        return f"on {start}" if start == end else f"{start} to {end}"
    return f"from {start}" if claim.state in ("scheduled", "proposed") else f"since {start}"


def print_evidence(out: Terminal, root: Path, claim: ClaimInfo, indent: int) -> None:
    """Print who said it and when, in what words, where, and why."""
    from wikiagent.claims.page import statement

    who = f"{claim.type} by {claim.by}" if claim.by else f"{claim.type} written by hand"
    out.line(dim(", ".join(filter(None, [claim.id, who, period(claim)]))), indent=indent)
    if claim.said_by:
        out.line(f"According to {claim.said_by}", indent=indent)
    # The note that files a statement only repeats it.
    stated = statement(claim.key, claim.scope, claim.value).removesuffix(".")
    if claim.quote and unescape(claim.quote).removesuffix(".") != stated:
        out.line(f"“{one_line(unescape(claim.quote), 300)}”", indent=indent)
    for number, source in enumerate(claim.sources):
        line = f", line {claim.line} of the source" if claim.line and not number else ""
        out.line(place(root, source), dim(line), indent=indent)
    if claim.reason:
        out.line(f"Reason: {claim.reason}", indent=indent)
    for note in claim.notes:
        out.line(yellow(note[0].upper() + note[1:]), indent=indent)


def print_sides(out: Terminal, root: Path, claims: Sequence[ClaimInfo]) -> None:
    """Print the claims of a conflict, each with its evidence."""
    mixed = len({subject(claim) for claim in claims}) > 1
    for claim in claims:
        out.line(f"{subject(claim)} is " if mixed else "", bold(claim.value), indent=2)
        print_evidence(out, root, claim, 4)


def print_ways_to_resolve(out: Terminal, claims: Sequence[ClaimInfo]) -> None:
    out.line("No side wins until someone says which:")
    for claim in claims:
        print_command(out, "resolve", claim.key, "--keep", claim.id, then="--reason TEXT")


def _print_ways_to_settle(out: Terminal, a: str, b: str) -> None:
    out.line("If one replaces the other, name the old one first:")
    print_command(out, "supersede", a, b)
    out.line(
        "If they differ on one point, record each side with `wiki claim` under one key. "
        "Then, or if they no longer disagree, remove `contradicts` from both pages."
    )


def print_answer(out: Terminal, root: Path, found: Current) -> None:
    """Print what holds, then what it replaced, then what is to come."""
    name = bold(subject(found))
    if found.state == "broken":
        out.line(name, " has no answer: its records are ", state("broken"))
        for problem in found.problems:
            out.line(problem, indent=2)
    elif found.state == "conflict":
        out.line(name, " is in ", state("conflict"))
        print_sides(out, root, found.claims)
    elif found.claims:
        flag = [yellow(" (needs review)")] if any(c.doubts for c in found.claims) else []
        out.line(name, " is ", Styled(found.value or "", "bold green"), *flag)
        for claim in found.claims:
            print_evidence(out, root, claim, 2)
    else:
        where = " outside the scopes below" if found.scoped else ""
        out.line(name, " is ", state("unknown"), where)
        for problem in found.problems:
            out.line(problem, indent=2)
    for claim in found.previous:
        word = "Replaced " if found.claims else "Last value: "
        facts = filter(None, [claim.id, "" if found.claims else claim.state, period(claim)])
        out.line(word, claim.value, dim(f" ({', '.join(facts)})"), indent=2)
    for claim in found.upcoming:
        facts = filter(None, [claim.id, period(claim)])
        label = yellow(f"{claim.state.capitalize()}: ")
        out.line(label, claim.value, dim(f" ({', '.join(facts)})"), indent=2)


def print_current(root: Path, out: Terminal, found: Current) -> None:
    print_answer(out, root, found)
    for narrower in found.scoped:
        out.line(f"In {narrower.scope}: ", *_brief(narrower), indent=2)
    _print_suggestions(out, found.similar)
    if found.state == "conflict":
        print_ways_to_resolve(out, found.claims)
    elif doubted := [claim.id for claim in found.claims if claim.doubts]:
        out.line("If it still holds, confirm it. If not, supersede or retract it.")
        print_command(out, "accept", *doubted)
    if found.claims:
        out.line(dim(f"To write only if this has not changed meanwhile: --expect {found.token}"))


def print_listing(out: Terminal, found: InForce) -> None:
    if not found.answers:
        out.line("Nothing is in force. Record a decision with: wiki claim KEY VALUE --decision")
    scope = ""
    for each in sorted(found.answers, key=lambda each: each.scope.lower()):
        if each.scope.lower() != scope:
            scope = each.scope.lower()
            out.line(dim(f"In {each.scope}:"))
        waiting = sum(claim.state == "proposed" for claim in each.upcoming)
        hint = f" ({plural(waiting, 'proposal waits', 'proposals wait')})" if waiting else ""
        out.line(bold(each.key), ": ", *_brief(each), yellow(hint), indent=2 if scope else 0)


def print_matching(as_table: bool, out: Terminal, found: InForce) -> None:
    if not found.answers:
        out.line("No key in force fits that. `wiki current` lists them all.")
    elif as_table:
        out.line(found.table, wrap=False)
    else:
        print_listing(out, found)


def print_history(root: Path, out: Terminal, found: History) -> None:
    if not (found.claims or found.problems):
        out.line(f"Nothing is recorded about {found.key}.")
        _print_suggestions(out, found.similar)
        return
    out.line(bold(found.key), dim(f", {plural(len(found.claims), 'claim')}, oldest first"))
    for claim in found.claims:
        scope = f" in {claim.scope}" if claim.scope else ""
        out.line()
        out.line(state(claim.state), scope, ": ", bold(claim.value), indent=2)
        print_evidence(out, root, claim, 4)
        if claim.superseded_by:
            out.line(dim(f"Superseded by {', '.join(claim.superseded_by)}"), indent=4)
    for problem in found.problems:
        out.line(red("Broken: "), problem)


def print_conflicts(root: Path, out: Terminal, found: Conflicts) -> None:
    if not (found.conflicts or found.pages):
        out.line("No conflict is recorded. `wiki lint` looks for sources that disagree.")
    for number, conflict in enumerate(found.conflicts):
        if number:
            out.line()
        out.line(bold(subject(conflict.claims[0])))
        print_sides(out, root, conflict.claims)
        print_ways_to_resolve(out, conflict.claims)
    for dispute in found.pages:
        a, b = dispute.page, dispute.other
        if found.conflicts:
            out.line()
        out.line(place(root, a), " contradicts ", place(root, b))
        if dispute.reason:
            out.line(f"Reason: {dispute.reason}", indent=2)
        _print_ways_to_settle(out, a, b)


def print_page_state(out: Terminal, root: Path, found: PageState) -> None:
    """Print a page's state and relations, or nothing if it is simply current."""
    if found.state != "current":
        out.line("State: ", state(found.state))
    relations = {
        "Superseded by ": found.superseded_by,
        "Supersedes ": found.supersedes,
        "Contradicts ": found.contradicts,
    }
    for words, paths in relations.items():
        for path in paths:
            out.line(words, place(root, path), indent=2)
    for passage in found.passages:
        others = " or ".join(dict.fromkeys(one_line(claim.value, 80) for claim in passage.now))
        word = {
            "conflict": "; another source says ",
            "proposed": "; until that is accepted, it is ",
        }.get(passage.state, "; it is now ")
        said = f": {subject(passage.claim)} is {one_line(passage.claim.value, 80)}"
        out.line(
            f"Line {passage.line}, ", state(passage.state), said, word + others if others else ""
        )


def _brief(found: Current) -> list[Part]:
    if found.state == "current":
        doubted = any(claim.doubts for claim in found.claims)
        return [_values(found), yellow(" (needs review)" if doubted else "")]
    return [_values(found), " (", state(found.state), ")"]


def _values(found: Current) -> str:
    return found.value or " against ".join(dict.fromkeys(f"“{c.value}”" for c in found.claims))


def _print_suggestions(out: Terminal, keys: Sequence[str]) -> None:
    if keys:
        out.line(f"Did you mean {' or '.join(keys)}?")
