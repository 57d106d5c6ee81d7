"""`wiki lint`, and its views for a terminal and for GitHub Actions."""

from __future__ import annotations

import os
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from wikiagent.cli.options import Option
from wikiagent.cli.run import DryRun, Run
from wikiagent.cli.terminal import Terminal, bold, dim, green, place, plural, red, yellow
from wikiagent.errors import WikiError
from wikiagent.markdown.escape import printable

if TYPE_CHECKING:
    from wikiagent.operations.lint.check import LintReport
    from wikiagent.operations.lint.finding import Finding, Repair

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
    report: LintReport
    repairs: list[Repair] = []
    if fix:
        report = fixed = run.wiki.fix(rules=rules, baseline=not no_baseline, dry_run=dry_run)
        repairs = fixed.repairs
    else:
        report = run.wiki.lint(rules=rules, baseline=not no_baseline, suggest=suggest)
    root, limit = run.wiki.root, None if everything or rules else _SHOWN_PER_RULE

    def show(out: Terminal, report: LintReport) -> None:
        if format == "github":
            _annotate(out, root, report.findings)
        else:
            _print_groups(out, root, repairs, limit, "would repair" if dry_run else "repaired")
            _print_groups(out, root, report.findings, limit)
        _print_summary(out, report)

    return run.finish(report, show, bool(report.errors or (strict and report.warnings)))


def _print_groups(
    out: Terminal, root: Path, items: Sequence[Finding | Repair], limit: int | None, done: str = ""
) -> None:
    groups = defaultdict(list)
    for item in items:
        groups[item.rule].append(item)
    for rule, group in groups.items():
        severity = getattr(group[0], "severity", "")
        count = f"{done} {len(group):,}" if done else plural(len(group), severity)
        out.line(
            bold(rule), "  ", (green if done else red if severity == "error" else yellow)(count)
        )
        # Words that every finding repeats are said once.
        shared = len(group) > 1 and len({item.message for item in group}) == 1
        if shared:
            out.line(group[0].message, indent=2)
        for item in group[:limit]:
            first, *commands = item.message.split("\n")
            out.line(place(root, item.path, item.line), "" if shared else f"  {first}", indent=2)
            for command in [] if shared else commands:
                out.line(dim(command), indent=4, wrap=False)
        if limit and len(group) > limit:
            files = Counter(item.path for item in group)
            where = f" in {plural(len(files), 'file')}" if 1 < len(files) < len(group) else ""
            step = "" if done else f": wiki lint --rule {rule}"
            out.line(dim(f"… {limit} of {len(group):,}{where}{step}"), indent=2)
        out.line()


def _print_summary(out: Terminal, report: LintReport) -> None:
    counts = f"{plural(report.errors, 'error')}, {plural(report.warnings, 'warning')}"
    verdict = (
        (red if report.errors else yellow)(counts) if report.findings else green("no findings")
    )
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
