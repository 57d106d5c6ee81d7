"""Works out the edits that take a user's files from what they hold to what is wanted."""

import json
from base64 import b64decode, b64encode
from pathlib import Path
from typing import Any, Literal, NamedTuple

from wikiagent.agents import pieces, settings
from wikiagent.agents.pieces import FilePiece
from wikiagent.errors import WikiError
from wikiagent.text.encoding import decode, encode_like

Action = Literal["added", "updated", "removed", "unchanged", "kept"]


class FileEdit(NamedTuple):
    file: str
    action: Action
    before: bytes | None
    after: bytes | None
    noted: dict[str, Any] | None
    """For the manifest: the piece's `kind`, what is `ours`, and the file's `original` bytes."""


def steps(wanted: dict[str, FilePiece], manifest: dict[str, Any], *, force: bool) -> list[FileEdit]:
    """Reads the files and writes nothing. `force` gives up what the user changed in a piece."""
    found = []
    for file in {**wanted, **manifest}:
        try:
            found.append(_step(file, wanted.get(file), manifest.get(file), force))
        except WikiError as error:
            if error.code == "bad-settings":
                raise
            raise WikiError(error.code, f"{file} cannot be changed: {error}.") from None
    return found


def read(file: str) -> bytes | None:
    path = Path(file)
    if path.exists() and not path.is_file():
        raise WikiError("unreadable", "it is not an ordinary file")
    return path.read_bytes() if path.exists() else None


def _step(
    file: str, piece: FilePiece | None, noted: dict[str, Any] | None, force: bool
) -> FileEdit:
    before = read(file)
    text = None if before is None else decode(before)
    kind = piece.kind if piece else (noted or {})["kind"]
    if noted:
        original = None if noted["original"] is None else b64decode(noted["original"])
    else:
        original = before
    earlier = None if original is None else decode(original)
    ours = noted["ours"] if noted else None

    if kind == "settings":
        new, ours = _settings(file, text, earlier, piece, ours or {})
    else:
        held = pieces.held(kind, text)
        if not force and held not in (None, ours, piece and piece.text):
            return FileEdit(file, "kept", before, before, noted)
        if not noted and piece and held == piece.text and earlier:
            # Ours, from an install whose record is lost.
            original = pieces.taken_out(kind, earlier).encode() or None
        new, ours = _prose(kind, text, earlier, piece), piece and piece.text

    after = original if new == earlier and not piece else _encoded(new, text, before)
    kept = None if original is None else b64encode(original).decode()
    action: Action = "removed" if not piece else "updated" if before is not None else "added"
    noted = {"kind": kind, "ours": ours, "original": kept} if piece else None
    return FileEdit(file, "unchanged" if after == before else action, before, after, noted)


def _prose(kind: str, text: str | None, earlier: str | None, piece: FilePiece | None) -> str | None:
    if piece:
        return text if pieces.held(kind, text) == piece.text else pieces.put(piece, text)
    if text is None:
        return None
    rest = pieces.taken_out(kind, text)
    return earlier if kind == "file" or rest.strip() == (earlier or "").strip() else rest


def _settings(
    file: str, text: str | None, earlier: str | None, piece: FilePiece | None, added: dict[str, Any]
) -> tuple[str | None, dict[str, Any]]:
    now, original = settings.parse(file, text), settings.parse(file, earlier)
    rest = settings.without(now, added, original)
    if piece:
        ours = json.loads(piece.text)
        result = settings.merged(rest, ours)
        new = text if settings.same(result, now) else settings.render(result, text)
        return new, settings.additions(rest, ours)
    if text is None or rest == now:
        return text, {}
    return earlier if rest == original else settings.render(rest, text), {}


def _encoded(new: str | None, text: str | None, before: bytes | None) -> bytes | None:
    if new == text or new is None:
        return before if new == text else None
    return encode_like(new, before) if before else new.encode()
