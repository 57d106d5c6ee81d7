"""What every method of `Wiki` shares."""

import errno
import os
import time
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import ParamSpec, Self, TypeVar

from wikiagent.catalog.database import Again
from wikiagent.errors import Refused, WikiError
from wikiagent.vault import Vault
from wikiagent.vault.locate import locate

P = ParamSpec("P")
R = TypeVar("R")

_PATIENCE_SECONDS = 60
_NOT_UTF8 = "A name or argument is not UTF-8, or the locale is not. Try with PYTHONUTF8=1 set."
_ADVICE = {
    errno.ENOSPC: "Free some space and try again.",
    errno.EDQUOT: "Free some space and try again.",
    errno.EROFS: "The vault is on a read-only disk; only reading commands work there.",
    errno.EACCES: "Check its permissions.",
    errno.EPERM: "Check its permissions.",
}


class Base:
    def __init__(self, root: Path, actor: str | None = None) -> None:
        self.root = root
        self._actor = actor

    @classmethod
    def open(cls, path: str | os.PathLike[str] | None = None, *, actor: str | None = None) -> Self:
        """The vault at `path`, or with none the one that the `wiki` command would use here."""
        return cls(locate(path), actor)

    def __repr__(self) -> str:
        return f"Wiki.open({str(self.root)!r})"

    def _vault(self) -> Vault:
        return Vault(self.root, self._actor)


def operation(method: Callable[P, R]) -> Callable[P, R]:
    """Runs a method again if the cache failed under it, and explains what the system refused."""

    @wraps(method)
    def guarded(*args: P.args, **kwargs: P.kwargs) -> R:
        deadline, pause = time.monotonic() + _PATIENCE_SECONDS, 0.01
        while True:
            try:
                return method(*args, **kwargs)
            except Again as error:
                if time.monotonic() > deadline:
                    raise Refused("cache", f"The cache cannot be used: {error}.") from error
            except OSError as error:
                raise explained(error) from error
            except UnicodeEncodeError as error:
                raise WikiError("encoding", _NOT_UTF8) from error
            time.sleep(pause)
            pause = min(pause * 2, 0.5)

    return guarded


def explained(error: OSError) -> WikiError:
    name = error.filename2 or error.filename
    advice = _ADVICE.get(error.errno or 0, "")
    where = f"{name}: " if name else ""
    return WikiError("io", f"{where}{error.strerror or error}. {advice}".strip())
