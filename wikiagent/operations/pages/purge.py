"""`remove --purge`: clears the removed words from every place where wiki could have copied them."""

import os
import re
import shutil
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from wikiagent import windows
from wikiagent.catalog.change import Change
from wikiagent.catalog.view import View
from wikiagent.claims.quotes import bare
from wikiagent.errors import WikiError
from wikiagent.markdown import frontmatter
from wikiagent.markdown.citations import before_citation
from wikiagent.markdown.escape import inline, unescape
from wikiagent.markdown.links import wikilink_targets
from wikiagent.markdown.rewrite_link import spliced
from wikiagent.markdown.sections import generated_span, with_generated
from wikiagent.operations.pages.move import BECAME, move_file
from wikiagent.operations.pages.nest import body_of
from wikiagent.operations.pages.unlink import Affected, affected
from wikiagent.text.encoding import decode
from wikiagent.text.secrets import find_secrets
from wikiagent.vault import Vault, access, disk, journal, log
from wikiagent.vault.names import loose, stem
from wikiagent.write import undo_store

PURGED = "(purged)"

_ANSWER = "answer"
_HISTORY = (
    "Git history, backups, sync services and earlier exports still hold it. "
    "If it was a credential, revoke it."
)
# A word of letters and digits that no language has: perhaps a password.
_ODD_WORD = re.compile(r"(?<![A-Za-z0-9])(?=[A-Za-z]*\d)(?=\d*[A-Za-z])[A-Za-z0-9]{10,}")
_QUOTED = re.compile(r"(?m)^[ \t]*(?:>|[-*] ).*\n?")
# Not `WIKILINK`: this also finds a link whose end was cut off.
_LINKED = re.compile(r"\[\[([^\[\]|#]+)")
_ONLY_ANSWER = re.compile(
    rf"\s*# .*\s*<!-- wiki:{_ANSWER} -->\s*{re.escape(PURGED)}\s*<!-- /wiki:{_ANSWER} -->\s*"
)
_SHORTEST_QUOTATION = 12
_RUN = 20
_MAX_SEARCHED_BYTES = 256 * 2**20


class Traces(NamedTuple):
    """How the removed files can be recognised elsewhere."""

    paths: frozenset[str]
    names: frozenset[str]
    """File names, titles and aliases, in their loose form."""
    words: str
    """All the text, without white space."""
    credentials: frozenset[str]
    odd_words: frozenset[str]


def traces_of(view: View, subject: str, files: Collection[str], records: Collection[str]) -> Traces:
    """Collect the names, words and likely secrets of the files that are about to go."""
    names = {stem(path) for path in files}
    texts = [stem(subject)]
    for path in files:
        page, text = view.page(path), _text(view, path)
        if page:
            meta = view.meta(path)
            own = [page.title, *frontmatter.strings(meta.get("aliases"))]
            names.update(own)
            # A record's other properties are ids and hashes, and its body repeats its source.
            said = frontmatter.strings([meta.get(key) for key in ("value", "reason", "origin")])
            body = "" if path in records else text[frontmatter.read(text).body_start :]
            texts += [*said, *([] if path in records else own), page.summary, unescape(body)]
        else:
            texts.append(text)
    whole = "\n".join(texts)
    credentials = {whole[secret.start : secret.end] for secret in find_secrets(whole)}
    return Traces(
        frozenset(files),
        frozenset(filter(None, map(loose, names))),
        bare(whole),
        frozenset(credentials),
        frozenset(_ODD_WORD.findall(whole)),
    )


def drop_quotations(change: Change, traces: Traces, files: Collection[str]) -> list[Affected]:
    """Takes the removed words out of the pages that quote them, such as saved answers.

    Those cite a removed file, or a page from which this change has already taken lines.
    """
    view = change.view.whole
    lost = (
        set(decode(before or b"").split("\n")) - set(decode(after or b"").split("\n"))
        for before, after in change.edits.values()
    )
    traces = traces._replace(words=traces.words + bare(unescape("".join(chain(*lost)))))
    direct = {edge.source for file in files for edge in view.links_to(file)}
    indirect = {edge.source for file in change.edits for edge in view.links_to(file)}
    lines, texts = [], {}
    for path in sorted((direct | indirect) - set(files)):
        text, page = view.text(path) or "", view.page(path)
        if not page or page.kind != "page":
            continue
        # A saved answer may put the words in other words, and can be asked for again.
        answer = generated_span(text, _ANSWER)
        if answer and (path in direct or _shares_words(text[slice(*answer)], traces)):
            lines.append(affected(path, text, answer[0]))
            text = _without_summary(view, path, with_generated(text, _ANSWER, PURGED))
        elif path in direct:
            quoted = _QUOTED.finditer(text, frontmatter.read(text).body_start)
            found = [match for match in quoted if _is_quotation(match[0].strip()[1:], traces)]
            lines += [affected(path, text, match.start()) for match in found]
            text = spliced(text, [(*match.span(), "") for match in found])
            text = (
                _without_summary(view, path, text) if _is_quotation(page.summary, traces) else text
            )
        texts[path] = text
    for path, text in texts.items():
        change.write(path, text)
    return lines


def emptied_answers(change: Change) -> set[str]:
    """Return the saved answers left blank. They go too, as a question can reveal much."""
    view = change.view.whole
    texts = {path: view.text(path) or "" for path in change.edits if view.page(path)}
    return {p for p, text in texts.items() if _ONLY_ANSWER.fullmatch(body_of(text))}


def scrub(
    change: Change, traces: Traces, emptied: Collection[str], records: Collection[str]
) -> list[str]:
    """Blank credentials in pages and names, and the log's entries. Return those entries' ids."""
    names = traces.names | {loose(stem(path)) for path in emptied}
    if traces.credentials:
        names |= _rename(change, traces)
        view = change.view.whole
        pages = view.pages(kinds=("page", "index", "mirror", "note", "canvas"))
        texts = {page.path: _text(view, page.path) for page in pages}
        rights = access.rights(change.settings, change.vault.actor)
        if not rights or rights.unrestricted:
            texts |= {path: _text(view, path) for path in _trashed_notes(change.vault.root)}
        for path, text in texts.items():
            if (clean := _without_credentials(text, traces)) != text:
                change.write(path, clean)
    text = change.view.whole.text(change.layout.log) or ""
    ops = _ops_to_redact(log.entries(text), names, traces, records)
    if (clean := _without_credentials(log.redact(text, ops), traces)) != text:
        change.write(change.layout.log, clean)
    return ops


def remaining(change: Change, traces: Traces) -> list[Affected]:
    """Return the lines that still hold a likely secret: in another source, or a person's text."""
    found, view = [], change.view
    for path in _every_file(change.vault.root) if traces.odd_words or traces.credentials else ():
        if change.hides(path) or view.layout.kind(path) in ("index", "mirror"):
            continue
        # What the catalog does not list has no access rules to say who may know of it.
        if change.restricted and not view.exists(path):
            continue
        text = _text(view, path)
        odd = (m.start() for m in _ODD_WORD.finditer(text) if m[0] in traces.odd_words)
        places = [next(odd, -1), *(text.find(secret) for secret in traces.credentials)]
        if (at := max(places)) >= 0:
            found.append(affected(path, text, at))
    return found


def delete_local_copies(vault: Vault, traces: Traces, *, dry_run: bool) -> list[str]:
    """Delete the cache and state folders, and return notes on what a purge cannot reach.

    They go whole, since SQLite's free pages and old index segments keep words.
    """
    notes = [f"A purge also clears this vault's undo history and automatic handoffs. {_HISTORY}"]
    if dry_run:
        return notes
    unapplied = (vault.root / journal.FOLDER).glob("unapplied-*")
    folders = [vault.cache, vault.state, *(f for f in unapplied if _has_traces(f, traces))]
    ops = {
        e.op for e in log.entries(decode(disk.read(vault.root, vault.layout.log) or b"")) if e.op
    }
    # Before the vault was moved or copied, it kept these under another name.
    for earlier in undo_store.folders_holding(vault, ops):
        folders += [earlier, vault.cache.with_name(earlier.parent.name)]
    for folder in dict.fromkeys(folders):
        shutil.rmtree(folder, ignore_errors=True)
        if any(file.is_file() for file in folder.rglob("*")):
            notes.append(f"{folder} is in use. Delete it once other wiki commands have ended.")
    return notes


def _is_quotation(line: str, traces: Traces) -> bool:
    """Tell whether a whole line is taken from the removed text."""
    words = bare(unescape(before_citation(line))).strip("…")
    return len(words) >= _SHORTEST_QUOTATION and words in traces.words


def _shares_words(text: str, traces: Traces) -> bool:
    """Tell whether a text shares a run of words with the removed text, wherever it was cut."""
    words = bare(unescape(_LINKED.sub("", text)))
    runs = (words[at : at + _RUN] for at in range(0, len(words) - _RUN, _RUN // 4))
    return any(run in traces.words for run in runs)


def _without_summary(view: View, path: str, text: str) -> str:
    meta = view.meta(path)
    key = view.settings.property_in(meta, "summary")
    return frontmatter.patch(text, {key: PURGED}) if key in meta else text


def _without_credentials(text: str, traces: Traces) -> str:
    for secret in traces.credentials:
        text = text.replace(secret, PURGED).replace(inline(secret), PURGED)
    return text


def _rename(change: Change, traces: Traces) -> set[str]:
    """Gives a new name to each page whose own holds a credential. Returns the old names."""
    pattern = re.compile("|".join(map(re.escape, traces.credentials)), re.IGNORECASE)
    paths = [path for path in change.view.whole.files("page") if pattern.search(stem(path))]
    for path in paths:
        folder = path.rpartition("/")[0]
        move_file(change, path, change.new_path(folder, pattern.sub(PURGED, stem(path))))
    return {loose(stem(path)) for path in paths}


def _ops_to_redact(
    entries: list[log.LogEntry], names: Iterable[str], traces: Traces, records: Collection[str]
) -> list[str]:
    """Return the operations whose log entries give away a removed file, by any name it has had."""
    known, ops = set(names), []
    for entry in reversed(entries):
        title = entry.title.partition(" ")[2] if entry.verb == "undo" else entry.title
        sides = [loose(stem(side)) for side in title.split(BECAME)]
        linked = {loose(stem(target)) for target in wikilink_targets(entry.detail)}
        told = f"{entry.title} {unescape(entry.detail)}"
        if sides[-1] in known:
            known.add(sides[0])
        if entry.op and (
            not known.isdisjoint({loose(title), *sides, *linked})
            or not traces.odd_words.isdisjoint(_ODD_WORD.findall(told))
            or any(secret in told for secret in traces.credentials)
            or _is_quotation(title, traces)
            or any(id in entry.facts.get("records", ()) for id in records)
        ):
            ops.append(entry.op)
    return ops[::-1]


def _has_traces(folder: Path, traces: Traces) -> bool:
    """Tell whether a folder that a crash left includes a removed file or quotes one."""
    for path in _every_file(folder):
        lines = disk.file(folder, path).read_bytes().decode(errors="replace").split("\n")
        if path in traces.paths or any(_is_quotation(line.lstrip(">- "), traces) for line in lines):
            return True
    return False


def _trashed_notes(root: Path) -> list[str]:
    """Return the notes that were deleted in Obsidian."""
    paths = (f".trash/{path}" for path in _every_file(root / ".trash") if path.endswith(".md"))
    return [path for path in paths if (root / path).resolve() == root / path]


def _every_file(root: Path) -> Iterator[str]:
    """Yield every file under `root`, those in hidden folders such as Obsidian's trash included."""
    # Windows would pass over a deep folder in silence.
    top = windows.extended(str(root), always=True)
    for folder, inner, names in os.walk(top):
        inner[:] = sorted(name for name in inner if name not in (".git", journal.FOLDER))
        for name in sorted(names):
            yield Path(folder, name).relative_to(top).as_posix()


def _text(view: View, path: str) -> str:
    """Return a file's text, or nothing if it is not text or cannot be read."""
    with suppress(OSError, WikiError):
        if view.page(path):
            return view.text(path) or ""
        if disk.readable(view.vault.root, path).st_size <= _MAX_SEARCHED_BYTES:
            return decode(view.bytes(path) or b"")
    return ""
