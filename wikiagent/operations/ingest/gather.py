"""`gather`: makes or extends a page from everything that the sources say of a name."""

from contextlib import suppress
from dataclasses import dataclass, replace

from wikiagent.catalog.sources import sources
from wikiagent.claims.keys import identity
from wikiagent.errors import WikiError
from wikiagent.markdown.citations import rests_on
from wikiagent.operations.ingest.builtin.mentions import (
    Concordance,
    Mention,
    authority,
    may_mention,
)
from wikiagent.operations.ingest.builtin.planner import (
    check_and_drop_faults,
    describe_pages,
    mentions_of,
    plan_new_page,
    plan_quotations,
)
from wikiagent.operations.ingest.plan.check_plan import check_plan
from wikiagent.operations.ingest.plan.checker import Checker
from wikiagent.operations.ingest.plan.related_pages import names_of
from wikiagent.operations.ingest.plan.schema import Plan
from wikiagent.operations.ingest.plan.writer import write
from wikiagent.sources.text import SourceText
from wikiagent.vault import Vault
from wikiagent.vault.names import stem
from wikiagent.write import land, writing
from wikiagent.write.result import Written


@dataclass(frozen=True, kw_only=True)
class Gathered(Written):
    path: str
    outcome: str
    """`added`, `updated` or `unchanged`."""
    sources: list[str]
    """Those that mention it, whether or not the page had their lines before."""


def gather(
    vault: Vault,
    name: str,
    *,
    type: str | None,
    aliases: list[str],
    scope: str | None,
    private: bool,
    dry_run: bool,
) -> Gathered:
    name = name.strip().removeprefix("[[").removesuffix("]]")
    if not any(map(str.isalnum, name)) or max(map(len, [name, *aliases])) > 300:
        raise WikiError("usage", "Give the name to gather, in at most 300 characters.")
    with writing(vault, dry_run=dry_run) as change:
        checker = Checker(change, allow_secret=True)
        wanted = identity(scope or ""), private
        path = _existing(checker, name, wanted, anywhere=scope is None and not private)
        if path and (closed := checker.audiences.closed(path)):
            raise WikiError("closed-page", f"{path} {closed}.")
        page = change.view.page(path) if path else None
        names = [*(names_of(change.view, page) if page else [name]), *aliases]
        found = _mentions(checker, names, path, wanted)
        if not found:
            raise WikiError("not-found", _elsewhere(checker, names))
        everything = [mention for mentions in found.values() for mention in mentions]
        opener = authority(found)
        edits = []
        if not path:
            new = plan_new_page(
                checker, name, type or _type(everything), aliases, opener, found[opener]
            )
            edits.append(check_plan(checker, Plan(source=opener.path, pages=[new]), opener))
            if not edits[0].pages:
                raise WikiError(checker.faults[0].code, checker.faults[0].message)
            path = edits[0].pages[0].path
        text = change.view.text(path) or ""
        for source, mentions in found.items():
            planned = replace(plan_quotations(checker, path, source, mentions), aliases=aliases)
            if rests_on(text, source.sha256):
                planned.sections.clear()
            edits.append(
                check_and_drop_faults(checker, Plan(source=source.path, pages=[planned]), source)
            )
        write(checker, edits)
        describe_pages(checker, [path])
        if checker.faults:
            raise WikiError(checker.faults[0].code, checker.faults[0].message)
        outcome = "added" if checker.created else "updated" if path in change.edits else "unchanged"
        written = land(change, "gather", stem(path))
    return Gathered(**vars(written), path=path, outcome=outcome, sources=[s.path for s in found])


def _existing(checker: Checker, name: str, wanted: tuple[str, bool], anywhere: bool) -> str | None:
    """Return the page that already has this name for the wanted scope and privacy, if any."""
    view = checker.change.view
    paths = [name] if view.page(name) else checker.page_index.named(name)
    paths = [path for path in paths if (page := view.page(path)) and page.type != "source"]
    fitting = [path for path in paths if checker.audiences.of(path).circle == wanted]
    return next(iter(fitting or (paths if anywhere and len(paths) == 1 else [])), None)


def _mentions(
    checker: Checker, names: list[str], path: str | None, wanted: tuple[str, bool] | None
) -> dict[SourceText, list[Mention]]:
    """Find the mentions of the names in each source that the page may quote."""
    view, found = checker.change.view, {}
    for source in sources(view):
        audiences = checker.audiences
        if (
            audiences.obstacle(source.page, path)
            if path
            else wanted not in (None, audiences.of(source.page).circle)
        ):
            continue
        with suppress(WikiError):
            stored = SourceText(view, source)
            if may_mention(stored.text, names):
                concordance = Concordance(
                    [*stored.every_statement()], view.settings.languages, names
                )
                if mentions := mentions_of(concordance, names, proper=False):
                    found[stored] = mentions
    return found


def _elsewhere(checker: Checker, names: list[str]) -> str:
    """Why nothing was gathered, with the options that would find something."""
    pages = (checker.change.view.page(s.path) for s in _mentions(checker, names, None, None))
    options = {_audience_flags(page.scope, page.private) for page in filter(None, pages)}
    if options:
        choice = " or ".join(sorted(each or "neither --scope nor --private" for each in options))
        return f"Only sources for other readers mention '{names[0]}'. Give {choice}."
    return f"No source mentions '{names[0]}'. Try another spelling with --alias, or `wiki search`."


def _audience_flags(scope: str, private: bool) -> str:
    flags = [f"--scope {scope}"] if scope else []
    if private:
        flags.append("--private")
    return " ".join(flags)


def _type(mentions: list[Mention]) -> str:
    """Choose a page type: `entity` if the sources mostly capitalise the name, else `concept`."""
    inside = [m.statement.text[m.start : m.end] for m in mentions if m.start]
    return (
        "concept" if sum(form.islower() for form in inside) * 2 >= max(len(inside), 1) else "entity"
    )
