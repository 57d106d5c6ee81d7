"""The incremental cache, and the one view of a vault that every operation reads."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from wikiagent.catalog.derived import Derived
from wikiagent.catalog.readers import actor_view
from wikiagent.catalog.refresh import Derivation, snapshot
from wikiagent.catalog.view import View
from wikiagent.vault import Vault


@contextmanager
def reading(
    vault: Vault, derives: tuple[str, Callable[[str], Any]] | None = None
) -> Iterator[View]:
    """Open a view of the vault as it is now, limited to what its actor may read.

    A caller that will `View.derive` a value from every page gives its name and function in
    `derives`. New and changed pages are then gone through once, not twice.
    """
    along = Derivation(derives[1], []) if derives else None
    with snapshot(vault, drafting=False, along=along) as (db, overlay), Derived(vault) as derived:
        if derives and along:
            derived.put(derives[0], along.rows)
            along.rows.clear()
        yield actor_view(View(vault, db, derived, overlay))
