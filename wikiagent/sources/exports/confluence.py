"""Cuts the XML export of a Confluence space into its pages, and knows those of its HTML export."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from html import escape

from wikiagent.formats.archive import xml_records
from wikiagent.formats.chat import utc_time
from wikiagent.formats.detect import is_confluence_page
from wikiagent.sources.exports.bundle import Bundle, Entry, Piece, cut, file_name

_PAGES = ("Page", "BlogPost")
_KEPT = (*_PAGES, "Comment", "Space", "ConfluenceUserImpl", "ContentPermissionSet")
_EXPORTED = re.compile(r"(?:.*_)?(\d+)\.html")
_WIKI_MARKUP = "0"

_Record = dict[str, str]


def split(bundle: Bundle) -> Iterator[Piece]:
    for entry in bundle.named("/entities.xml"):
        if b"<hibernate-generic" in entry.head():
            bundle.leave_out(entry.path.parent, "exportDescriptor.properties")
            yield from cut(bundle, entry, _pages(bundle, entry))
    for entry in bundle.named(".html"):
        named = _EXPORTED.fullmatch(entry.path.name)
        if named and not entry.settled and is_confluence_page(entry.head()):
            bundle.take(entry.path)
            others = bundle.leave_out(entry.path.parent, "index.html")
            origin = f"confluence:{entry.path.parent.name}/{named[1]}.html"
            parts = (entry.origin, *others)
            yield Piece(entry.label, origin, entry.path.name, entry.read, parts=parts)


class _Space:
    """The records of `entities.xml`, which refer to each other by id, in any order."""

    def __init__(self, bundle: Bundle, entry: Entry) -> None:
        self.records: dict[str, dict[str, _Record]] = defaultdict(dict)
        self._bodies: dict[str, Callable[[], bytes]] = {}
        with entry.open() as stream:
            for node in xml_records(stream, "object"):
                kind = node.get("class")
                if kind not in (*_KEPT, "BodyContent"):
                    continue
                record = {
                    each.get("name"): each.findtext("id") or each.text or ""
                    for each in node.findall("property")
                }
                if kind != "BodyContent":
                    self.records[kind][node.findtext("id")] = record
                    continue
                body = record.get("body", "")
                body = (
                    f"<pre>{escape(body)}</pre>" if record.get("bodyType") == _WIKI_MARKUP else body
                )
                self._bodies[record.get("content", "")] = bundle.spool.hold(body.encode())
        restrictions = self.records["ContentPermissionSet"].values()
        self._restricted = {r.get("owningContent") for r in restrictions if r.get("type") == "View"}
        self._comments: dict[str, list[str]] = defaultdict(list)
        for id, comment in self.records["Comment"].items():
            if _is_current(comment):
                owner = (comment.get(key) for key in ("containerContent", "owner", "page"))
                self._comments[next(filter(None, owner), "")].append(id)

    def key(self, page: _Record) -> str:
        return self.records["Space"].get(page.get("space", ""), {}).get("key", "")

    def page(self, id: str, page: _Record) -> bytes:
        """Return a page in the storage format, with what the export says of it and its comments."""
        updated = utc_time(page.get("lastModificationDate"))
        about = {
            "author": self._creator(page),
            "date": updated[:10],
            "created": utc_time(page.get("creationDate"))[:10],
            "updated": updated,
            "space": self.records["Space"].get(page.get("space", ""), {}).get("name", ""),
            "private": "true" * self._is_restricted(id),
        }
        head = "".join(f'<meta name="{k}" content="{escape(v)}"/>' for k, v in about.items() if v)
        parts = [self._body(id)]
        comments = self.records["Comment"]
        for each in sorted(self._comments[id], key=lambda c: comments[c].get("creationDate", "")):
            who, when = self._creator(comments[each]), utc_time(comments[each].get("creationDate"))
            parts.append(
                f"<h1>Comment: {escape(who or 'Anonymous')}, {when}</h1>{self._body(each)}"
            )
        return (
            '<html xmlns:ac="http://atlassian.com/content"><head><meta charset="utf-8"/>'
            f"<title>{escape(page.get('title', ''))}</title>{head}</head>\n"
            f"<body>{''.join(parts)}</body></html>\n"
        ).encode()

    def _body(self, id: str) -> str:
        def with_name(user: re.Match[str]) -> str:
            name = self._user(user[1])
            return f'{user[0]} ri:display-name="{escape(name)}"' if name else user[0]

        return re.sub(r'ri:userkey="([^"]+)"', with_name, self._bodies.get(id, bytes)().decode())

    def _user(self, key: str) -> str:
        return self.records["ConfluenceUserImpl"].get(key, {}).get("name", "")

    def _creator(self, record: _Record) -> str:
        return self._user(record.get("creator", "")) or record.get("creatorName", "")

    def _is_restricted(self, id: str) -> bool:
        """Tell whether only some may view a page, or any page above it."""
        line = set()
        while id and id not in line:
            line.add(id)
            id = self.records["Page"].get(id, {}).get("parent", "")
        return not line.isdisjoint(self._restricted)


def _pages(bundle: Bundle, entry: Entry) -> Iterator[Piece]:
    space = _Space(bundle, entry)
    for id, page in (each for kind in _PAGES for each in space.records[kind].items()):
        if not _is_current(page):
            bundle.left_out["earlier, draft or deleted version(s)"] += 1
            continue
        title = page.get("title") or id
        yield Piece(
            f"{entry.label}, {title[:80]}",
            f"confluence:{space.key(page)}/{id}.html",
            file_name(title, ".html"),
            partial(space.page, id, page),
        )


def _is_current(record: _Record) -> bool:
    earlier = (record.get(key, "").strip() for key in ("originalVersion", "originalVersionId"))
    return not any(earlier) and record.get("contentStatus", "current") == "current"
