"""Cursor: skills, and in a project instructions. Outside one it has no file for those."""

from collections.abc import Iterator
from pathlib import Path

from wikiagent.agents.clients.setup import AgentSetup, Obstacle
from wikiagent.agents.pieces import FilePiece


def files(setup: AgentSetup) -> dict[Path, FilePiece]:
    return setup.instructions_and_skills(setup.project_agents_file() if setup.place else None)


def obstacles(setup: AgentSetup) -> Iterator[Obstacle]:
    """Yield nothing: Cursor is given no settings."""
    yield from ()
