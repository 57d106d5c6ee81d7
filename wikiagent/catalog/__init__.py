"""The incremental cache, and the one view of a vault that every operation reads."""

from collections.abc import Iterator
from contextlib import contextmanager

from wikiagent.catalog.derived import Derived
from wikiagent.catalog.readers import actor_view
from wikiagent.catalog.refresh import snapshot
from wikiagent.catalog.view import View
from wikiagent.vault import Vault


@contextmanager
def reading(vault: Vault) -> Iterator[View]:
    """Open a view of the vault as it is now, limited to what its actor may read."""
    with snapshot(vault, drafting=False) as (db, overlay), Derived(vault) as derived:
        yield actor_view(View(vault, db, derived, overlay))
