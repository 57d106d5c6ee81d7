"""Completes a change with mirrors, index and log, and lands it as one transaction."""

import json
import sqlite3
import sys
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from typing import Any

from wikiagent.catalog.change import Change, drafting
from wikiagent.catalog.readers import shared_view
from wikiagent.errors import WikiError
from wikiagent.markdown.escape import inline, one_line
from wikiagent.templates import template
from wikiagent.text.encoding import decode
from wikiagent.vault import Vault, disk, log, transaction
from wikiagent.vault.edit import Edit
from wikiagent.write import access_check, hook_cache, index, restrictions, undo_store
from wikiagent.write.result import Written

_LINKS_LOGGED = 20
_TITLED_ALIKE = ("wrap", "remember", "forget")
"""Verbs whose title is always the same, and so tells nothing."""


@contextmanager
def writing(
    vault: Vault, *, dry_run: bool = False, wait: float | None = None, creating: bool = False
) -> Iterator[Change]:
    """Take the writers' lock and open a change. Leaving without `land` writes nothing."""
    lock = nullcontext() if dry_run else lock_vault(vault, wait=wait, creating=creating)
    with lock, drafting(vault, dry_run=dry_run) as change:
        yield change


def lock_vault(
    vault: Vault, *, wait: float | None = None, creating: bool = False
) -> AbstractContextManager[None]:
    """Take the writers' lock without opening a change, so that git can change the files."""
    if not (vault.initialised or creating):
        raise WikiError(
            "no-vault",
            f"{vault.root} has no wiki.toml, so wiki only reads it. Run `wiki init` there first.",
        )
    return transaction.locked(vault.root, wait)


def regenerate(change: Change) -> None:
    """Bring every generated file up to date. `land` does this unless told not to."""
    from wikiagent.claims import mirror
    from wikiagent.write import now_blocks

    mirror.refresh(change)
    now_blocks.refresh(change)
    # Most writes cite nothing, and need not load what reads a source.
    if any(b"^" in (data or b"") for edit in change.edits.values() for data in edit):
        from wikiagent.write import cited_passages

        cited_passages.refresh(change)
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
    refresh: bool = False,
    permitted: bool = False,
) -> Written:
    """Write the change as one transaction, with its generated files and log entry. Call it once.

    With no edits nothing happens, unless `always` wants a log entry or `refresh` finds outdated
    generated files. `permitted` skips the access check, for edits that follow from the files alone.
    """
    vault = change.vault
    nothing = Written(vault=str(vault.root), dry_run=change.dry_run)
    if not (change.edits or change.folders or always or refresh):
        return nothing
    from wikiagent.claims import missing, roll_call

    own = list(change.edits)
    roll_call.note_dropped(change)
    if not permitted:
        access_check.check(change)
    # Before the generated files, which may be the last witnesses of a missing record.
    records = roll_call.facts(change)
    if generate:
        regenerate(change)
    if not (change.edits or change.folders or always):
        return nothing
    secret = verb not in _TITLED_ALIKE and _is_unshared(change, own)
    title = "(restricted)" if secret else one_line(title, 160)
    kept = {**(facts or {}), **restrictions.facts(change), **records}
    _append_log_entry(change, verb, title, own, kept)

    visible = _visible_edits(change)
    if change.dry_run:
        from wikiagent.write.diff import unified

        diff = unified(visible, vault.layout)
        return Written(vault=str(vault.root), changed=sorted(visible), dry_run=True, diff=diff)

    if undoable:
        undo_store.record(change, own)
    transaction.transact(
        vault.root,
        change.edits,
        log=vault.layout.log,
        head=_head(change, own),
        folders=change.folders,
    )
    change.save_to_catalog()
    # Looking now spares the next reader the log.
    with suppress(sqlite3.Error):
        missing.absences(change.view)
    hook_cache.update(change.view)
    _tell_git(change, f"{verb}: {title}")
    return Written(vault=str(vault.root), op=change.op, changed=sorted(visible))


def _is_unshared(change: Change, own: list[str]) -> bool:
    """Return whether the log, which everyone reads, must not say what the operation was about."""
    if shared_view(change.view).hides_any(own):
        return True
    # A deleted page is in no view any more.
    gone = [p for p in own if change.edits.get(p) and change.edits[p].after is None]
    return any(access_check.was_unshared(change, path) for path in gone)


def _visible_edits(change: Change) -> dict[str, Edit]:
    """Return the edits as far as the actor may see them."""
    if not change.restricted:
        return change.edits
    from wikiagent.catalog.redact import Redactor

    redactor = Redactor(change.view)

    def shown(path: str, data: bytes | None) -> bytes | None:
        if data and change.dry_run and change.layout.kind(path) == "page":
            return redactor.text(path, decode(data)).encode()
        return data

    return {
        path: Edit(shown(path, before), shown(path, after))
        for path, (before, after) in change.edits.items()
        if not change.hides(path)
    }


def _tell_git(change: Change, subject: str) -> None:
    """Keep private files out of git, and commit the change if asked. A failure is a warning."""
    settings, whole = change.settings, change.view.whole
    hiding = not settings.push_private and shared_view(whole).restricted
    if not (settings.git_commit or hiding):
        return
    from wikiagent.vault.git import Git, in_repository, unfinished
    from wikiagent.write import kept_local

    git, actor = Git(change.vault.root), change.vault.actor
    try:
        if in_repository(git.root) and (folder := git.folder()) and not unfinished(folder):
            kept_local.exclude(git, kept_local.withheld(whole), untrack=settings.git_commit)
            if settings.git_commit:
                message = f"{subject}\n\nWiki-Op: {change.op}\nWiki-Actor: {actor}"
                git.commit_only(change.edits, message, actor)
    except (WikiError, OSError) as error:
        # The operation has landed, so this must not read as its failure.
        why = "" if change.restricted else f" {error}"
        print(f"Written, but not committed; `wiki sync` will commit it.{why}", file=sys.stderr)


def _append_log_entry(
    change: Change, verb: str, title: str, own: list[str], facts: Mapping[str, Any]
) -> None:
    """Append the operation's log entry, which links only pages that everyone may read."""
    view = change.view
    pages = [p for p in own if change.layout.kind(p) == "page" and shared_view(view).exists(p)]
    detail = f"By {inline(change.vault.actor)}"
    if pages:
        detail += ": " + ", ".join(change.link(path) for path in pages[:_LINKS_LOGGED])
    if len(pages) > _LINKS_LOGGED:
        detail += f" and {len(pages) - _LINKS_LOGGED} more"
    text = view.whole.text(change.layout.log) or template("vault/log.md")
    # The new entry would make a shortened log look whole, so it says what it found.
    lost = log.lost_entries(change.vault.root, text, change.layout.current)
    if lost and change.vault.initialised:
        facts = {**facts, "lost": lost}
    entry = log.new_entry(
        text,
        time=change.now,
        verb=verb,
        title=title,
        op=change.op,
        actor=change.vault.actor,
        detail=detail,
        facts=facts,
    )
    change.write(change.layout.log, text + entry)


def _head(change: Change, own: list[str]) -> bytes:
    """Return the operation's id and one page that it wrote, for `log.lost_last_entry`."""
    for path in own:
        # Personal pages may be outside git, and so outlive a checkout of an older log.
        page = shared_view(change.view).page(path)
        if page and page.kind == "page" and not page.personal:
            return json.dumps([change.op, path, disk.digest(change.edits[path].after)]).encode()
    return change.op.encode()
