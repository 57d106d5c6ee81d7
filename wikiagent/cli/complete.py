"""Shell completion of keys, ids, scopes and page names."""

from collections.abc import Callable

import typer

from wikiagent.catalog import reading
from wikiagent.catalog.database import Again
from wikiagent.catalog.view import View
from wikiagent.errors import WikiError
from wikiagent.vault import Vault
from wikiagent.vault.locate import locate
from wikiagent.vault.names import stem

_PAGES = ("PAGE", "OLD", "FROM", "INTO", "A", "B")


def completer(name: str, metavar: str) -> Callable[[typer.Context, str], list[str]] | None:
    """Return the function that completes a parameter, or None to let the shell offer files."""
    kind = "scope" if name == "scope" else metavar.strip("[].")
    if kind not in ("scope", "KEY", "ID", *_PAGES):
        return None

    def choices(view: View) -> list[str]:
        if kind in _PAGES:
            return sorted({stem(path) for path in view.files("page")})
        return view.distinct(kind.lower())

    def complete(ctx: typer.Context, incomplete: str) -> list[str]:
        try:
            with reading(Vault(locate(ctx.params.get("vault")), ctx.params.get("actor"))) as view:
                found = choices(view)
        except (WikiError, OSError, Again):
            return []
        return [word for word in found if word.startswith(incomplete) and word.isprintable()]

    return complete
