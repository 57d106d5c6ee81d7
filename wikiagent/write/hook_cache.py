"""Stores what hooks show, after each write, so that they need not read the vault.

With each part go the stamps of the files that it was judged from, and with the whole the moment
at which time alone would change it. `agents/hooks/digest.py` checks those before it shows anything.
"""

import os
import time
from collections import defaultdict
from contextlib import suppress
from functools import cache
from heapq import nlargest
from pathlib import Path
from typing import Any

from wikiagent import __version__, hook_state, listing
from wikiagent.catalog import reading
from wikiagent.catalog.sources import source_at
from wikiagent.catalog.view import Page, View
from wikiagent.claims.key_summary import KeySummary, Row
from wikiagent.claims.keys import identity, levels
from wikiagent.claims.ledger import Ledger
from wikiagent.claims.page import typed
from wikiagent.claims.times import FOREVER
from wikiagent.markdown.escape import one_line
from wikiagent.markdown.links import wikilink_targets
from wikiagent.vault import Vault, access, log
from wikiagent.vault.names import stem
from wikiagent.vault.settings import SETTINGS_FILE
from wikiagent.vault.table import Table
from wikiagent.write import recall_index
from wikiagent.write.recall_index import Slots

KEYS_PER_SCOPE = 30
PAGES_PER_SCOPE = 12
_FILES_PER_KEY = 50
_DOUBTS_SPELLED_OUT = 200
_LINKS_FOLLOWED = 50
_LOG_CHARS = 12_000


def update(view: View) -> None:
    """Update an installed vault's cache after a write. A failure only slows the next start hook."""
    state = str(view.vault.state)
    if os.path.isdir(hook_state.hook_file(state)):
        with suppress(Exception):
            # Another actor's cache is stale now, and may hold what this write removed.
            for folder, own in map(os.path.split, _store(view, state, _vault_stamps(view.vault))):
                for other in hook_state.listed(folder):
                    if other != own and not other.endswith(".tmp"):
                        with suppress(FileNotFoundError):
                            os.unlink(os.path.join(folder, other))


def rebuild(root: str, actor: str, state: str) -> None:
    """Read the vault and store the cache, as is needed after a change made outside `wiki`."""
    vault = Vault(Path(root), actor)
    # Before reading, since no lock is held: a write meanwhile must leave this cache stale.
    stamps = _vault_stamps(vault)
    with reading(vault) as view:
        _store(view, state, stamps)


def _vault_stamps(vault: Vault) -> dict[str, int]:
    """Return stamps of which one differs after any operation, or a claim's or source's arrival.

    A folder's stamp also shows that a file has left it.
    """
    folders = (*vault.settings.claim_folders, vault.settings.folder("source") + "/")
    return _stamps(vault, {SETTINGS_FILE, vault.layout.log, vault.layout.current, *folders})


def _store(view: View, state: str, stamps: dict[str, int]) -> tuple[str, ...]:
    """Store the cache of this view's actor, and return its files."""
    settings = view.settings
    actor = view.vault.actor if settings.access.values else None
    file = hook_state.cache_file(state, actor)
    name = os.path.basename(file).removesuffix(".json")
    claims, pages = (hook_state.hook_file(state, kind, name) for kind in ("claims", "pages"))
    earlier = hook_state.load(file).get("names")
    ledger = Ledger(view)
    summary = KeySummary(ledger)
    slots, overriding = _slots(ledger, summary)
    doubts = _doubts(ledger, summary)
    index = {
        "file": name,
        "languages": settings.languages,
        "built": time.time_ns(),
        "until": summary.changes_at(),
        "claims": recall_index.store_claims(claims, ledger, summary, slots, doubts),
    }
    content = {
        "version": __version__,
        "settings": stamps[SETTINGS_FILE],
        "toml": Table.read(view.vault.root / SETTINGS_FILE).values,
        "places": hook_state.places(settings, access.memory_folder(settings.layout)),
        "stamps": stamps,
        "scopes": _scopes(view, summary, slots, overriding, doubts),
        "index": index,
        "names": recall_index.store_pages(pages, ledger, earlier),
        "pages": _pages(view),
        "recent": _recent(view),
    }
    hook_state.store(file, content)
    return file, claims, pages


def _slots(ledger: Ledger, summary: KeySummary) -> tuple[Slots, dict[str, set[str]]]:
    """Return each scope's slots, and the keys in which it overrides those above it."""
    view = ledger.view
    slots: Slots = defaultdict(lambda: defaultdict(list))
    overriding: dict[str, set[str]] = defaultdict(set)
    canonical = cache(ledger.record_index.canonical)
    rows, scope_of = summary.rows(), cache(identity)
    for row in KeySummary(ledger.whole).rows() if view.restricted else rows:
        scope = scope_of(row.scope)
        if scope and row.state != "scheduled":
            # Hidden or not, it overrides the scopes above.
            overriding[scope].add(canonical(row.key))
    for row in rows:
        slots[scope_of(row.scope)][canonical(row.key)].append(row)
    for key in summary.flagged("broken"):
        for slot in (slot for slot in ledger.whole.slots_of_key(key) if slot.problems):
            overriding[slot.address.scope].add(key)
        for slot in (slot for slot in ledger.slots_of_key(key) if slot.problems):
            path, scope = slot.problems[0].path, slot.address.scope
            slots[scope][key].append(Row(FOREVER, path, "", key, scope, "", "broken", "", ""))
    return slots, overriding


def _doubts(ledger: Ledger, summary: KeySummary) -> dict[str, str]:
    """Return, by a claim's path, its id and why it needs review."""
    keys = summary.flagged("review")[:_DOUBTS_SPELLED_OUT]
    live = (judged for key in keys for slot in ledger.slots_of_key(key) for judged in slot.live)
    return {
        judged.claim.path: f"{judged.claim.id}: {one_line(judged.doubts[0].message, 200)}"
        for judged in live
        if judged.doubts
    }


def _scopes(
    view: View,
    summary: KeySummary,
    slots: Slots,
    overriding: dict[str, set[str]],
    doubts: dict[str, str],
) -> dict[str, Any]:
    """Return what the digest shows of each scope: above all, its most urgent slots."""
    scopes = {}
    for scope in slots.keys() | overriding.keys():
        shown = dict(
            nlargest(KEYS_PER_SCOPE, slots[scope].items(), lambda s: _urgency(s[1], doubts))
        )
        files = (_basis(view, summary, key, rows) for key, rows in shown.items())
        above = [slots[level] for level in levels(scope) if level != scope and level in slots]
        scopes[scope] = {
            "slots": {key: _slot(view, rows, doubts) for key, rows in shown.items()},
            "overrides": sorted(k for k in overriding[scope] if any(k in keys for keys in above)),
            "origins": _origins(view, {row.source for rows in shown.values() for row in rows}),
            "stamps": _stamps(view.vault, set[str]().union(*files)),
        }
    return scopes


def _origins(view: View, pages: set[str]) -> dict[str, str]:
    """Map the outside files that these sources came from to their copies in `raw/`."""
    found = (source_at(view, page) for page in sorted(pages))
    return {
        source.origin: source.latest.raw
        for source in found
        if source and source.latest.raw and os.path.isabs(os.path.expanduser(source.origin))
    }


def _basis(view: View, summary: KeySummary, key: str, rows: list[Row]) -> set[str]:
    """Return the files that a key's state depends on."""
    _, files = summary.basis(key)
    if len(files) > _FILES_PER_KEY:
        # Of a long history only the live end is watched. The folder's stamp shows a deletion.
        files = {path for path in files if not path.startswith(view.settings.claim_folders)}
    return files | {row.path for row in rows}


def _urgency(rows: list[Row], doubts: dict[str, str]) -> tuple[bool, bool, str]:
    newest = max(rows)
    pressing = any(row.state != "current" or row.path in doubts for row in rows)
    return pressing, newest.type == "decision", newest.recorded


def _slot(view: View, rows: list[Row], doubts: dict[str, str]) -> list[tuple[str, ...]]:
    """Return each value with its state, its first day if that is to come, who said it, a doubt."""
    values = (
        (
            row.state,
            one_line(row.value, 160),
            row.start[:10] if row.state == "scheduled" else "",
            one_line(typed(view.meta(row.path), "said_by"), 60),
            doubts.get(row.path, ""),
        )
        for row in sorted(rows)
    )
    return list(dict.fromkeys(values))


def _pages(view: View) -> dict[str, list[str]]:
    """Return the names of each scope's latest pages. A summary could hold an outdated value."""
    # Asking the view would load every page of the vault after every write.
    rows = view.select(
        "SELECT path, scope FROM files WHERE scope != '' AND kind = 'page' "
        "AND type NOT IN ('source', 'decision', 'fact', 'verdict', 'relation') "
        "AND status != 'superseded' ORDER BY updated DESC, id DESC"
    )
    names: dict[str, list[str]] = defaultdict(list)
    for path, scope in rows:
        if len(own := names[identity(scope)]) < PAGES_PER_SCOPE:
            own.append(one_line(stem(path), 120))
    return names


def _recent(view: View) -> list[tuple[str, str, str, list[str], list[str] | None]]:
    """Return log entries, newest first, with the scopes of their pages, and `_users`."""
    tail = (view.whole.text(view.layout.log) or "")[-_LOG_CHARS:]
    rights = access.rights(view.settings, view.vault.actor)
    page_named = cache(lambda target: view.page(view.resolve(target) or ""))
    found = []
    for entry in reversed(log.entries(tail)):
        linked = [page_named(target) for target in wikilink_targets(entry.detail)]
        pages, title = [page for page in linked if page], entry.title
        if claims := [page for page in pages if page.path.startswith(view.settings.claim_folders)]:
            # Only the keys: the entry's own title holds a value that may since have changed.
            keys = dict.fromkeys(str(view.meta(page.path).get("key", "")) for page in claims)
            title = title if entry.verb in ("ingest", "apply") else ", ".join(filter(None, keys))
        scopes = sorted({identity(page.scope) for page in pages})
        unscoped = scopes == [""] and not claims
        if entry.verb == "feature" and isinstance(scope := entry.facts.get("scope"), str):
            readable = not rights or rights.level(access.Subject("", "", scope))
            scopes = [scope] if readable else []
        if title and scopes and all(linked):
            users = _users(view, pages) if unscoped else None
            found.append((entry.time[:10], entry.verb, one_line(title, 120), scopes, users))
    return found


def _users(view: View, pages: list[Page]) -> list[str] | None:
    """Return the scopes that link with these unscoped pages, or None if they are for all alike.

    A person needs no scope, and yet is no business of a project that never mentions them.
    """
    ends: set[str | None] = set()
    for page in pages[:_LINKS_FOLLOWED]:
        ends.update(edge.source for edge in view.links_to(page.path)[:_LINKS_FOLLOWED])
        ends.update(edge.dest for edge in view.links_from(page.path)[:_LINKS_FOLLOWED])
    linked = filter(None, map(view.page, filter(None, ends)))
    scopes = sorted({identity(page.scope) for page in linked} - {""})
    return scopes if scopes or all(page.type == "entity" for page in pages) else None


def _stamps(vault: Vault, paths: set[str]) -> dict[str, int]:
    return {path: listing.path_stamp(f"{vault.root}/{path}") for path in paths}
