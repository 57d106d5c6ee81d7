"""Adds one source to a change: its bytes, its text and its page."""

import re
from collections.abc import Sequence
from hashlib import sha256
from pathlib import PurePosixPath
from typing import Any, Literal, NamedTuple

from wikiagent.catalog.change import Change
from wikiagent.catalog.find import find
from wikiagent.catalog.pending import summary_page
from wikiagent.catalog.sources import (
    NOT_KEPT,
    READER,
    RETURNS,
    Source,
    Version,
    original_of,
    source_at,
    source_with,
)
from wikiagent.catalog.view import View
from wikiagent.errors import Refused, WikiError
from wikiagent.markdown import frontmatter, sections
from wikiagent.markdown.citations import summary_source
from wikiagent.markdown.escape import inline, one_line
from wikiagent.markdown.resolve import path_key
from wikiagent.sources import identity, source_page
from wikiagent.sources.incoming import Incoming, Original
from wikiagent.sources.inherited import inherited
from wikiagent.sources.statements import BODY_LINES, statements
from wikiagent.sources.summary import summary as pick_summary
from wikiagent.sources.title import telling_part, telling_title
from wikiagent.text.secrets import redact
from wikiagent.vault import names
from wikiagent.vault.access import Level
from wikiagent.write import access_check

_TITLE_CHARS = 70


class Filing(NamedTuple):
    """How the user wants a source filed."""

    title: str | None = None
    scope: str | None = None
    tags: Sequence[str] = ()
    private: bool = False
    replaces: str | None = None
    """The page of the source that this is a new version of."""
    new: bool = False
    """A source of its own, even from a known origin."""
    date: str | None = None
    """When it was written, as a period."""


class Filed(NamedTuple):
    """What adding a source did, and where it is now."""

    outcome: Literal["added", "unchanged", "updated"]
    page: str
    version: Version


def add_source(change: Change, incoming: Incoming, filing: Filing | None = None) -> Filed:
    """Store a source's bytes and text, and write its page.

    Touches no other page. Known bytes change nothing; after an error nothing has changed.
    """
    original, document, filing = incoming.original, incoming.document, filing or Filing()
    filed = known(change.view, original)
    back = (
        source_at(change.view, filed.page)
        if filed and goes_back(change.view, original, filing)
        else None
    )
    filed = None if back else filed
    if filed and filed.version.text:
        if change.view.meta(filed.page).get("sha256") == original.sha256:
            follow_move(change, filed.page, original.origin)
        return filed if is_whole(change.view, filed) else _restore(change, filed, incoming)
    old = None if filed else back or _predecessor(change.view, incoming, filing)
    scope, private = inherited(
        change.view, original, scope=filing.scope, anew=filing.new or bool(filed or old)
    )
    filing = filing._replace(
        scope=scope, private=filing.private or private or incoming.asks_privacy
    )
    if document.declared and document.declared.series == "ADR" and not (filed or old):
        filing = _like_its_series(change.view, original.origin, filing)
    raw = _raw_path(change, original)
    version = Version(original.sha256, raw, change.layout.text_path(original.sha256))
    found = statements(document.text, document.body, document.format)
    summary = redact(pick_summary(document, found))
    own = telling_title(document.title, document.text, original.origin, change.settings.languages)
    title = one_line(filing.title or own or one_line(summary, _TITLE_CHARS), 300)
    title = title or f"Note of {change.today}"
    folder, had = change.settings.folder("source"), filed or old
    path = (
        had.page
        if had
        else change.new_path(
            folder, title, filing.scope or _hint(change, title, original), type="source"
        )
    )
    if had and (page := change.view.page(path)) and page.error:
        raise WikiError("unreadable", f"its page, {path}, cannot be read; see `wiki lint`")
    if not change.view.whole.exists(raw):
        change.write(raw, original.data)
    if change.view.whole.bytes(version.text) is None:
        stored = document.text.encode()
        # A text file is usually its own text, and a large one is better held once.
        change.write(version.text, original.data if stored == original.data else stored)
        del stored

    body = source_page.body(change, document, found, raw, original.origin)
    properties = {
        "raw": _raw_link(change, raw),
        "sha256": original.sha256,
        "origin": source_page.as_text(original.origin) or None,
        "date": filing.date,
        "cut_from": _exports_in_raw(change.view.whole, original, old) or None,
        **source_page.properties(document, original.origin),
    }
    tags = source_page.tags([*filing.tags, *document.tags])
    audience = {"scope": filing.scope or None, "private": filing.private or None}
    if filed:
        # Another tool's summary page becomes this source's, and keeps all that it says.
        meta = change.view.meta(path)
        ours = {k: v for k, v in properties.items() if k in ("raw", "sha256") or k not in meta}
        change.revise(path, properties=ours | ({"date": filing.date} if filing.date else {}))
        return Filed("updated", path, version)
    if old:
        page = change.view.page(old.page)
        if page and (not page.summary or summary_source(change.view.meta(old.page), page.summary)):
            properties |= source_page.summarised(original.sha256, summary or page.title)
        properties |= {key: value for key, value in audience.items() if value}
        _renew(change, old, version, body, properties, filing)
        return Filed("updated", old.page, version)

    text = sections.with_generated(f"# {inline(title)}\n", source_page.BLOCK, body)
    properties |= source_page.summarised(original.sha256, summary or title) | audience
    change.create("source", title, summary, text, {"tags": tags} | properties, path=path)
    return Filed("added", path, version)


def known(view: View, original: Original) -> Filed | None:
    """Return the source that has these bytes, or the page that another tool wrote for them."""
    if source := source_with(view.whole, original.sha256):
        if view.hides(source.page):
            raise Refused("denied", f"{view.vault.actor} may not add it; see [access] in wiki.toml")
        version = next(v for v in source.versions if v.sha256 == original.sha256)
        return Filed("unchanged", source.page, version)
    in_raw = view.layout.kind(original.origin) == "raw"
    if in_raw and (page := summary_page(view, original.origin)):
        return Filed("unchanged", page, Version(original.sha256, original.origin, ""))
    return None


def goes_back(view: View, original: Original, filing: Filing) -> bool:
    """Return whether known bytes are to become their source's latest version again."""
    replaces = find(view, filing.replaces) if filing.replaces else None
    return identity.has_gone_back(view, original, replaces)


def follow_move(change: Change, page: str, origin: str) -> None:
    """Note the new place of a source's original, so that its next edit is a new version."""
    source = source_at(change.view, page)
    moved = source and identity.has_moved(change.view, source, origin)
    if moved and access_check.level(change.view, page) >= Level.WRITE:
        change.revise(page, properties={"origin": source_page.as_text(origin)})


def is_whole(view: View, filed: Filed) -> bool:
    """Whether a version still has its raw file and its text."""
    raw, text = filed.version.raw, filed.version.text
    return (not raw or view.whole.exists(raw)) and view.whole.sha(text) is not None


def _restore(change: Change, filed: Filed, incoming: Incoming) -> Filed:
    """Write back a known version's raw file or text, whichever has been lost."""
    version = filed.version
    if version.raw and not change.view.whole.exists(version.raw):
        version = version._replace(raw=_raw_path(change, incoming.original))
        change.write(version.raw, incoming.original.data)
        if change.view.meta(filed.page).get("sha256") == version.sha256:
            change.revise(filed.page, properties={"raw": _raw_link(change, version.raw)})
    if change.view.whole.sha(version.text) is None:
        change.write(version.text, incoming.document.text.encode())
    return Filed("updated", filed.page, version)


def _predecessor(view: View, incoming: Incoming, filing: Filing) -> Source | None:
    """Return the source that this is a new version of, if there is one."""
    if filing.replaces:
        source = source_at(view, find(view, filing.replaces))
        if not source:
            raise WikiError("not-a-source", f"'{filing.replaces}' is not an ingested source")
        return source
    if filing.new or not (origin := incoming.original.origin):
        return None
    pages = view.having("origin", origin)
    # A raw file that was renamed in Obsidian is still linked from its page.
    pages += [edge.source for edge in view.links_to(origin, ("raw",))] if not pages else []
    # One download path may serve two clients in turn; their files are not versions of each other.
    pages = [p for p in pages if (page := view.page(p)) and filing.scope in (None, page.scope)]
    pages.sort(key=lambda page: str(view.meta(page).get("created")))
    if source := next(filter(None, (source_at(view, page) for page in reversed(pages))), None):
        return original_of(view, source)
    return identity.moved_and_edited(view, incoming, filing.scope)


def _like_its_series(view: View, origin: str, filing: Filing) -> Filing:
    """Give a new ADR the scope and privacy of the other ADRs in its folder.

    Filed for other readers than the ADRs in its folder, it would break their chain.
    """
    folder = origin.rpartition("/")[0]
    paths = (path for name, path in view.values("document") if name.upper().startswith("ADR"))
    beside = (p for p in paths if str(view.meta(p).get("origin")).rpartition("/")[0] == folder)
    readers = {(page.scope, page.private) for page in map(view.page, beside) if page}
    if not folder or filing.scope or len(readers) != 1:
        return filing
    scope, private = readers.pop()
    return filing._replace(scope=scope or None, private=private or filing.private)


def _raw_path(change: Change, original: Original) -> str:
    """Choose where the bytes are kept.

    A file that the user put in the raw folder keeps its name.
    """
    view, raw = change.view.whole, change.layout.raw
    if change.layout.kind(original.origin) == "raw" and view.exists(original.origin):
        return original.origin
    name = PurePosixPath(original.name)
    suffix = name.suffix.lower() if re.fullmatch(r"\.[A-Za-z0-9]{1,10}", name.suffix) else ""
    stem = names.legal_name(name.stem if suffix else name.name)
    for digits in (8, 16, 64):
        path = f"{raw}/{stem}.{original.sha256[:digits]}{suffix}"
        if view.sha(path) in (None, original.sha256):
            break
    return path


def _exports_in_raw(view: View, original: Original, old: Source | None) -> list[str]:
    """Return the hashes of the raw files that a source was cut from, which then wait no longer.

    They are not linked, since a whole export may hold what this source's readers may not see.
    """
    had = frontmatter.strings(view.meta(old.page).get("cut_from")) if old else []
    files = [path for path in original.cut_from if view.layout.kind(path) == "raw"]
    return sorted({*had, *(sha[:16] for sha in view.shas(files).values())}) if files else had


def _raw_link(change: Change, raw: str) -> str:
    return change.link(raw) if names.linkable(raw) else raw


def _hint(change: Change, title: str, original: Original) -> str:
    """Return a word that tells this page from another of the same title."""
    key = path_key(names.legal_name(title, change.settings.naming) + ".md")
    pages = [change.view.whole.page(path) for path in change.view.whole.candidates(key)]
    if not any(page and page.type == "source" for page in pages):
        return "source"
    return telling_part(title, original.origin or original.name)


def _renew(
    change: Change,
    old: Source,
    new: Version,
    body: str,
    properties: dict[str, Any],
    filing: Filing,
) -> None:
    """Update a source's page for a new version.

    The page keeps its name and whatever a person wrote on it.
    """
    earlier = [_save_old_bytes(change, v) if v.raw == new.raw else v for v in old.versions]
    earlier = [version for version in earlier if version.sha256 != new.sha256]
    meta = change.view.meta(old.page)
    of_the_text = (BODY_LINES, READER, "transcript", "date")
    properties = {k: v for k, v in properties.items() if v is not None or k in of_the_text}
    properties |= {
        "earlier": [_raw_link(change, v.raw) if v.raw else NOT_KEPT for v in earlier],
        "earlier_sha256": [v.sha256 for v in earlier],
    }
    # The date that the user gave belongs to that version, and to the claims that quote it.
    if given := frontmatter.strings(meta.get("date")):
        dated = f"{old.latest.sha256[:8]} {given[0]}"
        properties["earlier_dates"] = [*frontmatter.strings(meta.get("earlier_dates")), dated]
    if len(earlier) < len(old.versions):
        before = str(meta.get(RETURNS, ""))
        properties[RETURNS] = int(before[:8]) + 1 if before.isdecimal() else 1
    if filing.tags:
        had = frontmatter.strings(meta.get("tags"))
        properties["tags"] = list(dict.fromkeys([*had, *source_page.tags(filing.tags)]))
    if filing.title:
        properties["title"] = source_page.as_text(one_line(filing.title, 300))
    text = sections.with_generated(change.view.text(old.page) or "", source_page.BLOCK, body)
    change.revise(old.page, text, properties)


def _save_old_bytes(change: Change, version: Version) -> Version:
    """Save the old bytes of a raw file that was edited in place, if its text gives them back."""
    text = change.view.whole.bytes(version.text) or b""
    for ends in (text, text.replace(b"\n", b"\r\n")):
        for data in (ends, b"\xef\xbb\xbf" + ends):
            if sha256(data).hexdigest() == version.sha256:
                path = _raw_path(change, Original(data, version.raw, "", version.sha256))
                change.write(path, data)
                return version._replace(raw=path)
    return version._replace(raw="")
