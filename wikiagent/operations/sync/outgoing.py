"""Refuses to commit or push a credential, or words that must stay on this machine."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress

from wikiagent.catalog.privacy import page_privacy
from wikiagent.catalog.view import View
from wikiagent.errors import Refused, WikiError
from wikiagent.markdown import frontmatter
from wikiagent.operations.sync.remote import Remote
from wikiagent.sources.credentials import credential_in
from wikiagent.text.encoding import decode
from wikiagent.text.secrets import find_secrets
from wikiagent.vault import disk
from wikiagent.vault.git import Git
from wikiagent.write import kept_local

_NAMED = 5
_BATCH = 50


class Outgoing:
    """What this clone has and the remote has not: changed files, and commits."""

    def __init__(self, view: View, remote: Remote, theirs: str | None) -> None:
        self._view, self._remote, self._theirs = view, remote, theirs
        self._git: Git = remote.git

    def check(self, files: kept_local.Withheld, *, allow_secret: bool) -> None:
        """Raise `Refused` if something must not be pushed."""
        git, whole = self._git, self._view.whole
        tracked = set(git.run("ls-files", "-z").names)
        changed = {*git.run("ls-files", "-z", "-mo", "--exclude-standard").names}
        changed.update(git.run("diff", "--cached", "--name-only", "--relative", "-z").names)
        changed -= {*kept_local.left_out(git.root, files, tracked)}
        blobs = self._unpushed_blobs()

        if committed := {*files.private.intersection(blobs.values()), *self._gone_private(blobs)}:
            raise self._refusal(
                "private", "a private file is in a commit", committed, self._uncommit()
            )
        quoting = kept_local.quoting(whole, files.private) if files.private else {}
        if quotes := [
            path
            for path in quoting.keys() & {*changed, *blobs.values()}
            if not all(map(self._published(path).decode(errors="replace").count, quoting[path]))
        ]:
            step = "Move those lines to a private page, or give this one `private: true`."
            raise self._refusal("private", "a shared page quotes a private source", quotes, step)
        if allow_secret:
            return
        waiver = "If it is no credential, pass --allow-secret."
        if found := list(self._credentials(self._files(changed))):
            step = f"Take it out and revoke it. {waiver}"
            raise self._refusal("secret", "a file holds a credential", found, step)
        if found := list(self._credentials(self._contents(blobs))):
            step = f"{self._uncommit()} {waiver}"
            raise self._refusal("secret", "a credential is in a commit", found, step)

    def _unpushed_blobs(self) -> dict[str, str]:
        """Map each version of a vault's file in the commits to be pushed to its path."""
        if not self._git.attempt("rev-parse", "-q", "--verify", "HEAD").ok:
            return {}
        shape = ("--format=", "--raw", "-z", "--no-abbrev", "--no-renames", "--relative", "--root")
        span = ("HEAD", f"^{self._theirs}") if self._theirs else ("HEAD",)
        # With -c, a merge shows only what is in neither parent.
        rows = iter(self._git.run("log", "-c", *shape, *span, "--").names)
        found = {}
        for row in (row for row in rows if row.lstrip().startswith(":")):
            path, (*facts, blob, _) = next(rows), row.split()
            if blob.strip("0") and "160000" not in facts:
                found[blob] = path
        return found

    def _gone_private(self, blobs: dict[str, str]) -> Iterator[str]:
        """Yield the private pages in these commits that have since been moved or deleted."""
        whole = self._view.whole
        pages = {id: path for id, path in blobs.items() if whole.layout.kind(path) == "page"}
        gone = {id: path for id, path in pages.items() if not whole.exists(path)}
        for path, data in () if whole.settings.push_private else self._contents(gone):
            with suppress(WikiError):
                text = decode(data)
                if page_privacy(whole.settings, text, frontmatter.read(text)) == "private":
                    yield path

    def _files(self, paths: Iterable[str]) -> Iterator[tuple[str, bytes]]:
        for path in sorted(paths):
            # Git keeps only the name that a symbolic link holds.
            if not os.path.islink(self._git.root / path):
                with suppress(OSError, WikiError):
                    yield path, disk.read(self._git.root, path) or b""

    def _contents(self, blobs: dict[str, str]) -> Iterator[tuple[str, bytes]]:
        ids = list(blobs)
        for first in range(0, len(ids), _BATCH):
            batch = ids[first : first + _BATCH]
            data = self._git.run("cat-file", "--batch", stdin="\n".join(batch).encode()).data
            at = 0
            for id in batch:
                start = data.index(b"\n", at) + 1
                at = start + int(data[at:start].split()[-1]) + 1
                yield blobs[id], data[start : at - 1]

    def _credentials(self, files: Iterable[tuple[str, bytes]]) -> Iterator[tuple[str, str]]:
        """Yield the path and the place of each credential that the remote's file does not hold."""
        for path, data in files:
            if credential_in(data) and data != (old := self._published(path)):
                for secret in find_secrets(old.decode("latin-1")):
                    data = data.replace(old[secret.start : secret.end], b"")
                if where := credential_in(data):
                    yield path, where

    def _published(self, path: str) -> bytes:
        return (self._theirs and self._git.blob(self._theirs, path)) or b""

    def _uncommit(self) -> str:
        base = self._theirs and self._git.attempt("merge-base", "HEAD", self._theirs).text
        command = f"git reset --soft {base[:12]}" if base else "git update-ref -d HEAD"
        return f"`{command}` takes back the unpushed commits and keeps every file; then sync again."

    def _refusal(
        self, code: str, cause: str, found: Iterable[str | tuple[str, str]], step: str
    ) -> Refused:
        places = sorted({(each, "") if isinstance(each, str) else each for each in found})
        names = [
            "(withheld)" if self._view.hides(path) else path + (where and f" ({where})")
            for path, where in places[:_NAMED]
        ]
        more = f" and {len(places) - _NAMED} more" if places[_NAMED:] else ""
        return Refused(
            code,
            f"Nothing was pushed to {self._remote}, as {cause}: {', '.join(names)}{more}. {step}",
        )
