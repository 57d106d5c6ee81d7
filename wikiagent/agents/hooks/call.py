"""One call of a hook: its input, its vault and actor, and what is known of its conversation."""

from __future__ import annotations

import json
import os

from wikiagent import __version__, hook_state, listing
from wikiagent.errors import WikiError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from wikiagent.operations.memory.handoffs import Handoffs
    from wikiagent.operations.memory.project import Project
    from wikiagent.vault import Vault


def reply(event: str, **fields: str) -> str:
    """Return the JSON in which Claude Code takes a hook's answer."""
    return json.dumps({"hookSpecificOutput": {"hookEventName": event, **fields}})


class Call:
    """What every hook needs. Slow imports are inside the methods that need them."""

    def __init__(self, options: dict[str, str], hook_input: dict[str, Any]) -> None:
        self.options = options
        self.input = hook_input
        self.faults: list[str] = []
        """What went wrong without stopping the hook."""
        self._files: dict[tuple[str, int], dict[str, Any]] = {}
        self.decisions_pending = False
        """Whether the digest had to go without the decisions."""
        self.cwd = self.text("cwd") or os.getcwd()
        self.folder = os.environ.get("CLAUDE_PROJECT_DIR") or self.cwd
        """Where the conversation began."""
        self.installs = hook_state.load(options["installs"])
        self.local_vault = hook_state.named_or_nearest_vault(None, self.folder)
        """The vault that a command run here would take before any installed one."""
        own = hook_state.install_for(self.installs, self.folder)
        if named := options.get("vault"):
            own = self._install_of_named(named)
        elif self.local_vault and not (own and own["vault"] == self.local_vault):
            # A vault that was never installed may be a stranger's clone.
            own = self._install_of(self.local_vault) or own
        if not own:
            raise WikiError("no-vault", "No vault is installed for this folder.")
        self.use(own)
        if not os.path.isfile(os.path.join(self.root, "wiki.toml")):
            raise WikiError("no-vault", f"The vault {self.root} is not there.")

    def use(self, install: dict[str, Any]) -> None:
        """Switch to the vault and actor of this install."""
        self.install = install
        self.root: str = install["vault"]
        self.state: str = install["state"]
        named = self.options.get("actor") or os.environ.get("WIKI_ACTOR")
        self.actor: str = (named or install["actor"]).strip()

    def _install_of(self, root: str) -> dict[str, Any] | None:
        return next((each for each in self.installs.values() if each["vault"] == root), None)

    def text(self, name: str) -> str:
        """Return a field of the hook's input, or an empty string if it is not text."""
        value = self.input.get(name)
        return value if isinstance(value, str) else ""

    reply = staticmethod(reply)

    @property
    def owner(self) -> str:
        """The name of the actor's own folders."""
        if self.actor == self.install["actor"]:
            return str(self.install["owner"])
        from wikiagent.vault.access import actor_folder

        return actor_folder(self.actor)

    def vault(self) -> Vault:
        """Open the vault as this actor. Its imports are slow."""
        from pathlib import Path

        from wikiagent.vault import Vault
        from wikiagent.vault.settings import SETTINGS_FILE, parse_settings
        from wikiagent.vault.table import Table

        root = Path(self.root)
        if (values := self.cache().get("toml")) is None:
            return Vault(root, self.actor)
        # Importing the TOML parser would be a tenth of the hook.
        return Vault(root, self.actor, parse_settings(Table(values, root / SETTINGS_FILE), root))

    def scope(self) -> str:
        """Return the project's scope: the one given to `wiki install`, or else its repository's."""
        return str(self.install.get("scope") or self.project().scope)

    def cache(self) -> dict[str, Any]:
        """Return the cache that `write/hook_cache.py` stored, or {} if `wiki.toml` is newer."""
        settings = listing.path_stamp(os.path.join(self.root, "wiki.toml"))
        for actor in (None, self.actor):
            cache = self._load(hook_state.cache_file(self.state, actor))
            if (cache.get("version"), cache.get("settings")) == (__version__, settings):
                return cache
        return {}

    def is_fresh(self, part: dict[str, Any]) -> bool:
        """Return whether the files that the cache, or a part of it, rests on are unchanged."""
        return bool(part) and all(
            listing.path_stamp(f"{self.root}/{path}") == stamp
            for path, stamp in part["stamps"].items()
        )

    def places(self) -> dict[str, Any]:
        """Return the vault's folders, and whether it has an access matrix."""
        if cache := self.cache():
            return dict(cache["places"])
        from wikiagent.vault.access import memory_folder

        settings = self.vault().settings
        return hook_state.places(settings, memory_folder(settings.layout))

    def last_write(self) -> int:
        """Return a stamp that differs after any operation on this machine."""
        return listing.path_stamp(os.path.join(self.root, listing.HEAD))

    def project(self) -> Project:
        from wikiagent.operations.memory.project import Project

        return Project(self.folder, self.root, self.state)

    def handoffs(self, project: Project) -> Handoffs:
        from wikiagent.operations.memory.handoffs import Handoffs

        return Handoffs(self.root, self.state, self.owner, project.name, project.folder)

    def session(self) -> dict[str, Any]:
        """Return what earlier hooks stored about this conversation."""
        return hook_state.load(hook_state.session_file(self.state, self.text("session_id")))

    def update_session(self, **values: object) -> None:
        """Store values about this conversation for later hooks."""
        file = hook_state.session_file(self.state, self.text("session_id"))
        hook_state.store(file, hook_state.load(file) | values)

    def enabled(self, feature: str) -> bool:
        """Return whether the user's settings leave a feature on. Its imports are slow."""
        from wikiagent.vault.user import user_settings

        switches = user_settings().table("hooks").only("fallback", "recall", "reminder")
        return switches.get(feature, True)

    def _load(self, file: str) -> dict[str, Any]:
        """Return a JSON file's content, parsed once for as long as the file stays the same."""
        if (key := (file, listing.path_stamp(file))) not in self._files:
            self._files[key] = hook_state.load(file)
        return self._files[key]

    def _install_of_named(self, named: str) -> dict[str, Any]:
        """Return the install of the vault that `--vault` names, or a record made for this call."""
        root = str(hook_state.named_or_nearest_vault(named, self.folder))
        if install := self._install_of(root):
            return install
        from pathlib import Path

        from wikiagent.agents.record import install_record
        from wikiagent.vault import Vault

        return install_record(Vault(Path(root), self.options.get("actor")))
