"""Making a vault."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from wikiagent.api.base import Base, operation
from wikiagent.vault import Vault

if TYPE_CHECKING:
    from wikiagent.operations.init import Started


class Start(Base):
    @staticmethod
    @operation
    def init(
        path: str | os.PathLike[str] = ".",
        *,
        languages: Sequence[str] = (),
        pages: str | None = None,
        raw: str | None = None,
        index: str | None = None,
        log: str | None = None,
        git: bool = False,
        actor: str | None = None,
        dry_run: bool = False,
    ) -> Started:
        """Makes a vault at `path`, or adopts the notes there. It overwrites no page.

        In an existing vault, `languages` replaces those in its settings.
        `pages`, `raw`, `index` and `log` are paths inside it, for a layout that is ambiguous.
        `git` also prepares the vault for `sync`, making a repository if it is in none.
        """
        from wikiagent.operations.init import init

        root = Path(os.path.realpath(os.path.expanduser(path)))
        given = {"pages": pages, "raw": raw, "index": index, "log": log}
        layout = {key: value for key, value in given.items() if value is not None}
        start = partial(init, root, languages=languages, layout=layout, actor=actor)
        if not git:
            return start(dry_run=dry_run)

        from wikiagent.operations.sync.setup import require_git, set_up_git

        require_git()
        started = start(dry_run=dry_run)
        changed = set_up_git(Vault(root, actor), dry_run=dry_run)
        return replace(started, changed=sorted({*started.changed, *changed}), git=True)
