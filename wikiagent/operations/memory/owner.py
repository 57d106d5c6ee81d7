"""Keeps the actor that installed hooks use equal to the commands' default actor."""

import os
from contextlib import suppress

from wikiagent import hook_state
from wikiagent.vault import Vault
from wikiagent.vault.access import actor_folder
from wikiagent.vault.user import installs_file


def tell_hooks(vault: Vault) -> None:
    """Store the vault's default actor in the installs that do not fix one.

    Call it only for a vault opened with no actor named. Hooks have no time to ask git who the
    user is, and under an old name they would miss what is about to be written.
    """
    if os.environ.get("WIKI_ACTOR"):
        return
    installs = hook_state.load(installs_file())
    own = (i for i in installs.values() if i["vault"] == str(vault.root) and not i["fixed_actor"])
    if outdated := [install for install in own if install["actor"] != vault.actor]:
        for install in outdated:
            install.update(actor=vault.actor, owner=actor_folder(vault.actor))
        with suppress(OSError):
            hook_state.store(installs_file(), installs)
