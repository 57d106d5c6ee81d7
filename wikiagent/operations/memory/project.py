"""Which project a folder belongs to: its git remote, else the folder itself."""

import os
import re
from contextlib import suppress

from wikiagent import hook_state, listing
from wikiagent.paths import real_path


class Project:
    """The project around a folder: its repository if any, its name, and its scope in the wiki."""

    def __init__(self, folder: str, vault: str, state: str | None = None) -> None:
        self.began = folder
        above = hook_state.upwards(folder)
        top = next((f for f in above if os.path.exists(os.path.join(f, ".git"))), None)
        home = real_path(os.path.expanduser("~"))
        # Those who keep their dotfiles in git do not mean every folder to be one project.
        self.repository = top if top != home or above[0] == home else None
        self.folder = self.repository or above[0]
        remote = _remote(self.repository, state) if self.repository else ""
        self.name = remote or self.folder
        if self.folder in (home, vault):
            self.scope = ""
        elif "/" in remote and not os.path.isabs(remote):
            self.scope = remote.partition("/")[2]
        else:
            # Two folders of one name are two projects.
            name = re.sub(r"[\W_]+", "-", os.path.basename(self.name).lower()).strip("-")
            self.scope = f"{name or 'project'}-{hook_state.checksum(self.name)[:4]}"


def session_id() -> str | None:
    """Return the id of the conversation whose shell runs this, if its client tells."""
    return os.environ.get("CLAUDE_CODE_SESSION_ID") or os.environ.get("CODEX_SESSION_ID")


def of_session(state: str, vault: str) -> Project:
    """The project that the running conversation began in, wherever its shell has gone since."""
    session = session_id()
    began = (
        hook_state.load(hook_state.session_file(state, session)).get("folder") if session else None
    )
    return Project(began or os.getcwd(), vault, state)


def scope_here(vault: str, state: str) -> str:
    """The scope that the digest gives this project. Empty in the home folder and in the vault."""
    from wikiagent.vault.user import installs_file

    project = of_session(state, vault)
    install = hook_state.install_for(hook_state.load(installs_file()), project.began) or {}
    return str((install.get("vault") == vault and install.get("scope")) or project.scope)


def _remote(repository: str, state: str | None) -> str:
    """Return the remote as `host/owner/name`: the same for SSH and HTTPS, and with no password.

    Running git would double a hook's time, so the answer is kept in the state folder for as long
    as the repository's settings stay the same.
    """
    store = state and os.path.join(state, "remotes", f"{hook_state.slug(repository)}.json")
    known = hook_state.load(store) if store else {}
    if known and all(listing.path_stamp(file) == stamp for file, stamp in known["stamps"].items()):
        return str(known["remote"])

    from pathlib import Path

    from wikiagent.vault.git import Git

    url, config = Git(Path(repository)).origin()
    remote = _remote_name(repository, url)
    if store and config:
        # In a linked work tree `.git` is a file, which says where the settings are.
        files = filter(os.path.isfile, (config, os.path.join(repository, ".git")))
        with suppress(OSError):
            if stamps := {file: listing.settled_stamp(os.stat(file)) for file in files}:
                hook_state.store(store, {"remote": remote, "stamps": stamps})
    return remote


def _remote_name(repository: str, url: str) -> str:
    url = url.removeprefix("file://").rstrip("/").removesuffix(".git")
    hosted = re.fullmatch(r"(?:[\w+]+://)?(?:[^/]*@)?([\w.-]{2,}?)(?::\d+/|:/?|/)([^?#]+).*", url)
    if hosted and ":" in url:
        return f"{hosted[1]}/{hosted[2]}".lower()
    return real_path(os.path.join(repository, url)) if url else ""
