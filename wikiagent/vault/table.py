"""Reads a TOML settings file, so that a mistake is reported by file and key."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeVar

from wikiagent.errors import WikiError
from wikiagent.text.encoding import decode

T = TypeVar("T", str, int, bool)
_KINDS = {str: "text in quotes", int: "a whole number", bool: "true or false"}


class Table:
    """One table of a settings file, with typed access to its values."""

    def __init__(self, values: dict[str, Any], file: Path, prefix: str = "") -> None:
        self.values = values
        self._file = file
        self._prefix = prefix

    @classmethod
    def read(cls, file: Path) -> Table:
        """Return the file's top table, empty if there is no such file."""
        try:
            return cls(_parse_toml(decode(file.read_bytes())), file)
        except (FileNotFoundError, NotADirectoryError):
            return cls({}, file)
        except OSError as error:
            cause = error.strerror
        except (ValueError, WikiError) as error:
            cause = str(error)
        except RecursionError:
            cause = "it is nested too deeply"
        raise WikiError("bad-settings", f"{file} cannot be read: {cause}. Mend it and try again.")

    def __iter__(self) -> Iterator[str]:
        return iter(self.values)

    def fault(self, key: str, problem: str) -> WikiError:
        return WikiError("bad-settings", f"{self._file}: {self._prefix}{key} {problem}.")

    def only(self, *known: str) -> Table:
        """Refuse any key but these, so that a misspelt `[access]` cannot open the vault."""
        for key in self.values.keys() - known:
            raise self.fault(key, f"is not a setting; the settings here are {', '.join(known)}")
        return self

    def get(self, key: str, default: T) -> T:
        value = self.values.get(key, default)
        if type(value) is not type(default):
            raise self.fault(key, f"must be {_KINDS[type(default)]}")
        return value

    def strings(self, key: str, default: tuple[str, ...] = ()) -> tuple[str, ...]:
        value = self.values.get(key, default)
        if not isinstance(value, list | tuple) or not all(isinstance(v, str) for v in value):
            raise self.fault(key, 'must be a list of text, such as ["a", "b"]')
        return tuple(value)

    def table(self, key: str) -> Table:
        value = self.values.get(key, {})
        if not isinstance(value, dict):
            raise self.fault(key, f"must be a table: [{self._prefix}{key}]")
        return Table(value, self._file, f"{self._prefix}{key}.")


def _parse_toml(text: str) -> dict[str, Any]:
    import tomllib

    return tomllib.loads(text)
