"""`wrap` leaves a handoff for the next conversation, and `handoff` shows it again."""

import os
import time
from dataclasses import dataclass

from wikiagent.errors import WikiError
from wikiagent.markdown import frontmatter
from wikiagent.markdown.escape import one_line, printable
from wikiagent.operations.memory import feature as features
from wikiagent.operations.memory import repository
from wikiagent.operations.memory.handoffs import Handoffs, best, is_automatic, name_at, time_of
from wikiagent.operations.memory.project import Project, of_session
from wikiagent.text.secrets import refuse_secrets
from wikiagent.vault import Vault
from wikiagent.vault.access import actor_folder
from wikiagent.write import land, writing
from wikiagent.write.result import Written

MAX_NOTE_CHARS = 100_000


@dataclass(frozen=True, kw_only=True)
class Wrapped(Written):
    path: str
    project: str
    feature: str | None
    """The feature's file, in the project's repository."""


@dataclass(frozen=True)
class HandoffInfo:
    number: int
    """1 is the newest."""
    time: str
    automatic: bool
    delivered: bool
    summary: str
    file: str


@dataclass(frozen=True)
class Handoff:
    project: str
    number: int | None
    """Which one `text` is. None if the project has no handoff."""
    text: str | None
    handoffs: list[HandoffInfo]


def wrap(
    vault: Vault, note: str, *, feature: str | None, allow_secret: bool, dry_run: bool
) -> Wrapped:
    """Write a handoff from the note and git's state, unless the same one is still undelivered."""
    note = _check_note(note, allow_secret)
    project, handoffs = _project_and_handoffs(vault)
    page = None if feature is None else features.prepare(project, feature, note)
    body = f"{note}\n\n{repository.state(project.repository)}".strip()
    with writing(vault, dry_run=dry_run) as change:
        name = best(handoffs.undelivered())
        if not name or is_automatic(name) or handoffs.text(name) != body:
            name = name_at(time.time(), automatic=False)
            about = {"project": project.name, "private": True}
            change.write(f"{handoffs.folder}/{name}", f"{frontmatter.render(about)}{body}\n")
            if not dry_run:
                handoffs.leave_here(name)
        written = land(change, "wrap", "handoff")
    if page:
        written = features.record(vault, project, page, written)
    return Wrapped(
        **vars(written),
        path=f"{handoffs.folder}/{name}",
        project=project.name,
        feature=str(page.file) if page else None,
    )


def handoff(vault: Vault, number: int | None) -> Handoff:
    """Return this project's handoffs, with the text of one: by default the one a session gets."""
    project, handoffs = _project_and_handoffs(vault)
    names, waiting = handoffs.names()[::-1], handoffs.undelivered()
    if number is None and names:
        latest = (handoffs.own() or names[:1])[-1]
        number = names.index(best(waiting) or handoffs.last_delivered() or latest) + 1
    if number is not None and not 1 <= number <= len(names):
        raise WikiError(
            "not-found", f"This project has no handoff {number}. `wiki handoff` lists them."
        )
    texts, delivered = list(map(handoffs.text, names)), handoffs.delivered()
    listed = [
        HandoffInfo(
            number=at,
            time=time_of(name),
            automatic=is_automatic(name),
            delivered=name in delivered,
            summary=_summary(text),
            file=os.path.normpath(handoffs.file(name)),
        )
        for at, (name, text) in enumerate(zip(names, texts, strict=True), 1)
    ]
    return Handoff(project.name, number, texts[number - 1] if number else None, listed)


def _project_and_handoffs(vault: Vault) -> tuple[Project, Handoffs]:
    root, state = str(vault.root), str(vault.state)
    project = of_session(state, root)
    return project, Handoffs(root, state, actor_folder(vault.actor), project.name, project.folder)


def _check_note(note: str, allow_secret: bool) -> str:
    if len(note) > MAX_NOTE_CHARS:
        raise WikiError(
            "too-large",
            f"The note is over {MAX_NOTE_CHARS:,} characters. Put the detail in pages with "
            "`wiki save`, and name them in the note.",
        )
    if not (note := printable(note).strip()):
        raise WikiError("empty", "The note is empty. Give the goal, the state and the next steps.")
    if not allow_secret:
        refuse_secrets(note)
    return note


def _summary(text: str) -> str:
    lines = (line.lstrip("->* ") for line in text.split("\n") if not line.startswith("#"))
    return one_line(next(filter(None, lines), ""), 80)
