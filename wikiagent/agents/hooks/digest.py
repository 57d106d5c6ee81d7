"""Composes the digest: what the wiki holds for a project. An agent with no hooks runs it by hand.

It reads the cache that `write/hook_cache.py` stores, and not the vault's pages.
"""

from __future__ import annotations

import os
import sys
import time

from wikiagent.agents.hooks import index
from wikiagent.agents.hooks.call import Call
from wikiagent.errors import WikiError
from wikiagent.markdown.escape import printable
from wikiagent.operations.memory import entries
from wikiagent.operations.memory.handoffs import best, own_text, time_of
from wikiagent.templates import template
from wikiagent.text.scopes import is_relevant

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

    from wikiagent.operations.memory.project import Project

LIMIT = 9900
"""Claude Code passes on at most 10,000 UTF-16 units."""

TitledList = tuple[str, str, list[str]]
"""A list's title, the command that shows more of it, and its lines."""

_CONTINUED = 8700
"""It leaves room for what the same prompt recalls."""
_WAIT_SECONDS = 2
_LOG_ENTRIES = 5
_KEYS_PER_LINE = 12
_MOST_KEYS = LIMIT // 3
"""More than can fit."""
_COMPARED_BYTES = 500_000
_REBUILD = "import sys; from wikiagent.write.hook_cache import rebuild; rebuild(*sys.argv[1:])"
_MARKS = {"review": " (needs review)", "broken": "unreadable; `wiki lint` says why"}


def run(call: Call) -> str:
    project = call.project()
    text = compose(call, project, LIMIT)
    if name := best(call.handoffs(project).own()):
        text += f"\n\nThis project has a handoff of {time_of(name)} UTC. `wiki handoff` shows it."
    return text


def compose(call: Call, project: Project, room: int, *, wait: bool = True) -> str:
    """Return the digest, in at most `room` UTF-16 units.

    Without `wait`, what would take a reading of the vault is left for `catch_up`.
    """
    scope = call.scope()
    kind = "project" if scope else "general"
    parts = [template(f"agents/hooks/{kind}.md", vault=call.root, name=project.name, scope=scope)]
    if call.local_vault and call.local_vault != call.root:
        parts.append(template("agents/hooks/elsewhere.md", vault=call.root))
    cache = call.cache()
    places = cache.get("places")
    if not is_fresh(call, cache, scope):
        cache = rebuild_cache(call, scope, _WAIT_SECONDS if wait else 0)
        call.decisions_pending = not cache
    places = cache.get("places") or places or _places(call)
    personal = _personal(call, places["memory"]) if places else []
    if not cache:
        parts.append(template(f"agents/hooks/{'behind' if wait else 'following'}.md"))
    return _render(parts, _lists(call, cache, scope, personal) if cache else personal, room)


def catch_up(call: Call) -> str:
    """Return the part of the digest that `compose` left out."""
    cache, scope = call.cache(), call.scope()
    if not is_fresh(call, cache, scope):
        cache = rebuild_cache(call, scope, _WAIT_SECONDS)
    if not cache:
        return template("agents/hooks/behind.md").strip()
    return _render(["# Wiki digest, continued"], _lists(call, cache, scope, []), _CONTINUED)


def _places(call: Call) -> dict[str, Any]:
    try:
        return call.places()
    except WikiError as error:
        call.faults.append(error.message)
        return {}


def _lists(
    call: Call, cache: dict[str, Any], scope: str, personal: list[TitledList]
) -> list[TitledList]:
    pages = [
        name for at, names in cache["pages"].items() if is_relevant(at, scope) for name in names
    ]
    return [
        *_claims(cache, scope),
        _other_keys(call, cache, scope),
        _changed_sources(call, cache, scope),
        *personal,
        ("This project's latest pages, which `wiki show` prints", "wiki search", pages),
        ("Recently", "wiki log", _recent(cache, scope)),
    ]


def _render(paragraphs: list[str], lists: list[TitledList], room: int) -> str:
    head = "\n\n".join(paragraph.strip() for paragraph in paragraphs)
    filled = [(title, command, lines) for title, command, lines in lists if lines]
    return "\n\n".join([head, *_fit(filled, room - utf16_length(head))])


def utf16_length(text: str) -> int:
    return len(text) + sum(c > "\uffff" for c in text) if not text.isascii() else len(text)


def cut(text: str, room: int) -> str:
    """Shorten a text to `room` UTF-16 units, at the end of a line if one is near."""
    kept = text.encode("utf-16-le", "replace")[: room * 2].decode("utf-16-le", "ignore")
    return kept[: end if (end := kept.rfind("\n")) > len(kept) * 0.8 else None]


def relevant_scopes(scopes: Iterable[str], scope: str) -> list[str]:
    """Return the project's scope, those above it from the nearest, then those inside it."""
    relevant = [other for other in scopes if is_relevant(other, scope)]
    return sorted(relevant, key=lambda other: (len(other) > len(scope), -len(other), other))


def is_fresh(call: Call, cache: dict[str, Any], scope: str) -> bool:
    """Return whether neither an edit nor the time has outdated what the cache has for a scope."""
    if "names" not in cache:
        return False
    parts = [cache["scopes"][each] for each in relevant_scopes(cache["scopes"], scope)]
    now = time.strftime("%Y-%m-%dT%H:%M:%S.999Z", time.gmtime())
    return now < cache["index"]["until"] and all(map(call.is_fresh, (cache, *parts)))


def rebuild_cache(call: Call, scope: str, seconds: int) -> dict[str, Any]:
    """Rebuild the cache in another process, and return it.

    If that takes over `seconds`, the result is empty and the process goes on alone.
    """
    import subprocess

    quiet = subprocess.DEVNULL
    child = subprocess.Popen(
        [sys.executable, "-P", "-c", _REBUILD, call.root, call.actor, call.state],
        stdin=quiet,
        stdout=quiet,
        stderr=quiet,
        start_new_session=True,
    )
    try:
        if child.wait(seconds):
            call.faults.append(f"{call.root} could not be read. `wiki status` says why.")
    except subprocess.TimeoutExpired:
        return {}
    return cache if is_fresh(call, cache := call.cache(), scope) else {}


def _claims(cache: dict[str, Any], scope: str) -> list[TitledList]:
    """List the open conflicts and the claims in force.

    A key that a nearer scope overrides is left out, as in `Ledger.nearest_slot`.
    """
    conflicts, doubted, current = [], [], []
    overridden: set[str] = set()
    for level in relevant_scopes(cache["scopes"], scope):
        part, inside = cache["scopes"][level], len(level) > len(scope)
        for key, values in part["slots"].items():
            if key in overridden and not inside:
                continue
            name = key + where(level, scope)
            doubted += [f"{name} ({doubt})" for *_, doubt in values if doubt]
            sides = [f'"{v}"{_whose(by)}' for state, v, _, by, _ in values if state == "conflict"]
            conflicts += [f"{name}: {' or '.join(sides[:4])}"] if sides else []
            rest = [
                f"from {day}: " * bool(day) + value + _whose(by) + _mark(state, doubt)
                for state, value, day, by, doubt in sorted(values, key=lambda each: each[2])
                if state != "conflict"
            ]
            current += [f"{name}: {'; '.join(rest[:4])}"] if rest else []
        overridden.update(part["overrides"])
    return [
        ("Open conflicts, which only the user can settle", "wiki conflicts", conflicts),
        ("In doubt: ask the user, and `wiki accept` what still holds", "wiki proposals", doubted),
        ("Decisions and facts in force", _listing(scope), current),
    ]


def _mark(state: str, doubt: str) -> str:
    return _MARKS.get("review" if doubt else state, "")


def _whose(said_by: str) -> str:
    return f" (according to {said_by})" if said_by else ""


def _other_keys(call: Call, cache: dict[str, Any], scope: str) -> TitledList:
    """List the keys that come without a value, those with one first part on one line."""
    try:
        claims = list(index.claims(call, cache, scope, relevant_scopes(cache["scopes"], scope)))
    except index.DamagedIndex:
        # The first prompt builds it again.
        claims = []
    families: dict[tuple[str, str], list[str]] = {}
    for key, _, _, level in claims[:_MOST_KEYS]:
        if key not in cache["scopes"][level]["slots"]:
            families.setdefault((level, key.partition("/")[0]), []).append(key)
    lines = [
        ", ".join(keys[at : at + _KEYS_PER_LINE]) + where(level, scope)
        for (level, _), keys in families.items()
        for at in range(0, len(keys), _KEYS_PER_LINE)
    ]
    return "Other keys in force", _listing(scope), lines


def where(level: str, scope: str) -> str:
    """Return the words that follow a key whose scope is not the project's own."""
    return "" if level == scope else f" [{level or 'everywhere'}]"


def _listing(scope: str) -> str:
    return f'wiki current --scope "{scope}"' if scope else "wiki current"


def _changed_sources(call: Call, cache: dict[str, Any], scope: str) -> TitledList:
    """List this project's files, such as ADRs, that have changed since a claim quoted them."""
    folder, changed = call.project().folder, []
    for level in relevant_scopes(cache["scopes"], scope) if scope else ():
        for origin, raw in cache["scopes"][level].get("origins", {}).items():
            file = os.path.normpath(os.path.expanduser(origin))
            if file.startswith(folder + os.sep) and _differ(file, f"{call.root}/{raw}"):
                changed.append(printable(os.path.relpath(file, folder).replace(os.sep, "/")))
    title = "These sources of the above have changed since; `wiki ingest` reads them again"
    return title, "git log", list(dict.fromkeys(changed))


def _differ(*files: str) -> bool:
    """Return whether the files differ in more than line ends. If one is missing or large, no."""
    contents = set()
    for file in files:
        try:
            if not os.path.isfile(file) or os.path.getsize(file) > _COMPARED_BYTES:
                return False
            with open(file, "rb") as opened:
                contents.add(opened.read().replace(b"\r\n", b"\n"))
        except OSError:
            return False
    return len(contents) > 1


def _personal(call: Call, memory: str) -> list[TitledList]:
    """List what is remembered of the user, by kind."""
    lines = []
    for kind in entries.KINDS:
        file = os.path.join(call.root, entries.page(memory, call.owner, kind))
        try:
            lines += [line for line in entries.read(kind, own_text(file)) if line.seen is None]
        except (OSError, WikiError) as error:
            call.faults.append(f"{file} cannot be read: {error}")
    disputed = entries.disputed(lines)
    titles = {
        "manner": "How the user wants the agent to work",
        "preference": "The user's tools and preferences",
        "profile": "The user's observed habits",
        "": "Memories that disagree; ask the user which holds",
    }
    listed: dict[str, list[str]] = {kind: [] for kind in titles}
    for line in reversed(lines):
        text = f"{line.key}: {line.text}".removeprefix(": ")[:600]
        if entries.comparable(line.key) in disputed:
            listed[""].append(f"{text} ({line.kind})")
        else:
            listed[line.kind].append(text)
    return [(titles[kind], "wiki remember", found) for kind, found in listed.items()]


def _recent(cache: dict[str, Any], scope: str) -> list[str]:
    """Return the latest log entries that concern this scope."""
    lines = (
        f"{day} {verb}: {title}"
        for day, verb, title, scopes, users in cache["recent"]
        if all(is_relevant(other, scope) for other in scopes)
        and (users is None or any(is_relevant(o, scope) for o in users) or not (scope or users))
    )
    return list(dict.fromkeys(lines))[:_LOG_ENTRIES]


def _fit(lists: list[TitledList], room: int) -> list[str]:
    """Render the lists within `room`, taking a line from each in turn so that all get some."""
    room -= sum(utf16_length(title + command) + 30 for title, command, _ in lists)
    counts = [0] * len(lists)
    for turn in range(max((len(lines) for _, _, lines in lists), default=0)):
        for at, (_, _, lines) in enumerate(lists):
            if counts[at] == turn < len(lines) and (size := utf16_length(lines[turn]) + 3) <= room:
                counts[at], room = turn + 1, room - size
    rendered = []
    for (title, command, lines), count in zip(lists, counts, strict=True):
        more = [f"(more: `{command}`)"] if count < len(lines) else []
        rendered.append("\n- ".join([f"## {title}", *lines[:count], *more]))
    return rendered
