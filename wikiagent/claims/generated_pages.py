"""Renders current.md and review.md. Their text depends only on the files and the day."""

from collections.abc import Callable, Iterator, Sequence

from wikiagent.claims import times
from wikiagent.claims.key_summary import KeySummary, Row
from wikiagent.claims.ledger import Ledger
from wikiagent.claims.open_slot import OpenSlot
from wikiagent.claims.state import JudgedClaim, Slot
from wikiagent.markdown.escape import inline, one_line
from wikiagent.text.scopes import identity

LISTED = 200
"""The most entries under one heading. The rest are counted."""

_HEADINGS = {"decision": "Decisions", "fact": "Facts", "scheduled": "Scheduled"}

Link = Callable[..., str]


def bodies(ledger: Ledger, summary: KeySummary, link: Link) -> tuple[str, str]:
    """Return the generated text of current.md and of review.md."""

    def slots(flag: str) -> Iterator[Slot]:
        return (slot for key in summary.flagged(flag)[:LISTED] for slot in ledger.slots_of_key(key))

    def listed(title: str, flag: str, entries: list[str], command: str) -> str:
        return _section(title, entries, len(summary.flagged(flag)[LISTED:]), command)

    def entry(judged: JudgedClaim, note: str = "") -> str:
        claim = judged.claim
        sources = ", ".join(map(link, ledger.sources(claim)))
        text = f"{linked_value(link, claim.path, claim.value)} ({inline(claim.id)})"
        return text + (f", from {sources}" if sources else "") + note

    def named(judged: JudgedClaim, note: str = "") -> str:
        return f"- {_subject(judged.claim.key, judged.claim.scope)}: {entry(judged, note)}"

    disputes = [
        f"- {_subject(slot.disputed[0].claim.key, slot.disputed[0].claim.scope)}"
        + "".join(f"\n  - {entry(judged, _period(judged))}" for judged in slot.disputed)
        for slot in slots("conflict")
        if slot.disputed and not slot.problems
    ]
    for a, b in ledger.relations.disputes():
        why = inline(one_line(ledger.relations.reason(a, b), 200))
        disputes.append(f"- {link(a)} contradicts {link(b)}" + (f": {why}" if why else ""))
    conflicts = listed("Open conflicts", "conflict", disputes, "wiki conflicts")
    proposals = [named(*each) for slot in slots("proposed") for each in _proposed(ledger, slot)]
    proposals += [
        f"- {link(p.page)} {p.relation} {link(p.other)} ({inline(p.id)})"
        for p in ledger.relations.proposals
        if p.state == "proposed"
    ]
    doubted = [
        named(s, ": " + inline("; ".join(doubt.message for doubt in s.doubts)))
        for slot in slots("review")
        for s in slot.history
        if s.doubts
    ]

    def record(path: str) -> str:
        return link(path) if ledger.view.exists(path) else inline(path)

    broken = [
        f"- {_subject(*slot.address)}: {record(problem.path)} {inline(problem.message)}"
        for slot in slots("broken")
        for problem in slot.problems
    ]
    contested = {
        judged.claim.path
        for slot in slots("proposed")
        if any(judged.state == "proposed" for judged in slot.history)
        for judged in slot.live
    }
    review = [
        conflicts,
        listed("Proposals", "proposed", proposals, "wiki proposals"),
        listed("To review", "review", doubted, "wiki proposals"),
        listed("Broken records", "broken", broken, "wiki lint"),
    ]
    return (
        _joined([conflicts, *_in_force(summary, link, contested)], "Nothing is recorded yet."),
        _joined(review, "Nothing waits."),
    )


def _proposed(ledger: Ledger, slot: Slot) -> Iterator[tuple[JudgedClaim, str]]:
    """Yield each proposal, with what a person needs to know to rule on it."""
    if slot.problems:
        return
    opened = OpenSlot(ledger.unrestricted_slot(slot.address), ledger.clock.now)
    for judged in (s for s in slot.history if s.state == "proposed"):
        claim = judged.claim
        note = f", proposed by {inline(claim.by)}" if claim.seal else ", written by hand"
        older = (slot.by_id[id].claim.value for id in claim.supersedes if id in slot.by_id)
        if values := " and ".join(dict.fromkeys(inline(one_line(v, 80)) for v in older)):
            note += f", to replace {values}"
        if opened.is_stale(claim):
            note += ". **Stale:** the key has changed since, so reject it or propose it again."
        yield judged, note


def _in_force(summary: KeySummary, link: Link, contested: set[str]) -> Iterator[str]:
    """Yield the sections that list decisions, facts and scheduled claims."""
    room = LISTED
    for name, (newest, total) in summary.newest(LISTED).items():
        # Every write renders and scans this page, so the headings share one allowance.
        rows = newest[-max(room, LISTED // 8) :]
        room -= len(rows)
        together: dict[tuple[str, str, str], list[Row]] = {}
        for row in rows:
            when = row.start if row.state == "scheduled" else ""
            together.setdefault((identity(row.key), identity(row.scope), when), []).append(row)
        entries = [_row(together[slot], link, contested) for slot in sorted(together)]
        yield _section(_HEADINGS[name], entries, total - len(rows), "wiki current")


def _row(rows: Sequence[Row], link: Link, contested: set[str]) -> str:
    first = rows[0]
    word = "starting" if first.state == "scheduled" else "since"
    sources = ", ".join(dict.fromkeys(link(row.source) for row in rows if row.source))
    text = f"- {_subject(first.key, first.scope)}: {linked_value(link, first.path, first.value)}"
    text += f", {word} {first.start}" + (f", from {sources}" if sources else "")
    text += " (a proposal waits)" if first.path in contested else ""
    return text + (" (**needs review**)" if any(row.state == "review" for row in rows) else "")


def linked_value(link: Link, path: str, value: str) -> str:
    """Return the value as a link to its claim, or beside one if a label would change it."""
    value = one_line(value, 120)
    if (text := inline(value)) == value and ">" not in value and "%" not in value:
        return link(path, value)
    return f"{text} ({link(path, 'claim')})"


def _subject(key: str, scope: str) -> str:
    return f"**{inline(key)}**" + (f" in {inline(scope)}" if scope else "")


def _period(judged: JudgedClaim) -> str:
    claim = judged.claim
    dates = {", from": claim.valid_from, " until": claim.valid_until}
    return "".join(f"{word} {times.day(at, claim.periods)}" for word, at in dates.items() if at)


def _section(title: str, entries: Sequence[str], more: int, command: str) -> str:
    rest = ["", f"And {more:,} more: run `{command}`."] if more > 0 else []
    return "\n".join([f"## {title}", "", *entries, *rest]) if entries else ""


def _joined(sections: Sequence[str], otherwise: str) -> str:
    return "\n\n".join(filter(None, sections)) or otherwise
