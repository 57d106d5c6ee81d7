"""Sums up a run of lint for a person: its main causes, and the first few findings of each rule."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from wikiagent.operations.lint.accepted import Sieve
from wikiagent.operations.lint.causes import Cause, main_causes
from wikiagent.operations.lint.check import id_of, problems, reading_for, start_inspection
from wikiagent.operations.lint.finding import Finding, Repair
from wikiagent.operations.lint.problem import Problem
from wikiagent.operations.lint.table import RULES
from wikiagent.operations.retry import operation
from wikiagent.vault import Vault


class Group(NamedTuple):
    """One rule's findings or repairs, of which only the first few may be kept."""

    rule: str
    first: Sequence[Problem | Finding | Repair]
    size: int
    files: int
    alike: bool
    """Whether there are several, and all have the same message."""


class Summary(NamedTuple):
    """The totals of a `LintReport`, with groups in place of its findings."""

    pages: int
    errors: int
    warnings: int
    baselined: int
    groups: list[Group]
    causes: list[Cause]


@operation
def summarize(vault: Vault, limit: int, *, baseline: bool, suggest: bool) -> Summary:
    """Run every rule that is on, and keep only `limit` findings of each."""
    groups, causes, totals = [], Counter[str](), Counter[str]()
    with reading_for(vault) as view:
        run, sieve = start_inspection(view, suggest=suggest), Sieve(view, baseline=baseline)
        for rule, found in problems(run):
            severity = RULES[rule].severity
            if not sieve.passes_all:
                found = [each for each in found if sieve.passes(id_of(rule, each), severity)]
            if found:
                groups.append(group(rule, found, limit))
                causes.update([each.cause or rule for each in found])
                totals[severity] += len(found)
        counts = len(run.pages), totals["error"], totals["warning"], sieve.baselined
    return Summary(*counts, groups, main_causes(causes))


def group(rule: str, items: Sequence[Problem | Finding | Repair], limit: int | None) -> Group:
    """Return the group of one rule's items."""
    alike = len(items) > 1 and all(each.message == items[0].message for each in items)
    return Group(rule, items[:limit], len(items), len({each.path for each in items}), alike)
