"""`init`: makes a vault, or adds what one lacks."""

import json
import os
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from wikiagent.catalog.change import Change
from wikiagent.commit import land, writing
from wikiagent.commit.written import Written
from wikiagent.errors import WikiError
from wikiagent.prose import template
from wikiagent.start.obsidian import starter_settings
from wikiagent.vault import Vault
from wikiagent.vault.layout import HANDOFFS
from wikiagent.vault.settings import SETTINGS_FILE, parse_settings
from wikiagent.vault.table import Table


@dataclass(frozen=True, kw_only=True)
class Started(Written):
    created: bool
    """False if the vault was there already."""


def init(root: Path, *, languages: Sequence[str], actor: str | None, dry_run: bool) -> Started:
    if root.exists() and not root.is_dir():
        raise WikiError("no-vault", f"{root} is a file. Name a folder for the vault.")
    created = not (root / SETTINGS_FILE).exists()
    text = template("vault/wiki.toml", languages=json.dumps(list(languages) or ["en"]))
    table = Table(tomllib.loads(text), Path("--lang")) if created else None
    vault = Vault(root, actor, parse_settings(table, root) if table else None)
    with writing(vault, dry_run=dry_run, creating=True) as change:
        for path, content in {SETTINGS_FILE: text, **_starter_files(change)}.items():
            if not os.path.lexists(root / path):
                change.write(path, content)
        folders = [vault.layout.raw, *map(vault.settings.folder, vault.settings.types)]
        change.folders = {folder for folder in folders if not os.path.lexists(root / folder)}
        written = land(change, "init", root.name, generate=created, undoable=False)
    return Started(**vars(written), created=created)


def _starter_files(change: Change) -> dict[str, str]:
    layout = change.layout
    schema = template("vault/schema.md", pages=layout.pages or ".", **_places(change))
    return {
        "CLAUDE.md": schema,
        "AGENTS.md": schema,
        ".gitattributes": f"{layout.raw}/** -text -merge\n",
        ".gitignore": f".wiki/\n{HANDOFFS}/\n.obsidian/workspace*.json\n",
        layout.index_page: template("vault/index.md"),
        **starter_settings(change.settings),
    }


def _places(change: Change) -> dict[str, str]:
    return {k: v for k, v in change.layout._asdict().items() if k != "pages"}
