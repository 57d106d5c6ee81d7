"""One install, as the module of each agent sees it, and the pieces that several agents share."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Literal, NamedTuple

from wikiagent import hook_state
from wikiagent.agents import file_edits, pieces, prose, settings_text
from wikiagent.agents.pieces import FilePiece, PieceKind
from wikiagent.agents.settings import Settings
from wikiagent.command_line import command_line
from wikiagent.errors import WikiError
from wikiagent.templates import template
from wikiagent.text.encoding import decode
from wikiagent.vault import Vault
from wikiagent.vault.layout import Layout
from wikiagent.vault.user import installs_file

HOOK_SECONDS = {"start": 10, "prompt": 5, "guard": 60, "edited": 30, "stop": 5, "end": 15}


class Obstacle(NamedTuple):
    """A setting of the user's that keeps part of an install from working."""

    state: Literal["note", "problem"]
    message: str
    mend: str


class AgentSetup:
    def __init__(self, place: str, record: dict[str, Any]) -> None:
        self.place = place
        """A project's folder, or `USER`."""
        self.record = record
        self.vault = Path(record["vault"])
        self.layout: Layout = Vault(self.vault).layout
        self.drafts = Path(hook_state.drafts_folder(record["state"]))

    def hooks(self, client: str, events: Iterable[tuple[str, str, str]]) -> Settings:
        """Return a client's `hooks`, from its events, their matchers and our names for them."""
        found = {}
        for event, matcher, ours in events:
            # The same for every install, so that Claude Code runs one when a project has it too.
            program, arguments = (
                self.record["program"],
                ["hook", ours, "--installs", installs_file()],
            )
            hook: Settings = {"type": "command", "command": program, "args": arguments}
            if client != "claude":
                # These take one line, and run it in PowerShell on Windows.
                level = ["--level", "project"] if self.place else []
                words = [program, *hook.pop("args"), "--client", client, *level]
                hook["command"] = command_line(words, "powershell" if os.name == "nt" else "posix")
            hook["timeout"] = HOOK_SECONDS[ours] * (1000 if client == "gemini" else 1)
            found[event] = [({"matcher": matcher} if matcher else {}) | {"hooks": [hook]}]
        return found

    def instructions_and_skills(self, file: Path | None) -> dict[Path, FilePiece]:
        """Return the skills, and the instructions in `file`. With no file, they are a skill too."""
        skills = {name: prose.skill(name, text) for name, text in prose.commands().items()}
        instructions = prose.instructions(self.record)
        if not file:
            skills["wiki-capture"] = template("agents/capture-skill.md", text=instructions).strip()
        folder = Path(self.place or Path.home(), ".agents", "skills")
        own = {file: FilePiece("block", instructions)} if file else {}
        return own | {folder / n / "SKILL.md": FilePiece("file", t) for n, t in skills.items()}

    def project_agents_file(self) -> Path | None:
        """Return the project's `AGENTS.md`, unless making one would hide its `CLAUDE.md`.

        OpenCode, and Codex where it is told to, read that only while there is no `AGENTS.md`.
        """
        file = Path(self.place, "AGENTS.md")
        hides = Path(self.place, "CLAUDE.md").exists() and not has_own_text(file)
        return None if hides else file


def config_folder(variable: str, default: str) -> Path:
    """Return the folder that a variable names, or else `default` in the home folder."""
    return Path(os.environ.get(variable) or Path.home() / default).expanduser().absolute()


def read_settings(file: Path, kind: PieceKind) -> Settings:
    """Return a file's settings. A faulty one counts as empty here, and is refused if edited."""
    try:
        return settings_text.parse(str(file), kind, _text(file))
    except (WikiError, OSError):
        return {}


def has_own_text(file: Path) -> bool:
    """Return whether the user has written instructions in a file, beside any block of ours."""
    return file.is_file() and bool(pieces.remove("block", _text(file)).strip())


def _text(file: Path) -> str:
    return decode(file_edits.read(str(file)) or b"")
