"""Finds the file that a person means by a name."""

import os
from pathlib import Path

from wikiagent.catalog.view import View
from wikiagent.errors import WikiError
from wikiagent.markdown.resolve import link_key
from wikiagent.vault.names import loose, stem


def find(view: View, name: str) -> str:
    if path := lookup(view, name):
        return path
    hint = "Look for it with `wiki search`."
    if near := similar(view, name):
        hint = f"Did you mean {' or '.join(repr(stem(path)) for path in near)}?"
    raise WikiError("not-found", f"There is no page '{name}'. {hint}")


def lookup(view: View, name: str) -> str | None:
    """Like `find`, but None where nothing has the name. Several pages of one name are an error."""
    name = name.strip()
    if name.startswith("[[") and name.endswith("]]"):
        name = name[2:-2].partition("|")[0].partition("#")[0].strip()
    if not name:
        return None
    if view.exists(name) and ("/" in name or "." in name):
        return name
    if (inside := _inside(view, name)) and view.exists(inside):
        return inside
    if "/" in name and (path := view.resolve(name)):
        return path
    # A page comes before a raw or schema file of the same name, whatever a link would do.
    files = [] if "/" in name else view.candidates(link_key(name))
    pages = [path for path in files if view.layout.kind(path) == "page"]
    found = pages or view.named(name.removesuffix(".md")) or files
    if len(found) > 1:
        raise WikiError(
            "ambiguous", f"'{name}' could be {' or '.join(found[:8])}. Give the path instead."
        )
    return found[0] if found else None


def similar(view: View, name: str, limit: int = 3) -> list[str]:
    """Pages whose name, title or alias is close to `name`, best first."""
    from difflib import get_close_matches

    wanted = loose(stem(name))
    names = view.distinct("name")
    close = get_close_matches(wanted, names, limit, 0.75)
    close += sorted((n for n in names if len(wanted) > 2 and wanted in n), key=len)[:limit]
    return list(dict.fromkeys(path for n in close for path in view.named(n)))[:limit]


def _inside(view: View, name: str) -> str | None:
    """A path typed in the shell, as the vault knows it."""
    if "\0" in name or (not name.lower().endswith(".md") and "/" not in name):
        return None
    file = Path(os.path.realpath(os.path.expanduser(name)))
    root = view.vault.root
    return file.relative_to(root).as_posix() if file.is_relative_to(root) else None
