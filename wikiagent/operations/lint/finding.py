"""What a rule reports, and what a person is shown."""

import shlex
from dataclasses import dataclass
from hashlib import blake2b
from typing import Literal

Severity = Literal["error", "warning"]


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
