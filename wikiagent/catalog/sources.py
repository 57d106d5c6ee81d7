"""Reads a source's versions and files from the properties of its page."""

import re
from typing import NamedTuple

from wikiagent.catalog.view import View

NOT_KEPT = "not kept"
"""Stands in `earlier` for a raw file that was edited in place, so that only its text remains."""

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
    pages = view.having("sha256", sha256) or view.having("earlier_sha256", sha256)
    return source_at(view, pages[0]) if pages else None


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
