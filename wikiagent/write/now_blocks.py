"""Opens a page with what holds about its subject. The block is a mirror: nothing reads it."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property, partial
from itertools import accumulate, pairwise
from typing import Any

from wikiagent.catalog.change import Change, link_to
from wikiagent.catalog.dates import Dates
from wikiagent.catalog.incremental import Table, cached_table
from wikiagent.catalog.readers import shared_view
from wikiagent.catalog.view import View
from wikiagent.claims import times
from wikiagent.claims.evidence_date import evidence_date
from wikiagent.claims.generated_pages import linked_value
from wikiagent.claims.ledger import Ledger
from wikiagent.claims.state import JudgedClaim, Slot
from wikiagent.claims.subjects import Subjects
from wikiagent.errors import WikiError
from wikiagent.markdown.citations import NOW, SUMMARY_FROM
from wikiagent.markdown.escape import inline
from wikiagent.markdown.sections import generated, with_leading_block, without_generated
from wikiagent.vault.names import loose, stem

_MOST_SLOTS = 30


def refresh(change: Change) -> None:
    """Renew the block of each page whose claims, or their sources, have changed."""
    view, fixes = change.view.whole, {}
    for path, (body, is_stale, *_) in cached_table(
        view, "now-blocks", _Blocks(view).updates
    ).items():
        if is_stale and not (view.vault.root / path).is_symlink():
            old = view.text(path) or ""
            fixes[path] = (
                with_leading_block(old, NOW, body) if body else without_generated(old, NOW)
            )
    for path, text in fixes.items():
        # A page that cannot be written must not stop every write to the vault.
        with suppress(WikiError):
            change.write(path, text)


class _Blocks:
    """Keeps, for each page with a block: its text, whether the page differs, and its basis."""

    def __init__(self, view: View) -> None:
        self._view = view

    @cached_property
    def _whole(self) -> Ledger:
        return Ledger(self._view)

    @cached_property
    def _subjects(self) -> Subjects:
        return Subjects(self._whole)

    @cached_property
    def _shared(self) -> tuple[Ledger, Subjects]:
        if not (view := shared_view(self._view)).restricted:
            return self._whole, self._subjects
        ledger = Ledger(view, self._whole.clock, self._whole.record_index)
        return ledger, Subjects(ledger)

    def updates(self, earlier: Table | None, changed: set[str]) -> Table:
        view, index = self._view, self._whole.record_index
        if earlier is None:
            keys = set(index.all_keys())
            sql = "SELECT path FROM texts JOIN files ON id = file WHERE instr(text, ?)"
            due = {path for (path,) in view.select(sql, f"<!-- wiki:{NOW} -->")}
        else:
            keys = {key for path in changed if (key := index.key_at(path))}
            due, now = set(filter(self._may_have_block, changed)), self._whole.clock.now
            due |= {
                path
                for path, (_, _, changes_at, watched) in earlier.items()
                if changes_at <= now or not changed.isdisjoint(watched)
            }
        return {path: self._entry(path) for path in due.union(*map(self._subjects.pages, keys))}

    def _may_have_block(self, path: str) -> bool:
        view = self._view
        if view.layout.kind(path) != "page" or "sha256" in (meta := view.meta(path)):
            return False
        return (
            SUMMARY_FROM in meta
            or bool(view.links_to(path, ["about"]))
            or f"<!-- wiki:{NOW} -->" in next(view.texts([path]))
        )

    def _entry(self, path: str) -> tuple[Any, ...] | None:
        view, whole = self._view, self._whole
        if not (page := view.page(path)) or page.kind != "page" or page.error:
            return None
        slots, old = self._subjects.slots(path), generated(view.text(path) or "", NOW)
        if not slots and old is None:
            return None
        # Without a matrix, whoever may read a private page may read all that is private.
        is_own = page.private and not view.settings.access.values
        ledger, subjects = (whole, self._subjects) if is_own else self._shared
        shown = slots if ledger is whole else subjects.slots(path)
        body = _Wording(ledger, path).block(shown)
        claims = [judged.claim for slot in slots for judged in slot.history]
        watched = {path, *(p for c in claims for p in (c.path, *whole.sources(c)))}
        watched.update(p for slot in slots for p in whole.record_index.paths(slot.address.key))
        changes_at = min((slot.changes_at for slot in slots), default=times.FOREVER)
        return body, (body or None) != old, changes_at, tuple(sorted(watched))


def _in_words(key: str, prose: str) -> str:
    """Return a key as a label, with the capitals and hyphens that its words have in `prose`."""
    parts: list[str] = re.split(r"[/_-]", key)
    spelled: dict[str, str] = {word.lower(): word for word in re.findall(r"(?<=[\w,] )\w+", prose)}
    words = spelled.get(parts[0], parts[0])
    for before, part in pairwise(parts):
        joint = "-" if f"{before}-{part}".lower() in prose.lower() else " "
        words += joint + spelled.get(part, part)
    return inline(words if words[1:2].isupper() else words[:1].upper() + words[1:])


class _Wording:
    """Words one page's block. Each line links all that it tells of, so it can be withheld."""

    def __init__(self, ledger: Ledger, path: str) -> None:
        self._ledger, self._path = ledger, path
        self._dates, self._link = Dates(ledger.view), partial(link_to, ledger.view)

    def block(self, slots: list[Slot]) -> str:
        latest = (slot.history[-1].claim for slot in slots if slot.history)
        labels = self._labels({claim.key: claim.question for claim in latest})
        lines = [line for slot in slots if (line := self._line(slot, labels))]
        more = len(lines) - _MOST_SLOTS
        rest = [f"\nAnd {more:,} more: run `wiki current`."] if more > 0 else []
        return "\n".join([*lines[:_MOST_SLOTS], *rest])

    def _line(self, slot: Slot, labels: dict[str, str]) -> str:
        if not slot.history:
            return ""
        claim = slot.history[-1].claim
        name = labels[claim.key] + (f" in {inline(claim.scope)}" if claim.scope else "")
        if slot.problems:
            record = self._link(claim.path, "record")
            return f"- **{name}: unknown.** A {record} is damaged or missing; run `wiki lint`."
        proposals = self._proposals(slot)
        rest = list(self._pending(slot, proposals))
        if slot.live and slot.value is None:
            sides = {judged.claim.value: judged for judged in slot.live}.values()
            said = " or ".join(self._value(judged) + self._origin(judged, ", ") for judged in sides)
            return " ".join([f"- **{name}: disputed.** Either {said}.", *rest])
        if not slot.live:
            return " ".join([f"- **{name}:** nothing holds yet.", *rest]) if rest else ""
        first = min(slot.live, key=lambda judged: evidence_date(self._dates, judged.claim))
        value, since = self._value(first), self._origin(first, ", since ")
        said = f"- **{name}: {value}**{since}."
        if proposals:
            latest, rest = proposals[0], rest[1:]
            said = (
                f"- **{name}: a change to {self._value(latest)} is waiting**"
                f"{self._origin(latest, ', dated ')}. Until it is accepted: {value}{since}."
            )
        older = (slot.by_id[id] for j in slot.live for id in j.claim.supersedes if id in slot.by_id)
        replaced = {j.claim.value: j for j in older if not slot.upholders(j.claim)}
        if values := [self._value(j) for j in replaced.values() if j.state == "superseded"]:
            said += f" It replaced {' and '.join(values)}."
        if any(judged.state == "review" for judged in slot.live):
            said += " **It needs review.**"
        return " ".join([said, *rest])

    def _proposals(self, slot: Slot) -> list[JudgedClaim]:
        """Return the proposals of a value that does not hold, the latest evidence first."""
        waiting = [j for j in slot.history if j.state == "proposed" and not slot.upholders(j.claim)]
        return sorted(waiting, key=lambda j: evidence_date(self._dates, j.claim))[::-1]

    def _pending(self, slot: Slot, proposals: list[JudgedClaim]) -> Iterator[str]:
        # Of a chain of proposals only the end matters: accepting it takes in the rest.
        passed = {id for judged in proposals for id in judged.claim.supersedes}
        for judged in proposals[:1] + [j for j in proposals[1:] if j.claim.id not in passed]:
            yield f"Proposed, and not accepted: {self._value(judged)}{self._origin(judged, ', ')}."
        for judged in slot.history:
            if judged.state == "scheduled":
                start = times.day(judged.start, judged.claim.periods)
                yield f"From {start}: {self._value(judged)}."

    def _labels(self, keys: dict[str, str]) -> dict[str, str]:
        """Return each key in words, without the page's subject unless two would then read alike.

        `keys` gives each one's question.
        """
        short = {key: self._without_subject(key) for key in keys}
        uses = Counter(map(loose, short.values()))
        return {
            key: _in_words(s if uses[loose(s)] == 1 else key, keys[key]) for key, s in short.items()
        }

    def _without_subject(self, key: str) -> str:
        """Drop the start of a key that names this page, or with which the page's name begins."""
        name = loose(stem(self._path)).split()
        # A key spells "Let's Encrypt" as `lets-encrypt`, so only the letters are compared.
        starts = list(accumulate(name))
        for gap in reversed(list(re.finditer(r"[/_-](?=.)", key))):
            subject = key[: gap.start()]
            if loose(subject).replace(" ", "") in (starts if gap[0] == "/" else starts[-1:]) or (
                gap[0] == "/" and self._path in self._ledger.view.named(subject)
            ):
                return key[gap.end() :]
        return key

    def _value(self, judged: JudgedClaim) -> str:
        return linked_value(self._link, judged.claim.path, judged.claim.value)

    def _origin(self, judged: JudgedClaim, joint: str) -> str:
        sources = ", ".join(self._link(p) for p in self._ledger.sources(judged.claim)[:2])
        return joint + evidence_date(self._dates, judged.claim) + (sources and f" ({sources})")
