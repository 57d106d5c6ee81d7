"""Keeps each chain of ADRs as the claims of one key, and mends it when a missing link arrives."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count

from wikiagent.catalog.change import Change
from wikiagent.claims.draft import ClaimDraft, Drafter
from wikiagent.claims.ledger import Ledger
from wikiagent.claims.record import Action
from wikiagent.claims.state import JudgedClaim
from wikiagent.errors import WikiError
from wikiagent.formats.adr_decision import choice_in
from wikiagent.formats.adr_names import NUMBER, record_path
from wikiagent.markdown.escape import one_line
from wikiagent.operations.ingest.adr.series import Member, Series
from wikiagent.sources.statements import plain
from wikiagent.text.secrets import redact
from wikiagent.vault.names import legal_name

_PREFIX = "adr/"
_REARRANGED = "The chain of ADRs was rearranged."
_NOT_IN_FORCE = "Its ADR is no longer in force."
_WITHDRAWN = ("rejected", "retracted")
_FOLDERS = re.compile(
    r"(?i)~|raw|docs?|adrs?|arch(itecture)?|(architecture[-_ ])?decisions?([-_ ]?records)?"
)
_NUMBERING = re.compile(rf"{NUMBER.pattern}[\W_]+")
_LETTERED = re.compile(r"(?i)\W*(?:op\w+|alternati\w+|solution) #?\w\W*")


def record_chains(
    change: Change, series: Series, arrived: Sequence[str], *, trust: bool
) -> Iterator[tuple[str, str]]:
    """Record the claims of each chain that has a newly arrived ADR.

    Yields a page and a warning for each chain that could not be recorded.
    """
    for member in series.members.values():
        if member.page in arrived and member.declared.standing == "rejected":
            _withdraw(change, _claims(Ledger(change.view), member), _NOT_IN_FORCE)
    taken: set[str] = set()
    chains = series.chains()
    for chain in chains:
        if not (pages := [member.page for member in chain if member.page in arrived]):
            continue
        # Where chains merge, their common end has a claim under each one's key.
        shared = {m.page for other in chains if other is not chain for m in other}
        own = [member for member in chain if member.page not in shared]
        try:
            key = _key(change, chain, own, taken)
            taken.add(key)
            ledger = Ledger(change.view)
            strays = [s for m in own for s in _claims(ledger, m) if s.claim.key != key]
            _withdraw(change, strays, _REARRANGED)
            _record(change, chain, key, trust)
        except WikiError as error:
            yield pages[0], f"its decision was not recorded: {error}"


def _record(change: Change, chain: list[Member], key: str, trust: bool) -> None:
    """Walks the chain, keeping each claim that already follows the one before it."""
    if chain[-1].declared.standing in ("superseded", "deprecated"):
        # What is in force is not here yet, or is nothing; no earlier decision may seem to be.
        for member in chain if trust else ():
            _withdraw(change, _claims(Ledger(change.view), member), _NOT_IN_FORCE)
        return
    before: str | None = None
    for at, member in enumerate(chain):
        ledger = Ledger(change.view)
        claims = [s for s in _claims(ledger, member) if s.claim.key == key]
        mine = next((s for s in reversed(claims) if s.state not in _WITHDRAWN), None)
        if not mine and claims and not _withdrawn_by_ingest(claims[-1]):
            continue
        proposed = not trust or member.declared.standing in ("proposed", "unknown")
        later = [s for m in chain[at + 1 :] for s in _claims(ledger, m) if s.claim.key == key]
        enacted = [s for s in later if s.state not in (*_WITHDRAWN, "proposed")]
        if not mine and enacted and (proposed or not any(s.live for s in enacted)):
            # It would be proposed against, or set beside, a decision that has outlived it.
            continue
        draft = _draft(change, member, key, proposed)
        follows = mine is not None and (before is None or _follows(ledger, mine, before))
        same = mine is not None and (mine.claim.value == draft.value or bool(enacted))
        if mine and follows and same and (proposed or _accept_if_proposed(change, mine)):
            before = mine.claim.id
            continue
        if mine and mine.state == "proposed":
            _withdraw(change, [mine], _REARRANGED)
            mine = None
        before = _put(change, draft, before, mine, chain[at + 1 :] if enacted else [], chain)


def _accept_if_proposed(change: Change, mine: JudgedClaim) -> bool:
    """Accept a proposed claim unless its slot has changed since. Tell whether it is accepted."""
    if mine.state != "proposed":
        return True
    drafter = Drafter(change)
    slot, claim = drafter.find(mine.claim.id)
    if slot.is_stale(claim) or not drafter.may_write(claim):
        return False
    drafter.rule("accepts", claim.id, reason="Its ADR's status is trusted.")
    drafter.write()
    return True


def _put(
    change: Change,
    draft: ClaimDraft,
    before: str | None,
    mine: JudgedClaim | None,
    later: list[Member],
    chain: list[Member],
) -> str:
    """Write one ADR's claim so that it replaces the one before, and return its id.

    A claim that comes late ends where the next begins; that one is then restated after it.
    """
    drafter = Drafter(change)
    until = _date(change, later[0]) if later else None
    if until and draft.valid_from and draft.valid_from < until:
        draft = replace(draft, valid_until=until)
    try:
        claim = drafter.checked(draft)
    except WikiError:
        claim = drafter.checked(replace(draft, quote=""))
    slot = drafter.open(claim.key, claim.scope)
    beside = {other.id: other.source_sha256 for other in slot.alongside(claim)}
    ours = {v.sha256 for member in chain for v in member.source.versions}
    ahead = {v.sha256 for member in later for v in member.source.versions}
    replaced = [
        before,
        mine.claim.id if mine else None,
        *(id for id in beside if beside[id] in ours),
    ]
    if ahead.isdisjoint(beside.values()):
        claim = replace(claim, supersedes=tuple(dict.fromkeys(filter(None, replaced))))
    proposed = draft.proposed or not drafter.may_write(claim)
    done = drafter.put(replace(claim, proposed=proposed))
    drafter.write()
    return done.id


def _draft(change: Change, member: Member, key: str, proposed: bool) -> ClaimDraft:
    decision = member.declared.decision
    value, reason = choice_in(plain(decision)) or (plain(decision), "")
    # "Option 2" says nothing away from its list.
    value = "" if _LETTERED.fullmatch(value) else value
    return ClaimDraft(
        key,
        one_line(value or _unnumbered(member.title), 500),
        reason=one_line(redact(reason or plain(member.declared.context).lstrip("-*+ ")), 300),
        scope=member.scope,
        decision=True,
        source=member.page,
        quote=decision[:5000],
        valid_from=_date(change, member),
        proposed=proposed,
    )


def _unnumbered(title: str) -> str:
    return title[number.end() :] if (number := _NUMBERING.match(title)) else title


def _date(change: Change, member: Member) -> str | None:
    return member.declared.date if "" < member.declared.date <= change.today else None


def _key(change: Change, chain: list[Member], own: list[Member], taken: set[str]) -> str:
    """The key that the chain has, or else one from its repository and its first title."""
    ledger = Ledger(change.view)
    for member in (*own, *chain):
        for judged in _claims(ledger, member):
            kept = judged.state not in _WITHDRAWN or not _withdrawn_by_ingest(judged)
            free = member in own or len(_sources(ledger, judged, chain)) == 0
            if kept and free and judged.claim.key not in taken:
                return judged.claim.key
    first = chain[0]
    above = str(record_path(first.source.origin)).split("/")[:-1]
    folders = [folder for folder in above if folder and not _FOLDERS.fullmatch(folder)]
    words = [*folders[-1:], _unnumbered(first.title)]
    base = _PREFIX + "/".join(legal_name(one_line(each, 60), "slug") for each in words)
    keys = (base if number == 1 else f"{base}-{number}" for number in count(1))
    ours = {v.sha256 for member in chain for v in member.source.versions}
    return next(
        key
        for key in keys
        if key not in taken
        and all(
            s.claim.source_sha256 in ours for s in ledger.whole.exact_slot(key, first.scope).history
        )
    )


def _sources(ledger: Ledger, judged: JudgedClaim, chain: list[Member]) -> set[str]:
    """The versions, from outside the chain, that have claims in the same slot."""
    slot = ledger.exact_slot(judged.claim.key, judged.claim.scope)
    ours = {v.sha256 for member in chain for v in member.source.versions}
    return {other.claim.source_sha256 for other in slot.history} - ours


def _claims(ledger: Ledger, member: Member) -> list[JudgedClaim]:
    """The claims that were made here from a document, oldest first."""
    found = filter(None, map(ledger.claim_at, ledger.backers(member.page)))
    ours = [judged for _, judged in found if judged.claim.key.startswith(_PREFIX)]
    return sorted(ours, key=lambda judged: judged.claim.recorded)


def _follows(ledger: Ledger, judged: JudgedClaim, id: str) -> bool:
    """Whether a claim replaces another, perhaps through its own earlier statements."""
    by_id = ledger.exact_slot(judged.claim.key, judged.claim.scope).by_id
    pending, seen = list(judged.claim.supersedes), set()
    while pending:
        if (each := pending.pop()) not in seen and each in by_id:
            seen.add(each)
            pending += by_id[each].claim.supersedes
    return id in seen


def _withdrawn_by_ingest(judged: JudgedClaim) -> bool:
    """Whether it was withdrawn here. What a person turned down is not recorded again."""
    return any(verdict.reason in (_REARRANGED, _NOT_IN_FORCE) for verdict in judged.verdicts)


def _withdraw(change: Change, claims: Sequence[JudgedClaim], reason: str) -> None:
    """Retract the live claims and reject the proposed ones, where the actor may."""
    if going := [s for s in claims if s.live or s.state == "proposed"]:
        drafter = Drafter(change)
        for judged in filter(lambda each: drafter.may_write(each.claim), going):
            action: Action = "retracts" if judged.live else "rejects"
            drafter.rule(action, judged.claim.id, reason=reason)
        drafter.write()
