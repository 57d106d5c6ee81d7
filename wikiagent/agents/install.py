"""`install` and `uninstall`."""

import os
import shutil
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from difflib import unified_diff
from pathlib import Path
from typing import Any

from wikiagent import __version__, hook_state
from wikiagent.agents import file_edits, targets
from wikiagent.agents.file_edits import Action, FileEdit
from wikiagent.agents.hooks import faults_file
from wikiagent.agents.record import install_record, manifest_file
from wikiagent.claims import keys
from wikiagent.errors import Refused, WikiError
from wikiagent.operations.retry import operation
from wikiagent.text.encoding import decode
from wikiagent.vault import Vault
from wikiagent.vault.user import installs_file
from wikiagent.write import hook_cache


@dataclass(frozen=True)
class FileChange:
    path: str
    action: Action
    """`kept` is a file that the user wrote or edited, and that was left as it is."""


@dataclass(frozen=True)
class Installed:
    vault: str
    project: str | None
    agents: list[str]
    """Those that were installed, or uninstalled."""
    files: list[FileChange]
    dry_run: bool
    diff: str | None


def install(
    root: Path,
    *,
    project: bool = False,
    agents: Sequence[str] = (),
    actor: str | None = None,
    scope: str | None = None,
    force: bool = False,
    dry_run: bool = False,
) -> Installed:
    """Adds to what an earlier install did, whose agents, actor and scope stay unless given."""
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
        "agents": _ordered([*earlier.get("agents", ()), *agents] or ["claude"]),
        "fixed_actor": bool(actor),
        "scope": scope,
        "version": __version__,
    }
    steps = planned(place, record, force=force)
    if not dry_run:
        _land(place, record, steps)
        os.makedirs(targets.drafts_folder(record), mode=0o700, exist_ok=True)
        Path(faults_file(installs_file())).unlink(missing_ok=True)
        operation(hook_cache.rebuild)(record["vault"], record["actor"], record["state"])
    return _result(place, record["vault"], record["agents"], steps, dry_run)


def uninstall(
    *, project: bool = False, agents: Sequence[str] = (), force: bool = False, dry_run: bool = False
) -> Installed:
    """Takes out these agents, or all. The vault is not touched, and need not exist."""
    place = _place(project)
    earlier = hook_state.load(installs_file()).get(place)
    if not earlier and not hook_state.load(manifest_file(place)):
        where = f"in {place}" if place else "for this user; a project's install needs --project"
        raise WikiError("not-installed", f"Nothing is installed {where}.")
    earlier = earlier or {"vault": "", "agents": []}
    going = _ordered(agents or earlier["agents"])
    staying = [agent for agent in earlier["agents"] if agent not in going]
    record = earlier | {"agents": staying} if staying else None
    steps = planned(place, record, force=force)
    if not dry_run:
        _land(place, record, steps)
        serving = (each["vault"] for each in hook_state.load(installs_file()).values())
        if earlier["vault"] and earlier["vault"] not in serving:
            shutil.rmtree(hook_state.hook_file(earlier["state"]), ignore_errors=True)
    return _result(place, earlier["vault"], going, steps, dry_run)


def planned(place: str, record: dict[str, Any] | None, *, force: bool) -> list[FileEdit]:
    wanted = targets.wanted(place, record, Vault(Path(record["vault"])).layout) if record else {}
    manifest = hook_state.load(manifest_file(place)).get("files", {})
    return file_edits.steps(wanted, manifest, force=force)


def _place(project: bool) -> str:
    here = os.path.realpath(os.getcwd())
    if project and here == os.path.realpath(Path.home()):
        raise WikiError("usage", "The home folder is not a project. Drop --project.")
    return here if project else hook_state.USER


def _ordered(agents: Sequence[str]) -> list[str]:
    for unknown in set(agents) - set(targets.AGENTS):
        raise WikiError("usage", f"{unknown!r} is not an agent. Use {', '.join(targets.AGENTS)}.")
    return [agent for agent in targets.AGENTS if agent in agents]


def _land(place: str, record: dict[str, Any] | None, steps: list[FileEdit]) -> None:
    """All of the steps or, after a failure, none."""
    changes = [step for step in steps if step.before != step.after]
    manifest = hook_state.load(manifest_file(place))
    parents = {str(p) for step in changes for p in Path(step.file).parents if not p.exists()}
    folders = sorted(parents.union(manifest.get("folders", ())), reverse=True)
    files = {step.file: step.noted for step in steps if step.noted}
    done: list[FileEdit] = []
    try:
        for step in changes:
            if file_edits.read(step.file) != step.before:
                raise Refused("changed", f"{step.file} was edited meanwhile. Try again.")
            _write(Path(step.file), step.after)
            done.append(step)
        hook_state.store(manifest_file(place), {"files": files, "folders": folders})
        installs = {k: v for k, v in hook_state.load(installs_file()).items() if k != place}
        hook_state.store(installs_file(), installs | ({place: record} if record else {}))
    except BaseException:
        for step in done:
            _write(Path(step.file), step.before)
        raise
    finally:
        for folder in folders:
            with suppress(OSError):
                os.rmdir(folder)
    if not files:
        os.unlink(manifest_file(place))


def _write(file: Path, data: bytes | None) -> None:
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
    place: str, vault: str, agents: list[str], steps: list[FileEdit], dry: bool
) -> Installed:
    files = [FileChange(step.file, step.action) for step in steps]
    diff = "\n".join(line for step in steps for line in _diff(step)) if dry else None
    return Installed(vault, place or None, agents, files, dry, diff)


def _diff(step: FileEdit) -> list[str]:
    old, new = (decode(side).splitlines() if side else [] for side in (step.before, step.after))
    # No context: the lines around ours may hold the user's keys.
    return list(unified_diff(old, new, step.file, step.file, n=0, lineterm=""))
