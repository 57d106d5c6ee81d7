"""Brings a folder in line with an export. A manifest there says which files are ours to touch."""

import json
import os
import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from wikiagent import windows
from wikiagent.errors import Refused, WikiError
from wikiagent.paths import folded
from wikiagent.vault import disk


class Manifest(NamedTuple):
    """What an export was asked for, and which files it wrote."""

    title: str
    scope: str
    include: list[str]
    files: dict[str, str]
    """Each file that was written, with its hash."""


class FolderChanges(NamedTuple):
    files: int
    added: list[str]
    changed: list[str]
    removed: list[str]
    left: list[str]

    @property
    def differs(self) -> bool:
        return bool(self.added or self.changed or self.removed or self.left)


def read_manifest(out: Path, format: str) -> Manifest | None:
    file = _manifest_file(out, format)
    try:
        manifest = Manifest(**json.loads(file.read_bytes()))
        for path in manifest.files.keys():  # noqa: SIM118 (it fails for a list)
            disk.check_target(out, path)
        "".join([manifest.title, manifest.scope, *manifest.include])
    except FileNotFoundError:
        return None
    except (ValueError, TypeError, AttributeError, RecursionError, WikiError):
        raise WikiError(
            "bad-manifest",
            f"{file} is damaged, so it is not known which files there are the export's. "
            "Export to a new folder.",
        ) from None
    return manifest


def publish(
    out: Path, format: str, manifest: Manifest, files: Iterable[tuple[str, bytes]], *, write: bool
) -> FolderChanges:
    """Compares the folder with `files` and, with `write`, updates it. Returns the difference.

    `manifest.files` is what an earlier export wrote. Nothing changes until all is known.
    """
    old, new = manifest.files, {}
    old_by_folded = {folded(path): sha for path, sha in old.items()}
    added: list[str] = []
    changed: list[str] = []
    with TemporaryDirectory(prefix="wiki-export-") as staging:
        staged: dict[str, Path] = {}
        for path, data in files:
            # Those of an earlier export were checked when its manifest was read.
            if path not in old:
                disk.check_target(out, path)
            new[path] = disk.digest(data) or ""
            found = _digest(disk.file(out, path))
            # Where case does not count, a file that is to be renamed is found under its new name.
            if path not in old and found == old_by_folded.get(folded(path)):
                found = None
            if found == new[path]:
                continue
            if write and found and path not in old:
                raise Refused(
                    "not-ours",
                    f"{out / path} is in the way, and this export did not write it. "
                    "Move it, or export to another folder.",
                )
            (changed if found else added).append(path)
            if write:
                staged[path] = Path(staging, str(len(staged)))
                staged[path].write_bytes(data)
        stale = {
            path: sha for path in old.keys() - new.keys() if (sha := _digest(disk.file(out, path)))
        }
        removed = sorted(path for path in stale if stale[path] == old[path])
        left = sorted(stale.keys() - removed)
        if write:
            # First, so that the files of an export that was stopped are still known to be ours.
            _save(out, format, manifest._replace(files=old | new))
            for path in removed:
                _remove(out, path)
            for path, file in staged.items():
                disk.file(out, path).parent.mkdir(parents=True, exist_ok=True)
                shutil.move(file, disk.file(out, path))
            _save(out, format, manifest._replace(files={p: old[p] for p in left} | new))
    return FolderChanges(len(new), sorted(added), sorted(changed), removed, left)


def _manifest_file(out: Path, format: str) -> Path:
    return out / f".wiki-export-{format}.json"


def _digest(file: Path) -> str | None:
    if file.is_file():
        return disk.digest_file(file)
    return "not a file" if os.path.lexists(file) else None


def _save(out: Path, format: str, manifest: Manifest) -> None:
    out.mkdir(parents=True, exist_ok=True)
    file = _manifest_file(out, format)
    spare = file.with_suffix(f".{os.urandom(4).hex()}")
    spare.write_bytes(json.dumps(manifest._asdict(), indent=0, sort_keys=True).encode() + b"\n")
    windows.replace(spare, file)


def _remove(out: Path, path: str) -> None:
    disk.file(out, path).unlink()
    # A folder's name may be as telling as a page's.
    with suppress(OSError):
        for folder in Path(path).parents[:-1]:
            disk.file(out, folder.as_posix()).rmdir()
