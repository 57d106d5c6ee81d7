"""The access matrix in `wiki.toml`: what each actor may read, write or only propose to."""

import re
from collections.abc import Container, Iterable
from enum import IntEnum
from typing import NamedTuple

from wikiagent.errors import Refused, WikiError
from wikiagent.text import scopes
from wikiagent.vault.layout import HANDOFFS, Layout
from wikiagent.vault.names import folded, legal_name
from wikiagent.vault.settings import Settings
from wikiagent.vault.table import Table

EVERYONE_ELSE = "*"
GENERATED = "generated"
"""The type that a rule gives the index, the log, current.md and review.md."""

_OWNED = ("handoff", "memory")
IMPLICIT_TYPES = ("verdict", "relation", GENERATED, *_OWNED)
_WILDCARDS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}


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
    doubtful: bool = False
    """Its frontmatter cannot be read, so any type or scope may be meant."""


_ANY_FILE = Subject("\0/\0")


class AccessRule(NamedTuple):
    level: Level
    excludes: bool
    field: str
    pattern: re.Pattern[str]
    text: str
    place: str
    """Which list has it, and where."""

    def matches(self, subject: Subject) -> bool:
        if self.field != "path" and subject.doubtful and self.excludes:
            return True
        value = getattr(subject, self.field)
        if self.field == "path" or not value:
            return bool(self.pattern.fullmatch(value))
        # A page of several scopes is kept from whoever is kept from one of them.
        found = map(self.pattern.fullmatch, scopes.each(value))
        if self.excludes:
            whole = (value, *value.split()) if self.field == "type" else (value,)
            return any(found) or any(map(self.pattern.fullmatch, whole))
        return all(found) or ("," in self.text and bool(self.pattern.fullmatch(value)))

    def matches_any(self, subjects: Iterable[Subject]) -> bool:
        return any(map(self.matches, map(_fold_subject, subjects)))


class Rights(NamedTuple):
    """One actor's row of the matrix."""

    actor: str
    layout: Layout
    rules: tuple[AccessRule, ...]

    def level(self, subject: Subject) -> Level:
        """Return the highest level that a rule grants and no exclusion takes away."""
        grants = [rule for rule in self.rules if not rule.excludes]
        if owned := _type_and_owner(self.layout, subject.path):
            type, folder = owned
            if folder == actor_folder(self.actor):
                return Level.WRITE if grants else Level.NONE
            # No wildcard reaches what is another actor's own.
            subject = Subject(subject.path, type)
            grants = [rule for rule in grants if rule.field == "type"]
        seen = _fold_subject(subject)
        barred = self._lowest_excluded(seen)
        granted = (rule.level for rule in grants if rule.level < barred and rule.matches(seen))
        return max(granted, default=Level.NONE)

    def unreadable(self, subjects: Iterable[Subject], owned: Container[str]) -> set[str]:
        """Return the paths at `Level.NONE`. Files that match the same rules are judged once."""
        by_path = [rule.pattern.fullmatch for rule in self.rules if rule.field == "path"]
        levels: dict[object, Level] = {}
        found = set()
        for subject in subjects:
            path = folded(subject.path)
            alike = (
                subject.type,
                subject.scope,
                subject.doubtful,
                *(bool(matches(path)) for matches in by_path),
            )
            key = subject if subject.path in owned else alike
            if key not in levels:
                levels[key] = self.level(subject)
            if not levels[key]:
                found.add(subject.path)
        return found

    def ceiling(self, subject: Subject) -> Level:
        """Return the highest level possible for a file that takes its rights from a page.

        Only an exclusion that names the file itself lowers it.
        """
        return (
            self.level(subject)
            if self._lowest_excluded(_fold_subject(subject)) <= Level.WRITE
            else Level.WRITE
        )

    def _lowest_excluded(self, seen: Subject) -> int:
        """Return the lowest level that is excluded. That excludes the higher ones too."""
        levels = (rule.level for rule in self.rules if rule.excludes and rule.matches(seen))
        return min(levels, default=Level.WRITE + 1)

    @property
    def reads(self) -> bool:
        return any(not rule.excludes for rule in self.rules)

    @property
    def unrestricted(self) -> bool:
        """Whether the actor may write everywhere, as changing the settings requires."""
        return self.everywhere == Level.WRITE

    @property
    def everywhere(self) -> Level:
        """The level that holds for every file, but for what is another actor's own."""
        granted = (r.level for r in self.rules if r.field == "path" and r.matches(_ANY_FILE))
        barred = min((r.level for r in self.rules if r.excludes), default=Level.WRITE + 1)
        return max((level for level in granted if level < barred), default=Level.NONE)


def rights(settings: Settings, actor: str) -> Rights | None:
    """Return an actor's rights, or None if there is no matrix and all may do everything."""
    if not settings.access.values:
        return None
    rows = {folded(row.actor): row.rules for row in matrix(settings)}
    return Rights(actor, settings.layout, rows.get(folded(actor), rows.get(EVERYONE_ELSE, ())))


def matrix(settings: Settings) -> list[Rights]:
    """Return every actor's rights.

    A mistake in any row denies everyone, as it may have been a prohibition.
    """
    access = settings.access
    try:
        rows = [Rights(a, settings.layout, _rules(access.table(a), settings)) for a in access]
        names = [folded(row.actor) for row in rows]
        for row in rows:
            if names.count(folded(row.actor)) > 1:
                raise access.fault(row.actor, "is listed twice; letter case does not count")
    except WikiError as error:
        raise Refused(
            "bad-access", f"{error.message} Until [access] is mended, everyone is denied."
        ) from None
    return rows


def actor_folder(actor: str) -> str:
    """Return the name of the folder that holds an actor's handoffs, or its personal memory."""
    return legal_name(folded(actor), "slug")


def memory_folder(layout: Layout) -> str:
    """Return the folder of personal memory: an `actor_folder` for each actor, kept out of git."""
    return layout.under_pages("personal", "memory")


def owner(layout: Layout, path: str) -> str | None:
    """Return the `actor_folder` that a handoff or personal memory is in, or None."""
    owned = _type_and_owner(layout, path)
    return owned[1] if owned else None


def _type_and_owner(layout: Layout, path: str) -> tuple[str, str] | None:
    for type, folder in zip(_OWNED, (HANDOFFS, memory_folder(layout)), strict=True):
        if path.startswith(folder + "/") and "/" in path[len(folder) + 1 :]:
            return type, folded(path[len(folder) + 1 :].partition("/")[0])
    return None


def _fold_subject(subject: Subject) -> Subject:
    path, type, scope, doubtful = subject
    # Wider than `scopes.identity` in case: a rule about Straße must go on covering STRASSE.
    return Subject(folded(path), folded(type), folded(_tidy_scope(scope)), doubtful)


def _tidy_scope(scope: str) -> str:
    return "/".join(filter(None, map(str.strip, scope.split("/")))) if scope else ""


def _rules(row: Table, settings: Settings) -> tuple[AccessRule, ...]:
    row.only("read", "propose", "write")
    rules = []
    for key in row:
        for number, written in enumerate(row.strings(key), 1):
            text = folded(written.strip())
            try:
                field, pattern = _selector(text.removeprefix("!").strip(), settings)
            except ValueError as problem:
                # By number, since the rule's own words may be what it protects.
                raise row.fault(key, f"has a mistake in rule {number}: {problem}") from None
            told = written, f"rule {number} of {key}"
            rules.append(
                AccessRule(Level[key.upper()], text[0] == "!", field, re.compile(pattern), *told)
            )
    return tuple(rules)


def _selector(text: str, settings: Settings) -> tuple[str, str]:
    """Return the field that a rule looks at, and the expression that it must match."""
    field, colon, value = (part.strip() for part in text.partition(":"))
    if colon and field == "type":
        if value not in map(folded, (*settings.types, *IMPLICIT_TYPES)):
            raise ValueError("that type is unknown; declare it under [types]")
        return field, re.escape(value)
    if colon and field == "scope":
        if not _tidy_scope(value):
            raise ValueError("it names no scope")
        return field, _glob(_tidy_scope(value)) + "(?:/.*)?"
    path = text.removeprefix("./").strip("/").removesuffix("/**")
    if colon or not path or "\\" in path or ".." in path.split("/"):
        raise ValueError("write a path such as wiki/hr/**, or type:NAME, or scope:PATH")
    pages = re.escape(folded(settings.layout.pages) + "/")
    return "path", rf"(?:{pages})?{_glob(path)}(?:\.md|/.*)?"


def _glob(text: str) -> str:
    parts = re.split(r"(\*\*/|\*\*|\*|\?)", re.sub(r"\*{3,}", "**", text))
    return "(?s:" + "".join(_WILDCARDS.get(part) or re.escape(part) for part in parts) + ")"
