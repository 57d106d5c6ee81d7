"""Brings the few claims, disputes and pages that a prompt concerns."""

from __future__ import annotations

import os
import time

from wikiagent import hook_state
from wikiagent.agents.hooks import digest, index
from wikiagent.agents.hooks.call import Call
from wikiagent.agents.hooks.matching import Prompt
from wikiagent.markdown.escape import one_line
from wikiagent.templates import template
from wikiagent.text.scopes import is_relevant

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

LINES = 4
"""With the heading, that makes five."""
MAX_BYTES = 1100
"""About 400 tokens of the densest text, and fewer of prose."""

_WAIT_SECONDS = 1
_PAGES = 2
_REMEMBERED = 2000


def recall(call: Call, *, wait: bool) -> str:
    """Return what the prompt concerns and this conversation has not been told, or nothing."""
    if not _is_enabled(call):
        return ""
    scope = call.scope()
    found = _look_up(call, call.cache(), scope)
    if found is None:
        cache = digest.rebuild_cache(call, scope, _WAIT_SECONDS if wait else 0)
        found = _look_up(call, cache, scope) or []
    told = call.session().get("recalled", [])
    heading = text = template("agents/hooks/recall.md").strip()
    for line in found:
        mark, longer = hook_state.checksum(line), f"{text}\n- {line}"
        if mark not in told and len(longer.encode(errors="replace")) <= MAX_BYTES:
            text, told = longer, [*told, mark]
    if text == heading:
        return ""
    call.update_session(recalled=told[-_REMEMBERED:])
    return text


def _is_enabled(call: Call) -> bool:
    # Parsing the settings would double the hook's time, so first see whether they speak of this.
    try:
        folder = os.path.dirname(call.options["installs"])
        with open(os.path.join(folder, "config.toml"), "rb") as file:
            return b"recall" not in file.read().replace(b"\0", b"") or call.enabled("recall")
    except FileNotFoundError:
        return True


def _look_up(call: Call, cache: dict[str, Any], scope: str) -> list[str] | None:
    """Return the lines to bring, best first, or None if the cache cannot be trusted."""
    if not digest.is_fresh(call, cache, scope):
        return None
    prompt = Prompt(call.text("prompt"), cache["index"]["languages"])
    levels = digest.relevant_scopes(cache["scopes"], scope)
    try:
        claims = prompt.best_claims(index.claims(call, cache, scope, levels))
        names = index.pages(call, cache, prompt.terms)
        pages = prompt.best_pages(n for n in names if is_relevant(n[2], scope))[:_PAGES]
    except index.DamagedIndex:
        return None
    found, files = [], [*pages]
    for key, _, rest, level in claims[: LINES - bool(pages)]:
        sentence, *paths = rest.split("\t")
        found.append(f"{key}{digest.where(level, scope)} {sentence}")
        files += filter(None, paths)
    if any(_has_changed(f"{call.root}/{path}", cache["index"]["built"]) for path in files):
        return None
    found += [f'The page "{one_line(path, 200)}", which `wiki show` prints.' for path in pages]
    return found[:LINES]


def _has_changed(file: str, since: int) -> bool:
    try:
        status = os.stat(file)
    except OSError:
        return True
    return any(since < at <= time.time_ns() for at in (status.st_mtime_ns, status.st_ctime_ns))
