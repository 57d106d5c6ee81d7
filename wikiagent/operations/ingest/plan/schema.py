"""The plan: what one source adds to the wiki. Every planner makes one, and none is trusted."""

import json
import re
from collections import Counter
from dataclasses import dataclass, field
from typing import Annotated, Any, ClassVar, TypeVar

from wikiagent.errors import Refused, WikiError

MAX_PLAN_CHARS = 2_000_000


class Limit:
    """Bounds for pydantic, which is slow to import and is loaded only for a plan from outside."""

    def __init__(self, **bounds: int) -> None:
        self._bounds = bounds

    def __get_pydantic_core_schema__(self, type: Any, handler: Any) -> Any:
        return handler(type) | self._bounds


Name = Annotated[str, Limit(max_length=1000)]
Line = Annotated[str, Limit(max_length=1500)]


class PlanPart:
    __pydantic_config__: ClassVar = {"extra": "forbid", "coerce_numbers_to_str": True}


Part = TypeVar("Part", bound=PlanPart)


@dataclass(frozen=True, kw_only=True)
class Point(PlanPart):
    """One statement on a page, and the source's words that back it."""

    text: Line
    quote: Line
    line: int | None = None
    source: Name | None = None


@dataclass(frozen=True, kw_only=True)
class Section(PlanPart):
    heading: Name
    statements: Annotated[list[Point], Limit(max_length=100)]
    replaces: Name | None = None
    prose: bool = False
    columns: Annotated[list[Name], Limit(max_length=12)] = field(default_factory=list)


@dataclass(frozen=True, kw_only=True)
class PagePlan(PlanPart):
    name: Name
    type: Name | None = None
    summary: Line | None = None
    aliases: Annotated[list[Name], Limit(max_length=20)] = field(default_factory=list)
    distinct: bool = False
    lead: Annotated[list[Point], Limit(max_length=12)] = field(default_factory=list)
    sections: Annotated[list[Section], Limit(max_length=30)] = field(default_factory=list)


@dataclass(frozen=True, kw_only=True)
class ClaimPlan(PlanPart):
    key: Name
    value: Line
    quote: Line
    question: Line | None = None
    decision: bool = False
    about: Name | None = None
    reason: Line | None = None
    valid_from: Name | None = None
    valid_until: Name | None = None
    supersedes: Annotated[list[Name], Limit(max_length=20)] = field(default_factory=list)
    replaced_by: Name | None = None


@dataclass(frozen=True, kw_only=True)
class Plan(PlanPart):
    source: Name
    version: Name | None = None
    part: Annotated[int, Limit(ge=1)] = 1
    redo: bool = False
    summary: Line | None = None
    overview: Annotated[str, Limit(max_length=8000)] | None = None
    pages: Annotated[list[PagePlan], Limit(max_length=100)] = field(default_factory=list)
    claims: Annotated[list[ClaimPlan], Limit(max_length=100)] = field(default_factory=list)
    related: Annotated[list[Name], Limit(max_length=50)] = field(default_factory=list)


@dataclass(frozen=True)
class PlanFault:
    at: str
    """The place in the plan, such as `pages[2].sections[0].statements[1].quote`."""
    code: str
    message: str

    def __str__(self) -> str:
        return f"{self.at}: {self.message}"


class Faulty(WikiError):
    def __init__(self, code: str, faults: list[PlanFault], what: str) -> None:
        count = "a fault" if len(faults) == 1 else f"{len(faults)} faults"
        lines = "".join(f"\n- {fault}" for fault in faults)
        super().__init__(code, f"{what} has {count}, so nothing was written.{lines}")
        self.faults = faults


class _Outdated(Faulty, Refused):
    pass


def refusal(faults: list[PlanFault], what: str = "The plan") -> WikiError:
    """Return the error for a plan's faults.

    A plan that was sound when it was made, but has been overtaken, exits as a guard does.
    """
    if all(fault.code in ("stale", "denied") for fault in faults):
        return _Outdated(
            f"{faults[0].code}-plan" if faults[0].code == "stale" else "denied", faults, what
        )
    return Faulty("bad-plan", faults, what)


def parse_plan(given: str | dict[str, Any]) -> Plan:
    return parse(Plan, given, "The plan", "`wiki apply --schema` lists them")


def parse(shape: type[Part], given: str | dict[str, Any], what: str, fields: str) -> Part:
    """Parse and validate a plan or verdicts. `fields` says where to learn the form.

    The JSON may be in a code fence, as a model wrote it.
    """
    from pydantic import TypeAdapter, ValidationError

    try:
        return TypeAdapter(shape).validate_python(
            _load_json(given) if isinstance(given, str) else given
        )
    except ValidationError as error:
        errors = error.errors()[:200]
        faults = [PlanFault(_place(e["loc"]), "schema", _wording(e, fields)) for e in errors]
    except Faulty as error:
        faults = error.faults
    raise refusal(faults, what)


def schema() -> dict[str, Any]:
    """JSON Schema, without the titles that only repeat each field's name."""
    from pydantic import TypeAdapter

    def untitled(value: Any) -> Any:
        if isinstance(value, list):
            return [untitled(item) for item in value]
        if isinstance(value, dict):
            return {key: untitled(item) for key, item in value.items() if key != "title"}
        return value

    return dict(untitled(TypeAdapter(Plan).json_schema()))


def _load_json(text: str) -> Any:
    if len(text) > MAX_PLAN_CHARS:
        raise WikiError("too-large", f"The plan is over {MAX_PLAN_CHARS:,} characters; split it.")
    text = re.sub(r"(?s)\A```(?:json)?(.*)```\Z", r"\1", text.strip())
    try:
        return json.loads(text, strict=False, object_pairs_hook=_fields)
    except json.JSONDecodeError as error:
        at, cause = f"line {error.lineno}, column {error.colno}", error.msg
    except (RecursionError, ValueError):
        at, cause = "plan", "it is nested too deeply, or a number is too long"
    raise refusal([PlanFault(at, "json", f"This is not valid JSON: {cause}.")])


def _fields(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Build a JSON object, refusing a repeated field, of which `json` would keep only the last."""
    twice = [name for name, count in Counter(name for name, _ in pairs).items() if count > 1]
    if twice:
        message = "One object has this field twice; join the two."
        raise refusal([PlanFault(name[:60], "json", message) for name in twice])
    return dict(pairs)


def _place(path: tuple[int | str, ...]) -> str:
    steps = (f"[{step}]" if isinstance(step, int) else f".{step[:60]}" for step in path)
    return "".join(steps).lstrip(".") or "plan"


def _wording(error: Any, fields: str) -> str:
    if error["type"] == "unexpected_keyword_argument":
        return f"There is no such field; {fields}."
    if error["type"] == "dataclass_type":
        return "This must be a JSON object."
    return f"{error['msg']}."
