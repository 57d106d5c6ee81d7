"""The access matrix in `wiki.toml`: what each actor may read, write or only propose to."""

from enum import IntEnum
from fnmatch import fnmatchcase
from typing import NamedTuple

from wikiagent.vault.table import Table

EVERYONE_ELSE = "*"


class Level(IntEnum):
    NONE = 0
    READ = 1
    PROPOSE = 2
    WRITE = 3


class Subject(NamedTuple):
    """What a rule can see of a file."""

    path: str
    type: str = ""
    scope: str = ""


def level(access: Table, actor: str, subject: Subject) -> Level:
    """With no matrix everyone may write. With one, an actor has only what it grants."""
    if not access.values:
        return Level.WRITE
    rules = access.table(actor if actor in access.values else EVERYONE_ELSE)
    rules.only("read", "propose", "write")
    for granted in (Level.WRITE, Level.PROPOSE, Level.READ):
        if any(_matches(rule, subject) for rule in rules.strings(granted.name.lower())):
            return granted
    return Level.NONE


def _matches(rule: str, subject: Subject) -> bool:
    if rule.startswith("type:"):
        return subject.type == rule.removeprefix("type:")
    if rule.startswith("scope:"):
        return f"{subject.scope}/".startswith(rule.removeprefix("scope:") + "/")
    return fnmatchcase(subject.path, rule)
