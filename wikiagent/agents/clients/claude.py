"""Claude Code: commands, instructions, permission rules, hooks, and a way out of its sandbox."""

import json
import os
import re
import shutil
from collections.abc import Iterator
from pathlib import Path, PurePath

from wikiagent.agents import prose
from wikiagent.agents.clients.setup import AgentSetup, Obstacle, config_folder, read_settings
from wikiagent.agents.hooks import SHELL_TOOLS
from wikiagent.agents.permissions import ALLOWED, ASKED
from wikiagent.agents.pieces import FilePiece
from wikiagent.agents.settings import Settings, value_at
from wikiagent.command_line import command_line, in_folder

PLUGIN = "wiki@wikiagent"

_EDITS = "Write|Edit|MultiEdit|NotebookEdit"
_HOOKS = (
    ("SessionStart", "", "start"),
    ("UserPromptSubmit", "", "prompt"),
    ("PreToolUse", "|".join((_EDITS, *SHELL_TOOLS)), "guard"),
    ("PostToolUse", _EDITS, "edited"),
    ("Stop", "", "stop"),
    ("PreCompact", "", "end"),
    ("SessionEnd", "", "end"),
)
_EXCLUDED = "wiki *"
SANDBOX_CHANGE = (
    f'"{_EXCLUDED}" in sandbox.excludedCommands runs wiki outside Claude Code\'s sandbox, with '
    "your own rights. Its permission rules still hold, and other commands stay inside."
)
_SANDBOX_FAULT = "Claude Code's sandbox is on, and in it wiki cannot claim, ingest or undo."


def files(setup: AgentSetup) -> dict[Path, FilePiece]:
    own = _settings_files(setup.place)[-1]
    # A project's CLAUDE.local.md would hide its AGENTS.md. A rule is read beside that.
    instructions = own.parent / ("rules/wiki.md" if setup.place else "CLAUDE.md")
    commands = {} if _setting(setup.place, "enabledPlugins", PLUGIN) else prose.commands()
    notice = SANDBOX_CHANGE if setup.record.get("leave_sandbox") else ""
    return {
        **{own.parent / "commands" / f"{n}.md": FilePiece("file", t) for n, t in commands.items()},
        instructions: FilePiece("block", prose.instructions(setup.record, hooked=True)),
        own: FilePiece("settings", json.dumps(_settings(setup)), notice),
    }


def obstacles(setup: AgentSetup) -> Iterator[Obstacle]:
    for file in _settings_files(setup.place or os.getcwd()):
        if read_settings(file, "settings").get("disableAllHooks"):
            mend = 'Remove "disableAllHooks" from it.'
            yield Obstacle("problem", f"{file} switches all hooks off.", mend)
    if is_sandboxed(setup.place) and not setup.record.get("leave_sandbox"):
        project = ["--project"] if setup.place else []
        mend = command_line(["wiki", "install", *project, "--vault", setup.vault, "--yes"])
        mend = in_folder(setup.place, mend) if setup.place else mend
        yield Obstacle("problem", f"{_SANDBOX_FAULT} {SANDBOX_CHANGE}", mend)
    powershell = os.name == "nt" or os.environ.get("CLAUDE_CODE_USE_POWERSHELL_TOOL") == "1"
    if powershell and not shutil.which("wiki"):
        message = "`wiki` is not on the PATH, so Claude Code's PowerShell does not find it."
        mend = f"Add {os.path.dirname(setup.record['program'])} to your PATH."
        yield Obstacle("problem", message, mend)


def is_sandboxed(place: str) -> bool:
    """Return whether `wiki` would run in the sandbox, by the user's settings or this folder's."""
    folders = (place,) if place else ("", os.getcwd())
    return any(
        _setting(folder, "sandbox", "enabled") is True
        and not any(map(_excludes_wiki, _settings_files(folder)))
        for folder in folders
    )


def _excludes_wiki(file: Path) -> bool:
    excluded = value_at(read_settings(file, "settings"), "sandbox", "excludedCommands")
    return isinstance(excluded, list) and (_EXCLUDED in excluded or "wiki:*" in excluded)


def _settings_files(place: str) -> list[Path]:
    """Return the settings that hold in a place. The last wins, and is the one that we edit."""
    user = config_folder("CLAUDE_CONFIG_DIR", ".claude") / "settings.json"
    names = ("settings.json", "settings.local.json") if place else ()
    return [user, *(Path(place, ".claude", name) for name in names)]


def _setting(place: str, *names: str) -> object:
    found = (value_at(read_settings(f, "settings"), *names) for f in _settings_files(place)[::-1])
    return next((value for value in found if value is not None), None)


def _settings(setup: AgentSetup) -> Settings:
    record = setup.record
    return {
        "permissions": {
            "allow": [
                *(f"{tool}(wiki {command} *)" for tool in SHELL_TOOLS for command in ALLOWED),
                f"Edit({_pattern(setup.vault / setup.layout.pages)}/**/*.md)",
                f"Edit({_pattern(setup.drafts)}/**)",
            ],
            "ask": [f"{tool}(wiki {use})" for tool in SHELL_TOOLS for use in ASKED],
            # The sandbox makes this folder read-only for `wiki` too.
            "deny": [f"Edit({_pattern(setup.vault / setup.layout.raw)}/**)"],
            "additionalDirectories": [str(setup.vault), str(setup.drafts)],
        },
        "hooks": setup.hooks("claude", _HOOKS),
        "env": {"WIKI_ACTOR": record["actor"]} if record["fixed_actor"] else {},
        "sandbox": {"excludedCommands": [_EXCLUDED]} if record.get("leave_sandbox") else {},
    }


def _pattern(folder: PurePath) -> str:
    """Return a permission rule's pattern for an absolute path.

    It starts with two slashes, since with one the rule silently matches nothing.
    """
    path = re.sub(r"^([A-Za-z]):", lambda drive: "/" + drive[1].lower(), folder.as_posix())
    return "/" + re.sub(r"[][*?\\]", r"\\\g<0>", path)
