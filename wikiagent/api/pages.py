"""Writing and reading single pages, and seeing how the vault stands."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from wikiagent.api.base import Base, operation

if TYPE_CHECKING:
    from wikiagent.operations.log import Activity
    from wikiagent.operations.pages.save import Saved
    from wikiagent.operations.pages.show import Shown
    from wikiagent.operations.status import Status


class Pages(Base):
    @operation
    def save(
        self,
        text: str,
        *,
        to: str,
        type: str | None = None,
        section: str | None = None,
        summary: str | None = None,
        tags: Sequence[str] = (),
        scope: str | None = None,
        private: bool = False,
        allow_secret: bool = False,
        dry_run: bool = False,
    ) -> Saved:
        """Adds Markdown to the page `to`, which is made if there is none."""
        from wikiagent.operations.pages.save import Note, save

        note = Note(text, to, type, section, summary, tags, scope, private)
        return save(self._vault(), note, allow_secret=allow_secret, dry_run=dry_run)

    @operation
    def show(self, page: str) -> Shown:
        """A page by path, name, title or alias, with its state and backlinks."""
        from wikiagent.operations.pages.show import show

        return show(self._vault(), page)

    @operation
    def log(self, *, limit: int = 20, verb: str | None = None, by: str | None = None) -> Activity:
        """Log entries, newest first. A `limit` of 0 gives them all."""
        from wikiagent.operations.log import activity

        return activity(self._vault(), limit=limit, verb=verb, by=by)

    @operation
    def status(self) -> Status:
        """Pages by type, recent activity, and what waits."""
        from wikiagent.operations.status import status

        return status(self._vault())
