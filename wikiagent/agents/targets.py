"""Says which files each agent reads, and what belongs in them."""

import json
import os
from pathlib import Path
from typing import Any

from wikiagent import hook_state
from wikiagent.agents import settings
from wikiagent.agents.pieces import FilePiece
from wikiagent.errors import WikiError
from wikiagent.markdown import frontmatter
from wikiagent.templates import template, template_path
from wikiagent.vault.layout import Layout
from wikiagent.vault.user import installs_file

AGENTS = ("claude", "codex", "gemini", "cursor", "opencode")


def drafts_folder(record: dict[str, Any]) -> str:
    """Return the folder where an agent may write a plan or a note without asking."""
    return hook_state.drafts_folder(record["state"])


def wanted(place: str, record: dict[str, Any], layout: Layout) -> dict[str, FilePiece]:
    """Return the piece that each file should hold. `place` is a project's folder, or `USER`.

    Files go by their real paths, since people link one instruction file to another, or into their
    dotfiles.
    """
    pieces: dict[Path, FilePiece] = {}
    # Claude's come last, as its instructions lack what a file that is shared should have.
    for agent in sorted(record["agents"], key=lambda agent: agent == "claude"):
        own = (
            _claude_files(place, record, layout)
            if agent == "claude"
            else _other_files(agent, place, record)
        )
        for file, piece in own.items():
            real = Path(os.path.realpath(file))
            if place and not real.is_relative_to(place):
                raise WikiError(
                    "outside-project",
                    f"{file} is a link that leaves the project, so nothing was changed. "
                    "Replace it with a real file or folder.",
                )
            pieces.setdefault(real, piece)
    return {str(file): piece for file, piece in pieces.items()}


def _claude_files(place: str, record: dict[str, Any], layout: Layout) -> dict[Path, FilePiece]:
    if place:
        # The local files, since these name paths on this machine.
        folder = Path(place, ".claude")
        instructions, own = Path(place, "CLAUDE.local.md"), folder / "settings.local.json"
    else:
        folder = _config_folder("CLAUDE_CONFIG_DIR", ".claude")
        instructions, own = folder / "CLAUDE.md", folder / "settings.json"
    merged = settings.wanted(record, layout, drafts_folder(record), installs_file())
    return {
        **{
            folder / "commands" / f"{name}.md": FilePiece("file", t)
            for name, t in _commands().items()
        },
        instructions: FilePiece("block", _instructions("hooked", record)),
        own: FilePiece("settings", json.dumps(merged)),
    }


def _other_files(agent: str, place: str, record: dict[str, Any]) -> dict[Path, FilePiece]:
    """Return the instructions and skills of an agent that has no hooks."""
    skills = {name: _skill(name, text) for name, text in _commands().items()}
    instructions, pieces = _instructions("unhooked", record), {}
    if file := _instructions_file(agent, place):
        pieces[file] = FilePiece("block", instructions)
    else:
        skills["wiki-capture"] = template("agents/capture-skill.md", text=instructions).strip()
    folder = Path(place or Path.home(), ".agents", "skills")
    return pieces | {folder / name / "SKILL.md": FilePiece("file", t) for name, t in skills.items()}


def _instructions_file(agent: str, place: str) -> Path | None:
    """Return the agent's file of instructions. Cursor has none outside a project."""
    if place:
        return Path(place, "GEMINI.md" if agent == "gemini" else "AGENTS.md")
    return {
        "codex": _config_folder("CODEX_HOME", ".codex") / "AGENTS.md",
        "gemini": Path.home() / ".gemini" / "GEMINI.md",
        "opencode": _config_folder("XDG_CONFIG_HOME", ".config") / "opencode" / "AGENTS.md",
    }.get(agent)


def _config_folder(variable: str, default: str) -> Path:
    return Path(os.environ.get(variable) or Path.home() / default).expanduser()


def _commands() -> dict[str, str]:
    """Return the text of each slash command, by name."""
    names = (
        name for name in hook_state.listed(template_path("agents/commands")) if name[-3:] == ".md"
    )
    return {name[:-3]: template(f"agents/commands/{name}").strip() for name in names}


def _skill(name: str, command: str) -> str:
    """Turn a slash command into a skill, which has no arguments since it sees the conversation."""
    front = frontmatter.read(command)
    head = frontmatter.render({"name": name, "description": front.data["description"]})
    lines = command[front.body_start :].split("\n")
    return (head + "\n".join(line for line in lines if "$ARGUMENTS" not in line)).strip()


def _instructions(start: str, record: dict[str, Any]) -> str:
    values = {**record, "drafts": drafts_folder(record)}
    opening = template(f"agents/{start}.md", **values).strip()
    if start == "unhooked" and record["fixed_actor"]:
        opening += " " + template("agents/actor.md", **values).strip()
    return template("agents/instructions.md", **values, start=opening).strip()
