"""Reads a source's versions and files from the properties of its page."""

import re
from typing import NamedTuple

from wikiagent.catalog.view import View
from wikiagent.errors import WikiError

NOT_KEPT = "not kept"
"""Stands in `earlier` for a raw file that was edited in place, so that only its text remains."""

RETURNS = "returns"
"""The property that counts how often a source has gone back to earlier bytes."""

READER, REREAD = "reader", "reread"
"""The properties with the revision of the reader that gave the text, and when that was replaced."""

_SHA = re.compile(r"[0-9a-f]{64}")


class Version(NamedTuple):
    sha256: str
    raw: str
    """The raw file's path, or what its link says if the file is gone. Empty if `NOT_KEPT`."""
    text: str
    """The path of its extracted text."""
    date: str = ""
    """For an earlier version, the date that the source's page gave it."""


class Source(NamedTuple):
    page: str
    origin: str
    latest: Version
    earlier: tuple[Version, ...]

    @property
    def versions(self) -> tuple[Version, ...]:
        return (*self.earlier, self.latest)


def source_at(view: View, page: str) -> Source | None:
    """Return the source that a page describes, or None if it is not an ingested source's page."""
    meta = view.meta(page)
    sha, origin = meta.get("sha256"), meta.get("origin")
    if not isinstance(sha, str) or not _SHA.fullmatch(sha):
        return None

    def version(sha: str, link: object) -> Version:
        return Version(sha, _raw(view, link, page), view.layout.text_path(sha))

    shas, links = _listed(meta.get("earlier_sha256")), _listed(meta.get("earlier"))
    links += [""] * (len(shas) - len(links))
    earlier = [version(s, k) for s, k in zip(shas, links, strict=False) if _SHA.fullmatch(s)]
    dates = dict(each.partition(" ")[::2] for each in _listed(meta.get("earlier_dates")))
    earlier = [v._replace(date=dates.get(v.sha256[:8], "")) for v in earlier]
    origin = origin if isinstance(origin, str) else ""
    return Source(page, origin, version(sha, meta.get("raw")), tuple(earlier))


def sources(view: View) -> list[Source]:
    pages = sorted({path for _, path in view.values("sha256")})
    return [source for page in pages if (source := source_at(view, page))]


def source_with(view: View, sha256: str) -> Source | None:
    """Return the source that has these bytes as one of its versions."""
    pages = [*view.having("sha256", sha256), *view.having("earlier_sha256", sha256)]
    if len(pages) < 2:
        return source_at(view, pages[0]) if pages else None
    found = [source for page in pages if (source := source_at(view, page))]
    return _original(view, found[0], found) if found else None


def raw_to_read_again(view: View, source: Source) -> str | None:
    """Return the source's raw file if its text is missing, and that file can give it back."""
    sha, raw, text = source.latest[:3]
    lost = view.whole.sha(text) is None and not view.meta(source.page).get("transcript")
    return raw if lost and view.exists(raw) and view.sha(raw) == sha else None


def original_of(view: View, source: Source) -> Source:
    """Return the source itself or, if its page is a copy, the one that has its latest version."""
    sha = source.latest.sha256
    pages = {*view.having("sha256", sha), *view.having("earlier_sha256", sha)} - {source.page}
    return _original(view, source, [source, *filter(None, (source_at(view, p) for p in pages))])


def is_outdated_copy(view: View, page: str) -> bool:
    """Return whether the page is a copy of a source's page, and the source has changed since."""
    source = source_at(view, page)
    return source is not None and original_of(view, source).latest.sha256 != source.latest.sha256


def readable_path(view: View, page: str, path: str, line: int, text: str) -> str:
    """Returns a source's raw file if, like a note, it has the text on that line; else `path`."""
    source = source_at(view, page) if path != page else None
    raw = source.latest.raw if source else ""
    if not view.exists(raw) or raw.lower().endswith((".pdf", ".pptx")):
        return path
    try:
        size, text_size = ((view.vault.root / p).stat().st_size for p in (raw, path))
        # No encoding makes the same text more than four times as large.
        whole = view.text(raw) if size <= 4 * text_size + 4 else None
    except (OSError, WikiError):
        return path
    wanted = text.split("\n")
    lines = (whole or "").replace("\f", " ").split("\n")[line - 1 :][: len(wanted)]
    return raw if len(lines) == len(wanted) and all(map(str.__contains__, lines, wanted)) else path


def _original(view: View, source: Source, others: list[Source]) -> Source:
    """Return the furthest along of a source's copies.

    Of equals it is the one in the sources folder with the shortest name, as copies get longer ones.
    """
    folder = view.settings.folder("source") + "/"

    def scope(each: Source) -> str:
        return page.scope if (page := view.page(each.page)) else ""

    def progress(each: Source) -> tuple[int, int, bool, int]:
        returns = "".join(_listed(view.meta(each.page).get(RETURNS)))
        count = int(returns) if returns.isdecimal() and len(returns) < 9 else 0
        return count, len(each.versions), each.page.startswith(folder), -len(each.page)

    copies = sorted(each for each in others if scope(each) == scope(source))
    return max(copies, key=progress)


def _raw(view: View, value: object, page: str) -> str:
    if not isinstance(value, str) or value == NOT_KEPT:
        return ""
    # A plain path stands for a file whose name no link can hold.
    if not (value.startswith("[[") and value.endswith("]]")):
        return value if view.exists(value) else view.follow(value, page) or value
    target = value[2:-2].partition("|")[0].strip()
    return view.resolve(target, page) or target


def _listed(value: object) -> list[str]:
    values = value if isinstance(value, list) else [value]
    return [v for v in values if isinstance(v, str) and v]
