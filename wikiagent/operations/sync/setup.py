"""Prepares a repository for a vault: attributes, ignores and the merge driver."""

import os
import shlex
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from wikiagent.catalog import reading
from wikiagent.catalog.change import Change
from wikiagent.markdown.frontmatter import newline_of
from wikiagent.vault import Vault
from wikiagent.vault.access import memory_folder
from wikiagent.vault.git import Git, pattern, unfinished
from wikiagent.vault.layout import HANDOFFS
from wikiagent.write import kept_local, land, writing

DRIVER = "wiki"
# Plugins keep their keys in data.json.
_OBSIDIAN_IGNORES = (".obsidian/workspace*.json", ".obsidian/plugins/*/data.json", ".trash/")


def require_git() -> None:
    Git(Path.cwd()).run("--version")


def set_up_git(vault: Vault, *, dry_run: bool) -> list[str]:
    """Commit the vault, making a repository if it is in none. Return the files written."""
    with writing(vault, dry_run=dry_run) as change:
        changed = write_rules(change)
    if not dry_run:
        git = Git(vault.root)
        if not git.folder() or git.attempt("check-ignore", "-q", "wiki.toml").ok:
            git.run("init", "-q")
        register_driver(git)
        if (folder := git.folder()) and not unfinished(folder):
            with reading(vault) as view:
                kept_local.exclude(git, kept_local.withheld(view.whole))
            commit_everything(git, vault.actor, "init: share this wiki through git")
    return changed


def write_rules(change: Change) -> list[str]:
    """Add our lines to .gitattributes and .gitignore, and return the files changed.

    It does so only once: an ignore that a person has since removed, to share handoffs, stays out.
    """
    layout = change.layout
    if f"merge={DRIVER}" in (change.view.text(".gitattributes") or ""):
        return []
    generated = (layout.index_page, layout.log, layout.current, layout.review)
    attributes = [
        f"*.md merge={DRIVER}",
        # Union is built into git, so these merge where the driver is not installed too.
        *(f"{pattern(path)} merge=union" for path in generated),
        f"{pattern(layout.index_parts)}/*[[:space:]]index*.md merge=union",
        # The last line that matches wins.
        f"{pattern(layout.raw)}/** -text -merge",
    ]
    ignores = [".wiki/", f"{HANDOFFS}/", f"{pattern(memory_folder(layout))}/"]
    _add_lines(change, ".gitattributes", attributes)
    _add_lines(change, ".gitignore", [*ignores, *_OBSIDIAN_IGNORES])
    written = land(change, "sync", "set up git", generate=False, undoable=False, permitted=True)
    return written.changed


def register_driver(git: Git) -> None:
    """Set the merge driver in this clone's git settings, which no clone inherits."""
    # -P keeps a folder called wikiagent in the vault from being imported.
    python = shlex.quote(Path(sys.executable).as_posix())
    command = f"{python} -P -m wikiagent merge-driver %O %A %B"
    if git.attempt("config", "--local", f"merge.{DRIVER}.driver").text != command:
        git.run("config", "--local", f"merge.{DRIVER}.name", "wikiagent pages")
        git.run("config", "--local", f"merge.{DRIVER}.driver", command)


def commit_everything(git: Git, actor: str, message: str) -> list[str]:
    """Commits the vault's changed files, and nothing else in the repository."""
    git.run("add", "--all", ".")
    staged = ("diff", "--cached", "--name-only", "--relative", "--no-renames", "-z")
    changed, gone = git.run(*staged).names, git.run(*staged, "--diff-filter=D")
    if any(os.path.lexists(git.root / path) for path in gone.names):
        # Given paths, git would commit them from disk, and so take back in what has just left it.
        _commit_staged(git, actor, message, changed)
    elif changed:
        git.run(*git.identity(actor), "commit", "-qm", message, "--", ".")
    return changed


def _commit_staged(git: Git, actor: str, message: str, changed: list[str]) -> None:
    """Commit what is staged of these files. What is staged elsewhere in the repository stays so."""
    with TemporaryDirectory() as folder:
        apart = Git(git.root, index=Path(folder, "index"))
        if git.attempt("rev-parse", "-q", "--verify", "HEAD").ok:
            apart.run("read-tree", "HEAD")
        names = b"\0".join(map(os.fsencode, changed))
        apart.run("update-index", "--force-remove", "-z", "--stdin", stdin=names)
        staged = git.run("ls-files", "--stage", "--full-name", "-z").data
        apart.run("update-index", "-z", "--index-info", stdin=staged)
        apart.run(*git.identity(actor), "commit", "-qm", message)


def _add_lines(change: Change, path: str, lines: list[str]) -> None:
    text = change.view.text(path) or ""
    present = {line.strip() for line in text.split("\n")}
    gap = "\n" if text and not text.endswith("\n") else ""
    added = gap + "".join(f"{line}\n" for line in lines if line not in present)
    change.write(path, text + added.replace("\n", newline_of(text)))
