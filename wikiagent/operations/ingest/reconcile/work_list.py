"""Lists the work, most valuable first, and writes it out for whoever will judge it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from wikiagent.catalog import reading
from wikiagent.catalog.find import find, only
from wikiagent.catalog.sources import sources
from wikiagent.claims import keys
from wikiagent.claims.relations import page_of
from wikiagent.errors import WikiError
from wikiagent.markdown.escape import one_line
from wikiagent.reconcile import items, later
from wikiagent.reconcile.desk import Desk, with_desk
from wikiagent.reconcile.items import Candidate, OfferedPassage, WorkItem
from wikiagent.reconcile.sides import as_read
from wikiagent.templates import template
from wikiagent.text.scopes import are_related, identity
from wikiagent.vault import Vault

MOST_ITEMS = 500
_SHOWN_CHARS = 700
_MOST_SOURCES = 300


@dataclass(frozen=True)
class WorkList:
    items: list[WorkItem]
    more: int
    """How many more wait among what was compared."""
    notices: list[str]
    instructions: str
    """How to give verdicts. Empty with no items."""


def work_list(
    vault: Vault, source: str | None, question: str | None, scope: str, limit: int
) -> WorkList:
    if not 1 <= limit <= MOST_ITEMS:
        raise WikiError("usage", f"--limit must be from 1 to {MOST_ITEMS}.")
    if source is not None and question is not None:
        raise WikiError("usage", "Give a SOURCE or --question, not both.")
    if question is not None and not question.strip():
        raise WikiError("usage", "The question is empty.")
    scope = keys.checked(scope, "scope")

    def gather(desk: Desk) -> WorkList:
        if question:
            from wikiagent.reconcile.question import of_question

            found, notices = of_question(desk, question, scope), list[str]()
        elif source is not None:
            found, notices = _of_source(desk, source)
        else:
            found, notices = _of_vault(desk, scope, limit)
        found = items.ranked(desk, (each for each in found if _applies(desk, each, scope)))
        shown = [items.shown(desk, each) for each in found[:limit]]
        how = instructions("reconcile/by-command.md") if shown else ""
        return WorkList(shown, len(found) - len(shown), notices, how)

    with reading(vault) as view:
        return with_desk(view, gather)


def instructions(handing_in: str) -> str:
    """Return how to judge, with the template that says where the verdicts go."""
    then = template(handing_in).strip()
    return template("reconcile/verdicts.md", kinds=verdict_kinds(), then=then).strip()


def verdict_kinds() -> str:
    return template("reconcile/kinds.md").strip()


def _of_source(desk: Desk, name: str) -> tuple[list[Candidate], list[str]]:
    page = page_of(desk.view, name if desk.view.exists(name) else find(desk.view, name))
    # Which source of a title got the plain file name is chance, so it settles nothing.
    if page in (namesakes := list(filter(desk.is_evidence, desk.view.named(name)))):
        only(desk.view, name, namesakes)
    if not desk.is_evidence(page):
        raise WikiError(
            "not-a-source",
            f"{page} is not a source that still stands, nor a shared note. Name one that is.",
        )
    found, left = items.of_source(desk, page)
    notice = f"{left:,} more statements of {page} were not compared. Ask with --question."
    return found, [notice] if left else []


def _of_vault(desk: Desk, scope: str, limit: int) -> tuple[list[Candidate], list[str]]:
    """Return all later evidence, then the items of the newest sources until there are enough."""
    found = items.against_claims(later.in_vault(desk))
    pages = [source for source in sources(desk.view) if desk.is_evidence(source.page)]
    if scope:
        pages = [s for s in pages if _is_in(desk.audiences.of(s.page).scope, scope)]
    pages.sort(
        key=lambda s: (str(desk.view.meta(s.page).get("created")), desk.dates.last(s.latest.text))
    )
    compared = 0
    while pages and compared < _MOST_SOURCES and (len(found) < 3 * limit or not compared):
        found += items.of_source(desk, pages.pop().page)[0]
        compared += 1
    notice = f"Older sources not compared: {len(pages):,}. They follow these, or name one."
    return found, [notice] if pages else []


def _applies(desk: Desk, candidate: Candidate, scope: str) -> bool:
    return not scope or _is_in(desk.audiences.of(candidate.passage.page).scope, scope)


def _is_in(own: str, scope: str) -> bool:
    return are_related(own, identity(scope))


def as_text(found: Sequence[WorkItem], chars: int = _SHOWN_CHARS, *, paths: bool = True) -> str:
    """Write items out, each passage cut to `chars`, among the sentences around it."""

    def lines(item: WorkItem) -> Iterator[str]:
        seen = {each.id for each in (item.passage, *item.others)}
        for each in (item.passage, *item.others):
            start, margin = ("item", "  ") if each is item.passage else ("  other", "    ")
            yield f"{start} " + f"\n{margin}".join(_described(each, chars, paths, seen))
            seen.update(each.paragraph)

    return "\n\n".join("\n".join(lines(item)) for item in found)


def _described(passage: OfferedPassage, chars: int, paths: bool, seen: set[str]) -> list[str]:
    nearest = (one_line(each, 80) for each in passage.heading.split(" > ")[-2:])
    names = filter(None, [one_line(passage.title, 60), *nearest])
    place = f" ({passage.path}:{passage.line})" if paths and "/.text/" not in passage.path else ""
    lines = [f"{passage.id}, {passage.date or 'undated'}, {' > '.join(names)}{place}"]
    for id, text in (passage.paragraph or {passage.id: passage.text}).items():
        if id == passage.id or id not in seen:
            mark = ">" if id == passage.id else f"near {id}:"
            lines.append(f"{mark} {one_line(as_read(text), chars)}")
    lines += [f"backs {c.key} = {one_line(c.value, 100)} ({c.state})" for c in passage.claims]
    return lines
