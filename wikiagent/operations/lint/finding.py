"""What a rule reports, and what a person is shown."""

import shlex
from dataclasses import dataclass
from hashlib import blake2b
from typing import Literal, NamedTuple

Severity = Literal["error", "warning"]


class Problem(NamedTuple):
    """What a rule yields. The table of rules adds the rule's id and severity."""

    path: str
    line: int
    message: str
    """What is wrong and what to do, as plain text. A command to copy goes on a line of its own."""
    subject: str = ""
    """What tells it from the rule's other problems in this file, if the message can vary."""
    id: str = ""
    """Given only by a rule whose problems do not belong to one path."""


@dataclass(frozen=True)
class Finding:
    rule: str
    severity: Severity
    path: str
    line: int
    message: str
    id: str
    """Stays the same while lines move. The baseline and dismissals go by it."""


@dataclass(frozen=True)
class Repair:
    rule: str
    path: str
    line: int
    message: str


def finding_id(*parts: str) -> str:
    return blake2b("\0".join(parts).encode(errors="replace"), digest_size=6).hexdigest()


def command(*arguments: str) -> str:
    """A `wiki` command that is safe to paste, whatever the pages are called."""
    return shlex.join(["wiki", *arguments])
