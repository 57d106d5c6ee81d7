"""Finds the page that a plan means to write on, or creates it."""

import re

from wikiagent.catalog.find import lookup
from wikiagent.errors import WikiError
from wikiagent.markdown.escape import inline, one_line
from wikiagent.operations.ingest.plan.checker import Checker
from wikiagent.operations.ingest.plan.schema import PagePlan
from wikiagent.sources.audience import NOT_FOR_PLANS
from wikiagent.sources.text import SourceText

_PATH = re.compile(r"^([/\\~]|[A-Za-z]:[/\\])|(^|[/\\])\.\.([/\\]|$)|^\.\w+[/\\]|[/\\].*\.md$")


def find_or_create(checker: Checker, at: str, page: PagePlan, source: SourceText) -> str:
    """Find or create a plan's page. Return its path, or "" after a fault."""
    name = one_line(page.name, 300).removeprefix("[[").removesuffix("]]")
    path = _page_for(checker, name, source, distinct=page.distinct)
    for alias in page.aliases if not (path or page.distinct) else ():
        if not path and (path := _page_for(checker, alias, source, distinct=True)):
            checker.redirected[name] = path
    if path and (obstacle := checker.audiences.obstacle(source.path, path)):
        checker.add_fault(f"{at}.name", "closed-page", f"{path} {obstacle}. Leave it out.")
        path = None
    elif not path:
        path = _create(checker, at, name, page, source)
    checker.planned[page.name] = path
    for other in (name, *page.aliases):
        if path:
            checker.page_index.add(other, path)
        else:
            checker.planned.setdefault(other, None)
    return path or ""


def _create(checker: Checker, at: str, name: str, page: PagePlan, source: SourceText) -> str | None:
    change, before = checker.change, len(checker.faults)
    types = [type for type in change.settings.types if type not in NOT_FOR_PLANS]
    if _PATH.search(name) or not any(map(str.isalnum, name)) or _is_reserved(checker, name):
        checker.add_fault(
            f"{at}.name",
            "bad-name",
            f"{one_line(name, 80)!r} is not a page that a plan can write. Give the title of "
            "an entity, concept or topic: not a path, a claim or a generated file.",
        )
    elif page.type not in types:
        choice = ", ".join(types)
        checker.add_fault(f"{at}.type", "bad-type", f"{name!r} is new; give it a type: {choice}.")
    if not (page.summary or "").strip():
        checker.add_fault(f"{at}.summary", "no-summary", f"{name!r} is new; give it a summary.")
    if not (page.lead or any(section.statements for section in page.sections)):
        checker.add_fault(f"{at}.sections", "empty", f"{name!r} is new; give it a statement.")
    if len(checker.faults) > before or not page.type:
        return None
    about, own = change.view.page(source.path), checker.audiences.of(source.path)
    assert about
    hint = about.scope or ("private" if own.private else page.type)
    path = change.new_path(change.settings.folder(page.type), name, hint, type=page.type)
    if not checker.audiences.may_create(source.path, path, page.type):
        checker.add_fault(f"{at}.name", "denied", f"{path} would not be for this source's readers.")
        return None
    kept = {"scope": about.scope or None, "private": own.private or None}
    change.create(
        page.type, checker.check_secrets(at, name), name, f"# {inline(name)}", kept, path=path
    )
    # Asking for the view takes the page in, so that links later in the plan can reach it.
    _ = change.view
    checker.created.append(path)
    return path


def _is_reserved(checker: Checker, name: str) -> bool:
    view = checker.change.view
    if "/" in name:
        return name.startswith((view.layout.raw + "/", view.layout.under_pages("") + "/"))
    try:
        path = lookup(view, name)
    except WikiError:
        return False
    page = view.page(path) if path else None
    return bool(page and (page.kind != "page" or "seal" in view.meta(page.path)))


def _page_for(
    checker: Checker, name: str, source: SourceText, *, distinct: bool = False
) -> str | None:
    """The page of this name, or nearly, that is for the source's readers."""
    own = checker.audiences.of(source.path)

    def fits(path: str) -> bool:
        page = checker.change.view.page(path)
        kept = page is not None and page.type not in NOT_FOR_PLANS
        return kept and checker.audiences.of(path).circle == own.circle

    return checker.find_page(name, fits, source, nearly=not distinct)
