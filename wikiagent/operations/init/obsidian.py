"""Starter settings and Bases views for the Obsidian app."""

import json

from wikiagent.markdown.frontmatter import scalar
from wikiagent.templates import template
from wikiagent.vault.settings import Settings

APP_SETTINGS = ".obsidian/app.json"

_COLOURS = {
    "source": 0x8A8F98, "entity": 0x3B82F6, "concept": 0x22A06B, "topic": 0xF59E0B,
    "analysis": 0xA855F7, "project": 0x06B6D4, "personal": 0xEC4899, "research": 0x84CC16,
    "meta": 0x78716C, "decision": 0xEF4444,
}  # fmt: skip
_BASES = ("Decisions", "Conflicts", "Stale pages", "Sources")
_STALE_DAYS = 365


def starter_settings(settings: Settings) -> dict[str, str]:
    layout = settings.layout
    groups = [
        {"query": _search_for(settings, type), "color": {"a": 1, "rgb": rgb}}
        for type, rgb in _COLOURS.items()
    ]
    files = {
        APP_SETTINGS: {"attachmentFolderPath": f"{layout.raw}/assets", "alwaysUpdateLinks": True},
        # The index and the log link everything, which would hide the graph's real shape.
        ".obsidian/graph.json": {
            "search": f'-path:"{layout.index_parts}" -path:"{layout.log}"',
            "colorGroups": groups,
        },
    }
    return {path: json.dumps(value, indent=2) + "\n" for path, value in files.items()}


def bases(settings: Settings) -> dict[str, str]:
    """Return the Bases views, written with the vault's own property names and type words."""
    names = {key: settings.property_name(key) for key in ("type", "summary", "created", "updated")}
    type, updated = (f"note[{_quoted(names[key])}]" for key in ("type", "updated"))
    days = settings.stale_days.get("default") or _STALE_DAYS
    tests = {
        f"is_{ours}": f"{type} == {_quoted(settings.type_names.get(ours, ours))}"
        for ours in ("decision", "source")
    }
    tests["is_stale"] = f'{updated} && date({updated}) < today() - "{days}d"'
    values = {key: scalar(text) for key, text in (names | tests).items()}
    return {
        settings.layout.under_pages("views", file): template(f"bases/{file}", days=days, **values)
        for file in (f"{name}.base" for name in _BASES)
    }


def _search_for(settings: Settings, type: str) -> str:
    if settings.types[type]:
        return f'path:"{settings.folder(type)}"'
    return f"[{settings.property_name('type')}:{settings.type_names.get(type, type)}]"


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
