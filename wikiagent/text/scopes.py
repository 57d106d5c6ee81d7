"""How scopes are written and compared. Claim keys have the same form, and follow the same rules."""

import unicodedata
from collections.abc import Iterator
from functools import lru_cache


@lru_cache(maxsize=4096)
def tidy(path: str) -> str:
    """Return a key or a scope as it is written: one space between words, no empty level."""
    levels = (" ".join(level.split()) for level in unicodedata.normalize("NFC", path).split("/"))
    return "/".join(level for level in levels if level)


def identity(path: str) -> str:
    """Return the form in which scopes, and keys, are compared: tidied and in lower case.

    Stored seals and tokens hash this form, so it must never change. That rules out `casefold`:
    Straße and STRASSE are two scopes.
    """
    return tidy(path).lower()


def are_related(one: str, other: str) -> bool:
    """Return whether two scopes are the same, or one contains the other. Both are identities."""
    return one in levels(other) or other in levels(one)


def is_relevant(other: str, scope: str) -> bool:
    """Return whether `other` is a project's scope, or above it, or inside it. Both are identities.

    Outside a project, only the global scope is relevant.
    """
    return are_related(other, scope) if scope else not other


def levels(scope: str) -> Iterator[str]:
    """Yield the scope, then each scope above it, ending with the global one."""
    while scope:
        yield scope
        scope = scope.rpartition("/")[0]
    yield ""


@lru_cache(maxsize=4096)
def each(scope: str) -> tuple[str, ...]:
    """Return the scopes that a page's `scope` names. A list has commas between them.

    In Obsidian's properties, one easily becomes a link or a tag.
    """
    parts = (tidy(part.partition("|")[0].strip(" []#\"'")) for part in scope.split(","))
    return tuple(filter(None, parts)) or ("",)
