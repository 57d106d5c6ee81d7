"""`ingest`: reads each input, and lands them in batches so that an interrupted run can resume."""

import time
from collections.abc import Iterator, Sequence

from wikiagent.catalog import reading
from wikiagent.catalog.find import find
from wikiagent.catalog.sources import raw_to_read_again, source_at
from wikiagent.catalog.view import View
from wikiagent.claims import keys
from wikiagent.errors import WikiError
from wikiagent.markdown.frontmatter import strings
from wikiagent.operations.ingest.batch import BatchWriter
from wikiagent.operations.ingest.outcome import Ingested, Job, Options, Progress, SourceOutcome
from wikiagent.sources.add import Filed, goes_back, is_whole, known
from wikiagent.sources.exports.stored import against_stored
from wikiagent.sources.exports.unpack import unpacked
from wikiagent.sources.identity import has_moved
from wikiagent.sources.incoming import load, read
from wikiagent.sources.inherited import inherited
from wikiagent.sources.inputs import Input, file_input, find_inputs
from wikiagent.sources.source_page import tags
from wikiagent.text.dates import past_period
from wikiagent.text.encoding import codec_named
from wikiagent.vault import Vault
from wikiagent.write import access_check, writing

_BATCH_SOURCES = 250
_BATCH_BYTES = 64 * 2**20
_BATCH_CHARS = 3_000_000
_BATCH_SECONDS = 10


def ingest(
    vault: Vault, names: Sequence[str | bytes], options: Options, progress: Progress | None
) -> Ingested:
    scope = keys.checked(options.filing.scope or "", "scope")
    given = options.filing.date
    date = None if given is None else past_period(given, vault.settings.languages)
    options = options._replace(filing=options.filing._replace(scope=scope or None, date=date))
    if options.encoding is not None:
        options = options._replace(encoding=codec_named(options.encoding))
    if not vault.initialised:
        # Its refusal should come before any slow work.
        with writing(vault, dry_run=options.dry_run):
            pass
    fetch_anew = options.refresh or (bool(names) and options.filing.new)
    with reading(vault) as view:
        inputs, skipped = find_inputs(view, names, redo=options.redo, refresh=fetch_anew)
        inputs = unpacked(view, inputs) if options.transcript is None else inputs
        _check_usage(view, inputs, options)
        queue = _Queue(inputs, options, progress)
        batch_writer = BatchWriter(vault, options, queue.tell)
        jobs = queue.batch(view)
    while jobs:
        batch_writer.land(jobs)
        if queue.is_done:
            break
        with reading(vault) as view:
            jobs = queue.batch(view)
    return batch_writer.result(queue.outcomes, skipped)


class _Queue:
    """The inputs, which are read a batch at a time. Each gets its outcome when its turn comes."""

    def __init__(self, inputs: list[Input], options: Options, progress: Progress | None) -> None:
        self._inputs, self._options, self._progress = inputs, options, progress
        self.outcomes: list[SourceOutcome] = []
        self._jobs_done = 0

    @property
    def is_done(self) -> bool:
        return len(self.outcomes) == len(self._inputs)

    def tell(self, doing: str) -> None:
        if self._progress:
            self._progress(len(self.outcomes), len(self._inputs), doing)

    def batch(self, view: View) -> list[Job]:
        """Read inputs until a batch is full, and return their jobs."""
        jobs: list[Job] = []
        started = time.monotonic()
        # Each batch rewrites the busiest pages, so batches must grow as those do.
        most = 1 if self._options.model else max(_BATCH_SOURCES, self._jobs_done)
        while not (self.is_done or _is_full(jobs, most, self._options, time.monotonic() - started)):
            given = self._inputs[len(self.outcomes)]
            self.tell(given.label)
            self.outcomes.append(outcome := SourceOutcome(given.label))
            try:
                jobs += _prepare(view, given, outcome, self._options)
            except WikiError as error:
                outcome.fail(error)
        self._jobs_done += len(jobs)
        return jobs


def _check_usage(view: View, inputs: list[Input], options: Options) -> None:
    filing = options.filing
    single = {
        "--title": filing.title,
        "--replaces": filing.replaces,
        "--text": options.transcript,
        "--brief": options.brief,
    }
    for flag in (flag for flag, value in single.items() if value is not None):
        if len(inputs) != 1:
            raise WikiError("usage", f"{flag} is for one source, and there are {len(inputs)}.")
    if filing.replaces and filing.new:
        raise WikiError("usage", "Give --replaces or --new, not both.")
    if options.brief and options.model:
        raise WikiError("usage", "Give --brief or --model, not both.")
    if filing.replaces and not source_at(view, find(view, filing.replaces)):
        raise WikiError("not-a-source", f"'{filing.replaces}' is not the page of a source.")


def _is_full(jobs: list[Job], most: int, options: Options, seconds: float) -> bool:
    """Tell whether a batch should be written now.

    A model's work lands at once. A dry run lands nothing, so it must be one batch.
    """
    if options.dry_run or not jobs:
        return False
    ready = [job.incoming for job in jobs if job.incoming]
    return (
        len(jobs) >= most
        or sum(len(each.original.data) for each in ready) > _BATCH_BYTES
        or sum(len(each.document.text) for each in ready) > _BATCH_CHARS
        or seconds > _BATCH_SECONDS
    )


def _prepare(view: View, given: Input, outcome: SourceOutcome, options: Options) -> list[Job]:
    """Read an input and return its job, or no job if there is nothing to do."""
    source, moved_to = source_at(view, given.page) if given.page else None, ""
    if source and (raw := raw_to_read_again(view, source)):
        given, source = file_input(view.vault, view.vault.root / raw, given.label), None
    if source:
        filed = Filed("unchanged", source.page, source.latest)
    else:
        if given.file:
            access_check.require_readable(view, given.file)
        outcome.warnings += given.notes
        original, is_old = against_stored(view, load(given), options.filing)
        if is_old:
            outcome.warnings.append("this download is older than the one ingested, which stays")
        found = None if goes_back(view, original, options.filing) else known(view, original)
        again = options.redo or options.brief is not None
        if not found or not (is_whole(view, found) if found.version.text else not again):
            incoming = read(
                original,
                allow_secret=options.allow_secret,
                transcript=options.transcript,
                encoding=options.encoding or "",
            )
            outcome.warnings += incoming.document.warnings
            if incoming.asks_privacy and not options.filing.private:
                outcome.warnings.append("its own properties ask for privacy, so it is kept private")
            elif (
                not (found or options.filing.private or view.settings.access.values)
                and inherited(view, original, scope=None, anew=options.filing.new)[1]
            ):
                outcome.warnings.append("a private page may have held it, so it is kept private")
            return [Job(outcome, incoming)]
        filed = found
        source = source_at(view, filed.page)
        if source and source.latest == filed.version and has_moved(view, source, original.origin):
            moved_to = original.origin
    outcome.file(filed)
    outcome.warnings += _ignored_options(view, filed, options)
    had = view.meta(filed.page).get("date")
    redated = options.filing.date not in (None, had) and _is_latest(view, filed)
    if redated and had:
        outcome.warnings.append(f"its date was {had}, and is now {options.filing.date}")
    again = options.redo or options.trust_status or options.brief is not None or redated
    return [Job(outcome, None, moved_to)] if (again or moved_to) and filed.version.text else []


def _is_latest(view: View, filed: Filed) -> bool:
    source = source_at(view, filed.page)
    return source is not None and source.latest == filed.version


def _ignored_options(view: View, filed: Filed, options: Options) -> Iterator[str]:
    """Yield a warning for each option that has no effect because the bytes are known."""
    page, source, filing = view.page(filed.page), source_at(view, filed.page), options.filing
    assert page
    if source and source.latest != filed.version:
        yield "these bytes are an earlier version of the source, which stays at its latest"
    if (filing.private and not page.private) or filing.scope not in (None, page.scope):
        kept = f"in scope {page.scope}" if page.scope else "with no scope"
        kept += "" if page.private or not filing.private else " and not private"
        yield f"it was ingested before, {kept}; `wiki remove` it to file it anew"
    if filing.title and filing.title != page.title:
        yield "it was ingested before, and keeps its title; `wiki mv` renames its page"
    if set(tags(filing.tags)) - set(strings(view.meta(page.path).get("tags"))):
        yield "it was ingested before, and keeps its tags; edit them on its page"
    if options.encoding:
        yield "it was ingested before, and keeps its text; `wiki remove` it to read it anew"
    if source and "://" in source.origin and not (options.refresh or options.redo or options.brief):
        yield "it was ingested before; --refresh fetches it again"
    if options.model and not options.redo:
        yield "it was ingested before; add --redo to have the model plan it"
