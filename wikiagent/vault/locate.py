"""Decides which vault a command means."""

import os
from pathlib import Path

from wikiagent import hook_state
from wikiagent.errors import WikiError
from wikiagent.paths import real_path


def locate(named: str | os.PathLike[str] | None) -> Path:
    """Return the vault that is named, or else the one around here, or else the installed one."""
    if found := hook_state.named_or_nearest_vault(os.fspath(named or ""), os.curdir):
        return _require_folder(found)

    from wikiagent.vault.user import installs_file

    here = Path.cwd()
    if install := hook_state.install_for(hook_state.load(installs_file()), str(here)):
        if not os.path.isdir(install["vault"]):
            raise WikiError(
                "no-vault",
                f"The installed vault {install['vault']} is not there. If it has moved, "
                "run `wiki install --vault DIR` with its new place.",
            )
        return _require_folder(install["vault"])
    # Reading needs no `wiki init`, but a home folder is too big to be taken for a vault.
    if here not in (Path.home(), here.parent) and _holds_notes(here):
        return here
    raise WikiError(
        "no-vault",
        "No vault was found. Make one with `wiki init DIR`, or name one with --vault DIR. "
        "After `wiki install --vault DIR`, that one is used from every folder.",
    )


def _holds_notes(folder: Path) -> bool:
    if (folder / ".obsidian").is_dir():
        return True
    # From the folder above a vault, its pages would pass for that folder's own.
    patterns = () if any(folder.glob("*/wiki.toml")) else ("*.md", "*/*.md", "wiki/**/*.md")
    return any(any(folder.glob(pattern)) for pattern in patterns)


def _require_folder(folder: str) -> Path:
    root = Path(real_path(folder))
    if not root.is_dir():
        raise WikiError(
            "no-vault", f"{root} is not a folder. Check the path, or make it with `wiki init DIR`."
        )
    return root
