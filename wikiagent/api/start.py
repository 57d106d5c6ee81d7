"""Making a vault."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from wikiagent.api.base import Base, operation

if TYPE_CHECKING:
    from wikiagent.start import Started


class Start(Base):
    @staticmethod
    @operation
    def init(
        path: str | os.PathLike[str] = ".",
        *,
        languages: Sequence[str] = (),
        actor: str | None = None,
        dry_run: bool = False,
    ) -> Started:
        """Makes a vault at `path`, or adds what one lacks. It never overwrites a file."""
        from wikiagent.start import init

        root = Path(os.path.realpath(os.path.expanduser(path)))
        return init(root, languages=languages, actor=actor, dry_run=dry_run)
