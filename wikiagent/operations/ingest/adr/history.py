"""Records the status and the successions that ADRs, PEPs and RFCs declare, in any order."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from wikiagent.catalog.change import Change
from wikiagent.catalog.sources import source_at
from wikiagent.catalog.view import View
from wikiagent.claims.relation_draft import relate
from wikiagent.errors import WikiError
from wikiagent.formats.adr_names import is_adr_folder, is_named_as_adr, number_in_name, record_path
from wikiagent.operations.ingest.adr.series import Member, Series
from wikiagent.sources.audience import Audiences
from wikiagent.sources.declared import declared_by

_STATUSES = ("accepted", "proposed", "rejected", "superseded", "deprecated")
_NO_RECORDS = ("toc", "summary", "contributing", "changelog", "license", "claude", "agents")
_EVERYWHERE = "it holds in every project; for this one alone, `wiki undo` and add `--scope .`"


def record_history(change: Change, pages: Sequence[str], *, trust: bool) -> dict[str, list[str]]:
    """Proposes what these sources declare or, with `trust`, records it. Returns the warnings."""
    warnings: dict[str, list[str]] = defaultdict(list)
    for page, warning in _unrecognised(change, pages) if trust else ():
        warnings[page].append(warning)
    audiences = Audiences(change.view)
    arrived = [page for page in pages if "document" in change.view.meta(page)]
    families: dict[Any, list[str]] = defaultdict(list)
    for page in sorted({path for _, path in change.view.values("document")}) if arrived else ():
        if source := source_at(change.view, page):
            name = str(change.view.meta(page)["document"]).partition(" ")[0]
            # Every repository numbers its ADRs from 1, while there is one PEP 440.
            folder = _folder(source.origin) if name == "ADR" else ""
            families[name, folder, audiences.of(page)].append(page)
    for (name, *_), family in families.items():
        if set(family).isdisjoint(arrived):
            continue
        members = filter(None, (_member(change.view, page) for page in family))
        series = Series(list(members))
        for member in series.members.values():
            if member.page in arrived:
                _set_status(change, member, trust)
                if name == "ADR":
                    warnings[member.page] += _doubts(series, member, trust)
                if name == "ADR" and _is_of_one_project(change, member):
                    warnings[member.page].append(_EVERYWHERE)
        for new, old in series.successions():
            if new in arrived or old in arrived:
                try:
                    reason = "Declared in the documents' headers."
                    relate(change, new, "supersedes", old, proposed=not trust, reason=reason)
                except WikiError as error:
                    warning = f"its history was not recorded: {error}"
                    warnings[new if new in arrived else old].append(warning)
        if name == "ADR":
            from wikiagent.operations.ingest.adr.chains import record_chains

            for page, warning in record_chains(change, series, arrived, trust=trust):
                warnings[page].append(warning)
    return warnings


def _unrecognised(change: Change, pages: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Yield a warning for each source that looks like an ADR, and is not understood as one."""
    view = change.view
    origins = {page: str(view.meta(page).get("origin") or "") for page in pages}
    folders = {_folder(origins[page]) for page in pages if "document" in view.meta(page)}
    for page, origin in origins.items():
        about, path = view.page(page), record_path(origin)
        if not about or "document" in view.meta(page):
            continue
        beside = _folder(origin) in folders and number_in_name(path.stem) is not None
        among = is_adr_folder(path.parent.name) and path.stem.lower() not in _NO_RECORDS
        if not (beside or among or is_named_as_adr(origin, about.title)):
            continue
        if member := _member(view, page):  # an earlier reader passed it over
            change.revise(page, properties={"document": member.declared.name})
        else:
            yield (
                page,
                f"'{about.title}' looks like an ADR, but has no filled-in Status or Decision that "
                "wiki knows, so nothing was recorded",
            )


def _folder(origin: str) -> str:
    return str(record_path(origin).parent)


def _doubts(series: Series, member: Member, trust: bool) -> Iterator[str]:
    """Yield what could not be understood in an ADR. Each warning names it, to be shown alone."""
    status = member.declared.status
    if trust and member.declared.standing == "unknown":
        cause = f"has a status that is not understood, '{status}'" if status else "has no status"
        yield f"'{member.title}' {cause}, so its decision is only proposed"
    for number in series.unclear(member):
        yield f"'{member.title}' names ADR {number}, and several have that number; link its file"


def _is_of_one_project(change: Change, member: Member) -> bool:
    """Whether it was just filed, with no scope, from a repository that the vault is not in."""
    edit, root = change.edits.get(member.page), change.vault.root
    if member.scope or not edit or edit.before is not None:
        return False
    folders = (root / os.path.expanduser(member.source.origin)).parents
    return any(os.path.exists(f / ".git") for f in folders if not root.is_relative_to(f))


def _set_status(change: Change, member: Member, trust: bool) -> None:
    """Set a source page's `status` to what the document declares, if that is believed.

    A rejection needs no trust: believing it wrongly costs less than showing it as current.
    """
    standing, status = member.declared.standing, change.view.meta(member.page).get("status")
    is_new_version = member.page in change.edits and bool(member.source.earlier)
    ours = not status or (is_new_version and status in _STATUSES)
    believed = standing == "rejected" or (trust and standing in _STATUSES)
    if ours and (believed or status in ("rejected", "proposed")):
        change.revise(member.page, properties={"status": standing if believed else None})


def _member(view: View, page: str) -> Member | None:
    source, about = source_at(view, page), view.page(page)
    assert source and about
    declared = declared_by(view, source)
    return Member(source, about.title, about.scope, declared) if declared else None
