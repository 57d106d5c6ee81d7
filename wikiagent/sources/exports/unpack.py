"""Replaces the archives and exports among some inputs with the sources that they hold."""

import io
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from functools import partial
from hashlib import sha256
from pathlib import PurePosixPath
from typing import IO

from wikiagent import formats
from wikiagent.catalog.pending import PICTURES
from wikiagent.catalog.view import View
from wikiagent.errors import WikiError
from wikiagent.sources.exports import confluence, conversations, evernote, notion, slack, zips
from wikiagent.sources.exports.bundle import Bundle, Entry, Piece
from wikiagent.sources.exports.downloads import latest
from wikiagent.sources.exports.spool import Spool
from wikiagent.sources.inputs import STANDARD_INPUT, Input, file_input, is_known_kind, is_litter
from wikiagent.write.access_check import require_readable

_KINDS = (slack, conversations, evernote, confluence, notion)


def unpacked(view: View, inputs: Sequence[Input]) -> list[Input]:
    """Return the inputs, with each archive and export replaced by its sources."""
    entries = {at: entry for at, given in enumerate(inputs) if (entry := _entry(view, given))}

    def unlisted(origin: str) -> Entry | None:
        file = view.vault.root / os.path.expanduser(origin)
        given = file_input(view.vault, file, origin)
        return None if view.hides(given.origin) else _entry(view, given)

    bundle = Bundle(entries.values(), Spool(), unlisted)
    found: list[Input] = []
    for kind in _KINDS:
        if pieces := _with_notes(bundle, [*kind.split(bundle)]):
            bundle.left_out.clear()
        if twice := _stored_whole(view, pieces):
            note = f"its export is also a source as a whole; `wiki remove` {twice}"
            pieces[0] = pieces[0]._replace(notes=(*pieces[0].notes, note))
        found += pieces
    # Of two downloads, the later one has the last word.
    for at in sorted(entries, key=lambda at: _modified(inputs[at])):
        if (entry := entries[at]).origin in bundle.rest and zips.is_archive(entry):
            bundle.take(entry.path)
            found += _of_archive(entry, bundle.spool)
    rest = [
        given
        for at, given in enumerate(inputs)
        if at not in entries or entries[at].origin in bundle.rest
    ]
    if not (rest or found) and entries:
        rest = [Input(inputs[0].label, error=_nothing_error(bundle))]
    return [*rest, *_once(found)]


def _entry(view: View, given: Input) -> Entry | None:
    if given.label == STANDARD_INPUT and (data := given.data):
        origin = f"stdin-{sha256(data).hexdigest()[:8]}"
        return Entry(given.label, origin, len(data), lambda: nullcontext(io.BytesIO(data)))
    if given.error or given.data is not None or not (file := given.file):
        return None

    @contextmanager
    def opened() -> Iterator[IO[bytes]]:
        try:
            with file.open("rb") as stream:
                yield stream
        except OSError as error:
            raise WikiError("io", f"it cannot be read: {error.strerror}") from None

    try:
        require_readable(view, file)
        size = file.stat().st_size
    except (WikiError, OSError):  # loading it gives the cause
        return None
    settled = file.is_relative_to(view.vault.root) or bool(view.having("origin", given.origin))
    return Entry(given.label, given.origin, size, opened, settled) if file.is_file() else None


def _stored_whole(view: View, pieces: list[Input]) -> str:
    """Return the pages of files that are being cut up, and are sources as they stand too."""
    files = {file for piece in pieces for file in piece.cut_from if file != piece.origin}
    pages = sorted(page for file in files for page in view.having("origin", file))
    return ", ".join(pages[:3]) + (f" and {len(pages) - 3:,} more" if pages[3:] else "")


def _modified(given: Input) -> float:
    return os.path.getmtime(given.file) if given.file and given.file.exists() else 0


def _of_archive(archive: Entry, spool: Spool) -> list[Input]:
    try:
        entries = zips.Unpacker(archive, spool).entries()
    except WikiError as error:
        return [Input(archive.label, error=error)]
    inside = len(PurePosixPath(archive.origin).parts)
    kept = (each for each in entries if not is_litter(PurePosixPath(*each.path.parts[inside:])))
    bundle = Bundle(kept, spool)
    pieces = [piece for kind in _KINDS for piece in kind.split(bundle)]
    for entry in bundle.rest.values():
        if is_known_kind(entry.path.name, entry.head):
            read = partial(entry.read, formats.size_limit(entry.path.name))
            pieces.append(Piece(entry.label, entry.origin, "/".join(entry.path.parts[-2:]), read))
        else:
            is_picture = entry.origin.lower().endswith(PICTURES)
            bundle.left_out["picture(s)" if is_picture else "file(s) of other kinds"] += 1
    if not pieces:
        return [Input(archive.label, error=_nothing_error(bundle))]
    return _with_notes(bundle, [piece._replace(parts=(archive.origin,)) for piece in pieces])


def _nothing_error(bundle: Bundle) -> WikiError:
    held = formats.counted(bundle.left_out)
    return WikiError("empty", "it holds nothing that wiki reads" + (held and f", only {held}"))


def _with_notes(bundle: Bundle, pieces: list[Piece]) -> list[Input]:
    """Return the pieces as inputs. The first says what was left out of them all."""
    left_out = formats.counted(bundle.left_out)
    notes = (f"left out of its export: {left_out}",) if left_out else ()
    return [
        Input(
            piece.label,
            piece.origin,
            error=piece.error,
            name=piece.name,
            read=piece.read,
            notes=() if at else notes,
            cut_from=piece.parts,
        )
        for at, piece in enumerate(pieces)
    ]


def _once(inputs: list[Input]) -> list[Input]:
    """Make one input of those that two downloads give for the same source."""
    found: dict[str | int, Input] = {}
    for at, given in enumerate(inputs):
        if (before := found.get(given.origin)) and before.read and given.read:
            given = given._replace(
                read=partial(_combined, given, before.read, given.read),
                notes=before.notes + given.notes,
                cut_from=before.cut_from + given.cut_from,
            )
        found[given.origin or at] = given
    return [*found.values()]


def _combined(given: Input, old: Callable[[], bytes], new: Callable[[], bytes]) -> bytes:
    return latest(given.origin, given.name, old(), new())[0]
