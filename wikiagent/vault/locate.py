"""Decides which vault a command means."""

import os
from pathlib import Path

from wikiagent.errors import WikiError
from wikiagent.vault.settings import SETTINGS_FILE


def locate(named: str | os.PathLike[str] | None) -> Path:
    if named := named or os.environ.get("WIKI_VAULT"):
        return _existing(named)
    here = Path.cwd()
    upwards = (here, *here.parents)
    for folder in upwards:
        if (folder / SETTINGS_FILE).is_file():
            return folder

    from wikiagent.vault.user import user_settings

    user = user_settings()
    projects = user.table("projects")
    for folder in upwards:
        if tied := projects.get(str(folder), ""):
            return _existing(tied)
    if default := user.get("vault", ""):
        return _existing(default)
    # Reading needs no `wiki init`, but a home folder is too big to be taken for a vault.
    holds_notes = (here / ".obsidian").is_dir() or any(here.glob("*.md"))
    if here != Path.home() and (holds_notes or any(here.glob("wiki/**/*.md"))):
        return here
    raise WikiError(
        "no-vault",
        "No vault was found. Make one with `wiki init DIR`, or name one with --vault DIR.",
    )


def _existing(named: str | os.PathLike[str]) -> Path:
    root = Path(os.path.realpath(os.path.expanduser(named)))
    if not root.is_dir():
        raise WikiError(
            "no-vault", f"{root} is not a folder. Check the path, or make it with `wiki init DIR`."
        )
    return root
