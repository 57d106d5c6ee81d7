"""Runs the lint rules and gathers their findings."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import UTC, datetime
from importlib import import_module

from wikiagent.catalog.view import View
from wikiagent.errors import WikiError
from wikiagent.operations.lint import accepted
from wikiagent.operations.lint.finding import Finding, finding_id
from wikiagent.operations.lint.inspection import Inspection
from wikiagent.operations.lint.table import RULES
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


def check(
    view: View, *, rules: Collection[str] = (), baseline: bool = True, suggest: bool = False
) -> LintReport:
    """Report what is wrong in the vault, by all the rules that are on, or by those named."""
    run = start_inspection(view, rules, suggest=suggest)
    found = accepted.without_dismissed(view, findings(run))
    new = accepted.beyond_baseline(view, found) if baseline else found
    errors = sum(finding.severity == "error" for finding in new)
    return LintReport(
        pages=len(run.pages),
        findings=new,
        errors=errors,
        warnings=len(new) - errors,
        baselined=len(found) - len(new),
    )


def start_inspection(
    view: View, rules: Collection[str] = (), *, suggest: bool = False
) -> Inspection:
    """Return a run of the named rules, or of all that are on. Refuse an unknown rule."""
    disabled = view.settings.lint_disable
    for rule in (*rules, *disabled):
        if rule not in RULES:
            where = "" if rule in rules else f"{view.vault.root / SETTINGS_FILE}: in lint.disable, "
            raise WikiError(
                "unknown-rule", f"{where}'{rule}' is not a rule. The rules are {', '.join(RULES)}."
            )
    chosen = frozenset(rules or RULES.keys() - disabled)
    return Inspection(view, datetime.now(UTC).date(), chosen, suggest=suggest)


def findings(run: Inspection) -> list[Finding]:
    """Run the rules, and return their findings outside ignored and hidden files."""
    found = []
    for name, rule in RULES.items():
        # The rules of claims take long to import, and many vaults have no use for them.
        if name not in run.rules or (rule.about_claims and not run.has_history):
            continue
        module = import_module(f"wikiagent.operations.lint.rules.{name.replace('-', '_')}")
        for problem in sorted(module.check(run)):
            path, line, message = problem.path, problem.line, problem.message
            if not run.ignored(path) and not run.view.hides(path):
                id = problem.id or finding_id(name, path, problem.identity)
                found.append(Finding(name, rule.severity, path, line, message, id))
    return found
