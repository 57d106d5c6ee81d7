"""What `wiki install` records: which vault serves which folders, and what it wrote where."""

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
    """All that a hook would be slow to work out for itself."""
    return {
        "vault": str(vault.root),
        "state": os.path.abspath(vault.state),
        "actor": vault.actor,
        "owner": actor_folder(vault.actor),
        "program": program(),
    }


def manifest_file(place: str) -> str:
    """Lists the files that an install changed, and what they held before."""
    return os.path.join(
        os.path.dirname(installs_file()), "installs", f"{hook_state.slug(place)}.json"
    )


def program() -> str:
    """The `wiki` program of this Python."""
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
