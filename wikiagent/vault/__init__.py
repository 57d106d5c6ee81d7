"""A vault on disk: its settings, names, transaction, log and access rules."""

from __future__ import annotations

import os
from functools import cached_property
from pathlib import Path

from wikiagent.errors import WikiError
from wikiagent.vault import folders
from wikiagent.vault.settings import SETTINGS_FILE, Settings, load_settings


class Vault:
    """One vault as one actor works in it. Made anew for each operation."""

    def __init__(
        self, root: Path, actor: str | None = None, settings: Settings | None = None
    ) -> None:
        self.root = root
        self.settings = settings or load_settings(root)
        self.layout = self.settings.layout
        self._actor = actor

    @cached_property
    def actor(self) -> str:
        name = self._actor or os.environ.get("WIKI_ACTOR") or _git_user(self.root) or _login()
        if not name.strip() or not name.isprintable() or len(name) > 100:
            raise WikiError("bad-actor", "An actor's name is one line of 1 to 100 characters.")
        return name.strip()

    @cached_property
    def cache(self) -> Path:
        """A writable folder for what can be computed again."""
        return Path(folders.cache_folder(str(self.root)))

    @cached_property
    def state(self) -> Path:
        """The folder, perhaps not made yet, for undo history and handoff markers."""
        return Path(folders.state_folder(str(self.root)))

    @property
    def initialised(self) -> bool:
        return (self.root / SETTINGS_FILE).is_file()


def _git_user(root: Path) -> str:
    from wikiagent.vault.git import Git

    return (Git(root if root.is_dir() else Path()).ask("config", "user.name") or "").strip()


def _login() -> str:
    import getpass

    try:
        return getpass.getuser()
    except (OSError, KeyError):
        return "unknown"
