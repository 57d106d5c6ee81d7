"""What the wiki holds for a project, in few words. Agents that have no hooks run this by hand."""

from __future__ import annotations

import os
import sys
import time

from wikiagent.agents.hooks.call import Call
from wikiagent.errors import WikiError
from wikiagent.markdown.escape import printable
from wikiagent.operations.memory import entries
from wikiagent.operations.memory.handoffs import best, own_text, time_of
from wikiagent.templates import template

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from wikiagent.operations.memory.project import Project

LIMIT = 9900
"""Claude Code passes on at most 10,000 UTF-16 units."""

Part = tuple[str, str, list[str]]
"""A list's title, the command that shows more of it, and its lines."""

_PATIENCE_SECONDS = 2
_LOG_ENTRIES = 5
_COMPARED_BYTES = 500_000
_TAKE = "import sys; from wikiagent.write.hook_cache import take_at; take_at(*sys.argv[1:])"
_MARKS = {"review": " (needs review)", "broken": "unreadable; `wiki lint` says why"}


def run(call: Call) -> str:
    project = call.project()
    text = compose(call, project, LIMIT)
    if name := best(call.handoffs(project).names()):
        text += f"\n\nThis project has a handoff of {time_of(name)} UTC. `wiki handoff` shows it."
    return text


def compose(call: Call, project: Project, room: int, *, wait: bool = True) -> str:
    """Without `wait`, what would take a reading of the vault is left for `catch_up`."""
    scope = call.scope()
    kind = "project" if scope else "general"
    parts = [template(f"agents/hooks/{kind}.md", vault=call.root, name=project.name, scope=scope)]
    if call.found and call.found != call.root:
        parts.append(template("agents/hooks/elsewhere.md", vault=call.root))
    glance = call.glance()
    places = glance.get("places")
    if not _holds(call, glance, scope):
        glance = _taken_again(call, scope, _PATIENCE_SECONDS if wait else 0)
        call.behind = not glance
    places = glance.get("places") or places or _places(call)
    personal = _personal(call, places["memory"]) if places else []
    if not glance:
        parts.append(template(f"agents/hooks/{'behind' if wait else 'following'}.md"))
    return _joined(parts, _lists(call, glance, scope, personal) if glance else personal, room)


def catch_up(call: Call) -> str:
    """What `compose` left out."""
    glance, scope = call.glance(), call.scope()
    if not _holds(call, glance, scope):
        glance = _taken_again(call, scope, _PATIENCE_SECONDS)
    if not glance:
        return template("agents/hooks/behind.md").strip()
    return _joined(["# Wiki digest, continued"], _lists(call, glance, scope, []), LIMIT)


def _places(call: Call) -> dict[str, Any]:
    try:
        return call.places()
    except WikiError as error:
        call.faults.append(error.message)
        return {}


def _lists(call: Call, glance: dict[str, Any], scope: str, personal: list[Part]) -> list[Part]:
    pages = [name for at, names in glance["pages"].items() if _near(at, scope) for name in names]
    return [
        *_claims(glance, scope),
        _outdated(call, glance, scope),
        *personal,
        ("This project's latest pages, which `wiki show` prints", "wiki search", pages),
        ("Recently", "wiki log", _recent(glance, scope)),
    ]


def _joined(paragraphs: list[str], lists: list[Part], room: int) -> str:
    head = "\n\n".join(paragraph.strip() for paragraph in paragraphs)
    return "\n\n".join([head, *_fitted([each for each in lists if each[2]], room - units(head))])


def units(text: str) -> int:
    return len(text) + sum(c > "\uffff" for c in text) if not text.isascii() else len(text)


def cut(text: str, room: int) -> str:
    kept = text.encode("utf-16-le", "replace")[: room * 2].decode("utf-16-le", "ignore")
    return kept[: end if (end := kept.rfind("\n")) > len(kept) * 0.8 else None]


def _near(other: str, scope: str) -> bool:
    """Whether `other` is the project's scope, or above it, or inside it."""
    inside = bool(scope) and other.startswith(f"{scope}/")
    return not other or inside or f"{scope}/".startswith(f"{other}/")


def _concerning(glance: dict[str, Any], scope: str) -> list[str]:
    """The project's scope, those above it from the nearest, then those inside it."""
    near = [other for other in glance["scopes"] if _near(other, scope)]
    return sorted(near, key=lambda other: (len(other) > len(scope), -len(other), other))


def _holds(call: Call, glance: dict[str, Any], scope: str) -> bool:
    """Whether nothing that the glance rests on has changed, by any hand or by time."""
    if not glance:
        return False
    parts = [glance["scopes"][each] for each in _concerning(glance, scope)]
    now = time.strftime("%Y-%m-%dT%H:%M:%S.999Z", time.gmtime())
    return all(now < part["until"] for part in parts) and all(map(call.holds, (glance, *parts)))


def _taken_again(call: Call, scope: str, seconds: int) -> dict[str, Any]:
    """Empty if that takes longer. It then goes on alone."""
    import subprocess

    quiet = subprocess.DEVNULL
    child = subprocess.Popen(
        [sys.executable, "-P", "-c", _TAKE, call.root, call.actor, call.state],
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
    return glance if _holds(call, glance := call.glance(), scope) else {}


def _claims(glance: dict[str, Any], scope: str) -> list[Part]:
    conflicts, current, more = [], [], 0
    overridden: set[str] = set()
    for level in _concerning(glance, scope):
        part, inside = glance["scopes"][level], len(level) > len(scope)
        where = "" if level == scope else f" [{level or 'everywhere'}]"
        for key, said in part["slots"].items():
            if key in overridden and not inside:
                continue
            if disputed := [value for state, value, _ in said if state == "conflict"]:
                conflicts.append(f"{key}{where}: " + " or ".join(f'"{v}"' for v in disputed[:4]))
            rest = [
                f"from {day}: {value}" if day else value + _MARKS.get(state, "")
                for state, value, day in sorted(said, key=lambda each: each[2])
                if state != "conflict"
            ]
            current += [f"{key}{where}: {'; '.join(rest[:4])}"] if rest else []
        overridden.update(part["overrides"])
        more += part["more"]
    command = f'wiki current --scope "{scope}"' if scope else "wiki current"
    current += [f"({more:,} older ones: `{command}`)"] if more else []
    return [
        ("Open conflicts, which only the user can settle", "wiki conflicts", conflicts),
        ("Decisions and facts in force", command, current),
    ]


def _outdated(call: Call, glance: dict[str, Any], scope: str) -> Part:
    """A decision may rest on a file of this project, such as an ADR, that has moved on since."""
    folder, changed = call.project().folder, []
    for level in _concerning(glance, scope) if scope else ():
        for origin, raw in glance["scopes"][level].get("origins", {}).items():
            file = os.path.expanduser(origin)
            if file.startswith(folder + os.sep) and _differ(file, f"{call.root}/{raw}"):
                changed.append(printable(os.path.relpath(file, folder)))
    title = "These sources of the above have changed since; `wiki ingest` reads them again"
    return title, "git log", list(dict.fromkeys(changed))


def _differ(*files: str) -> bool:
    """Not if either is missing or large. A checkout may change the line ends alone."""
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


def _personal(call: Call, memory: str) -> list[Part]:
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
        if entries.folded(line.key) in disputed:
            listed[""].append(f"{text} ({line.kind})")
        else:
            listed[line.kind].append(text)
    return [(titles[kind], "wiki remember", found) for kind, found in listed.items()]


def _recent(glance: dict[str, Any], scope: str) -> list[str]:
    told = (
        f"{day} {verb}: {title}"
        for day, verb, title, scopes in glance["recent"]
        if all(_near(other, scope) for other in scopes)
    )
    return list(dict.fromkeys(told))[:_LOG_ENTRIES]


def _fitted(lists: list[Part], room: int) -> list[str]:
    """Each list gives a line in turn until the room is used up, so that none crowds out another."""
    room -= sum(units(title + command) + 30 for title, command, _ in lists)
    counts = [0] * len(lists)
    for turn in range(max((len(lines) for _, _, lines in lists), default=0)):
        for at, (_, _, lines) in enumerate(lists):
            if counts[at] == turn < len(lines) and (size := units(lines[turn]) + 3) <= room:
                counts[at], room = turn + 1, room - size
    return [
        "\n- ".join([f"## {title}", *lines[:count], *[f"(more: `{how}`)"] * (count < len(lines))])
        for (title, how, lines), count in zip(lists, counts, strict=True)
    ]
