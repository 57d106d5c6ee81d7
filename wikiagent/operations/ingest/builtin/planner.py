"""The planner that needs no model. It quotes, and makes a page only on good evidence."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from wikiagent.markdown.citations import Cited, cited_lines, cut, rests_on
from wikiagent.markdown.escape import inline, one_line
from wikiagent.operations.ingest.builtin.mentions import Concordance, Mention, authority, best
from wikiagent.operations.ingest.builtin.names import Name, with_plain_case_known
from wikiagent.operations.ingest.builtin.terms import Terms
from wikiagent.operations.ingest.plan.checker import SHORTEST_QUOTE, Checker
from wikiagent.operations.ingest.plan.edits import SourceEdit
from wikiagent.operations.ingest.plan.related_pages import mentioned_pages
from wikiagent.operations.ingest.plan.schema import PagePlan, Plan, Point, Section
from wikiagent.operations.ingest.plan.writer import pages_citing, write
from wikiagent.sources.text import SourceText
from wikiagent.text.names import name_key

HEADING = "Mentions"
_UNDEFINED = ", as discussed in "
_NOT_IN_FORCE = ("superseded", "rejected", "deprecated")
_MOST_PAGES = 15
_MOST_NEW = 10
_MOST_RELATED = 3
_MOST_GATHERED = 20
_DOCUMENT = re.compile(r"\b([A-Z]{3})[ -]?0*(\d{1,6})\b")
_QUOTATION = re.compile(r"- “.*” \(")


def plan_all(checker: Checker, paths: Sequence[str]) -> dict[str, list[str]]:
    """Works sources into the checker's change. Returns the pages that each has lines on."""
    sources = {path: checker.source_text(path) for path in paths}
    # Where two say the same, the one in force is quoted.
    order = sorted(paths, key=lambda path: sources[path].meta.get("status") in _NOT_IN_FORCE)
    sources = {path: sources[path] for path in order}
    for source in sources.values():
        _drop_outdated(checker, source)
    terms = Terms(checker.change.view, sources)
    edits: list[SourceEdit] = []
    # New pages come first, so that every source of a batch finds them, whatever its place in it.
    for source in sources.values():
        edits += _create_pages(checker, terms, source, sources)
    introduced = {(edit.source.path, page.path) for edit in edits for page in edit.pages}
    for source in sources.values():
        done = _cited_on(checker, source)
        concordance = Concordance(source.statements, checker.change.settings.languages)
        pages = [
            _plan_addition(checker, path, mentions)
            for path, mentions, _ in mentioned_pages(checker, source, concordance)[:_MOST_PAGES]
            if path not in done and (source.path, path) not in introduced
        ]
        plan = Plan(source=source.path, pages=pages, related=_related(checker, terms, source))
        edits.append(check_and_drop_faults(checker, plan, source))
    return write(checker, edits)


def plan_quotations(name: str, mentions: Sequence[Mention]) -> PagePlan:
    """Plan a page's quotations from one source: more of them, the more mentions there are."""
    chosen = best(mentions, 1 + (len(mentions) >= 4) + (len(mentions) >= 12))
    points = [
        Point(
            text=f"“{inline(one_line(mention.statement.text, 500))}”",
            quote=mention.statement.written[:1000],
            line=mention.statement.line,
        )
        for mention in chosen
    ]
    return PagePlan(name=name, sections=[Section(heading=HEADING, statements=points)])


def plan_new_page(
    name: str, type: str, aliases: Sequence[str], source: SourceText, mentions: Sequence[Mention]
) -> PagePlan:
    """Plan a new page. Only a sentence that defines the name may be its summary."""
    called = f"{name} ({aliases[0]})" if aliases else name
    summary = _definition(mentions) or f"{called}{_UNDEFINED}{one_line(source.title, 80)}"
    return replace(
        plan_quotations(name, mentions), type=type, summary=summary, aliases=list(aliases)
    )


def _plan_addition(checker: Checker, path: str, mentions: Sequence[Mention]) -> PagePlan:
    """Plan quotations for an existing page, and a summary if this source first defines it."""
    page = checker.change.view.page(path)
    summary = _definition(mentions) if page and _UNDEFINED in page.summary else None
    return replace(plan_quotations(path, mentions), summary=summary)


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
    # What is too short to quote would leave a new page empty.
    quotable = (m for m in found.values() if len(m.statement.written.encode()) >= SHORTEST_QUOTE)
    return sorted(quotable, key=lambda mention: mention.statement.line)


def check_and_drop_faults(checker: Checker, plan: Plan, source: SourceText) -> SourceEdit:
    """Check a built-in plan and return the part that passes, since no one can mend the rest."""
    edit = checker.check(plan, source)
    checker.faults.clear()
    return edit


def _create_pages(
    checker: Checker, terms: Terms, source: SourceText, batch: dict[str, SourceText]
) -> list[SourceEdit]:
    """Create the pages for this source's names, with what earlier sources say of them."""
    edits, made = [], 0
    own, languages = checker.audiences.of(source.path), checker.change.settings.languages
    # A long name with its short one comes first, or the short one would get a page of its own.
    for name in sorted(terms.names(source.path), key=lambda name: not name.alias):
        spellings = [name.spelling, *filter(None, [name.alias])]
        if made == _MOST_NEW or any(_is_taken(checker, each, source) for each in spellings):
            continue
        users = (use for use in terms.naming(name.key) if checker.audiences.of(use[0]) == own)
        uses = with_plain_case_known(dict(islice(users, _MOST_GATHERED)))
        # An article that is named for its subject is that subject's page, until another names it.
        alone = len(uses) == 1 and name_key(source.title) == name_key(name.spelling)
        if alone or not _deserves_page(name, list(uses.values()), len(source.statements)):
            continue
        found = {}
        for path in uses:
            concordance = Concordance(checker.source_text(path).statements, languages, spellings)
            found[path] = mentions_of(concordance, spellings, proper=name.type == "entity")
        found = {path: mentions for path, mentions in found.items() if mentions}
        # Fragments alone, such as the labels of a diagram, are not worth a page.
        if not any(m.statement.clarity > 0.2 for mentions in found.values() for m in mentions):
            continue
        opener = authority(found)
        votes = Counter(use.spelling for use in uses.values() if use.strength)
        title = min(votes, key=lambda spelling: (len(spelling), -votes[spelling]))
        type = min(use.type for use in uses.values())
        page = plan_new_page(
            title, type, spellings[1:], checker.source_text(opener), found.pop(opener)
        )
        edit = check_and_drop_faults(
            checker, Plan(source=opener, pages=[page]), checker.source_text(opener)
        )
        edits.append(edit)
        made += len(edit.pages)
        for path in (path for path in found if edit.pages and path not in batch):
            plan = Plan(source=path, pages=[plan_quotations(edit.pages[0].path, found[path])])
            edits.append(check_and_drop_faults(checker, plan, checker.source_text(path)))
    return edits


def _is_taken(checker: Checker, name: str, source: SourceText) -> bool:
    """Tell whether these readers have a page of that name, even one that cannot be added to."""
    own = checker.audiences.of(source.path)
    for path in checker.page_index.named(name):
        page = checker.change.view.page(path)
        if page and page.type != "source" and checker.audiences.of(path).circle == own.circle:
            return True
    return False


def _deserves_page(name: Name, uses: list[Name], statements: int) -> bool:
    """Tell whether one source uses a name often enough, or several agree that it is one."""
    strong = any(use.strength == 2 for use in uses)
    dwelt_on = (3 if strong else 5) + min(statements // 150, 3) - (strong and statements < 25)
    total = sum(use.uses for use in uses)
    shared = len(uses) >= (2 if strong else 3) and total >= (3 if strong else 5)
    return any(use.strength for use in uses) and (name.uses >= dwelt_on or shared)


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

    def outdated(line: Cited) -> bool:
        return line.source in earlier and not line.edited and bool(_QUOTATION.match(line.text))

    for path in pages_citing(checker, source.path) if earlier else ():
        text = checker.change.view.text(path) or ""
        checker.change.revise(path, cut(text, list(filter(outdated, cited_lines(text)))))
