"""Files a batch of sources, has the chosen planner work them in, and lands them."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING

from wikiagent.catalog import reading
from wikiagent.catalog.change import Change
from wikiagent.catalog.retry import retry
from wikiagent.claims.ledger import Ledger
from wikiagent.command_line import command_line
from wikiagent.errors import WikiError
from wikiagent.operations.ingest.adr.history import record_history
from wikiagent.operations.ingest.builtin import planner
from wikiagent.operations.ingest.outcome import Ingested, Job, Options, SourceOutcome, Tokens
from wikiagent.operations.ingest.plan.brief import Brief, brief
from wikiagent.operations.ingest.plan.checker import Checker
from wikiagent.operations.ingest.plan.schema import Faulty, refusal
from wikiagent.reconcile import later
from wikiagent.reconcile.pairs import Pairs
from wikiagent.sources.add import add_source, follow_move
from wikiagent.sources.text import SourceText, source_text_at
from wikiagent.vault import Vault
from wikiagent.write import land, writing
from wikiagent.write.result import Written

if TYPE_CHECKING:
    from wikiagent.operations.ingest.plan.model_planner import Planned


class BatchWriter:
    """Writes each batch as one transaction, and adds up the results of the whole run."""

    def __init__(self, vault: Vault, options: Options, tell: Callable[[str], None]) -> None:
        self._vault, self._options, self._tell = vault, options, tell
        self._written = Written(vault=str(vault.root), dry_run=options.dry_run)
        self._changed: set[str] = set()
        self._created: list[str] = []
        self._proposals = 0
        self._overtaken: set[str] = set()
        self._brief: Brief | None = None
        self._tokens = Tokens()
        self._gave_up: Planned | None = None
        self._model = None
        if options.model:
            from wikiagent.models import open_model

            self._model = open_model(options.model)

    def land(self, jobs: list[Job]) -> None:
        """Write one batch, asking the model first if there is one."""
        planned = {id(job): self._ask(job) for job in jobs} if self._model else {}
        # Trying again here, not from the top, neither asks a model twice nor forgets a batch.
        try:
            retry(lambda: self._land(jobs, planned))
        except Faulty:
            if not any(each and each.plans for each in planned.values()):
                raise
            # The plans passed a moment ago, so the vault has changed under them.
            late = WikiError("stale-plan", "the wiki changed while the model was planning")
            dropped = {k: p and p._replace(plans=[], error=late) for k, p in planned.items()}
            retry(lambda: self._land(jobs, dropped))

    def result(self, outcomes: list[SourceOutcome], skipped: list[str]) -> Ingested:
        return Ingested(
            **vars(replace(self._written, changed=sorted(self._changed))),
            sources=outcomes,
            created=self._created,
            proposals=self._proposals,
            skipped=skipped,
            tokens=self._tokens if self._model else None,
            brief=self._brief,
            later_evidence=len(self._overtaken),
        )

    def _land(self, jobs: list[Job], planned: dict[int, Planned | None]) -> None:
        options = self._options
        with writing(self._vault, dry_run=options.dry_run) as change:
            filed: dict[str, Job] = {}
            for job in jobs:
                if self._file(change, job):
                    # Of two inputs with the same bytes, the first is the one that added them.
                    filed.setdefault(job.outcome.page or "", job)
            for page, notes in record_history(change, [*filed], trust=options.trust_status).items():
                filed[page].outcome.warnings += notes
            # What the built-in planner copies has been let in already, as part of its source.
            checker = Checker(change, allow_secret=options.allow_secret or not self._model)
            self._plan(checker, filed, planned)
            for page, (outcome, *_) in filed.items():
                outcome.warnings += checker.warnings.get(page, ())
                if outcome.outcome == "unchanged" and change.edits.keys() & {page, *outcome.pages}:
                    outcome.outcome = "updated"
            new = {path for path, edit in change.edits.items() if edit.before is None}
            proposals = new.intersection(change.view.having("proposed", "true"))
            only = change.view.page(next(iter(filed))) if len(filed) == 1 else None
            overtaken = later.claims_before(Pairs(Ledger(change.view)), [*filed])
            written = land(change, "ingest", only.title if only else f"{len(filed)} sources")
        if options.brief and self._brief and not options.dry_run:
            self._add_items(self._brief.source, *options.brief)
        self._written = written if written.changed else self._written
        self._changed.update(written.changed)
        self._created += checker.created
        self._proposals += len(proposals)
        self._overtaken |= overtaken

    def _add_items(self, page: str, part: int, size: int) -> None:
        """Write the brief again with its source's items, for which the source must have landed."""
        from wikiagent.reconcile import items
        from wikiagent.reconcile.desk import Desk, with_desk

        def listed(desk: Desk) -> list[items.WorkItem]:
            found = items.of_source(desk, page)[0] if desk.is_evidence(page) else []
            return [items.shown(desk, each) for each in items.ranked(desk, found)]

        def rewrite() -> None:
            with reading(self._vault) as view:
                found = with_desk(view, listed)
            if found:
                with writing(self._vault, dry_run=True) as change:
                    checker = Checker(change)
                    self._brief = brief(checker, checker.source_text(page), part, size, found)

        retry(rewrite)

    def _plan(
        self, checker: Checker, filed: dict[str, Job], planned: dict[int, Planned | None]
    ) -> None:
        """Run the chosen planner on the filed sources, or write the brief for one."""
        options = self._options
        due = [p for p, job in filed.items() if job.outcome.outcome != "unchanged" or options.redo]
        if self._model:
            for page in due:
                self._apply_plans(checker, filed[page].outcome, planned[id(filed[page])])
        elif options.brief:
            for page in filed:
                self._brief = brief(checker, checker.source_text(page), *options.brief)
        elif due:
            touched = planner.plan_all(checker, due)
            for page in due:
                filed[page].outcome.pages = touched.get(page, [])

    def _file(self, change: Change, job: Job) -> bool:
        """Add a job's source to the change, and tell whether it is there with its text."""
        try:
            if job.incoming:
                job.outcome.file(add_source(change, job.incoming, self._options.filing))
            else:
                known = source_text_at(change.view, job.outcome.page or "")
                follow_move(change, known.path, job.moved_to)
                if (
                    date := self._options.filing.date
                ) and known.source.latest.text == job.outcome.text:
                    change.revise(known.path, properties={"date": date})
        except WikiError as error:
            job.outcome.fail(error)
        return job.outcome.error is None

    def _ask(self, job: Job) -> Planned | None:
        """Ask the model for a source's plans. This is slow, so it comes before the lock."""
        from wikiagent.operations.ingest.plan.model_planner import ask

        @contextmanager
        def trial() -> Iterator[tuple[Checker, SourceText]]:
            with writing(self._vault, dry_run=True) as change:
                filing = self._options.filing
                page = add_source(change, job.incoming, filing).page if job.incoming else None
                checker = Checker(change, allow_secret=self._options.allow_secret)
                yield checker, checker.source_text(page or job.outcome.page or "")

        if self._gave_up or not (job.incoming or self._options.redo):
            return self._gave_up
        assert self._model
        try:
            planned = ask(
                self._model, trial, lambda part: self._tell(f"{job.outcome.input}, {part}")
            )
        except WikiError as error:
            job.outcome.fail(error)
            return None
        used, usage = self._tokens, planned.usage
        self._tokens = Tokens(used.input + usage.input_tokens, used.output + usage.output_tokens)
        self._gave_up = planned._replace(plans=[]) if planned.lasting else None
        return planned

    def _apply_plans(
        self, checker: Checker, outcome: SourceOutcome, planned: Planned | None
    ) -> None:
        """Apply a model's plans to the change, and record its error if it had one."""
        if not planned:
            return
        source = checker.source_text(outcome.page or "")
        from wikiagent.operations.ingest.apply import apply_plans

        outcome.pages = apply_plans(checker, source, planned.plans).pages if planned.plans else []
        if checker.faults:
            raise refusal(checker.faults)
        if error := planned.error:
            again = command_line(
                ["wiki", "ingest", source.path, "--redo", "--model", self._options.model]
            )
            outcome.fail(
                WikiError(
                    error.code,
                    f"{error.message.rstrip('.')}. The source is kept; try again with `{again}`",
                )
            )
