"""Turns what the user named into the list of things to read."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache, partial
from itertools import chain, pairwise, starmap
from pathlib import Path, PurePath
from typing import NamedTuple
from urllib.parse import urlsplit, urlunsplit

from wikiagent import formats
from wikiagent.catalog.find import lookup
from wikiagent.catalog.pending import LITTER, PICTURES, pending
from wikiagent.catalog.readers import shared_view
from wikiagent.catalog.redact import Redactor
from wikiagent.catalog.sources import source_at, sources
from wikiagent.catalog.view import View
from wikiagent.catalog.visibility import GENERATED_KINDS, unshared_paths
from wikiagent.errors import WikiError
from wikiagent.formats.adr_names import is_adr_template
from wikiagent.formats.detect import HEAD, is_storage_format, is_word_export
from wikiagent.paths import matching, real_path
from wikiagent.text.secrets import redact
from wikiagent.vault import Vault
from wikiagent.vault.layout import HANDOFFS, SCHEMA_FILES
from wikiagent.vault.settings import CLAIM_TYPES
from wikiagent.windows import is_junction

STANDARD_INPUT = "-"
_URL = re.compile(r"(?i)[a-z][a-z0-9+.-]+://")
_SKIPPED_FOLDERS = ("node_modules", "__pycache__", "site-packages", "__MACOSX")
_VAULT_FILES = (*SCHEMA_FILES, "wiki.toml")


class Input(NamedTuple):
    """One file, URL or piece of data. A `page` is a source that is in the vault already."""

    label: str
    origin: str = ""
    file: Path | None = None
    url: str = ""
    data: bytes | None = None
    page: str = ""
    error: WikiError | None = None
    name: str = ""
    read: Callable[[], bytes] | None = None
    """Gives the bytes of what was cut from an archive or an export, and is called `name`."""
    cut_from: tuple[str, ...] = ()
    """The origins of the files that it was cut from."""
    notes: tuple[str, ...] = ()


class InputList(NamedTuple):
    inputs: list[Input]
    skipped: list[str]
    """What a folder holds that is not read: other kinds of file, and links to folders."""


def find_inputs(
    view: View, names: Sequence[str | bytes], *, redo: bool, refresh: bool
) -> InputList:
    """List the inputs that the names stand for.

    With no names: what waits in the raw folder, or every source that can be done again.
    """
    vault, found = view.vault, InputList([], [])
    if not names and (redo or refresh):
        for source in sources(view):
            if not refresh:
                found.inputs.append(Input(source.page, page=source.page))
            elif _URL.match(source.origin):
                found.inputs.append(_url(source.origin))
    elif not names:
        found.inputs.extend(file_input(vault, vault.root / path, path) for path in pending(view))
    for name in chain.from_iterable(_expand(view, name) for name in names):
        if isinstance(name, bytes):
            found.inputs.append(Input(STANDARD_INPUT, data=name))
        elif _URL.match(name):
            given = _url(name)
            had = [] if refresh or not given.origin else view.having("origin", given.origin)
            found.inputs.append(Input(given.label, page=had[0]) if had else given)
        elif name and os.path.isdir(folder := os.path.expanduser(name)):
            inside = list(_walk(view, Path(folder), found.skipped))
            empty = WikiError("empty", "the folder holds no file of a kind that wiki reads")
            found.inputs.extend(inside or [Input(name, error=empty)])
        else:
            found.inputs.append(_named(view, name, refresh))
    # A file that is named twice, or also through its folder, is read once.
    once = {each.origin or each.page or n: each for n, each in enumerate(found.inputs)}
    return found._replace(inputs=list(_as_shown(view, once.values())))


def file_input(vault: Vault, file: Path, label: str) -> Input:
    """Make the input for a file.

    A file's origin is its path: from the vault if it is inside, else with `~` for home.
    """
    real = Path(real_path(file))
    home = Path(real_path(os.path.expanduser("~")))
    if real.is_relative_to(vault.root):
        origin = real.relative_to(vault.root).as_posix()
    elif real.is_relative_to(home) and home != home.parent:
        origin = "~/" + real.relative_to(home).as_posix()
    else:
        origin = real.as_posix()
    given = Input(_printable(label), _printable(origin), real)
    if Path(os.path.abspath(file)).is_relative_to(vault.root) and not real.is_relative_to(
        vault.root
    ):
        # A vault may be a stranger's clone, with a link to one of the user's own files.
        leaves = WikiError("outside-vault", "it is a symbolic link that leaves the vault")
        return given._replace(error=leaves)
    return given


def _expand(view: View, name: str | bytes) -> Sequence[str | bytes]:
    """Return the files and folders that `*`, `**` or `?` in a name stand for, or else the name.

    The shells of Windows leave that to the program. Brackets are only ever part of a name.
    """
    if isinstance(name, bytes) or _URL.match(name) or "\0" in name or not re.search(r"[*?]", name):
        return [name]
    if os.path.lexists(pattern := os.path.expanduser(name)):
        return [name]
    found = matching(pattern)
    # Which hidden files there are is not for the actor to learn.
    shown = (
        each for each in found if not view.hides(file_input(view.vault, Path(each), "").origin)
    )
    return [each for each in shown if not is_litter(PurePath(Path(each).name))] or [name]


def _as_shown(view: View, inputs: Iterable[Input]) -> Iterator[Input]:
    """Give each page of the vault as it is shown, without what it has from hidden pages.

    A source's copy links nothing, so whatever is kept from some readers must go now.
    """

    @cache
    def redactor(keeps_private: bool) -> Redactor:
        whole = view.whole
        if keeps_private:
            return Redactor(View.hiding(view, unshared_paths(whole, ())))
        return Redactor(View.hiding(view, shared_view(whole).paths_to_withhold()))

    for given in inputs:
        page = view.page(given.origin) if given.file else None
        if page and not page.unreadable and view.whole.links_from(page.path):
            text = view.whole.text(page.path) or ""
            if (shown := redactor(page.confidential).text(page.path, text)) != text:
                given = given._replace(data=shown.encode())
        yield given


def _named(view: View, name: str, refresh: bool) -> Input:
    """Make the input for a name: a file, or else a source of the vault by its page or raw file."""
    vault, file = view.vault, Path(os.path.expanduser(name))
    given = file_input(vault, file, name) if "\0" not in name else Input(name)
    if given.file and os.path.lexists(file):
        path = given.origin if view.exists(given.origin) else None
    else:
        path = lookup(view, name)
    if path and (source := source_at(view, path)):
        fetched = refresh and _URL.match(source.origin)
        return _url(source.origin) if fetched else Input(name, page=path)
    if path and view.layout.kind(path) == "raw":
        return file_input(vault, vault.root / path, name)
    if not (given.file and name and os.path.lexists(file)):
        return Input(given.label, error=WikiError("not-found", "there is no such file or folder"))
    if view.hides(given.origin):
        return Input(name, error=WikiError("denied", f"{vault.actor} may not read it"))
    if path and view.layout.kind(path) in GENERATED_KINDS:
        return Input(name, error=WikiError("generated", "wiki generates it, so it is no source"))
    return given


def _url(url: str) -> Input:
    """Make the input for a URL. Its origin is written on a page, so it has no password in it."""
    try:
        parts = urlsplit(url.strip())
    except ValueError:
        return Input(url, error=WikiError("bad-url", "it is not a valid URL"))
    origin = redact(urlunsplit(parts._replace(netloc=parts.netloc.rpartition("@")[2], fragment="")))
    return Input(origin, origin, url=url)


def _walk(view: View, folder: Path, skipped: list[str]) -> Iterator[Input]:
    """Yield the readable files of a folder, at any depth.

    Leaves out dot files, what the actor may not read, and the vault's own pages where the folder
    holds the vault.
    """
    vault = view.vault
    errors: list[OSError] = []
    named_inside = Path(real_path(folder)).parent.is_relative_to(vault.root)
    for parent, folders, names in os.walk(folder, onerror=errors.append):
        here = Path(os.path.abspath(parent)).name
        folders[:] = sorted(name for name in folders if not _is_littered(here, name))
        for path in (Path(parent, name) for name in folders[:]):
            if path.is_symlink() or is_junction(str(path)):
                skipped.append(_printable(str(path)))
                folders.remove(path.name)
        for name in sorted(names):
            if _is_litter_file(here, name):
                continue
            file = Path(parent, name)
            given = file_input(vault, file, str(file))
            inside = given.file and given.file.is_relative_to(vault.root)
            if inside and (
                view.hides(given.origin) or not _is_material(vault, given.origin, named_inside)
            ):
                continue
            if is_known_kind(name, partial(_head, file)):
                yield given
            elif not name.lower().endswith(PICTURES):
                skipped.append(given.label)
    for error in errors:
        cause = WikiError("io", f"the folder cannot be listed: {error.strerror}")
        yield Input(_printable(str(error.filename)), error=cause)


def is_known_kind(name: str, head: Callable[[], bytes]) -> bool:
    """Tell whether a file in a folder or an archive is read. `head` gives its first bytes."""
    suffix = PurePath(name).suffix.lower()
    if suffix == ".doc":
        return is_word_export(head())
    if suffix in (".xml", ".storage"):
        return is_storage_format(start := head()) or b"<hibernate-generic" in start
    return suffix in formats.EXTENSIONS or suffix == ".zip"


def is_litter(path: PurePath) -> bool:
    """Tell whether a path within an archive is passed over, as it would be in a folder."""
    *folders, name = ("", *path.parts)
    return _is_litter_file(folders[-1], name) or any(starmap(_is_littered, pairwise(folders)))


def _is_littered(parent: str, folder: str) -> bool:
    # Logseq keeps old copies of every page in its own folder.
    backups = parent == "logseq" and folder in ("bak", "version-files")
    return folder[0] == "." or folder in _SKIPPED_FOLDERS or backups


def _is_litter_file(folder: str, name: str) -> bool:
    return name.startswith((".", "~$")) or name.lower() in LITTER or is_adr_template(folder, name)


def _head(file: Path) -> bytes:
    with suppress(OSError), open(file if file.is_file() else os.devnull, "rb") as stream:
        return stream.read(HEAD)
    return b""


def _is_material(vault: Vault, path: str, named_inside: bool) -> bool:
    """Tell whether a file inside the vault may be ingested with its folder.

    Of the vault's own files: never what wiki keeps, and pages only if their folder is named.
    """
    kind = vault.layout.kind(path)
    if kind == "raw":
        return True
    if kind in GENERATED_KINDS or path in _VAULT_FILES or path.startswith(HANDOFFS + "/"):
        return False
    ours = vault.settings.type_at(path) in ("source", *CLAIM_TYPES)
    return not vault.layout.in_pages(path) or (named_inside and not ours)


def _printable(path: str) -> str:
    """Escape the bytes of a file name that are not UTF-8, so that such names stay distinct."""
    return path.encode(errors="backslashreplace").decode()
