"""Writes the lead: the sentences on what holds now, which come before an answer's passages."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from wikiagent.catalog.dates import Dates
from wikiagent.claims import report
from wikiagent.claims.evidence import mentions
from wikiagent.claims.evidence_date import quote_date
from wikiagent.claims.ledger import Ledger
from wikiagent.claims.record import Address
from wikiagent.claims.relevance import relevant_slots
from wikiagent.claims.report import ClaimInfo, Conflict
from wikiagent.claims.state import Slot
from wikiagent.markdown.escape import one_line
from wikiagent.operations.query.hits import Hit
from wikiagent.search.snippet import matches
from wikiagent.search.terms import ParsedQuery
from wikiagent.text.dates import is_later
from wikiagent.text.scopes import is_relevant
from wikiagent.text.words import split

_OLDER_SHOWN = 3
_VERDICTS = {
    "rejected": "was withdrawn or rejected",
    "superseded": "is superseded",
    "proposed": "is only proposed",
}


@dataclass(frozen=True)
class LeadLine:
    """A sentence, with the claim or the pages that it speaks of."""

    text: str
    claim: ClaimInfo | None = None
    pages: Sequence[str] = ()
    indent: int = 0
    reason_from: str = ""
    """The id of the claim whose reason this gives."""
    evidence: Hit | None = None
    """The statement that it quotes, if that is no claim's."""
    after: Sequence[str] = ()
    """The ids of the claims that this statement is later than."""


@dataclass(frozen=True)
class LeadSection:
    """All that is said of one key or one chain of pages. It is shown whole or not at all."""

    lines: list[LeadLine]
    conflicts: list[Conflict] = field(default_factory=list)
    aside: bool = False
    """Neither the question nor the best passage is about it, so it follows the passages."""


def lead_sections(
    ledger: Ledger,
    request: ParsedQuery,
    hits: Sequence[Hit],
    scope: str | None,
    project: str,
    fitting: Sequence[Hit] = (),
) -> list[LeadSection]:
    """Returns a section for each slot and chain of pages that the question or hits touch.

    `fitting` are claims that answer the question, whatever their keys.
    """
    question = request.text

    def places(hit: Hit) -> list[tuple[str, int, int]]:
        lines = list(enumerate(hit.text.split("\n"), hit.line))
        if hit.state != "current" or ledger.record_index.is_record(hit.path):
            return [(hit.path, hit.line, lines[-1][0])]
        # A claim that merely shares a passage with the answer is beside the point.
        return [(hit.path, number, number) for number, line in lines if matches(request, line)]

    def slots(among: Sequence[Hit]) -> dict[Address, Slot]:
        found = relevant_slots(ledger, question, [place for hit in among for place in places(hit)])
        # A cited source may have a claim on the very subject in a passage that was not cited.
        records = [path for hit in among for path in sorted(ledger.backers(hit.page))]
        on_subject = {
            key: p for p in records if (key := ledger.record_index.key_at(p)) and named(key)
        }
        found += [at[0] for at in map(ledger.claim_at, [*on_subject.values()][:_OLDER_SHOWN]) if at]
        if scope is not None:
            found = [ledger.nearest_slot(slot.address.key, scope) for slot in found]
        return {slot.address: slot for slot in found if slot.problems or has_news(slot)}

    def has_news(slot: Slot) -> bool:
        """Whether there is more to tell than rejected proposals that nobody asked about."""
        return any(s.state != "rejected" or mentions(question, s.claim.value) for s in slot.history)

    def named(key: str) -> bool:
        """Whether the question has the key's last word: "queue" for `fleet/message-queue`."""
        return bool(matches(request, "".join(split(key)[-1:])))

    # A passage that was found by its title or heading was not asked about for its dispute.
    main = slots([h for h in hits[:1] if h.state != "conflict" or matches(request, h.text)])
    main = (slots(fitting) if fitting else {}) | main
    touched = main | slots(hits)
    # What the project has recorded leads, and the same key in another project only follows.
    own = {at.key for at in touched if project and is_relevant(at.scope, project)}
    claimed = [
        replace(
            _slot_section(ledger, slot, question, project),
            aside=(address not in main and not named(address.key))
            or (address.key in own and not is_relevant(address.scope, project)),
        )
        for address, slot in touched.items()
    ]
    pages = list(dict.fromkeys(hit.page for hit in hits))
    chains = [
        replace(each, aside=not any(pages[0] in line.pages for line in each.lines))
        for each in _page_sections(ledger, pages)
    ]
    return sorted(claimed + chains, key=lambda section: section.aside)


def _slot_section(ledger: Ledger, slot: Slot, question: str, project: str) -> LeadSection:
    """Says what a slot's value is, what it replaced, and what is disputed or to come."""
    now = report.answer(ledger, slot)
    name = now.key + (f" in {_spoken(now.scope, project)}" if now.scope else "")
    lines = []
    if now.state == "broken":
        lines.append(LeadLine(f"{name} has no answer, because its records are broken:"))
        lines += [LeadLine(problem, indent=1) for problem in now.problems]
    elif now.state == "conflict":
        lines.append(
            LeadLine(f"{name} is disputed. The sources disagree, and neither side has won:")
        )
        for side in now.claims:
            value = side.value if side.key == now.key else f"{side.key} is {side.value}"
            said = f"{_value(value)}, according to {_source_names(ledger, side)}."
            lines.append(LeadLine(said + _why(ledger, side), side, indent=1))
    elif now.state == "unknown":
        lines.append(LeadLine(" ".join([f"{name} has no value in force.", *now.problems])))
    else:
        first, *others = now.claims
        since = _since(ledger, slot, first)
        since += f", according to {_short(first.said_by).rstrip('.')}" if first.said_by else ""
        lines.append(
            LeadLine(f"{name} is {_value(first.value)}{since}.{_why(ledger, first)}", first)
        )
        lines += [
            LeadLine(f"It is also so according to {_source_names(ledger, c)}.", c, indent=1)
            for c in others[:_OLDER_SHOWN]
        ]
        doubts = [doubt.message for standing in slot.live for doubt in standing.doubts]
        lines += [
            LeadLine(f"This needs review: {doubt}.", indent=1) for doubt in dict.fromkeys(doubts)
        ]

    starts = [claim.start_date for claim in now.claims]
    told = {claim.value for claim in (*now.claims, *now.previous, *now.upcoming)}
    # The question may name a value from further back than the last change.
    asked = {s.claim.value: s for s in slot.history if s.claim.value not in told and not s.live}
    named = [s for value, s in asked.items() if mentions(question, value)]
    for old in now.previous[-_OLDER_SHOWN:]:
        lines.append(_ended_line(ledger, old, direct=now.state != "conflict", then=starts))
    for standing in [] if slot.problems else named[-_OLDER_SHOWN:]:
        old = report.claim(ledger, standing)
        lines.append(_ended_line(ledger, old, direct=False))
    for later in now.upcoming[:_OLDER_SHOWN]:
        when = f"is scheduled from {later.start_date}" if later.state == "scheduled" else ""
        lines.append(
            LeadLine(
                f"{_value(later.value)} {when or 'is proposed, and not in force'}.", later, indent=1
            )
        )
    conflict = report.conflict(ledger, slot)
    if conflict and now.state != "conflict":
        values = " or ".join(dict.fromkeys(_value(claim.value) for claim in conflict.claims))
        lines.append(LeadLine(f"For another period it is disputed: {values}.", indent=1))
    return LeadSection(lines, [conflict] if conflict else [])


def _since(ledger: Ledger, slot: Slot, first: ClaimInfo) -> str:
    """Says since when a value holds. The day on which an older text was quoted is no such day."""
    if not first.start_date:
        return ""
    claim = slot.by_id[first.id].claim
    written = (
        None if claim.valid_from or claim.supersedes else quote_date(Dates(ledger.view), claim)
    )
    if is_later(first.start_date, written):
        return f", written {written} and recorded {first.start_date}"
    return f", since {first.start_date}"


def _ended_line(
    ledger: Ledger, old: ClaimInfo, *, direct: bool, then: Sequence[str | None] = ()
) -> LeadLine:
    """Says how and when an old claim ended. With `direct`, the present value replaced it.

    One that ran out on a day in `then`, when a present value began, was replaced too.
    """
    value, day = _value(old.value), old.end_date
    if old.state != "superseded" and not (old.state == "expired" and day in then):
        how = f"expired on {day}" if old.state == "expired" else f"was {old.state}"
        notes = (f"({note})" for note in old.notes[-1:])
        return LeadLine(" ".join([f"{value} {how}.", *notes]), old, indent=1)
    when = f" on {day}" if day else ""
    text = f"It replaced {value}{when}." if direct else f"{value} was replaced{when}."
    for found in filter(None, map(ledger.claim_by_id, old.superseded_by)):
        if (new := found[1].claim).reason:
            text += f" Reason: {_short(new.reason).rstrip('.')}."
            return LeadLine(text, old, indent=1, reason_from=new.id)
    return LeadLine(text, old, indent=1)


def _page_sections(ledger: Ledger, paths: list[str]) -> list[LeadSection]:
    """Describes the chains and disputes that the cited pages are part of."""
    relations, told, found = ledger.relations, set[str](), []

    def title(path: str) -> str:
        page = ledger.view.page(path)
        return _short(page.title if page else path)

    for path in paths:
        if path in told or ledger.record_index.is_record(path):
            continue
        if rivals := relations.rivals(path):
            lines = [LeadLine("These contradict each other, and neither side has won:")]
            lines += [
                LeadLine(f"{title(side)}.", pages=[side], indent=1) for side in (path, *rivals)
            ]
            reasons = dict.fromkeys(relations.reason(path, rival) for rival in rivals)
            lines += [
                LeadLine(f"Reason: {_short(reason)}", indent=1) for reason in reasons if reason
            ]
            told.update(rivals)
            found.append(LeadSection(lines))
        later = [path, *relations.successors(path)]
        for head in [p for p in later if relations.state(p) in ("current", "conflict")]:
            if head not in told and (older := relations.predecessors(head)):
                word = "Newest" if relations.state(head) == "conflict" else "In force"
                lines = [LeadLine(f"{word}: {title(head)}.", pages=[head])]
                for old in older[: 2 * _OLDER_SHOWN]:
                    by = next(iter(relations.successors(old)), head)
                    how = f"was replaced by {title(by)}" if by != head else "was replaced by it"
                    if relations.state(old) == "rejected":
                        how = "was withdrawn or rejected"
                    lines.append(LeadLine(f"{title(old)} {how}.", pages=[old], indent=1))
                if rest := older[2 * _OLDER_SHOWN :]:
                    lines.append(LeadLine(f"{len(rest)} more came before.", indent=1))
                told.update([head, *older])
                found.append(LeadSection(lines))
        if path not in told and (verdict := _VERDICTS.get(relations.state(path))):
            found.append(
                LeadSection([LeadLine(f"Not in force: {title(path)} {verdict}.", pages=[path])])
            )
    return found


def is_stated(ledger: Ledger, claim: ClaimInfo) -> bool:
    """Tells whether a claim rests only on the note that files it, which has nothing to add."""
    origins = {str(ledger.view.meta(path).get("origin")) for path in claim.sources}
    return origins == {"statement"}


def _why(ledger: Ledger, claim: ClaimInfo) -> str:
    """Gives the reason of a claim that no passage is quoted for, unless a change's line will."""
    told = claim.reason and is_stated(ledger, claim) and not claim.supersedes
    return f" Reason: {_short(claim.reason).rstrip('.')}." if told else ""


def _source_names(ledger: Ledger, claim: ClaimInfo) -> str:
    """Say whose word a claim is. The note that files someone's statement is only that person."""
    if claim.said_by:
        return _short(claim.said_by).rstrip(".")
    cited = (path for path in claim.sources if ledger.view.meta(path).get("origin") != "statement")
    pages = filter(None, map(ledger.view.page, cited))
    return " and ".join(_short(page.title) for page in pages) or claim.by or "an unnamed source"


def _spoken(scope: str, project: str) -> str:
    """Return a folder's scope without its checksum: `thesis` for `thesis-3f2a`.

    Four digits alone may be a year, so they stay unless the question is asked in that scope.
    """
    digits = "" if scope == project else r"(?!\d{4})"
    return re.sub(rf"^([^/]+)-{digits}[0-9a-f]{{4}}(?=/|$)", r"\1", scope)


def _short(text: str) -> str:
    return one_line(text, 300)


def _value(text: str) -> str:
    """Shortens a value, and quotes it if it is a sentence of its own, so that ours still reads."""
    return (
        f"“{_short(text)}”"
        if text.count(" ") > 3 and text.endswith((".", "!", "?"))
        else _short(text)
    )
