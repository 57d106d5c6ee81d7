"""Works out the `wiki.toml` under which a folder's own conventions go on."""

import json
import os
import posixpath
import tomllib
from collections.abc import Mapping, Sequence
from itertools import chain, count
from pathlib import Path
from typing import Any

from wikiagent.catalog import reading
from wikiagent.catalog.view import View
from wikiagent.errors import WikiError
from wikiagent.markdown import frontmatter
from wikiagent.markdown.resolve import link_key, path_key
from wikiagent.markdown.sections import generated
from wikiagent.operations.init import conventions
from wikiagent.operations.init.layout import find_layout
from wikiagent.paths import real_path
from wikiagent.templates import template
from wikiagent.text.encoding import decode
from wikiagent.text.languages import vault_languages
from wikiagent.vault import Vault, disk
from wikiagent.vault.settings import FORMAT, Settings, parse_settings
from wikiagent.vault.table import Table

_PAGES_SAMPLED = 200
_CHARS_SAMPLED = 3000
_NEW_LAYOUT = {"pages": "wiki", "raw": "raw"}


def settings_text(root: Path, chosen: Mapping[str, str], codes: Sequence[str]) -> str:
    """Return the text of `wiki.toml` for a folder.

    `chosen` holds the `[layout]` settings that the user gave, and `codes` the languages.
    """
    chosen = {key: _relative(root, path) for key, path in chosen.items()}
    layout = find_layout(root, chosen)
    values: dict[str, Any] = {"format": FORMAT, "languages": list(codes) or ["en"]}
    # From the files, since the catalog parses everything again when the conventions change.
    places = _parsed(values | {"layout": layout}, root).layout
    pages = sorted(path for path in disk.walk(root) if places.kind(path) == "page")
    inside = len(places.pages) + bool(places.pages)
    metas = {path[inside:]: frontmatter.read(_text(root, path)).data for path in pages}
    properties = conventions.property_names(metas)
    types = conventions.types(metas, properties.get("type", "type"))
    tables = {
        "layout": layout,
        "properties": properties,
        "types": types.folders,
        "type_names": types.words,
        "prefixes": types.prefixes,
    }
    with reading(Vault(root, None, _parsed(values | tables, root))) as view:
        tables["layout"] = layout | _generated_file_names(view, layout)
    if not pages and tables["layout"] == _NEW_LAYOUT:
        return template("vault/wiki.toml", languages=json.dumps(values["languages"]))
    import tomlkit

    sample = pages[:: len(pages) // _PAGES_SAMPLED + 1]
    values["languages"] = list(codes) or vault_languages(
        _prose(_text(root, path)) for path in sample
    )
    values["naming"] = conventions.naming(pages)
    values |= {name: table for name, table in tables.items() if table}
    return template("start/wiki.toml", settings=tomlkit.dumps(values).strip())


def settings_from(text: str, root: Path) -> Settings:
    return _parsed(tomllib.loads(text), root)


def is_free(view: View, path: str, *, wanted_too: bool = True) -> bool:
    """Whether a new file there would draw no link that means something else.

    With `wanted_too`, a link to a page that is still to be written counts as well.
    """
    key, whole = path_key(path), view.whole
    if whole.candidates(key) or os.path.lexists(view.vault.root / path):
        return False
    return not (wanted_too and any(link_key(e.target) == key for e in whole.links("broken")))


def _generated_file_names(view: View, layout: Mapping[str, str]) -> dict[str, str]:
    """Choose other names for the generated files whose usual name the user has taken."""
    moved = {}
    for key in ("index", "log", "current", "review"):
        usual = view.layout.under_pages(f"{key}.md")
        if key in layout or _is_ours(view, usual, key):
            continue
        names = chain([key, f"wiki-{key}"], (f"wiki-{key}-{number}" for number in count(2)))
        paths = (view.layout.under_pages(f"{name}.md") for name in names)
        # A link to a missing `index` or `log` means the one that is about to be made.
        path = next(p for p in paths if is_free(view, p, wanted_too=key in ("current", "review")))
        if path != usual:
            moved[key] = path
    return moved


def _is_ours(view: View, path: str, marker: str) -> bool:
    page = view.page(path)
    return bool(page and not page.error and generated(view.text(path) or "", marker) is not None)


def _text(root: Path, path: str) -> str:
    try:
        return decode(disk.read(root, path) or b"")
    except (WikiError, OSError):
        return ""


def _prose(text: str) -> str:
    return text[(frontmatter.bounds(text) or (0, 0, 0))[2] :][:_CHARS_SAMPLED]


def _relative(root: Path, path: str) -> str:
    if os.path.isabs(path) and (real := Path(real_path(path))).is_relative_to(root):
        path = real.relative_to(root).as_posix()
    path = posixpath.normpath(path.replace("\\", "/"))
    return "" if path == "." else path


def _parsed(values: dict[str, Any], root: Path) -> Settings:
    return parse_settings(Table(values, Path("wiki init")), root)
