"""Runs the lint rules and gathers their findings."""

from collections.abc import Collection, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass
from datetime import UTC, datetime
from importlib import import_module

from wikiagent import catalog
from wikiagent.catalog.view import View
from wikiagent.errors import WikiError
from wikiagent.operations.lint.accepted import Sieve
from wikiagent.operations.lint.finding import Finding, finding_id
from wikiagent.operations.lint.inspection import Inspection, examiner
from wikiagent.operations.lint.problem import Problem
from wikiagent.operations.lint.table import RULES
from wikiagent.vault import Vault
from wikiagent.vault.settings import SETTINGS_FILE


@dataclass(frozen=True, kw_only=True)
class LintReport:
    """The result of `lint`."""

    pages: int
    findings: list[Finding]
    errors: int
    warnings: int
    baselined: int
    """How many findings the baseline kept out of the list."""


def lint(vault: Vault, *, rules: Collection[str], baseline: bool, suggest: bool) -> LintReport:
    """Report what is wrong in the vault as it is now."""
    with reading_for(vault, rules) as view:
        return check(view, rules=rules, baseline=baseline, suggest=suggest)


def reading_for(vault: Vault, rules: Collection[str] = ()) -> AbstractContextManager[View]:
    """Open a view. For a run of every rule, pages are examined while they are parsed."""
    return catalog.reading(vault, None if rules else examiner(_chosen(vault, rules)))


def check(
    view: View, *, rules: Collection[str] = (), baseline: bool = True, suggest: bool = False
) -> LintReport:
    """Report what is wrong in the vault, by all the rules that are on, or by those named."""
    run, sieve = start_inspection(view, rules, suggest=suggest), Sieve(view, baseline=baseline)
    new = [finding for finding in findings(run) if sieve.passes(finding.id, finding.severity)]
    errors = sum(finding.severity == "error" for finding in new)
    return LintReport(
        pages=len(run.pages),
        findings=new,
        errors=errors,
        warnings=len(new) - errors,
        baselined=sieve.baselined,
    )


def start_inspection(
    view: View, rules: Collection[str] = (), *, suggest: bool = False
) -> Inspection:
    """Return a run of the named rules, or of all that are on."""
    return Inspection(view, datetime.now(UTC).date(), _chosen(view.vault, rules), suggest=suggest)


def findings(run: Inspection) -> list[Finding]:
    """Run the rules, and return their findings."""
    return [as_finding(rule, problem) for rule, found in problems(run) for problem in found]


def problems(run: Inspection) -> Iterator[tuple[str, list[Problem]]]:
    """Run each rule in turn, and yield its problems outside ignored and hidden files, in order."""
    for name, rule in RULES.items():
        # The rules of claims take long to import, and many vaults have no use for them.
        if name not in run.rules or (rule.about_claims and not run.has_history):
            continue
        module = import_module(f"wikiagent.operations.lint.rules.{name.replace('-', '_')}")
        found = sorted(module.check(run))
        if run.view.settings.lint_ignore or run.view.restricted:
            found = [p for p in found if not run.ignored(p.path) and not run.view.hides(p.path)]
        yield name, found


def as_finding(rule: str, problem: Problem) -> Finding:
    path, line, message = problem[:3]
    return Finding(rule, RULES[rule].severity, path, line, message, id_of(rule, problem))


def id_of(rule: str, problem: Problem) -> str:
    return problem.id or finding_id(rule, problem.path, problem.identity)


def _chosen(vault: Vault, rules: Collection[str]) -> frozenset[str]:
    """Return the named rules, or all that are on. Refuse an unknown rule."""
    disabled = vault.settings.lint_disable
    for rule in (*rules, *disabled):
        if rule not in RULES:
            where = "" if rule in rules else f"{vault.root / SETTINGS_FILE}: in lint.disable, "
            raise WikiError(
                "unknown-rule", f"{where}'{rule}' is not a rule. The rules are {', '.join(RULES)}."
            )
    return frozenset(rules or RULES.keys() - disabled)
