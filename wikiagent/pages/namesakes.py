"""Pages of one name that are kept apart by scope, as two clients' pages about one person are."""

from wikiagent.catalog.view import View
from wikiagent.claims.keys import identity, levels


def scope_of(view: View, path: str) -> str:
    page = view.page(path)
    return identity(page.scope) if page else ""


def namesakes(view: View, name: str, path: str) -> list[str]:
    """The pages that have the name too, in another scope than the one at `path`."""
    return [other for other in view.named(name) if scope_of(view, other) != scope_of(view, path)]


def apart(one: str, other: str) -> bool:
    """Whether neither scope lies within the other."""
    return one not in levels(other) and other not in levels(one)


def with_scope(view: View, path: str) -> str:
    scope = scope_of(view, path)
    return f"{path} ({f'scope {scope}' if scope else 'no scope'})"
