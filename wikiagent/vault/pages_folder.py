"""Notices that the pages folder was renamed or moved while wiki.toml still names the old place."""

import os
import posixpath
from contextlib import suppress
from itertools import chain

from wikiagent.errors import WikiError
from wikiagent.vault import Vault, disk
from wikiagent.vault.settings import SETTINGS_FILE


def require_in_place(vault: Vault) -> None:
    """Refuse to go on if the log and current.md are together in another folder.

    The vault would read as empty, and a write would start a second history beside the first.
    """
    root, layout = vault.root, vault.layout
    if not layout.pages or os.path.lexists(root / layout.current) or not vault.initialised:
        return
    if os.path.lexists(root / layout.log) and layout.in_pages(layout.log):
        return
    name = posixpath.relpath(layout.current, layout.pages)
    for file in chain(*(root.glob("*/" * depth + name) for depth in (1, 2, 3))):
        path = file.relative_to(root).as_posix()
        folder = path.removesuffix(f"/{name}")
        nested = any((above / SETTINGS_FILE).exists() for above in file.parents[: path.count("/")])
        if nested or layout.in_pages(path) or not _is_pages_folder(vault, folder, path):
            continue
        raise WikiError(
            "pages-moved",
            f"The pages seem to have moved from {layout.pages}/ to {folder}/. Move them back, or "
            f"in {root / SETTINGS_FILE} replace {layout.pages} with {folder} under [layout].",
        )


def _is_pages_folder(vault: Vault, folder: str, current: str) -> bool:
    layout = vault.layout
    generated = (p for p in (layout.log, layout.index_page, layout.review) if layout.in_pages(p))
    beside = (vault.root / folder / posixpath.relpath(p, layout.pages) for p in generated)
    with suppress(OSError, WikiError):
        is_ours = b"<!-- wiki:current -->" in (disk.read(vault.root, current) or b"")
        return is_ours and all(file.exists() for file in beside)
    return False
