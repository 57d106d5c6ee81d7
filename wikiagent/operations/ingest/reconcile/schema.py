"""The verdicts that `reconcile` takes. None is trusted."""

from dataclasses import dataclass
from typing import Annotated, Literal

from wikiagent.operations.ingest.plan.schema import Limit, Line, Name, PlanPart

Kind = Literal["replaces", "conflicts", "both-hold", "same"]


@dataclass(frozen=True, kw_only=True)
class PairVerdict(PlanPart):
    """What someone makes of an item's passage and one or more of its others, all named by id."""

    item: Name
    other: Name | Annotated[list[Name], Limit(min_length=1, max_length=20)]
    verdict: Kind
    holds: Name | None = None
    key: Name | None = None
    value: Line | None = None
    other_value: Line | None = None
    quote: Line | None = None
    other_quote: Line | None = None
    decision: bool = False
    about: Name | None = None
    reason: Line | None = None

    @property
    def others(self) -> list[str]:
        return [self.other] if isinstance(self.other, str) else list(dict.fromkeys(self.other))


@dataclass(frozen=True, kw_only=True)
class Verdicts(PlanPart):
    verdicts: Annotated[list[PairVerdict], Limit(max_length=3000)]
