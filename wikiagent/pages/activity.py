"""`log`: what happened, as far as the actor may know."""

from dataclasses import dataclass

from wikiagent.catalog import reading
from wikiagent.catalog.view import View
from wikiagent.vault import Vault, log
from wikiagent.vault.names import stem

# Enough of a long log's end for a short listing, even after a merge has shuffled it.
_CHARS_PER_ENTRY = 4000


@dataclass(frozen=True)
class Logged:
    time: str
    verb: str
    title: str
    op: str | None
    actor: str | None


@dataclass(frozen=True)
class Activity:
    entries: list[Logged]


def activity(vault: Vault, *, limit: int, verb: str | None, by: str | None) -> Activity:
    with reading(vault) as view:
        entries = recent(view, 0 if verb or by else limit)
    wanted = [e for e in entries if verb in (None, e.verb) and by in (None, e.actor)]
    return Activity(wanted[: limit or None])


def recent(view: View, limit: int) -> list[Logged]:
    """The newest entries first; all of them if `limit` is 0."""
    text = view.whole.text(view.layout.log) or ""
    tail = text[-limit * _CHARS_PER_ENTRY :]
    entries = log.entries(tail.partition("\n")[2] if tail != text else text)
    # A hand-kept log may have its newest entries anywhere.
    if tail != text and (view.hidden or len(entries) < limit or not entries[-1].op):
        entries = log.entries(text)
    secret = _hidden_names(view)
    shown = (e for e in reversed(entries) if not any(n in f"{e.title} {e.detail}" for n in secret))
    found = [Logged(e.time, e.verb, e.title, e.op, e.actor) for e in shown]
    return found[: limit or None]


def _hidden_names(view: View) -> set[str]:
    titles = {page.title for path in view.hidden if (page := view.whole.page(path))}
    return titles | set(map(stem, view.hidden))
