"""Finds the file that a person means by a name."""

import os
from pathlib import Path

from wikiagent.catalog.view import View
from wikiagent.errors import WikiError
from wikiagent.markdown.resolve import link_key
from wikiagent.paths import real_path
from wikiagent.text.scopes import identity
from wikiagent.text.typos import close_matches
from wikiagent.vault.names import folded, loose, stem


def find(view: View, name: str, scope: str = "") -> str:
    """Return the file that a path, link, title or alias means. If none, raise with suggestions."""
    if path := lookup(view, name, scope) or _ingested_as(view, name, scope):
        return path
    hint = "Look for it with `wiki search`."
    if near := similar(view, name):
        hint = f"Did you mean {' or '.join(repr(stem(path)) for path in near)}?"
    raise WikiError("not-found", f"There is no page '{name}'. {hint}")


def lookup(view: View, name: str, scope: str = "") -> str | None:
    """Return the file of that name, or None. Several pages of one name are an error.

    Each scope may have its own page of a name. That of `scope` comes first, but the caller must
    check the scope of what it gets.
    """
    name = name.strip()
    if name.startswith("[[") and name.endswith("]]"):
        name = name[2:-2].partition("|")[0].partition("#")[0].strip()
    if not name:
        return None
    if "\\" in name and not view.exists(name) and (path := lookup(view, _slashed(name), scope)):
        return path
    if view.exists(name) and ("/" in name or "." in name):
        return name
    if (inside := _inside(view, name)) and view.exists(inside):
        return inside
    if "/" in name and (path := view.resolve(name)):
        return path
    # A page comes before a raw or schema file of the same name, whatever a link would do.
    files = [] if "/" in name else view.candidates(link_key(name))
    pages = [path for path in files if view.layout.kind(path) == "page"]
    named = view.named(name) if pages else view.named(name.removesuffix(".md"))
    if scope and (own := _within(view, pages, scope) or _within(view, named, scope)):
        return only(view, name, own)
    # Which client's page got the plain file name is chance, so it settles nothing.
    if len(pages) == 1 and (first := scope_of(view, pages[0])):
        pages += [path for path in named if scope_of(view, path) != first]
    return only(view, name, pages or named or files)


def scope_of(view: View, path: str) -> str:
    page = view.page(path)
    return identity(page.scope) if page else ""


def with_scope(view: View, path: str) -> str:
    """Return the path followed by its page's scope, for a message."""
    page = view.page(path)
    return f"{path} (scope {page.scope})" if page and page.scope else path


def similar(view: View, name: str, limit: int = 3) -> list[str]:
    """Return the pages whose name, title or alias is close to `name`, best first."""
    wanted = loose(stem(name))
    names = view.distinct("name")
    close = close_matches(wanted, names, limit)
    close += sorted((n for n in names if len(wanted) > 2 and wanted in n), key=len)[:limit]
    return list(dict.fromkeys(path for n in close for path in view.named(n)))[:limit]


def _slashed(name: str) -> str:
    return name.replace("\\", "/")


def only(view: View, name: str, paths: list[str]) -> str | None:
    """Return the one path that a name means, if any. Several are an error."""
    if len(paths) > 1:
        choices = " or ".join(with_scope(view, path) for path in paths[:8])
        raise WikiError("ambiguous", f"'{name}' could be {choices}. Give the path instead.")
    return paths[0] if paths else None


def _within(view: View, paths: list[str], scope: str) -> list[str]:
    return [path for path in paths if scope_of(view, path) == identity(scope)]


def _ingested_as(view: View, name: str, scope: str) -> str | None:
    """Return a source's page, found by its number, as `ADR 15`, or the end of its file's path."""
    ending = folded("/" + _slashed(name))
    origins = view.values("origin") if "." in name else []
    paths = [path for origin, path in origins if folded(f"/{origin}").endswith(ending)]
    paths += [path for number, path in view.values("document") if loose(number) == loose(name)]
    return only(view, name, (_within(view, paths, scope) if scope else []) or paths)


def _inside(view: View, name: str) -> str | None:
    """Turn a path typed in the shell into a vault path, or None if it lies outside."""
    if "\0" in name or (not name.lower().endswith(".md") and "/" not in name):
        return None
    file = Path(real_path(os.path.expanduser(name)))
    root = view.vault.root
    return file.relative_to(root).as_posix() if file.is_relative_to(root) else None
