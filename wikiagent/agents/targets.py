"""Says which files the agents of an install read, and what belongs in them."""

import os
from pathlib import Path
from typing import Any

from wikiagent import hook_state
from wikiagent.agents.clients import claude, codex, cursor, gemini, opencode
from wikiagent.agents.clients.setup import AgentSetup, Obstacle
from wikiagent.agents.pieces import FilePiece
from wikiagent.errors import WikiError

# Each has `files(setup)`, and `obstacles(setup)` for the user's settings that defeat those.
CLIENTS = {
    "claude": claude,
    "codex": codex,
    "gemini": gemini,
    "cursor": cursor,
    "opencode": opencode,
}
AGENTS = tuple(CLIENTS)


def drafts_folder(record: dict[str, Any]) -> str:
    """Return the folder where an agent may write a plan or a note without asking."""
    return hook_state.drafts_folder(record["state"])


def obstacles(setup: AgentSetup) -> list[Obstacle]:
    """Return the user's settings that keep the install from working, for each of its agents."""
    return [each for agent in setup.record["agents"] for each in CLIENTS[agent].obstacles(setup)]


def wanted(setup: AgentSetup) -> dict[str, FilePiece]:
    """Return the piece that each file should hold.

    Files go by their real paths, since people link one instruction file to another, or into their
    dotfiles.
    """
    pieces: dict[Path, FilePiece] = {}
    # Claude's come last, as its instructions lack what a file that is shared should have.
    for agent in sorted(setup.record["agents"], key=lambda agent: agent == "claude"):
        for file, piece in CLIENTS[agent].files(setup).items():
            real = Path(os.path.realpath(file))
            if setup.place and not real.is_relative_to(setup.place):
                raise WikiError(
                    "outside-project",
                    f"{file} is a link that leaves the project, so nothing was changed. "
                    "Replace it with a real file or folder.",
                )
            pieces.setdefault(real, piece)
    return {str(file): piece for file, piece in pieces.items()}
