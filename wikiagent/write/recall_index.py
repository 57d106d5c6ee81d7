"""Writes the index in which the prompt hook looks up claims and pages.

It is one file of tab-separated lines, with a section for each scope's claims and one for its pages,
so that a hook reads only those of its project. `agents/hooks/index.py` names the fields.
"""

import re
import time
import zlib
from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

from wikiagent import hook_state
from wikiagent.catalog.incremental import Table, cached_table
from wikiagent.catalog.view import View
from wikiagent.claims import page
from wikiagent.claims.key_summary import KeySummary, Row
from wikiagent.claims.keys import identity
from wikiagent.claims.ledger import Ledger
from wikiagent.claims.page import CLAIM_TYPES
from wikiagent.markdown.escape import one_line
from wikiagent.markdown.frontmatter import strings
from wikiagent.text.words import Analyser, spans, split
from wikiagent.vault.access import memory_folder
from wikiagent.vault.names import stem

_VALUE_CHARS = 160
_SIDES = 4

Slots = dict[str, dict[str, list[Row]]]
"""The rows of each scope and key."""


class _Said(NamedTuple):
    """What is cached for one claim: its stems, and its words cut to fit a line."""

    scope: str
    key_terms: str
    name_terms: str
    """Of the proper names in it, and of what is also written without its hyphen."""
    value_terms: str
    reason_terms: str
    value: str
    reason: str
    said_by: str


def store(
    file: str, ledger: Ledger, summary: KeySummary, slots: Slots, doubted: dict[str, str]
) -> dict[str, Any]:
    """Write the index, and return what a reader needs to know of it."""
    sections = {
        "claims": _claims(ledger, summary, slots, doubted),
        "pages": _pages(ledger),
    }
    places: dict[str, Any] = {"until": summary.changes_at(), "built": time.time_ns()}
    content = bytearray()
    for kind, scopes in sections.items():
        places[kind] = {}
        for scope, lines in scopes.items():
            data = "\n".join(lines).encode(errors="replace")
            places[kind][scope] = len(content), len(data), zlib.crc32(data)
            content += data
    hook_state.replace(file, bytes(content))
    return places


def _claims(
    ledger: Ledger, summary: KeySummary, slots: Slots, doubted: dict[str, str]
) -> dict[str, list[str]]:
    """Return each scope's lines, one for a key, in the order of the slots."""
    table = _table(ledger, "recall-claims", claims=True)
    former: dict[tuple[str, str], list[_Said]] = defaultdict(list)
    for key, path in summary.past():
        if path in table:
            old = _Said._make(table[path])
            former[old.scope, key].append(old)
    lines = defaultdict(list)
    for scope, keys in slots.items():
        for key, rows in keys.items():
            said = [_Said._make(table[row.path]) for row in rows if row.path in table]
            # A prompt may well speak of the old value.
            olds = former.get((scope, key), [])[-_SIDES:]
            names = [each.name_terms for each in (*said, *olds)]
            # What is in doubt should come up whenever its reason does.
            if any(row.path in doubted for row in rows):
                names += [each.reason_terms for each in said]
            fields = (
                key,
                said[0].key_terms if said else " ".join(split(key)),
                " ".join(names),
                " ".join([each.value_terms for each in said]),
                " ".join([each.reason_terms for each in said]),
                _sentence(rows, said, doubted),
                *(path for row in rows[-_SIDES:] for path in (row.path, row.source) if path),
            )
            lines[scope].append("\t".join(fields))
    return lines


def _sentence(rows: Sequence[Row], said: Sequence[_Said], doubted: dict[str, str]) -> str:
    """Say what holds, in words that follow the key."""
    if len(said) < len(rows) or rows[0].state == "broken":
        return "is unreadable; `wiki lint` says why."
    pairs = list(zip(rows, said, strict=True))
    live = [(row, each) for row, each in pairs if row.state != "scheduled"]
    parts = []
    if sides := [_quoted(each) for row, each in live if row.state == "conflict"]:
        parts.append(f"is disputed: {' or '.join([*dict.fromkeys(sides)][:_SIDES])}.")
    elif live:
        parts.append(f"is {_quoted(live[-1][1])}.")
        parts += [
            f"It needs review ({doubted[row.path]})." for row, _ in live if row.path in doubted
        ]
        if len(parts) == 1 and any(row.state == "review" for row, _ in live):
            parts.append("It needs review.")
    later = [f"{_quoted(e)} from {row.start[:10]}." for row, e in pairs if row.state == "scheduled"]
    parts += [f"{'It will' if parts else 'will'} be {change}" for change in later[:1]]
    if not sides and (reason := next((e.reason for _, e in reversed(pairs) if e.reason), "")):
        parts.append(f'Reason: "{reason}"')
    return " ".join(parts)


def _quoted(said: _Said) -> str:
    return f'"{said.value}"' + (f" according to {said.said_by}" if said.said_by else "")


def _pages(ledger: Ledger) -> dict[str, list[str]]:
    """Return each scope's lines, one for every name of a page."""
    view, lines = ledger.view, defaultdict(list)
    restricted = view.restricted
    for path, (scope, names) in _table(ledger, "recall-pages", claims=False).items():
        if not (restricted and view.hides(path)):
            lines[scope].append(names)
    return lines


def _table(ledger: Ledger, name: str, *, claims: bool) -> Table:
    view = ledger.view.whole
    analyser = Analyser(view.settings.languages)
    entry = partial(_said if claims else _names, view, analyser)
    index = ledger.record_index

    def updates(earlier: Table | None, changed: set[str]) -> Table:
        paths = view.files("page") if earlier is None else changed
        return {p: entry(p) if index.is_record(p) == claims else None for p in paths}

    return cached_table(view, " ".join([name, *analyser.languages]), updates)


def _said(view: View, analyser: Analyser, path: str) -> tuple[str, ...] | None:
    meta = view.meta(path)
    if not (value := one_line(page.typed(meta, "value"), 400)):
        return None
    reason, key = one_line(page.typed(meta, "reason"), 400), page.text(meta, "key")
    words = [value[start:end] for start, end in spans(value)]
    # The first word of a phrase has a capital for no better reason than that.
    phrase = len(words) > 1 and words[0].istitle() and words[1].isalpha() and words[1].islower()
    names = [word for word in words[phrase:] if word != word.lower() or len(words) == 1]
    names += [word.replace("-", "") for word in re.findall(r"\w+-\w+", f"{key} {value}")]
    names += re.findall(r"(?<=[\w,] )[A-Z]\w+", reason)
    texts = (key, " ".join(names), value, f"{reason} {page.typed(meta, 'said_by')}")
    return (
        identity(page.text(meta, "scope")),
        *(_terms(analyser, text) for text in texts),
        one_line(value, _VALUE_CHARS),
        one_line(reason, _VALUE_CHARS),
        one_line(page.typed(meta, "said_by"), 60),
    )


def _names(view: View, analyser: Analyser, path: str) -> tuple[str, str] | None:
    """Return a page's scope and lines, unless it is none that a prompt should bring."""
    about = view.page(path)
    if not about or about.kind != "page" or about.type in (*CLAIM_TYPES, "meta"):
        return None
    meta = view.meta(path)
    own = path.startswith(f"{memory_folder(view.layout)}/")
    if own or about.status == "superseded" or meta.get("origin") == "statement":
        return None
    aliases = strings(meta.get(view.settings.property_in(meta, "aliases")))
    names = [about.title, stem(path), *aliases[:10]]
    if about.type == "entity" and about.title.istitle() and len(about.title.split()) > 1:
        names.append(about.title.split()[0])
    lines = []
    for name in dict.fromkeys(one_line(name, 120) for name in names):
        if count := sum(word not in analyser.stop_words for word in split(name)):
            lines.append(f"{_terms(analyser, name)} \t{count}\t{path}")
    return (identity(about.scope), "\n".join(lines)) if lines and path.isprintable() else None


def _terms(analyser: Analyser, text: str) -> str:
    words = (word for word in split(text) if word not in analyser.stop_words)
    return " ".join(dict.fromkeys(term for word in words for term in analyser.stems(word)))
