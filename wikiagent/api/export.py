"""Publishing a copy of the vault."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from wikiagent.api.base import Base, operation

if TYPE_CHECKING:
    from wikiagent.operations.export import Exported


class Export(Base):
    @operation
    def export(
        self,
        format: str,
        out: str | os.PathLike[str],
        *,
        scope: str | None = None,
        include: Sequence[str] = (),
        title: str | None = None,
        check: bool = False,
        allow_secret: bool = False,
        dry_run: bool = False,
    ) -> Exported:
        """Writes `html`, `markdown`, `llms` or `prov` into the folder `out`.

        `include` may ask for `personal`, `private`, `restricted`, `raw` and `handoffs`.
        With `check` nothing is written, and `drifted` tells whether the copy is out of date.
        """
        from wikiagent.operations.export import Request, export

        folder = Path(os.path.realpath(os.path.expanduser(out)))
        request = Request(format, folder, scope, include, title, check, dry_run, allow_secret)
        return export(self._vault(), request)
