"""Checks the quotes, links and words that a planner proposes, and collects every fault."""

from collections.abc import Callable
from functools import cached_property
from hashlib import sha256

from wikiagent.catalog.change import Change
from wikiagent.catalog.dates import Dates
from wikiagent.catalog.find import find
from wikiagent.catalog.redact import Redactor
from wikiagent.claims.quotes import STRUCK_OUT
from wikiagent.claims.relations import page_of
from wikiagent.markdown import sections
from wikiagent.markdown.citations import NOW
from wikiagent.markdown.comments import without_comments
from wikiagent.markdown.escape import one_line
from wikiagent.operations.ingest.plan.page_index import PageIndex
from wikiagent.operations.ingest.plan.schema import PlanFault
from wikiagent.sources.audience import Audiences
from wikiagent.sources.text import SourceText, source_text_at
from wikiagent.text.secrets import find_secrets
from wikiagent.vault.names import stem

SHORTEST_QUOTE = 12


def section_hash(text: str) -> str:
    return sha256("".join(text.split()).encode()).hexdigest()[:8]


class Checker:
    """Holds what the checks of one change share: its sources, new pages and faults.

    A new page is made at once, so that links reach it. Drop the change if there are faults.
    """

    def __init__(self, change: Change, *, allow_secret: bool = False) -> None:
        self.change = change
        self.audiences = Audiences(change.view)
        self.faults: list[PlanFault] = []
        self.created: list[str] = []
        self.redirected: dict[str, str] = {}
        """Names in the plan that went to a page of a slightly different name."""
        self.warnings: dict[str, list[str]] = {}
        """By source's page: where the outcome is not quite what its plan asked for."""
        self.planned: dict[str, str | None] = {}
        """The page for each name in the latest plan, or None if it has a fault."""
        self._allow_secret = allow_secret
        self._stored: dict[str, SourceText] = {}

    @cached_property
    def page_index(self) -> PageIndex:
        return PageIndex(self.change.view)

    @cached_property
    def dates(self) -> Dates:
        return Dates(self.change.view)

    def source_text(self, name: str) -> SourceText:
        """Return a source's text, given its page, its title or its raw file."""
        if name not in self._stored:
            view = self.change.view
            path = name if view.exists(name) else find(view, name)
            self._stored[name] = source_text_at(view, page_of(view, path))
        return self._stored[name]

    def add_fault(self, at: str, code: str, message: str) -> None:
        self.faults.append(PlanFault(at, code, message))

    def warn(self, source: SourceText, message: str) -> None:
        if message not in (said := self.warnings.setdefault(source.path, [])):
            said.append(message)

    def check_secrets(self, at: str, text: str) -> str:
        """Return the text unchanged, and add a fault if it holds a credential."""
        if not self._allow_secret and (secrets := find_secrets(text)):
            self.add_fault(
                at, "secret", f"This holds a credential ({secrets[0].kind}); leave it out."
            )
        return text

    def resolve_link(self, at: str, name: str, source: SourceText) -> str | None:
        """The page that a link means, among those that the source's readers may know of."""
        if name in self.planned:
            return self.planned[name]
        own = self.audiences.of(source.path)

        def visible(path: str) -> bool:
            return own.within(self.audiences.of(path))

        if path := self.find_page(name, visible, source):
            return path
        near = [f"[[{stem(p)}]]" for p in self.page_index.similar(name) if visible(p)]
        hint = f"Did you mean {' or '.join(near[:3])}? Otherwise add" if near else "Add"
        self.add_fault(
            at,
            "broken-link",
            f"No page is called {one_line(name, 80)!r}. {hint} it to `pages`, or drop the link.",
        )
        return None

    def find_page(
        self, name: str, fits: Callable[[str], bool], source: SourceText, *, nearly: bool = True
    ) -> str | None:
        """Return the page of this name, or nearly, among those that `fits` accepts."""
        view, own = self.change.view, self.audiences.of(source.path)
        name = name.strip().removeprefix("[[").removesuffix("]]").removesuffix(".md")
        at_path = view.resolve(name) if "/" in name else None
        exact = [at_path] if at_path and view.layout.kind(at_path) == "page" else view.named(name)
        found = list(filter(fits, exact))
        if not found and nearly:
            found = list(filter(fits, self.page_index.named(name)))
            found = found or list(filter(fits, self.page_index.misspelt(name)))
            if found and found[0] not in self.created:
                self.redirected[name] = found[0]
        # The page about a thing comes before an article with its name, and the nearest scope first.
        found.sort(key=lambda p: ("sha256" in view.meta(p), self.audiences.of(p) != own))
        return found[0] if found else None

    def text_to_rewrite(self, path: str) -> str | None:
        """Return a page without its block of claims, or None if a planner may not see it all."""
        view = self.change.view
        text = sections.without_generated(view.text(path) or "", NOW)
        hides = without_comments(text) != text or (
            view.restricted and Redactor(view).text(path, text) != text
        )
        return None if hides else text

    def check_quote(
        self, at: str, quote: str, source: SourceText, near: int | None = None
    ) -> int | None:
        """Return the line on which the source has these words, or None after adding a fault."""
        places = source.quotable.find_all(quote, limit=1000)
        size = len(quote.strip().encode())
        if places and (size >= SHORTEST_QUOTE or quote.strip() in source.text.split("\n")):
            start = near or source.body.start
            return min((each.first for each in places), key=lambda line: abs(line - start))
        if places or not size:
            self.add_fault(
                at, "bad-quote", f"{quote!r} is too short to prove anything; quote more."
            )
            return None
        if source.quotable.is_struck(quote):
            self.add_fault(at, "bad-quote", f'"{one_line(quote, 100)}" {STRUCK_OUT}.')
            return None
        hint = "Nothing there is like it."
        if nearest := source.quotable.nearest(quote):
            hint = f'The nearest passage, at line {nearest.line}, is: "{nearest.text}"'
        said = f'"{one_line(quote, 100)}" is not in the source; copy it exactly, markup included.'
        self.add_fault(at, "bad-quote", f"{said} {hint}")
        return None
