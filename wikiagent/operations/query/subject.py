"""Holds recorded claims to the question's subject, and to the time that it asks about."""

import re
from collections.abc import Sequence
from dataclasses import replace

from wikiagent.catalog.sources import source_at
from wikiagent.claims import page, report, times
from wikiagent.claims.evidence import mentions
from wikiagent.claims.ledger import Ledger
from wikiagent.claims.report import ClaimInfo
from wikiagent.claims.state import Clock
from wikiagent.markdown.escape import one_line
from wikiagent.markdown.items import ancestors, items
from wikiagent.operations.query import order
from wikiagent.operations.query.found import coverage, rarest_name
from wikiagent.operations.query.hits import Hit, hit, with_headings
from wikiagent.operations.query.lead import LeadLine, LeadSection
from wikiagent.operations.query.session import Session
from wikiagent.search.filters import Condition, only_claims
from wikiagent.search.question import Asked
from wikiagent.search.statements import Shares, read
from wikiagent.vault.names import stem

_QUOTED = 0.7  # What a word counts for if only a claim's evidence has it.
_AS_GOOD, _ANOTHER_SUBJECT = 0.8, 0.2  # Shares of the best key's fit, and of the question.
_BESIDE_PASSAGES = 0.5  # The share of the best passage's fit that keys need in order to lead.
_LEAST, _ANSWERS = 0.25, 0.55  # The shares of the question to lead by a key, and without one.
_CLAIMS_READ = 6
_LINES_ABOVE = 100
_COMPOUND = r"\b[A-Z]\w*(?:-[A-Z]\w*)+"


def on_subject(
    ledger: Ledger, asked: Asked, sections: Sequence[LeadSection], hits: Sequence[Hit]
) -> list[LeadSection]:
    """Drop the sections about another numbered thing, and set aside those about another name."""
    kept = []
    for section in sections:
        claims = [line.claim for line in section.lines if line.claim]
        pages = [page for line in section.lines for page in line.pages]
        named = "\n".join([*map(_names, claims), *map(stem, pages)]) or section.lines[0].text
        around = "\n".join([named, *(_evidence(ledger, claim) for claim in claims)])
        cited = [with_headings(hit) for hit in hits if hit.page in pages]
        # One sentence can speak of several RFCs, so a key that has a number is about that one.
        texts = [named] if claims and _has_number(claims[0].key) else [around, *cited]
        if not all(
            any(map(each.occurs_in, [*texts, *named.split("\n")])) for each in asked.identifiers
        ):
            is_beside = claims and not _has_number(claims[0].key)
            kept += [replace(section, aside=True)] if is_beside else []
        elif (claims and _is_to_come(ledger, claims)) or (
            (claims or pages) and _is_about_another(asked, "\n".join([around, *cited]), hits)
        ):
            kept.append(replace(section, aside=True))
        else:
            kept.append(section)
    return _without_weak(ledger, asked, kept, hits)


def _without_weak(
    ledger: Ledger, asked: Asked, sections: list[LeadSection], hits: Sequence[Hit]
) -> list[LeadSection]:
    """Set aside the keys that answer much less of the question than others, or than a passage."""
    # What replaces or disputes the best passage leads, whatever words it has.
    in_its_place, leading, least = _in_place_of_best(ledger, hits), {}, _LEAST
    for at, section in enumerate(sections):
        claims = [line.claim for line in section.lines if line.claim]
        if claims and not section.aside and in_its_place.isdisjoint(c.path for c in claims):
            leading[at] = _shares(ledger, asked, claims)
            least = 0 if _has_value(asked, claims) else least
    fit = {at: asked.weight(shares) for at, shares in leading.items()}
    covered: Shares = {}
    kept = []
    for at in sorted(fit, key=lambda at: -fit[at]):
        # A question can have two subjects, and a key can have several scopes.
        new = asked.weight({t: share for t, share in leading[at].items() if t not in covered})
        if fit[at] >= _AS_GOOD * max(fit.values()) or new >= _ANOTHER_SUBJECT:
            kept.append(at)
            covered = leading[at] | covered
    lacks_name = rarest_name(asked) not in (None, *covered) and asked.weight(covered) < 0.5
    if lacks_name or asked.weight(covered) < max(least, _BESIDE_PASSAGES * coverage(asked, hits)):
        kept = []
    weak = fit.keys() - set(kept)
    sections = [replace(s, aside=True) if at in weak else s for at, s in enumerate(sections)]
    return sorted(sections, key=lambda section: section.aside)


def fitting_claims(
    session: Session, asked: Asked, wanted: Sequence[Condition], hits: Sequence[Hit]
) -> list[Hit]:
    """Return the claims whose own words fit a question about as well as any passage does."""
    ledger, request = session.states.ledger, asked.request
    if not ledger.record_index.all_keys():
        return []
    least, fits = max(_ANSWERS, _AS_GOOD * coverage(asked, hits)), {}
    for each in order.best(session, request, [*wanted, only_claims()], _CLAIMS_READ):
        if found := ledger.claim_at(each.piece.page):
            fit = asked.weight(_shares(ledger, asked, [report.claim(ledger, found[1])]))
            fits[each.piece] = fit, each
    best = sorted(fits.values(), key=lambda pair: -pair[0])
    return [
        hit(session.dates, request, e.piece, e.score, e.status)
        for fit, e in best[:2]
        if fit >= least
    ]


def share_answered(
    ledger: Ledger, asked: Asked, sections: Sequence[LeadSection], hits: Sequence[Hit]
) -> float:
    """Return how much of the question the sections that lead answer, from 0 to 1.

    A key's last part names its matter, so a question that has it, or a value, is wholly answered.
    """
    lines = [line for section in sections if not section.aside for line in section.lines]
    claims = [line.claim for line in lines if line.claim]
    is_named = any(read(asked, claim.key.rpartition("/")[2]).shares for claim in claims)
    if is_named or not claims or any(line.pages for line in lines) or _has_value(asked, claims):
        return 1
    replaces_best = not _in_place_of_best(ledger, hits).isdisjoint(c.path for c in claims)
    return 1 if replaces_best else asked.weight(_shares(ledger, asked, claims))


def _has_value(asked: Asked, claims: Sequence[ClaimInfo]) -> bool:
    return any(mentions(asked.request.text, claim.value) for claim in claims)


def _in_place_of_best(ledger: Ledger, hits: Sequence[Hit]) -> set[str]:
    """Return the claims that replace or dispute the best passage."""
    best = [hit for hit in hits if not ledger.record_index.is_record(hit.path)][:1]
    return {path for hit in best for path in (*hit.superseded_by, *hit.contradicted_by)}


def _shares(ledger: Ledger, asked: Asked, claims: Sequence[ClaimInfo]) -> Shares:
    """Return the question's terms in some claims. Those of their evidence count for less."""
    questions = (page.typed(ledger.view.meta(claim.path), "question") for claim in claims)
    named = read(asked, "\n".join([*map(_names, claims), *questions])).shares
    quoted = read(asked, "\n".join(_evidence(ledger, claim) for claim in claims)).shares
    return {term: _QUOTED * share for term, share in quoted.items()} | named


def subject_texts(sections: Sequence[LeadSection]) -> list[str]:
    """Return the words of the sections that lead."""
    lines = [line for section in sections if not section.aside for line in section.lines]
    return [_names(line.claim) if line.claim else line.text for line in lines]


def _names(claim: ClaimInfo) -> str:
    return f"{claim.key} {claim.scope} {claim.value}"


def _is_to_come(ledger: Ledger, claims: list[ClaimInfo]) -> bool:
    """Tell whether a look back goes to before the slot's first claim."""
    return bool(ledger.clock.as_of) and all(claim.state == "scheduled" for claim in claims)


def _has_number(key: str) -> bool:
    return any(map(str.isdigit, key))


def _evidence(ledger: Ledger, claim: ClaimInfo) -> str:
    """Return a claim's quote in its place, its reason, and the pages that it is from or about."""
    linked = [edge.dest for edge in ledger.view.links_from(claim.path) if edge.prop == "about"]
    pages = filter(None, map(ledger.view.page, [*claim.sources, *filter(None, linked)]))
    titles = (page.title for page in pages)
    return "\n".join([*_above(ledger, claim), claim.quote, claim.reason, *titles])


def _above(ledger: Ledger, claim: ClaimInfo) -> list[str]:
    """Return what a claim's quote stands under: its table's header, bullets and headings."""
    source = source_at(ledger.view, claim.sources[0]) if claim.line else None
    text = ledger.unrestricted_text(source.latest.text) if source else None
    if not (text and claim.line):
        return []
    found = items("\n".join(text.lines[max(0, claim.line - _LINES_ABOVE) : claim.line]))
    return [found[at].text for last in found[-1:] for at in ancestors(found, last)]


def _is_about_another(asked: Asked, around: str, hits: Sequence[Hit]) -> bool:
    """Tell whether the question names someone whom the claim does not, while a passage does."""
    for name in re.findall(_COMPOUND, asked.request.text):
        # Half of "Aurora-Lite" names another thing.
        parts = read(asked, name).shares.keys()
        is_known = any(name.lower() in with_headings(hit).lower() for hit in hits)
        if is_known and set() < parts & read(asked, around).shares.keys() < parts:
            return True
    names = set(asked.named_terms)
    if not names or not names.isdisjoint(read(asked, around).shares):
        return False
    # A name that is only the project's comes with no passage that has the rest of the question.
    unknown = any(not asked.request.terms[name].found for name in names)
    readings = (read(asked, f"{hit.title}\n{hit.text}").shares for hit in hits)
    return unknown or any(names <= each.keys() and asked.weight(each) > 0.75 for each in readings)


def with_past_value(ledger: Ledger, asked: Asked, section: LeadSection) -> LeadSection:
    """Open a slot's section with what it was in the period that the question names."""
    claim = next((line.claim for line in section.lines if line.claim), None)
    if not claim or not asked.period or section.aside:
        return section
    clock = Clock(ledger.clock.now, times.end_of(asked.period))
    then = Ledger(ledger.view, clock, ledger.record_index).exact_slot(claim.key, claim.scope)
    now = ledger.exact_slot(claim.key, claim.scope)
    if then.state not in ("current", "review") or now.problems:
        return section
    held = now.by_id[then.live[0].claim.id]
    if held.live:
        return section
    when = "On" if len(asked.period) == len("2026-03-04") else "At the end of"
    text = f"{when} {asked.period}, {claim.key} was {one_line(held.claim.value, 300)}."
    return replace(section, lines=[LeadLine(text, report.claim(ledger, held)), *section.lines])
