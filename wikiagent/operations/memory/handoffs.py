"""One actor's handoffs for one project, and which of them no conversation has received yet."""

import os
import time

from wikiagent import hook_state
from wikiagent.text.encoding import decode

_AUTOMATIC = "-automatic.md"


class Handoffs:
    """Lists and reads handoffs. Each is named by its time, so names sort oldest first.

    Automatic ones quote a transcript, so they stay on this machine, in the state folder.
    """

    def __init__(self, vault: str, state: str, owner: str, project: str) -> None:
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

    def undelivered(self) -> list[str]:
        delivered = set(hook_state.load(self._marker).get("names", ()))
        return [name for name in self.names() if name not in delivered]

    def count_delivered(self, names: list[str]) -> None:
        """Record that a conversation has received these handoffs."""
        waiting = set(self.undelivered()) - set(names)
        delivered = [name for name in self.names() if name not in waiting]
        hook_state.store(self._marker, {"names": delivered, "last": best(names)})

    def last_delivered(self) -> str | None:
        last: str | None = hook_state.load(self._marker).get("last")
        return last if last in self.names() else None

    def file(self, name: str) -> str:
        return os.path.join(self._automatic if is_automatic(name) else self._written, name)

    def text(self, name: str) -> str:
        """Return a handoff's text without its frontmatter."""
        text = own_text(self.file(name))
        return (text.partition("\n---\n")[2] if text.startswith("---\n") else text).strip()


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
