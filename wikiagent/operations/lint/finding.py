"""Defines the findings and repairs that lint shows to a person."""

from dataclasses import dataclass
from hashlib import blake2b
from typing import Literal

from wikiagent.command_line import command_line

Severity = Literal["error", "warning"]


@dataclass(frozen=True)
class Finding:
    """One occurrence of what a rule looks for."""

    rule: str
    severity: Severity
    path: str
    line: int
    message: str
    id: str
    """Stays the same while lines move. The baseline and dismissals go by it."""


@dataclass(frozen=True)
class Repair:
    """One change that `--fix` made, under the rule that called for it."""

    rule: str
    path: str
    line: int
    message: str


def finding_id(*parts: str) -> str:
    """Return a short hash of the parts. Vaults store these, so it must not change."""
    return blake2b("\0".join(parts).encode(errors="replace"), digest_size=6).hexdigest()


def command(*arguments: str) -> str:
    """Return a `wiki` command that is safe to paste, whatever the pages are called."""
    return command_line(["wiki", *arguments])
