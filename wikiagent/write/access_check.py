"""Checks a change against the access matrix, and tells an operation beforehand what it may do."""

from collections import Counter
from collections.abc import Container
from pathlib import Path

from wikiagent.catalog.change import Change
from wikiagent.catalog.view import View
from wikiagent.errors import Refused
from wikiagent.paths import real_path
from wikiagent.text.encoding import decode
from wikiagent.vault import Vault, access, disk
from wikiagent.vault.access import Level, Rights, Subject
from wikiagent.vault.layout import HANDOFFS, SCHEMA_FILES
from wikiagent.vault.settings import SETTINGS_FILE

_SETUP = (SETTINGS_FILE, *(name.lower() for name in SCHEMA_FILES))
_ASK = f"Ask whoever keeps [access] in {SETTINGS_FILE}."


def level(view: View, path: str, type: str = "", scope: str = "") -> Level:
    """Return what the actor may do to a file. `type` and `scope` describe one not yet created."""
    rights = access.rights(view.settings, view.vault.actor)
    if view.hides(path):
        return Level.NONE
    if rights is None:
        return Level.WRITE
    if _is_setup(path):
        return Level.WRITE if rights.unrestricted else Level.READ
    from wikiagent.catalog.visibility import subject_of

    page = view.whole.page(path)
    type = type or view.settings.type_at(path)
    granted = rights.level(subject_of(page) if page else Subject(path, type, scope))
    return max(granted, Level.READ) if view.exists(path) else granted


def require_readable(view: View, file: Path, *, in_full: bool = False) -> None:
    """Refuse an input file, such as a source, that is one of the vault's hidden files.

    With `in_full`, also a page of which some lines are withheld.
    """
    real, root = Path(real_path(file)), view.vault.root
    if not view.restricted or not real.is_relative_to(root):
        return
    path = real.relative_to(root).as_posix()
    # What the catalog does not list, such as git's objects, may hold anything.
    if not (view.exists(path) or real.is_dir()) or (in_full and path in view.redacted_paths):
        raise Refused("denied", f"{view.vault.actor} may not read that file. {_ASK}")


def check(change: Change, allowed: Container[str] = ()) -> None:
    """Refuse the change unless the actor may make every edit in it, but for those `allowed`."""
    rights = access.rights(change.settings, change.vault.actor)
    if rights is None:
        return
    if not rights.reads:
        raise _denied(change.vault)
    levels = {
        path: _level(change, rights, path)
        for path in change.edits
        if change.layout.kind(path) not in ("index", "log", "mirror")
        and not _is_new_gitignore(change, path)
        and path not in allowed
    }
    evidence = _evidence_files(change, rights, levels)
    for path, granted in levels.items():
        if change.hides(path) or _loses_withheld(change, path):
            raise _denied(change.vault)
        if path in evidence or granted == Level.WRITE:
            continue
        if granted < Level.PROPOSE or not _is_proposal(change, path):
            raise _denied(change.vault, path, granted)


def was_unshared(change: Change, path: str) -> bool:
    """Return whether a page was private or restricted before this change."""
    before = change.edits[path].before
    if not before or change.layout.kind(path) != "page":
        return False
    subject, private = _parsed(change, path, before)
    return private or any(r.reads and not r.level(subject) for r in access.matrix(change.settings))


def _denied(vault: Vault, path: str = "", granted: Level = Level.NONE) -> Refused:
    if granted == Level.PROPOSE:
        how = "Propose it with `wiki claim --proposed`, for someone else to accept."
        return Refused("denied", f"{vault.actor} may only propose changes to {path}. {how}")
    what = f"write {path}" if path else "make this change"
    return Refused("denied", f"{vault.actor} may not {what}. {_ASK}")


def _is_setup(path: str) -> bool:
    """Return whether this is the settings, or a file that instructs git, Obsidian or an agent."""
    return path.lower() in _SETUP or path.startswith(".")


def _is_new_gitignore(change: Change, path: str) -> bool:
    """Return whether this is a new `.gitignore` that keeps handoffs or memory out of git."""
    paths = (f"{folder}/.gitignore" for folder in (HANDOFFS, access.memory_folder(change.layout)))
    return path in paths and change.edits[path].before is None


def _level(change: Change, rights: Rights, path: str) -> Level:
    """Return the lower of a file's levels before and after, so no page is moved out of reach."""
    if _is_setup(path):
        return Level.WRITE if rights.unrestricted else Level.READ
    if change.layout.kind(path) != "page":
        return rights.level(Subject(path))
    sides = (data for data in change.edits[path] if data is not None)
    return min(rights.level(_parsed(change, path, data)[0]) for data in sides)


def _parsed(change: Change, path: str, data: bytes) -> tuple[Subject, bool]:
    """Return what rules see of a page with this content, and whether it is private."""
    from wikiagent.catalog.parse import parse

    fields = parse(change.settings, path, data, disk.UNSETTLED, None).fields
    assert fields
    return Subject(path, fields.type, fields.scope, bool(fields.error)), bool(fields.privacy)


def _is_proposal(change: Change, path: str) -> bool:
    proposed = change.view.whole.meta(path).get("proposed") == "true"
    return proposed and change.edits[path].before is None


def _evidence_files(change: Change, rights: Rights, levels: dict[str, Level]) -> set[str]:
    """Return the files allowed along with a page: a claim's new source, and a source's files."""
    from wikiagent.catalog.sources import source_at, source_with

    view, evidence = change.view.whole, set()
    pages = [path for path in levels if change.layout.kind(path) == "page"]
    for path in (path for path in pages if levels[path] >= Level.PROPOSE):
        sha = view.meta(path).get("source_sha256")
        quoted = source_with(view, sha) if isinstance(sha, str) else None
        if quoted and quoted.page in levels and change.edits[quoted.page].before is None:
            evidence.add(quoted.page)
        if source := quoted or source_at(view, path):
            evidence.update(file for v in source.versions for file in (v.raw, v.text))
        elif isinstance(sha, str):
            evidence.add(change.layout.text_path(sha))
            evidence.update(p for p in levels if disk.digest(change.edits[p].after) == sha)
    # Text is named by its hash, so a page that this actor deletes says which text goes with it.
    gone = b"".join(change.edits[p].before or b"" for p in pages if levels[p] == Level.WRITE)
    for path in levels.keys() - pages:
        before, after = change.edits[path]
        sha = Path(path).stem if "/.text/" in path else disk.digest(before)
        if after is None and sha and sha.encode() in gone:
            evidence.add(path)
    return {path for path in evidence if rights.ceiling(Subject(path)) >= Level.PROPOSE}


def _loses_withheld(change: Change, path: str) -> bool:
    """Return whether the edit drops or alters a line that the actor was not shown."""
    before, after = change.edits[path]
    if not (change.restricted and before) or change.layout.kind(path) != "page":
        return False
    return bool(_withheld_lines(change, path, before) - _withheld_lines(change, path, after))


def _withheld_lines(change: Change, path: str, data: bytes | None) -> Counter[str]:
    from wikiagent.catalog.redact import Redactor

    text = decode(data) if data else ""
    shown = Redactor(change.view).text(path, text)
    pairs = zip(text.split("\n"), shown.split("\n"), strict=True)
    return Counter(line.strip() for line, seen in pairs if line.strip() and line != seen)
