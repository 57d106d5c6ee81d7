"""Turns one file's bytes into the rows that the catalog keeps for it."""

import marshal
from pathlib import Path
from typing import Any, NamedTuple

from wikiagent import windows
from wikiagent.catalog.privacy import Privacy, header_values, is_personal, page_privacy
from wikiagent.errors import WikiError
from wikiagent.markdown.comments import value_without_comments, without_comments
from wikiagent.markdown.escape import unescape
from wikiagent.markdown.frontmatter import strings
from wikiagent.markdown.resolve import link_key
from wikiagent.text.encoding import decode
from wikiagent.vault import disk
from wikiagent.vault.names import loose, stem
from wikiagent.vault.settings import Settings

MAX_PAGE_BYTES = 64 * 2**20

INDEXED = (
    "id", "key", "scope", "sha256", "earlier_sha256", "source_sha256", "origin", "url", "status",
    "proposed", "document", "memory", "cut_from",
)  # fmt: skip
"""Properties that `View.having` can look up, beside `tags`, `name` and a `sealed` id."""

RELATIONS = (
    "supersedes", "superseded_by", "contradicts", "depends_on", "accepts", "rejects", "retracts",
)  # fmt: skip
"""Indexed too, by their text. `View.links` finds them by the file that they resolve to."""

_LOOKED_UP = frozenset((*INDEXED, *RELATIONS))


class Fields(NamedTuple):
    """The columns of `view.Page` that come from a file's content."""

    type: str = ""
    title: str = ""
    summary: str = ""
    updated: str = ""
    scope: str = ""
    status: str = ""
    privacy: Privacy = ""
    personal: int = 0
    frontmatter: int = 0
    error: str = ""
    error_line: int = 0


class Parsed(NamedTuple):
    """Everything that the catalog stores for one file."""

    path: str
    stamp: int
    sha: str
    """Empty if the file cannot be read."""
    fields: Fields | None
    """None if the content is as the catalog has it."""
    text: bytes = b""
    meta: bytes = marshal.dumps(({}, {}))
    outline: bytes = marshal.dumps(([], [], []))
    properties: tuple[tuple[str, str], ...] = ()
    links: tuple[tuple[Any, ...], ...] = ()


def load(root: Path, settings: Settings, path: str, known_sha: str | None) -> Parsed:
    """Read and parse a file. One that cannot be read becomes a row that says why."""
    stamp = disk.UNSETTLED
    try:
        status = disk.readable(root, path)
        stamp = disk.settled_stamp(status)
        if status.st_size > MAX_PAGE_BYTES:
            raise WikiError("too-large", f"it is over the limit of {MAX_PAGE_BYTES >> 20} MB")
        with open(windows.extended(f"{root}/{path}"), "rb", buffering=0) as file:
            data = file.read()
    except OSError as error:
        cause = "its folder cannot be listed" if path.endswith("/*.md") else error.strerror
        return _unreadable(settings, path, disk.UNSETTLED, "", cause or str(error))
    except WikiError as error:
        return _unreadable(settings, path, stamp, "", error.message)
    return parse(settings, path, data, stamp, known_sha)


def parse(settings: Settings, path: str, data: bytes, stamp: int, known_sha: str | None) -> Parsed:
    """Parse a file's bytes, unless their hash is `known_sha`."""
    sha = disk.digest(data) or ""
    if sha == known_sha:
        return Parsed(path, stamp, sha, None)
    try:
        return _parse(settings, path, decode(data), stamp, sha)
    except WikiError as error:
        return _unreadable(settings, path, stamp, sha, error.message)


def _parse(settings: Settings, path: str, text: str, stamp: int, sha: str) -> Parsed:
    kind = settings.layout.kind(path)
    if kind == "log":
        # Its links are history, and scanning them would tax every write.
        return Parsed(path, stamp, sha, Fields(title=stem(path)), text.encode())

    from wikiagent.markdown.scan import scan, scan_canvas

    if kind == "canvas":
        links = _rows(scan_canvas(text))
        return Parsed(path, stamp, sha, Fields(title=stem(path)), text.encode(), links=links)

    scanned = scan(text, definitions=True)
    front = scanned.frontmatter
    meta = front.data

    def many(ours: str) -> list[str]:
        return strings(meta.get(settings.property_in(meta, ours)))

    def one(ours: str) -> str:
        value = meta.get(settings.property_in(meta, ours))
        if not value:
            return ""
        return " ".join((value if isinstance(value, str) else " ".join(strings(value))).split())

    headings: list[Any] = list(map(tuple, scanned.headings))
    type = _type(settings, path, one("type"))
    # Unless the settings say so, a `category` is as often a subject as a type.
    if type not in settings.types and not {"type", settings.property_name("type")} & meta.keys():
        type = settings.type_at(path)
    if not one("type"):
        stated = (_type(settings, path, each) for each in header_values(text, front, "type"))
        type = next((each for each in stated if each in settings.types), type)
    scopes = header_values(text, front, "scope", "scopes")
    fields = Fields(
        type=type,
        title=value_without_comments(one("title")).strip()
        or _heading_title(text, headings)
        or stem(path),
        summary=value_without_comments(one("summary")).strip(),
        updated=one("updated"),
        scope=", ".join(
            dict.fromkeys(filter(None, (" ".join(s.split()).strip("/") for s in scopes)))
        ),
        status=one("status").lower(),
        privacy=page_privacy(settings, text, front),
        personal=int(is_personal(settings, path, type)),
        frontmatter=int(front.present),
        error=front.error or "",
        error_line=front.error_line if front.error else 0,
    )
    properties = {(k, v) for k in _LOOKED_UP.intersection(meta) for v in strings(meta[k])}
    properties |= {("tags", tag.lstrip("#").lower()) for tag in many("tags")}
    properties |= {("name", loose(n)) for n in {stem(path), fields.title, *many("aliases")}}
    if kind == "page" and meta.get("seal"):
        # With these, one query tells which records are there.
        properties |= {("sealed", id.strip()) for id in strings(meta.get("id"))}
    return Parsed(
        path,
        stamp,
        sha,
        fields,
        text.encode(),
        marshal.dumps((meta, dict(front.lines))),
        marshal.dumps((headings, list(scanned.blocks), list(scanned.split_links))),
        tuple(p for p in properties if p[1]),
        _rows(scanned.links),
    )


def _rows(links: Any) -> tuple[tuple[Any, ...], ...]:
    return tuple(
        (number, line, target, anchor, label, kind, int(embed), prop, link_key(target))
        for number, (target, anchor, label, line, _, _, kind, embed, prop) in enumerate(links)
    )


def _type(settings: Settings, path: str, written: str) -> str:
    """Return our word for the page's type, where a vault says `Concepts` or `source-summary`."""
    written = written.lower()
    if not written:
        return settings.type_at(path)
    for words in (settings.type_names, settings.types):
        for type, word in words.items():
            if written == word.lower() and written not in settings.types:
                return type
    return written


def _heading_title(text: str, headings: list[tuple[int, str, int]]) -> str:
    if "%" in text and "%%" in text:
        lines = without_comments(text).split("\n")
        headings = [heading for heading in headings if lines[heading[2] - 1].strip()]
    if not headings or headings[0][0] != 1:
        return ""
    return unescape(without_comments(headings[0][1])).strip()


def _unreadable(settings: Settings, path: str, stamp: int, sha: str, cause: str) -> Parsed:
    type = settings.type_at(path)
    personal = int(is_personal(settings, path, type))
    fields = Fields(type=type, title=stem(path), personal=personal, error=cause)
    return Parsed(path, stamp, sha, fields, properties=(("name", loose(stem(path))),))
