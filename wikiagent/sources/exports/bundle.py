"""The files of a folder or an archive, and the sources that an export among them is cut into."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import PurePosixPath
from typing import NamedTuple

from wikiagent.errors import WikiError
from wikiagent.formats.detect import HEAD
from wikiagent.formats.limits import MAX_BYTES, check_size
from wikiagent.sources.exports.spool import Opener, Spool


class Entry(NamedTuple):
    """A file on disk, or in an archive. Opening and reading it raise only `WikiError`."""

    label: str
    origin: str
    size: int
    open: Opener
    settled: bool = False
    """Whether the vault knows it by its path already, so that it must keep that origin."""

    @property
    def path(self) -> PurePosixPath:
        return PurePosixPath(self.origin)

    def read(self, limit: int = MAX_BYTES) -> bytes:
        check_size(self.size, limit)
        with self.open() as stream:
            return stream.read()

    def head(self) -> bytes:
        """Return its start, or nothing if it cannot be read. Reading all of it will say why."""
        with suppress(WikiError), self.open() as stream:
            return stream.read(HEAD)
        return b""


class Piece(NamedTuple):
    """One source, whose bytes can be read without the rest of its export."""

    label: str
    origin: str = ""
    name: str = ""
    read: Callable[[], bytes] = bytes
    error: WikiError | None = None
    parts: tuple[str, ...] = ()
    """The origins of the files that it was cut from."""


class Bundle:
    """Files by their origins. Each kind of export takes those that are its own."""

    def __init__(
        self,
        entries: Iterable[Entry],
        spool: Spool,
        elsewhere: Callable[[str], Entry | None] = lambda _: None,
    ) -> None:
        """`elsewhere` finds a file that was not listed, such as one above the folder."""
        self._all = {entry.origin: entry for entry in entries}
        self._elsewhere = elsewhere
        self.spool = spool
        self.rest = dict(self._all)
        self.left_out = Counter[str]()

    def named(self, *suffixes: str) -> Iterator[Entry]:
        return (each for each in [*self.rest.values()] if each.origin.lower().endswith(suffixes))

    def take(self, path: PurePosixPath) -> Entry | None:
        """Return a file, if it is there, and keep it from becoming a source as it is."""
        self.rest.pop(str(path), None)
        return self._all.get(str(path)) or self._elsewhere(str(path))

    def leave_out(self, folder: PurePosixPath, names: str) -> tuple[str, ...]:
        """Take the files that only serve an export. Return the origins of those that are there."""
        paths = (str(folder / name) for name in names.split())
        found = tuple(path for path in paths if self.rest.pop(path, None))
        self.left_out["index or account file(s)"] += len(found)
        return found


def cut(bundle: Bundle, entry: Entry, pieces: Iterator[Piece]) -> list[Piece]:
    """Take a file, and return its pieces up to any damage, which is reported after them."""
    found: list[Piece] = []
    try:
        found.extend(piece._replace(parts=(entry.origin, *piece.parts)) for piece in pieces)
    except WikiError as error:
        found.append(Piece(entry.label, error=error))
    bundle.take(entry.path)
    return found


def whole(entry: Entry, pieces: list[Piece]) -> list[Piece]:
    """Give the only piece of a file the file's exact bytes."""
    if len(pieces) != 1 or pieces[0].error:
        return pieces
    origin = entry.origin if entry.settled else pieces[0].origin
    return [pieces[0]._replace(label=entry.label, origin=origin, read=entry.read)]


def file_name(title: str, suffix: str) -> str:
    """Return a name for a piece's raw file. It is made legal where the file is written."""
    return " ".join(title.replace("/", " ").replace("\\", " ").split())[:80] + suffix
