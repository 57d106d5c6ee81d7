"""Checks a plan against its source and the vault, and collects every fault."""

import re
from collections.abc import Callable
from functools import cached_property
from hashlib import sha256

from wikiagent.catalog.change import Change
from wikiagent.catalog.dates import Dates
from wikiagent.catalog.find import find, lookup
from wikiagent.catalog.redact import Redactor
from wikiagent.claims.quotes import STRUCK_OUT
from wikiagent.claims.relations import page_of
from wikiagent.errors import WikiError
from wikiagent.markdown import sections
from wikiagent.markdown.citations import NOW, TIMELINE, cited_line, cited_lines, passage_anchor
from wikiagent.markdown.comments import without_comments
from wikiagent.markdown.escape import inline, one_line, unescape
from wikiagent.markdown.links import WIKILINK, links_to_words
from wikiagent.markdown.tables import escape_bars
from wikiagent.operations.ingest.plan import escape
from wikiagent.operations.ingest.plan.edits import (
    Addition,
    PageEdit,
    SourceEdit,
)
from wikiagent.operations.ingest.plan.page_index import PageIndex
from wikiagent.operations.ingest.plan.schema import PagePlan, Plan, PlanFault, Point, Section
from wikiagent.sources.audience import NOT_FOR_PLANS, Audiences
from wikiagent.sources.source_page import place
from wikiagent.sources.statements import page_at
from wikiagent.sources.text import SourceText, source_text_at
from wikiagent.text.secrets import find_secrets
from wikiagent.vault.names import stem

_PATH = re.compile(r"^([/\\~]|[A-Za-z]:[/\\])|(^|[/\\])\.\.([/\\]|$)|^\.\w+[/\\]|[/\\].*\.md$")
SHORTEST_QUOTE = 12
_LABEL_CHARS = 60


def section_hash(text: str) -> str:
    return sha256("".join(text.split()).encode()).hexdigest()[:8]


class Checker:
    """Checks plans for one change, and turns them into edits.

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
        self._allow_secret = allow_secret
        self._stored: dict[str, SourceText] = {}
        self._planned: dict[str, str | None] = {}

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

    def check(self, plan: Plan, source: SourceText) -> SourceEdit:
        """Check a plan, create its new pages, and return the edits that it asks for."""
        self._planned = {}
        if plan.version and not source.sha256.startswith(plan.version):
            self.add_fault("version", "stale", "The source has a newer version; get a new brief.")
        paths = [
            self._find_or_create(f"pages[{n}]", page, source) for n, page in enumerate(plan.pages)
        ]
        edits = [
            self._check_page(f"pages[{n}]", page, path, source)
            for n, (page, path) in enumerate(zip(plan.pages, paths, strict=True))
        ]
        related = [
            self.resolve_link(f"related[{n}]", name, source) for n, name in enumerate(plan.related)
        ]
        overview = self.check_secrets("overview", plan.overview or "")
        return SourceEdit(
            source=source,
            redo=plan.redo,
            continues=plan.part > 1,
            summary=self._summary("summary", plan.summary),
            overview=escape.paragraphs(overview, self._linker("overview", source, source.path)),
            pages=[edit for edit in edits if edit.path],
            related=[path for path in related if path and path != source.path],
        )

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
        if name in self._planned:
            return self._planned[name]
        own = self.audiences.of(source.path)

        def visible(path: str) -> bool:
            return own.within(self.audiences.of(path))

        if path := self._find(name, visible, source):
            return path
        near = [f"[[{stem(p)}]]" for p in self.page_index.similar(name) if visible(p)]
        hint = f"Did you mean {' or '.join(near[:3])}? Otherwise add" if near else "Add"
        self.add_fault(
            at,
            "broken-link",
            f"No page is called {one_line(name, 80)!r}. {hint} it to `pages`, or drop the link.",
        )
        return None

    def page_for(self, name: str, source: SourceText, *, distinct: bool = False) -> str | None:
        """The page of this name, or nearly, that is for the source's readers."""
        own = self.audiences.of(source.path)

        def fits(path: str) -> bool:
            page = self.change.view.page(path)
            kept = page is not None and page.type not in NOT_FOR_PLANS
            return kept and self.audiences.of(path).circle == own.circle

        return self._find(name, fits, source, nearly=not distinct)

    def _find(
        self, name: str, fits: Callable[[str], bool], source: SourceText, *, nearly: bool = True
    ) -> str | None:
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

    def _find_or_create(self, at: str, page: PagePlan, source: SourceText) -> str:
        """Find or create a plan's page. Return its path, or "" after a fault."""
        name = one_line(page.name, 300).removeprefix("[[").removesuffix("]]")
        path = self.page_for(name, source, distinct=page.distinct)
        for alias in page.aliases if not (path or page.distinct) else ():
            if not path and (path := self.page_for(alias, source, distinct=True)):
                self.redirected[name] = path
        if path and (obstacle := self.audiences.obstacle(source.path, path)):
            self.add_fault(f"{at}.name", "closed-page", f"{path} {obstacle}. Leave it out.")
            path = None
        elif not path:
            path = self._create(at, name, page, source)
        self._planned[page.name] = path
        for other in (name, *page.aliases):
            if path:
                self.page_index.add(other, path)
            else:
                self._planned.setdefault(other, None)
        return path or ""

    def _create(self, at: str, name: str, page: PagePlan, source: SourceText) -> str | None:
        change, before = self.change, len(self.faults)
        types = [type for type in change.settings.types if type not in NOT_FOR_PLANS]
        if _PATH.search(name) or not any(map(str.isalnum, name)) or self._is_reserved(name):
            self.add_fault(
                f"{at}.name",
                "bad-name",
                f"{one_line(name, 80)!r} is not a page that a plan can write. Give the title of "
                "an entity, concept or topic: not a path, a claim or a generated file.",
            )
        elif page.type not in types:
            choice = ", ".join(types)
            self.add_fault(f"{at}.type", "bad-type", f"{name!r} is new; give it a type: {choice}.")
        if not (page.summary or "").strip():
            self.add_fault(f"{at}.summary", "no-summary", f"{name!r} is new; give it a summary.")
        if not (page.lead or any(section.statements for section in page.sections)):
            self.add_fault(f"{at}.sections", "empty", f"{name!r} is new; give it a statement.")
        if len(self.faults) > before or not page.type:
            return None
        about, own = change.view.page(source.path), self.audiences.of(source.path)
        assert about
        hint = about.scope or ("private" if own.private else page.type)
        path = change.new_path(change.settings.folder(page.type), name, hint, type=page.type)
        if not self.audiences.may_create(source.path, path, page.type):
            self.add_fault(
                f"{at}.name", "denied", f"{path} would not be for this source's readers."
            )
            return None
        kept = {"scope": about.scope or None, "private": own.private or None}
        change.create(
            page.type, self.check_secrets(at, name), name, f"# {inline(name)}", kept, path=path
        )
        # Asking for the view takes the page in, so that links later in the plan can reach it.
        _ = change.view
        self.created.append(path)
        return path

    def _is_reserved(self, name: str) -> bool:
        view = self.change.view
        if "/" in name:
            return name.startswith((view.layout.raw + "/", view.layout.under_pages("") + "/"))
        try:
            path = lookup(view, name)
        except WikiError:
            return False
        page = view.page(path) if path else None
        return bool(page and (page.kind != "page" or "seal" in view.meta(page.path)))

    def _check_page(self, at: str, page: PagePlan, path: str, source: SourceText) -> PageEdit:
        additions = [
            self._check_section(f"{at}.sections[{n}]", section, path, source)
            for n, section in enumerate(page.sections)
        ]
        if page.lead:
            lines = self._check_points(f"{at}.lead", page.lead, path, source, "")
            additions.insert(0, Addition("", lines, replaces=True))
        aliases = [
            one_line(escape.bare(self.check_secrets(at, alias)), 120) for alias in page.aliases
        ]
        return PageEdit(path, self._summary(f"{at}.summary", page.summary), aliases, additions)

    def _check_section(self, at: str, section: Section, path: str, source: SourceText) -> Addition:
        heading = one_line(escape.bare(self.check_secrets(at, section.heading)).lstrip("# "), 120)
        if not heading:
            self.add_fault(f"{at}.heading", "empty", "Give the section a heading.")
        if section.replaces and path:
            self._check_replaces(f"{at}.replaces", section.replaces, path, heading)
        names = [inline(escape.bare(self.check_secrets(at, name))) for name in section.columns]
        head = (
            f"| {' | '.join(names)} | Source |\n|{' --- |' * (len(names) + 1)}\n" if names else ""
        )
        opening = "| " if names else "" if section.prose else "- "
        is_dated = heading.lower() == TIMELINE.lower() and opening == "- "
        at += ".statements"
        lines = self._check_points(
            at, section.statements, path, source, opening, len(names), is_dated
        )
        title = TIMELINE if is_dated else inline(heading)
        return Addition(title, lines, bool(section.replaces), head)

    def _check_replaces(self, at: str, given: str, path: str, heading: str) -> None:
        text = self.change.view.text(path) or ""
        if not (found := sections.named(text, heading)):
            advice = "does not exist. Leave out `replaces` to make it."
        elif (actual := section_hash(sections.own_text(text, found))) == given:
            return
        elif self.text_to_rewrite(path) is None:
            advice = "is on a page with hidden text. Leave out `replaces` to add to it."
        else:
            advice = (
                "has another hash. Read the page with `show`, keep what still holds, and give "
                f'`"replaces": "{actual}"`; or leave out `replaces` to add to it.'
            )
        self.add_fault(at, "stale", f"The section {heading!r} of {path} {advice}")

    def text_to_rewrite(self, path: str) -> str | None:
        """Return a page without its block of claims, or None if a planner may not see it all."""
        view = self.change.view
        text = sections.without_generated(view.text(path) or "", NOW)
        hides = without_comments(text) != text or (
            view.restricted and Redactor(view).text(path, text) != text
        )
        return None if hides else text

    def _check_points(
        self,
        at: str,
        points: list[Point],
        path: str,
        source: SourceText,
        opening: str,
        columns: int = 0,
        is_dated: bool = False,
    ) -> list[tuple[str, str]]:
        """Check statements, and return each one's finished line after its source's page."""
        lines = []
        for number, point in enumerate(points):
            text = self._check_text(f"{at}[{number}].text", point.text, path, source, columns)
            if found := self._check_evidence(f"{at}[{number}]", point, path, source):
                page, sha256, citation, line = found
                has_date = re.match(r"\d{4}(?:-\d\d){0,2}: ", text)
                date = self._date(page, sha256, line) if is_dated and not has_date else None
                start = f"{opening}{date}: " if date else opening
                lines.append((page, cited_line(sha256, text, citation, start)))
        return lines

    def _check_text(self, at: str, text: str, path: str, source: SourceText, columns: int) -> str:
        """Return a statement's words as Markdown: for a row, its cells."""
        linker, text = self._linker(at, source, path), self.check_secrets(at, text)
        given = (
            text.strip().removeprefix("| ").removesuffix(" |").split(" | ") if columns else [text]
        )
        cells = [escape.line(cell, linker) for cell in given]
        if not any(cells):
            self.add_fault(at, "empty", "Say what the quote tells about this page.")
        elif columns and len(cells) != columns:
            self.add_fault(at, "bad-row", f"Give {columns} cells, with ' | ' between them.")
        if not columns:
            return cells[0]
        return " ".join(escape_bars(cell) + " |" for cell in cells)

    def _date(self, page: str, sha256: str, line: int) -> str | None:
        versions = self.source_text(page).source.versions
        return next(
            (self.dates.at(v.text, line) for v in versions if v.sha256[:8] == sha256[:8]), None
        )

    def _evidence_on_page(self, quote: str, path: str) -> tuple[str, str, str, int] | None:
        """Return the evidence of the page's own line that has these words, to keep or reword it."""
        view, words = self.change.view, _wording(quote)
        for cited in cited_lines(view.text(path) or "") if len(words) >= SHORTEST_QUOTE else ():
            if (
                cited.edited
                or not (parts := cited.parts)
                or words not in _wording(parts.opening + parts.words)
            ):
                continue
            place = parts.place.replace("\\|", "|")
            link = WIKILINK.match(place)
            if link and (page := view.follow(link[0], path)) and "sha256" in view.meta(page):
                return page, cited.source, f"{place}{parts.line}", parts.line
        return None

    def _check_evidence(
        self, at: str, point: Point, path: str, source: SourceText
    ) -> tuple[str, str, str, int] | None:
        """Check a statement's quote. Return its source's page and hash, its citation and line."""
        try:
            source = self.source_text(point.source) if point.source else source
        except WikiError as error:
            self.add_fault(f"{at}.source", error.code, error.message)
            return None
        if point.source and path and (obstacle := self.audiences.obstacle(source.path, path)):
            self.add_fault(f"{at}.source", "closed-page", f"{path} {obstacle}.")
        is_new = not path or path in self.created
        if not (is_new or point.line or source.quotable.find(point.quote)) and (
            kept := self._evidence_on_page(point.quote, path)
        ):
            return kept
        if not (line := self.check_quote(f"{at}.quote", point.quote, source, point.line)):
            return None
        where = place(self.change, source.source.latest.raw, line, page_at(source.text, line))
        link = self.change.link(source.path, _label(source), passage_anchor(source.sha256, line))
        return source.path, source.sha256, f"{link}, {where}", line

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

    def _summary(self, at: str, summary: str | None) -> str:
        return one_line(escape.bare(self.check_secrets(at, summary or "")), 300)

    def _linker(self, at: str, source: SourceText, on: str) -> escape.Linker:
        def link(target: str, label: str) -> str:
            path = self.resolve_link(at, target, source)
            known = path and on and path != on
            # A page must not name one that some of its readers may not know of.
            if not (path and known and self.audiences.of(on).within(self.audiences.of(path))):
                return inline(label or target)
            return self.change.link(path, label or ("" if "/" in target else target))

        return link


def _wording(text: str) -> str:
    return " ".join(unescape(links_to_words(text)).split())


def _label(source: SourceText) -> str:
    """Return the label for citing a source. A long title is cut at its colon, as to `PEP 440`."""
    short = source.title.partition(": ")[0]
    if len(stem(source.path)) <= _LABEL_CHARS * 2 // 3:
        return stem(source.path)
    return short if 2 < len(short) <= 30 else one_line(source.title, _LABEL_CHARS)
