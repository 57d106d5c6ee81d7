"""The records in a slot, and the hashes that guard them."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from typing import Literal, NamedTuple

from wikiagent.claims.keys import fold, identity
from wikiagent.claims.quotes import bare
from wikiagent.text.values import comparable, members

Action = Literal["accepts", "rejects", "retracts"]
Done = Literal["accepted", "rejected", "retracted"]

DONE: dict[Action, Done] = {"accepts": "accepted", "rejects": "rejected", "retracts": "retracted"}


class Address(NamedTuple):
    """Names a slot. Both parts are identities, and the key is never an alias."""

    key: str
    scope: str


@dataclass(frozen=True)
class Claim:
    """What one claim page says. Times are moments, and relations are ids."""

    id: str
    key: str
    value: str
    recorded: str
    path: str = ""
    type: str = "fact"
    scope: str = ""
    by: str = ""
    valid_from: str | None = None
    valid_until: str | None = None
    periods: tuple[str, ...] = ()
    """Those of its dates that were given as a year or a month. They are spelling, not meaning."""
    since: str | None = None
    """When an undated claim began, if it restates an earlier one."""
    supersedes: tuple[str, ...] = ()
    contradicts: tuple[str, ...] = ()
    depends_on: tuple[str, ...] = ()
    proposed: bool = False
    basis: str = ""
    sources: tuple[str, ...] = ()
    """Link targets, as written."""
    about: tuple[str, ...] = ()
    quote: str = ""
    source_sha256: str = ""
    reason: str = ""
    seal: str = ""
    """As found on the page. A hand-written page has none."""
    said_by: str = ""
    question: str = ""
    """How someone would ask for it. It only helps to find the claim."""
    is_set: bool = False
    """Its value lists members, in no order."""
    read_as: tuple[str, ...] = ()
    """The languages in which its numbers are read. A claim from the first release has none."""

    @cached_property
    def meaning(self) -> str:
        """The seal that these ids and values should have."""
        return _seal(
            [self.id, self.type, identity(self.key), identity(self.scope), fold(self.value)],
            [self.recorded, self.valid_from, self.valid_until, self.since],
            [sorted(set(ids)) for ids in (self.supersedes, self.contradicts, self.depends_on)],
            [self.proposed, self.basis, bare(self.quote)],
        )

    def comparable(self, languages: tuple[str, ...]) -> str:
        """Return the form in which its value is compared, in these languages if it has none."""
        return comparable(self.value, self.read_as or languages)

    @property
    def edited(self) -> bool:
        return bool(self.seal) and self.seal != self.meaning


@dataclass(frozen=True)
class Verdict:
    """Someone accepted, rejected or retracted the record `target`."""

    id: str
    action: Action
    target: str
    recorded: str
    path: str = ""
    key: str = ""
    scope: str = ""
    by: str = ""
    restore: bool = False
    """With a retraction: what the claim had replaced holds again."""
    reason: str = ""
    seal: str = ""

    @property
    def done(self) -> Done:
        return DONE[self.action]

    @property
    def meaning(self) -> str:
        slot = [identity(self.key), identity(self.scope)]
        return _seal(self.id, self.action, self.target, self.recorded, slot, self.restore)


@dataclass(frozen=True)
class Unreadable:
    """A page that should be a record and cannot be read as one."""

    path: str
    problem: str
    id: str = ""
    key: str = ""
    scope: str = ""


@dataclass(frozen=True, kw_only=True)
class Missing(Unreadable):
    """A record that the log or a mirror tells of, and that is gone or has lost its seal.

    `path` is where it is or should be. The key is empty if its slot cannot be told.
    """

    action: str
    """`states`, `proposes`, or a verdict's action."""
    targets: tuple[str, ...]
    """The claims that it superseded, or the one that it ruled on."""
    rivals: tuple[str, ...]
    shared: bool
    """Whether everyone could read it when it was logged."""
    withheld: bool
    """The log says that it is kept out of git, so another clone may have it."""
    accepted: bool
    """The first release has written since it went, and so took its loss for meant."""
    breaks: bool
    """Whether its slot has no answer without it."""


Record = Claim | Verdict | Unreadable


def agree(a: Claim, b: Claim) -> bool:
    """Return whether two claims give one value.

    Two from the first release compare as they did then, so that an upgrade opens no conflict.
    """
    if a.value == b.value:
        return True
    if not (languages := a.read_as or b.read_as):
        return fold(a.value) == fold(b.value)
    if a.is_set or b.is_set:
        first, second = (
            {comparable(member, claim.read_as or languages) for member in members(claim.value)}
            for claim in (a, b)
        )
        return first == second
    return a.comparable(languages) == b.comparable(languages)


def token_of(address: Address, meanings: Iterable[str] = ()) -> str:
    """Hashes a slot as it stands, from the meanings of its records in any order."""
    return token_with(_digest(list(address)), meanings)


def token_with(token: str, meanings: Iterable[str]) -> str:
    """The token after more records. It is a sum, so a batch need not hash a slot again."""
    total = int(token, 16) + sum(int(meaning.partition("-")[2], 16) for meaning in meanings)
    return f"{total % 16**16:016x}"


def _seal(*meaning: object) -> str:
    return "v1-" + _digest(meaning)


def _digest(value: object) -> str:
    return sha256(json.dumps(value).encode()).hexdigest()[:16]
