"""Reads and edits our piece of a user's file: a whole command, or a block of instructions."""

from typing import Literal, NamedTuple

from wikiagent.markdown import sections

BLOCK = "instructions"

PieceKind = Literal["file", "block", "settings", "jsonc", "toml"]
"""`settings` is strict JSON, and `jsonc` is JSON that may have comments."""


class FilePiece(NamedTuple):
    """What an install puts into one file."""

    kind: PieceKind
    text: str
    """For settings, the JSON that is merged in."""
    notice: str = ""
    """What it lets an agent do, or asks of the user. They are told before it is written."""


def extract(kind: PieceKind, text: str | None) -> str | None:
    """Return the piece as this text has it, or None if it has none."""
    if text is None:
        return None
    return sections.generated(text, BLOCK) if kind == "block" else _plain(text)


def insert(piece: FilePiece, text: str | None) -> str:
    """Return the text with the piece added, or brought up to date."""
    if piece.kind == "block":
        return sections.with_generated(text or "", BLOCK, piece.text)
    return piece.text + "\n"


def remove(kind: PieceKind, text: str) -> str:
    """Return what is left of the text without the piece."""
    if kind != "block":
        return ""
    if not (span := sections.generated_span(text, BLOCK)):
        return text
    before = text[: text.rfind("\n", 0, span[0] - 1) + 1]
    after = text[text.find("\n", span[1]) + 1 or len(text) :]
    # The blank line above the block came with it.
    blank = next((end for end in ("\r\n", "\n") if before.endswith(f"\n{end}")), "")
    return before.removesuffix(blank) + after


def _plain(text: str) -> str:
    return text.replace("\r\n", "\n").strip("\n")
