"""The user's folders. They are outside the vault, which a sync service may be copying."""

import os
import sys
from functools import cache
from hashlib import sha256

APP = "wikiagent"

_LINUX = {"cache": "~/.cache", "config": "~/.config", "state": "~/.local/state"}
_SUPPORT = "~/Library/Application Support"
_MACOS = {"cache": "~/Library/Caches", "config": _SUPPORT, "state": _SUPPORT}


def config_folder() -> str:
    return _base("config")


def state_folder(root: str) -> str:
    return os.path.join(_base("state"), _vault_key(root))


def cache_folder(root: str) -> str:
    folder = os.path.join(_base("cache"), _vault_key(root))
    try:
        os.makedirs(folder, mode=0o700, exist_ok=True)
        usable = os.access(folder, os.W_OK)
    except OSError:
        usable = False
    if not usable:
        folder = _scratch(root)
        os.makedirs(folder, mode=0o700, exist_ok=True)
    return folder


def _base(kind: str) -> str:
    if chosen := os.environ.get(f"WIKI_{kind.upper()}_DIR"):
        return os.path.abspath(os.path.expanduser(chosen))
    if sys.platform not in ("linux", "darwin"):
        import platformdirs

        return str(getattr(platformdirs, f"user_{kind}_dir")(APP, False))
    # The same answer as platformdirs gives, without the tenth of a search that importing it takes.
    parent = os.environ.get(f"XDG_{kind.upper()}_HOME", "")
    if not os.path.isabs(parent):
        parent = os.path.expanduser((_LINUX if sys.platform == "linux" else _MACOS)[kind])
    return os.path.join(parent, APP)


def _vault_key(root: str) -> str:
    return sha256(os.fsencode(os.path.realpath(root))).hexdigest()[:16]


@cache
def _scratch(root: str) -> str:
    """A cache for this process alone: an unwritable cache folder only costs time."""
    import atexit
    import shutil
    import tempfile

    folder = tempfile.mkdtemp(prefix=f"{APP}-{_vault_key(root)}-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder
