"""The planner that needs no model. It quotes, and makes a page only on good evidence."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from itertools import islice

from wikiagent.errors import WikiError
from wikiagent.markdown.citations import (
    MENTIONS,
    TIMELINE,
    CitedLine,
    cited_lines,
    cut,
    rests_on,
    summary_source,
)
from wikiagent.markdown.escape import inline, one_line, unescape
from wikiagent.operations.ingest.builtin.mentions import Concordance, Mention, authority, best
from wikiagent.operations.ingest.builtin.names import Name, with_plain_case_known
from wikiagent.operations.ingest.builtin.page_worth import (
    as_most_have_it,
    deserves_page,
    says_enough,
    type_of,
)
from wikiagent.operations.ingest.builtin.subjects import said_of_identifiers
from wikiagent.operations.ingest.builtin.terms import Terms
from wikiagent.operations.ingest.plan.check_plan import check_plan
from wikiagent.operations.ingest.plan.checker import SHORTEST_QUOTE, Checker
from wikiagent.operations.ingest.plan.edits import SourceEdit
from wikiagent.operations.ingest.plan.related_pages import mentioned_pages
from wikiagent.operations.ingest.plan.schema import PagePlan, Plan, Point, Section
from wikiagent.operations.ingest.plan.writer import pages_citing, write
from wikiagent.sources.source_page import summarised
from wikiagent.sources.text import SourceText
from wikiagent.text.cues import reports_outcome
from wikiagent.text.names import name_key

_UNDEFINED = re.compile(r", as discussed in |: quotations[ ,]")
"""In a summary, of this release or the first, that only says what its page holds."""
_NOT_IN_FORCE = ("superseded", "rejected", "deprecated")
_MOST_PAGES = 15
_MOST_NEW = 10
_MOST_NUMBERED = 100
_MOST_RELATED = 3
_MOST_GATHERED = 20
_DOCUMENT = re.compile(r"\b([A-Z]{3})[ -]?0*(\d{1,6})\b")


def plan_all(checker: Checker, paths: Sequence[str]) -> dict[str, list[str]]:
    """Works sources into the checker's change. Returns the pages that each has lines on."""
    sources = {path: checker.source_text(path) for path in paths}
    # Where two say the same, the one in force is quoted.
    order = sorted(paths, key=lambda path: sources[path].meta.get("status") in _NOT_IN_FORCE)
    sources = {path: sources[path] for path in order}
    for source in sources.values():
        _drop_outdated(checker, source)
    terms = Terms(checker.change.view, sources)
    planner = _Planner(checker, terms, sources)
    # New pages come first, so that every source of a batch finds them, whatever its place in it.
    # A long name with its short one is made first, or the short one would get a page of its own.
    edits = [
        edit
        for aliased in (True, False)
        for source in sources.values()
        for edit in planner.create_pages(source, aliased=aliased)
    ]
    introduced = {(edit.source.path, page.path) for edit in edits for page in edit.pages}
    for source in sources.values():
        done = _cited_on(checker, source)
        pages = [
            page
            for path, mentions in planner.mentioned(source)
            if path not in done and (source.path, path) not in introduced
            if (page := planner.plan_addition(path, source, mentions))
        ]
        plan = Plan(source=source.path, pages=pages, related=_related(checker, terms, source))
        edits.append(check_and_drop_faults(checker, plan, source))
    touched = write(checker, edits)
    describe_pages(checker, {page.path for edit in edits for page in edit.pages})
    return touched


class _Planner:
    """Plans one batch. It remembers what it has weighed and quoted, so that it does so once."""

    def __init__(self, checker: Checker, terms: Terms, batch: dict[str, SourceText]) -> None:
        self._checker, self._terms, self._batch = checker, terms, batch
        self._uses: dict[tuple[str, object], tuple[dict[str, Name], int]] = {}
        self._settled: set[tuple[str, object]] = set()
        self._quoted: dict[str, set[str]] = {}
        self._numbered = cache(said_of_identifiers)

    def mentioned(self, source: SourceText) -> list[tuple[str, list[Mention]]]:
        """Return the pages that a source speaks of, each with its statements about it."""
        checker = self._checker
        concordance = Concordance(source.statements, checker.change.settings.languages)
        found = {
            m.path: m.mentions for m in mentioned_pages(checker, source, concordance)[:_MOST_PAGES]
        }
        for key, mentions in islice(self._numbered(source).items(), _MOST_NUMBERED):
            for path in checker.page_index.with_key(key):
                if not checker.audiences.obstacle(source.path, path):
                    found[path] = _quotable(mentions)
        return list(found.items())

    def plan_addition(
        self, path: str, source: SourceText, mentions: list[Mention]
    ) -> PagePlan | None:
        """Plan quotations for an existing page, and a summary if this source first defines it."""
        view = self._checker.change.view
        if path not in self._quoted:
            lines = cited_lines(view.text(path) or "")
            self._quoted[path] = {c.parts.words for c in lines if c.is_quotation and c.parts}
        # A footer, or an agenda's standing item, is quoted once.
        quoted = self._quoted[path]
        if not (new := [m for m in mentions if _quotation(m) not in quoted]):
            return None
        page, planned = view.page(path), plan_quotations(self._checker, path, source, new)
        quoted.update(map(_quotation, _chosen(new)))
        is_undefined = page and _UNDEFINED.search(page.summary)
        return replace(planned, summary=_definition(new) if is_undefined else None)

    def create_pages(self, source: SourceText, *, aliased: bool) -> list[SourceEdit]:
        """Create the pages for this source's names, with what earlier sources say of them."""
        checker, edits, made = self._checker, [], 0
        own = checker.audiences.of(source.path)
        for name in (n for n in self._terms.names(source.path) if bool(n.alias) == aliased):
            if (made == _MOST_NEW and name.kind != "number") or (name.key, own) in self._settled:
                continue
            if (name.key, own) not in self._uses:
                users = [
                    u for u in self._terms.naming(name.key) if checker.audiences.of(u[0]) == own
                ]
                chief = with_plain_case_known(dict(users[:_MOST_GATHERED]))
                self._uses[name.key, own] = chief, len(users)
            uses, spread = self._uses[name.key, own]
            name = name if name.alias else as_most_have_it(name, list(uses.values()))
            # An article named for its subject is that subject's page, until another names it.
            alone = len(uses) == 1 and name_key(source.title) == name_key(name.spelling)
            if alone or not deserves_page(
                name, [*uses.values()], spread, len(source.statements), self._terms.source_count
            ):
                continue
            self._settled.add((name.key, own))
            spellings = [name.spelling, *filter(None, [name.alias])]
            if not any(_is_taken(checker, each, source) for each in spellings):
                created = self._create_page(name, spellings, uses)
                edits += created
                made += bool(created) and name.kind != "number"
        return edits

    def _create_page(
        self, name: Name, spellings: list[str], uses: dict[str, Name]
    ) -> list[SourceEdit]:
        checker = self._checker
        found = {path: self._mentions(name, spellings, checker.source_text(path)) for path in uses}
        found = {path: mentions for path, mentions in found.items() if mentions}
        titles = [checker.source_text(path).title for path in found]
        if not says_enough(name, list(found.values()), titles, self._terms.source_count):
            return []
        opener = checker.source_text(authority(found))
        votes = Counter(u.spelling for u in uses.values() if u.strength and u.kind == name.kind)
        title = min(
            votes, key=lambda spelling: (len(spelling), -votes[spelling]), default=name.spelling
        )
        type, aliases = type_of(list(uses.values())), spellings[1:]
        called = next((use.title for use in uses.values() if use.title), "")
        if type == "concept":
            title = title[0].upper() + title[1:]
        elif called and title.islower():
            # A tracker's number alone tells a reader nothing.
            title, aliases = f"{one_line(called, 70)} ({title})", [title]
        mentions = found.pop(opener.path)
        page = plan_new_page(checker, title, type, aliases, opener, mentions)
        if called and not aliases:
            page = replace(page, summary=f"{title}: {called}")
        edits = [check_and_drop_faults(checker, Plan(source=opener.path, pages=[page]), opener)]
        if not edits[0].pages:
            return []
        path = edits[0].pages[0].path
        self._quoted[path] = set(map(_quotation, _chosen(mentions)))
        for other in (checker.source_text(each) for each in found if each not in self._batch):
            if addition := self.plan_addition(path, other, found[other.path]):
                plan = Plan(source=other.path, pages=[replace(addition, summary=None)])
                edits.append(check_and_drop_faults(checker, plan, other))
        return edits

    def _mentions(self, name: Name, spellings: list[str], source: SourceText) -> list[Mention]:
        if name.kind == "number":
            return _quotable(self._numbered(source).get(name.key, []))
        concordance = Concordance(
            source.statements, self._checker.change.settings.languages, spellings
        )
        return mentions_of(concordance, spellings, proper=name.type == "entity")


def plan_quotations(
    checker: Checker, name: str, source: SourceText, mentions: Sequence[Mention]
) -> PagePlan:
    """Plan a page's quotations from one source. Those that have a date go on its timeline."""
    points = defaultdict(list)
    for mention in sorted(_chosen(mentions), key=lambda mention: mention.statement.line):
        said = mention.statement
        heading = TIMELINE if checker.dates.at(source.source.latest.text, said.line) else MENTIONS
        points[heading].append(
            Point(text=_quotation(mention), quote=said.written[:1000], line=said.line)
        )
    return PagePlan(
        name=name, sections=[Section(heading=h, statements=p) for h, p in points.items()]
    )


def plan_new_page(
    checker: Checker,
    name: str,
    type: str,
    aliases: Sequence[str],
    source: SourceText,
    mentions: Sequence[Mention],
) -> PagePlan:
    """Plan a new page. Only a sentence that defines the name may be its summary."""
    called = f"{name} ({aliases[0]})" if aliases and aliases[0] not in name else name
    summary = _definition(mentions) or f"{called}: quotations, from {one_line(source.title, 80)}"
    page = plan_quotations(checker, name, source, mentions)
    return replace(page, type=type, summary=summary, aliases=list(aliases))


def describe_pages(checker: Checker, paths: Iterable[str]) -> None:
    """Let each summary that defines nothing say what its page holds: its dates and last word."""
    view, summaries = checker.change.view, {}
    for path in sorted(paths):
        page = view.page(path)
        cut_at = (
            page
            and summary_source(view.meta(path), page.summary)
            and _UNDEFINED.search(page.summary)
        )
        lines = cited_lines(view.text(path) or "") if cut_at else ()
        quoted = [(parts, c.source) for c in lines if c.is_quotation and (parts := c.parts)]
        if not (page and cut_at and quoted):
            continue
        dated = [each for each in quoted if each[0].date]
        # A few dated lines among many say nothing of the span, or of which is the latest.
        dated = dated if 2 * len(dated) >= len(quoted) else []
        parts, source = dated[-1] if dated else quoted[0]
        span = " to ".join(dict.fromkeys(each.date for each, _ in (*dated[:1], *dated[-1:])))
        which = f" of {span}. The latest:" if dated else ", such as"
        words = one_line(unescape(parts.words[1:-1]), 110)
        summary = f"{page.summary[: cut_at.start()]}: quotations{which} “{words}”"
        summaries[path] = summarised(source, summary)
    for path, properties in summaries.items():
        with suppress(WikiError):
            checker.change.revise(path, properties=properties)


def _chosen(mentions: Sequence[Mention]) -> list[Mention]:
    """Return the mentions to quote: more of them, the more there are."""
    # What is said under a number is worth more than the line that only gives it.
    below = [m for m in mentions if not m.end and len(m.statement.text) > 25]
    telling = [m for m in mentions if m.end and reports_outcome(m.statement.text)]
    mentions = [*telling, *below] if below else mentions
    return best(mentions, 1 + (len(mentions) >= 4) + (len(mentions) >= 12))


def _quotation(mention: Mention) -> str:
    return f"“{inline(one_line(mention.statement.text, 500))}”"


def _definition(mentions: Sequence[Mention]) -> str | None:
    first = best(mentions, 1)[0]
    text = first.statement.text
    # Without the speaker's name, or the label, that may come before it.
    return (
        one_line(text[len(text[: first.start].rpartition(": ")[0]) :].lstrip(": "), 220)
        if first.defines
        else None
    )


def mentions_of(concordance: Concordance, names: Sequence[str], *, proper: bool) -> list[Mention]:
    found = {m.statement: m for name in names for m in concordance.find(name, proper=proper)}
    return _quotable(found.values())


def _quotable(mentions: Iterable[Mention]) -> list[Mention]:
    # What is too short to quote would leave a new page empty.
    long = (m for m in mentions if len(m.statement.written.encode()) >= SHORTEST_QUOTE)
    return sorted(long, key=lambda mention: mention.statement.line)


def check_and_drop_faults(checker: Checker, plan: Plan, source: SourceText) -> SourceEdit:
    """Check a built-in plan and return the part that passes, since no one can mend the rest."""
    edit = check_plan(checker, plan, source)
    checker.faults.clear()
    return edit


def _is_taken(checker: Checker, name: str, source: SourceText) -> bool:
    """Tell whether these readers have a page of that name, even one that cannot be added to."""
    own = checker.audiences.of(source.path)
    for path in checker.page_index.named(name):
        page = checker.change.view.page(path)
        if page and page.type != "source" and checker.audiences.of(path).circle == own.circle:
            return True
    return False


def _related(checker: Checker, terms: Terms, source: SourceText) -> list[str]:
    """The documents that it cites by number, then the sources that are most like it."""
    view, own = checker.change.view, checker.audiences.of(source.path)
    numbers = Counter(" ".join(n) for s in source.statements for n in _DOCUMENT.findall(s.text))
    folder = source.source.origin.rpartition("/")[0]
    cited = [
        path
        for number, _ in numbers.most_common(_MOST_PAGES)
        for path in view.having("document", number)
        if not number.startswith("ADR")
        or str(view.meta(path).get("origin")).rpartition("/")[0] == folder
    ]
    alike = [path for path in terms.alike(source.path) if checker.audiences.of(path) == own]
    known = [path for path in cited if own.within(checker.audiences.of(path))]
    return list(dict.fromkeys([*known[:_MOST_PAGES], *alike[:_MOST_RELATED]]))


def _cited_on(checker: Checker, source: SourceText) -> list[str]:
    """The pages that have a line from this version already, perhaps from a better planner."""
    text = checker.change.view.text
    return [p for p in pages_citing(checker, source.path) if rests_on(text(p) or "", source.sha256)]


def _drop_outdated(checker: Checker, source: SourceText) -> None:
    """Remove quotations of a source's earlier versions, which those of the new one replace."""
    earlier = {version.sha256[:8] for version in source.source.earlier}

    def outdated(line: CitedLine) -> bool:
        return line.source in earlier and line.is_quotation

    for path in pages_citing(checker, source.path) if earlier else ():
        text = checker.change.view.text(path) or ""
        checker.change.revise(path, cut(text, list(filter(outdated, cited_lines(text)))))
