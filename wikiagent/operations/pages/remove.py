"""`remove`: takes out a page, or a source with all that rests only on it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from wikiagent.catalog.change import Change
from wikiagent.catalog.sources import source_at, source_with
from wikiagent.catalog.view import View
from wikiagent.claims import missing, roll_call
from wikiagent.claims.ledger import Ledger
from wikiagent.claims.record_index import RecordIndex
from wikiagent.claims.relations import page_of
from wikiagent.errors import WikiError
from wikiagent.markdown import citations, frontmatter
from wikiagent.markdown.sections import without_generated
from wikiagent.operations.pages import purge as purging
from wikiagent.operations.pages import remove_claims
from wikiagent.operations.pages.move import own_file
from wikiagent.operations.pages.unlink import Affected, affected, unlink
from wikiagent.vault import Vault
from wikiagent.vault.names import stem
from wikiagent.write import land, writing
from wikiagent.write.result import Written

_ONLY_A_TITLE = re.compile(r"\s*(# .*\s*)?")
# What ingest gives a page that it makes. Any other property is a person's.
_MADE_WITH = ("type", "title", "created", "updated", "sources", "aliases", "private", "scope")


@dataclass(frozen=True, kw_only=True)
class Removed(Written):
    path: str
    """The first that was named."""
    purged: bool
    removed: list[str]
    """Every file that goes."""
    lines: list[Affected]
    """Lines that go from other pages."""
    unlinked: list[Affected]
    """Lines that stay, with a link to a removed file made plain text."""
    remaining: list[Affected]
    """After a purge: where something like a secret of the removed text is still to be found."""
    answers: list[remove_claims.KeyOutcome]
    """Keys that now answer otherwise: a replaced value holds again, or a conflict has ended."""
    notes: list[str]


def remove(vault: Vault, names: Sequence[str], *, purge: bool, dry_run: bool) -> Removed:
    """Remove pages or sources, with the claims and lines that rest only on them.

    A name may also be that of a missing record, which is then let go.
    """
    if not names or (purge and len(names) > 1):
        raise WikiError("usage", "Purge one page at a time." if names else "Name a page.")
    with writing(vault, dry_run=dry_run) as change:
        view = change.view
        lost = {} if purge else remove_claims.missing_named(change, names)
        named = [lost[n].path if n in lost else _removable_path(view, n, purge) for n in names]
        paths = list(dict.fromkeys(named))
        present = {path for name, path in zip(names, named, strict=True) if name not in lost}
        path, parts = paths[0], [_files(view.whole, each, purge) for each in sorted(present)]
        files = {file for own, _ in parts for file in own}
        shas = {sha for _, own in parts for sha in own}
        going = remove_claims.resting_on(Ledger(view.whole), files, shas, lost.values())
        files |= going
        index = RecordIndex(view.whole)
        keys = {*filter(None, map(index.key_at, going))}
        keys |= {index.canonical(gone.key) for gone in lost.values() if gone.key}
        ids = {index.read(record).id for record in going}
        before = remove_claims.outcomes(Ledger(view), keys)
        traces = purging.traces_of(view.whole, path, files, going) if purge else None

        remove_claims.detach(change, going, shas, lost.values())
        lines, thinned = _drop_cited(change, files, shas, edited_too=purge)
        if traces:
            lines += purging.drop_quotations(change, traces, files)
        emptied = {page for page in thinned if _is_left_empty(change.view.whole, page, files)}
        emptied |= purging.emptied_answers(change) if traces else set()
        files |= emptied
        unlinked, listed = unlink(change, files, purging.PURGED if purge else None)
        for file in sorted(files):
            change.delete(file)
        missing.pending(view).update({gone.id: True for gone in lost.values()})
        roll_call.note_dropped(change)
        answers = [a for a in remove_claims.outcomes(Ledger(change.view), keys) if a not in before]

        if traces:
            ops = purging.scrub(change, traces, emptied, ids)
            remaining = purging.remaining(change, traces)
            written = land(change, "purge", purging.PURGED, facts={"purges": ops}, undoable=False)
        else:
            # A later purge finds an entry by its whole title, and would miss a name in a list.
            title = stem(path) if len(paths) == 1 else f"{len(paths)} pages"
            title = title if all(gone.shared for gone in lost.values()) else "(restricted)"
            remaining, written = [], land(change, "remove", title, always=bool(lost))
    return Removed(
        **vars(written),
        path=path,
        purged=purge,
        removed=[*paths, *(file for file in sorted(files - {*paths}) if not change.hides(file))],
        lines=[each for each in lines + listed if not change.hides(each.path)],
        unlinked=[each for each in unlinked if not change.hides(each.path)],
        remaining=remaining,
        answers=answers,
        notes=purging.delete_local_copies(vault, traces, dry_run=dry_run) if traces else [],
    )


def _removable_path(view: View, name: str, purge: bool) -> str:
    """Return the page that a name means. A claim is refused, except in a purge."""
    try:
        path = page_of(view, own_file(view, name))
    except WikiError as error:
        if purge and error.code == "not-found":
            hint = "If it was removed or undone, `wiki undo` that operation first, and then purge."
            raise WikiError(error.code, f"{error} {hint}") from None
        raise
    if not purge and RecordIndex(view).is_record(path):
        raise WikiError(
            "not-a-page",
            f"{path} is a claim, and claims keep their history. Use `wiki retract`; "
            "or for a secret, `wiki remove --purge`.",
        )
    return path


def _files(view: View, path: str, purge: bool) -> tuple[set[str], set[str]]:
    """Return the files that go with a page, and the hashes of the source versions among them."""
    page = remove_claims.own_note(Ledger(view), path) or path
    if not (source := source_at(view, page)):
        # Another tool's summary page names its raw file only by a link.
        about = view.page(path)
        edges = view.links_from(path) if purge and about and about.type == "source" else []
        raws = {e.dest for e in edges if e.dest and view.layout.kind(e.dest) == "raw"}
        alone = {raw for raw in raws if {e.source for e in view.links_to(raw)} == {path}}
        return {path, *alone}, set()
    files, shas = {path, page}, set()
    for version in source.versions:
        holders = {*view.having("sha256", version.sha256)}
        holders |= {*view.having("earlier_sha256", version.sha256)}
        if purge:
            files |= holders
        elif holders - {page}:
            continue
        shas.add(version.sha256)
        # `raw` can be edited, so it may name a file that is not this source's.
        other = source_with(view, view.sha(version.raw) or "")
        ours = view.layout.kind(version.raw) == "raw" and (not other or other.page in files)
        files |= {version.text, *([version.raw] if ours and view.exists(version.raw) else [])}
    if purge:
        files |= {raw for raw, sha in view.shas(view.files("raw")).items() if sha in shas}
    return {file for file in files if view.sha(file) or view.exists(file)}, shas


def _drop_cited(
    change: Change, files: set[str], shas: set[str], *, edited_too: bool
) -> tuple[list[Affected], set[str]]:
    """Take out the lines that cite these versions. Return them, and the pages that had some."""
    view, marks = change.view.whole, {sha[:8] for sha in shas}
    linkers = {edge.source for file in files for edge in view.links_to(file)}
    # A purge cannot rely on each line still having its link.
    pages = view.files("page") if edited_too and shas else sorted(linkers if shas else ())
    lines, texts = [], {}
    for path in pages:
        page = view.page(path)
        if path in files or not page or page.kind != "page" or page.unreadable:
            continue
        old = view.text(path) or ""
        found = [c for c in citations.cited_lines(old) if c.source in marks]
        going = [c for c in found if edited_too or not c.edited]
        meta = view.meta(path)
        summarised = citations.summary_source(meta, page.summary) in marks
        if not (going or summarised):
            continue
        lines += [affected(path, old, line.start) for line in going]
        # The block of what holds is written anew, from the claims that stay.
        text = without_generated(citations.cut(old, going), citations.NOW)
        summary = {view.settings.property_in(meta, "summary"): None, citations.SUMMARY_FROM: None}
        texts[path] = frontmatter.patch(text, summary) if summarised else text
    for path, text in texts.items():
        change.write(path, text)
    return lines, set(texts)


def _is_left_empty(view: View, path: str, files: set[str]) -> bool:
    """Tell whether a page that ingest made now has no text, source or backlink of its own."""
    text, meta = view.text(path) or "", view.meta(path)
    made = {view.settings.property_in(meta, name) for name in _MADE_WITH}
    sources = {edge.dest for edge in view.links_from(path)}
    linkers = {
        edge.source
        for edge in view.links_to(path)
        if view.layout.kind(edge.source) in ("page", "canvas") and not edge.prop
    }
    return (
        bool(_ONLY_A_TITLE.fullmatch(text, frontmatter.read(text).body_start))
        and all(
            key in made or key == citations.WRITTEN_FROM for key, value in meta.items() if value
        )
        and bool(sources)
        and sources | linkers <= files
    )
