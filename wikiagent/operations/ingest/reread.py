"""`ingest --reread`: replaces the stored text of sources with what today's readers give."""

from collections.abc import Sequence
from dataclasses import replace
from hashlib import sha256
from pathlib import PurePosixPath

from wikiagent.catalog import reading
from wikiagent.catalog.change import Change
from wikiagent.catalog.quoting import quotable_or_empty
from wikiagent.catalog.sources import READER, REREAD, Source, source_at, source_with
from wikiagent.catalog.view import View
from wikiagent.claims import times
from wikiagent.claims.ledger import Ledger
from wikiagent.errors import WikiError
from wikiagent.formats import Document, ocr
from wikiagent.markdown import sections
from wikiagent.markdown.citations import OVERVIEW, summary_source
from wikiagent.operations.ingest.outcome import Ingested, Options, Progress, SourceOutcome
from wikiagent.operations.ingest.recite import Rewording, recite
from wikiagent.sources import source_page
from wikiagent.sources.add import Filed, Filing
from wikiagent.sources.incoming import Original, load, read
from wikiagent.sources.inputs import find_inputs
from wikiagent.sources.outdated import outdated_sources
from wikiagent.sources.statements import BODY_LINES, statements
from wikiagent.sources.summary import summary as pick_summary
from wikiagent.sources.text import source_text_at
from wikiagent.text.encoding import codec_named
from wikiagent.text.secrets import find_secrets, redact
from wikiagent.vault import Vault
from wikiagent.write import access_check, land, writing


def reread(
    vault: Vault, names: Sequence[str | bytes], options: Options, progress: Progress | None
) -> Ingested:
    """Read the named sources again, or every outdated one. It lands as one operation."""
    filing = options.filing._replace(tags=tuple(options.filing.tags))
    others = options._replace(filing=filing, encoding=None, allow_secret=False, dry_run=False)
    if others != Options(Filing()):
        raise WikiError("usage", "--reread takes only --encoding, --allow-secret and --dry-run.")
    options = options._replace(encoding=options.encoding and codec_named(options.encoding))
    ready = []
    with reading(vault) as view:
        chosen = _named(view, names) if names else {s.page: s for s in outdated_sources(view)}
        outcomes = [SourceOutcome(label) for label in chosen]
        for number, (outcome, source) in enumerate(zip(outcomes, chosen.values(), strict=True)):
            if progress:
                progress(number, len(chosen), outcome.input)
            try:
                if not source:
                    raise WikiError("not-a-source", "it has not been ingested; leave out --reread")
                ready.append((outcome, source, _read(view, source, options)))
            except WikiError as error:
                outcome.fail(error)
    with writing(vault, dry_run=options.dry_run) as change:
        before = {source.page: _under_review(change.view, source) for _, source, _ in ready}
        for outcome, source, document in ready:
            try:
                old = _renew_page(change, source, document)
            except WikiError as error:
                outcome.fail(error)
                continue
            differs = old != document.text
            outcome.file(Filed("updated" if differs else "unchanged", source.page, source.latest))
            outcome.warnings += document.warnings
            if differs:
                quoted = quotable_or_empty(change.view, source.latest.text)
                change.replace_text(source.latest.text, document.text.encode())
                _mend_citations(change, quoted, outcome)
        for outcome, source, _ in ready:
            now = _under_review(change.view, source) if outcome.changes else []
            outcome.review = [path for path in now if path not in before[source.page]]
        written = land(change, "ingest", f"{len(ready)} source{'s' * (len(ready) != 1)} read again")
    return Ingested(
        **vars(written),
        sources=outcomes,
        created=[],
        proposals=0,
        skipped=[],
        tokens=None,
        brief=None,
    )


def _named(view: View, names: Sequence[str | bytes]) -> dict[str, Source | None]:
    """Return the source that each page, file or address stands for."""
    found: dict[str, Source | None] = {}
    for given in find_inputs(view, names, redo=False, refresh=False).inputs:
        source = source_at(view, given.page) if given.page else None
        if given.error:
            raise WikiError(given.error.code, f"{given.label}: {given.error}.")
        if not source and not given.url:
            if given.file:
                access_check.require_readable(view, given.file)
            source = source_with(view, load(given).sha256)
        if not source or source not in found.values():
            found[given.label] = source
    return found


def _read(view: View, source: Source, options: Options) -> Document:
    """Read a source's raw file, unless that would give a worse text than it has."""
    raw, old = source.latest.raw, view.text(source.latest.text) or ""
    if view.meta(source.page).get("transcript"):
        raise WikiError("transcript", "its text was supplied with it, and is not read from it")
    data = view.bytes(raw) if raw else None
    if data is None or sha256(data).hexdigest() != source.latest.sha256:
        raise WikiError("raw-changed", "its raw file is missing or was edited; see `wiki lint`")
    if ocr.CAUTION in (view.text(source.page) or "") and not ocr.is_installed():
        raise ocr.refusal("scan", "some of its text was recognised from pictures")
    original = Original(
        data,
        source.origin.rpartition("/")[0] + "/" + PurePosixPath(raw).name,
        source.origin,
        source.latest.sha256,
    )
    allowed = options.allow_secret or bool(find_secrets(old))
    document = read(original, allow_secret=allowed, encoding=options.encoding or "").document
    # What --encoding or a server said at the time is not kept.
    lost = {
        letter for letter in set(old) - set(document.text) if letter.isalpha() and letter > "\x7f"
    }
    if lost and any(
        "--encoding" in warning and "guessed" in warning for warning in document.warnings
    ):
        raise WikiError(
            "encoding", "its encoding is now guessed otherwise; give it with --encoding"
        )
    return document


def _renew_page(change: Change, source: Source, document: Document) -> str:
    """Bring a source's page up to date with its new text, and return the old text."""
    view, path, version = change.view, source.page, source.latest
    page, meta, old = view.page(path), view.meta(path), view.text(version.text) or ""
    if not page or page.error or source_at(view, path) != source:
        raise WikiError("unreadable", f"its page, {path}, has just changed or cannot be read")
    found = statements(document.text, document.body, document.format)
    stated = source_page.properties(document, source.origin)
    properties = {
        k: v for k, v in stated.items() if k in (BODY_LINES, READER) or (v and k not in meta)
    }
    text = view.text(path) or ""
    # A planner's summary comes with its overview, and is no quotation.
    planned = sections.generated(text, OVERVIEW) is not None
    if summary_source(meta, page.summary) and not planned:
        summary = redact(pick_summary(replace(document, title=page.title), found))
        properties |= source_page.summarised(version.sha256, summary)
    if sections.generated(text, source_page.BLOCK) is not None:
        body = source_page.body(change, document, found, version.raw, source.origin)
        text = sections.with_generated(text, source_page.BLOCK, body)
    differs = document.text != old
    if (
        differs
        or text != view.text(path)
        or any(str(v or "") != str(meta.get(k, "")) for k, v in properties.items())
    ):
        change.revise(path, text, properties | ({REREAD: times.now()} if differs else {}))
    return old


def _mend_citations(change: Change, old: str, outcome: SourceOutcome) -> None:
    new = source_text_at(change.view, outcome.page or "")
    rewording = Rewording(old, new)
    outcome.changes = rewording.changes()
    outcome.pages, doubtful = recite(change, rewording)
    outcome.warnings += (f"{each} cites lines of it that now read otherwise" for each in doubtful)
    if sections.generated(change.view.text(new.path) or "", OVERVIEW):
        outcome.warnings.append("the overview on its page is of the old text")


def _under_review(view: View, source: Source) -> list[str]:
    ledger = Ledger(view)
    claims = {path: ledger.claim_at(path) for path in ledger.backers(source.page)}
    return [path for path, found in claims.items() if found and found[1].doubts]
