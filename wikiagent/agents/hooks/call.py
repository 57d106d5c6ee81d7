"""One call of a hook: its input, its vault and actor, and what is known of its conversation."""

from __future__ import annotations

import json
import os

from wikiagent import __version__, hook_state
from wikiagent.errors import WikiError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from wikiagent.operations.memory.handoffs import Handoffs
    from wikiagent.operations.memory.project import Project
    from wikiagent.vault import Vault


class Call:
    def __init__(self, options: dict[str, str], given: dict[str, Any]) -> None:
        self.options = options
        self.given = given
        self.faults: list[str] = []
        """What went wrong without stopping the hook."""
        self._files: dict[tuple[str, str], dict[str, Any]] = {}
        self.behind = False
        """Whether the digest had to go without the decisions."""
        self.cwd = self.text("cwd") or os.getcwd()
        self.folder = os.environ.get("CLAUDE_PROJECT_DIR") or self.cwd
        """Where the conversation began."""
        self.installs = hook_state.load(options["installs"])
        self.found = os.environ.get("WIKI_VAULT") or hook_state.nearest_vault(self.folder)
        """The vault that a command run here would take before any installed one."""
        self.found = self.found and os.path.realpath(os.path.expanduser(self.found))
        own = hook_state.install_for(self.installs, self.folder)
        if named := options.get("vault"):
            own = self._named(named)
        elif self.found and not (own and own["vault"] == self.found):
            # A vault that was never installed may be a stranger's clone.
            own = self.installed(self.found) or own
        if not own:
            raise WikiError("no-vault", "No vault is installed for this folder.")
        self.use(own)
        if not os.path.isfile(os.path.join(self.root, "wiki.toml")):
            raise WikiError("no-vault", f"The vault {self.root} is not there.")

    def use(self, install: dict[str, Any]) -> None:
        self.install = install
        self.root: str = install["vault"]
        self.state: str = install["state"]
        named = self.options.get("actor") or os.environ.get("WIKI_ACTOR")
        self.actor: str = (named or install["actor"]).strip()

    def installed(self, root: str) -> dict[str, Any] | None:
        return next((each for each in self.installs.values() if each["vault"] == root), None)

    def text(self, name: str) -> str:
        value = self.given.get(name)
        return value if isinstance(value, str) else ""

    def reply(self, event: str, **fields: str) -> str:
        return json.dumps({"hookSpecificOutput": {"hookEventName": event, **fields}})

    @property
    def owner(self) -> str:
        """The name of the actor's own folders."""
        if self.actor == self.install["actor"]:
            return str(self.install["owner"])
        from wikiagent.vault.access import actor_folder

        return actor_folder(self.actor)

    def vault(self) -> Vault:
        """Slow to import."""
        from pathlib import Path

        from wikiagent.vault import Vault
        from wikiagent.vault.settings import SETTINGS_FILE, parse_settings
        from wikiagent.vault.table import Table

        root = Path(self.root)
        if (values := self.glance().get("toml")) is None:
            return Vault(root, self.actor)
        # Importing the TOML parser would be a tenth of the hook.
        return Vault(root, self.actor, parse_settings(Table(values, root / SETTINGS_FILE), root))

    def scope(self) -> str:
        return str(self.install.get("scope") or self.project().scope)

    def glance(self) -> dict[str, Any]:
        """What the last write stored for this actor, unless the settings have changed since."""
        settings = hook_state.stamp(os.path.join(self.root, "wiki.toml"))
        for actor in (None, self.actor):
            glance = self._loaded(hook_state.glance_file(self.state, actor))
            if (glance.get("version"), glance.get("settings")) == (__version__, settings):
                return glance
        return {}

    def holds(self, part: dict[str, Any]) -> bool:
        """Whether the files that a glance, or a part of one, was judged from are as they were."""
        return bool(part) and all(
            hook_state.stamp(f"{self.root}/{path}") == stamp
            for path, stamp in part["stamps"].items()
        )

    def places(self) -> dict[str, Any]:
        if glance := self.glance():
            return dict(glance["places"])
        from wikiagent.vault.access import memory_folder

        settings = self.vault().settings
        return hook_state.places(settings, memory_folder(settings.layout))

    def last_write(self) -> str:
        """Differs after any operation on this machine."""
        return hook_state.stamp(os.path.join(self.root, ".wiki", "head"))

    def project(self) -> Project:
        from wikiagent.operations.memory.project import Project

        return Project(self.folder, self.root)

    def handoffs(self, project: Project) -> Handoffs:
        from wikiagent.operations.memory.handoffs import Handoffs

        return Handoffs(self.root, self.state, self.owner, project.name)

    def session(self) -> dict[str, Any]:
        return hook_state.load(hook_state.session_file(self.state, self.text("session_id")))

    def note(self, **values: object) -> None:
        """Adds to what is known of this conversation."""
        file = hook_state.session_file(self.state, self.text("session_id"))
        hook_state.store(file, hook_state.load(file) | values)

    def enabled(self, feature: str) -> bool:
        """Slow to import."""
        from wikiagent.vault.user import user_settings

        return user_settings().table("hooks").only("fallback", "reminder").get(feature, True)

    def _loaded(self, file: str) -> dict[str, Any]:
        """Parsed once for as long as the file stays the same."""
        if (key := (file, hook_state.stamp(file))) not in self._files:
            self._files[key] = hook_state.load(file)
        return self._files[key]

    def _named(self, named: str) -> dict[str, Any]:
        root = os.path.realpath(os.path.expanduser(named))
        if install := self.installed(root):
            return install
        from pathlib import Path

        from wikiagent.agents.record import install_record
        from wikiagent.vault import Vault

        return install_record(Vault(Path(root), self.options.get("actor")))
