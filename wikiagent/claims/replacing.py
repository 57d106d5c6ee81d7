"""Works out what a draft replaces when it names values and not ids: `was`, `add` and `drop`."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from wikiagent.claims import guards, keys
from wikiagent.claims.ledger import Ledger
from wikiagent.claims.open_slot import OpenSlot
from wikiagent.claims.record import Claim, agree
from wikiagent.errors import Refused, WikiError
from wikiagent.markdown.escape import one_line
from wikiagent.text.values import members, same_value

_SHOWN = 5


@dataclass(frozen=True)
class Holding:
    """What holds for a key, as seen from the scope that is written to."""

    ledger: Ledger
    key: str
    scope: str
    claims: Sequence[Claim]
    inherited: bool
    """The claims are those of a wider scope, so a new one overrides them and replaces none."""

    def ids_with(self, new: Claim) -> tuple[str, ...]:
        """Return the claims that a new one supersedes: these, and those that it names itself."""
        held = () if self.inherited else (claim.id for claim in self.claims)
        return tuple(dict.fromkeys([*held, *new.supersedes]))

    @property
    def disputed(self) -> bool:
        return not all(agree(claim, self.claims[-1]) for claim in self.claims)

    def check_was(self, was: Sequence[str], new: Claim) -> None:
        """Refuse unless these are the values that hold. A dispute's side may be the new value."""
        named = [c for c in self.claims if any(_is(c, value, new) for value in was)]
        stray = [value for value in was if not any(_is(c, value, new) for c in self.claims)]
        rest = [c for c in self.claims if c not in named and not agree(c, new)]
        if stray or not self.claims:
            wrong = f', not "{one_line(stray[0], 80)}"' if stray and self.claims else ""
            advice = "If that has changed, give it as --was. If the two disagree, leave --was out."
            raise self.refusal(wrong, advice)
        if rest and (was or self.disputed):
            raise self.refusal("", "To replace all of them, give each as --was.")

    def members_after(self, add: Sequence[str], drop: Sequence[str]) -> list[str]:
        """Return the set that holds, with these added and those dropped."""
        if self.disputed:
            raise self.refusal("", "Settle that first: see `wiki conflicts`.")
        languages = self.ledger.view.settings.languages
        held = members(self.claims[-1].value) if self.claims else []
        for name in drop:
            if (kept := [m for m in held if not same_value(m, name, languages)]) == held:
                absent = f', which does not list "{one_line(name, 80)}"' if self.claims else ""
                raise self.refusal(absent, "Name a member as it is listed.")
            held = kept
        for name in map(str.strip, add):
            if not name or ";" in name:
                message = "A member is some text with no semicolon. Give --add once for each."
                raise WikiError("bad-value", message)
            if not any(same_value(member, name, languages) for member in held):
                held.append(name)
        return held

    def refusal(self, detail: str, advice: str) -> Refused:
        """Return the error that says what holds."""
        if not self.claims:
            return Refused("not-held", self._nothing_holds())
        last = self.claims[-1]
        said = [f'"{one_line(c.value, 200)}" ({c.id})' for c in self.claims]
        holds = f"disputed: {' or '.join(said[-_SHOWN:])}" if self.disputed else said[-1]
        name = guards.where(last.key, last.scope)
        return Refused("not-held", f"{name} is {holds}{detail}. Nothing was recorded. {advice}")

    def _nothing_holds(self) -> str:
        text = f"{guards.where(self.key, self.scope)} has no value, so nothing was recorded."
        slots = [slot for slot in self.ledger.slots_of_key(self.key) if slot.live]
        if scopes := [slot.address.scope for slot in slots[:_SHOWN] if not self.scope]:
            return f"{text} It has one with --scope {' or '.join(scopes)}."
        alike = keys.suggestions(keys.identity(self.key), self.ledger.all_keys())
        if others := [key for key in alike if key != keys.identity(self.key)]:
            text += f" Did you mean {' or '.join(others)}?"
        return f"{text} A first value needs only KEY and VALUE."


def mistaken(slot: OpenSlot, held: Sequence[Claim], new: Claim) -> list[Claim]:
    """Return the claims that a correction makes untrue: those held, and what they restate."""
    found = {claim.id: claim for claim in held if not agree(claim, new)}
    pending = list(found.values())
    for claim in pending:
        for older in (slot.claims[id] for id in claim.supersedes):
            stands = older.id not in found and slot.states[older.id] != "retracted"
            if stands and agree(older, claim):
                found[older.id] = older
                pending.append(older)
    return pending


def in_place_of(slot: OpenSlot, untrue: Sequence[Claim], new: Claim) -> Claim:
    """Return a correction with the dates of what it corrects, but for those that it has itself."""
    first, last = min(untrue, key=lambda claim: slot.began(claim.id)), untrue[0]
    new = replace(new, valid_until=new.valid_until or last.valid_until)
    new = replace(new, periods=tuple(dict.fromkeys((*new.periods, *first.periods, *last.periods))))
    if new.valid_from:
        return new
    since = None if first.valid_from else slot.began(first.id)
    return replace(new, valid_from=first.valid_from, since=since)


def _is(claim: Claim, value: str, new: Claim) -> bool:
    """Whether someone who typed `value` means this claim. A digest cuts a long one with `…`."""
    start = value.removesuffix("…").rstrip()
    if value.endswith("…") and start and one_line(claim.value, len(claim.value)).startswith(start):
        return True
    return agree(claim, replace(new, value=value, is_set=False))
