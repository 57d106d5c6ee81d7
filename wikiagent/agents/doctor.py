"""Runs `wiki doctor`: finds where the schema, the installed files and this version disagree."""

import filecmp
import os
import shutil
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from wikiagent import __version__, hook_state
from wikiagent.agents import file_edits, pieces, targets
from wikiagent.agents.clients.setup import AgentSetup
from wikiagent.agents.hooks import faults_file
from wikiagent.agents.install import plan_edits
from wikiagent.agents.pieces import PieceKind
from wikiagent.agents.record import install_record, program
from wikiagent.catalog import reading
from wikiagent.command_line import command_line, in_folder, shell_word
from wikiagent.errors import WikiError
from wikiagent.operations.memory.project import scope_here
from wikiagent.sources.outdated import outdated_sources
from wikiagent.text.encoding import decode
from wikiagent.vault import Vault
from wikiagent.vault.access import matrix
from wikiagent.vault.folders import state_folder
from wikiagent.vault.layout import SCHEMA_FILES
from wikiagent.vault.settings import TYPES
from wikiagent.vault.user import installs_file, user_settings

_FAULT_SECONDS = 7 * 86400

Misuses = Callable[[str], list[str]]
"""Finds the `wiki` commands and flags in a text that this version does not have."""


@dataclass(frozen=True)
class Diagnostic:
    """The outcome of one check, with the step that mends a problem."""

    subject: str
    state: Literal["ok", "note", "problem"]
    message: str
    mend: str = ""


@dataclass(frozen=True)
class Diagnosis:
    """The result of `doctor`."""

    version: str
    checks: list[Diagnostic]
    problems: int


def doctor(named: Path | None, misuses: Misuses) -> Diagnosis:
    """Check the installs that apply in this folder, their vaults, and the `named` vault."""
    installs = hook_state.load(installs_file())
    places = [p for p in (*hook_state.upwards(os.getcwd()), hook_state.USER) if p in installs]
    vaults = [installs[place]["vault"] for place in places] + ([str(named)] if named else [])
    checks = []
    if not places:
        checks.append(Diagnostic("install", "problem", "Nothing is installed.", "wiki install"))
    elif named and str(named) != installs[places[0]]["vault"]:
        message = f"Commands here use {named}, and the install here is for {vaults[0]}."
        checks.append(
            Diagnostic("install", "note", message, _install_command("--project", "--vault", named))
        )
    for root in dict.fromkeys(vaults):
        checks += _collect("vault", _check_vault(Path(root), misuses))
    for place in places:
        if os.path.isfile(os.path.join(installs[place]["vault"], "wiki.toml")):
            checks += _collect("install", _check_install(place, installs[place], misuses))
    if vaults and (scope := scope_here(vaults[0], state_folder(vaults[0]))):
        message = f"What is about this project takes --scope {shell_word(scope)}"
        checks.append(Diagnostic("scope", "ok", message))
    checks += _collect("program", _check_program(installs[places[0]]["agents"] if places else []))
    checks += _collect("hooks", _check_hooks())
    checks = list(dict.fromkeys(checks))
    return Diagnosis(__version__, checks, sum(check.state == "problem" for check in checks))


def _collect(subject: str, checks: Iterator[Diagnostic]) -> list[Diagnostic]:
    """Run the checks, and report an error that stops them as one more problem."""
    found: list[Diagnostic] = []
    try:
        found.extend(checks)
    except (WikiError, OSError) as error:
        found.append(Diagnostic(subject, "problem", str(error)))
    return found


def _install_command(*arguments: object) -> str:
    return command_line(["wiki", "install", *map(str, arguments)])


def _check_vault(root: Path, misuses: Misuses) -> Iterator[Diagnostic]:
    if not (root / "wiki.toml").is_file():
        mend = "wiki install --vault DIR, with the place where it is now"
        yield Diagnostic("vault", "problem", f"There is no vault at {root}.", mend)
        return
    vault = Vault(root)
    matrix(vault.settings)
    yield Diagnostic("vault", "ok", str(root))
    yield from list(_check_schema(vault, misuses)) or [
        Diagnostic("schema", "ok", "It fits this version.")
    ]
    yield from _check_readers(vault)


def _check_readers(vault: Vault) -> Iterator[Diagnostic]:
    with reading(vault) as view:
        count = len(outdated_sources(view))
    if count:
        message = (
            f"{count:,} of the sources had an older reader, which may have misread exponents, "
            "struck-out words, boxes, lists or speakers."
        )
        mend = command_line(["wiki", "ingest", "--reread", "--vault", str(vault.root)])
        yield Diagnostic("sources", "note", message, mend)


def _check_schema(vault: Vault, misuses: Misuses) -> Iterator[Diagnostic]:
    """Check the schema against this version's commands and `wiki.toml`.

    It is the user's to tailor, so it is not compared with our template.
    """
    texts = {}
    for name in SCHEMA_FILES:
        if (data := file_edits.read(str(vault.root / name))) is not None:
            texts[name] = pieces.remove("block", decode(data)).replace("\r\n", "\n").strip()
    # One that only points to another has nothing of its own to drift.
    whole = {n: t for n, t in texts.items() if t and not _only_refers_to(t, texts.keys() - {n})}
    for name in ("CLAUDE.md", "AGENTS.md"):
        if name not in texts:
            mend = command_line(["wiki", "init", str(vault.root)])
            yield Diagnostic("schema", "problem", f"{vault.root / name} is missing.", mend)
    if len(set(whole.values())) > 1:
        message = f"{' and '.join(whole)} in {vault.root} differ, so agents get different rules."
        yield Diagnostic("schema", "problem", message, "Copy the right one over the other.")
    own_types = [type for type in vault.settings.types if type not in TYPES]
    for text, name in {text: name for name, text in reversed(whole.items())}.items():
        file = vault.root / name
        for misuse in misuses(text):
            yield Diagnostic("schema", "problem", f"{file} uses {misuse}.", "Edit that line.")
        terms = (vault.layout.raw, vault.layout.pages, *own_types)
        if absent := [term for term in terms if term not in text]:
            message = f"{file} says nothing of {', '.join(absent)}, which wiki.toml has."
            yield Diagnostic("schema", "note", message, "Describe each there.")


def _only_refers_to(text: str, others: set[str]) -> bool:
    return len(text) < 300 and any(name in text for name in others)


def _check_install(place: str, record: dict[str, Any], misuses: Misuses) -> Iterator[Diagnostic]:
    """Report what installing again would change."""
    if place:
        command = _install_command("--project", "--vault", record["vault"])
        again = in_folder(place, command)
    else:
        again = _install_command("--vault", record["vault"])
    vault = Vault(Path(record["vault"]), record["actor"] if record["fixed_actor"] else None)
    now = record | install_record(vault) | {"version": __version__}
    # Hooks obey WIKI_ACTOR too, so with it set the recorded actor does not matter.
    ignored = ("owner", "actor") if os.environ.get("WIKI_ACTOR") else ("owner",)
    checks = [
        Diagnostic(
            "install", "problem", f"It was made with the {name} {record[name]}, not {v}.", again
        )
        for name, v in now.items()
        if v != record[name] and name not in ignored
    ]
    for step in plan_edits(place, now, force=False):
        text = decode(step.before or b"")
        kind: PieceKind = step.manifest_entry["kind"] if step.manifest_entry else "file"
        if step.action == "kept":
            message = f"{step.file} differs from this version's, by your own hand."
            checks.append(Diagnostic("install", "note", message, f"{again} --force"))
            checks += [
                Diagnostic("install", "problem", f"{step.file} uses {misuse}.", "Edit that line.")
                for misuse in misuses(pieces.extract(kind, text) or "")
            ]
        elif step.action != "unchanged":
            states = {"added": "is missing", "removed": "holds what is no longer wanted"}
            state = states.get(step.action, "is out of date")
            checks.append(Diagnostic("install", "problem", f"{step.file} {state}.", again))
    checks += [Diagnostic("agents", *each) for each in targets.obstacles(AgentSetup(place, now))]
    if not any(check.state == "problem" for check in checks):
        where = place or "every project"
        yield Diagnostic("install", "ok", f"{', '.join(record['agents'])}, for {where}")
    yield from checks


def _check_program(agents: list[str]) -> Iterator[Diagnostic]:
    """Check that `wiki` on the PATH is this one."""
    own, found = program(), shutil.which("wiki")
    mend = f"Link {own} into a folder that is early in your PATH, such as ~/.local/bin."
    if found and filecmp.cmp(found, own, shallow=False):
        yield Diagnostic("program", "ok", found)
    elif found:
        yield Diagnostic("program", "problem", f"`wiki` on the PATH is {found}, not {own}.", mend)
    elif set(agents) - {"claude"}:
        yield Diagnostic(
            "program", "problem", "`wiki` is not on the PATH, where agents look.", mend
        )
    else:
        message = "`wiki` is not on your PATH. Claude Code finds it all the same."
        yield Diagnostic("program", "note", message, mend)


def _check_hooks() -> Iterator[Diagnostic]:
    """Report the features that are switched off, and the hooks that failed in the last week."""
    switches = user_settings().table("hooks").only("fallback", "reminder")
    for name in switches:
        if not switches.get(name, True):
            yield Diagnostic("hooks", "note", f"The {name} is switched off.")
    faults = hook_state.load(faults_file(installs_file()))
    since = time.time() - _FAULT_SECONDS
    recent = {event: (when, cause) for event, (when, cause) in faults.items() if when > since}
    for event, (when, cause) in recent.items():
        at = time.strftime("%Y-%m-%d %H:%M", time.gmtime(when))
        mend = "Mend the cause; `wiki install` then clears this."
        yield Diagnostic("hooks", "problem", f"The {event} hook failed at {at} UTC: {cause}", mend)
    if not recent:
        yield Diagnostic("hooks", "ok", "None has failed in the last week.")
