"""Keeps private pages, and what rests on them, out of git where `wiki.toml` asks for that.

They are listed in the clone's own exclude file, since their names are private too. So plain
`git add` leaves them alone as well.
"""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from wikiagent import hook_state
from wikiagent.catalog.lost import lost
from wikiagent.catalog.redact import Redactor
from wikiagent.catalog.sources import source_at
from wikiagent.catalog.view import View
from wikiagent.catalog.visibility import with_dependants
from wikiagent.vault.git import Git, pattern


class Withheld(NamedTuple):
    """The files that git should not have."""

    private: frozenset[str]
    """Private pages, and what rests on them. They leave git if they are in it."""
    doubtful: frozenset[str]
    """Pages that quote those, and what is left of a lost one. They only never enter it."""


def private_pages(whole: View) -> list[str]:
    """Return the pages marked `private`. `publish: false` alone is about exports."""
    return [path for (path,) in whole.select("SELECT path FROM files WHERE privacy = 'private'")]


def withheld(whole: View) -> Withheld:
    if whole.settings.push_private:
        return Withheld(frozenset(), frozenset())
    pages = private_pages(whole)
    # Bytes that a teammate has ingested openly are theirs to share.
    twins = [path for path in pages if _has_open_twin(whole, path)]
    private = with_dependants(whole, set(pages) - set(twins)).union(twins)
    doubtful = with_dependants(whole, lost(whole).paths).union(quoting(whole, private))
    return Withheld(private, doubtful - private)


def quoting(whole: View, private: frozenset[str]) -> dict[str, list[str]]:
    """Map each other page that has passages from a private source or claim to their lines."""
    redactor = Redactor(View.hiding(whole, private))

    def lines(path: str) -> Iterator[str]:
        text = whole.text(path) or ""
        for line, shown in zip(
            text.split("\n"), redactor.text(path, text).split("\n"), strict=True
        ):
            if line.strip() and not shown:
                yield line.strip()

    pages = (path for path in redactor.paths if whole.layout.kind(path) == "page")
    return {path: found for path in pages if (found := list(lines(path)))}


def exclude(git: Git, files: Withheld, *, untrack: bool = True) -> list[str]:
    """Have git ignore the files, and stop tracking the private ones. Return their paths."""
    tracked = set(git.run("ls-files", "-z").names) if any(files) else set()
    paths = left_out(git.root, files, tracked)
    places = git.run("rev-parse", "--git-path", "info/exclude", "--show-prefix").text
    file, _, prefix = places.partition("\n")
    _write_block(git.root / file, prefix, paths)
    if untrack and (leaving := tracked & files.private):
        names = b"\0".join(map(os.fsencode, leaving))
        git.run("update-index", "--force-remove", "-z", "--stdin", stdin=names)
    return paths


def left_out(root: Path, files: Withheld, tracked: set[str]) -> list[str]:
    paths = files.private | (files.doubtful - tracked)
    return sorted(path for path in paths if path and os.path.lexists(root / path))


def _has_open_twin(whole: View, path: str) -> bool:
    source = source_at(whole, path)
    others = map(whole.page, whole.having("sha256", source.latest.sha256) if source else ())
    return any(page and page.kind == "page" and not page.private for page in others)


def _write_block(file: Path, prefix: str, paths: list[str]) -> None:
    """Replace our lines in the exclude file. Each vault of a repository has its own."""
    opening, closing = (f"# {word} private files of /{prefix}\n" for word in ("wiki:", "End of"))
    old = os.fsdecode(file.read_bytes()) if file.exists() else ""
    text = re.sub(f"(?s){re.escape(opening)}.*?{re.escape(closing)}", "", old)
    if paths:
        lines = (re.sub(r"[\r\n]", "?", pattern(prefix + path)) + "\n" for path in paths)
        text += "\n" * bool(text.rpartition("\n")[2]) + opening + "".join(lines) + closing
    if text != old:
        hook_state.replace(str(file), os.fsencode(text))
