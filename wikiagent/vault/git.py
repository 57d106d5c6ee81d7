"""Runs git for a vault, which may be a whole repository or a folder in one."""

import os
import re
import subprocess
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from wikiagent.errors import WikiError
from wikiagent.markdown.escape import printable

_NETWORK_SECONDS = 600
_UNFINISHED = {
    "MERGE_HEAD": "merge",
    "rebase-merge": "rebase",
    "rebase-apply": "rebase",
    "CHERRY_PICK_HEAD": "cherry-pick",
    "REVERT_HEAD": "revert",
}
# Set inside a git hook, where they would point at another index or repository.
_INHERITED = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX")


class Done(NamedTuple):
    ok: bool
    data: bytes
    complaint: str

    @property
    def text(self) -> str:
        return os.fsdecode(self.data).strip()

    @property
    def names(self) -> list[str]:
        """The output of a command that was given `-z`."""
        return [os.fsdecode(name) for name in self.data.split(b"\0") if name]


class Git:
    """Paths are relative to the vault."""

    def __init__(self, root: Path) -> None:
        self.root = root

    def attempt(self, *arguments: str, stdin: bytes = b"") -> Done:
        environment = {k: v for k, v in os.environ.items() if k not in _INHERITED}
        environment |= {"GIT_LITERAL_PATHSPECS": "1", "GIT_EDITOR": "true", "LC_ALL": "C"}
        if not os.isatty(0):
            environment["GIT_TERMINAL_PROMPT"] = "0"
        try:
            done = subprocess.run(
                ["git", *arguments],
                cwd=self.root,
                env=environment,
                input=stdin,
                capture_output=True,
                timeout=_NETWORK_SECONDS,
            )
        except FileNotFoundError:
            raise WikiError(
                "no-git", "git is not installed, or not on the PATH. Install it and try again."
            ) from None
        except subprocess.TimeoutExpired:
            return Done(False, b"", f"no answer in {_NETWORK_SECONDS} seconds")
        said = printable((done.stderr or done.stdout).decode(errors="replace")).split("\n")
        complaint = " ".join(" ".join(x for x in said if not x.startswith("hint:")).split())
        return Done(done.returncode == 0, done.stdout, complaint[:600].rstrip("."))

    def run(self, *arguments: str, stdin: bytes = b"") -> Done:
        done = self.attempt(*arguments, stdin=stdin)
        if not done.ok:
            raise WikiError(
                "git", f"git failed: {done.complaint}. See `git status` in {self.root}."
            )
        return done

    def folder(self) -> Path | None:
        """The `.git` folder, or None outside a repository."""
        done = self.attempt("rev-parse", "--absolute-git-dir")
        return Path(done.text) if done.ok else None

    def blob(self, revision: str, path: str) -> bytes | None:
        """A file as a checkout would write it. `:1`, `:2` and `:3` are the sides of a merge."""
        done = self.attempt("cat-file", "--filters", f"{revision}:./{path}")
        return done.data if done.ok else None

    def identity(self, actor: str) -> list[str]:
        """The options that let git commit where nobody has told it a name."""
        if self.attempt("var", "GIT_COMMITTER_IDENT").ok:
            return []
        return ["-c", f"user.name={actor}", "-c", "user.email=wiki@localhost"]

    def commit_only(self, paths: Iterable[str], message: str, actor: str) -> None:
        """Commits these files, but for ignored ones. Whatever else is staged stays staged."""
        wanted = set(paths)
        status = ("ls-files", "-z", "--modified", "--others", "--exclude-standard")
        changed = b"\0".join(os.fsencode(p) for p in {*self.run(*status).names} & wanted)
        if changed:
            listed = ("--pathspec-from-file=-", "--pathspec-file-nul")
            self.run("add", "--all", *listed, stdin=changed)
            self.run(*self.identity(actor), "commit", "-qm", message, *listed, stdin=changed)


def unfinished(folder: Path) -> str | None:
    """The git command that was begun in this `.git` folder and neither finished nor aborted."""
    return next((name for file, name in _UNFINISHED.items() if (folder / file).exists()), None)


def pattern(path: str) -> str:
    """The path as `.gitattributes` and `.gitignore` must spell it."""
    return "/" + re.sub(r"[*?\[\\]", r"\\\g<0>", path).replace(" ", "[[:space:]]")
