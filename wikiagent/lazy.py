"""Patterns that are compiled when first used. Compiling them all would take a fifth of a search."""

from __future__ import annotations

import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, AnyStr


def pattern(source: AnyStr, flags: int = 0) -> re.Pattern[AnyStr]:
    """Stands in for `re.compile`. Call its methods; `re`'s own functions do not accept it."""
    return _Pattern(source, flags)  # type: ignore[return-value]


class _Pattern:
    def __init__(self, source: Any, flags: int) -> None:
        self._arguments = source, flags

    def __getattr__(self, name: str) -> Any:
        value = self.__dict__[name] = getattr(re.compile(*self._arguments), name)
        return value
