"""`remember`, and listing and forgetting what was remembered."""

import os
import re
import unicodedata
from dataclasses import dataclass
from typing import Literal

from wikiagent import hook_state
from wikiagent.catalog import reading
from wikiagent.catalog.change import Change
from wikiagent.catalog.view import View
from wikiagent.errors import WikiError
from wikiagent.markdown import sections
from wikiagent.markdown.escape import inline, printable
from wikiagent.operations.memory import entries
from wikiagent.operations.memory.entries import KINDS, Line
from wikiagent.operations.memory.project import session_id
from wikiagent.templates import template
from wikiagent.text.secrets import refuse_secrets
from wikiagent.vault import Vault
from wikiagent.vault.access import actor_folder, memory_folder
from wikiagent.vault.names import stem
from wikiagent.write import land, writing
from wikiagent.write.result import Written

MAX_KEY = 60
MAX_TEXT = 500

Outcome = Literal["added", "updated", "unchanged", "observed", "forgotten"]

# A net for the evident cases, in English. The instructions carry the rule itself.
_GUESS = re.compile(
    r"\b(seems?|seemingly|probably|apparently|appears to be|might be|personality|temperament"
    r"|(intro|extro|extra)vert(ed)?|perfectionist|impatient|insecure|arrogant|anxious|stubborn"
    r"|(is|being|too|very|bit) (lazy|smart|stupid|rude|careless|emotional))\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Memory:
    kind: str
    key: str
    text: str
    path: str
    confirmed: bool
    """False for a habit that was seen only once. Agents are not told of it."""


@dataclass(frozen=True)
class Memories:
    entries: list[Memory]
    disputed: list[str]
    """Keys on which the kinds disagree. Only the user can say which holds."""


@dataclass(frozen=True, kw_only=True)
class Remembered(Written):
    key: str
    outcome: Outcome
    disagrees: list[Memory]
    """Entries of other kinds that say something else about the key. Ask the user."""


def memories(vault: Vault, kind: str | None) -> Memories:
    """List the actor's entries, of one kind or of all."""
    wanted = _kinds(kind)
    with reading(vault) as view:
        lines = _lines(view)
    found = [_entry(vault, line) for line in lines if line.kind in wanted]
    return Memories(found, entries.disputed(lines))


def remember(vault: Vault, key: str, text: str, *, kind: str, dry_run: bool) -> Remembered:
    """Add or replace an entry. A `profile` habit counts once a second conversation has seen it."""
    key, text = _check_entry(key, text, *_kinds(kind))
    session = session_id()
    here = hook_state.checksum(session) if session else ""
    with writing(vault, dry_run=dry_run) as change:
        known = _with_key(_lines(change.view), key)
        own = [line for line in known if line.kind == kind]
        confirmed = any(line.seen is None for line in own)
        # Outside a conversation, each call is an observation of its own.
        waits = kind == "profile" and not confirmed and (not own or own[0].seen == here != "")
        item = f"- {inline(key)}: {inline(text)}"
        if waits:
            item += f" <!-- seen once: {here} -->"
        _rewrite(change, kind, own, item)
        outcome: Outcome = "updated" if confirmed else "observed" if waits else "added"
        outcome = "unchanged" if confirmed and not change.edits else outcome
        written = land(change, "remember", "personal memory")
    rivals = [
        _entry(vault, line)
        for line in known
        if not waits and line.kind != kind and line.seen is None
        if entries.comparable(line.text) != entries.comparable(text)
    ]
    return Remembered(**vars(written), key=key, outcome=outcome, disagrees=rivals)


def forget(vault: Vault, key: str, *, kind: str | None, dry_run: bool) -> Remembered:
    """Delete the entries with this key, of one kind or of all."""
    wanted = _kinds(kind)
    with writing(vault, dry_run=dry_run) as change:
        found = [line for line in _with_key(_lines(change.view), key) if line.kind in wanted]
        if not found:
            raise WikiError(
                "not-found", f"Nothing is remembered under {key!r}. `wiki remember` lists the keys."
            )
        for each in {line.kind for line in found}:
            _rewrite(change, each, [line for line in found if line.kind == each], None)
        written = land(change, "forget", "personal memory")
    return Remembered(**vars(written), key=key, outcome="forgotten", disagrees=[])


def _kinds(kind: str | None) -> list[str]:
    if kind is not None and kind not in KINDS:
        raise WikiError("usage", f"{kind!r} is not a kind of memory. Use {', '.join(KINDS)}.")
    return [kind] if kind else list(KINDS)


def _check_entry(key: str, text: str, kind: str) -> tuple[str, str]:
    """Return the key and text tidied. Refuse a secret, a guess at character or a bad length."""
    key, text = (" ".join(printable(unicodedata.normalize("NFC", t)).split()) for t in (key, text))
    if not key.strip("* ") or len(key) > MAX_KEY or ":" in key or key.strip("*") != key:
        raise WikiError(
            "bad-key", f"A key is 1 to {MAX_KEY} characters with no colon, such as editor."
        )
    if not 0 < len(text) <= MAX_TEXT:
        raise WikiError(
            "usage", f"An entry is 1 to {MAX_TEXT} characters. Keep longer notes with `wiki save`."
        )
    refuse_secrets(f"{key} {text}", optional=False)
    if kind == "profile" and (guess := _GUESS.search(f"{key} {text}")):
        raise WikiError(
            "guess",
            f"'{guess[0]}' reads as a guess at character. The profile holds what the user was "
            'seen to do, such as "reviews diffs before committing".',
        )
    return key, text


def _page(vault: Vault, kind: str) -> str:
    return entries.page(memory_folder(vault.layout), actor_folder(vault.actor), kind)


def _lines(view: View) -> list[Line]:
    texts = {kind: view.text(_page(view.vault, kind)) or "" for kind in KINDS}
    return [line for kind, text in texts.items() for line in entries.read(kind, text)]


def _with_key(lines: list[Line], key: str) -> list[Line]:
    """Return the entries with this key. One that has no key is matched by its text."""
    wanted = entries.comparable(key)
    return [line for line in lines if entries.comparable(line.key or line.text) == wanted]


def _entry(vault: Vault, line: Line) -> Memory:
    return Memory(line.kind, line.key, line.text, _page(vault, line.kind), line.seen is None)


def _rewrite(change: Change, kind: str, old: list[Line], item: str | None) -> None:
    """Puts `item` where the first of the `old` lines was, or at the end."""
    path = _page(change.vault, kind)
    if not change.view.whole.exists(path):
        _create_pages(change)
    text = change.view.whole.text(path) or ""
    lines = text.split("\n")
    for line in reversed(old):
        end = "\r" if lines[line.number].endswith("\r") else ""
        lines[line.number : line.number + 1] = [item + end] if item and line == old[0] else []
    change.revise(path, "\n".join(lines) if old else sections.append(text, None, item or ""))


def _create_pages(change: Change) -> None:
    vault = change.vault
    folder = memory_folder(vault.layout)
    if not os.path.lexists(vault.root / folder / ".gitignore"):
        change.write(f"{folder}/.gitignore", template("memory/gitignore"))
    paths = {kind: _page(vault, kind) for kind in KINDS}
    links = {kind: f"[[{stem(path)}]]" for kind, path in paths.items()}
    for kind, path in paths.items():
        if not change.view.whole.exists(path):
            summary, _, body = template(f"memory/{kind}.md", **links).partition("\n\n")
            change.create("personal", stem(path), summary, body, {"private": True}, path=path)
