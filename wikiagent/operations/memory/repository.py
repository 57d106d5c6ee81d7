"""What git says of a project's work."""

import subprocess

from wikiagent.markdown.escape import inline

FILES_LISTED = 20
COMMITS_LISTED = 50
_RECENT_COMMITS = 10


def state(repository: str | None) -> str:
    """The branch, commit and changed files as a Markdown section. Empty outside git."""
    status = _git(repository, "status", "--porcelain", "-z", "--no-renames")
    if status is None:
        return ""
    branch = _git(repository, "branch", "--show-current") or "(detached)"
    commit = _git(repository, "log", "-1", "--format=%h %s") or "(none yet)"
    changed = [entry[3:] for entry in status.split("\0") if entry]
    files = ", ".join(map(_code, changed[:FILES_LISTED])) or "none"
    if len(changed) > FILES_LISTED:
        files += f" and {len(changed) - FILES_LISTED:,} more"
    return (
        f"## Repository\n\n- Branch: {_code(branch)}\n- Commit: {inline(commit)}\n"
        f"- Uncommitted changes: {files}"
    )


def commits(repository: str) -> list[str]:
    """This branch's own commits or, on the main branch, the latest: `hash subject`, in order."""
    log = ("log", "--reverse", "--no-merges", "--format=%h %s")
    for base in ("origin/HEAD", "main", "master"):
        if own := _git(repository, *log, f"-{COMMITS_LISTED}", f"{base}..HEAD", "--"):
            return own.split("\n")
    latest = _git(repository, *log, f"-{_RECENT_COMMITS}")
    return latest.split("\n") if latest else []


def _code(text: str) -> str:
    return f"`{text}`" if text.isprintable() and not set("`<=") & set(text) else inline(text)


def _git(repository: str | None, *arguments: str) -> str | None:
    if repository is None:
        return None
    # A repository's own settings can name programs for git to run.
    quiet = ("--no-optional-locks", "-c", "core.fsmonitor=false", "-c", "log.showSignature=false")
    try:
        done = subprocess.run(
            ["git", *quiet, *arguments],
            cwd=repository,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=5,
        )
    except (OSError, subprocess.TimeoutExpired):
        return None
    return None if done.returncode else done.stdout.decode("utf-8", "replace").rstrip("\n")
