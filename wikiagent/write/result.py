"""What every writing operation reports."""

from dataclasses import dataclass, field


@dataclass(frozen=True, kw_only=True)
class Written:
    """The result of a write. Operations extend it: `Saved(**vars(written), path=path)`."""

    vault: str
    op: str | None = None
    """The id that `undo` takes. None if nothing was written."""
    changed: list[str] = field(default_factory=list)
    dry_run: bool = False
    diff: str | None = None
