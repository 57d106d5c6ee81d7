"""`reconcile --model`: has a model judge the work list, a few items to a request."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from typing import Annotated

from pydantic import BaseModel, Field

from wikiagent.models import Model, ModelError, Usage
from wikiagent.operations.ingest.outcome import Tokens
from wikiagent.operations.ingest.reconcile.schema import Kind, PairVerdict
from wikiagent.operations.ingest.reconcile.verdicts import Reconciled, faults_of, record
from wikiagent.operations.ingest.reconcile.work_list import WorkList, as_text, verdict_kinds
from wikiagent.reconcile.items import WorkItem
from wikiagent.templates import template
from wikiagent.vault import Vault

_ITEMS_A_REQUEST = 6
_Text = Annotated[str, Field(max_length=300)]


# Flat, with every field required, which is what the services' strict modes and small models need.
class ModelVerdict(BaseModel):
    item: _Text
    other: _Text
    verdict: Kind
    holds: _Text
    key: _Text
    value: _Text
    other_value: _Text
    decision: bool


class ModelVerdicts(BaseModel):
    verdicts: list[ModelVerdict] = Field(max_length=60)


def judge_by(vault: Vault, model: Model, work: WorkList, *, dry_run: bool) -> Reconciled:
    """Ask for verdicts, and land the sound ones together. A failed request loses only its items."""
    system = template("reconcile/model.md", kinds=verdict_kinds())
    verdicts: list[PairVerdict] = []
    usage, errors = Usage(), list[str]()
    for some in _requests(work.items, model.room - len(system)):
        offered = {
            pair
            for item in some
            for other in item.others
            for pair in product(item.passage.paragraph or [item.id], other.paragraph or [other.id])
        }

        def faults(reply: ModelVerdicts, offered: set[tuple[str, str]] = offered) -> list[str]:
            stray = [v for v in reply.verdicts if (v.item, v.other) not in offered]
            if stray:
                return [f"{v.other} is not among the others of an item {v.item}." for v in stray]
            return list(map(str, faults_of(vault, _converted(reply), verdicts)))

        try:
            reply = model.ask(system, as_text(some, paths=False), ModelVerdicts, faults)
        except ModelError as error:
            usage += error.usage
            errors.append(f"No verdict on {', '.join(item.id for item in some)}: {error.message}")
            if error.lasting:
                break
        else:
            usage += reply.usage
            verdicts.extend(_converted(reply.value))
    done = record(vault, verdicts, dry_run=dry_run)
    tokens = Tokens(usage.input_tokens, usage.output_tokens)
    return replace(done, tokens=tokens, more=work.more, errors=errors)


def _requests(items: Sequence[WorkItem], room: int) -> Iterator[list[WorkItem]]:
    some: list[WorkItem] = []
    for item in items:
        if some and (len(some) == _ITEMS_A_REQUEST or len(as_text([*some, item])) > room):
            yield some
            some = []
        some.append(item)
    if some:
        yield some


def _converted(reply: ModelVerdicts) -> list[PairVerdict]:
    return [PairVerdict(**verdict.model_dump()) for verdict in reply.verdicts]
