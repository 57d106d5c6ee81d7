"""Lets long work say how far it is, to a front end that cares to show it."""

from collections.abc import Callable, Iterable
from contextvars import ContextVar
from typing import Any, TypeVar

T = TypeVar("T")

watcher: ContextVar[Callable[[str, Iterable[Any], int], Iterable[Any]]] = ContextVar("watcher")
"""What `counted` passes its items through. Only the command line sets one, on a terminal."""


def counted(label: str, items: Iterable[T], total: int) -> Iterable[T]:
    """Return the items. If going through them takes long, a person sees `label` and a bar."""
    watch = watcher.get(None)
    return watch(label, items, total) if watch else items
