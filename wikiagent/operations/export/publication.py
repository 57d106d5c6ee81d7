"""Selects what may be published, and removes every trace of the rest. Formats read only this."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cached_property, lru_cache
from typing import Any, NamedTuple, TypeVar

from wikiagent.catalog.lost import lost, undescribed
from wikiagent.catalog.privacy import requested_privacy
from wikiagent.catalog.redact import RedactedView
from wikiagent.catalog.view import Page, View
from wikiagent.catalog.visibility import (
    GENERATED_KINDS,
    RECORD_TYPES,
    restricted_paths,
    symbolic_links,
    with_dependants,
    with_links,
)
from wikiagent.claims import report
from wikiagent.claims.keys import identity, levels
from wikiagent.claims.ledger import Ledger
from wikiagent.claims.state_types import PassageState
from wikiagent.errors import WikiError
from wikiagent.markdown.comments import without_comments
from wikiagent.markdown.escape import one_line, printable, unescape
from wikiagent.markdown.frontmatter import strings
from wikiagent.markdown.links import wikilinks_to_words
from wikiagent.markdown.scan import scan
from wikiagent.operations.export.cleaning import (
    clean_body,
    html_targets,
    persons_part,
    without_names,
)
from wikiagent.sources.credentials import credential_in
from wikiagent.text import scopes
from wikiagent.text.secrets import find_secrets
from wikiagent.vault import access
from wikiagent.vault.disk import digest
from wikiagent.vault.layout import HANDOFFS
from wikiagent.vault.names import stem
from wikiagent.vault.settings import SETTINGS_FILE

T = TypeVar("T")

OPTIONAL = ("personal", "private", "restricted", "raw", "handoffs")
"""What is left out unless it is asked for."""

_OTHER = "other pages"
STATE_WORDS = {"conflict": "Disputed", "review": "Needs review"}


class PublishedPage(NamedTuple):
    """A page as the copy lists it."""

    path: str
    name: str
    """Its path in the copy, without an extension."""
    type: str
    title: str
    summary: str
    updated: str
    state: PassageState

    @property
    def is_record(self) -> bool:
        return self.type in RECORD_TYPES


class Publication:
    """The pages, claims and attachments that one export holds."""

    def __init__(self, view: View, title: str, scope: str, include: Collection[str]) -> None:
        self.title = title
        self._include, self._scope = include, scope
        self.view = RedactedView.hiding(view, _left_out(view.whole, scope, include))
        self.ledger = Ledger(self.view)
        self._meta = lru_cache(1)(self._shown_meta)

    @cached_property
    def entries(self) -> dict[str, PublishedPage]:
        pages = self.view.pages(kinds=("page", "note"))
        for page in pages:
            if page.kind == "page" and page.unreadable:
                raise WikiError(
                    "unreadable",
                    f"{page.path} cannot be read: {page.error}. Mend or move it, and export again.",
                )
        wanted = (p for p in pages if p.kind == "page" or p.path.startswith(HANDOFFS + "/"))
        return {page.path: self._entry(page) for page in (*wanted, *self._persons_pages())}

    def _persons_pages(self) -> Iterator[Page]:
        """Yields each index, log or mirror in which a person has written, as an ordinary page."""
        view, include = self.view, self._include
        # They tell of every page, so the access matrix shows them only to who may read all.
        if view.settings.access.values and "restricted" not in include:
            return
        for page in view.pages(kinds=GENERATED_KINDS):
            in_scope = not self._scope or _is_within(page.scope, self._scope)
            shown = in_scope and _classes(page).issubset(include) and not page.unreadable
            if shown and persons_part(printable(view.whole.text(page.path) or "")):
                yield page._replace(summary="")

    @cached_property
    def groups(self) -> dict[str, list[PublishedPage]]:
        """The pages that are not records, under the headings that a listing gives them."""
        types = self.view.settings.types
        known = dict.fromkeys(_heading(folder or type) for type, folder in types.items())
        groups: dict[str, list[PublishedPage]] = {}
        for entry in sorted(self.entries.values(), key=lambda e: (e.title.casefold(), e.path)):
            if not entry.is_record:
                top = entry.name.partition("/")[0] if "/" in entry.name else _OTHER
                folder = types.get(entry.type, top) or entry.type
                groups.setdefault(_heading(folder), []).append(entry)
        order = [*known, *sorted(groups.keys() - known, key=lambda h: (h == _heading(_OTHER), h))]
        return {heading: groups[heading] for heading in order if heading in groups}

    @cached_property
    def histories(self) -> list[list[report.ClaimInfo]]:
        """The claims of each key and scope, oldest first."""
        ledger = self.ledger
        slots = (slot for key in sorted(ledger.all_keys()) for slot in ledger.slots_of_key(key))
        return [found for slot in slots if (found := report.history(ledger, *slot.address))]

    @cached_property
    def backlinks(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for path in self.entries:
            for dest in dict.fromkeys(self.targets[path].values()):
                if dest and dest in self.entries and dest != path:
                    found[dest].append(path)
        return dict(found)

    @cached_property
    def files(self) -> list[str]:
        """The attachments that published pages link, and the raw files if they were asked for."""
        kinds = ("other", "raw") if "raw" in self._include else ("other",)
        linked = {dest for each in self.targets.values() for dest in each.values() if dest}
        if not self._scope:
            linked.update(self.view.files("raw"))
        return sorted(p for p in linked - {SETTINGS_FILE} if self.view.layout.kind(p) in kinds)

    def body(self, path: str, *, without: Collection[str] = ()) -> str:
        """Returns the page's Markdown, without frontmatter, comments and what is withheld."""
        return clean_body(self.view, path, without=without)

    def _shown_meta(self, path: str) -> dict[str, Any]:
        meta: dict[str, Any] = self.view.redactor.value(path, self.view.whole.meta(path))
        return meta

    def words(self, path: str, name: str) -> list[str]:
        """Returns one of our properties as plain text, under whatever name the vault gives it."""
        meta = self._meta(path)
        values = strings(meta.get(self.view.settings.property_in(meta, name)))
        return [_plain(without_names(self.view, path, value)) for value in values]

    def state_notice(self, path: str) -> tuple[str, list[str]]:
        """Returns the warning for a page that is not current, and the pages to see instead."""
        state, relations = self.entries[path].state, self.ledger.relations
        if claim := self.claims.get(path):
            ids = claim.superseded_by if state == "superseded" else claim.contradicted_by
            others = [found[1].claim.path for found in map(self.ledger.claim_by_id, ids) if found]
        else:
            others = relations.successors(path) if state == "superseded" else relations.rivals(path)
        others = [other for other in others if other in self.entries]
        if others and state in ("superseded", "conflict"):
            return "Superseded by" if state == "superseded" else "Disputed by", others
        return f"{STATE_WORDS.get(state, state.capitalize())}.", []

    def credentials(self) -> Iterator[str]:
        """Yields the place and kind of each credential in what would be published."""
        view = self.view
        for path, secrets in self.per_page("secrets", self._secrets, self.entries).items():
            yield from (f"{path}:{line} ({kind})" for line, kind in secrets)
        for path in self.files:
            for file in (path, view.layout.text_path(view.sha(path) or "")):
                if where := credential_in(view.bytes(file) or b""):
                    kind, _, line = where.partition(", line ")
                    yield f"{path}{line and ':'}{line} ({kind})"

    def _secrets(self, path: str) -> list[tuple[int, str]]:
        found = find_secrets(unescape(self.view.text(path) or ""))
        return [(secret.line, secret.kind) for secret in found]

    @cached_property
    def targets(self) -> dict[str, dict[str, str | None]]:
        """For each page, the file that each of its links reaches, by the link's target.

        They are read from the published text, so that a link in a comment brings no file with it.
        """
        return self.per_page("targets", self._targets, self.entries)

    def _targets(self, path: str) -> dict[str, str | None]:
        view = self.view
        edges, text = view.links_from(path), view.whole.text(path) or ""
        # The catalog has neither links by reference nor those in HTML.
        unlisted = any(sign in text for sign in ("%%", "]:", "src=", "href="))
        named: list[str] = []
        if unlisted or path in view.redacted_paths or view.layout.kind(path) in GENERATED_KINDS:
            edges, body = [edge for edge in edges if edge.prop], self.body(path)
            named = [link.target for link in scan(body, definitions=True).links]
            named += html_targets(body)
        listed = {edge.target: edge.dest for edge in edges}
        return listed | {target: view.resolve(target, path) for target in named}

    def per_page(
        self, name: str, compute: Callable[[str], T], paths: Iterable[str]
    ) -> dict[str, T]:
        """Returns `compute(path)` for published pages, cached while their published text is alike.

        It may read only that page, and where its links lead.
        """
        bases = {path: self._bases[path] for path in paths}
        return self.view.derived.memo(f"export {name}", bases, lambda stale: map(compute, stale))

    @cached_property
    def _bases(self) -> dict[str, str]:
        """For each page, its hash and all else that decides what is withheld from its text."""
        whole = self.view.whole
        pages = whole.pages(kinds=("page", "note", *GENERATED_KINDS))
        types = [(page.path, page.type) for page in pages]
        known = repr((self.view.restriction_key, whole.files(), whole.values("name"), types))
        surroundings = digest(known.encode())
        return {page.path: f"{page.sha} {surroundings}" for page in pages}

    def follow(self, target: str, source: str) -> str | None:
        """Returns the visible file that a link on a published page reaches."""
        known = self.targets[source]
        return known[target] if target in known else self.view.resolve(target, source)

    @cached_property
    def claims(self) -> dict[str, report.ClaimInfo]:
        """Each claim, by its page."""
        return {claim.path: claim for history in self.histories for claim in history}

    def _entry(self, page: Page) -> PublishedPage:
        title, summary = (
            _plain(without_names(self.view, page.path, text)) for text in (page.title, page.summary)
        )
        if page.type in RECORD_TYPES and summary:
            title, summary = summary, ""
        return PublishedPage(
            path=page.path,
            name=posixpath.splitext(page.path.removeprefix(self.view.layout.pages + "/"))[0],
            type=page.type,
            title=title or stem(page.path),
            summary="" if summary == title else summary,
            updated=page.updated[:10] if re.match(r"\d{4}-\d\d-\d\d", page.updated) else "",
            state=claim.state
            if (claim := self.claims.get(page.path))
            else self.ledger.relations.state(page.path),
        )


def _left_out(whole: View, scope: str, include: Collection[str]) -> frozenset[str]:
    """Returns the paths that an export with this scope and these inclusions must hide."""
    pages = whole.pages(kinds=("page", "note"))
    paths = {page.path for page in pages if _classes(page).difference(include)}
    if scope:
        # Not even pages without a scope, as someone may only have forgotten to give one.
        paths.update(p.path for p in pages if not _is_within(p.scope, scope))
    if "restricted" not in include:
        shared = restricted_paths(whole, access.matrix(whole.settings))
        paths.update(path for path in shared if not access.owner(whole.layout, path))
    if not {"private", "restricted"}.issubset(include):
        paths.update(lost(whole).paths)
    if "raw" in include and "private" not in include:
        notes = [path for path in undescribed(whole, "raw") if path.lower().endswith(".md")]
        texts = zip(notes, whole.texts(notes), strict=True)
        paths.update(path for path, text in texts if requested_privacy(text))
    # What a symbolic link shows is published only if it would be under its own name.
    kinds = ("page", "other", *["raw"] * ("raw" in include))
    for path, real in symbolic_links(whole).items():
        if not whole.exists(real) or whole.layout.kind(real) not in kinds:
            paths.add(path)
    return with_links(whole, with_dependants(whole, paths))


def _classes(page: Page) -> set[str]:
    """Returns what must be asked for, for this page to be published."""
    if page.path.startswith(HANDOFFS + "/"):
        return {"handoffs"}
    applies = {"personal": page.personal, "private": page.private}
    return {name for name in applies if applies[name]}


def _is_within(scope: str, wanted: str) -> bool:
    """Returns whether a page's scope, or each of its scopes, is the wanted one or below it."""
    parts = (scope,) if "," in wanted else scopes.each(scope)
    return all(identity(wanted) in levels(identity(part)) for part in parts)


def _heading(folder: str) -> str:
    name = folder.rpartition("/")[2]
    return name[:1].upper() + name[1:]


def _plain(text: str) -> str:
    """Returns a title or summary on one line, with each link reduced to its words."""
    words = wikilinks_to_words(without_comments(text))
    return one_line(words, 400)
