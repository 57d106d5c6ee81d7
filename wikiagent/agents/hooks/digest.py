"""What the wiki holds for a project, in few words. Agents that have no hooks run this by hand."""

from __future__ import annotations

import os
import sys
import time

from wikiagent import local
from wikiagent.agents.hooks.call import Call
from wikiagent.errors import WikiError
from wikiagent.memory import entries
from wikiagent.memory.handoffs import best, own_text, time_of
from wikiagent.prose import template

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from wikiagent.memory.project import Project

LIMIT = 9900
"""Claude Code passes on at most 10,000 UTF-16 units."""

_PATIENCE_SECONDS = 2
_LOG_ENTRIES = 5
_TAKE = "import sys; from wikiagent.commit.glance import take_at; take_at(*sys.argv[1:])"
_MARKS = {"review": " (needs review)", "broken": "unreadable; `wiki lint` says why"}


def run(call: Call) -> str:
    project = call.project()
    text = compose(call, project, LIMIT)
    if name := best(call.handoffs(project).names()):
        text += f"\n\nThis project has a handoff of {time_of(name)} UTC. `wiki handoff` shows it."
    return text


def compose(call: Call, project: Project, room: int) -> str:
    scope = call.install.get("scope") or project.scope
    kind = "project" if scope else "general"
    parts = [template(f"agents/hooks/{kind}.md", vault=call.root, name=project.name, scope=scope)]
    if call.found and call.found != call.root:
        parts.append(template("agents/hooks/elsewhere.md", vault=call.root))
    glance = call.glance()
    places = glance.get("places")
    if not _holds(call, glance, scope):
        glance = _taken_again(call, scope)
    places = glance.get("places") or places
    lists = _personal(call, places["memory"]) if places else []
    if glance:
        pages = [
            name for at, names in glance["pages"].items() if _near(at, scope) for name in names
        ]
        lists = [
            *_claims(glance, scope),
            *lists,
            ("This project's latest pages, which `wiki show` prints", "wiki search", pages),
            ("Recently", "wiki log", _recent(glance, scope)),
        ]
    else:
        parts.append(template("agents/hooks/behind.md"))
    head = "\n\n".join(part.strip() for part in parts)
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
    stamps = (item for part in (glance, *parts) for item in part["stamps"].items())
    return all(now < part["until"] for part in parts) and all(
        local.stamp(f"{call.root}/{path}") == stamp for path, stamp in stamps
    )


def _taken_again(call: Call, scope: str) -> dict[str, Any]:
    """Empty if that takes too long. It then goes on alone, for the next conversation."""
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
        if child.wait(_PATIENCE_SECONDS):
            call.faults.append(f"{call.root} could not be read. `wiki status` says why.")
    except subprocess.TimeoutExpired:
        return {}
    return glance if _holds(call, glance := call.glance(), scope) else {}


def _claims(glance: dict[str, Any], scope: str) -> list[tuple[str, str, list[str]]]:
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


def _personal(call: Call, memory: str) -> list[tuple[str, str, list[str]]]:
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


def _fitted(lists: list[tuple[str, str, list[str]]], room: int) -> list[str]:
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
