"""Sharing a vault through git."""

from __future__ import annotations

from typing import TYPE_CHECKING

from wikiagent.api.base import Base, operation

if TYPE_CHECKING:
    from wikiagent.operations.sync.sync import Synced


class Team(Base):
    @operation
    def sync(self, *, dry_run: bool = False) -> Synced:
        """Commits, pulls, merges, regenerates and pushes. See `clashes` for what it left to you."""
        from wikiagent.operations.sync.sync import sync

        return sync(self._vault(), dry_run=dry_run)
