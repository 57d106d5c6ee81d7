"""Our piece of a file that is the user's: all of a command, or a block among their instructions."""

from typing import NamedTuple

from wikiagent.markdown import sections

BLOCK = "instructions"


class FilePiece(NamedTuple):
    kind: str
    """`file`, `block` or `settings`."""
    text: str
    """For settings, the JSON that is merged in."""


def held(kind: str, text: str | None) -> str | None:
    """The piece as this text has it."""
    if text is None:
        return None
    return sections.generated(text, BLOCK) if kind == "block" else _plain(text)


def put(piece: FilePiece, text: str | None) -> str:
    if piece.kind == "block":
        return sections.with_generated(text or "", BLOCK, piece.text)
    return piece.text + "\n"


def taken_out(kind: str, text: str) -> str:
    """What is left of the text without the piece."""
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
