"""Adding sources."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from wikiagent.api.base import Base, operation

if TYPE_CHECKING:
    from wikiagent.ingest.run import Ingested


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
        allow_secret: bool = False,
        dry_run: bool = False,
        progress: Callable[[int, int, str], None] | None = None,
    ) -> Ingested:
        """Adds files, folders, URLs or bytes; with none, whatever waits in the raw folder."""
        from wikiagent.ingest.run import Options, ingest
        from wikiagent.ingest.source import Filing

        names = [each if isinstance(each, bytes) else os.fspath(each) for each in inputs]
        filing = Filing(title, scope, tags, private, replaces, new)
        return ingest(self._vault(), names, Options(filing, text, allow_secret, dry_run), progress)
