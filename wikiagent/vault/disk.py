"""Lists and reads a vault's files, without following anything out of it or blocking on it."""

import os
import stat
from hashlib import file_digest, sha256
from pathlib import Path

from wikiagent import listing, windows
from wikiagent.errors import WikiError
from wikiagent.paths import real_path

UNSETTLED = listing.UNSETTLED
settled_stamp = listing.settled_stamp

_NOT_DOWNLOADED_MACOS = 0x40000000
_NOT_DOWNLOADED_WINDOWS = 0x400000


def digest(data: bytes | None) -> str | None:
    return None if data is None else sha256(data).hexdigest()


def digest_file(file: Path) -> str:
    with open(file, "rb") as opened:
        return file_digest(opened, "sha256").hexdigest()


def walk(root: Path) -> dict[str, int]:
    """Return the stamp of each visible file, by its path."""
    return listing.walk(str(root))


def file(root: Path, path: str) -> Path:
    """Return a vault path as one that the system can open, however long it is."""
    return Path(windows.extended(f"{root}/{path}"))


def is_visible(path: str) -> bool:
    """Tell whether Obsidian, and so `walk`, sees a path: no part of it starts with a dot."""
    return "/." not in f"/{path}"


def readable(root: Path, path: str) -> os.stat_result:
    """Return a file's status, or raise an error if reading it would not be safe."""
    file = windows.extended(f"{root}/{path}")
    status = os.lstat(file)
    if stat.S_ISLNK(status.st_mode):
        if not Path(real_path(file)).is_relative_to(root):
            raise WikiError("outside-vault", "it is a symbolic link that leaves the vault")
        status = os.stat(file)
    if not stat.S_ISREG(status.st_mode):
        raise WikiError("unreadable", "it is not an ordinary file")
    if (
        getattr(status, "st_flags", 0) & _NOT_DOWNLOADED_MACOS
        or getattr(status, "st_file_attributes", 0) & _NOT_DOWNLOADED_WINDOWS
    ):
        raise WikiError("unreadable", "it is a cloud placeholder; download it first")
    return status


def read(root: Path, path: str) -> bytes | None:
    """Return a file's bytes, or None if there is no such file."""
    try:
        readable(root, path)
        return file(root, path).read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        return None
    except WikiError as error:
        raise WikiError(error.code, f"{path} cannot be read: {error}.") from None


def replace(file: Path, data: bytes) -> None:
    """Give a file outside the vault new bytes. After a failure it still has its old ones."""
    staged = file.with_name(f".{os.urandom(4).hex()}.tmp")
    try:
        with open(staged, "xb") as opened:
            opened.write(data)
            opened.flush()
            os.fsync(opened.fileno())
        if file.exists():
            staged.chmod(stat.S_IMODE(file.stat().st_mode))
        windows.replace(staged, file)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(file)) from None
    finally:
        staged.unlink(missing_ok=True)


def check_target(root: Path, path: str) -> None:
    """Refuse a path through which a write could leave the vault."""
    parts = path.split("/")
    if (
        any(part in ("", ".", "..") or part.lower().rstrip(". ") == ".git" for part in parts)
        or parts[0].lower() == ".wiki"
        or "\0" in path
        or (os.name == "nt" and ("\\" in path or ":" in path))
    ):
        raise WikiError("outside-vault", f"{path!r} is not a path inside the vault.")
    for depth in range(1, len(parts) + 1):
        part = windows.extended(os.path.join(root, *parts[:depth]))
        if os.path.islink(part) or windows.is_junction(part):
            raise WikiError(
                "outside-vault",
                f"{'/'.join(parts[:depth])} is a symbolic link, and wiki never writes through "
                "one. Replace it with the real file or folder.",
            )
