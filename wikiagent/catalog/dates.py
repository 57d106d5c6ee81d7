"""Says when a line of a page or of a source was written."""

import re
from bisect import bisect_right
from typing import Any

from wikiagent.catalog.quoting import quotable_or_empty
from wikiagent.catalog.sources import Source, Version, source_at, source_with
from wikiagent.catalog.view import View
from wikiagent.text.dates import is_future

# Plain tuples, which the cache can keep: spans as in `markdown/dating.py`, and for each cited
# line its links, each with the line that it cites and the start of its version's hash.
_Spans = list[tuple[int, tuple[str, ...]]]
_Cited = dict[int, list[tuple[str, int, str]]]
_OWN_LINE = r"line (\d{1,9})\)"


class Dates:
    """The dates of a view's lines. Keep one for a whole request: it remembers each file."""

    def __init__(self, view: View, *, stores: bool = True) -> None:
        """Without `stores` the cache is not used, which is faster for one pass over a vault."""
        self.view = view
        self._stores = stores
        self._sources: dict[tuple[str, str], Source | None] = {}
        self._files: dict[str, tuple[_Spans, _Cited]] = {}

    def at(self, path: str, line: int) -> str | None:
        """Return a line's date as `2023`, `2023-04` or `2023-04-03`, or None if it has none.

        `path` is a page, a source's text, or a raw file, whose lines are taken for its text's.
        Line 0 stands for the document as a whole.
        """
        return next((date for date in self.candidates(path, line) if not is_future(date)), None)

    def candidates(self, path: str, line: int) -> tuple[str, ...]:
        """Return the dates that a line may have, best first, whatever day it is today."""
        spans, cited = self._file(path)
        own = spans[bisect_right(spans, line, key=lambda span: span[0]) - 1][1]
        if line not in cited:
            return own
        sources = max(self._cited(path, *place) for place in cited[line])
        # Ingest adds its marked lines to a page of any date.
        return sources if sources or cited[line][0][2] else own

    def is_cited(self, path: str, line: int) -> bool:
        """Return whether a line of a page cites a source, and so only repeats it."""
        return line in self._file(path)[1]

    def last(self, path: str) -> str:
        """Return a date that no line of a file's own is after, or "" if none has one."""
        return max((date for _, dates in self._file(path)[0] for date in dates), default="")

    def spans(self, path: str) -> list[tuple[int, tuple[str, ...]]]:
        """Return each line at which the candidates may change, with those from there on."""
        spans, cited = self._file(path)
        lines = sorted({*cited, *(line + 1 for line in cited), *(line for line, _ in spans)})
        return [(line, self.candidates(path, line)) for line in lines]

    def _cited(self, path: str, link: str, line: int, sha: str) -> tuple[str, ...]:
        key = (link, path.rpartition("/")[0] if link else path)
        if key not in self._sources:
            page = self.view.follow(link, path) if link else path
            self._sources[key] = source_at(self.view, page) if page else None
        if not (source := self._sources[key]):
            return ()
        version = next((v for v in source.versions if sha and v.sha256[:8] == sha), source.latest)
        return self.candidates(version.text, line)

    def _file(self, path: str) -> tuple[_Spans, _Cited]:
        if path not in self._files:
            self._files[path] = self._read(path)
        return self._files[path]

    def _read(self, path: str) -> tuple[_Spans, _Cited]:
        view = self.view
        if found := _version_at(view, path):
            source, version = found
            if path != version.text:
                return self._file(version.text)
            return self._cached(path, *_known_of_source(view.meta(source.page), source, version))
        if own := source_at(view, path):
            # A source's page was written on the day of ingest, and only retells the source.
            cited = _cited_lines(next(view.texts([path])))
            return [(0, self.candidates(own.latest.text, 0))], cited
        meta = view.meta(path)
        return self._cached(path, _text(meta, "date"), _text(meta, "published"), (path,))

    def _cached(
        self, path: str, given: str, published: str, paths: tuple[str, ...]
    ) -> tuple[_Spans, _Cited]:
        view = self.view
        known = (given, published, paths, view.settings.languages)
        is_page = view.layout.kind(path) != "raw"

        def compute() -> tuple[_Spans, _Cited]:
            from wikiagent.markdown.dating import Known, dated_spans

            text = next(view.texts([path]))
            # A heading inside a comment dates nothing.
            shown = quotable_or_empty(view, path) if "%%" in text else text
            return dated_spans(shown, Known(*known)), _cited_lines(text) if is_page else {}

        if not self._stores:
            return compute()
        redacted = view.restriction_key if path in view.redacted_paths else ""
        return view.memo("dates", repr((view.sha(path), redacted, known)), compute, path)


def _version_at(view: View, path: str) -> tuple[Source, Version] | None:
    """Return the source and the version whose text or raw file this is."""
    if view.layout.kind(path) != "raw":
        return None
    sha = path.rpartition("/")[2].removesuffix(".txt")
    source = source_with(view, sha if path == view.layout.text_path(sha) else view.sha(path) or "")
    versions = [v for v in source.versions if path in (v.raw, v.text)] if source else []
    return (source, versions[-1]) if source and versions else None


def _known_of_source(
    meta: dict[str, Any], source: Source, version: Version
) -> tuple[str, str, tuple[str, ...]]:
    paths = tuple(filter(None, (source.origin, _text(meta, "url"))))
    if version.sha256 == source.latest.sha256:
        return _text(meta, "date"), _text(meta, "published"), paths
    return version.date, "", paths


def _cited_lines(text: str) -> _Cited:
    from wikiagent.markdown.citations import cited_lines, cited_places

    found: _Cited = {}
    may_cite = "]], " in text or re.search(_OWN_LINE, text)
    for number, line in enumerate(text.split("\n") if may_cite else (), 1):
        if places := cited_places(line):
            sha = next((cited.source for cited in cited_lines(line)), "")
            found[number] = [(link, at, sha) for link, at in places]
        elif line.startswith("> ") and (own := re.search(rf"{_OWN_LINE}\s*$", line)):
            # A source's page quotes its key passages with no link.
            found[number] = [("", int(own[1]), "")]
    return found


def _text(meta: dict[str, Any], name: str) -> str:
    value = meta.get(name)
    return value if isinstance(value, str) else ""
