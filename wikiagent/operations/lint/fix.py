"""Runs the operations of lint that write: repairing, keeping a baseline, and dismissing."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import partial

from wikiagent import catalog, write
from wikiagent.errors import Refused, WikiError
from wikiagent.operations.lint import accepted
from wikiagent.operations.lint.check import LintReport, check, findings, start_inspection
from wikiagent.operations.lint.finding import Finding, Repair
from wikiagent.operations.lint.repairs import links, merges, properties, texts
from wikiagent.operations.lint.repairs.draft import RepairDraft
from wikiagent.vault import Vault
from wikiagent.write.result import Written

# In this order, since each can bring to life the links or the names that the next one needs.
_REPAIRS = (
    merges.finish_merges,
    properties.mend_yaml,
    links.join_split_links,
    links.retarget,
    properties.add_missing,
)


@dataclass(frozen=True, kw_only=True)
class Fixed(Written, LintReport):
    """The repairs, and the findings that remain after them."""

    repairs: list[Repair]


@dataclass(frozen=True, kw_only=True)
class Accepted(Written):
    """The findings that went into the baseline, or were dismissed."""

    findings: list[Finding]


def fix(
    vault: Vault,
    *,
    rules: Collection[str],
    baseline: bool,
    dry_run: bool,
    more: Sequence[Callable[[RepairDraft], None]] = (),
) -> Fixed:
    """Make every repair in one operation, and report what remains.

    `more` are further repairs, from the layers above this one.
    """
    with catalog.reading(vault) as view:
        rebuilt = texts.rebuild(start_inspection(view, rules))
    more = (partial(texts.restore, rebuilt), *more)
    with write.writing(vault, dry_run=dry_run) as change:
        draft = RepairDraft(change, rules)
        for repair in (*_REPAIRS, *more):
            repair(draft)
        own, layout = dict(change.edits), change.layout
        counts = Counter(repair.rule for repair in draft.repairs)
        title = ", ".join(f"{count} {rule}" for rule, count in counts.items()) or "generated files"
        refresh = "index-drift" in draft.run.rules
        written = write.land(change, "lint", f"Repaired {title}", refresh=refresh)
        draft.repairs += [
            Repair("index-drift", path, 1, "Brought its generated text up to date.")
            for path in written.changed
            if path != layout.log and own.get(path) != change.edits.get(path)
        ]
        # A draft shows whole pages, so an actor from whom lines are withheld gets today's findings.
        if previewed := dry_run and not change.restricted:
            report = check(change.view, rules=rules, baseline=baseline, suggest=True)
    if not previewed:
        # Suggestions read every page, which other writers need not wait for.
        with catalog.reading(vault) as view:
            report = check(view, rules=rules, baseline=baseline, suggest=True)
    return Fixed(**vars(written), **vars(report), repairs=draft.repairs)


def keep_baseline(vault: Vault, *, dry_run: bool) -> Accepted:
    """Store all present findings as the baseline."""
    with write.writing(vault, dry_run=dry_run) as change:
        if change.restricted:
            raise Refused(
                "forbidden",
                "The baseline covers the whole vault. Ask someone who may read all of it.",
            )
        found = check(change.view, baseline=False).findings
        accepted.write_baseline(change, found)
        title = f"Baseline of {len(found)} findings"
        written = write.land(change, "lint", title, generate=False)
    return Accepted(**vars(written), findings=found)


def dismiss(vault: Vault, ids: Collection[str], *, dry_run: bool) -> Accepted:
    """Silence these warnings for good. An error cannot be dismissed."""
    with write.writing(vault, dry_run=dry_run) as change:
        known = {finding.id: finding for finding in findings(start_inspection(change.view))}
        for id in ids:
            if id not in known:
                raise WikiError(
                    "not-found", f"No finding has the id '{id}'. `wiki lint --json` lists the ids."
                )
            if known[id].severity == "error":
                raise WikiError(
                    "usage",
                    f"{id} is an error ({known[id].rule}), and only warnings can be dismissed. "
                    "Mend it, or accept it with `wiki lint --update-baseline`.",
                )
            accepted.dismiss(change, known[id])
        written = write.land(change, "lint", f"Dismissed {', '.join(ids)}", generate=False)
    return Accepted(**vars(written), findings=[known[id] for id in ids])
