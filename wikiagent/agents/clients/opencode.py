"""OpenCode: instructions, skills, and the folders outside a project that it may use."""

import json
from collections.abc import Iterator
from pathlib import Path

from wikiagent.agents.clients.setup import AgentSetup, Obstacle, config_folder, read_settings
from wikiagent.agents.pieces import FilePiece
from wikiagent.agents.settings import value_at


def files(setup: AgentSetup) -> dict[Path, FilePiece]:
    config = _config_file(setup.place)
    # An AGENTS.md of ours would hide the user's CLAUDE.md. A listed file is read beside that.
    instructions = config.with_name("wiki.md")
    settings = {
        # OpenCode adds this to a file that lacks it, which would leave the file behind.
        "$schema": read_settings(config, "jsonc").get("$schema", "https://opencode.ai/config.json"),
        "instructions": [instructions.as_posix()],
        "permission": {"external_directory": _rules(setup)},
    }
    notice = (
        f"permission.external_directory lets OpenCode use {setup.vault}, but for its sources, "
        f"and {setup.drafts} unasked."
    )
    piece = FilePiece("jsonc", json.dumps(settings), notice)
    return setup.instructions_and_skills(instructions) | {config: piece}


def obstacles(setup: AgentSetup) -> Iterator[Obstacle]:
    config = _config_file(setup.place)
    rules = value_at(read_settings(config, "jsonc"), "permission")
    for table, ours in (
        (rules, "external_directory"),
        (value_at(rules, "external_directory"), next(iter(_rules(setup)))),
    ):
        names = list(table) if isinstance(table, dict) else []
        if ours in names and "*" in names[names.index(ours) :] and table["*"] != "allow":
            message = f'In {config} the last rule wins, and "*" comes after "{ours}".'
            yield Obstacle("problem", message, 'Move "*" to the top of its table.')


def _rules(setup: AgentSetup) -> dict[str, str]:
    # The last that matches wins. With no hook here, asking is what guards the sources.
    folders = {setup.vault: "allow", setup.vault / setup.layout.raw: "ask", setup.drafts: "allow"}
    return {f"{folder.as_posix()}/**": action for folder, action in folders.items()}


def _config_file(place: str) -> Path:
    """Return the file that OpenCode reads last, and so obeys."""
    user = config_folder("XDG_CONFIG_HOME", ".config") / "opencode"
    commented = (Path(place, ".opencode") if place else user) / "opencode.jsonc"
    return commented if commented.exists() else commented.with_suffix(".json")
