"""`log`: what happened, as far as the actor may know."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from wikiagent.catalog import reading
from wikiagent.catalog.view import View
from wikiagent.markdown.links import WIKILINK, parse_link
from wikiagent.vault import Vault, log
from wikiagent.vault.names import folded, stem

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
    """Return the newest log entries, of one verb or one actor if given."""
    with reading(vault) as view:
        entries = recent(view, 0 if verb or by else limit)
    wanted = [e for e in entries if verb in (None, e.verb) and by in (None, e.actor)]
    return Activity(wanted[: limit or None])


def recent(view: View, limit: int) -> list[Logged]:
    """Return the newest entries that the actor may read, newest first. A `limit` of 0 means all."""
    text = view.whole.text(view.layout.log) or ""
    tail = text[-limit * _CHARS_PER_ENTRY :]
    entries = log.entries(tail.partition("\n")[2] if tail != text else text)
    # A hand-kept log may have its newest entries anywhere.
    if tail != text and (view.restricted or len(entries) < limit or not entries[-1].op):
        entries = log.entries(text)
    found = (Logged(e.time, e.verb, e.title, e.op, e.actor) for e in _readable(view, entries[::-1]))
    return list(islice(found, limit or None))


def _readable(view: View, entries: list[log.LogEntry]) -> Iterator[log.LogEntry]:
    """Yield the entries that give away no page hidden from the actor.

    Each is judged now, as it may be older than the access rule or than the page's name.
    """
    if not view.hides(view.layout.log):
        yield from entries
        return
    secret = _hidden_names(view)
    for entry in entries:
        words = folded(f"{entry.title} {entry.detail}")
        targets = [
            link.target for m in WIKILINK.finditer(entry.detail) if (link := parse_link(m[0]))
        ]
        # Only a link to a page that the actor can read shows that the subject is no secret.
        vouched = bool(targets) and all(map(view.resolve, targets))
        if (vouched or entry.actor == view.vault.actor) and not any(n in words for n in secret):
            yield entry


def _hidden_names(view: View) -> set[str]:
    pages = (page for path in view.paths_to_withhold() if (page := view.whole.page(path)))
    return {folded(n) for p in pages if p.kind == "page" for n in (p.title, stem(p.path))}
