"""Checks a slot against what lies outside it: its claims' sources, premises and rivals."""

from wikiagent.catalog.sources import REREAD
from wikiagent.claims.page import statement, text
from wikiagent.claims.premises import Premises
from wikiagent.claims.record import Claim, agree
from wikiagent.claims.state import Breakage, Doubt, JudgedClaim, Slot, amended, missing
from wikiagent.claims.unrestricted import UnrestrictedLedger
from wikiagent.markdown.escape import one_line
from wikiagent.vault.names import stem


class Doubts:
    """Finds the reasons to doubt live claims. It remembers which premises it has followed."""

    def __init__(self, ledger: UnrestrictedLedger) -> None:
        self._ledger = ledger
        self._premises = Premises(ledger)
        # For each claim whose premises were followed: whether any of them has changed.
        self._followed: dict[str, bool] = {}

    def amend(self, slot: Slot) -> Slot:
        """Return the slot with the doubts, rivals and broken links found outside it."""
        doubts, rivals = {}, {}
        problems: list[Breakage] = []
        for judged in slot.history:
            claim = judged.claim
            # What a replaced claim rested on no longer matters, so it may be removed.
            named = [("depends_on", i) for i in claim.depends_on if judged.live]
            named += [("contradicts", i) for i in claim.contradicts if claim.seal]
            problems += [
                missing(claim.path, relation, i)
                for relation, i in named
                if i not in slot.by_id
                and i not in self._ledger.withheld
                and not self._ledger.record_index.key_of_id(i)
            ]
            if judged.live:
                problems += self._moved_successors(slot, claim)
                if found := [*self._source_doubts(claim), *self._premise_doubts(claim)]:
                    doubts[claim.id] = found
                if against := self._rivals(slot, claim):
                    rivals[claim.id] = against
        slot = amended(slot, doubts, rivals, problems) if doubts or rivals or problems else slot
        return self._premises.amend(slot)

    def _moved_successors(self, slot: Slot, claim: Claim) -> list[Breakage]:
        """Report each successor of the claim that is now in another slot.

        Editing a successor's key or scope must not quietly bring the old value back.
        """
        record_index, (key, scope) = self._ledger.record_index, slot.address
        edges = self._ledger.view.whole.links_to(claim.path, ("supersedes", "retracts"))
        if not (acts := {e.source: e.prop for e in edges if record_index.key_at(e.source)}):
            return []
        paths = acts.keys() - {record.path for record in record_index.records(key)[scope]}
        return [
            Breakage(path, f"{acts[path]} {claim.id} from another slot; put its key and scope back")
            for path in sorted(paths)
            if record_index.meta(path).get("seal")
        ]

    def _source_doubts(self, claim: Claim) -> list[Doubt]:
        ledger = self._ledger
        if ledger.clock.known_at:
            return []
        if not (source := ledger.unrestricted_source(claim)):
            return [Doubt("source", "its source is no longer in the vault")]
        name = "" if ledger.view.hides(source.page) else f" {stem(source.page)}"
        if (state := ledger.relations.state(source.page)) in ("superseded", "rejected"):
            return [Doubt("source", f"its source{name} is {state}")]
        if source.latest.sha256 == claim.source_sha256:
            if claim.recorded >= text(ledger.view.whole.meta(source.page), REREAD):
                return []
            now = ledger.unrestricted_text(source.latest.text)
            if now and now.find(claim.quote or claim.value):
                return []
            lacks = "the quoted words" if claim.quote else "this value"
            return [Doubt("source", f"its source{name} was read again, and lacks {lacks}")]
        if not claim.quote:
            return [Doubt("source", f"its source{name} has a new version")]
        if (latest := ledger.unrestricted_text(source.latest.text)) and latest.find(claim.quote):
            return []
        return [Doubt("source", f"the new version of its source{name} drops the quoted words")]

    def _rivals(self, slot: Slot, claim: Claim) -> list[str]:
        """Live claims of other slots that this one contradicts, whichever of them says so."""
        ledger, own = self._ledger, slot.by_id
        named = filter(
            None, (ledger.unrestricted_claim(i) for i in claim.contradicts if i not in own)
        )
        rivals = [s.claim.id for other, rival in named for s in other.upholders(rival.claim)]
        # A restatement names no rival, but the rival still names the claim that it restates.
        earlier = (s.claim for s in slot.history if s.claim.contradicts)
        alike = [c for c in earlier if agree(c, claim) and {*c.contradicts} - own.keys()]
        for each in (claim, *alike):
            for edge in ledger.view.whole.links_to(each.path, ("contradicts",)):
                id = text(ledger.view.whole.meta(edge.source), "id")
                found = ledger.unrestricted_claim(id) if id and id not in own else None
                if found and found[1].live and each.id in found[1].claim.contradicts:
                    rivals.append(id)
        return list(dict.fromkeys(rivals))

    def _premise_doubts(self, claim: Claim) -> list[Doubt]:
        doubts = []
        if any(id in self._ledger.withheld for id in claim.depends_on):
            doubts.append(Doubt("premise", "one of its premises is a withheld record"))
        if any(id in self._ledger.withheld for id in claim.contradicts):
            doubts.append(Doubt("record", "it is disputed by a withheld record"))
        for slot, premise in filter(None, map(self._ledger.unrestricted_claim, claim.depends_on)):
            change = self._describe_change(claim, slot, premise)
            if not change and any(
                self._rests_on_change(s.claim) for s in _live_forms(slot, premise)
            ):
                change = "needs review"
            if change and self._ledger.view.hides_any(
                judged.claim.path for judged in (premise, *slot.live)
            ):
                doubts.append(Doubt("premise", "one of its premises has changed"))
            elif change:
                said = statement(premise.claim.key, premise.claim.scope, premise.claim.value)
                doubts.append(Doubt("premise", f'its premise "{one_line(said, 120)}" {change}'))
        return doubts

    def _describe_change(self, dependant: Claim, slot: Slot, premise: JudgedClaim) -> str:
        """Say what has happened to the premise itself, or return "" if it still holds."""
        if slot.problems:
            return "is in a broken slot"
        if forms := _live_forms(slot, premise):
            if any(s.state == "conflict" or self._rivals(slot, s.claim) for s in forms):
                return "is disputed"
            return (
                "needs review"
                if any(s.doubts or self._source_doubts(s.claim) for s in forms)
                else ""
            )
        # A premise may be about the future, or about a time that was already over.
        over = premise.state == "expired" and premise.end <= dependant.recorded
        if over or premise.state == "scheduled":
            return ""
        if premise.state == "superseded" and slot.value is not None:
            return f'was replaced by "{one_line(slot.value, 80)}"'
        return f"is {premise.state}"

    def _rests_on_change(self, start: Claim) -> bool:
        """Whether any premise below this claim changed. It loops, since chains have no limit."""
        reached_from: dict[str, str | None] = {start.id: None}
        pending = [start]
        while pending:
            claim = pending.pop()
            if self._followed.get(claim.id) is False:
                continue
            premises = list(filter(None, map(self._ledger.unrestricted_claim, claim.depends_on)))
            lost = len(premises) < len(claim.depends_on)
            if (
                claim.id in self._followed
                or lost
                or any(self._describe_change(claim, *p) for p in premises)
            ):
                id: str | None = claim.id
                while id:
                    self._followed[id], id = True, reached_from[id]
                return True
            for form in (s.claim for premise in premises for s in _live_forms(*premise)):
                if form.id not in reached_from:
                    reached_from[form.id] = claim.id
                    pending.append(form)
        self._followed |= dict.fromkeys(reached_from, False)
        return False


def _live_forms(slot: Slot, premise: JudgedClaim) -> list[JudgedClaim]:
    """The premise while it is live, else whatever restates it."""
    return [premise] if premise.live else slot.upholders(premise.claim)
