"""One actor's handoffs for one project, and which of them no conversation has received yet."""

import os
import time

from wikiagent import hook_state
from wikiagent.text.encoding import decode

_AUTOMATIC = "-automatic.md"


class Handoffs:
    """Lists and reads handoffs. Each is named by its time, so names sort oldest first.

    Automatic ones quote a transcript, so they stay on this machine, in the state folder.
    A handoff never goes to another worktree of its repository, unless its own is gone. Another
    clone gets it if none was left there.
    """

    def __init__(self, vault: str, state: str, owner: str, project: str, folder: str) -> None:
        self._folder = folder
        parts = (owner, hook_state.slug(project))
        self.folder = "/".join(("handoffs", *parts))
        """Relative to the vault."""
        self._written = os.path.join(vault, "handoffs", *parts)
        self._automatic = os.path.join(state, "handoffs", *parts)
        self._marker = os.path.join(self._automatic, "delivered.json")

    def names(self) -> list[str]:
        written = [name for name in hook_state.listed(self._written) if not is_automatic(name)]
        found = written + list(filter(is_automatic, hook_state.listed(self._automatic)))
        return sorted(name for name in found if name.endswith(".md") and name[:4].isdigit())

    def own(self) -> list[str]:
        """Return the names of those that are for this worktree."""
        return self._for_here(self.names())

    def delivered(self) -> set[str]:
        return set(hook_state.load(self._marker).get("names", ()))

    def undelivered(self) -> list[str]:
        """Return the names of those that wait for a conversation in this worktree."""
        delivered = self.delivered()
        return self._for_here([name for name in self.names() if name not in delivered])

    def count_delivered(self, names: list[str]) -> None:
        """Record that a conversation has received these handoffs."""
        delivered = sorted({*self.delivered(), *names}.intersection(self.names()))
        hook_state.store(self._marker, {"names": delivered, "last": best(names)})

    def last_delivered(self) -> str | None:
        last: str | None = hook_state.load(self._marker).get("last")
        return last if last in self.own() else None

    def file(self, name: str) -> str:
        return os.path.join(self._automatic if is_automatic(name) else self._written, name)

    def worktree_file(self, name: str) -> str:
        """Return the file that says where a handoff was left. A path means nothing elsewhere."""
        return os.path.join(self._automatic, f"{name}.json")

    def leave_here(self, name: str) -> None:
        """Record that a handoff was left in this worktree."""
        hook_state.store(self.worktree_file(name), {"folder": self._folder})

    def text(self, name: str) -> str:
        """Return a handoff's text without its frontmatter."""
        text = own_text(self.file(name))
        return (text.partition("\n---\n")[2] if text.startswith("---\n") else text).strip()

    def _for_here(self, names: list[str]) -> list[str]:
        left = {name: self._left_in(name) for name in names}
        if self._folder in left.values():
            return [name for name, folder in left.items() if folder in ("", self._folder)]
        own = _git_folder(self._folder) if names else ""
        return [name for name, folder in left.items() if not folder or _git_folder(folder) != own]

    def _left_in(self, name: str) -> str:
        """Return the worktree in which a handoff was left, or "" if that is unknown or gone."""
        folder = str(hook_state.load(self.worktree_file(name)).get("folder", ""))
        return folder if os.path.isdir(folder) else ""


def _git_folder(worktree: str) -> str:
    """Return the git folder that all worktrees of a repository share, without running git."""
    path = os.path.join(worktree, ".git")
    if linked := own_text(path).removeprefix("gitdir:").strip():
        path = os.path.join(worktree, linked)
        path = os.path.join(path, own_text(os.path.join(path, "commondir")).strip())
    return os.path.realpath(path)


def best(names: list[str]) -> str | None:
    """Return the newest handoff that `wrap` wrote, or failing that the newest automatic one."""
    return max(names, key=lambda name: (not is_automatic(name), name), default=None)


def is_automatic(name: str) -> bool:
    return name.endswith(_AUTOMATIC)


def name_at(seconds: float, *, automatic: bool) -> str:
    moment = time.strftime("%Y-%m-%dT%H%M%S", time.gmtime(seconds))
    return f"{moment}.{int(seconds % 1 * 1000):03}Z" + (_AUTOMATIC if automatic else ".md")


def time_of(name: str) -> str:
    return f"{name[:10]} {name[11:13]}:{name[13:15]}"


def own_text(file: str) -> str:
    """Return a regular file's text. A link or a pipe, which a cloned vault could hold, is empty."""
    if os.path.islink(file) or not os.path.isfile(file):
        return ""
    with open(file, "rb") as opened:
        return decode(opened.read()).replace("\r\n", "\n")
