"""Finds the claims that a file's lines back or cite, and from them the state of a passage."""

import re
from dataclasses import dataclass
from typing import Any

from wikiagent.catalog.sources import is_outdated_copy, source_at
from wikiagent.claims import page
from wikiagent.claims.keys import fold, identity, words
from wikiagent.claims.ledger import Ledger
from wikiagent.claims.quotes import Lines, Quotable, bare
from wikiagent.claims.record_index import PAGE_RELATIONS
from wikiagent.claims.relations import page_of
from wikiagent.claims.state import JudgedClaim, Slot
from wikiagent.claims.state_types import PassageState
from wikiagent.markdown.citations import NOW, cited_places, without_origin
from wikiagent.markdown.escape import unescape
from wikiagent.markdown.sections import blanked
from wikiagent.text.scopes import are_related
from wikiagent.text.scripts import UNSPACED_OR_HANGUL
from wikiagent.vault.names import stem

# The first of these that any claim in a passage has is the passage's state.
_WORST_FIRST: tuple[PassageState, ...] = (
    "conflict", "superseded", "retracted", "expired", "review", "rejected", "proposed", "scheduled",
)  # fmt: skip
_END = 2**31


@dataclass(frozen=True)
class Mark:
    """Lines that say what a claim says."""

    lines: Lines
    slot: Slot
    judged: JudgedClaim

    @property
    def state(self) -> PassageState:
        """The claim's state or, if it was superseded by a restatement, that of the restatement."""
        judged = self.judged
        if self.slot.problems:
            return "review"
        if judged.live or not (upholders := self.slot.upholders(judged.claim)):
            return judged.state
        return upholders[-1].state if judged.state == "superseded" else judged.state


def state_of(ledger: Ledger, path: str, first: int = 1, last: int | None = None) -> PassageState:
    """The state of lines `first` to `last` of a page, a raw file or a source's text."""
    if found := ledger.claim_at(path):
        return "review" if found[0].problems else found[1].state
    if ledger.record_index.is_record(path):
        proposal = next((p for p in ledger.relations.proposals if p.path == path), None)
        if proposal:
            return "current" if proposal.state == "accepted" else proposal.state
        return "current" if path in ledger.record_index.relation_records() else "review"
    owner = page_of(ledger.view, path)
    state = ledger.relations.state(owner)
    if state not in ("current", "conflict"):
        return state
    if is_outdated_copy(ledger.view, owner):
        return "superseded"
    source = source_at(ledger.view, owner) if owner != path else None
    if source and path not in (source.latest.raw, source.latest.text):
        return "superseded"
    states = {state, *(mark.state for mark in marks(ledger, path, first, last or first))}
    return next((each for each in _WORST_FIRST if each in states), "current")


def marks(ledger: Ledger, path: str, first: int = 1, last: int = _END) -> list[Mark]:
    """The claims that these lines back, repeat or cite, in the order of the lines."""
    if last < 1:
        return []
    if ledger.record_index.is_record(path):
        found = ledger.claim_at(path)
        return [Mark(Lines(1, 1), *found)] if found else []
    owner = page_of(ledger.view, path)
    if owner != path:
        marked = _in_source(ledger, owner, path, first, last)
    elif ledger.view.layout.kind(path) == "page":
        marked = _in_page(ledger, path, first, last)
        marked += _repeated(ledger, path, marked)
        # The block of what holds names old values only to say that they were replaced.
        own = blanked(next(ledger.view.texts([path])), NOW).split("\n") if marked else []
        marked = [mark for mark in marked if own[mark.lines.first - 1]]
    else:
        marked = []
    within = [mark for mark in marked if mark.lines.first <= last and first <= mark.lines.last]
    return sorted(within, key=lambda mark: (mark.lines, mark.judged.claim.recorded))


def mentions(text: str, value: str) -> bool:
    """Whether the text has the value as whole words, whatever its case and spacing."""
    pattern = r"\s*".join(map(re.escape, value.split()))
    # Chinese and Japanese put no space around a word.
    edge = rf"[^\W{UNSPACED_OR_HANGUL}]"
    return bool(re.search(rf"(?<!{edge}){pattern}(?!{edge}|[.:]\d)", text, re.IGNORECASE))


def _in_source(ledger: Ledger, owner: str, path: str, first: int, last: int) -> list[Mark]:
    """Mark the lines of a source that its claims quote, or that hold an unquoted claim's value."""
    source = source_at(ledger.view, owner)
    backers = ledger.backers(owner)
    versions = [v for v in source.versions if path in (v.raw, v.text)] if source else []
    if not (backers and versions and (text := ledger.unrestricted_text(versions[-1].text))):
        return []
    found = []
    for record, meta in backers.items():
        quote, value = page.text(meta, "quote"), page.text(meta, "value")
        places = [p for p in text.find_all(quote) if p.first <= last and first <= p.last]
        if value.strip() and not quote:
            window = enumerate(text.lines[first - 1 : last], first)
            places = [Lines(n, n) for n, line in window if mentions(line, value)]
        if places and (claim := ledger.claim_at(record)):
            found += [Mark(place, *claim) for place in places]
    return found


def _in_page(ledger: Ledger, path: str, first: int, last: int) -> list[Mark]:
    """Mark the lines of a page that link a claim, or repeat one from a source it cites."""
    view = ledger.view
    found, cited = [], {path: set[int]()} if source_at(view, path) else {}
    listed = set[str]()
    for edge in view.links_from(path):
        if not edge.dest or edge.dest == path:
            continue
        if ledger.record_index.is_record(edge.dest):
            if first <= edge.line <= last and (claim := ledger.claim_at(edge.dest)):
                found.append(Mark(Lines(edge.line, edge.line), *claim))
        elif (owner := page_of(view, edge.dest)) in cited or source_at(view, owner):
            cited.setdefault(owner, set()).update([] if edge.prop else [edge.line])
            listed.update([owner] if edge.prop and edge.prop not in PAGE_RELATIONS else [])
    if not any(map(ledger.backers, cited)):
        return found
    text = Quotable(unescape(view.text(path) or ""))
    linking = set[int]().union(*cited.values(), (e.line for e in view.links_from(path) if e.prop))
    for owner, numbers in cited.items():
        citing = {n: text.lines[n - 1] for n in numbers if first <= n <= last}
        for record, meta in ledger.backers(owner).items():
            quote, value = page.text(meta, "quote"), page.text(meta, "value")
            # A word or two, found on a page that merely links the source, proves nothing.
            places = set(text.find_all(quote) if owner == path or len(bare(quote)) >= 12 else ())
            named = [n for n, line in citing.items() if value.strip() and _says(line, value)]
            if named and not any(map(str.isalpha, value)):
                named = [n for n in named if _is_on_the_matter(ledger, owner, citing[n], meta)]
            # A page that lists the source draws on it wherever a line names no other.
            if owner in listed and fold(value) != fold(stem(path)):
                window = enumerate(text.lines[first - 1 : last], first)
                named += [n for n, line in window if n not in linking and _retells(line, meta)]
            if (places or named) and (claim := ledger.claim_at(record)):
                now = claim[0].value
                # A line that also has the new value tells of the change, and is not outdated.
                told = (n for n in named if now and _says(text.lines[n - 1], now))
                fresh = set(named) - (set() if claim[1].live else set(told))
                places |= {Lines(n, n) for n in fresh if not any(a <= n <= b for a, b in places)}
                found += [Mark(place, *claim) for place in places]
    return found


def _repeated(ledger: Ledger, path: str, marked: list[Mark]) -> list[Mark]:
    """Mark the lines that repeat a replaced or retracted claim's quote, whatever the page links."""
    text, about = next(ledger.view.texts([path])), ledger.view.page(path)
    claims = list(filter(None, map(ledger.claim_at, ledger.quotes.within(text))))
    # The same words may also back a claim that holds, in another scope or under another key.
    upheld = {
        (bare(s.claim.quote), fold(s.claim.value)) for at, s in claims if s.live and not at.problems
    }
    found, quotable = [], Quotable(unescape(text) if claims else "")
    for slot, judged in claims:
        claim = judged.claim
        ended = judged.state in ("superseded", "retracted") and not slot.upholders(claim)
        if not (ended or slot.problems):
            continue
        related = are_related(identity(about.scope if about else ""), identity(claim.scope))
        if not related or (bare(claim.quote), fold(claim.value)) in upheld:
            continue
        known = [mark.lines for mark in marked if mark.judged.claim.id == claim.id]
        quote = unescape(claim.quote).rstrip(".。")
        for place in quotable.find_all(quote):
            words = " ".join(quotable.lines[place.first - 1 : place.last])
            # "The limit is 5" is not in "The limit is 50".
            if mentions(words, quote) and not any(a <= place.first <= b for a, b in known):
                found.append(Mark(place, slot, judged))
    return found


def _retells(line: str, meta: dict[str, Any]) -> bool:
    """Whether a line has a claim's value, and another word of its key or its quote."""
    value = page.text(meta, "value")
    if len(value.strip()) < 3 or not mentions(line, value):
        return False
    topic = [word for word in words(page.text(meta, "key")) if len(word) > 2]
    topic += [word for word in words(page.text(meta, "quote")) if len(word) > 5]
    # Five letters stand for a word in any inflection.
    said = {word[:5] for word in words(line)} - {word[:5] for word in words(value)}
    return any(word[:5] in said for word in topic)


def _is_on_the_matter(ledger: Ledger, owner: str, line: str, meta: dict[str, Any]) -> bool:
    """Whether a line with a claim's bare number means it. `27` is in every line on release 27."""
    source, places = source_at(ledger.view, owner), [at for _, at in cited_places(line) if at]
    text = source and places and ledger.unrestricted_text(source.latest.text)
    if not (text and (quoted := text.find_all(page.text(meta, "quote")))):
        return True
    attribute = {word[:5] for word in words(page.text(meta, "key").rpartition("/")[2])}
    is_there = any(each.first <= at <= each.last for each in quoted for at in places)
    return is_there or attribute <= {word[:5] for word in words(without_origin(line))}


def _says(line: str, value: str) -> bool:
    """Whether a line has the value, apart from the names of its sources."""
    return mentions(without_origin(line), value)
