"""`wiki lint`, and its views for a terminal and for GitHub Actions."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from wikiagent.cli.options import Option
from wikiagent.cli.run import DryRun, Run
from wikiagent.cli.terminal import Terminal, bold, dim, green, place, plural, red, yellow
from wikiagent.command_line import command_line
from wikiagent.errors import WikiError
from wikiagent.markdown.escape import printable
from wikiagent.vault import Vault

if TYPE_CHECKING:
    from wikiagent.operations.lint.check import LintReport
    from wikiagent.operations.lint.finding import Finding, Repair
    from wikiagent.operations.lint.summary import Group, Summary

_SHOWN_PER_RULE = 10


def lint(
    run: Run,
    fix: Annotated[
        bool, Option("--fix", help="Make the repairs that have one right answer.")
    ] = False,
    strict: Annotated[bool, Option("--strict", help="Fail on warnings too.")] = False,
    rule: Annotated[
        list[str] | None,
        Option(metavar="ID", help="Run only this rule, and list all its findings."),
    ] = None,
    everything: Annotated[
        bool, Option("--all", help="List every finding, not ten for each rule.")
    ] = False,
    suggest: Annotated[
        bool, Option("--suggest", help="Look for pages that mention each orphan.")
    ] = False,
    format: Annotated[
        Literal["text", "github"], Option(help="`github` prints annotations for Actions.")
    ] = "text",
    dismiss: Annotated[
        list[str] | None, Option(metavar="ID", help="Silence this warning for good.")
    ] = None,
    update_baseline: Annotated[
        bool,
        Option("--update-baseline", help="Accept today's findings; report only new ones."),
    ] = False,
    no_baseline: Annotated[
        bool, Option("--no-baseline", help="Also report what the baseline holds.")
    ] = False,
    dry_run: DryRun = False,
) -> None:
    """Find broken links, contradictions and decay, and repair what is safe to repair.

    Exits with 1 if there is an error, or with --strict any finding.

    Example:
      wiki lint
      wiki lint --rule orphan --suggest
      wiki lint --fix --dry-run
    """
    if fix + bool(dismiss) + update_baseline > 1 or (rule and (dismiss or update_baseline)):
        raise WikiError("usage", "Run --dismiss and --update-baseline each on its own.")
    if dismiss:
        dismissed = run.wiki.dismiss(*dismiss, dry_run=dry_run)
        done = f"Dismissed {plural(len(dismissed.findings), 'warning')}."
        return run.finish(dismissed, lambda out, _: out.line(done))
    if update_baseline:
        kept = run.wiki.update_baseline(dry_run=dry_run)
        done = (
            f"The baseline holds {plural(len(kept.findings), 'finding')}. Only new ones will show."
        )
        return run.finish(kept, lambda out, _: out.line(done))

    rules = [name.strip() for names in rule or () for name in names.split(",")]
    root, limit = run.wiki.root, None if everything or rules else _SHOWN_PER_RULE
    if limit and not (fix or run.as_json or format == "github"):
        from wikiagent.operations.lint.summary import summarize

        vault = Vault(root, run.actor)
        summary = summarize(vault, limit, baseline=not no_baseline, suggest=suggest)

        def show_summary(out: Terminal, summary: Summary) -> None:
            _print_causes(out, run, vault, summary)
            _print_groups(out, root, summary.groups)
            _print_totals(out, summary)

        return run.finish(summary, show_summary, _fails(summary, strict))

    report: LintReport
    repairs: list[Repair] = []
    if fix:
        report = fixed = run.wiki.fix(rules=rules, baseline=not no_baseline, dry_run=dry_run)
        repairs = fixed.repairs
    else:
        report = run.wiki.lint(rules=rules, baseline=not no_baseline, suggest=suggest)

    def show(out: Terminal, report: LintReport) -> None:
        if format == "github":
            _annotate(out, root, report.findings)
        else:
            done = "would repair" if dry_run else "repaired"
            _print_groups(out, root, _by_rule(repairs, limit), done)
            _print_groups(out, root, _by_rule(report.findings, limit))
        _print_totals(out, report)

    return run.finish(report, show, _fails(report, strict))


def _fails(report: LintReport | Summary, strict: bool) -> bool:
    return bool(report.errors or (strict and report.warnings))


def _by_rule(items: Sequence[Finding | Repair], limit: int | None) -> list[Group]:
    from wikiagent.operations.lint.summary import group

    by_rule = defaultdict(list)
    for item in items:
        by_rule[item.rule].append(item)
    return [group(rule, each, limit) for rule, each in by_rule.items()]


def _print_causes(out: Terminal, run: Run, vault: Vault, summary: Summary) -> None:
    """Print the main causes. Those that one command deals with stand together, above it."""
    if not (causes := summary.causes):
        return
    explained, total = sum(cause.findings for cause in causes), summary.errors + summary.warnings
    explain = plural(len(causes), "cause explains", "causes explain")
    out.line(bold(f"{explain} {explained:,} of {total:,} findings"))
    by_command = defaultdict(list)
    for cause in causes:
        by_command[cause.arguments].append(cause)
    width = len(f"{causes[0].findings:,}")
    given = {"--vault": run.vault, "--actor": run.actor}
    options = [word for name, value in given.items() if value for word in (name, value)]
    # Every other command finds the vault from a folder inside it, but `init` would make a new one.
    init = ["init"] if vault.root == Path.cwd() else ["init", str(vault.root)]
    for arguments, together in by_command.items():
        out.table([(f"{each.findings:{width},}", each.text) for each in together], indent=2)
        commands = [[*arguments, *options]]
        if init and not vault.initialised and "--rule" not in arguments:
            commands, init = [init, *commands], []
        for command in commands:
            out.line(green(command_line(["wiki", *command])), indent=width + 4, wrap=False)
    out.line()


def _print_groups(out: Terminal, root: Path, groups: list[Group], done: str = "") -> None:
    from wikiagent.operations.lint.table import RULES

    for rule, first, size, files, alike in groups:
        if done:
            count = green(f"{done} {size:,}")
        else:
            severity = RULES[rule].severity
            count = (red if severity == "error" else yellow)(plural(size, severity))
        out.line(bold(rule), "  ", count)
        # Words that every finding repeats are said once.
        if alike:
            out.line(first[0].message, indent=2)
        for item in first:
            text, *commands = item.message.split("\n")
            out.line(place(root, item.path, item.line), "" if alike else f"  {text}", indent=2)
            for command in [] if alike else commands:
                out.line(dim(command), indent=4, wrap=False)
        if size > len(first):
            where = f" in {plural(files, 'file')}" if 1 < files < size else ""
            step = "" if done else f": wiki lint --rule {rule}"
            out.line(dim(f"… {len(first)} of {size:,}{where}{step}"), indent=2)
        out.line()


def _print_totals(out: Terminal, report: LintReport | Summary) -> None:
    counts = f"{plural(report.errors, 'error')}, {plural(report.warnings, 'warning')}"
    colour = red if report.errors else yellow
    verdict = colour(counts) if report.errors or report.warnings else green("no findings")
    known = f" ({report.baselined:,} more in the baseline)" if report.baselined else ""
    out.line(f"Checked {plural(report.pages, 'page')}: ", verdict, dim(known))


def _annotate(out: Terminal, root: Path, findings: list[Finding]) -> None:
    """Print findings as GitHub annotations, with paths from the top of the repository."""
    top = next((folder for folder in (root, *root.parents) if (folder / ".git").exists()), root)
    for finding in findings:
        file = Path(os.path.relpath(root / finding.path, top)).as_posix()
        file = _escape_for_github(file).replace(":", "%3A").replace(",", "%2C")
        where = f"file={file},line={finding.line},title={finding.rule}"
        out.line(f"::{finding.severity} {where}::{_escape_for_github(finding.message)}", wrap=False)


def _escape_for_github(text: str) -> str:
    return printable(text).replace("%", "%25").replace("\n", "%0A")
