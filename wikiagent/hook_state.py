"""The small files, kept outside the vault, through which hooks learn what commands did.

A hook has a few milliseconds, so this imports neither `pathlib` nor `typing`.
"""

from __future__ import annotations

import json
import os
import zlib

from wikiagent import windows
from wikiagent.paths import real_path

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

USER = ""
"""Where `installs.json` has a project's folder, this stands for every other folder."""


def load(file: str) -> dict[str, Any]:
    """Return a JSON file's object, or an empty one if the file is missing or damaged."""
    try:
        with open(file, "rb") as opened:
            value = json.loads(opened.read())
    except (OSError, ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}


def store(file: str, value: dict[str, Any]) -> None:
    replace(file, json.dumps(value).encode())


def replace(file: str, data: bytes) -> None:
    """Write a file that only the user can read. A reader sees the old bytes or the new."""
    os.makedirs(os.path.dirname(file), mode=0o700, exist_ok=True)
    staged = f"{file}.{os.urandom(4).hex()}.tmp"
    with open(staged, "wb", opener=lambda path, flags: os.open(path, flags, 0o600)) as opened:
        opened.write(data)
    windows.replace(staged, file)


def listed(folder: str) -> list[str]:
    """Return the sorted names in a folder, or none if it does not exist."""
    try:
        return sorted(os.listdir(folder))
    except (FileNotFoundError, NotADirectoryError):
        return []


def slug(name: str) -> str:
    """Return a file name for any text. Names that differ, if only by case, get different ones."""
    words = "".join(c if c.isalnum() else " " for c in name.lower()).split()
    plain = "-".join(words)[-40:].strip("-")
    return plain if plain == name and plain else f"{plain or 'x'}-{checksum(name)}"


def checksum(text: str) -> str:
    return f"{zlib.crc32(text.encode(errors='replace')):08x}"


def upwards(folder: str) -> list[str]:
    """Return the folder's real path, then each folder above it."""
    found = [real_path(folder)]
    while (parent := os.path.dirname(found[-1])) != found[-1]:
        found.append(parent)
    return found


def within(path: str, folder: str) -> str | None:
    """Return `path` relative to `folder`, with `/`, or None if it is outside. Both are real."""
    try:
        wanted = os.stat(folder)
    except OSError:
        return None
    # By identity, since many file systems take another letter case for the same folder.
    for parent in upwards(path)[1:]:
        if os.path.isdir(parent) and os.path.samestat(os.stat(parent), wanted):
            return os.path.relpath(real_path(path), parent).replace(os.sep, "/")
    return None


def named_or_nearest_vault(named: str | None, folder: str) -> str | None:
    """Return the real path of the vault that `named`, or `$WIKI_VAULT`, or else `folder` is in.

    A named folder stands for itself only if no vault is around it: the rules of one that is, hold.
    """
    if named := named or os.environ.get("WIKI_VAULT"):
        folder = named = real_path(os.path.expanduser(named))
        if not os.path.isdir(named):
            return named
    around = (f for f in upwards(folder) if os.path.isfile(os.path.join(f, "wiki.toml")))
    return next(around, named or None)


def install_for(installs: dict[str, Any], folder: str) -> dict[str, Any] | None:
    """Return the record of the nearest `wiki install --project`, or else of `wiki install`."""
    return next((installs[place] for place in [*upwards(folder), USER] if place in installs), None)


def hook_file(state: str, *parts: str) -> str:
    """Return a path in a vault's `hooks` state folder, which exists once a hook may run."""
    return os.path.join(state, "hooks", *parts)


def drafts_folder(state: str) -> str:
    return hook_file(state, "drafts")


def places(settings: Any, memory: str) -> dict[str, Any]:
    """Return the folders and switches of `wiki.toml` that hooks need."""
    return {**settings.layout._asdict(), "memory": memory, "matrix": bool(settings.access.values)}


def session_file(state: str, session: str) -> str:
    return hook_file(state, "sessions", f"{slug(session)}.json")


def cache_file(state: str, actor: str | None) -> str:
    """Return the path of an actor's hook cache.

    With no access matrix all actors see the same, and `actor` is None. The folder's name is that of
    the first release.
    """
    return hook_file(state, "glance", "all.json" if actor is None else f"for-{slug(actor)}.json")
