"""`ingest`: reads each input, and lands them in batches so that an interrupted run can resume."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from wikiagent.catalog import reading
from wikiagent.catalog.sources import source_at
from wikiagent.commit import land, writing
from wikiagent.commit.written import Written
from wikiagent.errors import WikiError
from wikiagent.ingest.incoming import Incoming, load, read
from wikiagent.ingest.inputs import Input, find_inputs
from wikiagent.ingest.source import Filed, Filing, add_source, known
from wikiagent.vault import Vault

Progress = Callable[[int, int, str], None]


class Options(NamedTuple):
    filing: Filing
    transcript: str | None
    allow_secret: bool
    dry_run: bool


@dataclass(frozen=True)
class Outcome:
    input: str
    outcome: Literal["added", "unchanged", "updated", "failed"]
    raw: str | None = None
    page: str | None = None
    text: str | None = None
    error: str | None = None
    code: str | None = None
    warnings: list[str] = field(default_factory=list)


@dataclass(frozen=True, kw_only=True)
class Ingested(Written):
    sources: list[Outcome]
    skipped: list[str]


def ingest(
    vault: Vault, names: Sequence[str | bytes], options: Options, progress: Progress | None
) -> Ingested:
    with reading(vault) as view:
        inputs, skipped = find_inputs(view, names, redo=False, refresh=False)
    outcomes: dict[int, Outcome] = {}
    changed: set[str] = set()
    written, at = Written(vault=str(vault.root)), 0
    while at < len(inputs):
        batch: dict[int, Incoming] = {}
        started = time.monotonic()
        with reading(vault) as view:
            while at < len(inputs) and (
                options.dry_run or (len(batch) < 250 and time.monotonic() - started < 5)
            ):
                given = inputs[at]
                if progress:
                    progress(at, len(inputs), given.label)
                try:
                    if given.page and (source := source_at(view, given.page)):
                        outcomes[at] = _done(given, Filed("unchanged", source.page, source.latest))
                    elif filed := known(view, original := load(given)):
                        outcomes[at] = _done(given, filed)
                    else:
                        batch[at] = read(
                            original,
                            allow_secret=options.allow_secret,
                            transcript=options.transcript,
                        )
                except WikiError as error:
                    outcomes[at] = _failed(given, error)
                at += 1
        if not batch:
            continue
        with writing(vault, dry_run=options.dry_run) as change:
            for number, incoming in batch.items():
                try:
                    filed = add_source(change, incoming, options.filing)
                    outcomes[number] = _done(inputs[number], filed)
                except WikiError as error:
                    outcomes[number] = _failed(inputs[number], error)
            pages = [outcomes[n].page for n in batch if outcomes[n].outcome in ("added", "updated")]
            only = change.view.page(pages[0] or "") if len(pages) == 1 else None
            written = land(change, "ingest", only.title if only else f"{len(pages)} sources")
        changed.update(written.changed)
    return Ingested(
        **vars(written) | {"changed": sorted(changed)},
        sources=[outcomes[n] for n in sorted(outcomes)],
        skipped=skipped,
    )


def _done(given: Input, filed: Filed) -> Outcome:
    version = filed.version
    return Outcome(given.label, filed.outcome, version.raw, filed.page, version.text or None)


def _failed(given: Input, error: WikiError) -> Outcome:
    return Outcome(given.label, "failed", error=f"{given.label}: {error}", code=error.code)
