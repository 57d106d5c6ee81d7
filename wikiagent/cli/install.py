"""The `install` and `uninstall` commands."""

from __future__ import annotations

import sys
from collections.abc import Callable
from functools import cache, partial
from typing import TYPE_CHECKING, Annotated

from wikiagent.cli.options import Option
from wikiagent.cli.run import DryRun, Run, confirm
from wikiagent.cli.terminal import Terminal, bold, yellow
from wikiagent.errors import Refused

if TYPE_CHECKING:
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
    keep_sandbox: Annotated[
        bool, Option("--keep-sandbox", help="Never take wiki out of Claude Code's sandbox.")
    ] = False,
) -> None:
    """Give an agent the wiki: commands, instructions, permissions and hooks.

    For Claude Code unless --agent says otherwise. It merges into your files and is safe to
    repeat. With --actor, the agent always acts under that name.

    If Claude Code's sandbox is on, wiki must run outside it. That needs your yes, on a terminal
    or with --yes.

    Example:
      wiki install --vault ~/wiki
      wiki install --project --agent codex --dry-run
    """
    from wikiagent.agents.clients.claude import SANDBOX_CHANGE
    from wikiagent.agents.install import install

    @cache
    def leave_sandbox() -> bool:
        if not _can_ask(run, yes, dry_run):
            return yes
        Terminal(sys.stdout).line("In Claude Code's sandbox, wiki cannot write. ", SANDBOX_CHANGE)
        return confirm("Add that?")

    sandbox = partial(install, leave_sandbox=leave_sandbox, keep_sandbox=keep_sandbox)
    options = partial(sandbox, run.wiki.root, actor=run.actor, scope=scope)
    action = partial(options, project=project, agents=_agent_names(agent), force=force)
    run.finish(_confirm_and_run(run, action, yes, dry_run), _print_installed)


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

    action = partial(uninstall, project=project, agents=_agent_names(agent), force=force)
    run.finish(_confirm_and_run(run, action, yes, dry_run), _print_uninstalled)


def _agent_names(agents: list[str] | None) -> list[str]:
    return [name.strip().lower() for each in agents or () for name in each.split(",")]


def _can_ask(run: Run, yes: bool, dry_run: bool) -> bool:
    return not (yes or dry_run) and run.dialogue is not None


def _confirm_and_run(
    run: Run, action: Callable[..., Installed], yes: bool, dry_run: bool
) -> Installed:
    if _can_ask(run, yes, dry_run):
        planned = action(dry_run=True)
        if any(file.action not in ("unchanged", "kept") for file in planned.files):
            _print_files(Terminal(sys.stdout), planned)
            if not confirm("Go ahead?"):
                raise Refused("declined", "Nothing was changed.")
    return action(dry_run=dry_run)


def _print_files(out: Terminal, done: Installed) -> None:
    files = [file for file in done.files if file.action != "unchanged"]
    words = _PLANNED if done.dry_run else {}
    out.table([(words.get(file.action, file.action), file.path) for file in files], 2)
    if any(file.action == "kept" for file in files):
        out.line(yellow("What you wrote or edited is kept. "), "--force does not spare it.")
    for notice in done.notices:
        out.line(yellow("Note: "), notice, wrap=False)


def _print_installed(out: Terminal, done: Installed) -> None:
    _print_files(out, done)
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


def _print_uninstalled(out: Terminal, done: Installed) -> None:
    _print_files(out, done)
    if not done.dry_run:
        out.line("Uninstalled. The vault was not touched.")
