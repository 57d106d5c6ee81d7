"""A page that still cites a replaced claim, or the passage that backed it."""

from collections.abc import Iterator

from wikiagent.claims.evidence import marks, mentions
from wikiagent.claims.ledger import Ledger
from wikiagent.claims.past import tells_of_past
from wikiagent.claims.repeats import repeating_pages
from wikiagent.claims.state import JudgedClaim, Slot
from wikiagent.markdown.citations import cited_lines
from wikiagent.markdown.escape import one_line
from wikiagent.operations.lint.claim_checks import flagged_slots, ledger_of, quote_claim
from wikiagent.operations.lint.inspection import Inspection
from wikiagent.operations.lint.problem import Problem

_OUTDATED = ("superseded", "retracted", "expired")


def check(run: Inspection) -> Iterator[Problem]:
    ledger, view = ledger_of(run), run.view
    outdated = {
        standing.claim.path: (slot, standing)
        for slot in flagged_slots(run, "ended")
        for standing in slot.history
        if standing.state in _OUTDATED and not (slot.problems or slot.upholders(standing.claim))
    }
    sources = set(filter(None, (ledger.unrestricted_source(s.claim) for _, s in outdated.values())))
    files = [path for s in sources for path in (s.page, *(v.raw for v in s.versions))]
    citing = {p for p in repeating_pages(view, outdated) if "sha256" not in view.meta(p)}
    for edge in (edge for path in (*outdated, *files) for edge in view.links_to(path)):
        if edge.prop == "depends_on" and (dependant := ledger.claim_at(edge.source)):
            if dependant[1].live and edge.dest in outdated:
                slot, premise = outdated[edge.dest]
                message = (
                    f"It rests on {_describe_change(slot, premise)} Confirm it, or replace it."
                )
                yield Problem(edge.source, edge.line, message, premise.claim.id)
        elif view.layout.kind(edge.source) == "page" and not ledger.record_index.is_record(
            edge.source
        ):
            citing.add(edge.source)
    # A source's own page reports what the source said, and so does a page that was replaced.
    for path in citing - {source.page for source in sources}:
        if ledger.relations.state(path) in ("current", "conflict"):
            yield from _citations(ledger, path)


def _citations(ledger: Ledger, path: str) -> Iterator[Problem]:
    """Report a page's lines that cite an outdated claim and do not tell of the change."""
    lines = (ledger.view.text(path) or "").split("\n")
    found = {(mark.lines.first, mark.judged.claim.id): mark for mark in marks(ledger, path)}
    for (line, id), mark in found.items():
        tells_of_change = mark.slot.value and mentions(lines[line - 1], mark.slot.value)
        # A fact with its own dates is still true of its time.
        dated = mark.state == "expired" and mark.judged.end <= mark.judged.claim.recorded
        # So is an entry of a timeline.
        dated = dated or any(c.parts and c.parts.date for c in cited_lines(lines[line - 1]))
        if mark.state not in _OUTDATED or tells_of_change or dated:
            continue
        if not tells_of_past(lines[line - 1], mark.judged, ledger.view.settings.languages):
            message = (
                f"It cites {_describe_change(mark.slot, mark.judged)} Bring the line up to date."
            )
            yield Problem(path, line, message, id)


def _describe_change(slot: Slot, old: JudgedClaim) -> str:
    """Say what the claim was, and what holds now."""
    values = dict.fromkeys(f'"{one_line(s.claim.value, 80)}"' for s in slot.live)
    now = f"it is now {' or '.join(values)}" if values else "nothing holds now"
    return f"{quote_claim(old.claim)}, which is {old.state}: {now}."
