"""`mv`: renames or moves a file, and rewrites the links that this would disturb."""

import os
import posixpath
import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path

from wikiagent.catalog.change import Change
from wikiagent.catalog.find import find
from wikiagent.catalog.view import View
from wikiagent.errors import WikiError
from wikiagent.operations.pages.relink import repoint
from wikiagent.operations.pages.retitle import retitle
from wikiagent.paths import as_on_disk, real_path
from wikiagent.vault import Vault, disk
from wikiagent.vault.layout import instructs_agents
from wikiagent.vault.names import folded, legal_name, stem
from wikiagent.vault.settings import SETTINGS_FILE
from wikiagent.write import land, writing
from wikiagent.write.result import Written

BECAME = " → "
"""Between the two names in the log's title, from which a purge learns a page's earlier names."""

_MAX_PATH_BYTES = 800


@dataclass(frozen=True, kw_only=True)
class Moved(Written):
    old: str
    path: str
    links: int
    """How many were rewritten."""
    title: str | None
    """Its new title, if the title was its old name."""
    unread: list[str]
    """Pages that cannot be read, and so may still link the old name."""


def move(vault: Vault, old: str, new: str, *, dry_run: bool) -> Moved:
    """Rename or move a file. A title that was the file's name follows it."""
    with writing(vault, dry_run=dry_run) as change:
        view = change.view
        old = movable_file(view, old)
        if view.layout.kind(old) == "raw":
            raise WikiError(
                "immutable", f"{old} is a source, and stays where it is. Move its page."
            )
        new = _destination(view, old, new)
        unread = [page.path for page in view.pages() if page.unreadable]
        title = retitle(change, old, stem(new))
        links = move_file(change, old, new) if new != old else 0
        names = (stem(old), stem(new)) if stem(old) != stem(new) else (old, new)
        written = land(change, "mv", BECAME.join(names))
    return Moved(**vars(written), old=old, path=new, links=links, title=title, unread=unread)


def move_file(change: Change, old: str, new: str) -> int:
    """Draft the move to a free path, and return the number of links rewritten."""
    links = repoint(change, old, new, merging=False)
    content = change.view.whole.bytes(old)
    assert content is not None
    change.delete(old)
    change.write(new, content)
    return links


def own_file(view: View, name: str) -> str:
    """Return the file that a name means, or refuse one that wiki itself depends on."""
    try:
        path = find(view, name)
    except WikiError:
        if name.strip(" /") and os.path.isdir(view.vault.root / name.strip("/")):
            raise WikiError("not-a-page", f"{name} is a folder. Name one page in it.") from None
        raise
    if view.layout.kind(path) in ("index", "log", "mirror") or path == SETTINGS_FILE:
        raise WikiError(
            "not-a-page", f"wiki keeps {path} itself. [layout] in {SETTINGS_FILE} says where."
        )
    return path


def movable_file(view: View, name: str) -> str:
    """Like `own_file`, but also refuse an agent's instructions: `mv` and `merge` run unasked."""
    path = own_file(view, name)
    # Among the pages, `claude.md` is as a rule a page about Claude.
    if instructs_agents(path, any_case=view.layout.kind(path) != "page"):
        raise WikiError(
            "not-a-page", f"{path} instructs agents, so wiki leaves it alone. Move it by hand."
        )
    return path


def _destination(view: View, old: str, new: str) -> str:
    """Return the path that `new` asks for, or refuse one that is illegal, reserved or taken."""
    layout, kind = view.layout, view.layout.kind(old)
    folder, name = _folder_and_name(view, old, unicodedata.normalize("NFC", new.strip()))
    extension = posixpath.splitext(old)[1]
    if not name:
        name = posixpath.basename(old)
    else:
        name = (
            name[: -len(extension)]
            if extension and name.lower().endswith(extension.lower())
            else name
        )
        name = _check_legal(name) + extension
    path = posixpath.join(_usable_folder(view.vault.root, folder), name)
    if len(path.encode()) > _MAX_PATH_BYTES:
        raise WikiError("bad-name", f"The path is over {_MAX_PATH_BYTES} bytes. Shorten it.")
    # `Claude.md` is a page about Claude, unless this disk takes it for `CLAUDE.md`.
    is_title = re.fullmatch(r"[A-Z][a-z]+\.md", name)
    ignores_case = (view.vault.root / SETTINGS_FILE.upper()).exists()
    if instructs_agents(path, any_case=ignores_case or not is_title):
        raise WikiError(
            "bad-name", f"Agents would take {path} for their instructions. Choose another name."
        )
    if layout.kind(path) != kind and (kind, layout.kind(path)) != ("note", "page"):
        raise WikiError(
            "bad-name", f"{path} is a place that wiki keeps for something else. Choose another."
        )
    home = disk.file(view.vault.root, posixpath.dirname(path))
    beside = os.listdir(home) if home.is_dir() else []
    for other in beside if path != old else ():
        taken = posixpath.join(posixpath.dirname(path), other)
        if folded(other) == folded(name) and taken != old:
            raise WikiError(
                "name-taken", f"{path} is taken. Choose another name, or use `wiki merge`."
            )
    return path


def _folder_and_name(view: View, old: str, new: str) -> tuple[str, str]:
    """Return the folder and the name that `new` asks for. An empty name keeps the old one."""
    root, pages = view.vault.root, view.layout.pages
    new = new.replace("\\", "/")
    if not new or "\0" in new:
        raise WikiError("bad-name", "Give the new name, a path, or a folder that ends in /.")
    if "/" not in new and new not in (".", "..", pages):
        return posixpath.dirname(old), new
    path = posixpath.normpath(new)
    if os.path.isabs(new) or new.split("/")[0] in (".", "..", "~"):
        here = Path.cwd() if Path.cwd().is_relative_to(root) else root
        real = Path(real_path(here / os.path.expanduser(new)))
        path = real.relative_to(root).as_posix() if real.is_relative_to(root) else ".."
    elif view.layout.kind(old) == "page" and path.split("/")[0] not in (view.layout.raw, ".."):
        path = path if f"{path}/".startswith(f"{pages}/") else posixpath.join(pages, path)
    if path.split("/")[0] == "..":
        raise WikiError("outside-vault", f"'{new}' is outside the vault. Give a path inside it.")
    path = "" if path == "." else path
    return (path, "") if new.endswith("/") or os.path.isdir(root / path) else posixpath.split(path)


def _usable_folder(root: Path, folder: str) -> str:
    """Return a folder's path, spelt like any existing folder that differs from it only by case."""
    known = ""
    for part in filter(None, as_on_disk(root, folder, any_case=True).split("/")):
        known = posixpath.join(known, part)
        if part[0] == "." or not os.path.lexists(disk.file(root, known)):
            _check_legal(part)
        if disk.file(root, known).is_file():
            raise WikiError("name-taken", f"{known} is a file, not a folder. Choose another path.")
    return known


def _check_legal(name: str) -> str:
    if (legal := legal_name(name)) != name:
        raise WikiError(
            "bad-name",
            f"{name[:200]!r} cannot be a name on every system and in a link. Try '{legal}'.",
        )
    return name
