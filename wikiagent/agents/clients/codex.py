"""Codex: instructions, skills, hooks, and the folders that its sandbox lets commands write."""

import json
import os
from collections.abc import Iterator
from pathlib import Path

from wikiagent import hook_state
from wikiagent.agents.clients.setup import (
    AgentSetup,
    Obstacle,
    config_folder,
    has_own_text,
    read_settings,
)
from wikiagent.agents.pieces import FilePiece
from wikiagent.agents.settings import Settings, value_at
from wikiagent.vault.folders import cache_folder

# Its SessionEnd does not say whether the conversation was cleared, and allows too little time.
_HOOKS = (
    ("SessionStart", "", "start"),
    ("UserPromptSubmit", "", "prompt"),
    ("PreToolUse", "Bash|apply_patch", "guard"),
    ("PostToolUse", "apply_patch", "edited"),
    ("Stop", "", "stop"),
    ("PreCompact", "", "end"),
)
_ROOTS = ("sandbox_workspace_write", "writable_roots")


def files(setup: AgentSetup) -> dict[Path, FilePiece]:
    folder = _folder(setup.place)
    ours = [str(setup.vault), setup.record["state"], cache_folder(str(setup.vault))]
    # A project's list takes the place of the user's.
    theirs = value_at(read_settings(_folder("") / "config.toml", "toml"), *_ROOTS)
    roots = [*theirs, *ours] if setup.place and isinstance(theirs, list) else ours
    return setup.instructions_and_skills(_instructions_file(setup)) | {
        folder / "config.toml": FilePiece(
            "toml",
            json.dumps({_ROOTS[0]: {_ROOTS[1]: list(dict.fromkeys(map(str, roots)))}}),
            f"{'.'.join(_ROOTS)} lets every command in Codex's sandbox write the vault, and its "
            f"undo history, drafts and cache: {', '.join(ours)}",
        ),
        folder / "hooks.json": FilePiece(
            "settings",
            json.dumps({"hooks": setup.hooks("codex", _HOOKS)}),
            "Codex runs the new hooks once you have trusted them, with /hooks.",
        ),
    }


def obstacles(setup: AgentSetup) -> Iterator[Obstacle]:
    for file in dict.fromkeys(_folder(place) / "config.toml" for place in ("", setup.place)):
        config = read_settings(file, "toml")
        if config.get("sandbox_mode") == "read-only":
            message = f"{file} keeps Codex read-only, so it must ask for each write to the wiki."
            yield Obstacle("note", message, 'Set sandbox_mode = "workspace-write" there.')
        if "default_permissions" in config:
            message = f"{file} has a permissions profile, which overrides {_ROOTS[1]}."
            yield Obstacle("note", message, "Give that profile write access to the same folders.")
        if value_at(config, "features", "hooks") is False:
            mend = 'Remove "hooks = false" from its [features].'
            yield Obstacle("problem", f"{file} switches all hooks off.", mend)
    user = read_settings(_folder("") / "config.toml", "toml")
    here = hook_state.upwards(setup.place or os.getcwd())
    if "sandbox_mode" not in user and not any(value_at(user, "projects", each) for each in here):
        message = f"Codex is read-only in a folder that you have not trusted, such as {here[0]}."
        yield Obstacle("note", message, "Start Codex there, and say that you trust it.")
    hooks = _folder(setup.place) / "hooks.json"
    if not _is_trusted(hooks, user):
        message = f"Codex skips the hooks in {hooks} until you trust them."
        yield Obstacle("note", message, "Type /hooks in Codex.")


def _is_trusted(hooks: Path, config: Settings) -> bool:
    """Return whether the user has trusted our start hook, which Codex knows by its position."""
    groups = value_at(read_settings(hooks, "settings"), "hooks", "SessionStart")
    return any(
        value_at(config, "hooks", "state", f"{hooks}:session_start:{number}:0", "trusted_hash")
        for number, group in enumerate(groups if isinstance(groups, list) else ())
        if "--client codex" in str(group)
    )


def _folder(place: str) -> Path:
    return Path(place, ".codex") if place else config_folder("CODEX_HOME", ".codex")


def _instructions_file(setup: AgentSetup) -> Path | None:
    """Return the file that Codex reads. It takes an override in place of `AGENTS.md`."""
    override = Path(setup.place or _folder(""), "AGENTS.override.md")
    if has_own_text(override):
        return override
    return setup.project_agents_file() if setup.place else override.with_name("AGENTS.md")
