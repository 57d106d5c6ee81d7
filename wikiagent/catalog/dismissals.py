"""What someone has looked at and found to need nothing: a lint warning, or a pair of passages.

A dismissal is named by a hash, so it shows nothing of a private page. It is a file of its own, so
two branches never conflict over one.
"""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from wikiagent.catalog.view import View

if TYPE_CHECKING:
    from wikiagent.catalog.change import Change

FOLDER = ".wiki-lint/dismissed"
PAIR = "pair-"
"""What the name of a pair's dismissal starts with."""


def dismissed(view: View) -> set[str]:
    try:
        return set(os.listdir(view.vault.root / FOLDER))
    except (FileNotFoundError, NotADirectoryError):
        return set()


def dismiss(change: Change, name: str, why: str) -> None:
    change.write(f"{FOLDER}/{name}", f"{why}\n")
