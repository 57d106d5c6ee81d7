"""Finds the files in the raw folder that have no page yet."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from wikiagent.catalog.view import View
from wikiagent.errors import WikiError
from wikiagent.markdown.resolve import path_key
from wikiagent.vault.names import folded, stem

# Obsidian drops pasted pictures under raw/; they belong to the page that embeds them.
PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".svg", ".avif", ".bmp")
LITTER = ("thumbs.db", "desktop.ini")

_SOURCE_PROPERTY = re.compile(r"(?i)source|raw|file|path|url|link|origin|pdf")
_SUMMARY_OF = re.compile(r"(?i)^(?:source|summary|src)[ _-]+|[ _-]+summary$")
_ARXIV = re.compile(r"(?<!\d)\d\d[01]\d\.\d{4,5}(?!\d)")
_CLIPPED_FROM = re.compile(r"(?m)^(?:source|url): *[\"']?(https?://[^\s\"']+)")


def pending(view: View) -> list[str]:
    """Return the raw files that no source page names, and that no source has or was cut from."""
    unclaimed = [
        path
        for path in view.unlinked_raw()
        if not path.lower().endswith(PICTURES) and path.rpartition("/")[2].lower() not in LITTER
    ]
    if unclaimed and (named := _summaries_by_name(view.whole)):
        unclaimed = [p for p in unclaimed if named.keys().isdisjoint(_names(view, p, named))]
    known = view.whole.having
    shas = view.shas(unclaimed)

    def is_kept(sha: str) -> bool:
        return bool(
            known("sha256", sha) or known("earlier_sha256", sha) or known("cut_from", sha[:16])
        )

    return [path for path in unclaimed if not (path in shas and is_kept(shas[path]))]


def summary_page(view: View, raw: str) -> str | None:
    """Return the page that a person or another tool wrote for a raw file never ingested."""
    for edge in view.links_to(raw):
        page = view.page(edge.source)
        if page and (page.type == "source" or edge.prop == "raw"):
            return None if "sha256" in view.meta(page.path) else page.path
    named = _summaries_by_name(view)
    return next((named[name] for name in _names(view, raw, named) if name in named), None)


def _summaries_by_name(view: View) -> dict[str, str]:
    """Map each file name, path, URL and arXiv number in a hand-written summary to that page."""
    rows = view.select(
        "SELECT path FROM files WHERE kind = 'page' AND (type LIKE '%source%' OR type LIKE "
        "'summar%') AND id NOT IN (SELECT file FROM properties WHERE name = 'sha256') ORDER BY path"
    )
    raw_path = re.compile(rf"(?<![\w-]){re.escape(view.layout.raw)}/[^\n`\"'\]|)]+?\.[a-zA-Z]\w*")
    named: dict[str, str] = {}
    for (page,) in rows:
        text = view.text(page) or ""
        values = [
            item
            for key, value in view.meta(page).items()
            for item in (value if isinstance(value, list) else [value])
            if isinstance(item, str) and _SOURCE_PROPERTY.search(key)
        ]
        # A page may cite many papers; the first that it names is taken for its own.
        papers = _ARXIV.findall(" ".join([page.replace("-", "."), *values, text]))[:1]
        own_name = _SUMMARY_OF.sub("", stem(page))
        for name in (*values, *raw_path.findall(text), *papers, own_name):
            named.setdefault(_key(name), page)
    return named


def _names(view: View, raw: str, named: dict[str, str]) -> Iterator[str]:
    """Yield the names that a page might give this raw file."""
    name = raw.rpartition("/")[2]
    yield _key(raw)
    yield _key(raw.removeprefix(view.layout.raw + "/"))
    namesakes = view.candidates(path_key(raw))
    if sum(view.layout.kind(path) == "raw" for path in namesakes) == 1:
        yield _key(name)
        yield _key(name.rpartition(".")[0])
    yield from _ARXIV.findall(name)[:1]
    if name.lower().endswith(".md") and any("://" in key for key in named):
        try:
            yield from map(_key, _CLIPPED_FROM.findall((view.text(raw) or "")[:4000])[:1])
        except WikiError:
            return


def _key(name: str) -> str:
    name = folded(unquote(name.strip()).replace("\\", "/"))
    return re.sub(r"^(?:\.{0,2}/)+|\.md$|/$", "", name)
