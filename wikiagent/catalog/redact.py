"""Takes the traces of hidden files out of the pages that stay visible."""

import builtins
import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache, cached_property
from typing import Any, TypeVar

from wikiagent.catalog.lost import GONE, links_to_gone
from wikiagent.catalog.view import Edge, Outline, Page, View
from wikiagent.catalog.visibility import GENERATED_KINDS, RECORD_TYPES
from wikiagent.markdown.links import WIKILINK, Link, parse_link, wikilink
from wikiagent.markdown.resolve import link_key, path_key
from wikiagent.vault.layout import Kind
from wikiagent.vault.names import loose
from wikiagent.vault.settings import SYNONYMS

T = TypeVar("T")

WITHHELD = "(withheld)"
_SUMMARIES = ("summary", *SYNONYMS["summary"])
_SUMMARY = re.compile(rf"(?m)^((?:{'|'.join(_SUMMARIES)}):)(.*)")
_ITEM = re.compile(r"[\s>]*(?:[-*+]|\d+[.)])\s")
_LEAD = re.compile(r"[\s>#*_+—–-]*(?:\d+[.)]\s*)?")


class Redactor:
    """Removes what points to a view's hidden files from the text of its visible ones.

    A link to a hidden page becomes `WITHHELD`. A passage that cites a hidden source is dropped.
    """

    def __init__(self, view: View) -> None:
        self._whole = whole = view.whole
        hidden = view.paths_to_withhold()
        self._hidden = {path for path in hidden if whole.layout.kind(path) not in GENERATED_KINDS}
        self._is_hidden_name = cache(self._names_hidden)

    @cached_property
    def paths(self) -> frozenset[str]:
        """The visible files that have something to take out."""
        edges = [edge for path in self._hidden for edge in self._whole.links_to(path)]
        edges += links_to_gone(self._whole, self._hidden)
        return frozenset(edge.source for edge in edges) - self._hidden

    @cached_property
    def _keys(self) -> set[str]:
        return set(map(path_key, self._hidden))

    @cached_property
    def _names(self) -> set[str]:
        named = {name for name, path in self._whole.values("name") if path in self._hidden}
        return named | set(map(loose, self._keys))

    def may_name_hidden(self, text: str) -> bool:
        """Return whether any wikilink in a text has the name of a hidden file. This is quick."""
        return any(map(self._is_hidden_name, WIKILINK.findall(text)))

    def _names_hidden(self, inner: str) -> bool:
        link = wikilink(inner, 0, 0, 0, False)
        return link is not None and loose(link_key(link.target)) in self._names

    def means_hidden(self, link: Link, source: str) -> bool:
        """Return whether a link reaches a hidden file or, being broken, names only such pages."""
        name = link_key(link.target)
        if not name or loose(name) not in self._names:
            return False
        dest = self._whole.resolve(link.target, source)
        meant = [dest] if dest else self._whole.named(name)
        return bool(meant) and self._hidden.issuperset(meant)

    def text(self, path: str, text: str) -> str:
        """Return the redacted text. It keeps its number of lines, so line numbers still hold."""
        from wikiagent.markdown.rewrite_link import links_in

        canvas = self._whole.layout.kind(path) == "canvas"
        links = links_in(path, text)
        hidden = [(k, dest) for k in links if (dest := self._hidden_dest(k, path))]
        if canvas and hidden:
            return "{}"
        lines = text.split("\n")
        dropped: set[int] = set()
        spans = [(link.start, link.end) for link, _ in hidden]
        for link, dest in hidden:
            before = text[text.rfind("\n", 0, link.start) + 1 : link.start]
            leads = bool(_LEAD.fullmatch(before))
            if not link.prop and (self._is_evidence(dest) or (leads and _ITEM.match(before))):
                dropped.update(_passage(lines, link.line - 1, leads))
            if link.kind == "reference":
                label = re.escape(text[link.start + 1 : text.index("]:", link.start)])
                used = re.compile(rf"(?i)!?(?:\[[^\[\]]*\])?\[{label}\](?:\[\])?(?![(\]:])")
                for use in used.finditer(text):
                    spans.append(use.span())
                    if self._is_evidence(dest):
                        dropped.update(_passage(lines, text.count("\n", 0, use.start()), False))
                dropped.add(link.line - 1)
        pieces, at = list[str](), 0
        for start, end in sorted(spans):
            if start >= at:
                pieces += text[at:start], WITHHELD, "\n" * text.count("\n", start, end)
                at = end
        text = "".join(pieces) + text[at:]
        if hidden:
            # Anywhere in the text, since a header that is damaged has no bounds.
            text = _SUMMARY.sub(lambda line: line[1] + self.summary(path, line[2]), text)
        lines = text.split("\n")
        return "\n".join("" if n in dropped else line for n, line in enumerate(lines))

    def summary(self, path: str, summary: str) -> str:
        """Redact a summary, which may hold the words of the page's links without their brackets."""
        names: set[str] = set()
        for edge in self._whole.links_from(path) if path in self.paths else ():
            if (edge.dest or GONE + link_key(edge.target)) in self._hidden:
                names.update((edge.label, edge.target))
        for name in sorted(filter(None, names), key=len, reverse=True):
            plain = rf"(?<![A-Za-z0-9\[]){re.escape(name)}(?![A-Za-z0-9\]])"
            summary = re.sub(plain, WITHHELD, summary)
        return str(self.value(path, summary))

    def value(self, path: str, value: Any) -> Any:
        """Return a property, or a mapping of them, without links to hidden files."""
        if isinstance(value, dict):
            shown = {key: self.value(path, inner) for key, inner in value.items()}
            summaries = (k for k in _SUMMARIES if isinstance(shown.get(k), str))
            return shown | {key: self.summary(path, shown[key]) for key in summaries}
        if isinstance(value, list):
            return [kept for item in value if (kept := self.value(path, item)) != WITHHELD]
        if not isinstance(value, str) or "[" not in value:
            return value
        if link := parse_link(value):
            return WITHHELD if self._hidden_dest(link, path) else value
        return WIKILINK.sub(lambda m: self.value(path, m[0]) if parse_link(m[0]) else m[0], value)

    def _hidden_dest(self, link: Link, source: str) -> str | None:
        if link_key(link.target) not in self._keys:
            return None
        dest = self._whole.resolve(link.target, source) or GONE + link_key(link.target)
        return dest if dest in self._hidden else None

    def _is_evidence(self, path: str) -> bool:
        page = self._whole.page(path)
        if page:
            return page.type in ("source", *RECORD_TYPES)
        if path.startswith(GONE):
            named = self._whole.named(path.removeprefix(GONE))
            return not named or any(map(self._is_evidence, named))
        return self._whole.layout.kind(path) == "raw"


def _passage(lines: list[str], at: int, leads: bool) -> range:
    """Return the lines of the item, row or paragraph at a line, with the quotation it credits."""

    def stands_alone(line: str) -> bool:
        return line.lstrip(" >").startswith(("|", "#")) or line.rstrip() == "---" or "<!--" in line

    def continues(number: int) -> bool:
        """Return whether this line belongs with the one above."""
        pair = lines[number - 1 : number + 1]
        return all(x.strip() and not stands_alone(x) for x in pair) and not _ITEM.match(pair[1])

    first = last = at
    while first and continues(first):
        first -= 1
    depth = len(lines[first]) - len(lines[first].lstrip())
    while last + 1 < len(lines) and (
        continues(last + 1)
        or (_ITEM.match(lines[first]) and lines[last + 1][: depth + 2].isspace())
    ):
        last += 1
    if leads and first > 1 and not lines[first - 1].strip() and not _ITEM.match(lines[first]):
        above = first - 1
        while above and lines[above - 1].startswith(">"):
            above -= 1
        first = above
    return range(first, last + 1)


class RedactedView(View):
    """A view that also redacts the visible files. Its text must never be written back."""

    @cached_property
    def redactor(self) -> Redactor:
        return Redactor(self)

    @property
    def redacted_paths(self) -> frozenset[str]:
        return self.redactor.paths

    def page(self, path: str) -> Page | None:
        page = super().page(path)
        return page and self._shown(page)

    def pages(self, type: str | None = None, *, kinds: Sequence[Kind] = ("page",)) -> list[Page]:
        return list(map(self._shown, super().pages(type, kinds=kinds)))

    def text(self, path: str) -> str | None:
        text = super().text(path)
        return self.redactor.text(path, text) if text and path in self.redacted_paths else text

    def bytes(self, path: str) -> builtins.bytes | None:
        if path in self.redacted_paths and (text := self.text(path)):
            return text.encode()
        return super().bytes(path)

    def meta(self, path: str) -> dict[str, Any]:
        meta = super().meta(path)
        return self.redactor.value(path, meta) if path in self.redacted_paths else meta

    def outline(self, path: str) -> Outline:
        return Outline(*self._scan(path)) if path in self.redacted_paths else super().outline(path)

    def derive(self, name: str, function: Callable[[str], T], paths: Iterable[str]) -> dict[str, T]:
        """Bypass the cache for redacted files, since all actors share it."""
        paths = list(paths)
        values = super().derive(name, function, [p for p in paths if p not in self.redacted_paths])
        redacted = [
            path for path in paths if path in self.redacted_paths and path not in self._hidden
        ]
        values.update(zip(redacted, map(function, self.texts(redacted)), strict=True))
        return {path: values[path] for path in paths if path in values}

    def _edges(self, where: str, *values: str) -> list[Edge]:
        edges = super()._edges(where, *values)
        return [e for e in edges if e.dest or GONE + link_key(e.target) not in self._hidden]

    def _shown(self, page: Page) -> Page:
        if page.path not in self.redacted_paths:
            return page
        title = self.redactor.value(page.path, page.title)
        return page._replace(title=title, summary=self.redactor.summary(page.path, page.summary))
