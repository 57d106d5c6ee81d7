"""Starter settings for the Obsidian app."""

import json

from wikiagent.vault.settings import Settings

_COLOURS = {
    "source": 0x8A8F98, "entity": 0x3B82F6, "concept": 0x22A06B, "topic": 0xF59E0B,
    "analysis": 0xA855F7, "project": 0x06B6D4, "personal": 0xEC4899, "research": 0x84CC16,
    "meta": 0x78716C, "decision": 0xEF4444,
}  # fmt: skip


def starter_settings(settings: Settings) -> dict[str, str]:
    layout = settings.layout
    groups = [
        {"query": f'path:"{settings.folder(type)}"', "color": {"a": 1, "rgb": rgb}}
        for type, rgb in _COLOURS.items()
    ]
    files = {
        ".obsidian/app.json": {
            "attachmentFolderPath": f"{layout.raw}/assets",
            "alwaysUpdateLinks": True,
        },
        # The index and the log link everything, which would hide the graph's real shape.
        ".obsidian/graph.json": {
            "search": f'-path:"{layout.index_parts}" -path:"{layout.log}"',
            "colorGroups": groups,
        },
    }
    return {path: json.dumps(value, indent=2) + "\n" for path, value in files.items()}
