"""The `doctor` command."""

from __future__ import annotations

from typing import TYPE_CHECKING

from wikiagent.cli.run import Run
from wikiagent.cli.terminal import Terminal, bold, dim, green, plural, red, yellow
from wikiagent.errors import WikiError

if TYPE_CHECKING:
    from wikiagent.agents.doctor import Diagnosis


def doctor(run: Run) -> None:
    """Check the installed files, the vault's schema and the hooks, and say what to mend.

    Example:
      wiki doctor
    """
    from wikiagent.agents.doctor import doctor
    from wikiagent.cli.usage import misuses

    try:
        root = run.wiki.root if run.vault or (run.wiki.root / "wiki.toml").exists() else None
    except WikiError:
        if run.vault:
            raise
        root = None
    found = doctor(root, misuses)
    run.finish(found, _print_diagnosis, attention=bool(found.problems))


def _print_diagnosis(out: Terminal, found: Diagnosis) -> None:
    colours = {"ok": green, "note": yellow, "problem": red}
    for at, check in enumerate(found.checks, 1):
        out.line(colours[check.state](f"{check.state:8}"), dim(f"{check.subject:9}"), check.message)
        # One remedy often serves several lines.
        if check.mend and check.mend not in (later.mend for later in found.checks[at : at + 1]):
            lead = "To mend: " if check.state == "problem" else "If you wish: "
            out.line(lead, bold(check.mend), indent=17, wrap=False)
    out.line()
    out.line(
        f"wiki {found.version}: ",
        plural(found.problems, "problem") if found.problems else "no problems",
    )
