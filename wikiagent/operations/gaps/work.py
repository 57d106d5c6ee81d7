"""`gaps --model`: works the list down unattended. Each step is an operation of its own."""

import shlex
from collections.abc import Sequence
from dataclasses import replace

from wikiagent.errors import WikiError
from wikiagent.models import ModelError, Usage, open_model
from wikiagent.operations.gaps.gap import Gap, Gaps, GapStep
from wikiagent.operations.gaps.leads import write_lead
from wikiagent.operations.gaps.ranking import gaps
from wikiagent.operations.ingest.gather import gather
from wikiagent.operations.ingest.outcome import Options, Tokens
from wikiagent.operations.ingest.reconcile.model import judge_by
from wikiagent.operations.ingest.reconcile.work_list import work_list
from wikiagent.operations.ingest.run import ingest
from wikiagent.operations.query.answer import Question
from wikiagent.operations.query.query import query
from wikiagent.sources.add import Filing
from wikiagent.vault import Vault
from wikiagent.write import writing

_ITEMS = 10
_FAILURES_IN_A_ROW = 3


def work_down(
    vault: Vault,
    model: str,
    kinds: Sequence[str],
    scope: str,
    limit: int,
    budget: int | None,
) -> Gaps:
    """Close up to `limit` gaps, the best first. No step starts that `budget` cannot pay for."""
    if budget is not None and budget < 1:
        raise WikiError("usage", "--budget is a number of tokens, above 0.")
    # A vault that cannot be written should be refused before a model is paid.
    with writing(vault, dry_run=False):
        worker, steps = _Worker(vault, model), list[GapStep]()
    while True:
        # Each step changes the list: a source that is read puts pages behind.
        left = gaps(vault, kinds, scope, 0)
        tried = {(step.gap.kind, step.gap.path, step.gap.title) for step in steps}
        room = float("inf") if budget is None else budget - worker.spent.input - worker.spent.output
        due = (g for g in left.gaps if (g.kind, g.path, g.title) not in tried and g.tokens < room)
        failures = sum(bool(step.error) for step in steps[-_FAILURES_IN_A_ROW:])
        stop = len(steps) == (limit or -1) or failures == _FAILURES_IN_A_ROW or worker.is_stuck
        if stop or not (gap := next(due, None)):
            return replace(left, gaps=left.gaps[: limit or None], steps=steps, tokens=worker.spent)
        steps.append(worker.close(gap))


class _Worker:
    def __init__(self, vault: Vault, model: str) -> None:
        self._vault, self._spec, self._model = vault, model, open_model(model)
        self.spent, self.is_stuck = Tokens(), False
        self._ops: list[str] = []

    def close(self, gap: Gap) -> GapStep:
        self._ops = []
        try:
            self._do(gap)
        except WikiError as error:
            if isinstance(error, ModelError):
                self._note(None, error.usage.input_tokens, error.usage.output_tokens)
                self.is_stuck = error.lasting
            return GapStep(gap, self._ops, error.message)
        return GapStep(gap, self._ops)

    def _do(self, gap: Gap) -> None:
        vault = self._vault
        if gap.kind == "unread":
            read = ingest(vault, [gap.path], Options(Filing(), model=self._spec, redo=True), None)
            used, outcome = read.tokens or Tokens(), read.sources[0]
            self._note(read.op, used.input, used.output)
            if outcome.error:
                raise WikiError(outcome.code or "failed", outcome.error)
            self._reconcile(gap.path, None, gap.scope)
        elif gap.kind == "uncovered":
            made = gather(
                vault,
                gap.title,
                type=None,
                aliases=[],
                scope=gap.scope,
                private=gap.private,
                dry_run=False,
            )
            self._note(made.op)
        elif gap.kind == "old":
            self._reconcile(None, shlex.split(gap.command)[3], gap.scope)
        elif gap.command.endswith(" --save"):
            asked = Question(shlex.split(gap.command)[2])
            answer = query(vault, asked, model=self._spec, save=True, dry_run=False)
            usage = answer.usage or Usage()
            self._note(answer.op, usage.input_tokens, usage.output_tokens)
        else:
            op, usage = write_lead(vault, self._model, gap)
            self._note(op, usage.input_tokens, usage.output_tokens)

    def _reconcile(self, source: str | None, question: str | None, scope: str) -> None:
        work = work_list(self._vault, source, question, scope, _ITEMS)
        if work.items:
            judged = judge_by(self._vault, self._model, work, dry_run=False)
            used = judged.tokens or Tokens()
            self._note(judged.op, used.input, used.output)

    def _note(self, op: str | None, input: int = 0, output: int = 0) -> None:
        self._ops += [op] if op else []
        self.spent = Tokens(self.spent.input + input, self.spent.output + output)
