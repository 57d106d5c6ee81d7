"""Completes a change with mirrors, index and log, and lands it as one transaction."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext
from typing import Any

from wikiagent.catalog.change import Change, drafting
from wikiagent.commit import history, index, permit
from wikiagent.commit.written import Written
from wikiagent.errors import WikiError
from wikiagent.markdown.escape import inline, one_line
from wikiagent.prose import template
from wikiagent.vault import Vault, disk, log, transaction

_LINKS_LOGGED = 20


@contextmanager
def writing(
    vault: Vault, *, dry_run: bool = False, wait: float | None = None, creating: bool = False
) -> Iterator[Change]:
    """A draft under the writers' lock. Leaving without `land` writes nothing."""
    if not (vault.initialised or creating or dry_run):
        raise WikiError(
            "no-vault",
            f"{vault.root} has no wiki.toml, so wiki only reads it. Run `wiki init` there first.",
        )
    lock = nullcontext() if dry_run else transaction.locked(vault.root, wait)
    with lock, drafting(vault, dry_run=dry_run) as change:
        yield change


def regenerate(change: Change) -> None:
    """Brings every generated file up to date. `land` does this unless told not to."""
    from importlib.util import find_spec

    if find_spec("wikiagent.claims.mirror"):
        from wikiagent.claims import mirror

        mirror.refresh(change)
    index.refresh(change)


def land(
    change: Change,
    verb: str,
    title: str,
    *,
    facts: Mapping[str, Any] | None = None,
    generate: bool = True,
    undoable: bool = True,
    always: bool = False,
) -> Written:
    """Lands the change, once. With no edits nothing happens, unless `always` wants an entry."""
    vault = change.vault
    if not (change.edits or change.folders or always):
        return Written(vault=str(vault.root), dry_run=change.dry_run)
    own = list(change.edits)
    restricted = permit.check(change)
    if generate:
        regenerate(change)
    _log(change, verb, "(restricted)" if restricted else title, own, facts or {})

    visible = {path: edit for path, edit in change.edits.items() if path not in change.hidden}
    if change.dry_run:
        from wikiagent.commit.diff import unified

        diff = unified(visible, vault.layout)
        return Written(vault=str(vault.root), changed=sorted(visible), dry_run=True, diff=diff)

    if undoable:
        history.record(change, own)
    transaction.transact(
        vault.root,
        change.edits,
        log=vault.layout.log,
        head=_head(change, own),
        folders=change.folders,
    )
    change.keep()
    return Written(vault=str(vault.root), op=change.op, changed=sorted(visible))


def _log(change: Change, verb: str, title: str, own: list[str], facts: Mapping[str, Any]) -> None:
    view = change.view
    pages = [p for p in own if change.layout.kind(p) == "page" and view.shared.exists(p)]
    detail = f"By {inline(change.vault.actor)}"
    if pages:
        detail += ": " + ", ".join(change.link(path) for path in pages[:_LINKS_LOGGED])
    if len(pages) > _LINKS_LOGGED:
        detail += f" and {len(pages) - _LINKS_LOGGED} more"
    text = view.whole.text(change.layout.log) or template("vault/log.md")
    entry = log.new_entry(
        text,
        time=change.now,
        verb=verb,
        title=one_line(title, 160),
        op=change.op,
        actor=change.vault.actor,
        detail=detail,
        facts=facts,
    )
    change.write(change.layout.log, text + entry)


def _head(change: Change, own: list[str]) -> bytes:
    """The operation and one page that it wrote, for `log.lost_last_entry`."""
    for path in own:
        # Personal pages may be outside git, and so outlive a checkout of an older log.
        page = change.view.shared.page(path)
        if page and page.kind == "page" and page.type != "personal":
            return json.dumps([change.op, path, disk.digest(change.edits[path].after)]).encode()
    return change.op.encode()
