"""Works out the edits that take a user's files from what they hold to what is wanted."""

import json
import re
from base64 import b64decode, b64encode
from pathlib import Path
from typing import Any, Literal, NamedTuple

from wikiagent.agents import pieces, settings, settings_text
from wikiagent.agents.pieces import FilePiece, PieceKind
from wikiagent.errors import WikiError
from wikiagent.text.encoding import decode, encode_like

Action = Literal["added", "updated", "removed", "unchanged", "kept"]


class FileEdit(NamedTuple):
    """One file's bytes before and after. None means that there is no file."""

    file: str
    action: Action
    before: bytes | None
    after: bytes | None
    manifest_entry: dict[str, Any] | None
    """For the manifest: the piece's `kind`, what is `ours`, and the file's `original` bytes."""
    notice: str = ""


def plan(wanted: dict[str, FilePiece], manifest: dict[str, Any], *, force: bool) -> list[FileEdit]:
    """Return an edit for each file that is wanted, or that an earlier install changed.

    It writes nothing. `force` gives up what the user changed in a piece.
    """
    edits = []
    for file in {**wanted, **manifest}:
        try:
            edits.append(_plan_file(file, wanted.get(file), manifest.get(file), force))
        except WikiError as error:
            if error.code == "bad-settings":
                raise
            raise WikiError(error.code, f"{file} cannot be changed: {error}.") from None
    return edits


def read(file: str) -> bytes | None:
    """Return a file's bytes, or None if it is missing."""
    path = Path(file)
    if path.exists() and not path.is_file():
        raise WikiError("unreadable", "it is not an ordinary file")
    return path.read_bytes() if path.exists() else None


def _plan_file(
    file: str, piece: FilePiece | None, manifest_entry: dict[str, Any] | None, force: bool
) -> FileEdit:
    before = read(file)
    text = None if before is None else decode(before)
    kind = piece.kind if piece else (manifest_entry or {})["kind"]
    if manifest_entry:
        original = (
            None if manifest_entry["original"] is None else b64decode(manifest_entry["original"])
        )
    else:
        original = before
    original_text = None if original is None else decode(original)
    ours = manifest_entry["ours"] if manifest_entry else None

    if kind not in ("file", "block"):
        new, ours = _new_settings(file, kind, text, original_text, piece, ours or {})
    else:
        present = pieces.extract(kind, text)
        if not force and present not in (None, ours, piece and piece.text):
            return FileEdit(file, "kept", before, before, manifest_entry)
        if not manifest_entry and piece and present == piece.text and original_text:
            # Ours, from an install whose record is lost.
            original = pieces.remove(kind, original_text).encode() or None
        new, ours = _new_prose(kind, text, original_text, piece), piece and piece.text

    after = original if new == original_text and not piece else _encode(new, text, before)
    stored = None if original is None else b64encode(original).decode()
    action: Action = "removed" if not piece else "updated" if before is not None else "added"
    manifest_entry = {"kind": kind, "ours": ours, "original": stored} if piece else None
    if after == before:
        return FileEdit(file, "unchanged", before, after, manifest_entry)
    return FileEdit(file, action, before, after, manifest_entry, piece.notice if piece else "")


def _new_prose(
    kind: PieceKind, text: str | None, original_text: str | None, piece: FilePiece | None
) -> str | None:
    """Return a Markdown file's text with the piece or, if there is no piece, without ours."""
    if piece:
        return text if pieces.extract(kind, text) == piece.text else pieces.insert(piece, text)
    if text is None:
        return None
    rest = pieces.remove(kind, text)
    return (
        original_text if kind == "file" or rest.strip() == (original_text or "").strip() else rest
    )


def _new_settings(
    file: str,
    kind: PieceKind,
    text: str | None,
    original_text: str | None,
    piece: FilePiece | None,
    added: dict[str, Any],
) -> tuple[str | None, dict[str, Any]]:
    """Return the settings' new text, and the part of it that we added."""
    ours = json.loads(piece.text) if piece else {}
    now = settings_text.parse(file, kind, text, ours)
    original = settings_text.parse(file, kind, original_text)
    rest = settings.without(now, added, original)
    if piece:
        result = settings.merge(rest, ours)
        new = text if settings.same(result, now) else settings_text.render(file, kind, result, text)
        return new, {k: v for k, v in settings.additions(rest, ours).items() if k != "hooks"}
    if text is None or rest == now:
        return text, {}
    new = settings_text.render(file, kind, rest, text)
    # The old bytes come back unless that would lose a comment which was written since.
    same_words = set(re.findall(r"\w+", new)) <= set(re.findall(r"\w+", original_text or ""))
    return original_text if rest == original and same_words else new, {}


def _encode(new: str | None, text: str | None, before: bytes | None) -> bytes | None:
    """Return the new text's bytes, in the encoding that the file had."""
    if new == text or new is None:
        return before if new == text else None
    return encode_like(new, before) if before else new.encode()
