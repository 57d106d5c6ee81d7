"""Runs git, for a vault or a user's project. No other module starts git."""

import os
import re
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from wikiagent.errors import WikiError
from wikiagent.markdown.escape import printable
from wikiagent.windows import is_terminal

_NETWORK_SECONDS = 600
_QUESTION_SECONDS = 5
_REVERTS = "This reverts commit"
_UNFINISHED = {
    "MERGE_HEAD": "merge",
    "rebase-merge": "rebase",
    "rebase-apply": "rebase",
    "CHERRY_PICK_HEAD": "cherry-pick",
    "REVERT_HEAD": "revert",
}
# Git sets these for its hooks, where they would point us at another index or repository.
_INHERITED = (
    "GIT_DIR", "GIT_COMMON_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX",
    "GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_QUARANTINE_PATH",
)  # fmt: skip
# A repository's own settings can name programs for git to run.
_PRECAUTIONS = (
    "--no-optional-locks", "-c", "core.fsmonitor=false", "-c", "log.showSignature=false",
)  # fmt: skip
# Git for Windows refuses a path of over 260 characters unless told otherwise.
_LONG_PATHS = ("-c", "core.longpaths=true")


class Done(NamedTuple):
    """The result of one git command."""

    ok: bool
    data: bytes
    complaint: str
    """What git said, on one line that is safe to print."""

    @property
    def text(self) -> str:
        return os.fsdecode(self.data).strip()

    @property
    def names(self) -> list[str]:
        """Return the entries printed by a command that was given `-z`."""
        return [os.fsdecode(name) for name in self.data.split(b"\0") if name]


class Git:
    """Git in one folder: a whole repository, or a folder in one. Paths are relative to it."""

    def __init__(self, root: Path, *, index: Path | None = None) -> None:
        self.root = root
        self._index = index

    def attempt(self, *arguments: str, stdin: bytes = b"", seconds: int = _NETWORK_SECONDS) -> Done:
        """Run a command, and return its result even if it failed."""
        environment = {k: v for k, v in os.environ.items() if k not in _INHERITED}
        environment |= {"GIT_LITERAL_PATHSPECS": "1", "GIT_EDITOR": "true", "LC_ALL": "C"}
        if self._index:
            environment["GIT_INDEX_FILE"] = str(self._index)
        if not is_terminal(sys.stdin):
            environment["GIT_TERMINAL_PROMPT"] = "0"
        try:
            done = subprocess.run(
                ["git", *_PRECAUTIONS, *_LONG_PATHS, *arguments],
                cwd=self.root,
                env=environment,
                input=stdin,
                capture_output=True,
                timeout=seconds,
            )
        except FileNotFoundError:
            raise WikiError(
                "no-git", "git is not installed, or not on the PATH. Install it and try again."
            ) from None
        except subprocess.TimeoutExpired:
            return Done(False, b"", f"no answer in {seconds} seconds")
        said = printable((done.stderr or done.stdout).decode(errors="replace")).split("\n")
        complaint = " ".join(" ".join(x for x in said if not x.startswith("hint:")).split())
        return Done(done.returncode == 0, done.stdout, complaint[:600].rstrip("."))

    def run(self, *arguments: str, stdin: bytes = b"") -> Done:
        """Run a command, and raise a `WikiError` if it fails."""
        done = self.attempt(*arguments, stdin=stdin)
        if not done.ok:
            raise WikiError(
                "git", f"git failed: {done.complaint}. See `git status` in {self.root}."
            )
        return done

    def ask(self, *arguments: str) -> str | None:
        """Return the text of a quick, read-only command, or None if git is missing or fails."""
        try:
            done = self.attempt(*arguments, seconds=_QUESTION_SECONDS)
        except (WikiError, OSError):
            return None
        return done.data.decode(errors="replace").rstrip("\n") if done.ok else None

    def origin(self) -> tuple[str, str]:
        """Return the URL of `origin`, or else of the first remote, and the file that states it.

        The folder is the top of a repository. Either value is empty if git cannot tell it.
        """
        # Named outright, the repository may be another user's, as in a container.
        repository = "--git-dir=.git"
        rows = self.ask(repository, "config", "--local", "-z", "--get-regexp", r"^remote\..*\.url$")
        urls: dict[str, str] = {}
        for row in (rows or "").split("\0"):
            key, _, url = row.partition("\n")
            urls.setdefault(key, url)
        file = self.ask(repository, "rev-parse", "--git-path", "config")
        url = urls.get("remote.origin.url") or next(iter(urls.values()))
        return url, str(self.root / file) if file else ""

    def folder(self) -> Path | None:
        """Return the `.git` folder, or None outside a repository."""
        done = self.attempt("rev-parse", "--absolute-git-dir")
        return Path(done.text) if done.ok else None

    def blob(self, revision: str, path: str) -> bytes | None:
        """Return a file as a checkout would write it. `:1` to `:3` are the sides of a merge."""
        done = self.attempt("cat-file", "--filters", f"{revision}:./{path}")
        return done.data if done.ok else None

    def deletions(self, folders: Iterable[str]) -> dict[str, bool]:
        """Map each file that a commit has deleted for good to whether that commit is a revert."""
        listing = ("--name-status", "--no-renames", "--diff-filter=AD", "-z", "--relative")
        history = self.ask("log", *listing, "--format=%x01%B%x02", "--", *folders) or ""
        latest: dict[str, bool | None] = {}
        if self.ask("rev-parse", "-q", "--verify", "REVERT_HEAD"):
            staged = self.ask("diff", "--cached", *listing, "--", *folders) or ""
            history = f"\1{_REVERTS}\2{staged}{history}"
        for commit in history.split("\1"):
            message, _, files = commit.partition("\2")
            for how, path in re.findall(r"([AD])\0([^\0]+)", files):
                latest.setdefault(path, _REVERTS in message if how == "D" else None)
        return {path: revert for path, revert in latest.items() if revert is not None}

    def reverted_lines(self, path: str) -> str:
        """Return the lines that reverts have taken out of a file, an unfinished one included."""
        patch = ("--no-ext-diff", "--no-textconv", "--no-color", "-U0", "--", path)
        diffs = self.ask("log", f"--grep={_REVERTS}", "--format=", *patch) or ""
        if self.ask("rev-parse", "-q", "--verify", "REVERT_HEAD"):
            diffs += "\n" + (self.ask("diff", "--cached", *patch) or "")
        return "\n".join(line[1:] for line in diffs.split("\n") if line.startswith("-"))

    def identity(self, actor: str) -> list[str]:
        """Return the options that let git commit where nobody has told it a name."""
        if self.attempt("var", "GIT_COMMITTER_IDENT").ok:
            return []
        return ["-c", f"user.name={actor}", "-c", "user.email=wiki@localhost"]

    def commit_only(self, paths: Iterable[str], message: str, actor: str) -> None:
        """Commit these files, but for ignored ones. Whatever else is staged stays staged."""
        wanted = set(paths)
        status = ("ls-files", "-z", "--modified", "--others", "--exclude-standard")
        changed = b"\0".join(os.fsencode(p) for p in {*self.run(*status).names} & wanted)
        if changed:
            listed = ("--pathspec-from-file=-", "--pathspec-file-nul")
            self.run("add", "--all", *listed, stdin=changed)
            self.run(*self.identity(actor), "commit", "-qm", message, *listed, stdin=changed)


def in_repository(folder: Path) -> bool:
    """Return whether the folder, or one above it, has a `.git`. It starts no process."""
    return any((each / ".git").exists() for each in (folder, *folder.parents))


def unfinished(folder: Path) -> str | None:
    """Return the command that was begun in this `.git` folder and neither finished nor aborted."""
    return next((name for file, name in _UNFINISHED.items() if (folder / file).exists()), None)


def pattern(path: str) -> str:
    """Return the path as `.gitattributes` and `.gitignore` must spell it."""
    return "/" + re.sub(r"[*?\[\\]", r"\\\g<0>", path).replace(" ", "[[:space:]]")
