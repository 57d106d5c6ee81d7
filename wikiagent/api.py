"""`Wiki`, the public Python interface. Each command is one of its methods.

A method imports its operation only when called. Dates are text: `2026`, `2026-03`, `2026-03-04`
or a time.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypedDict, Unpack

from wikiagent.errors import WikiError
from wikiagent.operations.retry import operation
from wikiagent.paths import real_path
from wikiagent.vault import Vault
from wikiagent.vault.locate import locate

if TYPE_CHECKING:
    from wikiagent.claims.report import Current
    from wikiagent.operations.claims.batch import ClaimBatch
    from wikiagent.operations.claims.claim import Claimed
    from wikiagent.operations.claims.current import Conflicts, History, InForce
    from wikiagent.operations.claims.queue import Waiting
    from wikiagent.operations.claims.relate import Related
    from wikiagent.operations.claims.verdicts import Ruled
    from wikiagent.operations.export import Exported
    from wikiagent.operations.gaps.gap import Gaps
    from wikiagent.operations.graph import LinkGraph
    from wikiagent.operations.ingest.apply import Applied
    from wikiagent.operations.ingest.gather import Gathered
    from wikiagent.operations.ingest.outcome import Ingested
    from wikiagent.operations.ingest.reconcile.verdicts import Reconciled
    from wikiagent.operations.ingest.reconcile.work_list import WorkList
    from wikiagent.operations.init import Started
    from wikiagent.operations.lint.check import LintReport
    from wikiagent.operations.lint.fix import Accepted, Fixed
    from wikiagent.operations.log import Activity
    from wikiagent.operations.memory.remember import Memories, Remembered
    from wikiagent.operations.memory.wrap import Handoff, Wrapped
    from wikiagent.operations.pages.merge import Merged
    from wikiagent.operations.pages.move import Moved
    from wikiagent.operations.pages.remove import Removed
    from wikiagent.operations.pages.save import Saved
    from wikiagent.operations.pages.show import Shown
    from wikiagent.operations.query.embed import Embedded
    from wikiagent.operations.query.query import Answered
    from wikiagent.operations.query.search import SearchResults
    from wikiagent.operations.query.timeline import Timeline
    from wikiagent.operations.status import Status
    from wikiagent.operations.sync.sync import Synced
    from wikiagent.operations.undo import Undone
    from wikiagent.vault import Vault


class SearchOptions(TypedDict, total=False):
    limit: int
    types: Sequence[str]
    tags: Sequence[str]
    scope: str | None
    since: str | None
    until: str | None
    states: Sequence[str]
    semantic: bool | None


class Wiki:
    """A vault, as one actor uses it. Get one from `Wiki.open`, or make one with `Wiki.init`.

    It holds no state but the path and the actor: every call sees the files as they are then.
    A failure raises `WikiError`, or `Refused` where a guard stopped a sound request.
    """

    def __init__(self, root: Path, actor: str | None = None) -> None:
        self.root = root
        self._actor = actor

    @classmethod
    def open(cls, path: str | os.PathLike[str] | None = None, *, actor: str | None = None) -> Self:
        """Opens the vault at `path`, or with none the one that the `wiki` command would use."""
        return cls(locate(path), actor)

    def __repr__(self) -> str:
        return f"Wiki.open({str(self.root)!r})"

    def _vault(self) -> Vault:
        return Vault(self.root, self._actor)

    @staticmethod
    @operation
    def init(
        path: str | os.PathLike[str] = ".",
        *,
        languages: Sequence[str] = (),
        pages: str | None = None,
        raw: str | None = None,
        index: str | None = None,
        log: str | None = None,
        git: bool = False,
        actor: str | None = None,
        dry_run: bool = False,
    ) -> Started:
        """Makes a vault at `path`, or adopts the notes there. It overwrites no page.

        In an existing vault, `languages` replaces those in its settings.
        `pages`, `raw`, `index` and `log` are paths inside it, for a layout that is ambiguous.
        `git` also prepares the vault for `sync`, making a repository if it is in none.
        """
        from wikiagent.operations.init import init

        root = Path(real_path(os.path.expanduser(path)))
        given = {"pages": pages, "raw": raw, "index": index, "log": log}
        layout = {key: value for key, value in given.items() if value is not None}
        start = partial(init, root, languages=languages, layout=layout, actor=actor)
        if not git:
            return start(dry_run=dry_run)

        from wikiagent.operations.sync.setup import require_git, set_up_git

        require_git()
        started = start(dry_run=dry_run)
        changed = set_up_git(Vault(root, actor), dry_run=dry_run)
        return replace(started, changed=sorted({*started.changed, *changed}), git=True)

    @operation
    def ingest(
        self,
        *inputs: str | os.PathLike[str] | bytes,
        title: str | None = None,
        date: str | None = None,
        scope: str | None = None,
        tags: Sequence[str] = (),
        private: bool = False,
        replaces: str | None = None,
        new: bool = False,
        text: str | None = None,
        encoding: str | None = None,
        model: str | None = None,
        brief: bool = False,
        part: int = 1,
        size: int | None = None,
        redo: bool = False,
        refresh: bool = False,
        reread: bool = False,
        trust_status: bool = False,
        allow_secret: bool = False,
        dry_run: bool = False,
        progress: Callable[[int, int, str], None] | None = None,
    ) -> Ingested:
        """Adds files, folders, URLs or bytes; with none, whatever waits in the raw folder.

        With `brief`, one source is filed and no planner runs: the result's `brief` is for
        whoever will write the plan. `text` is a transcript, for a scan or an image.
        `encoding` is that of text which is not UTF-8, in place of a guess. `date` is when the
        sources were written; a dated heading or message in one still dates its own text.
        `reread` replaces the stored text of known sources; with no input, of the outdated ones.
        """
        from wikiagent.operations.ingest.outcome import Options
        from wikiagent.operations.ingest.plan.brief import BRIEF_CHARS
        from wikiagent.operations.ingest.run import ingest
        from wikiagent.sources.add import Filing

        options = Options(
            Filing(title, scope, tags, private, replaces, new, date),
            transcript=text,
            encoding=encoding,
            model=model,
            brief=(part, size or BRIEF_CHARS) if brief else None,
            redo=redo,
            refresh=refresh,
            trust_status=trust_status,
            allow_secret=allow_secret,
            dry_run=dry_run,
        )
        names = [each if isinstance(each, bytes) else os.fspath(each) for each in inputs]
        if reread:
            from wikiagent.operations.ingest.reread import reread as read_again

            return read_again(self._vault(), names, options, progress)
        return ingest(self._vault(), names, options, progress)

    @operation
    def apply(
        self, plan: str | dict[str, Any], *, allow_secret: bool = False, dry_run: bool = False
    ) -> Applied:
        """Checks a plan, given as JSON or a dict, and lands it. A refusal lists its `faults`."""
        from wikiagent.operations.ingest.apply import apply

        return apply(self._vault(), plan, allow_secret=allow_secret, dry_run=dry_run)

    @staticmethod
    def plan_schema() -> dict[str, Any]:
        """The JSON Schema of what `apply` takes."""
        from wikiagent.operations.ingest.plan.schema import schema

        return schema()

    @operation
    def reconcile(
        self,
        source: str | None = None,
        *,
        question: str | None = None,
        scope: str | None = None,
        limit: int = 10,
    ) -> WorkList:
        """Lists passages that may replace or contradict others, the most valuable first."""
        from wikiagent.operations.ingest.reconcile.work_list import work_list

        return work_list(self._vault(), source, question, scope or "", limit)

    @operation
    def judge(
        self,
        verdicts: str | dict[str, Any],
        *,
        by_person: bool = False,
        allow_secret: bool = False,
        dry_run: bool = False,
    ) -> Reconciled:
        """Records verdicts on `reconcile`'s items. A refusal lists its `faults`.

        One that replaces a claim in force is only proposed, unless it is given `by_person`.
        """
        from wikiagent.operations.ingest.reconcile.verdicts import apply_verdicts

        return apply_verdicts(
            self._vault(), verdicts, by_person=by_person, allow_secret=allow_secret, dry_run=dry_run
        )

    @operation
    def judge_by(
        self,
        model: str,
        source: str | None = None,
        *,
        question: str | None = None,
        scope: str | None = None,
        limit: int = 10,
        dry_run: bool = False,
    ) -> Reconciled:
        """Has a model judge what `reconcile` lists, and records its verdicts as one operation."""
        from wikiagent.models import open_model
        from wikiagent.operations.ingest.reconcile.model import judge_by

        judge = open_model(model)
        work = self.reconcile(source, question=question, scope=scope, limit=limit)
        return judge_by(self._vault(), judge, work, dry_run=dry_run)

    @operation
    def gaps(
        self,
        *,
        kinds: Sequence[str] = (),
        scope: str | None = None,
        limit: int = 10,
        model: str | None = None,
        budget: int | None = None,
    ) -> Gaps:
        """Ranks what to do next. A `limit` of 0 gives all.

        With `model`, it closes that many gaps, and starts no step once `budget` tokens are spent.
        """
        if model:
            from wikiagent.operations.gaps.work import work_down

            return work_down(self._vault(), model, kinds, scope or "", limit, budget)
        if budget is not None:
            raise WikiError("usage", "--budget limits what a model spends. Give --model too.")
        from wikiagent.operations.gaps.ranking import gaps

        return gaps(self._vault(), kinds, scope or "", limit)

    @operation
    def gather(
        self,
        name: str,
        *,
        type: str | None = None,
        aliases: Sequence[str] = (),
        scope: str | None = None,
        private: bool = False,
        dry_run: bool = False,
    ) -> Gathered:
        """Makes or extends a page with what every source says of `name`."""
        from wikiagent.operations.ingest.gather import gather

        return gather(
            self._vault(),
            name,
            type=type,
            aliases=list(aliases),
            scope=scope,
            private=private,
            dry_run=dry_run,
        )

    def search(self, text: str, **options: Unpack[SearchOptions]) -> SearchResults:
        """Finds the best pages and sources, one passage of each. Options: `search_batch`."""
        if not text.strip():
            raise WikiError("usage", "There is nothing to search for.")
        return self.search_batch([text], **options)[0]

    @operation
    def search_batch(
        self,
        texts: Sequence[str],
        *,
        limit: int = 10,
        types: Sequence[str] = (),
        tags: Sequence[str] = (),
        scope: str | None = None,
        since: str | None = None,
        until: str | None = None,
        states: Sequence[str] = (),
        semantic: bool | None = None,
    ) -> list[SearchResults]:
        """Runs many searches on one state of the vault. `semantic` overrides the settings."""
        from wikiagent.operations.query.search import search
        from wikiagent.search.filters import Filters

        filters = Filters(types, tags, scope, since, until, states)
        return search(self._vault(), texts, filters, limit, semantic)

    @operation
    def timeline(
        self,
        subject: str | None = None,
        *,
        since: str | None = None,
        until: str | None = None,
        scope: str | None = None,
        limit: int = 30,
    ) -> Timeline:
        """Lists the newest dated statements and claims about a subject, or about any, in order."""
        from wikiagent.operations.query.timeline import timeline

        return timeline(self._vault(), subject or "", since, until, scope, limit)

    @operation
    def query(
        self,
        question: str,
        *,
        scope: str | None = None,
        limit: int | None = None,
        budget: int | None = None,
        semantic: bool | None = None,
        as_of: str | None = None,
        project: str = "",
        model: str | None = None,
        save: bool = False,
        dry_run: bool = False,
    ) -> Answered:
        """Answers with what holds now and the best passages, cited, in about `budget` tokens."""
        from wikiagent.operations.query.answer import Question
        from wikiagent.operations.query.query import query

        asked = Question(question, scope, limit, budget, semantic, as_of, project)
        return query(self._vault(), asked, model=model, save=save, dry_run=dry_run)

    @operation
    def embed(self, *, progress: Callable[[int, int, str], None] | None = None) -> Embedded:
        """Prepares for searching by meaning. It downloads the model once, and can be resumed."""
        from wikiagent.operations.query.embed import embed

        return embed(self._vault(), progress)

    @operation
    def save(
        self,
        text: str,
        *,
        to: str,
        type: str | None = None,
        section: str | None = None,
        replace: bool = False,
        summary: str | None = None,
        tags: Sequence[str] = (),
        scope: str | None = None,
        private: bool = False,
        allow_secret: bool = False,
        dry_run: bool = False,
    ) -> Saved:
        """Adds Markdown to the page `to`, which is made if there is none.

        With `replace`, it renews the `section`. What a person wrote there stays.
        """
        from wikiagent.operations.pages.save import Note, save

        note = Note(text, to, type, section, summary, tags, scope, private, replace)
        return save(self._vault(), note, allow_secret=allow_secret, dry_run=dry_run)

    @operation
    def show(self, page: str) -> Shown:
        """Returns a page by path, name, title or alias, with its state and backlinks."""
        from wikiagent.operations.pages.show import show

        return show(self._vault(), page)

    @operation
    def log(self, *, limit: int = 20, verb: str | None = None, by: str | None = None) -> Activity:
        """Lists log entries, newest first. A `limit` of 0 gives them all."""
        from wikiagent.operations.log import activity

        return activity(self._vault(), limit=limit, verb=verb, by=by)

    @operation
    def status(self) -> Status:
        """Reports pages by type, recent activity, and what waits."""
        from wikiagent.operations.status import status

        return status(self._vault())

    @operation
    def claim(
        self,
        key: str,
        value: str = "",
        *,
        decision: bool = False,
        scope: str = "",
        source: str | os.PathLike[str] | None = None,
        quote: str = "",
        reason: str = "",
        valid_from: str | None = None,
        valid_until: str | None = None,
        proposed: bool = False,
        about: Sequence[str] = (),
        depends_on: Sequence[str] = (),
        supersedes: Sequence[str] = (),
        expect: str | None = None,
        was: str | Sequence[str] | None = None,
        corrects: bool = False,
        add: Sequence[str] = (),
        drop: Sequence[str] = (),
        said_by: str = "",
        allow_secret: bool = False,
        dry_run: bool = False,
    ) -> Claimed:
        """Records a fact or a decision. `source` is a source's page, or a file to ingest first.

        With `was` it replaces what holds, or raises `Refused` if that has another value. `add` and
        `drop` change a set, and take the place of `value`.
        """
        from wikiagent.claims.draft import ClaimDraft
        from wikiagent.operations.claims.claim import claim

        draft = ClaimDraft(
            key,
            value,
            scope=scope,
            decision=decision,
            source=None if source is None else os.fspath(source),
            quote=quote,
            reason=reason,
            valid_from=valid_from,
            valid_until=valid_until,
            about=_listed(about),
            depends_on=_listed(depends_on),
            supersedes=_listed(supersedes),
            expect=expect,
            proposed=proposed,
            was=() if was is None else _listed(was),
            corrects=corrects,
            add=_listed(add),
            drop=_listed(drop),
            said_by=said_by,
        )
        return claim(self._vault(), draft, allow_secret=allow_secret, dry_run=dry_run)

    def claim_batch(
        self,
        rows: str | Iterable[Mapping[str, Any]],
        *,
        allow_secret: bool = False,
        dry_run: bool = False,
    ) -> ClaimBatch:
        """Records JSON Lines, or the same objects, in one transaction."""
        from wikiagent.operations.claims.batch import batch

        # An operation may be run again, and an iterator can be read only once.
        rows = rows if isinstance(rows, str) else list(rows)
        return operation(batch)(self._vault(), rows, allow_secret=allow_secret, dry_run=dry_run)

    @operation
    def current(
        self, key: str, *, scope: str = "", as_of: str | None = None, known_at: str | None = None
    ) -> Current:
        """Returns what holds for a key: now, `as_of` a date, or as it was `known_at` one."""
        from wikiagent.operations.claims.current import current

        return current(self._vault(), key, scope, as_of, known_at)

    @operation
    def in_force(
        self,
        pattern: str | None = None,
        *,
        scope: str | None = None,
        as_of: str | None = None,
        known_at: str | None = None,
    ) -> InForce:
        """Returns `current` for every key, or those like `*/limit`: in one scope, or in all."""
        from wikiagent.operations.claims.current import in_force

        return in_force(self._vault(), pattern, scope, as_of, known_at)

    @operation
    def history(self, key: str, *, scope: str | None = None) -> History:
        """Lists every claim about a key, oldest first: in one scope, or in all."""
        from wikiagent.operations.claims.current import history

        return history(self._vault(), key, scope)

    @operation
    def conflicts(self) -> Conflicts:
        """Lists the open conflicts, between claims and between whole pages."""
        from wikiagent.operations.claims.current import conflicts

        return conflicts(self._vault())

    @operation
    def resolve(
        self,
        key: str,
        *,
        keep: str,
        reason: str,
        scope: str | None = None,
        expect: str | None = None,
        dry_run: bool = False,
    ) -> Claimed:
        """Settles a conflict in favour of the claim whose id is `keep`."""
        from wikiagent.operations.claims.resolve import resolve

        vault = self._vault()
        return resolve(
            vault, key, keep=keep, reason=reason, scope=scope, expect=expect, dry_run=dry_run
        )

    @operation
    def proposals(self) -> Waiting:
        """Lists what `accept` can settle: proposed claims and relations, and claims in review."""
        from wikiagent.operations.claims.queue import proposals

        return proposals(self._vault())

    @operation
    def accept(
        self, ids: Sequence[str] | None, *, reason: str = "", dry_run: bool = False
    ) -> Ruled:
        """Accepts proposals, or confirms claims under review. None means every proposal."""
        from wikiagent.operations.claims.verdicts import rule_on

        ids = None if ids is None else _listed(ids)
        return rule_on(self._vault(), "accepts", ids, reason=reason, dry_run=dry_run)

    @operation
    def reject(
        self, ids: Sequence[str] | None, *, reason: str = "", dry_run: bool = False
    ) -> Ruled:
        """Rejects proposals. None means all of them."""
        from wikiagent.operations.claims.verdicts import rule_on

        ids = None if ids is None else _listed(ids)
        return rule_on(self._vault(), "rejects", ids, reason=reason, dry_run=dry_run)

    @operation
    def retract(
        self, id: str, *, restore: bool | None = None, reason: str = "", dry_run: bool = False
    ) -> Ruled:
        """Says that a claim was never true. `restore` is whether what it replaced holds again."""
        from wikiagent.operations.claims.verdicts import retract

        return retract(self._vault(), id, restore=restore, reason=reason, dry_run=dry_run)

    @operation
    def supersede(
        self, old: str, new: str, *, proposed: bool = False, reason: str = "", dry_run: bool = False
    ) -> Related:
        """Records that one page, source or claim replaces another."""
        from wikiagent.operations.claims.relate import relate

        vault = self._vault()
        return relate(
            vault, new, "supersedes", old, proposed=proposed, reason=reason, dry_run=dry_run
        )

    @operation
    def contradict(
        self, a: str, b: str, *, proposed: bool = False, reason: str = "", dry_run: bool = False
    ) -> Related:
        """Records that two pages, sources or claims disagree. Neither wins."""
        from wikiagent.operations.claims.relate import relate

        vault = self._vault()
        return relate(vault, a, "contradicts", b, proposed=proposed, reason=reason, dry_run=dry_run)

    @operation
    def lint(
        self, *, rules: Collection[str] = (), baseline: bool = True, suggest: bool = False
    ) -> LintReport:
        """What is wrong in the vault, by every rule that is on or by those in `rules`.

        Without `baseline`, findings that the baseline holds are listed too. With `suggest`, each
        orphan comes with the places that mention it, which takes a reading of every page.
        """
        from wikiagent.operations.lint.check import lint

        return lint(self._vault(), rules=rules, baseline=baseline, suggest=suggest)

    @operation
    def fix(
        self, *, rules: Collection[str] = (), baseline: bool = True, dry_run: bool = False
    ) -> Fixed:
        """Makes the repairs that have one right answer, as one operation, and lints the result."""
        from wikiagent.operations.lint.fix import fix
        from wikiagent.operations.sync import twins

        more = [twins.repair]
        return fix(self._vault(), rules=rules, baseline=baseline, dry_run=dry_run, more=more)

    @operation
    def update_baseline(self, *, dry_run: bool = False) -> Accepted:
        """Accepts today's findings, so that `lint` reports only new ones."""
        from wikiagent.operations.lint.fix import keep_baseline

        return keep_baseline(self._vault(), dry_run=dry_run)

    @operation
    def dismiss(self, *ids: str, dry_run: bool = False) -> Accepted:
        """Silences these warnings for good."""
        from wikiagent.operations.lint.fix import dismiss

        return dismiss(self._vault(), ids, dry_run=dry_run)

    @operation
    def mv(self, old: str, new: str, *, dry_run: bool = False) -> Moved:
        """Renames or moves a page or an attachment, and rewrites every link to it."""
        from wikiagent.operations.pages.move import move

        return move(self._vault(), old, new, dry_run=dry_run)

    @operation
    def merge(self, page: str, into: str, *, dry_run: bool = False) -> Merged:
        """Joins `page` to `into`, which keeps both texts and takes over its links and its name."""
        from wikiagent.operations.pages.merge import merge

        return merge(self._vault(), page, into, dry_run=dry_run)

    @operation
    def remove(
        self, page: str | Sequence[str], *, purge: bool = False, dry_run: bool = False
    ) -> Removed:
        """Takes out pages, or sources with the lines and claims that rest only on them.

        `purge` also clears every copy that wiki keeps, and cannot be undone.
        """
        from wikiagent.operations.pages.remove import remove

        names = [page] if isinstance(page, str) else page
        return remove(self._vault(), names, purge=purge, dry_run=dry_run)

    @operation
    def undo(self, op: str | None = None, *, dry_run: bool = False) -> Undone:
        """Reverses this actor's last operation, or the one with the id `op`."""
        from wikiagent.operations.undo import undo

        return undo(self._vault(), op, dry_run=dry_run)

    @operation
    def wrap(
        self,
        note: str,
        *,
        feature: str | None = None,
        allow_secret: bool = False,
        dry_run: bool = False,
    ) -> Wrapped:
        """Leaves a Markdown note for the next conversation in the working folder's project."""
        from wikiagent.operations.memory.wrap import wrap

        vault = self._own_vault(dry_run)
        return wrap(vault, note, feature=feature, allow_secret=allow_secret, dry_run=dry_run)

    @operation
    def handoff(self, number: int | None = None) -> Handoff:
        """Lists this project's handoffs, with the text of the latest or of that `number`."""
        from wikiagent.operations.memory.wrap import handoff

        return handoff(self._vault(), number)

    @operation
    def remember(
        self, key: str, text: str, *, kind: str = "preference", dry_run: bool = False
    ) -> Remembered:
        """Keeps a `preference`, a rule of `manner`, or a habit for the `profile`."""
        from wikiagent.operations.memory.remember import remember

        return remember(self._own_vault(dry_run), key, text, kind=kind, dry_run=dry_run)

    @operation
    def memories(self, *, kind: str | None = None) -> Memories:
        """Lists this actor's personal memory."""
        from wikiagent.operations.memory.remember import memories

        return memories(self._vault(), kind)

    @operation
    def forget(self, key: str, *, kind: str | None = None, dry_run: bool = False) -> Remembered:
        """Removes a key from one kind of personal memory, or from all."""
        from wikiagent.operations.memory.remember import forget

        return forget(self._vault(), key, kind=kind, dry_run=dry_run)

    def _own_vault(self, dry_run: bool) -> Vault:
        """Returns the vault, after telling the hooks whose personal memory to show."""
        from wikiagent.operations.memory.owner import tell_hooks

        vault = self._vault()
        if not (self._actor or dry_run):
            tell_hooks(vault)
        return vault

    @operation
    def sync(self, *, dry_run: bool = False, allow_secret: bool = False) -> Synced:
        """Commits, pulls, merges, regenerates and pushes. See `clashes` for what it left to you."""
        from wikiagent.operations.sync.sync import sync

        return sync(self._vault(), dry_run=dry_run, allow_secret=allow_secret)

    @operation
    def graph(
        self,
        page: str | None = None,
        *,
        depth: int = 1,
        to: str | None = None,
        claim: str | None = None,
    ) -> LinkGraph:
        """Returns the link graph and its shape.

        Or a part: what lies around `page`, the way from it `to` another, or the history of the
        key `claim`.
        """
        from wikiagent.operations.graph import graph

        return graph(self._vault(), page, to, claim, depth)

    @operation
    def export(
        self,
        format: str,
        out: str | os.PathLike[str],
        *,
        scope: str | None = None,
        include: Sequence[str] = (),
        title: str | None = None,
        check: bool = False,
        allow_secret: bool = False,
        dry_run: bool = False,
    ) -> Exported:
        """Writes `html`, `markdown`, `llms` or `prov` into the folder `out`.

        `include` may ask for `personal`, `private`, `restricted`, `raw` and `handoffs`.
        With `check` nothing is written, and `drifted` tells whether the copy is out of date.
        """
        from wikiagent.operations.export import ExportRequest, export

        folder = Path(real_path(os.path.expanduser(out)))
        request = ExportRequest(format, folder, scope, include, title, check, dry_run, allow_secret)
        return export(self._vault(), request)


def _listed(names: Sequence[str]) -> list[str]:
    """A lone string is a sequence too, and would be read letter by letter."""
    return [names] if isinstance(names, str) else list(names)
