"""Reads and checks `wiki.toml`, and fills in its defaults."""

import posixpath
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from wikiagent.errors import WikiError
from wikiagent.paths import as_on_disk
from wikiagent.vault.layout import Layout
from wikiagent.vault.table import Table

SETTINGS_FILE = "wiki.toml"
FORMAT = 1

TYPES = {
    "source": "sources",
    "entity": "entities",
    "concept": "concepts",
    "topic": "topics",
    "analysis": "analyses",
    "project": "projects",
    "personal": "personal",
    "research": "research",
    "meta": "meta",
    "decision": "claims",
    "fact": "claims",
}
CLAIM_TYPES = ("decision", "fact")

# What other tools call our properties. All are read; `[properties]` says which one is written.
SYNONYMS = {
    "type": ("category",),
    "title": ("name",),
    "summary": ("description",),
    "created": ("created_at", "date_created"),
    "updated": ("last_updated", "updated_at"),
    "tags": (),
    "aliases": ("alias",),
    "sources": (),
}


class Settings(NamedTuple):
    languages: tuple[str, ...]
    layout: Layout
    naming: str
    """`title` names a file `Backup plan.md`; `slug` names it `backup-plan.md`."""
    types: Mapping[str, str]
    """Each type's folder, inside the pages folder."""
    type_names: Mapping[str, str]
    """The word that this vault writes for a type, where it is not ours."""
    prefixes: Mapping[str, str]
    """What this vault's file names start with, by type, such as `source-`."""
    properties: Mapping[str, str]
    lint_disable: tuple[str, ...]
    lint_ignore: tuple[str, ...]
    stale_days: Mapping[str, int]
    """By type, or `default`. Only what the file says."""
    key_aliases: Mapping[str, str]
    git_commit: bool
    access: Table
    push_private: bool = True
    """Whether `sync` pushes private pages. `init` turns it off for a new vault."""
    accepts_dated: bool = False
    """Whether later evidence may replace a claim with nobody's acceptance."""

    def property_name(self, ours: str) -> str:
        return self.properties.get(ours, ours)

    def property_in(self, meta: Mapping[str, Any], ours: str) -> str:
        """Return the key under which a page holds one of our properties, or would be given it."""
        written = self.property_name(ours)
        for key in (written, ours, *SYNONYMS.get(ours, ())):
            if meta.get(key):
                return key
        return written

    def folder(self, type: str) -> str:
        if type not in self.types:
            raise WikiError(
                "unknown-type",
                f"'{type}' is not a type in this vault. Use one of {', '.join(self.types)}, "
                f"or add it under [types] in {SETTINGS_FILE}.",
            )
        return self.layout.under_pages(self.types[type])

    @property
    def claim_folders(self) -> tuple[str, ...]:
        """How the path of a page in a folder of claims starts."""
        return tuple(self.folder(type) + "/" for type in CLAIM_TYPES)

    def type_at(self, path: str) -> str:
        """Return the type whose folder holds `path`, or ""."""
        inner = path.removeprefix(self.layout.pages + "/")
        holders = [t for t, folder in self.types.items() if inner.startswith(folder + "/")]
        return max(holders, key=lambda type: len(self.types[type]), default="")


def load_settings(root: Path) -> Settings:
    return parse_settings(Table.read(root / SETTINGS_FILE), root)


def parse_settings(top: Table, root: Path) -> Settings:
    if (version := top.get("format", FORMAT)) > FORMAT:
        raise WikiError(
            "newer-format",
            f"{root / SETTINGS_FILE} has format {version}, and this wikiagent reads format "
            f"{FORMAT}. Upgrade wikiagent; the vault was left alone.",
        )
    if version < 1:
        raise top.fault("format", f"must be {FORMAT}")
    top.only(
        "format", "languages", "naming", "layout", "types", "type_names", "prefixes",
        "properties", "lint", "claims", "git", "sync", "access",
    )  # fmt: skip
    languages = top.strings("languages", ("en",))
    for code in languages:
        if not re.fullmatch(r"[a-z]{2,3}", code):
            raise top.fault("languages", f"holds '{code}'; use codes such as en, pl, ru or zh")
    if (naming := top.get("naming", "title")) not in ("title", "slug"):
        raise top.fault("naming", 'must be "title" or "slug"')
    claims = top.table("claims").only("aliases", "accept")
    if (accept := claims.get("accept", "manual")) not in ("manual", "dated"):
        raise claims.fault("accept", 'must be "manual" or "dated"')
    types = top.table("types")
    lint = top.table("lint").only("disable", "ignore", "stale_days")
    stale = lint.table("stale_days")
    # On a disk that ignores case, `Raw` is the raw folder, and is listed by that name.
    layout = Layout(*(as_on_disk(root, path) for path in _layout(top.table("layout"), root)))
    folders = TYPES | {type: _vault_path(types, type, "") for type in types}
    return Settings(
        languages=languages,
        layout=layout,
        naming=naming,
        types={type: as_on_disk(root / layout.pages, path) for type, path in folders.items()},
        type_names=_words(top.table("type_names")),
        prefixes=_words(top.table("prefixes")),
        properties=_words(top.table("properties").only(*SYNONYMS)),
        lint_disable=lint.strings("disable"),
        lint_ignore=lint.strings("ignore"),
        stale_days={type: stale.get(type, 0) for type in stale},
        key_aliases=_words(claims.table("aliases")),
        git_commit=top.table("git").only("commit").get("commit", False),
        access=top.table("access"),
        push_private=top.table("sync").only("push_private").get("push_private", True),
        accepts_dated=accept == "dated",
    )


def _layout(table: Table, root: Path) -> Layout:
    table.only("pages", "raw", "index", "log", "current", "review")
    pages = _vault_path(table, "pages", "wiki" if (root / "wiki").is_dir() else "")
    raw = _vault_path(table, "raw", "raw")
    if not raw or (pages + "/").startswith(raw + "/"):
        raise table.fault("raw", "must be a folder that does not hold the pages")
    files: list[str] = []
    for key in ("index", "log", "current", "review"):
        path = _vault_path(table, key, posixpath.join(pages, f"{key}.md"))
        if not path.endswith(".md") or path in files or path.startswith(raw + "/"):
            raise table.fault(key, "must be a .md file of its own, outside the raw folder")
        files.append(path)
    return Layout(pages, raw, *files)


def _vault_path(table: Table, key: str, default: str) -> str:
    """Return a path setting, refusing one that leaves the vault: it may be a stranger's clone."""
    path = posixpath.normpath(table.get(key, default).replace("\\", "/") or ".")
    if path == ".":
        return ""
    if re.search(r"^/|[:\x00-\x1f]|(^|/)\.", path):
        raise table.fault(key, "must be a path inside the vault, with no part that starts with '.'")
    return path


def _words(table: Table) -> dict[str, str]:
    for key in table:
        if not table.get(key, "").strip():
            raise table.fault(key, "must not be empty")
    return {key: table.get(key, "") for key in table}
