"""Decisions and facts. A date is text: `2026`, `2026-03`, `2026-03-04` or a time."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from wikiagent.api.base import Base, operation

if TYPE_CHECKING:
    from wikiagent.claims.report import Answer
    from wikiagent.operations.claims.batch import Batch
    from wikiagent.operations.claims.claim import Claimed
    from wikiagent.operations.claims.current import Conflicts, History, InForce, Waiting
    from wikiagent.operations.claims.relate import Related
    from wikiagent.operations.claims.verdicts import Ruled


class Decide(Base):
    @operation
    def claim(
        self,
        key: str,
        value: str,
        *,
        decision: bool = False,
        scope: str = "",
        source: str | os.PathLike[str] | None = None,
        quote: str = "",
        reason: str = "",
        valid_from: str | None = None,
        valid_until: str | None = None,
        proposed: bool = False,
        about: Sequence[str] = (),
        depends_on: Sequence[str] = (),
        supersedes: Sequence[str] = (),
        expect: str | None = None,
        allow_secret: bool = False,
        dry_run: bool = False,
    ) -> Claimed:
        """Records a fact or a decision. `source` is a source's page, or a file to ingest first."""
        from wikiagent.claims.draft import Draft
        from wikiagent.operations.claims.claim import claim

        draft = Draft(
            key,
            value,
            scope=scope,
            decision=decision,
            source=None if source is None else os.fspath(source),
            quote=quote,
            reason=reason,
            valid_from=valid_from,
            valid_until=valid_until,
            about=_listed(about),
            depends_on=_listed(depends_on),
            supersedes=_listed(supersedes),
            expect=expect,
            proposed=proposed,
        )
        return claim(self._vault(), draft, allow_secret=allow_secret, dry_run=dry_run)

    def claim_batch(
        self,
        rows: str | Iterable[Mapping[str, Any]],
        *,
        allow_secret: bool = False,
        dry_run: bool = False,
    ) -> Batch:
        """Records JSON Lines, or the same objects, in one transaction."""
        from wikiagent.operations.claims.batch import batch

        # An operation may be run again, and an iterator can be read only once.
        rows = rows if isinstance(rows, str) else list(rows)
        return operation(batch)(self._vault(), rows, allow_secret=allow_secret, dry_run=dry_run)

    @operation
    def current(
        self, key: str, *, scope: str = "", as_of: str | None = None, known_at: str | None = None
    ) -> Answer:
        """What holds for a key: now, `as_of` a date, or as it was `known_at` one."""
        from wikiagent.operations.claims.current import current

        return current(self._vault(), key, scope, as_of, known_at)

    @operation
    def in_force(
        self, *, scope: str | None = None, as_of: str | None = None, known_at: str | None = None
    ) -> InForce:
        """`current` for every key: in one scope, or in all."""
        from wikiagent.operations.claims.current import in_force

        return in_force(self._vault(), scope, as_of, known_at)

    @operation
    def history(self, key: str, *, scope: str | None = None) -> History:
        """Every claim about a key, oldest first: in one scope, or in all."""
        from wikiagent.operations.claims.current import history

        return history(self._vault(), key, scope)

    @operation
    def conflicts(self) -> Conflicts:
        """The open conflicts, between claims and between whole pages."""
        from wikiagent.operations.claims.current import conflicts

        return conflicts(self._vault())

    @operation
    def resolve(
        self,
        key: str,
        *,
        keep: str,
        reason: str,
        scope: str | None = None,
        expect: str | None = None,
        dry_run: bool = False,
    ) -> Claimed:
        """Settles a conflict in favour of the claim whose id is `keep`."""
        from wikiagent.operations.claims.resolve import resolve

        vault = self._vault()
        return resolve(
            vault, key, keep=keep, reason=reason, scope=scope, expect=expect, dry_run=dry_run
        )

    @operation
    def proposals(self) -> Waiting:
        """What `accept` can settle: proposed claims and relations, and claims under review."""
        from wikiagent.operations.claims.current import proposals

        return proposals(self._vault())

    @operation
    def accept(
        self, ids: Sequence[str] | None, *, reason: str = "", dry_run: bool = False
    ) -> Ruled:
        """Accepts proposals, or confirms claims under review. None means every proposal."""
        from wikiagent.operations.claims.verdicts import rule_on

        ids = None if ids is None else _listed(ids)
        return rule_on(self._vault(), "accepts", ids, reason=reason, dry_run=dry_run)

    @operation
    def reject(
        self, ids: Sequence[str] | None, *, reason: str = "", dry_run: bool = False
    ) -> Ruled:
        """Rejects proposals. None means all of them."""
        from wikiagent.operations.claims.verdicts import rule_on

        ids = None if ids is None else _listed(ids)
        return rule_on(self._vault(), "rejects", ids, reason=reason, dry_run=dry_run)

    @operation
    def retract(
        self, id: str, *, restore: bool | None = None, reason: str = "", dry_run: bool = False
    ) -> Ruled:
        """Says that a claim was never true. `restore` is whether what it replaced holds again."""
        from wikiagent.operations.claims.verdicts import retract

        return retract(self._vault(), id, restore=restore, reason=reason, dry_run=dry_run)

    @operation
    def supersede(
        self, old: str, new: str, *, proposed: bool = False, reason: str = "", dry_run: bool = False
    ) -> Related:
        """Records that one page, source or claim replaces another."""
        from wikiagent.operations.claims.relate import relate

        vault = self._vault()
        return relate(
            vault, new, "supersedes", old, proposed=proposed, reason=reason, dry_run=dry_run
        )

    @operation
    def contradict(
        self, a: str, b: str, *, proposed: bool = False, reason: str = "", dry_run: bool = False
    ) -> Related:
        """Records that two pages, sources or claims disagree. Neither wins."""
        from wikiagent.operations.claims.relate import relate

        vault = self._vault()
        return relate(vault, a, "contradicts", b, proposed=proposed, reason=reason, dry_run=dry_run)


def _listed(names: Sequence[str]) -> list[str]:
    """A lone string is a sequence too, and would be read letter by letter."""
    return [names] if isinstance(names, str) else list(names)
