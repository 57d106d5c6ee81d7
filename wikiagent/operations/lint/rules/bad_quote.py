"""A claim whose quote is not in the version of the source that it names."""

from collections.abc import Iterator

from wikiagent.catalog.sources import REREAD, source_with
from wikiagent.claims import page
from wikiagent.markdown.escape import one_line
from wikiagent.operations.lint.claim_checks import ledger_of
from wikiagent.operations.lint.inspection import Inspection
from wikiagent.operations.lint.problem import Problem


def check(run: Inspection) -> Iterator[Problem]:
    view, ledger = run.view, ledger_of(run)
    for sha, path in view.values("source_sha256"):
        if not (
            ledger.record_index.key_at(path) and (quote := page.typed(view.meta(path), "quote"))
        ):
            continue
        # A text that is missing is raw-missing's to report.
        text = ledger.unrestricted_text(view.layout.text_path(sha)) if sha.isalnum() else None
        lacks = text and not text.find(quote) and not text.is_struck(quote)
        if text and lacks and (source := source_with(view, sha)):
            # The quote was right for the text of its time; needs-review reports it.
            if page.text(view.meta(path), "recorded") < page.text(view.meta(source.page), REREAD):
                continue
            message = f'The quote "{one_line(quote, 120)}" is not in {source.page}. Put it back.'
            if near := text.nearest(quote):
                message += f' The nearest passage, at line {near.line}, is: "{near.text}"'
            yield Problem(path, view.property_line(path, "quote"), message, sha)
