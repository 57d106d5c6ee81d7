"""Runs `wiki install` and `wiki uninstall`."""

import os
import shutil
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from difflib import unified_diff
from pathlib import Path
from typing import Any

from wikiagent import __version__, hook_state
from wikiagent.agents import file_edits, targets
from wikiagent.agents.clients import claude
from wikiagent.agents.clients.setup import AgentSetup
from wikiagent.agents.file_edits import Action, FileEdit
from wikiagent.agents.hooks import faults_file
from wikiagent.agents.record import install_record, manifest_file
from wikiagent.claims import keys
from wikiagent.errors import Refused, WikiError
from wikiagent.operations.retry import operation
from wikiagent.paths import real_path
from wikiagent.text.encoding import decode
from wikiagent.vault import Vault
from wikiagent.vault.user import installs_file
from wikiagent.write import hook_cache


@dataclass(frozen=True)
class FileChange:
    """What was done to one file."""

    path: str
    action: Action
    """`kept` is a file that the user wrote or edited, and that was left as it is."""


@dataclass(frozen=True)
class Installed:
    """The result of `install` or `uninstall`."""

    vault: str
    project: str | None
    agents: list[str]
    """Those that were installed, or uninstalled."""
    files: list[FileChange]
    dry_run: bool
    diff: str | None
    notices: list[str] = field(default_factory=list)
    """What the changed settings let agents do, and what still stands in their way."""


def install(
    root: Path,
    *,
    project: bool = False,
    agents: Sequence[str] = (),
    actor: str | None = None,
    scope: str | None = None,
    force: bool = False,
    dry_run: bool = False,
    leave_sandbox: Callable[[], bool] | None = None,
    keep_sandbox: bool = False,
) -> Installed:
    """Set agents up to use a vault.

    The agents, actor and scope of an earlier install stay, unless they are given.
    `leave_sandbox` is asked for consent, if `wiki` can only work outside Claude Code's sandbox.
    That consent lasts until `keep_sandbox` takes it back.
    """
    place = _place(project)
    earlier = hook_state.load(installs_file()).get(place, {})
    actor = actor or (earlier["actor"] if earlier.get("fixed_actor") else None)
    vault = Vault(root, actor)
    if not vault.initialised:
        raise WikiError("no-vault", f"{root} is not a vault yet. Run `wiki init` there first.")
    if scope is not None and not project:
        raise WikiError("usage", "--scope names one project's scope, so it needs --project.")
    scope = earlier.get("scope", "") if scope is None else keys.checked(scope, "scope").lower()
    record: dict[str, Any] = install_record(vault) | {
        "agents": _known_agents([*earlier.get("agents", ()), *agents] or ["claude"]),
        "fixed_actor": bool(actor),
        "scope": scope,
        "version": __version__,
    }
    if "claude" in record["agents"] and not keep_sandbox:
        needed = claude.is_sandboxed(place)
        if earlier.get("leave_sandbox") or (needed and leave_sandbox and leave_sandbox()):
            record["leave_sandbox"] = True
    edits = plan_edits(place, record, force=force)
    if not dry_run:
        _apply(place, record, edits)
        os.makedirs(targets.drafts_folder(record), mode=0o700, exist_ok=True)
        Path(faults_file(installs_file())).unlink(missing_ok=True)
        operation(hook_cache.rebuild)(record["vault"], record["actor"], record["state"])
    done = _result(place, record["vault"], record["agents"], edits, dry_run)
    done.notices.extend(edit.notice for edit in edits if edit.notice)
    for obstacle in targets.obstacles(AgentSetup(place, record)):
        if obstacle.state == "problem":
            done.notices.append(f"{obstacle.message} To mend: {obstacle.mend}")
    return done


def uninstall(
    *, project: bool = False, agents: Sequence[str] = (), force: bool = False, dry_run: bool = False
) -> Installed:
    """Take out these agents' files, or all. The vault is not touched, and need not exist."""
    place = _place(project)
    earlier = hook_state.load(installs_file()).get(place)
    if not earlier and not hook_state.load(manifest_file(place)):
        where = f"in {place}" if place else "for this user; a project's install needs --project"
        raise WikiError("not-installed", f"Nothing is installed {where}.")
    earlier = earlier or {"vault": "", "agents": []}
    removed = _known_agents(agents or earlier["agents"])
    staying = [agent for agent in earlier["agents"] if agent not in removed]
    record = earlier | {"agents": staying} if staying else None
    if record and "claude" in removed:
        record.pop("leave_sandbox", None)
    edits = plan_edits(place, record, force=force)
    if not dry_run:
        _apply(place, record, edits)
        serving = (each["vault"] for each in hook_state.load(installs_file()).values())
        if earlier["vault"] and earlier["vault"] not in serving:
            shutil.rmtree(hook_state.hook_file(earlier["state"]), ignore_errors=True)
    return _result(place, earlier["vault"], removed, edits, dry_run)


def plan_edits(place: str, record: dict[str, Any] | None, *, force: bool) -> list[FileEdit]:
    """Return the edits that make the files fit this record. None means that nothing stays."""
    wanted = targets.wanted(AgentSetup(place, record)) if record else {}
    manifest = hook_state.load(manifest_file(place)).get("files", {})
    return file_edits.plan(wanted, manifest, force=force)


def _place(project: bool) -> str:
    """Return the install's key in `installs.json`: the project's folder, or `USER`."""
    here = real_path(os.getcwd())
    if project and here == real_path(Path.home()):
        raise WikiError("usage", "The home folder is not a project. Drop --project.")
    return here if project else hook_state.USER


def _known_agents(agents: Sequence[str]) -> list[str]:
    """Return the agents once each, in the usual order. Refuse an unknown one."""
    for unknown in set(agents) - set(targets.AGENTS):
        raise WikiError("usage", f"{unknown!r} is not an agent. Use {', '.join(targets.AGENTS)}.")
    return [agent for agent in targets.AGENTS if agent in agents]


def _apply(place: str, record: dict[str, Any] | None, edits: list[FileEdit]) -> None:
    """Make all the edits and store the record. After a failure, put the files back."""
    changes = [edit for edit in edits if edit.before != edit.after]
    manifest = hook_state.load(manifest_file(place))
    parents = {str(p) for edit in changes for p in Path(edit.file).parents if not p.exists()}
    folders = sorted(parents.union(manifest.get("folders", ())), reverse=True)
    files = {edit.file: edit.manifest_entry for edit in edits if edit.manifest_entry}
    done: list[FileEdit] = []
    try:
        for edit in changes:
            if file_edits.read(edit.file) != edit.before:
                raise Refused("changed", f"{edit.file} was edited meanwhile. Try again.")
            _write(Path(edit.file), edit.after)
            done.append(edit)
        hook_state.store(manifest_file(place), {"files": files, "folders": folders})
        installs = {k: v for k, v in hook_state.load(installs_file()).items() if k != place}
        hook_state.store(installs_file(), installs | ({place: record} if record else {}))
    except BaseException:
        for edit in done:
            _write(Path(edit.file), edit.before)
        raise
    finally:
        for folder in folders:
            with suppress(OSError):
                os.rmdir(folder)
    if not files:
        os.unlink(manifest_file(place))


def _write(file: Path, data: bytes | None) -> None:
    """Replace a file in one step, keeping its mode, or delete it if `data` is None."""
    if data is None:
        file.unlink()
        return
    if file.exists() and not os.access(file, os.W_OK):
        raise WikiError("read-only", f"{file} is read-only, so nothing was changed.")
    file.parent.mkdir(parents=True, exist_ok=True)
    staged = file.with_name(f".{file.name}.{os.getpid()}.tmp")
    try:
        staged.touch()
        if file.exists():
            shutil.copymode(file, staged)
        staged.write_bytes(data)
        staged.replace(file)
    finally:
        staged.unlink(missing_ok=True)


def _result(
    place: str, vault: str, agents: list[str], edits: list[FileEdit], dry: bool
) -> Installed:
    files = [FileChange(edit.file, edit.action) for edit in edits]
    diff = "\n".join(line for edit in edits for line in _diff(edit)) if dry else None
    return Installed(vault, place or None, agents, files, dry, diff)


def _diff(edit: FileEdit) -> list[str]:
    old, new = (decode(side).splitlines() if side else [] for side in (edit.before, edit.after))
    # No context: the lines around ours may hold the user's keys.
    return list(unified_diff(old, new, edit.file, edit.file, n=0, lineterm=""))
