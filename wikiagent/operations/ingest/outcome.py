"""What `ingest` is asked to do, and what it reports."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from wikiagent.errors import WikiError
from wikiagent.operations.ingest.plan.brief import Brief
from wikiagent.sources.add import Filed, Filing
from wikiagent.sources.incoming import Incoming
from wikiagent.write.result import Written

Progress = Callable[[int, int, str], None]


class Options(NamedTuple):
    filing: Filing
    transcript: str | None = None
    encoding: str | None = None
    model: str | None = None
    brief: tuple[int, int] | None = None
    """Which part, and its size in characters."""
    redo: bool = False
    refresh: bool = False
    trust_status: bool = False
    allow_secret: bool = False
    dry_run: bool = False


@dataclass(frozen=True)
class ChangedLines:
    """Some lines of a source's old text, and what stands for them in the new, from `line` on."""

    line: int
    before: list[str]
    after: list[str]


@dataclass
class SourceOutcome:
    input: str
    outcome: Literal["added", "unchanged", "updated", "failed"] = "failed"
    raw: str | None = None
    page: str | None = None
    """A source whose planner failed is kept, and so has a page too."""
    text: str | None = None
    error: str | None = None
    code: str | None = None
    pages: list[str] = field(default_factory=list)
    """The other pages that it added lines to."""
    warnings: list[str] = field(default_factory=list)
    changes: list[ChangedLines] = field(default_factory=list)
    """What reading it again changed in its text."""
    review: list[str] = field(default_factory=list)
    """The claims that those changes put under review."""

    def file(self, filed: Filed) -> None:
        self.outcome, self.page = filed.outcome, filed.page
        self.raw, self.text = filed.version.raw or None, filed.version.text or None

    def fail(self, error: WikiError) -> None:
        self.outcome, self.error, self.code = "failed", f"{self.input}: {error}", error.code


class Job(NamedTuple):
    """A source to add or, with nothing `incoming`, one that is there and is to be planned again."""

    outcome: SourceOutcome
    incoming: Incoming | None
    moved_to: str = ""
    """For a source that is there: the new place of its original."""


@dataclass(frozen=True)
class Tokens:
    input: int = 0
    output: int = 0


@dataclass(frozen=True, kw_only=True)
class Ingested(Written):
    sources: list[SourceOutcome]
    created: list[str]
    """New pages, apart from the sources' own."""
    proposals: int
    """How many were made, which wait for `wiki accept`."""
    skipped: list[str]
    """What a folder holds that is not read: other kinds of file, and links to folders."""
    tokens: Tokens | None
    brief: Brief | None
    later_evidence: int = 0
    """How many claims in force are older than a statement on their subject in these sources."""
