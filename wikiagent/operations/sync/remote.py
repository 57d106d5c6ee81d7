"""The branch that a vault is shared through."""

from typing import NamedTuple

from wikiagent.errors import WikiError
from wikiagent.vault.git import Git


class Remote(NamedTuple):
    git: Git
    name: str
    branch: str
    tracked: bool

    def __str__(self) -> str:
        return f"{self.name}/{self.branch}"

    def fetch(self) -> str | None:
        """Fetch the remote branch and return its commit, or None while there is no such branch."""
        copy = f"refs/remotes/{self}"
        done = self.git.attempt("fetch", "-q", "--", self.name, f"+refs/heads/{self.branch}:{copy}")
        if done.ok:
            return self.git.run("rev-parse", copy).text
        if "couldn't find remote ref" in done.complaint:
            return None
        raise WikiError(
            "remote",
            f"{self.name} cannot be reached: {done.complaint}. Your work is safe here. "
            "Check `git remote -v` and your connection, and run `wiki sync` again.",
        )

    def push(self) -> str | None:
        """Push this branch. Return None, or why the remote refused it."""
        track = () if self.tracked else ("--set-upstream",)
        done = self.git.attempt(
            "push", "-q", *track, "--", self.name, f"HEAD:refs/heads/{self.branch}"
        )
        return None if done.ok else done.complaint


def remote_of(git: Git) -> Remote:
    """The upstream branch, or else the branch of the same name on the only or usual remote."""
    head = git.attempt("symbolic-ref", "-q", "--short", "HEAD")
    if not head.ok:
        raise WikiError(
            "no-branch",
            f"{git.root} is on no branch. Run `git switch BRANCH`, or `git switch -c BRANCH` "
            "to keep commits made here, and then `wiki sync`.",
        )
    names = git.run("remote").text.split()
    name = git.attempt("config", f"branch.{head.text}.remote").text
    upstream = git.attempt("config", f"branch.{head.text}.merge").text
    if name in names and upstream:
        return Remote(git, name, upstream.removeprefix("refs/heads/"), True)
    if "origin" in names or len(names) == 1:
        return Remote(git, "origin" if "origin" in names else names[0], head.text, False)
    how = f"git push -u REMOTE {head.text}" if names else "git remote add origin URL"
    raise WikiError(
        "no-remote", f"{git.root} has no remote to sync with. Run `{how}`, and then `wiki sync`."
    )
