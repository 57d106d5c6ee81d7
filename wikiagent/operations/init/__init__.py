"""`init`: makes a vault, adopts a folder of notes as one, or adds what a vault lacks."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from wikiagent.catalog.change import Change
from wikiagent.catalog.view import View
from wikiagent.errors import WikiError
from wikiagent.operations.init import obsidian
from wikiagent.operations.init.adopt import is_free, settings_from, settings_text
from wikiagent.templates import template
from wikiagent.text.encoding import decode
from wikiagent.vault import Vault
from wikiagent.vault.git import pattern
from wikiagent.vault.layout import HANDOFFS
from wikiagent.vault.settings import SETTINGS_FILE
from wikiagent.write import land, regenerate, writing
from wikiagent.write.result import Written

# Claude Code reads this one too, and no link can reach into a folder that starts with a dot.
_UNLINKABLE_SCHEMA = ".claude/CLAUDE.md"


@dataclass(frozen=True)
class Adopted:
    """The conventions of an adopted vault, as `wiki.toml` now has them."""

    pages: dict[str, int]
    """How many of each type."""
    layout: dict[str, str]
    existing: list[str]
    """The keys of `layout` whose file or folder was there already."""
    properties: dict[str, str]
    types: dict[str, str]
    """Each type's folder, inside the pages folder."""
    type_names: dict[str, str]
    naming: str
    languages: list[str]


@dataclass(frozen=True, kw_only=True)
class Started(Written):
    created: bool
    """False if the vault was there already."""
    found: Adopted | None
    """None unless there were pages to adopt."""
    notes: list[str]
    git: bool = False
    """Whether it was also prepared for sharing through git."""


def init(
    root: Path,
    *,
    languages: Sequence[str],
    layout: Mapping[str, str],
    actor: str | None,
    dry_run: bool,
) -> Started:
    if root.exists() and not root.is_dir():
        raise WikiError("no-vault", f"{root} is a file. Name a folder for the vault.")
    created = not os.path.lexists(root / SETTINGS_FILE)
    text = settings_text(root, layout, languages) if created else ""
    vault = Vault(root, actor, settings_from(text, root) if created else None)
    notes = []
    if not created and layout:
        notes.append(f"{SETTINGS_FILE} was kept. Change [layout] there.")
    with writing(vault, dry_run=dry_run, creating=True) as change:
        has_pages = bool(change.view.whole.counts())
        found = _found(change.view) if created and has_pages else None
        files = _schema_files(change.view, bool(found), notes if created else [])
        files |= obsidian.starter_settings(vault.settings) | obsidian.bases(vault.settings)
        if created:
            files |= {SETTINGS_FILE: text} | _git_files(change.view)
        if has_pages:
            # Where attachments go is a habit that the vault has already.
            del files[obsidian.APP_SETTINGS]
        else:
            folders = [vault.layout.raw, *map(vault.settings.folder, vault.settings.types)]
            change.folders = {f for f in folders if not os.path.lexists(root / f)}
        for path, content in files.items():
            if _is_vacant(root, path):
                change.write(path, content)
        _generate_missing(change)
        if not created and languages and tuple(languages) != vault.settings.languages:
            _set_languages(change, languages)
            notes.append(f"Its languages are now {', '.join(languages)}.")
        written = land(change, "init", root.name, generate=False, undoable=False)
    return Started(**vars(written), created=created, found=found, notes=notes)


def _set_languages(change: Change, languages: Sequence[str]) -> None:
    import tomlkit

    document = tomlkit.parse(decode(change.view.whole.bytes(SETTINGS_FILE) or b""))
    document["languages"] = list(languages)
    text = tomlkit.dumps(document)
    settings_from(text, change.view.vault.root)  # refuses a code that is none
    change.write(SETTINGS_FILE, text)


def _found(view: View) -> Adopted:
    settings = view.settings
    keys = ("pages", "raw", "index", "log", "current", "review")
    layout = dict(zip(keys, view.layout, strict=True))
    return Adopted(
        pages=dict(sorted(view.counts().items(), key=lambda item: (-item[1], item[0]))),
        layout=layout,
        existing=[key for key, path in layout.items() if (view.vault.root / path).exists()],
        properties=dict(settings.properties),
        types=dict(settings.types),
        type_names=dict(settings.type_names),
        naming=settings.naming,
        languages=list(settings.languages),
    )


def _schema_files(view: View, adopted: bool, notes: list[str]) -> dict[str, str]:
    """Return the schema files for agents, and add a note for each that is left out or moved."""
    places = view.layout._asdict() | {"pages": view.layout.pages or "."}
    schema = template("vault/schema.md", **places)
    schema += template("start/conventions.md") if adopted else ""
    files = {}
    for name in ("CLAUDE.md", "AGENTS.md"):
        if os.path.lexists(view.vault.root / name):
            notes.append(f"{name} is yours, and was kept. `wiki install` teaches agents `wiki`.")
        elif is_free(view, name):
            files[name] = schema
        else:
            instead = "was left out"
            if name == "CLAUDE.md":
                files[_UNLINKABLE_SCHEMA], instead = schema, f"is at {_UNLINKABLE_SCHEMA}"
            notes.append(f"{name} {instead}: at the top it would capture [[{name[:-3].lower()}]].")
    return files


def _git_files(view: View) -> dict[str, str]:
    """Return the `.gitattributes` and `.gitignore` files that a new vault needs.

    Where the user has such a file already, one in a subfolder has the same effect.
    """
    root, raw = view.vault.root, view.layout.raw
    files = {}
    if os.path.lexists(root / ".gitattributes") or not raw.replace("_", "").isalnum():
        files[f"{raw}/.gitattributes"] = "* -text -merge\n"
    else:
        files[".gitattributes"] = f"{raw}/** -text -merge\n"
    if not os.path.lexists(root / ".gitattributes"):
        union = f"{pattern(view.layout.log)} merge=union\n"
        files[".gitattributes"] = union + files.get(".gitattributes", "")
    # A folder of that name that is here already is the user's, and may be in git.
    ours = not os.path.lexists(root / HANDOFFS)
    if not os.path.lexists(root / ".gitignore"):
        handoffs = f"{HANDOFFS}/\n" if ours else ""
        files[".gitignore"] = f".wiki/\n{handoffs}.obsidian/workspace*.json\n"
    elif ours:
        files[f"{HANDOFFS}/.gitignore"] = "*\n"
    return files


def _is_vacant(root: Path, path: str) -> bool:
    """Whether nothing is there, and the way there leads through real folders only."""
    folders = [root / folder for folder in Path(path).parents[:-1]]
    blocked = any(folder.is_symlink() or folder.is_file() for folder in folders)
    return not blocked and not os.path.lexists(root / path)


def _generate_missing(change: Change) -> None:
    """Makes the generated files that are absent, and leaves the others as they are."""
    had_index = change.view.whole.exists(change.layout.index_page)
    regenerate(change)
    for path, (before, _) in list(change.edits.items()):
        if before is not None:
            change.write(path, before)
        elif had_index and change.layout.kind(path) == "index":
            change.delete(path)
