"""A source that is in the vault, with its text. Planners and the checker start from this."""

import re
from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import PurePosixPath

from wikiagent import formats
from wikiagent.catalog.quoting import quotable_text
from wikiagent.catalog.sources import Source, source_at
from wikiagent.catalog.view import View
from wikiagent.claims.quotes import Quotable
from wikiagent.errors import WikiError
from wikiagent.sources.statements import BODY_LINES, Statement, each_statement, statements


class SourceText:
    """The text of a source's latest version, with its page's title and properties."""

    def __init__(self, view: View, source: Source) -> None:
        text, page = quotable_text(view, source.latest.text), view.page(source.page)
        if text is None or page is None:
            raise WikiError(
                "no-text",
                f"The text of {source.page} is missing. Restore {source.latest.text}, "
                "or ingest its file again.",
            )
        self.source, self.path, self.text = source, source.page, text
        self.title, self.sha256 = page.title, source.latest.sha256
        self.meta = view.meta(source.page)
        self.body = body_of(self.meta, text)

    @cached_property
    def statements(self) -> list[Statement]:
        """Its statements or, if it is very long, an even sample of them."""
        return statements(self.text, self.body, self._format)

    def every_statement(self) -> Iterator[Statement]:
        return each_statement(self.text, self.body, self._format)

    @property
    def _format(self) -> str:
        suffix = PurePosixPath(self.source.latest.raw).suffix.lower()
        return "" if self.meta.get("transcript") else formats.EXTENSIONS.get(suffix, "")

    @cached_property
    def quotable(self) -> Quotable:
        return Quotable(self.text)


def body_of(meta: Mapping[str, object], text: str) -> range:
    """Return the lines of a source's text that are neither its header nor its references."""
    lines = re.fullmatch(r"(\d{1,9})-(\d{1,9})", str(meta.get(BODY_LINES)))
    first, last = map(int, lines.groups()) if lines else (1, text.count("\n") + 1)
    return range(first, last + 1)


def source_text_at(view: View, page: str) -> SourceText:
    """Return the text of the source whose page this is."""
    if not (source := source_at(view, page)):
        raise WikiError("not-a-source", f"{page} is not an ingested source. Ingest its file first.")
    return SourceText(view, source)
