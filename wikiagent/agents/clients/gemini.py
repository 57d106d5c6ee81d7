"""Gemini CLI: instructions, skills, hooks, the folders of its workspace, and a policy."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from wikiagent.agents.clients.setup import AgentSetup, Obstacle, config_folder, read_settings
from wikiagent.agents.hooks.asking import PATH_COMMANDS, PATH_OPTIONS
from wikiagent.agents.permissions import ALLOWED, ASKED
from wikiagent.agents.pieces import FilePiece
from wikiagent.agents.settings import value_at
from wikiagent.templates import template

_EDITS = "write_file|replace"
_DISGUISED_OPTION = r""".* ['"\\]*-[-\w]*['\\$]"""
_HOOKS = (
    ("SessionStart", "", "start"),
    ("BeforeAgent", "", "prompt"),
    ("BeforeTool", f"^({_EDITS}|run_shell_command)$", "guard"),
    ("AfterTool", f"^({_EDITS})$", "edited"),
    ("AfterAgent", "", "stop"),
    # With "auto" it fires on every turn, whether or not anything is compressed.
    ("PreCompress", "manual", "end"),
    ("SessionEnd", "", "end"),
)


def files(setup: AgentSetup) -> dict[Path, FilePiece]:
    folder, included = _folder(setup.place), [str(setup.vault), str(setup.drafts)]
    settings = {"context": {"includeDirectories": included}, "hooks": setup.hooks("gemini", _HOOKS)}
    found = setup.instructions_and_skills(Path(setup.place or folder, _context_name(setup.place)))
    found[folder / "settings.json"] = FilePiece(
        "jsonc",
        json.dumps(settings),
        f"context.includeDirectories opens {' and '.join(included)} to Gemini's file tools.",
    )
    # Gemini ignores a project's policies.
    if not setup.place:
        notice = "A policy lets Gemini run wiki's everyday commands and write drafts, unasked."
        found[folder / "policies/wiki.toml"] = FilePiece("file", _policy(setup.drafts), notice)
    return found


def obstacles(setup: AgentSetup) -> Iterator[Obstacle]:
    for file in dict.fromkeys(_folder(place) / "settings.json" for place in ("", setup.place)):
        settings = read_settings(file, "jsonc")
        if value_at(settings, "hooksConfig", "enabled") is False:
            mend = 'Remove "enabled" from its "hooksConfig".'
            yield Obstacle("problem", f"{file} switches all hooks off.", mend)
        if value_at(settings, "tools", "sandbox"):
            message = f"{file} runs Gemini in a sandbox, where `wiki` and its state may be absent."
            yield Obstacle("note", message, f"Mount {setup.record['state']} and the program there.")


def _folder(place: str) -> Path:
    return Path(place or config_folder("GEMINI_CLI_HOME", ""), ".gemini")


def _context_name(place: str) -> str:
    """Return the name of the instruction files, which the user may have changed."""
    for each in (place, ""):
        settings = read_settings(_folder(each) / "settings.json", "jsonc")
        named = value_at(settings, "context", "fileName")
        names = [name for name in (named if isinstance(named, list) else [named]) if name]
        if names and "GEMINI.md" not in names and re.fullmatch(r"[\w .-]+\.md", str(names[0])):
            return str(names[0])
        if names:
            break
    return "GEMINI.md"


def _policy(drafts: Path) -> str:
    """Return the rules. Their patterns are in RE2, and match a tool's arguments as JSON."""

    def literal(text: str) -> str:
        return re.sub(r"[][\\.+*?(){}|^$]", r"\\\g<0>", json.dumps(text, ensure_ascii=False)[1:-1])

    asked = [".*".join(map(literal, use.rstrip("*").split("*"))) for use in ASKED]
    # In a folder that is not trusted no hook runs, so the policy alone must stop a read.
    asked += [*PATH_COMMANDS, *(f".*{option}" for option in PATH_OPTIONS), _DISGUISED_OPTION]
    folder = literal(str(drafts)) + r"(?:/|\\\\)"
    values = {
        "allowed": [f"wiki {command}" for command in (*ALLOWED, "hook digest")],
        "asked": f"wiki (?:{'|'.join(asked)})",
        # Gemini drops a rule that has an optional group.
        "filing": rf'wiki (?:wrap --file|apply) [\\"]*{folder}[\w.-]+[\\"]+\x00',
        "draft": rf'\x00"file_path":"{folder}[^/\\"]+"',
    }
    quoted = {name: json.dumps(value, ensure_ascii=False) for name, value in values.items()}
    return template("agents/gemini-policy.toml", **quoted).strip()
