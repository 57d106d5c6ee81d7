"""The only code that writes into a vault. A set of edits lands whole or not at all.

Everything is staged and flushed first, with a journal each way. Putting the forward journal in
place commits. A failure after that swaps in the backward journal, which needs no free space.
After a crash, the next writer finishes whichever journal it finds.
"""

import errno
import json
import os
import shutil
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from wikiagent.errors import Refused, WikiError
from wikiagent.vault import disk, journal, lock
from wikiagent.vault.edit import Edit, changed_meanwhile
from wikiagent.vault.journal import FOLDER, HEAD, JOURNAL, STAGED, Step
from wikiagent.vault.names import folded
from wikiagent.windows import replace, retry_if_busy

LOCK_SECONDS = 60.0


@contextmanager
def locked(root: Path, wait: float | None = None) -> Iterator[None]:
    """Hold the writers' lock, after finishing any transaction that a crash interrupted."""
    if wait is None:
        wait = _lock_seconds()
    folder = root / FOLDER
    if folder.is_symlink() or (root / STAGED).is_symlink():
        raise WikiError("outside-vault", f"{folder} holds a symbolic link. Delete the folder.")
    folder.mkdir(parents=True, exist_ok=True)
    with ExitStack() as held:
        if not lock.acquire(folder / "lock", wait, held):
            raise Refused(
                "locked",
                f"Another wiki command has been writing to {root} for over {wait:g} seconds. "
                "Try again when it has finished.",
            )
        if not os.path.lexists(folder / ".gitignore"):
            (folder / ".gitignore").write_bytes(b"*\n")
        _recover(root)
        yield


def transact(
    root: Path, edits: Mapping[str, Edit], *, log: str, head: bytes, folders: Iterable[str] = ()
) -> None:
    """Write all of `edits` or none. The caller holds the lock.

    The file `log` goes last, as an append where it can.
    """
    # Deletions go first only for a rename by letter case, which some systems see as one file.
    created = {folded(path) for path, edit in edits.items() if edit.before is None}
    order = sorted(
        edits,
        key=lambda p: (p == log, edits[p].after is None and (-1 if folded(p) in created else 1)),
    )
    staged = root / STAGED
    made: list[Path] = []
    try:
        steps = _stage(root, {path: edits[path] for path in order}, log, head)
        parents = (path.rpartition("/")[0] for path in order if edits[path].after is not None)
        for folder in {*folders, *parents}:
            _make_folder(disk.file(root, folder), made)
        replace(staged / "forward", root / JOURNAL)
        _flush([root / FOLDER])
        for step in steps:
            if not step.append:
                _apply(root, step)
        # Every other file is on disk before the log entry that vouches for it.
        _flush({disk.file(root, p).parent for p in order} | {folder.parent for folder in made})
        if steps and steps[-1].append:
            _apply(root, steps[-1])
    except BaseException:
        _roll_back(root, edits.get(log), log, made)
        raise
    # The change has landed; whatever is left untidy here, the next writer clears.
    with suppress(OSError):
        replace(staged / "head", root / HEAD)
        retry_if_busy((root / JOURNAL).unlink)
        _clear_staged(root)


def _stage(root: Path, edits: Mapping[str, Edit], log: str, head: bytes) -> list[Step]:
    """Write the new files, the old copies and both journals aside. Return the forward steps."""
    staged = root / STAGED
    staged.mkdir(exist_ok=True)
    # What could not be cleared is a link to a page, so writing to its name would change that page.
    left = (name.partition(".")[0] for name in os.listdir(staged))
    first = max((int(number) + 1 for number in left if number.isdecimal()), default=0)
    forward, backward, written = [], [], []
    for number, (path, (before, after)) in enumerate(edits.items(), first):
        target, new, old = disk.file(root, path), staged / f"{number}.new", staged / f"{number}.old"
        if before is not None and not target.exists():
            raise changed_meanwhile(path)
        if before is not None and not os.access(target, os.W_OK):
            raise WikiError("read-only", f"{target} is read-only. Nothing was written.")
        append = path == log and bool(before and after and after.startswith(before))
        if after is not None:
            after = after[len(before or b"") :] if append else after
            new.write_bytes(after)
            written.append(new)
        step = Step(path, disk.digest(before), disk.digest(after), new.name, append)
        forward.append(step)
        if append:
            continue
        backward.append(Step(path, step.after, step.before, old.name))
        if before is not None:
            if after is not None:
                shutil.copymode(target, new)
            try:
                os.link(target, old)
            except OSError:
                old.write_bytes(before)
                shutil.copymode(target, old)
                written.append(old)
    gone = [step for step in forward if step.after is None]
    made = [step for step in forward if step.before is None]
    if len(gone) == len(made) == 1:
        # A move: a page that only its owner could read must stay so.
        shutil.copymode(disk.file(root, gone[0].path), staged / made[0].staged)
    for name, steps in (("forward", forward), ("backward", backward[::-1])):
        (staged / name).write_text(json.dumps(steps), encoding="ascii")
        written.append(staged / name)
    (staged / "head").write_bytes(head)
    (staged / "abandoned").write_text(os.urandom(8).hex(), encoding="ascii")
    _flush([*written, staged])
    return forward


def _apply(root: Path, step: Step) -> None:
    """Carry out one step, refusing it if the file has been edited meanwhile."""
    target, new = disk.file(root, step.path), root / STAGED / step.staged
    if disk.digest(disk.read(root, step.path)) != step.before:
        raise changed_meanwhile(step.path)
    if step.append:
        with open(target, "ab") as file:
            file.write(new.read_bytes())
            file.flush()
            os.fsync(file.fileno())
        return
    if step.before is None:
        try:
            os.link(new, target)  # Unlike a rename, this cannot overwrite a file just made.
        except FileExistsError:
            raise changed_meanwhile(step.path) from None
        except OSError:
            replace(new, target)
        return
    if step.after is None:
        retry_if_busy(target.unlink)
    else:
        replace(new, target)
    # The old copy is a hard link, so it shows an edit that slipped in after the check above.
    old = new.with_suffix(".old")
    if disk.digest_file(old) != step.before:
        replace(old, target)
        raise changed_meanwhile(step.path)


def _roll_back(root: Path, log_edit: Edit | None, log: str, made: list[Path]) -> None:
    """Put back the files that a failed transaction has already replaced."""
    # If this fails too, a journal stays: readers honour it and the next writer finishes it.
    with suppress(OSError):
        if (root / JOURNAL).exists():
            if log_edit and log_edit.before and log_edit.after:
                now = disk.read(root, log) or b""
                if len(now) > len(log_edit.before) and log_edit.after.startswith(now):
                    os.truncate(root / log, len(log_edit.before))
            replace(root / STAGED / "backward", root / JOURNAL)
            for step in journal.steps(root):
                if disk.digest(disk.read(root, step.path)) != step.before:
                    continue
                if step.after is None:
                    retry_if_busy(disk.file(root, step.path).unlink)
                else:
                    replace(root / STAGED / step.staged, disk.file(root, step.path))
            _flush({disk.file(root, step.path).parent for step in journal.steps(root)})
            replace(root / STAGED / "abandoned", root / HEAD)
            retry_if_busy((root / JOURNAL).unlink)
        _clear_staged(root)
        for folder in reversed(made):
            folder.rmdir()


def _recover(root: Path) -> None:
    """Finish the journal that a dead writer left, and clear its staged files."""
    staged = root / STAGED
    if os.path.lexists(root / JOURNAL):
        left = journal.remainder(root)
        staged.mkdir(exist_ok=True)
        spare = staged / os.urandom(8).hex()
        for path, data in left.skipped.items():
            kept = disk.file(root, f"{FOLDER}/unapplied-{spare.name}/{path}")
            kept.parent.mkdir(parents=True, exist_ok=True)
            kept.write_bytes(data)
        for path, content in left.files.items():
            target = disk.file(root, path)
            if content is None:
                retry_if_busy(target.unlink)
            else:
                spare.write_bytes(content)
                if target.exists():
                    shutil.copymode(target, spare)
                _flush([spare])
                target.parent.mkdir(parents=True, exist_ok=True)
                replace(spare, target)
            _flush([target.parent])
        spare.write_text(spare.name, encoding="ascii")
        replace(spare, root / HEAD)
        retry_if_busy((root / JOURNAL).unlink)
    _clear_staged(root)


def _clear_staged(root: Path) -> None:
    """Delete the staged files. On Windows, a link to a page stays while that page is open."""
    shutil.rmtree(root / STAGED, ignore_errors=True)


def _make_folder(folder: Path, made: list[Path]) -> None:
    if not folder.is_dir():
        _make_folder(folder.parent, made)
        folder.mkdir()
        made.append(folder)


def _flush(paths: Collection[Path]) -> None:
    if len(paths) < 32:
        for path in paths:
            _sync(path)
        return
    from concurrent.futures import ThreadPoolExecutor

    # The disk serves many waiting flushes with one write.
    with ThreadPoolExecutor(16) as pool:
        list(pool.map(_sync, paths))


def _sync(path: Path) -> None:
    folder = path.is_dir()
    if folder and os.name == "nt":
        return
    descriptor = os.open(path, os.O_RDWR if os.name == "nt" else os.O_RDONLY)
    try:
        os.fsync(descriptor)
    except OSError as error:
        # Some network and FUSE file systems cannot flush a folder.
        if not folder or error.errno not in (errno.EINVAL, errno.ENOTSUP):
            raise
    finally:
        os.close(descriptor)


def _lock_seconds() -> float:
    try:
        return float(os.environ.get("WIKI_LOCK_TIMEOUT") or LOCK_SECONDS)
    except ValueError:
        raise WikiError("bad-settings", "WIKI_LOCK_TIMEOUT must be a number of seconds.") from None
