"""A piece of work that would improve the vault, and the result that lists them."""

import shlex
from dataclasses import dataclass, field
from typing import Literal

from wikiagent.operations.ingest.outcome import Tokens

GapKind = Literal["unread", "behind", "uncovered", "old"]


@dataclass(frozen=True)
class Gap:
    kind: GapKind
    """A source that no planner has read, a page that is behind, a subject that no page covers,
    or a claim that rests on one old source."""
    title: str
    """The source's or page's title, the subject, or the claim's key."""
    path: str
    """Empty for a subject."""
    why: str
    worth: float
    """How much closing it would change, for ranking only."""
    command: str
    """The first step towards closing it."""
    new: list[str] = field(default_factory=list)
    """For a page that is behind: what has come since it was written."""
    tokens: int = 0
    """For a source: about how many tokens its text has."""
    scope: str = ""
    private: bool = False


@dataclass(frozen=True)
class GapStep:
    gap: Gap
    ops: list[str]
    """The operations that it made, each of which `undo` takes."""
    error: str | None = None


@dataclass(frozen=True)
class Gaps:
    gaps: list[Gap]
    counts: dict[str, int]
    """How many there are of each kind, listed or not."""
    later: int
    """Claims with later evidence, which `reconcile` lists."""
    steps: list[GapStep] = field(default_factory=list)
    """What a model did. The other fields then tell what is left."""
    tokens: Tokens | None = None


def command(*words: str) -> str:
    return shlex.join(["wiki", *words])


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
