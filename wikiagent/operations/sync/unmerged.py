"""Settles the files that git could not merge, so that neither side loses a word."""

import os
import posixpath
from collections import defaultdict
from collections.abc import Collection
from contextlib import suppress
from typing import NamedTuple

from wikiagent.errors import WikiError
from wikiagent.merging import has_conflict
from wikiagent.operations.sync.driver import merge_bytes
from wikiagent.text.encoding import decode
from wikiagent.vault import Vault, disk
from wikiagent.vault.git import Git


class Settled(NamedTuple):
    clashes: list[str]
    """Files that a person must finish."""
    kept: list[str]
    """Files that one side deleted and the other changed, and our copies of rival binary files."""


def settle(vault: Vault, git: Git, shown: Collection[str]) -> Settled:
    """Merge and stage what can be, and report the rest.

    `shown` are the clashes of an earlier run, which a person may have edited since.
    """
    settled = Settled([], [])
    done: list[str] = []
    for path, stages in _unmerged(git).items():
        if path in shown or path.startswith("../"):
            ready = path in shown and not _has_markers(vault, path)
        elif not {"2", "3"} <= stages:
            # git has left the side that exists in place.
            if stages != {"1"} and vault.layout.kind(path) != "index":
                settled.kept.append(path)
            ready = True
        else:
            ready = _merge(vault, git, path, settled.kept)
        (done if ready else settled.clashes).append(path)
    if done:
        listed = ("--pathspec-from-file=-", "--pathspec-file-nul")
        git.run("add", "--all", "--force", *listed, stdin=b"\0".join(map(os.fsencode, done)))
    # Staging a file is no proof that its clash was looked at.
    settled.clashes.extend(p for p in shown if p not in settled.clashes and _has_markers(vault, p))
    return settled


def _unmerged(git: Git) -> dict[str, set[str]]:
    """Each unmerged file in the repository, with the sides that have it: base, ours, theirs."""
    top = git.run("rev-parse", "--show-cdup").text or "."
    stages = defaultdict(set)
    for row in git.run("ls-files", "--unmerged", "-z", "--", top).names:
        facts, _, path = row.partition("\t")
        stages[path].add(facts[-1])
    return stages


def _merge(vault: Vault, git: Git, path: str, kept: list[str]) -> bool:
    """Merge one file that both sides changed. Return False if a person must finish it."""
    disk.check_target(vault.root, path)
    base, ours, theirs = (git.blob(f":{stage}", path) or b"" for stage in "123")
    file = vault.root / path
    if path.startswith(".obsidian/"):
        # Obsidian rewrites these as it is used, and cannot read them with markers in.
        file.write_bytes(ours)
        return True
    if vault.layout.kind(path) != "raw":
        if path.lower().endswith(".md") or path in (".gitignore", ".gitattributes"):
            with suppress(WikiError):
                data, clean = merge_bytes(base, ours, theirs)
                file.write_bytes(data)
                return clean
        elif _has_markers(vault, path):
            return False
    # What was published first keeps the name. A source's text is the same source's, either way.
    if "/.text/" not in path:
        name, suffix = posixpath.splitext(path)
        kept.append(f"{name}.{(disk.digest(ours) or '')[:8]}{suffix}")
        (vault.root / kept[-1]).write_bytes(ours)
    file.write_bytes(theirs)
    return True


def _has_markers(vault: Vault, path: str) -> bool:
    """Whether the file holds git's conflict markers."""
    with suppress(OSError, WikiError):
        return has_conflict(decode((vault.root / path).read_bytes()))
    return False
