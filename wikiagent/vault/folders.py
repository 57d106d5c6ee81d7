"""The user's folders. They are outside the vault, which a sync service may be copying."""

import os
from functools import cache
from hashlib import sha256

import platformdirs

APP = "wikiagent"


def config_folder() -> str:
    return os.environ.get("WIKI_CONFIG_DIR") or platformdirs.user_config_dir(APP, False)


def state_folder(root: str) -> str:
    base = os.environ.get("WIKI_STATE_DIR") or platformdirs.user_state_dir(APP, False)
    return os.path.join(base, _vault_key(root))


def cache_folder(root: str) -> str:
    base = os.environ.get("WIKI_CACHE_DIR") or platformdirs.user_cache_dir(APP, False)
    folder = os.path.join(os.path.abspath(base), _vault_key(root))
    try:
        os.makedirs(folder, mode=0o700, exist_ok=True)
        usable = os.access(folder, os.W_OK)
    except OSError:
        usable = False
    if not usable:
        folder = _scratch(root)
        os.makedirs(folder, mode=0o700, exist_ok=True)
    return folder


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
