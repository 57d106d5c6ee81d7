"""`claim --batch`: records many claims in one transaction, or none and reports every fault."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from wikiagent.claims.draft import ClaimDraft, Drafted, Drafter
from wikiagent.errors import Refused, WikiError
from wikiagent.operations.claims.claim import with_paths
from wikiagent.operations.claims.sources import Sources
from wikiagent.sources.notes import notes
from wikiagent.text.secrets import refuse_secrets
from wikiagent.vault import Vault
from wikiagent.write import land, writing
from wikiagent.write.result import Written

MAX_LINES = 100_000

_TEXTS: tuple[str, ...] = (
    "key",
    "value",
    "scope",
    "source",
    "quote",
    "reason",
    "from",
    "until",
    "expect",
)
_TEXTS += ("said_by",)
_LISTS = ("about", "depends_on", "supersedes", "was", "add", "drop")
_FLAGS = ("decision", "proposed", "corrects")
_FIELDS = (*_TEXTS, *_LISTS, *_FLAGS)
_FAULTS_SHOWN = 20


@dataclass(frozen=True)
class BatchLine:
    line: int
    id: str
    path: str
    outcome: str
    token: str


@dataclass(frozen=True, kw_only=True)
class ClaimBatch(Written):
    claims: list[BatchLine]


def batch(
    vault: Vault, rows: str | Iterable[Mapping[str, Any]], *, allow_secret: bool, dry_run: bool
) -> ClaimBatch:
    drafts: dict[int, ClaimDraft] = {}
    faults: dict[int, WikiError] = {}
    for number, row in _numbered(rows):
        if len(drafts) + len(faults) == MAX_LINES:
            raise WikiError("too-large", f"A batch has at most {MAX_LINES:,} claims. Split it.")
        try:
            draft = _draft(_parse_json(row) if isinstance(row, str) else row)
            if not allow_secret:
                refuse_secrets(*draft.texts)
            drafts[number] = draft
        except WikiError as error:
            faults[number] = error
    if not (drafts or faults):
        raise WikiError("empty", 'The batch is empty. Give a line like {"key": …, "value": …}.')
    sources = Sources(vault, drafts.values(), allow_secret=allow_secret)
    with writing(vault, dry_run=dry_run) as change:
        sources.add_to(change)
        drafter = Drafter(change)
        done: dict[int, Drafted] = {}
        for number, draft in drafts.items():
            try:
                linked = _with_ids(draft, done)
                done[number] = drafter.add(with_paths(linked, sources, drafter.ledger))
            except WikiError as error:
                faults[number] = error
        if faults:
            raise _combined_error(faults)
        slots = {number: drafter.open(*each.address) for number, each in done.items()}
        tokens = {n: slot.before.token if dry_run else slot.token for n, slot in slots.items()}
        drafter.write(notes(change))
        new = sum(each.outcome != "unchanged" for each in done.values())
        written = land(change, "claim", "1 claim" if new == 1 else f"{new:,} claims")
    lines = [BatchLine(n, each.id, each.path, each.outcome, tokens[n]) for n, each in done.items()]
    return ClaimBatch(**vars(written), claims=lines)


def _numbered(rows: str | Iterable[Mapping[str, Any]]) -> Iterator[tuple[int, object]]:
    """Yield each row of a batch with its line number, or its place in an array."""
    if not isinstance(rows, str):
        yield from enumerate(rows, 1)
        return
    # A model tends to put a code fence around its lines. Blanking it keeps their numbers.
    rows = re.sub(r"(?m)^```\w*[ \t]*$", "", re.sub(r"\r\n?", "\n", rows))
    first = rows.lstrip().partition("\n")[0].strip()
    # People also save a whole JSON array, or one indented object.
    if first.startswith("[") or first == "{":
        whole = _parse_json(rows)
        yield from enumerate(whole if isinstance(whole, list) else [whole], 1)
    else:
        yield from ((n, line) for n, line in enumerate(rows.split("\n"), 1) if line.strip())


def _parse_json(text: str) -> object:
    try:
        # A number stays as it was typed: 3.10 is not 3.1.
        return json.loads(
            text, parse_float=str, parse_int=str, object_pairs_hook=_refuse_repeated_fields
        )
    except json.JSONDecodeError as error:
        line = f"line {error.lineno}, " if "\n" in text else ""
        cause = f"{error.msg.removesuffix(' at')} at {line}column {error.colno}"
    except RecursionError:
        cause = "it is nested too deeply"
    raise WikiError("bad-batch", f"This is not JSON: {cause}. Give one object on each line.")


def _refuse_repeated_fields(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(row := dict(pairs)) < len(pairs):
        raise WikiError("bad-batch", "A field is given twice. Keep the one that you mean.")
    return row


def _draft(row: object) -> ClaimDraft:
    if not isinstance(row, Mapping):
        raise WikiError("bad-batch", 'This is not an object like {"key": …, "value": …}.')
    given = {_field(name): value for name, value in row.items() if value not in (None, "")}
    for name in ("key",) if given.keys() & {"add", "drop", "about"} else ("key", "value"):
        if name not in given:
            raise WikiError("bad-batch", f'"{name}" is missing or empty.')
    values: dict[str, Any] = {"value": ""}
    for name, value in given.items():
        if name in _LISTS:
            values[name] = [_text(name, v) for v in (value if isinstance(value, list) else [value])]
        elif name in _FLAGS and not isinstance(value, bool):
            raise WikiError("bad-batch", f'"{name}" must be true or false.')
        else:
            own = f"valid_{name}" if name in ("from", "until") else name
            values[own] = value if name in _FLAGS else _text(name, value)
    return ClaimDraft(**values)


def _field(name: str) -> str:
    field = name.strip().lower().replace("-", "_").removeprefix("valid_")
    if field not in _FIELDS:
        raise WikiError("bad-batch", f'"{name[:40]}" is not a field. Use {", ".join(_FIELDS)}.')
    return field


def _text(name: str, value: object) -> str:
    if isinstance(value, list | Mapping):
        raise WikiError("bad-batch", f'"{name}" must be text.')
    return json.dumps(value) if isinstance(value, bool) else str(value)


def _with_ids(draft: ClaimDraft, done: Mapping[int, Drafted]) -> ClaimDraft:
    """Replace each `#3` in a draft's relations with the id of the claim on line 3."""

    def id_of(name: str) -> str:
        if not name.startswith("#"):
            return name
        if name[1:].isdecimal() and len(name) < 10 and (earlier := done.get(int(name[1:]))):
            return earlier.id
        raise WikiError("bad-batch", f"{name[:20]} is not an earlier, sound line of this batch.")

    supersedes, depends_on = ([*map(id_of, ids)] for ids in (draft.supersedes, draft.depends_on))
    return replace(draft, supersedes=supersedes, depends_on=depends_on)


def _combined_error(faults: Mapping[int, WikiError]) -> WikiError:
    """Combine the faults of all lines into one error."""
    lines = [f"Line {number}: {faults[number]}" for number in sorted(faults)[:_FAULTS_SHOWN]]
    if len(faults) > _FAULTS_SHOWN:
        lines.append(f"And {len(faults) - _FAULTS_SHOWN:,} more.")
    message = "\n".join(["Nothing in the batch was recorded.", *lines])
    if all(isinstance(fault, Refused) for fault in faults.values()):
        return Refused(faults[min(faults)].code, message)
    return WikiError("bad-batch", message)
