"""`merge`: joins two pages about one thing, and loses no text, property or link of either."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from wikiagent.catalog.change import Change
from wikiagent.catalog.find import scope_of, with_scope
from wikiagent.catalog.sources import source_at
from wikiagent.catalog.view import Page, View
from wikiagent.catalog.visibility import subject_of
from wikiagent.claims.record_index import PAGE_RELATIONS, RecordIndex
from wikiagent.errors import WikiError
from wikiagent.markdown import frontmatter, sections
from wikiagent.markdown.citations import NOW, SUMMARY_FROM, summary_source
from wikiagent.markdown.escape import inline
from wikiagent.markdown.frontmatter import strings
from wikiagent.markdown.links import parse_link
from wikiagent.markdown.scan import scan
from wikiagent.markdown.sections import without_generated
from wikiagent.operations.pages import nest
from wikiagent.operations.pages.move import BECAME, movable_file
from wikiagent.operations.pages.relink import repoint
from wikiagent.text.dates import parse_date
from wikiagent.vault import Vault, access
from wikiagent.vault.names import folded, stem
from wikiagent.write import land, writing
from wikiagent.write.result import Written

# These speak of the page that goes, and would be untrue of the one that stays.
_NOT_INHERITED = ("status", "publish", "private", "scope")
_COMMENT = re.compile(r"(?m)^#[^\r\n]*")


@dataclass(frozen=True, kw_only=True)
class Merged(Written):
    old: str
    path: str
    links: int
    """How many were rewritten."""
    differing: list[str]
    """Properties whose other value is now noted in the text."""


def merge(vault: Vault, name: str, into: str, *, dry_run: bool) -> Merged:
    """Fold the page `name` into the page `into`, and point its links there."""
    with writing(vault, dry_run=dry_run) as change:
        view = change.view
        old, host = _mergeable_page(view, name), _mergeable_page(view, into)
        _check_pair(view, old, host)
        text, host_text = (view.whole.text(page.path) or "" for page in (old, host))
        repeats = nest.body_of(text).split() in ([], nest.body_of(host_text).split())
        repeats = repeats and not _links_differ(view, old, host)
        anchors = str if repeats else nest.anchors(text, old.title, host_text)
        links = repoint(change, old.path, host.path, anchors, merging=True)

        text = without_generated(change.view.whole.text(old.path) or "", NOW)
        change.delete(old.path)
        before = _linked_files(change.view.whole, host.path, text)
        differing = _draft_joined_page(change, old, host, text, repeats)
        if not before <= _linked_files(change.view.whole, host.path, ""):
            raise WikiError(
                "bad-page",
                f"{host.path} ends in an open comment or formula, which would swallow the text "
                f"of {old.path}. Close it first.",
            )
        written = land(change, "merge", BECAME.join((stem(old.path), stem(host.path))))
    return Merged(**vars(written), old=old.path, path=host.path, links=links, differing=differing)


def _mergeable_page(view: View, name: str) -> Page:
    """Return the page that a name means, or refuse one that cannot be merged."""
    path = movable_file(view, name)
    page = view.page(path)
    if not page or page.kind != "page":
        raise WikiError("not-a-page", f"{path} is not a page, and only pages can be merged.")
    if page.error:
        raise WikiError(
            "bad-frontmatter", f"{path} cannot be merged: {page.error}. See `wiki lint --fix`."
        )
    if RecordIndex(view).is_record(path):
        raise WikiError("not-a-page", f"{path} is a claim. Use `wiki resolve` or `wiki retract`.")
    return page


def _check_pair(view: View, old: Page, host: Page) -> None:
    """Refuse a merge that would lose a source's page, or show text to more readers."""
    if old.path == host.path:
        raise WikiError("usage", f"Both names mean {old.path}. Name two pages.")
    if source_at(view, old.path):
        raise WikiError(
            "not-a-page",
            f"{old.path} stands for a source, which needs a page of its own. Merge the other way, "
            "or use `wiki supersede` or `wiki remove`.",
        )
    if old.confidential and not host.confidential:
        raise WikiError(
            "other-scope",
            f"{old.path} is private and {host.path} is not. Merge the other way, "
            "or give both `private: true`.",
        )
    rows = access.matrix(view.settings)
    if any(r.level(subject_of(host)) and not r.level(subject_of(old)) for r in rows):
        raise WikiError(
            "other-scope",
            f"{host.path} has readers who may not read {old.path}. Merge the other way, "
            "or first `wiki mv` the page to where they may.",
        )
    if scope_of(view, old.path) != scope_of(view, host.path):
        raise WikiError(
            "other-scope",
            f"{with_scope(view, old.path)} and {with_scope(view, host.path)} are kept apart. "
            "If they are for the same readers, give both the same `scope` property first.",
        )


def _links_differ(view: View, old: Page, host: Page) -> bool:
    """Tell whether the pages link different files, as the same words can from two folders."""
    first, second = (
        [edge.dest for edge in view.whole.links_from(page.path) if not edge.prop and edge.target]
        for page in (old, host)
    )
    return bool(first) and first != second


def _linked_files(view: View, path: str, text: str) -> set[str | None]:
    """Return the other files that a page links, and those that `text` would link from there."""
    dests = {edge.dest for edge in view.links_from(path)}
    return (dests | {view.resolve(link.target, path) for link in scan(text).links}) - {path, None}


def _draft_joined_page(
    change: Change, old: Page, host: Page, text: str, repeats: bool
) -> list[str]:
    """Add the old page's text and properties to the host. Return the properties that differ."""
    view, settings = change.view.whole, change.settings
    joined = view.text(host.path) or ""
    ours, theirs = view.meta(host.path), frontmatter.read(text).data
    names = {
        settings.property_in(theirs, name): name
        for name in ("type", "title", "summary", "created", "updated", "aliases", "sources", "tags")
    }
    # A summary that ingest wrote, or that the text repeats, says nothing of its own.
    derived = summary_source(theirs, old.summary) or old.summary in nest.body_of(text)
    patches: dict[str, Any] = {}
    copied, differing = [], {}
    for key, value in theirs.items():
        name = names.get(key, key)
        own_key = settings.property_in(ours, name) if key in names else key
        own = ours.get(own_key)
        if name in ("title", "updated", "aliases") or own == value or not value:
            continue
        if name == "created" and own:
            dates = {parse_date(str(each)): each for each in (own, value)}
            patches[own_key] = own if None in dates else dates[min(filter(None, dates))]
        elif host.summary and (key == SUMMARY_FROM or (name == "summary" and derived)):
            continue
        elif _is_list(name, own, value):
            patches[own_key] = _union(view, host.path, name, strings(own) + strings(value))
        elif (
            own_key not in ours and key not in _NOT_INHERITED and (name != "type" or not host.type)
        ):
            copied.append(key)
        else:
            differing[key] = value
    for key in PAGE_RELATIONS:
        if key in ours and key not in patches:
            kept = _union(view, host.path, key, strings(ours[key]))
            patches |= {key: kept} if kept != strings(ours[key]) else {}
    own_key = settings.property_in(ours, "aliases")
    if aliases := _new_aliases(
        old, host, theirs.get(settings.property_in(theirs, "aliases")), ours.get(own_key)
    ):
        patches[own_key] = strings(ours.get(own_key)) + aliases

    if not repeats:
        joined = sections.append(joined, None, nest.nested(text, old.title, joined))
    if differing:
        lines = [f"- {inline(k)}: {', '.join(_as_markdown(v))}" for k, v in differing.items()]
        lead = f"Properties of {inline(old.title)} before it was merged:"
        joined = sections.append(joined, None, "\n".join([lead, "", *lines]))
    joined = _with_comments(_with_copies(joined, text, copied), text)
    change.revise(host.path, joined, patches)
    return list(differing)


def _is_list(name: str, *values: Any) -> bool:
    flat = all(isinstance(v, str) for value in values for v in _as_list(value))
    listed = any(isinstance(value, list) for value in values)
    return flat and (listed or name in ("sources", "tags", *PAGE_RELATIONS))


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value] if value else []


def _union(view: View, path: str, name: str, values: list[str]) -> list[str]:
    """Return each value once, leaving out a relation of the page to itself."""
    kept: dict[object, str] = {}
    for value in values:
        dest, link = view.follow(value, path), parse_link(value)
        if dest != path or name not in PAGE_RELATIONS:
            kept.setdefault((dest, link.anchor) if dest and link else value, value)
    return list(kept.values())


def _new_aliases(old: Page, host: Page, theirs: Any, ours: Any) -> list[str]:
    known = {folded(name) for name in (stem(host.path), *strings(ours))}
    titles = [old.title] if old.title != host.title and not parse_link(old.title) else []
    names = {folded(n): n for n in reversed([stem(old.path), *titles, *strings(theirs)])}
    return [name for key, name in reversed(names.items()) if key not in known]


def _as_markdown(value: Any) -> Iterator[str]:
    """Yield a property's values as Markdown, in which only what was a link is one."""
    if isinstance(value, dict):
        for key, inner in value.items():
            yield f"{inline(key)}: {', '.join(_as_markdown(inner))}"
    elif isinstance(value, list):
        for inner in value:
            yield from _as_markdown(inner)
    else:
        yield value.strip() if parse_link(value) else inline(value)


def _with_copies(host: str, text: str, keys: list[str]) -> str:
    """Return `host` with these properties of `text`, as typed, so that a number stays a number."""
    if not keys:
        return host
    front = frontmatter.read(text)
    lines = text[: front.body_start].replace("\r\n", "\n").rstrip("\n").split("\n")
    starts = [*sorted(front.lines.values()), len(lines)]
    taken = [
        line
        for first in (front.lines[key] for key in keys)
        for line in lines[first - 1 : starts[starts.index(first) + 1] - 1]
    ]
    copy = _with_lines(host, taken)
    expected = frontmatter.read(host).data | {key: front.data[key] for key in keys}
    if frontmatter.read(copy).data == expected:
        return copy
    return frontmatter.patch(host, {key: _flat(front.data[key]) for key in keys})


def _with_comments(host: str, text: str) -> str:
    """Return `host` with the comments from the frontmatter of `text`, which a person wrote."""
    ours, theirs = (
        _COMMENT.findall(page[: frontmatter.read(page).body_start]) for page in (host, text)
    )
    comments = [comment for comment in theirs if comment not in ours]
    return _with_lines(host, comments) if comments else host


def _with_lines(host: str, lines: list[str]) -> str:
    """Return `host` with these lines at the end of its frontmatter."""
    newline = frontmatter.newline_of(host)
    whole = host if frontmatter.bounds(host) else f"---{newline}---{newline}{host}"
    end = (frontmatter.bounds(whole) or (0, 0, 0))[1]
    return whole[:end] + newline.join([*lines, ""]) + whole[end:]


def _flat(value: Any) -> str | list[str]:
    return value if isinstance(value, str) else list(_as_markdown(value))
