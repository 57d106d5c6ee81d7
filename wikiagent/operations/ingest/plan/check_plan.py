"""Checks a plan against its source and the vault, and turns it into edits."""

from wikiagent.markdown import sections
from wikiagent.markdown.citations import TIMELINE
from wikiagent.markdown.escape import inline, one_line
from wikiagent.operations.ingest.plan import escape
from wikiagent.operations.ingest.plan.checker import Checker, section_hash
from wikiagent.operations.ingest.plan.edits import (
    Addition,
    PageEdit,
    SourceEdit,
)
from wikiagent.operations.ingest.plan.lines import check_points, linker
from wikiagent.operations.ingest.plan.schema import PagePlan, Plan, Section
from wikiagent.operations.ingest.plan.targets import find_or_create
from wikiagent.sources.text import SourceText


def check_plan(checker: Checker, plan: Plan, source: SourceText) -> SourceEdit:
    """Check a plan, create its new pages, and return the edits that it asks for."""
    checker.planned = {}
    if plan.version and not source.sha256.startswith(plan.version):
        checker.add_fault("version", "stale", "The source has a newer version; get a new brief.")
    paths = [
        find_or_create(checker, f"pages[{n}]", page, source) for n, page in enumerate(plan.pages)
    ]
    edits = [
        _check_page(checker, f"pages[{n}]", page, path, source)
        for n, (page, path) in enumerate(zip(plan.pages, paths, strict=True))
    ]
    related = [
        checker.resolve_link(f"related[{n}]", name, source) for n, name in enumerate(plan.related)
    ]
    overview = checker.check_secrets("overview", plan.overview or "")
    return SourceEdit(
        source=source,
        redo=plan.redo,
        continues=plan.part > 1,
        summary=_summary(checker, "summary", plan.summary),
        overview=escape.paragraphs(overview, linker(checker, "overview", source, source.path)),
        pages=[edit for edit in edits if edit.path],
        related=[path for path in related if path and path != source.path],
    )


def _check_page(
    checker: Checker, at: str, page: PagePlan, path: str, source: SourceText
) -> PageEdit:
    additions = [
        _check_section(checker, f"{at}.sections[{n}]", section, path, source)
        for n, section in enumerate(page.sections)
    ]
    if page.lead:
        lines = check_points(checker, f"{at}.lead", page.lead, path, source, "")
        additions.insert(0, Addition("", lines, replaces=True))
    aliases = [
        one_line(escape.bare(checker.check_secrets(at, alias)), 120) for alias in page.aliases
    ]
    return PageEdit(path, _summary(checker, f"{at}.summary", page.summary), aliases, additions)


def _check_section(
    checker: Checker, at: str, section: Section, path: str, source: SourceText
) -> Addition:
    heading = one_line(escape.bare(checker.check_secrets(at, section.heading)).lstrip("# "), 120)
    if not heading:
        checker.add_fault(f"{at}.heading", "empty", "Give the section a heading.")
    if section.replaces and path:
        _check_replaces(checker, f"{at}.replaces", section.replaces, path, heading)
    names = [inline(escape.bare(checker.check_secrets(at, name))) for name in section.columns]
    head = f"| {' | '.join(names)} | Source |\n|{' --- |' * (len(names) + 1)}\n" if names else ""
    opening = "| " if names else "" if section.prose else "- "
    is_dated = heading.lower() == TIMELINE.lower() and opening == "- "
    at += ".statements"
    lines = check_points(
        checker, at, section.statements, path, source, opening, len(names), is_dated
    )
    title = TIMELINE if is_dated else inline(heading)
    return Addition(title, lines, bool(section.replaces), head)


def _check_replaces(checker: Checker, at: str, given: str, path: str, heading: str) -> None:
    text = checker.change.view.text(path) or ""
    if not (found := sections.named(text, heading)):
        advice = "does not exist. Leave out `replaces` to make it."
    elif (actual := section_hash(sections.own_text(text, found))) == given:
        return
    elif checker.text_to_rewrite(path) is None:
        advice = "is on a page with hidden text. Leave out `replaces` to add to it."
    else:
        advice = (
            "has another hash. Read the page with `show`, keep what still holds, and give "
            f'`"replaces": "{actual}"`; or leave out `replaces` to add to it.'
        )
    checker.add_fault(at, "stale", f"The section {heading!r} of {path} {advice}")


def _summary(checker: Checker, at: str, summary: str | None) -> str:
    return one_line(escape.bare(checker.check_secrets(at, summary or "")), 300)
