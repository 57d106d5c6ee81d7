"""Handoffs and personal memory."""

from __future__ import annotations

from typing import TYPE_CHECKING

from wikiagent.api.base import Base, operation

if TYPE_CHECKING:
    from wikiagent.operations.memory.remember import Memories, Remembered
    from wikiagent.operations.memory.wrap import Handoff, Wrapped
    from wikiagent.vault import Vault


class Memory(Base):
    @operation
    def wrap(
        self,
        note: str,
        *,
        feature: str | None = None,
        allow_secret: bool = False,
        dry_run: bool = False,
    ) -> Wrapped:
        """Leaves a Markdown note for the next conversation in the working folder's project."""
        from wikiagent.operations.memory.wrap import wrap

        vault = self._own_vault(dry_run)
        return wrap(vault, note, feature=feature, allow_secret=allow_secret, dry_run=dry_run)

    @operation
    def handoff(self, number: int | None = None) -> Handoff:
        """This project's handoffs, and the text of the latest or of that `number`."""
        from wikiagent.operations.memory.wrap import handoff

        return handoff(self._vault(), number)

    @operation
    def remember(
        self, key: str, text: str, *, kind: str = "preference", dry_run: bool = False
    ) -> Remembered:
        """Keeps a `preference`, a rule of `manner`, or a habit for the `profile`."""
        from wikiagent.operations.memory.remember import remember

        return remember(self._own_vault(dry_run), key, text, kind=kind, dry_run=dry_run)

    @operation
    def memories(self, *, kind: str | None = None) -> Memories:
        """This actor's personal memory."""
        from wikiagent.operations.memory.remember import memories

        return memories(self._vault(), kind)

    @operation
    def forget(self, key: str, *, kind: str | None = None, dry_run: bool = False) -> Remembered:
        """Removes a key from one kind of personal memory, or from all."""
        from wikiagent.operations.memory.remember import forget

        return forget(self._vault(), key, kind=kind, dry_run=dry_run)

    def _own_vault(self, dry_run: bool) -> Vault:
        from wikiagent.operations.memory.owner import tell_hooks

        vault = self._vault()
        if not (self._actor or dry_run):
            tell_hooks(vault)
        return vault
