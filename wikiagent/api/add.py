"""Adding sources."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from wikiagent.api.base import Base, operation

if TYPE_CHECKING:
    from wikiagent.operations.ingest.apply import Applied
    from wikiagent.operations.ingest.gather import Gathered
    from wikiagent.operations.ingest.outcome import Ingested


class Add(Base):
    @operation
    def ingest(
        self,
        *inputs: str | os.PathLike[str] | bytes,
        title: str | None = None,
        scope: str | None = None,
        tags: Sequence[str] = (),
        private: bool = False,
        replaces: str | None = None,
        new: bool = False,
        text: str | None = None,
        model: str | None = None,
        brief: bool = False,
        part: int = 1,
        size: int | None = None,
        redo: bool = False,
        refresh: bool = False,
        trust_status: bool = False,
        allow_secret: bool = False,
        dry_run: bool = False,
        progress: Callable[[int, int, str], None] | None = None,
    ) -> Ingested:
        """Adds files, folders, URLs or bytes; with none, whatever waits in the raw folder.

        With `brief`, one source is filed and no planner runs: the result's `brief` is for
        whoever will write the plan. `text` is a transcript, for a scan or an image.
        """
        from wikiagent.operations.ingest.outcome import Options
        from wikiagent.operations.ingest.plan.brief import BRIEF_CHARS
        from wikiagent.operations.ingest.run import ingest
        from wikiagent.sources.add import Filing

        options = Options(
            Filing(title, scope, tags, private, replaces, new),
            transcript=text,
            model=model,
            brief=(part, size or BRIEF_CHARS) if brief else None,
            redo=redo,
            refresh=refresh,
            trust_status=trust_status,
            allow_secret=allow_secret,
            dry_run=dry_run,
        )
        names = [each if isinstance(each, bytes) else os.fspath(each) for each in inputs]
        return ingest(self._vault(), names, options, progress)

    @operation
    def apply(
        self, plan: str | dict[str, Any], *, allow_secret: bool = False, dry_run: bool = False
    ) -> Applied:
        """Checks a plan, given as JSON or a dict, and lands it. A refusal lists its `faults`."""
        from wikiagent.operations.ingest.apply import apply

        return apply(self._vault(), plan, allow_secret=allow_secret, dry_run=dry_run)

    @staticmethod
    def plan_schema() -> dict[str, Any]:
        """The JSON Schema of what `apply` takes."""
        from wikiagent.operations.ingest.plan.schema import schema

        return schema()

    @operation
    def gather(
        self,
        name: str,
        *,
        type: str | None = None,
        aliases: Sequence[str] = (),
        scope: str | None = None,
        private: bool = False,
        dry_run: bool = False,
    ) -> Gathered:
        """Makes or extends a page with what every source says of `name`."""
        from wikiagent.operations.ingest.gather import gather

        return gather(
            self._vault(),
            name,
            type=type,
            aliases=list(aliases),
            scope=scope,
            private=private,
            dry_run=dry_run,
        )
