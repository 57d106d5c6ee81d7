"""Turns verdicts into ordinary claims and dismissals, and collects every fault."""

from dataclasses import dataclass, field, replace

from wikiagent.catalog import dismissals
from wikiagent.claims import dated, keys, times
from wikiagent.claims.draft import ClaimDraft, Drafted, Drafter
from wikiagent.claims.open_slot import OpenSlot
from wikiagent.claims.quotes import Quotable
from wikiagent.claims.record import Claim, agree
from wikiagent.claims.state_types import LIVE
from wikiagent.errors import WikiError
from wikiagent.markdown.escape import one_line
from wikiagent.operations.ingest.apply import AppliedClaim, add_extracted
from wikiagent.operations.ingest.plan.checker import SHORTEST_QUOTE, Checker
from wikiagent.operations.ingest.reconcile.schema import Kind, PairVerdict
from wikiagent.reconcile.items import differing_figures
from wikiagent.reconcile.pairs import Pairs
from wikiagent.reconcile.sides import Side, without_marker
from wikiagent.sources.notes import notes
from wikiagent.text.values import figures
from wikiagent.vault.access import Level
from wikiagent.write import access_check

_LONGEST_QUOTE, _LINES_ABOVE = 1500, 12


@dataclass(frozen=True)
class JudgedPair:
    item: str
    other: str
    verdict: Kind
    outcome: str
    """`replaced`, `proposed`, `history`, `conflict`, `corroborated`, `dismissed` or `unchanged`."""
    claims: list[AppliedClaim] = field(default_factory=list)
    """Those that it recorded."""
    reason: str = ""
    """Why it is `unchanged`."""


class _Fault(WikiError):
    """A fault in one field of a verdict."""

    def __init__(self, name: str, code: str, message: str) -> None:
        super().__init__(code, message)
        self.name = name


class Recorder:
    """Records verdicts in a change. Drop the change if its checker has faults."""

    def __init__(self, checker: Checker, *, by_person: bool = False) -> None:
        """A person's verdict needs no acceptance."""
        self._checker, self._change, self._by_person = checker, checker.change, by_person
        self._drafter = Drafter(checker.change)
        self._pairs = Pairs(self._drafter.ledger)
        self._known_keys = self._drafter.ledger.all_keys()
        self._made: dict[str, list[str]] = {}
        """By a side's id, the claims that were drafted from it."""
        self._added: list[AppliedClaim] = []
        self._given: dict[frozenset[str], Kind] = {}
        self.dismissals: dict[str, str] = {}

    def record(self, at: str, verdict: PairVerdict) -> list[JudgedPair]:
        """Check one verdict, and draft what it asks for."""
        texts = (verdict.key, verdict.value, verdict.other_value, verdict.reason)
        self._checker.check_secrets(at, "\n".join(filter(None, texts)))
        passage = self._side(f"{at}.item", verdict.item)
        others = [self._side(f"{at}.other", id) for id in verdict.others]
        done = []
        for other in filter(None, others) if passage else ():
            assert passage
            self._added = []
            try:
                outcome = self._judge(at, verdict, passage, other)
            except WikiError as error:
                name = f".{error.name}" if isinstance(error, _Fault) else ""
                if error.message:
                    self._checker.add_fault(at + name, error.code, error.message)
            else:
                why = self._why_unchanged(verdict, passage, other) if outcome == "unchanged" else ""
                ids = passage.id, other.id
                done.append(JudgedPair(*ids, verdict.verdict, outcome, self._added, why))
        return done

    def write(self) -> list[str]:
        """Put the claims and dismissals into the change, and return the dismissals' paths."""
        self._drafter.write(notes(self._change))
        for name, why in self.dismissals.items():
            dismissals.dismiss(self._change, name, why)
        return [f"{dismissals.FOLDER}/{name}" for name in self.dismissals]

    def _side(self, at: str, id: str) -> Side | None:
        if not (side := self._pairs.named(id.strip())):
            message = (
                f"No passage has the id {one_line(id, 40)!r}, or its text or date has changed."
            )
            self._checker.add_fault(at, "unknown-item", f"{message} Run `wiki reconcile` again.")
        return side

    def _judge(self, at: str, verdict: PairVerdict, passage: Side, other: Side) -> str:
        self._check_pair(verdict, passage, other)
        own = self._draft(at, verdict, passage, verdict.quote, "quote")
        theirs = self._draft(at, verdict, other, verdict.other_quote, "other_quote")
        if not (own and theirs):
            raise WikiError("bad-quote", "")
        if verdict.verdict == "both-hold":
            return self._dismiss(passage, other, "both-hold")
        if verdict.verdict == "same":
            return self._corroborate(verdict, (passage, own), (other, theirs))
        key = verdict.key or self._only_key(passage, other)
        if not key:
            raise _Fault(
                "key", "empty", "Give the question that both answer, as subject/attribute."
            )
        scope = other.claim.scope if other.claim else own.scope
        slot = self._drafter.open(keys.checked(key, "key"), scope)
        own = self._valued(
            replace(own, key=key, scope=scope), slot, passage, verdict.value, "value"
        )
        theirs = replace(theirs, key=key, scope=scope)
        theirs = self._valued(theirs, slot, other, verdict.other_value, "other_value")
        if agree(*map(self._drafter.checked, (own, theirs))):
            raise _Fault("value", "same-value", "The two values agree. Is the verdict `same`?")
        if verdict.verdict == "conflicts":
            outcome = self._dispute(slot, (other, theirs), (passage, own))
        elif verdict.holds in (passage.id, "item", "passage"):
            outcome = self._replace(slot, passage, own, other, theirs)
        elif verdict.holds in (other.id, "other"):
            outcome = self._replace(slot, other, theirs, passage, own)
        else:
            message = f"Name the side that holds now: {passage.id} or {other.id}."
            raise _Fault("holds", "no-winner", message)
        if not all(
            side.path != side.page and self._claim_of(slot, side) for side in (passage, other)
        ):
            # No pair of claims shows that this one was judged.
            self._dismiss(passage, other, verdict.verdict)
        return outcome

    def _why_unchanged(self, verdict: PairVerdict, *sides: Side) -> str:
        if verdict.verdict != "both-hold" and (key := verdict.key or self._only_key(*sides)):
            return f"What both say is already recorded under {key}."
        return "This pair already has a verdict."

    def _check_pair(self, verdict: PairVerdict, passage: Side, other: Side) -> None:
        if passage.id == other.id or passage.claim:
            raise _Fault("item", "unknown-item", "Name an item, and one of its others as `other`.")
        if other.claim and not (self._pairs.ledger.claim_by_id(other.claim.id) or [])[1].live:
            message = f"The claim {other.id} no longer holds. Run `wiki reconcile` again."
            raise _Fault("other", "stale", message)
        if not self._pairs.may_compare(passage, other):
            message = "The two are not in one scope, or are for different readers."
            raise _Fault("other", "denied", message)
        earlier = self._given.setdefault(frozenset((passage.id, other.id)), verdict.verdict)
        if earlier != verdict.verdict and {earlier, verdict.verdict} & {"both-hold", "same"}:
            raise _Fault("verdict", "twice", f"This pair is also given `{earlier}`. Keep one.")

    def _draft(
        self, at: str, verdict: PairVerdict, side: Side, quote: str | None, name: str
    ) -> ClaimDraft | None:
        """Return what a claim from this side would rest on, or None after a fault in its quote."""
        page = self._change.view.page(side.page)
        assert page
        is_source = side.path != side.page
        source = self._checker.source_text(side.page) if is_source else None
        if quote and not Quotable(self._with_subject(side)).find(quote):
            if not source or self._checker.check_quote(f"{at}.{name}", quote, source):
                message = f'"{one_line(quote, 100)}" is not in the passage {side.id}.'
                self._checker.add_fault(f"{at}.{name}", "bad-quote", message)
            return None
        draft = ClaimDraft(
            "", "", scope=page.scope, decision=verdict.decision, reason=verdict.reason or ""
        )
        if verdict.about and source and verdict.verdict != "both-hold":
            about = self._checker.resolve_link(f"{at}.about", verdict.about, source)
            draft = replace(draft, about=[about] if about else [])
        if not source:
            # A page is no evidence, so the claim is the actor's report of what it says.
            said = f"“{one_line(quote or side.words, 300)}” {draft.reason}".strip()
            return replace(draft, said_by=f"the page {side.title}"[:200], reason=said)
        quote = (quote or without_marker(side.text))[:_LONGEST_QUOTE]
        # "Accepted." alone would also back every other line that says so.
        for longer in (self._with_subject(side, up) for up in range(_LINES_ABOVE + 1)):
            is_own = len(source.quotable.find_all(quote, limit=2)) == 1
            if (is_own and len(quote.encode()) >= SHORTEST_QUOTE) or len(longer) > _LONGEST_QUOTE:
                break
            quote = longer
        return replace(draft, source=side.page, quote=quote)

    def _with_subject(self, side: Side, lines: int = _LINES_ABOVE) -> str:
        """Return a side's lines, with up to so many before them."""
        if side.claim:
            return side.text
        rows = self._pairs.statements(side.page).text.split("\n", side.last_line)
        return "\n".join(rows[max(0, side.line - 1 - lines) : side.last_line]).strip()

    def _backed(self, side: Side) -> list[Claim]:
        """Return the claims that a side backs, with those that were just drafted from it."""
        made = [self._drafter.find(id)[1] for id in self._made.get(side.id, ())]
        return [*(claim for _, claim in self._pairs.backed(side)), *made]

    def _only_key(self, *sides: Side) -> str | None:
        found = {claim.key for side in sides for claim in self._backed(side)}
        return found.pop() if len(found) == 1 else None

    def _claim_of(self, slot: OpenSlot, side: Side) -> Claim | None:
        """Return the claim of this slot that a side backs, a live one if it backs several."""
        own = [c for c in self._backed(side) if slot.states.get(c.id) not in (None, "retracted")]
        own = [claim for claim in own if slot.states[claim.id] != "rejected"]
        return max(own, key=lambda c: (slot.states[c.id] in LIVE, c.recorded), default=None)

    def _valued(
        self, draft: ClaimDraft, slot: OpenSlot, side: Side, value: str | None, name: str
    ) -> ClaimDraft:
        """Give a draft its value. A side that backs a claim of the slot has that claim's."""
        if claim := self._claim_of(slot, side):
            if value and not agree(claim, self._drafter.checked(replace(draft, value=value))):
                message = f'{side.id} backs "{one_line(claim.value, 80)}". Give that, or no {name}.'
                raise _Fault(name, "other-value", message)
            return replace(draft, value=claim.value)
        if not (value or "").strip():
            raise _Fault(name, "empty", f"Give the short answer of {side.id}.")
        return replace(draft, value=value or "")

    def _dismiss(self, passage: Side, other: Side, why: str) -> str:
        view = self._change.view
        pages = (passage.page, other.claim.path if other.claim else other.page)
        least = Level.WRITE if why in ("both-hold", "same") else Level.PROPOSE
        if any(access_check.level(view, page) < least for page in pages):
            if least == Level.PROPOSE:
                return "unchanged"
            message = f"{view.vault.actor} may not change these pages. See [access] in wiki.toml."
            raise _Fault("verdict", "denied", message)
        if self._pairs.is_judged(passage, other):
            return "unchanged"
        self.dismissals |= dict.fromkeys(sorted(self._pairs.names(passage, other)), why)
        return "dismissed"

    def _corroborate(self, verdict: PairVerdict, *sides: tuple[Side, ClaimDraft]) -> str:
        """Add the other side's evidence to the claim that one side backs, if there is one."""
        (passage, _), (other, _) = sides
        languages, outcome = self._change.settings.languages, ""
        wanted = self._drafter.ledger.address(verdict.key).key if verdict.key else None
        for (backer, _), (side, draft) in (sides, sides[::-1]):
            live = [c for c in self._backed(backer) if self._drafter.find(c.id)[0].is_live(c.id)]
            live = [claim for claim in live if wanted in (None, keys.identity(claim.key))]
            if len({claim.key for claim in live}) != 1:
                continue
            claim = live[-1]
            said, given = (set(figures(t, languages)) for t in (claim.value, side.unnumbered))
            if {kind for kind, _ in said - given} & {kind for kind, _ in given - said}:
                raise _changed_figure(f'{claim.key} is "{one_line(claim.value, 60)}"', side)
            outcome = outcome or "unchanged"
            if not self._claim_of(self._drafter.find(claim.id)[0], side):
                draft = replace(draft, key=claim.key, scope=claim.scope, value=claim.value)
                done = self._add(side, replace(draft, decision=claim.type == "decision"))
                outcome = "proposed" if done.state == "proposed" else done.outcome
        if not outcome and (changed := differing_figures(passage, other, languages)):
            raise _changed_figure(f"{passage.id} has {changed[0][0]}", other)
        dismissed = "" if outcome == "proposed" else self._dismiss(passage, other, "same")
        return outcome or dismissed

    def _dispute(self, slot: OpenSlot, *sides: tuple[Side, ClaimDraft]) -> str:
        """Put both values in force from now on, whatever their dates."""
        for side, _ in sides:
            if (claim := self._claim_of(slot, side)) and slot.states[claim.id] not in (
                *LIVE,
                "proposed",
            ):
                message = f"{side.id} backs {claim.id}, which is {slot.states[claim.id]} already."
                raise _Fault("verdict", "stale", f"{message} Say `replaces`, or leave it out.")
        done = [self._add(side, draft) for side, draft in sides if not self._claim_of(slot, side)]
        if any(each.state == "proposed" for each in done):
            return "proposed"
        return "conflict" if self._added else "unchanged"

    def _replace(
        self, slot: OpenSlot, new: Side, newer: ClaimDraft, old: Side, older: ClaimDraft
    ) -> str:
        successor, former = self._claim_of(slot, new), self._claim_of(slot, old)
        live = slot.live_at(self._drafter.ledger.clock.now)
        if not (live or former or successor):
            former = self._drafter.find(self._add(old, replace(older, valid_from=old.date)).id)[1]
            live = [former]
        said = self._drafter.checked(newer)
        outcome = "unchanged"
        is_past = successor and slot.states[successor.id] in ("superseded", "expired")
        if live and all(agree(claim, said) for claim in live):
            if not successor:
                outcome = self._add(new, newer).outcome
            successor = successor if is_past else live[0]
        elif not is_past or former in live:
            waits = former and slot.states[former.id] == "proposed"
            done = self._succeed(slot, new, newer, [former] if former and waits else live)
            successor = self._drafter.find(done.id)[1]
            if done.outcome != "unchanged" or done.state == "proposed":
                outcome = "proposed" if done.state == "proposed" else "replaced"
        assert successor
        if not former and slot.states[successor.id] != "proposed":
            self._add(old, replace(older, valid_from=old.date, replaced_by=successor.id))
            outcome = "replaced" if outcome == "replaced" else "history"
        return outcome

    def _succeed(self, slot: OpenSlot, new: Side, draft: ClaimDraft, held: list[Claim]) -> Drafted:
        """Draft the successor of some claims, as a proposal unless it may replace them at once."""
        made = {id for ids in self._made.values() for id in ids}
        in_force = [claim for claim in held if claim.id not in made]
        ledger, waits = self._drafter.ledger, any(slot.states[c.id] == "proposed" for c in held)
        lands = not in_force or self._by_person or dated.may_replace(ledger, new.date, in_force)
        # A start before theirs would put it first in the history.
        begun = [c.valid_from or "" if waits else slot.began(c.id) for c in held]
        fits = new.date and all(start <= times.start_of(new.date) for start in begun)
        draft = replace(
            draft,
            valid_from=new.date if fits else None,
            supersedes=[claim.id for claim in held],
            proposed=waits or not lands,
        )
        return self._add(new, draft, deliberate=True)

    def _add(self, side: Side, draft: ClaimDraft, *, deliberate: bool = False) -> Drafted:
        drafter = self._drafter
        done = add_extracted(drafter, draft) if draft.proposed or not deliberate else None
        done = done or drafter.add(draft)
        claim = drafter.find(done.id)[1]
        if done.outcome != "unchanged":
            self._made.setdefault(side.id, []).append(done.id)
            key, known = done.address.key, self._known_keys
            similar = [] if key in known else keys.similar(key, known)
            said = (claim.id, claim.path, claim.key, claim.value, done.outcome, done.state)
            self._added.append(AppliedClaim(*said, list(claim.supersedes), similar))
        return done


def _changed_figure(said: str, side: Side) -> _Fault:
    message = f"{said}, and {side.id} gives another figure, so they are not the same."
    return _Fault("verdict", "other-value", f"{message} Choose one of the other verdicts.")
