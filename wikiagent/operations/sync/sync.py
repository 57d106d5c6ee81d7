"""`sync`: commits, pulls, merges, regenerates and pushes."""

import json
import random
import time
import tomllib
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from wikiagent.catalog import reading
from wikiagent.catalog.change import Change, drafting
from wikiagent.claims import report
from wikiagent.claims.ledger import Ledger
from wikiagent.claims.roster import Roster
from wikiagent.errors import Refused, WikiError
from wikiagent.operations.sync import losses, renames, setup, twins
from wikiagent.operations.sync.outgoing import Outgoing
from wikiagent.operations.sync.remote import Remote, remote_of
from wikiagent.operations.sync.unmerged import settle
from wikiagent.text.encoding import decode
from wikiagent.vault import Vault, access, disk, log
from wikiagent.vault.git import Git, unfinished
from wikiagent.vault.settings import FORMAT, SETTINGS_FILE
from wikiagent.write import kept_local, land, lock_vault

_PUSH_ATTEMPTS = 8
_NOTE = "wiki-sync.json"
"""In the `.git` folder during a merge that sync began: its commit, and the clashes shown."""

# Pages are merged here afterwards, which spares a process for each. Meanwhile they hold both sides.
_MERGE = (
    "-c", f"merge.{setup.DRIVER}.driver=git merge-file -q %A %O %B; false",
    "-c", f"merge.{setup.DRIVER}.recursive=text",
    "-c", "merge.directoryRenames=false",
    "-c", "rerere.enabled=false",
    "merge", "--ff", "--no-commit", "--no-squash", "--no-overwrite-ignore", "-q",
    "--allow-unrelated-histories",
)  # fmt: skip


@dataclass(frozen=True, kw_only=True)
class Synced:
    vault: str
    remote: str
    committed: list[str]
    """Files that were changed here and not committed yet."""
    pulled: list[str]
    pushed: bool
    kept: list[str]
    """Files kept lest work be lost: changed on one side and deleted or replaced on the other."""
    clashes: list[str]
    """Files with two texts for a person to choose from. Until then nothing is pushed."""
    conflicts: int
    """Open conflicts between claims, as `status` counts them."""
    dry_run: bool = False
    withheld: int = 0
    """Files left out of git: private pages, and what rests on them."""
    private: int = 0
    """Private pages that git has, since `wiki.toml` does not say `push_private = false`."""


def sync(vault: Vault, *, dry_run: bool, allow_secret: bool = False) -> Synced:
    """Exchange changes with the remote or, in a dry run, report what would be exchanged."""
    git = Git(vault.root)
    folder = git.folder()
    # The repository around a vault may be a project, or a home folder, that never meant to hold it.
    belongs = (vault.root / ".git").exists() or git.attempt("ls-files", SETTINGS_FILE).text
    if not (folder and belongs and vault.initialised):
        raise WikiError(
            "no-repository", f"{vault.root} is not set up for git. Run `wiki init --git` there."
        )
    rights = access.rights(vault.settings, vault.actor)
    if rights and not rights.reads:
        raise Refused("denied", f"{vault.actor} is not in [access] in {SETTINGS_FILE}.")
    run = _Run(vault, git, folder, allow_secret)
    try:
        run.shown_clashes()
        remote = remote_of(git)
        pushed = run.preview(remote) if dry_run else run.exchange(remote)
    except WikiError as error:
        if error.code == "git" and rights and not rights.unrestricted:
            # git's own words may name any file.
            raise WikiError("git", f"git failed. See `git status` in {vault.root}.") from None
        raise

    with reading(run.vault) as view:
        # A file that is gone can no longer be judged, so only a reader of everything hears of it.
        restricted = view.hides(view.layout.log)
        committed, pulled, kept = (
            sorted(p for p in paths if view.exists(p) or not restricted)
            for paths in (run.committed, run.pulled, run.kept)
        )
        tracked = git.run("ls-files", "-z", "-co", "--exclude-standard").names
        private = set(kept_local.private_pages(view)).intersection(tracked)
        return Synced(
            vault=str(vault.root),
            remote=str(remote),
            committed=committed,
            pulled=pulled,
            pushed=pushed,
            kept=kept,
            clashes=["(withheld)" if view.hides(path) else path for path in run.clashes],
            conflicts=report.counts(Ledger(view)).conflicts,
            dry_run=dry_run,
            withheld=len(view.visible(run.withheld)),
            private=len(private) if view.settings.push_private else 0,
        )


@dataclass
class _Run:
    """One run of `sync`, and the files that it has dealt with so far."""

    vault: Vault
    git: Git
    folder: Path
    allow_secret: bool
    withheld: list[str] = field(default_factory=list)
    committed: set[str] = field(default_factory=set)
    pulled: set[str] = field(default_factory=set)
    kept: set[str] = field(default_factory=set)
    clashes: list[str] = field(default_factory=list)

    def shown_clashes(self) -> list[str] | None:
        """Return the clashes shown earlier if a merge of ours is open, or None if none is.

        Anyone else's unfinished merge or rebase is refused, and left to them.
        """
        if not (begun := unfinished(self.folder)):
            return None
        with suppress(OSError, ValueError, TypeError):
            theirs, shown = json.loads((self.folder / _NOTE).read_bytes())
            if begun == "merge" and theirs == self.git.run("rev-parse", "MERGE_HEAD").text:
                return list(shown)
        raise Refused(
            "merge-in-progress",
            f"A git {begun} is unfinished in {self.vault.root}. Run `wiki lint --fix`, `git add .` "
            f"and `git {begun} --continue`, or `git {begun} --abort`; then `wiki sync`.",
        )

    def preview(self, remote: Remote) -> bool:
        """Note what would be committed and pulled. Return False, since nothing is pushed."""
        self.committed = {*self.git.run("ls-files", "-z", "-mo", "--exclude-standard").names}
        self.clashes = self.shown_clashes() or []
        if theirs := remote.fetch():
            self.pulled = self._incoming(theirs)
        files = self._check_outgoing(theirs, remote)
        tracked = {*self.git.run("ls-files", "-z").names}
        self.withheld = kept_local.left_out(self.vault.root, files, tracked)
        self.committed.difference_update(self.withheld)
        return False

    def exchange(self, remote: Remote) -> bool:
        """Fetch, merge and push, again if someone pushed first. Return whether it pushed.

        The network is used outside the lock, so that it holds up no writer.
        """
        setup.register_driver(self.git)
        theirs = remote.fetch()
        for attempt in range(_PUSH_ATTEMPTS):
            with lock_vault(self.vault):
                self._commit_and_merge(theirs, remote)
            if self.clashes or self.git.run("rev-parse", "HEAD").text == theirs:
                return False
            if not (complaint := remote.push()):
                return True
            time.sleep(random.uniform(0, 0.1 * attempt))
            known, theirs = theirs, remote.fetch()
            if theirs == known and "lock" not in complaint:
                break
        raise Refused(
            "rejected",
            f"{remote} refused the push: {complaint}. Your work is committed here. "
            "Run `wiki sync` again once the remote will take it.",
        )

    def _commit_and_merge(self, theirs: str | None, remote: Remote) -> None:
        self._check_outgoing(theirs, remote)
        if (shown := self.shown_clashes()) is not None:
            self._finish_merge(shown, remote)
            if self.clashes:
                return
        self._commit()
        if theirs and not self.git.attempt("merge-base", "--is-ancestor", theirs, "HEAD").ok:
            self._check_remote(theirs, remote)
            self.pulled |= self._incoming(theirs)
            self._merge(theirs, remote)
        if not self.clashes and self._tidy({}):
            setup.commit_everything(self.git, self.vault.actor, "sync: regenerate")

    def _check_outgoing(self, theirs: str | None, remote: Remote) -> kept_local.Withheld:
        """Refuse what must not be pushed, and return the files to be left out."""
        with reading(self.vault) as view:
            files = kept_local.withheld(view.whole)
            Outgoing(view, remote, theirs).check(files, allow_secret=self.allow_secret)
        return files

    def _withhold(self, change: Change) -> None:
        """Keep private files out of git, and have the log tell other clones which records are."""
        view = change.view.whole
        self.withheld = kept_local.exclude(self.git, kept_local.withheld(view))
        if not (paths := set(self.withheld)):
            return
        roster = Roster(view)
        ids = {id for id, path in view.values("sealed") if path in paths}
        if untold := sorted(id for id in ids if not roster.is_withheld(id)):
            told = {"withheld": untold}
            land(
                change, "sync", "withhold", facts=told, undoable=False, always=True, permitted=True
            )

    def _commit(self) -> None:
        with drafting(self.vault, dry_run=False) as change:
            losses.require_none(change.view, self.git)
            setup.write_rules(change)
        with drafting(self.vault, dry_run=False) as change:
            self._withhold(change)
        message = f"sync: changes by {self.vault.actor}"
        self.committed.update(setup.commit_everything(self.git, self.vault.actor, message))

    def _merge(self, theirs: str, remote: Remote) -> None:
        if in_the_way := self._in_the_way(theirs):
            with drafting(self.vault, dry_run=False) as change:
                twins.make_way(change, in_the_way)
                land(change, "sync", "rename private files", undoable=False, permitted=True)
            self._commit()
        if name_collisions := twins.name_collisions(self.vault, self.git, theirs):
            with drafting(self.vault, dry_run=False) as change:
                twins.rename_ours(change, name_collisions)
                land(change, "sync", "rename sources", undoable=False, permitted=True)
            self._commit()
        (self.folder / _NOTE).write_text(json.dumps([theirs, []]), encoding="ascii")
        done = self.git.attempt(*self.git.identity(self.vault.actor), *_MERGE, theirs)
        if unfinished(self.folder):
            self._finish_merge([], remote)
        elif not done.ok:
            raise WikiError(
                "git",
                f"{remote} cannot be merged: {done.complaint}. Your work is committed here. "
                "Commit or move those files, and run `wiki sync` again.",
            )

    def _in_the_way(self, theirs: str) -> list[str]:
        """Return the files left out of git whose paths the other side has given to others."""
        wanted = {*self.git.run("ls-tree", "-r", "--name-only", "-z", theirs).names}
        paths = sorted(wanted.intersection(self._incoming(theirs), self.withheld))
        same = {p for p in paths if self.git.blob(theirs, p) == disk.read(self.vault.root, p)}
        if same:
            # Tracked on both sides, the same bytes merge as one file.
            self.git.run("add", "--force", "--", *sorted(same))
            setup.commit_everything(self.git, self.vault.actor, "sync: share what the remote has")
        return [path for path in paths if path not in same]

    def _finish_merge(self, shown: list[str], remote: Remote) -> None:
        """Settle the open merge, and commit it unless a clash is left for a person."""
        self.clashes, kept = settle(self.vault, self.git, shown)
        self.kept.update(kept)
        theirs = self.git.run("rev-parse", "MERGE_HEAD").text
        (self.folder / _NOTE).write_text(json.dumps([theirs, self.clashes]), encoding="ascii")
        if not self.clashes:
            self._tidy(renames.removed_files(self.git))
            self.git.run("add", "--all", ".")
            self.git.run(
                *self.git.identity(self.vault.actor), "commit", "-qm", f"sync: merge {remote}"
            )
            (self.folder / _NOTE).unlink()

    def _tidy(self, gone: dict[str, str]) -> bool:
        """Repair links, join duplicate sources and regenerate. Return whether a file changed."""
        self.vault = Vault(self.vault.root, self.vault.actor)
        with drafting(self.vault, dry_run=False) as change:
            renames.repair_links(change, gone)
            twins.join_duplicates(change, self.pulled)
            text = change.view.whole.text(change.layout.log) or ""
            if '"purges":' in text:
                # A union brings back the other side's copy of an entry that was purged.
                purged = {op for e in log.entries(text) for op in e.facts.get("purges", ())}
                change.write(change.layout.log, log.redact(text, purged))
            written = land(
                change, "sync", "regenerate", undoable=False, refresh=True, permitted=True
            )
        return written.op is not None

    def _incoming(self, theirs: str) -> set[str]:
        """Return the files that the commit `theirs` would change here."""
        listing = ("--name-only", "-z")
        done = self.git.attempt("diff", *listing, "--relative", "--no-renames", f"HEAD...{theirs}")
        return {*(done if done.ok else self.git.run("ls-tree", "-r", *listing, theirs)).names}

    def _check_remote(self, theirs: str, remote: Remote) -> None:
        """Refuse a remote that holds no wiki, or a vault of a newer format."""
        settings = self.git.blob(theirs, SETTINGS_FILE)
        if settings is None and not self.git.attempt("merge-base", "HEAD", theirs).ok:
            raise WikiError(
                "unrelated",
                f"{remote} holds no wiki, and shares no history with this one. If it is the right "
                f"place, run `git merge --allow-unrelated-histories {remote}`, and `wiki sync`.",
            )
        version = FORMAT
        with suppress(WikiError, tomllib.TOMLDecodeError):
            version = tomllib.loads(decode(settings or b"")).get("format", FORMAT)
        if isinstance(version, int) and version > FORMAT:
            raise WikiError(
                "newer-format",
                f"The vault in {remote} has format {version}, and this wikiagent reads format "
                f"{FORMAT}. Upgrade wikiagent and sync again; your work is committed here.",
            )
