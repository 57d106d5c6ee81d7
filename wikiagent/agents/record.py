"""Builds the record of an install, and says where the list of the files that it changed is."""

import os
import sys
import sysconfig
from typing import Any

from wikiagent import hook_state
from wikiagent.errors import WikiError
from wikiagent.vault import Vault
from wikiagent.vault.access import actor_folder
from wikiagent.vault.user import installs_file


def install_record(vault: Vault) -> dict[str, Any]:
    """Return what a hook needs to know of a vault, and would be slow to work out itself."""
    return {
        "vault": str(vault.root),
        "state": os.path.abspath(vault.state),
        "actor": vault.actor,
        "owner": actor_folder(vault.actor),
        "program": program(),
    }


def manifest_file(place: str) -> str:
    """Return the file that lists what an install changed, and what those files held before."""
    return os.path.join(
        os.path.dirname(installs_file()), "installs", f"{hook_state.slug(place)}.json"
    )


def program() -> str:
    """Return the path of this Python's `wiki` program."""
    name = "wiki.exe" if os.name == "nt" else "wiki"
    schemes = (sysconfig.get_default_scheme(), sysconfig.get_preferred_scheme("user"))
    folders = [
        os.path.dirname(sys.executable),
        *(sysconfig.get_path("scripts", s) for s in schemes),
    ]
    for file in (os.path.join(folder, name) for folder in folders):
        if os.path.isfile(file):
            return file
    raise WikiError(
        "no-program",
        f"Hooks need the `wiki` program, and there is none beside {sys.executable}. "
        "Install the package with pip or uv, and run that `wiki`.",
    )
