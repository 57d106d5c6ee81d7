"""Which project a folder belongs to: its git remote, else the folder itself."""

import os
import re

from wikiagent import hook_state


class Project:
    def __init__(self, folder: str, vault: str) -> None:
        self.began = folder
        above = hook_state.upwards(folder)
        top = next((f for f in above if os.path.exists(os.path.join(f, ".git"))), None)
        home = os.path.realpath(os.path.expanduser("~"))
        # Those who keep their dotfiles in git do not mean every folder to be one project.
        self.repository = top if top != home or above[0] == home else None
        self.folder = self.repository or above[0]
        remote = _remote(self.repository) if self.repository else ""
        self.name = remote or self.folder
        if self.folder in (home, vault):
            self.scope = ""
        elif "/" in remote and not os.path.isabs(remote):
            self.scope = remote.partition("/")[2]
        else:
            # Two folders of one name are two projects.
            name = re.sub(r"[\W_]+", "-", os.path.basename(self.name).lower()).strip("-")
            self.scope = f"{name or 'project'}-{hook_state.checksum(self.name)[:4]}"


def of_session(state: str, vault: str) -> Project:
    """The project that the running conversation began in, wherever its shell has gone since."""
    session = os.environ.get("CLAUDE_CODE_SESSION_ID")
    began = (
        hook_state.load(hook_state.session_file(state, session)).get("folder") if session else None
    )
    return Project(began or os.getcwd(), vault)


def scope_here(vault: str, state: str) -> str:
    """The scope that the digest gives this project. Empty in the home folder and in the vault."""
    from wikiagent.vault.user import installs_file

    project = of_session(state, vault)
    install = hook_state.install_for(hook_state.load(installs_file()), project.began) or {}
    return str((install.get("vault") == vault and install.get("scope")) or project.scope)


def _remote(repository: str) -> str:
    """`host/owner/name`, the same for SSH and HTTPS, and with no password. Running git is slow."""
    git = os.path.join(repository, ".git")
    if os.path.isfile(git):
        git = os.path.join(repository, _text(git).removeprefix("gitdir:").strip())
        git = os.path.join(git, _text(os.path.join(git, "commondir")).strip())
    urls: dict[str, str] = {}
    section = ""
    for line in _text(os.path.join(git, "config")).split("\n"):
        key, _, value = (part.strip() for part in line.partition("="))
        if key.startswith("["):
            section = key
        elif key.lower() == "url" and section.lower().startswith("[remote "):
            urls.setdefault(section, value.strip('"'))
    url = urls.get('[remote "origin"]') or next(iter(urls.values()), "")
    url = url.removeprefix("file://").rstrip("/").removesuffix(".git")
    hosted = re.fullmatch(r"(?:[\w+]+://)?(?:[^/]*@)?([\w.-]{2,}?)(?::\d+/|:/?|/)([^?#]+).*", url)
    if hosted and ":" in url:
        return f"{hosted[1]}/{hosted[2]}".lower()
    return os.path.realpath(os.path.join(repository, url)) if url else ""


def _text(file: str) -> str:
    try:
        with open(file, encoding="utf-8-sig", errors="replace") as opened:
            return opened.read(1_000_000)
    except OSError:
        return ""
