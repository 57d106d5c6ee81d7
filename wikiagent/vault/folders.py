"""The user's folders. They are outside the vault, which a sync service may be copying."""

import os
from functools import cache
from hashlib import sha256

from wikiagent.errors import WikiError
from wikiagent.paths import real_path

APP = "wikiagent"


def config_folder() -> str:
    """Return the folder of the user's own settings."""
    return _base("config")


def state_folder(root: str) -> str:
    """Return the folder, perhaps not made yet, for a vault's undo history and hook files."""
    return os.path.join(_base("state"), _vault_key(root))


def cache_folder(root: str) -> str:
    """Make a writable folder for a vault's caches, and return it."""
    folder = os.path.join(_base("cache"), _vault_key(root))
    try:
        os.makedirs(folder, mode=0o700, exist_ok=True)
        usable = os.access(folder, os.W_OK)
    except OSError:
        usable = False
    if not usable:
        folder = _make_temporary_cache(root)
        os.makedirs(folder, mode=0o700, exist_ok=True)
    return folder


def _base(kind: str) -> str:
    if chosen := os.environ.get(f"WIKI_{kind.upper()}_DIR"):
        return os.path.abspath(os.path.expanduser(chosen))
    from platformdirs import PlatformDirs

    try:
        return str(getattr(PlatformDirs(APP, appauthor=False), f"user_{kind}_dir"))
    except RuntimeError:
        raise WikiError(
            "no-home", f"The home folder is unknown. Set HOME, or WIKI_{kind.upper()}_DIR."
        ) from None


def _vault_key(root: str) -> str:
    return sha256(os.fsencode(real_path(root))).hexdigest()[:16]


@cache
def _make_temporary_cache(root: str) -> str:
    """Make a cache for this process alone, so that an unwritable cache folder only costs time."""
    import atexit
    import shutil
    import tempfile

    folder = tempfile.mkdtemp(prefix=f"{APP}-{_vault_key(root)}-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder
