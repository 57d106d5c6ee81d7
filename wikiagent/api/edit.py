"""Moving, merging and removing pages, and undoing."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from wikiagent.api.base import Base, operation

if TYPE_CHECKING:
    from wikiagent.operations.pages.merge import Merged
    from wikiagent.operations.pages.move import Moved
    from wikiagent.operations.pages.remove import Removed
    from wikiagent.operations.undo import Undone


class Edit(Base):
    @operation
    def mv(self, old: str, new: str, *, dry_run: bool = False) -> Moved:
        """Renames or moves a page or an attachment, and rewrites every link to it."""
        from wikiagent.operations.pages.move import move

        return move(self._vault(), old, new, dry_run=dry_run)

    @operation
    def merge(self, page: str, into: str, *, dry_run: bool = False) -> Merged:
        """Joins `page` to `into`, which keeps both texts and takes over its links and its name."""
        from wikiagent.operations.pages.merge import merge

        return merge(self._vault(), page, into, dry_run=dry_run)

    @operation
    def remove(
        self, page: str | Sequence[str], *, purge: bool = False, dry_run: bool = False
    ) -> Removed:
        """Takes out pages, or sources with the lines and claims that rest only on them.

        `purge` also clears every copy that wiki keeps, and cannot be undone.
        """
        from wikiagent.operations.pages.remove import remove

        names = [page] if isinstance(page, str) else page
        return remove(self._vault(), names, purge=purge, dry_run=dry_run)

    @operation
    def undo(self, op: str | None = None, *, dry_run: bool = False) -> Undone:
        """Reverses this actor's last operation, or the one with the id `op`."""
        from wikiagent.operations.undo import undo

        return undo(self._vault(), op, dry_run=dry_run)
