"""Gives every claim a source: a page, a file that is ingested first, or the actor's own note."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from wikiagent.catalog import reading
from wikiagent.catalog.change import Change
from wikiagent.catalog.find import find, scope_of
from wikiagent.catalog.sources import raw_to_read_again, source_at, source_with
from wikiagent.catalog.view import View
from wikiagent.claims.draft import ClaimDraft
from wikiagent.errors import WikiError
from wikiagent.paths import real_path
from wikiagent.text.scopes import identity, levels, tidy
from wikiagent.vault import Vault
from wikiagent.vault.names import loose
from wikiagent.write.access_check import require_readable

if TYPE_CHECKING:
    from wikiagent.sources.incoming import Incoming


class Sources:
    """The sources that some drafts name.

    Files are read when this is made, before the lock is taken. `add_to` puts them into the change.
    """

    def __init__(self, vault: Vault, drafts: Iterable[ClaimDraft], *, allow_secret: bool) -> None:
        self._found: dict[tuple[str | None, str], str | Incoming | WikiError] = {}
        self._allow_secret = allow_secret
        named = ((draft.source, draft.scope) for draft in drafts if draft.source is not None)
        if wanted := list(dict.fromkeys(named)):
            with reading(vault) as view:
                for name, scope in wanted:
                    try:
                        self._found[name, scope] = self._read(view, name, scope)
                    except WikiError as error:
                        self._found[name, scope] = error

    def add_to(self, change: Change) -> None:
        for name, found in self._found.items():
            if not isinstance(found, str | WikiError):
                from wikiagent.sources.add import add_source

                self._found[name] = add_source(change, found).page

    def page(self, draft: ClaimDraft) -> str:
        """Return the page of a draft's source, or raise the error met in looking for it."""
        found = self._found[draft.source, draft.scope]
        if isinstance(found, WikiError):
            raise found
        assert isinstance(found, str)
        return found

    def _read(self, view: View, name: str, scope: str) -> str | Incoming:
        root, file = view.vault.root, Path(os.path.expanduser(name))
        if "\0" not in name and os.path.isfile(file):
            require_readable(view, file)
            real = Path(real_path(file))
            inside = real.is_relative_to(root) and real.relative_to(root).as_posix()
            path = find(view, inside) if inside and view.whole.exists(inside) else None
        else:
            path = _source_called(view, name, scope) or _looked_up(view, name, scope)
        if path and view.layout.kind(path) not in ("raw", "other"):
            path = _raw_behind(view, path) or path
            if view.layout.kind(path) != "raw":
                source = source_at(view, path)
                if not (source and (raw := raw_to_read_again(view, source))):
                    return path
                path = raw
        source = source_with(view, view.sha(path) or "") if path else None
        # Its own file may have gone back to earlier bytes, which only adding it can record.
        changed = source and source.origin == path and source.latest.sha256 != view.sha(path)
        if source and not (changed or raw_to_read_again(view, source)):
            return source.page
        from wikiagent.sources.incoming import from_file

        return from_file(view.vault, root / path if path else file, allow_secret=self._allow_secret)


def scope_with(view: View, name: str, scope: str) -> str:
    """The nearest level of `scope` that has a page of this name."""
    held = {scope_of(view, path) for path in view.named(name)}
    return next((level for level in levels(tidy(scope)) if identity(level) in held), scope)


def _source_called(view: View, name: str, scope: str) -> str | None:
    """The one source with this file name or short title, before any other page of that name."""
    wanted = loose(name)
    found = {
        path for origin, path in view.values("origin") if loose(origin.rpartition("/")[2]) == wanted
    }
    if not found:
        pages = view.pages("source")
        found = {
            page.path
            for page in pages
            if wanted in map(loose, (page.title, page.title.partition(":")[0]))
        }
    nearest = (
        {p for p in found if scope_of(view, p) == identity(at)} for at in levels(tidy(scope))
    )
    found = next(filter(None, nearest), found) if scope else found
    return found.pop() if len(found) == 1 and not view.exists(name) else None


def _looked_up(view: View, name: str, scope: str) -> str:
    try:
        return find(view, name, scope_with(view, name, scope))
    except WikiError as error:
        if error.code != "not-found":
            raise
        message = error.message.replace("There is no page", "There is no source or file")
        hint = " To cite a web page, ingest it first." if "://" in name else ""
        raise WikiError(error.code, message + hint) from None


def _raw_behind(view: View, path: str) -> str | None:
    """The one raw file that another tool's summary page is about."""
    about = view.page(path)
    if source_at(view, path) or not about or about.type != "source":
        return None
    linked = {e.dest for e in view.links_from(path) if e.dest and view.layout.kind(e.dest) == "raw"}
    return linked.pop() if len(linked) == 1 else None
