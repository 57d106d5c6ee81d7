"""Finds restrictions that have lapsed by accident. Lint reports them, and they stop an export."""

import os
from collections.abc import Iterator
from typing import NamedTuple

from wikiagent.catalog.lost import lost
from wikiagent.catalog.view import View
from wikiagent.catalog.visibility import subject_of
from wikiagent.vault import access
from wikiagent.vault.access import AccessRule, Subject
from wikiagent.vault.settings import SETTINGS_FILE

RULE = "lost-restriction"


class Lapse(NamedTuple):
    path: str
    message: str
    subject: str


def lapses(view: View) -> Iterator[Lapse]:
    """Yield each lapse, in words that name nothing which the view hides."""
    whole = view.whole
    if not (whole.bytes(SETTINGS_FILE) or b"").strip() and "<!-- wiki {" in next(
        whole.texts([whole.layout.log])
    ):
        message = (
            f"{SETTINGS_FILE} is gone or empty, and with it any rule about who may read what. "
            "Restore it from git or a backup. If it had none, delete it and run `wiki init`."
        )
        yield Lapse(SETTINGS_FILE, message, "settings")
    for actor, rule in dead_rules(whole):
        if is_lapsed(rule):
            message = (
                f"{describe(view, actor, rule)} matches nothing. If its folder was renamed, those "
                "pages are open now: correct the rule. Else remove it, or make the folder."
            )
            yield Lapse(SETTINGS_FILE, message, f"{actor} {rule.place}")
    found = lost(whole)
    # A raw file sorts after its text, and is the one to name.
    for sha, path in {sha: path for path, sha in sorted(found.originals.items())}.items():
        step = "delete this file" if "/.text/" in path else f"run `wiki ingest` on {path}"
        message = f"This source's page is gone, and said who may read it. Restore it, or {step}."
        yield _as_seen(view, Lapse(path, message, sha))
    for path in found.blank:
        message = "Not everyone may read this page, and now it is empty. Restore it, or delete it."
        yield _as_seen(view, Lapse(path, message, "blank"))


def dead_rules(whole: View) -> list[tuple[str, AccessRule]]:
    """Return each rule of the access matrix that matches no file or folder, after its actor."""
    rules = [(row.actor, rule) for row in access.matrix(whole.settings) for rule in row.rules]
    if not rules:
        return []
    kinds = {subject_of(page)._replace(path="", doubtful=False) for page in whole.pages()}
    kinds.update(Subject("", type) for type in access.IMPLICIT_TYPES)
    files = [Subject(path) for path in whole.files()]
    dead = [(a, r) for a, r in rules if not r.matches_any(files if r.field == "path" else kinds)]
    if any(rule.field == "path" for _, rule in dead):
        folders = [Subject(path) for path in _folders(str(whole.vault.root))]
        dead = [(a, r) for a, r in dead if r.field != "path" or not r.matches_any(folders)]
    return dead


def is_lapsed(dead: AccessRule) -> bool:
    """Return whether a rule that matches nothing may have lost what it protected to a rename."""
    return dead.excludes and dead.field == "path"


def describe(view: View, actor: str, rule: AccessRule) -> str:
    """Name a rule. Its own words may be what it protects, so only a reader of all sees them."""
    rights = access.rights(view.settings, view.vault.actor)
    words = f', "{rule.text}",' if rights and rights.everywhere else ""
    return f"In [access.{actor}], {rule.place}{words}"


def _as_seen(view: View, lapse: Lapse) -> Lapse:
    if not view.hides(lapse.path):
        return lapse
    message = "A restricted page is gone or damaged. Ask someone who reads everything to run lint."
    return Lapse(SETTINGS_FILE, message, "hidden")


def _folders(root: str) -> Iterator[str]:
    for parent, folders, _ in os.walk(root):
        folders[:] = [name for name in folders if name[0] != "."]
        inner = os.path.relpath(parent, root).replace(os.sep, "/")
        yield from (f"{inner}/{name}".removeprefix("./") for name in folders)
