"""An operation's draft: the files that it will write, and a view that already shows them."""

import os
import posixpath
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from itertools import chain, count
from os import urandom
from typing import Any

from wikiagent.catalog.derived import Derived
from wikiagent.catalog.readers import actor_view
from wikiagent.catalog.refresh import Overlay, snapshot, update
from wikiagent.catalog.view import View
from wikiagent.errors import WikiError
from wikiagent.markdown import frontmatter
from wikiagent.markdown.escape import inline, one_line
from wikiagent.markdown.links import parse_link
from wikiagent.markdown.resolve import path_key
from wikiagent.paths import as_on_disk
from wikiagent.text.encoding import encode_like
from wikiagent.vault import Vault, disk, names
from wikiagent.vault.edit import Edit, changed_meanwhile
from wikiagent.vault.layout import instructs_agents

_ID_LETTERS = "0123456789abcdefghjkmnpqrstvwxyz"


def new_id() -> str:
    """Return a random id, so that clones never collide. A first letter keeps it text in YAML."""
    first, *rest = urandom(8)
    return _ID_LETTERS[10 + first % 22] + "".join(_ID_LETTERS[byte % 32] for byte in rest)


@contextmanager
def drafting(vault: Vault, *, dry_run: bool) -> Iterator["Change"]:
    """Open an empty change on a snapshot of the vault. The caller holds the writers' lock."""
    with snapshot(vault, drafting=True) as (db, overlay), Derived(vault) as derived:
        yield Change(vault, db, derived, overlay, dry_run)


class Change:
    """The edits that an operation drafts. They reach the vault only through `write.land`."""

    def __init__(
        self,
        vault: Vault,
        db: sqlite3.Connection,
        derived: Derived,
        overlay: Overlay,
        dry_run: bool,
    ) -> None:
        self.vault = vault
        self.settings = vault.settings
        self.layout = vault.layout
        self.dry_run = dry_run
        self.op = new_id()
        self.now = datetime.now(UTC)
        self.today = self.now.date().isoformat()
        self.edits: dict[str, Edit] = {}
        self.folders: set[str] = set()
        """Folders to make even if they stay empty."""
        self._db = db
        self._derived = derived
        self._overlay = overlay
        self._unseen: set[str] = set()
        self._view = actor_view(View(vault, db, derived, overlay, draft=True))
        self.restricted = self._view.restricted
        """Whether any file is hidden from the actor."""

    def hides(self, path: str) -> bool:
        """Return whether the file was hidden from the actor when the change began."""
        return self._view.hides(path)

    @property
    def view(self) -> View:
        """A view of the vault with this change made. Ask for it again after each edit."""
        if self._unseen:
            seen = [path for path in sorted(self._unseen) if disk.is_visible(path)]
            self._unseen.clear()
            stamps = {p: disk.UNSETTLED for p in seen if self._overlay[p] is not None}
            update(
                self._db, self.vault, stamps, [p for p in seen if p not in stamps], self._overlay
            )
            # A new view, because a view remembers what it has worked out.
            self._view = View.hiding(self._view, ())
        return self._view

    def write(self, path: str, content: str | bytes) -> None:
        """Draft a file's new content. Text keeps the file's encoding and byte order mark."""
        before = self._before(path)
        if isinstance(content, str):
            page = None if path in self.edits else self._view.whole.page(path)
            if page and page.unreadable:
                raise WikiError("unreadable", f"{path} cannot be read: {page.error}.")
            try:
                content = encode_like(content, before) if before else content.encode()
            except WikiError as error:
                raise WikiError(error.code, f"{path} cannot be changed: {error}.") from None
        if before not in (None, content) and self.layout.kind(path) == "raw":
            raise WikiError("immutable", f"{path} is a source, and sources are never changed.")
        self._set(path, before, content)

    def replace_text(self, path: str, content: bytes) -> None:
        """Draft a source's stored text anew. Only reading it again, or undoing that, may."""
        self._set(path, self._before(path), content)

    def delete(self, path: str) -> None:
        self._set(path, self._before(path), None)

    def new_path(self, folder: str, title: str, hint: str = "", type: str = "") -> str:
        """Return a path for a new page, with a name no other file has, so it captures no link."""
        view, naming = self.view.whole, self.settings.naming
        base = names.legal_name(title, naming)
        prefix = self.settings.prefixes.get(type or self.settings.type_at(f"{folder}/"), "")
        if not base.lower().startswith(prefix.lower()):
            base = names.legal_name(prefix + base, naming)
        folder = as_on_disk(self.vault.root, folder)
        reserved = {path_key(generated) for generated in self.layout[2:]}
        for suffix in chain([""], [hint] if hint else [], map(str, count(2))):
            suffix = suffix and names.legal_name(suffix, naming)
            name = base + (suffix and (f"-{suffix}" if naming == "slug" else f" ({suffix})"))
            path = posixpath.join(folder, f"{name}.md")
            alike = {names.folded(names.stem(p)) for p in view.having("name", names.loose(name))}
            if not (
                view.candidates(path_key(path))
                or path_key(path) in reserved
                or instructs_agents(path, any_case="." in name)
                or names.folded(name) in alike
                or os.path.lexists(disk.file(self.vault.root, path))
            ):
                break
        return path

    def create(
        self,
        type: str,
        title: str,
        summary: str,
        body: str,
        properties: Mapping[str, Any] | None = None,
        *,
        path: str | None = None,
    ) -> str:
        """Draft a new page and return its path. `body` is Markdown; the rest is plain text."""
        title = one_line(title, 300)
        path = path or self.new_path(self.settings.folder(type), title, type=type)
        common: dict[str, Any] = {
            "type": self.settings.type_names.get(type, type),
            "title": None if title == names.stem(path) else _not_a_link(title),
            "summary": _not_a_link(one_line(summary or title, 300)),
            "created": self.today,
            "updated": self.today,
            "tags": [],
        }
        merged = {**common, **(properties or {})}
        head = frontmatter.render({self.settings.property_name(k): v for k, v in merged.items()})
        self.write(path, head.rstrip("\n") + "\n" + body.strip("\n") + "\n")
        return path

    def revise(
        self, path: str, text: str | None = None, properties: Mapping[str, Any] | None = None
    ) -> None:
        """Draft a page's new text or properties. If that changes it, `updated` becomes today."""
        view = self.view.whole
        old, meta = view.text(path) or "", view.meta(path)
        keyed = {self.settings.property_in(meta, k): v for k, v in (properties or {}).items()}
        try:
            new = old if text is None else text
            new = frontmatter.patch(new, keyed) if keyed else new
            if new != old and (updated := self.settings.property_in(meta, "updated")) in meta:
                new = frontmatter.patch(new, {updated: self.today})
        except WikiError as error:
            raise WikiError(error.code, f"{path} cannot be changed: {error}") from None
        self.write(path, new)

    def link(self, dest: str, label: str = "", anchor: str = "") -> str:
        """Return a wikilink that reaches `dest` from any page, or plain text if none can."""
        return link_to(self.view, dest, label, anchor)

    def save_to_catalog(self) -> None:
        """Store the landed files in the catalog, so the next command need not parse them."""
        with suppress(sqlite3.Error):
            _ = self.view
            self._db.execute("COMMIT")
            self._db.execute("BEGIN")

    def _before(self, path: str) -> bytes | None:
        """Return the file's bytes before this change. Raise if they changed since the snapshot."""
        if path in self.edits:
            return self.edits[path].before
        disk.check_target(self.vault.root, path)
        view = self._view.whole
        data = view.bytes(path)
        # The operation decided on what the view showed, so the disk must still agree with it.
        if path not in self._overlay and disk.is_visible(path):
            page = view.page(path)
            if page and page.sha != disk.digest(data):
                raise changed_meanwhile(path)
            if view.exists(path) != (data is not None) and not self._is_case_rename(path):
                raise changed_meanwhile(path)
            return data if view.exists(path) else None
        return data

    def _is_case_rename(self, path: str) -> bool:
        """Return whether this change deletes a file whose name differs only in letter case."""
        deleted = (p for p, edit in self.edits.items() if edit.after is None)
        return names.folded(path) in map(names.folded, deleted)

    def _set(self, path: str, before: bytes | None, after: bytes | None) -> None:
        if before == after and path not in self.edits:
            return
        self.edits[path] = Edit(before, after)
        if before == after:
            del self.edits[path]
        self._overlay[path] = after
        self._unseen.add(path)


def link_to(view: View, dest: str, label: str = "", anchor: str = "") -> str:
    """Return the link that `Change.link` would write in this view."""
    if not names.linkable(dest):
        return inline(label or dest)
    view, name = view.whole, names.stem(dest)
    if view.candidates(path_key(dest)) in ([dest], []):
        return names.wikilink(name, label, anchor)
    short = dest.removesuffix(".md")
    target = short if view.resolve(short) in (dest, None) else dest
    return names.wikilink(target, label or name, anchor)


def _not_a_link(text: str) -> str:
    """Escape a property value that is wholly a link, which would otherwise be a live one."""
    return inline(text) if parse_link(text) else text
