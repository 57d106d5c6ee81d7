"""The planner that asks a model: one request for each part of the source."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import replace
from typing import Annotated, Literal, NamedTuple

from pydantic import BaseModel, Field

from wikiagent.errors import WikiError
from wikiagent.models import Model, ModelError, Usage
from wikiagent.operations.ingest.apply import apply_plans
from wikiagent.operations.ingest.plan import brief
from wikiagent.operations.ingest.plan.checker import Checker
from wikiagent.operations.ingest.plan.schema import ClaimPlan, PagePlan, Plan, Point, Section
from wikiagent.sources.text import SourceText
from wikiagent.templates import template

Trial = Callable[[], AbstractContextManager[tuple[Checker, SourceText]]]
"""Opens a change that has the source in it, and that will be dropped."""

LEAD = "Lead"
"""The heading by which a reply puts a statement into a page's lead."""
_SMALLEST_ROOM = 900
_Short = Annotated[str, Field(max_length=120)]
_Sentence = Annotated[str, Field(max_length=600)]


# Flat, with every field required, which is what the services' strict modes and small models need.
class Said(BaseModel):
    heading: _Short
    quote: _Sentence
    text: _Sentence


class About(BaseModel):
    name: _Short
    type: Literal["entity", "concept", "topic"]
    summary: _Sentence
    statements: list[Said] = Field(max_length=8)


class Holds(BaseModel):
    quote: _Sentence
    key: _Short
    value: _Sentence
    question: str = Field("", max_length=600)
    decision: bool
    supersedes: list[_Short] = Field(max_length=5)


class ModelReading(BaseModel):
    summary: _Sentence
    overview: Annotated[str, Field(max_length=3000)]
    pages: list[About] = Field(max_length=20)
    claims: list[Holds] = Field(max_length=15)


class Planned(NamedTuple):
    plans: list[Plan]
    usage: Usage
    error: WikiError | None
    """Why some or all of the parts have no plan."""
    lasting: bool = False


def ask(model: Model, trial: Trial, tell: Callable[[str], None]) -> Planned:
    """Ask a model for a plan for each part of a source.

    Each part is planned against the wiki as the parts before it leave it.
    """
    system = template("ingest/model.md")
    room = min(model.room - len(system), brief.BRIEF_CHARS)
    if room < _SMALLEST_ROOM:
        need = f"ingest needs a model with room for {len(system) + _SMALLEST_ROOM:,} characters"
        return Planned([], Usage(), WikiError("model-room", f"{need}; raise its `room`"), True)
    with trial() as (_, source):
        parts = brief.split(source, room)
    plans: list[Plan] = []
    usage, failed = Usage(), dict[int, ModelError]()
    for part in range(1, len(parts) + 1):
        tell(f"part {part} of {len(parts)}")

        def faults(reading: ModelReading) -> list[str]:
            with trial() as (checker, source):
                apply_plans(checker, source, [*plans, _plan(reading, source, not plans)])
                return [f"{_place(fault.at)}: {fault.message}" for fault in checker.faults]

        with trial() as (checker, source):
            apply_plans(checker, source, plans)
            prompt = brief.material(checker, source, parts, part, room)
        try:
            reply = model.ask(system, prompt, ModelReading, faults)
        except ModelError as error:
            usage, failed[part] = usage + error.usage, error
            if error.lasting:
                failed |= dict.fromkeys(range(part, len(parts) + 1), error)
                break
        else:
            usage += reply.usage
            plans.append(_plan(reply.value, source, not plans))
    if not failed:
        return Planned(plans, usage, None)
    # What an earlier planner wrote gives way only to a plan for the whole source.
    plans = [replace(plan, redo=False) for plan in plans]
    last = failed[max(failed)]
    numbers = ", ".join(map(str, failed))
    which = f"no plan for part {numbers} of {len(parts)}: " if len(parts) > 1 else ""
    return Planned(plans, usage, WikiError(last.code, which + last.message), last.lasting)


def _plan(reading: ModelReading, source: SourceText, first: bool) -> Plan:
    """Convert a model's reply into a plan."""
    pages = [
        PagePlan(
            name=page.name,
            type=page.type,
            summary=page.summary,
            lead=[Point(text=s.text, quote=s.quote) for s in page.statements if s.heading == LEAD],
            sections=[
                Section(heading=said.heading, statements=[Point(text=said.text, quote=said.quote)])
                for said in page.statements
                if said.heading != LEAD
            ],
        )
        for page in reading.pages
    ]
    return Plan(
        source=source.path,
        version=source.sha256[:8],
        part=1 if first else 2,
        redo=first,
        summary=reading.summary if first else None,
        overview=reading.overview,
        pages=pages,
        claims=[ClaimPlan(**claim.model_dump()) for claim in reading.claims],
    )


def _place(at: str) -> str:
    """A fault's place in the reply, where each statement is a section of the plan."""
    return at.replace(".statements[0]", "").replace(".sections", ".statements")
