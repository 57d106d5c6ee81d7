"""The `prove` command."""

from __future__ import annotations

from typing import TYPE_CHECKING

from wikiagent.cli.run import Run
from wikiagent.cli.terminal import Terminal, bold, dim, green, plural, red

if TYPE_CHECKING:
    from wikiagent.prove import Proof


def prove(run: Run) -> None:
    """Check the promise about decisions and conflicts, in a throw-away vault.

    Example:
      wiki prove --json
    """
    from wikiagent.prove import prove

    proof = prove()
    run.finish(proof, _print_proof, not proof.passed)


def _print_proof(out: Terminal, done: Proof) -> None:
    for case in done.cases:
        out.line(green("ok    ") if case.passed else red("FAIL  "), case.title)
        for check in case.checks:
            if not check.passed:
                seen = f"{check.name}: expected {check.expected!r}, observed {check.observed!r}"
                out.line(red(seen), indent=6)
        for line in case.story:
            out.line(dim(line), indent=6)
    checks = [check for case in done.cases for check in case.checks]
    failed = sum(not check.passed for check in checks)
    total = f"{plural(len(checks), 'check')} in {plural(len(done.cases), 'case')}"
    out.line()
    out.line(red(f"{failed} of {total} failed.") if failed else bold(f"All {total} passed."))
