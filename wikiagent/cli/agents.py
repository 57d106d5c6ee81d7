"""`install`, `uninstall`, `doctor`, `hook` and `mcp`."""

from __future__ import annotations

import sys
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Annotated

from wikiagent.cli.options import Argument, Option
from wikiagent.cli.run import DryRun, Run, confirm
from wikiagent.cli.terminal import Terminal, bold, dim, green, plural, red, yellow
from wikiagent.errors import Refused, WikiError

if TYPE_CHECKING:
    from wikiagent.agents.doctor import Diagnosis
    from wikiagent.agents.install import Installed

_Project = Annotated[bool, Option("--project", help="For this folder only, not for the user.")]
_Agents = Annotated[
    list[str] | None,
    Option(
        "--agent", metavar="NAME", help="claude, codex, gemini, cursor or opencode. Repeatable."
    ),
]
_Force = Annotated[bool, Option("--force", help="Do not spare what you have edited.")]
_Yes = Annotated[bool, Option("--yes", "-y", help="Do not ask first on a terminal.")]
_PLANNED = {"added": "add", "updated": "update", "removed": "remove", "kept": "keep"}


def install(
    run: Run,
    project: _Project = False,
    agent: _Agents = None,
    scope: Annotated[
        str | None, Option(metavar="PATH", help="With --project: its scope in the wiki.")
    ] = None,
    force: _Force = False,
    yes: _Yes = False,
    dry_run: DryRun = False,
) -> None:
    """Give an agent the wiki: commands, instructions, permissions and hooks.

    For Claude Code unless --agent says otherwise. It merges into your files and is safe to
    repeat. With --actor, the agent always acts under that name.

    Example:
      wiki install --vault ~/wiki
      wiki install --project --agent codex --dry-run
    """
    from wikiagent.agents.install import install

    options = partial(install, run.wiki.root, actor=run.actor, scope=scope)
    action = partial(options, project=project, agents=_names(agent), force=force)
    run.finish(_confirmed(run, action, yes, dry_run), _installed)


def uninstall(
    run: Run,
    project: _Project = False,
    agent: _Agents = None,
    force: _Force = False,
    yes: _Yes = False,
    dry_run: DryRun = False,
) -> None:
    """Take out what `install` added, and restore what was there. The vault stays.

    Example:
      wiki uninstall --agent codex
    """
    from wikiagent.agents.install import uninstall

    action = partial(uninstall, project=project, agents=_names(agent), force=force)
    run.finish(_confirmed(run, action, yes, dry_run), _uninstalled)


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
    run.finish(found, _diagnosis, attention=bool(found.problems))


def hook(
    run: Run,
    event: Annotated[
        str, Argument(metavar="EVENT", help="start, prompt, guard, edited, stop, end or digest.")
    ],
) -> None:
    """Answer one of Claude Code's hooks, which `install` sets up.

    Each reads the client's JSON on standard input, and always exits 0. `digest` reads nothing,
    and prints what an agent is told of this project.

    Example:
      wiki hook digest
    """
    from wikiagent.agents.hooks import run_hook

    common = {"--vault": run.vault, "--actor": run.actor}
    options = [f"{name}={value}" for name, value in common.items() if value]
    run_hook([event, *options, *["--json"] * run.as_json])


def mcp(run: Run) -> None:
    """Serve the vault to an MCP client, over standard input and output.

    The vault and the actor are fixed when it starts.

    Example:
      claude mcp add --scope user wiki -- wiki mcp --vault ~/wiki
    """
    from importlib.util import find_spec

    from wikiagent.errors import missing_extra

    if not find_spec("mcp"):
        raise missing_extra("mcp", "The MCP server")
    from wikiagent.agents.mcp import server

    server(run.wiki.root, run.actor).run()


def _names(agents: list[str] | None) -> list[str]:
    return [name.strip().lower() for each in agents or () for name in each.split(",")]


def _confirmed(run: Run, action: Callable[..., Installed], yes: bool, dry_run: bool) -> Installed:
    if not (yes or dry_run or run.as_json) and sys.stdin.isatty() and sys.stdout.isatty():
        planned = action(dry_run=True)
        if any(file.action not in ("unchanged", "kept") for file in planned.files):
            _files(Terminal(sys.stdout), planned)
            if not confirm("Go ahead?"):
                raise Refused("declined", "Nothing was changed.")
    return action(dry_run=dry_run)


def _files(out: Terminal, done: Installed) -> None:
    files = [file for file in done.files if file.action != "unchanged"]
    words = _PLANNED if done.dry_run else {}
    out.table([(words.get(file.action, file.action), file.path) for file in files], 2)
    if any(file.action == "kept" for file in files):
        out.line(yellow("What you wrote or edited is kept. "), "--force does not spare it.")


def _installed(out: Terminal, done: Installed) -> None:
    _files(out, done)
    if done.dry_run:
        return
    same = all(file.action in ("unchanged", "kept") for file in done.files)
    out.line(
        "Already installed" if same else "Installed",
        f" for {', '.join(done.agents)} in {done.project or 'every project'}, ",
        f"with the vault {done.vault}",
    )
    if not same:
        out.line("It takes effect in the next conversation. Check it with ", bold("wiki doctor"))
        if not done.project:
            out.line("In a project's folder, that also gives the project's --scope.")


def _uninstalled(out: Terminal, done: Installed) -> None:
    _files(out, done)
    if not done.dry_run:
        out.line("Uninstalled. The vault was not touched.")


def _diagnosis(out: Terminal, found: Diagnosis) -> None:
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
