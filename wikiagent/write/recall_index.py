"""Writes the index in which the prompt hook looks up claims and pages.

It is two files of tab-separated lines, of which a hook reads little: that of claims has a section
for each scope, and that of pages is sorted. `agents/hooks/index.py` reads them.
"""

import re
import zlib
from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

from wikiagent import hook_state, listing
from wikiagent.catalog.incremental import Table, cached_table
from wikiagent.catalog.view import View
from wikiagent.claims import page
from wikiagent.claims.key_summary import KeySummary, Row
from wikiagent.claims.keys import identity
from wikiagent.claims.ledger import Ledger
from wikiagent.markdown.escape import one_line
from wikiagent.markdown.frontmatter import strings
from wikiagent.text.words import Analyser, spans, split
from wikiagent.vault.access import memory_folder
from wikiagent.vault.names import stem
from wikiagent.vault.settings import CLAIM_TYPES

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


def store_claims(
    file: str, ledger: Ledger, summary: KeySummary, slots: Slots, doubted: dict[str, str]
) -> dict[str, tuple[int, int, int]]:
    """Write a line for each key, and return the start, size and checksum of each scope's lines."""
    table = _table(ledger, "recall-claims", claims=True)
    former: dict[tuple[str, str], list[_Said]] = defaultdict(list)
    for key, path in summary.past():
        if path in table:
            old = _Said._make(table[path])
            former[old.scope, key].append(old)
    places, content = {}, bytearray()
    for scope, keys in slots.items():
        lines = []
        for key, rows in keys.items():
            said = [_Said._make(table[row.path]) for row in rows if row.path in table]
            lines.append(_line(key, rows, said, former.get((scope, key), ()), doubted))
        data = "\n".join(lines).encode(errors="replace")
        places[scope] = len(content), len(data), zlib.crc32(data)
        content += data
    hook_state.replace(file, bytes(content))
    return places


def store_pages(file: str, ledger: Ledger, earlier: object) -> dict[str, Any]:
    """Write the names of the pages, sorted, and return what the file was made from.

    Most writes touch no such page, and then leave the file that `earlier` describes as it is.
    """
    view = ledger.view
    basis = [view.restriction_key, *view.settings.languages]
    known = earlier if isinstance(earlier, dict) else {}
    intact = (known.get("basis"), known.get("stamp")) == (basis, listing.path_stamp(file))
    changed = view.changed_since(str(known.get("mark"))) if intact else None
    if changed is None or not all(_is_never_named(ledger, path) for path in changed):
        table = _table(ledger, "recall-names", claims=False)
        lines = sorted(line for path in view.visible(table) for line in table[path])
        hook_state.replace(file, "".join(lines).encode(errors="replace"))
    return {"basis": basis, "mark": view.mark, "stamp": listing.path_stamp(file)}


def _line(
    key: str,
    rows: Sequence[Row],
    said: Sequence[_Said],
    olds: Sequence[_Said],
    doubted: dict[str, str],
) -> str:
    names = values = reasons = files = ""
    for row, each in zip(rows[-_SIDES:], said[-_SIDES:], strict=False):
        # What is in doubt should come up whenever its reason does.
        names += f" {each.name_terms} {each.reason_terms if row.path in doubted else ''}"
        values += f" {each.value_terms}"
        reasons += f" {each.reason_terms}"
        files += f"\t{row.path}\t{row.source}" if row.source else f"\t{row.path}"
    # A prompt may well speak of the old value.
    for old in olds[-_SIDES:]:
        names += f" {old.name_terms}"
    own = said[0].key_terms if said else " ".join(split(key))
    terms = f"{own} |{names} |{values} |{reasons}"
    return f"{key}\t{terms}\t{_sentence(rows, said, doubted)}\t{files[1:]}"


def _sentence(rows: Sequence[Row], said: Sequence[_Said], doubted: dict[str, str]) -> str:
    """Say what holds, in words that follow the key."""
    if len(said) < len(rows) or rows[0].state == "broken":
        return "is unreadable; `wiki lint` says why."
    sides, holds, doubt, later, reason = [], "", "", "", ""
    for row, each in zip(rows, said, strict=True):
        reason = each.reason or reason
        if row.state == "scheduled":
            later = later or f"will be {_quoted(each)} from {row.start[:10]}."
        elif row.state == "conflict":
            sides.append(_quoted(each))
        else:
            holds = f"is {_quoted(each)}."
            if row.path in doubted:
                doubt = f" It needs review ({doubted[row.path]})."
            elif row.state == "review":
                doubt = " It needs review."
    if sides:
        holds, reason = f"is disputed: {' or '.join([*dict.fromkeys(sides)][:_SIDES])}.", ""
    text = f"{holds}{doubt} It {later}" if holds and later else f"{holds}{doubt}{later}"
    return f'{text} Reason: "{reason}"' if reason else text


def _quoted(said: _Said) -> str:
    return f'"{said.value}"' + (f" according to {said.said_by}" if said.said_by else "")


def _is_never_named(ledger: Ledger, path: str) -> bool:
    """Return whether a file is no page, or only a record or the note behind one."""
    view = ledger.view.whole
    if view.layout.kind(path) != "page" or ledger.record_index.is_record(path):
        return True
    return view.meta(path).get("origin") == "statement"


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
    remarks = [reason, page.typed(meta, "said_by"), one_line(page.typed(meta, "question"), 400)]
    texts = (key, " ".join(names), value, " ".join(remarks))
    return (
        identity(page.text(meta, "scope")),
        *(_terms(analyser, text) for text in texts),
        one_line(value, _VALUE_CHARS),
        one_line(reason, _VALUE_CHARS),
        one_line(page.typed(meta, "said_by"), 60),
    )


def _names(view: View, analyser: Analyser, path: str) -> tuple[str, ...] | None:
    """Return a page's lines, unless it is none that a prompt should bring."""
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
    lines = set()
    for name in {one_line(name, 120) for name in names} if path.isprintable() else ():
        count = sum(word not in analyser.stop_words for word in split(name))
        terms = _terms(analyser, name)
        # A prompt must have most of a name, and so one of its first two words.
        for first in terms.split()[: (1 if count < 3 else 2) * len(analyser.languages)]:
            lines.add(f"{first}\t{terms}\t{count}\t{identity(about.scope)}\t{path}\n")
    return tuple(sorted(lines)) or None


def _terms(analyser: Analyser, text: str) -> str:
    words = (word for word in split(text) if word not in analyser.stop_words)
    return " ".join(dict.fromkeys(term for word in words for term in analyser.stems(word)))
