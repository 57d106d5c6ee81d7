"""Decides which vault a command means."""

import os
from pathlib import Path

from wikiagent import local
from wikiagent.errors import WikiError


def locate(named: str | os.PathLike[str] | None) -> Path:
    if named := named or os.environ.get("WIKI_VAULT"):
        return _existing(named)
    here = Path.cwd()
    if nearest := local.nearest_vault(str(here)):
        return Path(nearest)

    from wikiagent.vault.user import installs_file

    if install := local.install_for(local.load(installs_file()), str(here)):
        if not os.path.isdir(install["vault"]):
            raise WikiError(
                "no-vault",
                f"The installed vault {install['vault']} is not there. If it has moved, "
                "run `wiki install --vault DIR` with its new place.",
            )
        return _existing(install["vault"])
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
