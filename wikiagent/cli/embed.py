"""The `embed` command."""

from __future__ import annotations

from typing import TYPE_CHECKING

from wikiagent.cli.run import Run
from wikiagent.cli.search import print_notices
from wikiagent.cli.terminal import Terminal, dim, plural, progress

if TYPE_CHECKING:
    from wikiagent.operations.query.embed import Embedded


def embed(run: Run) -> None:
    """Prepare for searching by meaning. Downloads two models the first time.

    Example:
      wiki embed && wiki search "keeping data safe" --semantic
    """
    with progress("Embedding") as tell:
        embedded = run.wiki.embed(progress=tell)
    print_notices(embedded.notices)
    run.finish(embedded, _print_embedded)


def _print_embedded(out: Terminal, embedded: Embedded) -> None:
    from wikiagent.vault.user import user_file

    total = plural(embedded.passages, "passage")
    out.line(f"{total} ready, {embedded.embedded:,} of them new, with {embedded.model}.")
    out.line(
        dim(f"Search with --semantic, or set `semantic = true` under [search] in {user_file()}.")
    )
