"""The `show` command."""

from __future__ import annotations

import re
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from wikiagent.cli.options import Argument
from wikiagent.cli.run import Run
from wikiagent.cli.terminal import Terminal, bold, dim, place

if TYPE_CHECKING:
    from wikiagent.operations.pages.show import Shown

# The hashes and markers that wiki writes for itself. Piped, a page is printed whole.
_BOOKKEEPING = (
    r"(?m) ?<!-- from:[0-9a-f.]{13} -->|^<!-- (?:/?wiki:[\w-]+|saved:[\w ]+) -->$\n{0,2}"
    r'|^(?:(?:source_)?sha256: "?[0-9a-f]{64}|summary_from: "?[0-9a-f.]{13})"?\n'
)


def show(
    run: Run, page: Annotated[str, Argument(metavar="PAGE", help="A path, name, title or alias.")]
) -> None:
    """Print a page, with its state and the pages that link to it.

    Example:
      wiki show Backups
    """
    run.finish(run.wiki.show(page), partial(_print_page, run.wiki.root))


def _print_page(root: Path, out: Terminal, shown: Shown) -> None:
    from wikiagent.cli.claim_text import print_page_state

    out.line(place(root, shown.path))
    print_page_state(out, root, shown)
    out.line()
    text = shown.text.replace("\r\n", "\n")
    if out.interactive:
        text = re.sub(_BOOKKEEPING, "", text)
    out.line(text.strip("\n").rstrip() or dim("It is empty."))
    out.line()
    out.line(bold("Linked from") if shown.backlinks else dim("No page links here."))
    for link in shown.backlinks:
        out.line(place(root, link.path, link.line), indent=2)
