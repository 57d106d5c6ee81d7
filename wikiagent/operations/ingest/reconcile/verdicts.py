"""`reconcile --apply`: checks verdicts, and lands them as one transaction."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from wikiagent.operations.ingest.outcome import Tokens
from wikiagent.operations.ingest.plan.checker import Checker
from wikiagent.operations.ingest.plan.schema import PlanFault, parse, refusal
from wikiagent.operations.ingest.reconcile.recorder import JudgedPair, Recorder
from wikiagent.operations.ingest.reconcile.schema import PairVerdict, Verdicts
from wikiagent.vault import Vault
from wikiagent.write import access_check, land, writing
from wikiagent.write.result import Written

_WHAT = "The list of verdicts"


@dataclass(frozen=True, kw_only=True)
class Reconciled(Written):
    pairs: list[JudgedPair]
    tokens: Tokens | None = None
    more: int = 0
    """With a model: how many items it was not given."""
    errors: list[str] = field(default_factory=list)
    """With a model: why some items have no verdict."""


def apply_verdicts(
    vault: Vault, given: str | dict[str, Any], *, by_person: bool, allow_secret: bool, dry_run: bool
) -> Reconciled:
    verdicts = parse(Verdicts, given, _WHAT, "`wiki reconcile` shows the form").verdicts
    return record(vault, verdicts, by_person=by_person, allow_secret=allow_secret, dry_run=dry_run)


def record(
    vault: Vault,
    verdicts: Sequence[PairVerdict],
    *,
    by_person: bool = False,
    allow_secret: bool = False,
    dry_run: bool = False,
) -> Reconciled:
    with writing(vault, dry_run=dry_run) as change:
        checker = Checker(change, allow_secret=allow_secret)
        recorder = Recorder(checker, by_person=by_person)
        pairs = _record_all(recorder, verdicts)
        if checker.faults:
            raise refusal(checker.faults, _WHAT)
        access_check.check(change, allowed=recorder.write())
        title = f"{len(pairs):,} {'pair' if len(pairs) == 1 else 'pairs'} of passages"
        # The verb tells `accept = "dated"` whose decisions these are.
        written = land(change, "judge" if by_person else "reconcile", title, permitted=True)
    return Reconciled(**vars(written), pairs=pairs)


def faults_of(
    vault: Vault, verdicts: Sequence[PairVerdict], after: Sequence[PairVerdict]
) -> list[PlanFault]:
    """Return the faults that verdicts would have, were they recorded after some others."""
    with writing(vault, dry_run=True) as change:
        recorder = Recorder(checker := Checker(change))
        _record_all(recorder, after)
        checker.faults.clear()
        _record_all(recorder, verdicts)
        return checker.faults


def _record_all(recorder: Recorder, verdicts: Sequence[PairVerdict]) -> list[JudgedPair]:
    return [p for n, each in enumerate(verdicts) for p in recorder.record(f"verdicts[{n}]", each)]
