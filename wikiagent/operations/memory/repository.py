"""Describes a project's branch, commits and changed files, for a handoff."""

from pathlib import Path

from wikiagent.markdown.escape import inline
from wikiagent.vault.git import Git

FILES_LISTED = 20
COMMITS_LISTED = 50
_RECENT_COMMITS = 10


def state(repository: str | None) -> str:
    """Return the branch, commit and changed files as a Markdown section. Empty outside git."""
    if repository is None:
        return ""
    git = Git(Path(repository))
    status = git.ask("status", "--porcelain", "-z", "--no-renames")
    if status is None:
        return ""
    branch = git.ask("branch", "--show-current") or "(detached)"
    commit = git.ask("log", "-1", "--format=%h %s") or "(none yet)"
    changed = [entry[3:] for entry in status.split("\0") if entry]
    files = ", ".join(map(_code, changed[:FILES_LISTED])) or "none"
    if len(changed) > FILES_LISTED:
        files += f" and {len(changed) - FILES_LISTED:,} more"
    return (
        f"## Repository\n\n- Branch: {_code(branch)}\n- Commit: {inline(commit)}\n"
        f"- Uncommitted changes: {files}"
    )


def commits(repository: str) -> list[str]:
    """Return this branch's own commits, or the main branch's latest, as `hash subject`."""
    git = Git(Path(repository))
    log = ("log", "--reverse", "--no-merges", "--format=%h %s")
    for base in ("origin/HEAD", "main", "master"):
        if own := git.ask(*log, f"-{COMMITS_LISTED}", f"{base}..HEAD", "--"):
            return own.split("\n")
    latest = git.ask(*log, f"-{_RECENT_COMMITS}")
    return latest.split("\n") if latest else []


def _code(text: str) -> str:
    return f"`{text}`" if text.isprintable() and not set("`<=") & set(text) else inline(text)
