"""Reads an agent's settings file, and writes changed settings back with its comments kept."""

import json
import tomllib
from typing import Any

from wikiagent.agents import json_text
from wikiagent.agents.pieces import PieceKind
from wikiagent.agents.settings import Settings, shape_problem
from wikiagent.errors import WikiError


def parse(file: str, kind: PieceKind, text: str | None, ours: Settings | None = None) -> Settings:
    """Return the settings in a file's text. Refuse them if invalid, or if `ours` cannot join."""
    try:
        settings = _load(kind, text or "")
        problem = shape_problem(settings, ours or {})
    except json.JSONDecodeError as error:
        cause = "a comment, which its agent refuses" if error.doc[error.pos :][:1] == "/" else ""
        problem = f"is not valid JSON (line {error.lineno}: {cause or error.msg})"
    except tomllib.TOMLDecodeError as error:
        problem = f"is not valid TOML ({error})"
    except RecursionError:
        problem = "is nested too deeply"
    except ValueError:
        problem = "holds a number that is too long"
    if problem:
        raise _refusal(file, problem)
    return dict(settings)


def render(file: str, kind: PieceKind, settings: Settings, text: str | None) -> str:
    """Return `text`, changed only where the settings differ from it."""
    crlf = "\r\n" in (text or "")
    try:
        new = (_edit_toml if kind == "toml" else json_text.edit)(text or "", settings)
        if crlf:
            new = new.replace("\r\n", "\n").replace("\n", "\r\n")
        if _load(kind, new) == settings:
            return new
    except (ValueError, RecursionError):
        pass
    raise _refusal(file, "is laid out in a way that cannot be edited safely")


def _load(kind: PieceKind, text: str) -> Any:
    if kind == "toml":
        return tomllib.loads(text)
    plain = json_text.blanked(text) if kind == "jsonc" else text
    return json.loads(plain) if plain.strip() else {}


def _edit_toml(text: str, settings: Settings) -> str:
    import tomlkit

    def update(table: Any, old: Settings, new: Settings) -> None:
        for name in old.keys() - new.keys():
            del table[name]
        for name, value in new.items():
            if (was := old.get(name)) == value:
                continue
            if isinstance(was, dict) and isinstance(value, dict):
                update(table[name], was, value)
            elif isinstance(was, list) and isinstance(value, list):
                for item in (item for item in was if item not in value):
                    table[name].remove(item)
                table[name].extend(item for item in value if item not in was)
            else:
                table[name] = value

    document = tomlkit.parse(text)
    update(document, tomllib.loads(text), settings)
    return tomlkit.dumps(document)


def _refusal(file: str, problem: str) -> WikiError:
    advice = "It was left alone, and nothing was changed. Mend it and try again."
    return WikiError("bad-settings", f"{file} {problem}. {advice}")
