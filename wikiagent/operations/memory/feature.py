"""`wrap --feature`: a feature's what, why and commits, in the project's own repository."""

import re
from dataclasses import replace
from datetime import UTC, datetime
from difflib import unified_diff
from pathlib import Path
from typing import NamedTuple

from wikiagent.errors import WikiError
from wikiagent.markdown import sections
from wikiagent.markdown.escape import inline
from wikiagent.operations.memory import repository
from wikiagent.operations.memory.project import Project
from wikiagent.text.encoding import decode, encode_like
from wikiagent.vault import Vault, disk
from wikiagent.vault.names import legal_name
from wikiagent.write import land, writing
from wikiagent.write.result import Written

FOLDER = "docs/features"


class Feature(NamedTuple):
    name: str
    file: Path
    before: bytes
    after: bytes


def prepare(project: Project, name: str, note: str) -> Feature:
    """Return the feature's file before and after a dated section is added. Nothing is written."""
    if not project.repository:
        raise WikiError(
            "no-repository", f"{project.folder} is not in a git repository. Drop --feature."
        )
    if not re.search(r"\w", name) or re.search(r"[/\\]", name):
        raise WikiError("usage", f"{name!r} is not a feature's name. Use one like rate-limits.")
    root, path = Path(project.repository), f"{FOLDER}/{legal_name(name.removesuffix('.md'))}.md"
    disk.check_target(root, path)
    before = disk.read(root, path) or b""
    old = decode(before) or f"# {inline(name)}\n"
    account = _what_and_why(note)
    parts = [] if account in old.replace("\r\n", "\n") else [account]
    if new := [c for c in repository.commits(project.repository) if c.split()[0] not in old]:
        parts.append("### Commits\n\n" + "\n".join(f"- {inline(commit)}" for commit in new))
    today = datetime.now(UTC).date().isoformat()
    text = sections.append(old, None, "\n\n".join([f"## {today}", *parts])) if parts else old
    return Feature(name, root / path, before, encode_like(text, before))


def record(vault: Vault, project: Project, feature: Feature, wrapped: Written) -> Written:
    """Write the feature's file, with a log entry of its own, since the handoff's is private."""
    if feature.before == feature.after:
        return wrapped
    if wrapped.dry_run:
        old, new = (decode(side).split("\n") for side in (feature.before, feature.after))
        diff = unified_diff(old, new, str(feature.file), str(feature.file), lineterm="")
        return replace(wrapped, diff="\n".join([wrapped.diff or "", *diff]))
    with writing(vault) as change:
        feature.file.parent.mkdir(parents=True, exist_ok=True)
        disk.replace(feature.file, feature.after)
        title = f"{feature.name} in {project.scope or 'this vault'}"
        facts = {"scope": project.scope}
        logged = land(change, "feature", title, facts=facts, always=True, undoable=False)
    return wrapped if wrapped.op else logged


def _what_and_why(note: str) -> str:
    """Return the note's What and Why sections, or else all of it, with headings from level 3."""
    found = sections.sections(note)
    lines = note.split("\n")
    shift = 3 - min((section.level for section in found), default=3)
    for section in found:
        if (line := lines[section.line - 1]).startswith("#"):
            lines[section.line - 1] = "#" * min(6, section.level + shift) + line.lstrip("#")
    note = "\n".join(lines)
    told = [s for s in sections.sections(note) if s.title.lower().rstrip(":?") in ("what", "why")]
    return "\n\n".join(note[s.start : s.end].strip() for s in told) or note
