"""Spells a path as the disk does. Many disks take several spellings for one name, but list one.

Hooks import this, so it imports next to nothing.
"""

import os
import unicodedata

from wikiagent import listing, windows

_MOST_LISTINGS = 256
_listings: dict[str, tuple[int, dict[str, list[str]]]] = {}


def folded(name: str) -> str:
    """Return a form that is equal for names that some file system takes for the same file."""
    return unicodedata.normalize("NFC", name).casefold()


def real_path(path: str | os.PathLike[str]) -> str:
    """Return the one path of a file or folder: absolute, without links, and spelt as listed."""
    real = os.path.realpath(path)
    if os.name == "nt":
        return real  # Only there does `realpath` restore the letter case.
    known = ""
    for name in real.split("/")[1:]:
        there = os.path.lexists(f"{known}/{name}")
        known += "/" + (_spelling(known or "/", name, any_case=False) if there else name)
    return known


def as_on_disk(root: str | os.PathLike[str], path: str, *, any_case: bool = False) -> str:
    """Return a path under `root`, with each part that is there already spelt as it is listed.

    Composed and decomposed accents always match. Letter case matches where this disk ignores it,
    or with `any_case` everywhere.
    """
    known: list[str] = []
    for name in path.split("/"):
        known.append(_spelling(os.path.join(root, *known), name, any_case=any_case))
    return "/".join(known)


def matching(pattern: str, folder: str | None = None) -> list[str]:
    """Return the paths that `*`, `**` and `?` stand for. Brackets are only ever part of a name."""
    from glob import glob

    return sorted(glob(pattern.replace("[", "[[]"), root_dir=folder, recursive=True))


def _spelling(folder: str, name: str, *, any_case: bool) -> str:
    def exists(name: str) -> bool:
        return os.path.lexists(windows.extended(os.path.join(folder, name)))

    # A disk that minds case says so without a listing.
    if (
        name.isascii()
        and not any_case
        and not (name != name.swapcase() and exists(name.swapcase()))
    ):
        return name
    alike = _listing(folder).get(folded(name), [])
    if alike and not (any_case or exists(name)):
        composed = unicodedata.normalize("NFC", name)
        alike = [other for other in alike if unicodedata.normalize("NFC", other) == composed]
    return name if name in alike or not alike else min(alike)


def _listing(folder: str) -> dict[str, list[str]]:
    """Return a folder's names by their folded form. They are kept while the folder stays as is."""
    folder = windows.extended(folder)
    try:
        stamp = listing.settled_stamp(os.stat(folder))
        kept_stamp, names = _listings.get(folder, (listing.UNSETTLED, {}))
        if stamp == kept_stamp != listing.UNSETTLED:
            return names
        names = {}
        for name in os.listdir(folder):
            names.setdefault(folded(name), []).append(name)
    except OSError:
        return {}
    if len(_listings) >= _MOST_LISTINGS:
        _listings.clear()
    _listings[folder] = stamp, names
    return names
